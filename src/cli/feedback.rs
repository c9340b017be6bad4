use super::Outcome;
use super::output::{Format, print, remark, save};
use super::tree::Loaded;
use crate::report::feedback::Feedback;
use crate::report::json;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// [default: the current folder]
    path: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write it to this file instead of printing it
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Outcome {
    let loaded = Loaded::new(args.path.as_slice(), None)?;
    let feedback = Feedback::new(&loaded.report());
    let write = |out: &mut dyn Write| match args.format {
        Format::Text => feedback.write(out),
        Format::Json => json::write(out, &feedback),
    };
    let Some(path) = &args.output else {
        print(write)?;
        return Ok(true);
    };
    save(path, write)?;
    remark(&format!("Wrote {}. Nothing was sent anywhere.", path.display()));
    Ok(true)
}
