use super::Outcome;
use super::output::{Failure, Format, print_json, print_styled};
use super::tree::Loaded;
use crate::profile::Profile;
use crate::report::explain;
use crate::report::json::ExplanationJson;
use crate::workspace::config;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Use this profile instead of detecting one
    #[arg(long, value_name = "ID", value_parser = config::profile_by_id)]
    profile: Option<&'static Profile>,
}

pub fn run(args: Args) -> Outcome {
    let not_a_file = || {
        Failure::Usage(format!("{} is a folder; `explain` takes one file, and `check` a folder", args.file.display()))
    };
    if args.file.is_dir() {
        return Err(not_a_file());
    }
    let loaded = Loaded::new(std::slice::from_ref(&args.file), args.profile)?;
    let report = loaded.report();
    let file = report.files.first().ok_or_else(not_a_file)?;
    match args.format {
        Format::Text => print_styled(|out| explain::write(out, file, report.tree, &report.findings)),
        Format::Json => print_json(&ExplanationJson::new(file, &report)),
    }?;
    Ok(true)
}
