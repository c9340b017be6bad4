use super::Outcome;
use super::output::{Format, print_json, print_styled, remark, save};
use super::tree::Loaded;
use crate::report::json::ReportJson;
use crate::report::{badge, score};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// [default: the current folder]
    path: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with status 1 if the score is below this
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=100))]
    fail_under: Option<u32>,
    /// Write an SVG badge with the grade and score
    #[arg(long, value_name = "FILE")]
    badge: Option<PathBuf>,
}

pub fn run(args: Args) -> Outcome {
    let loaded = Loaded::new(args.path.as_slice(), None)?;
    let report = loaded.report();
    if let Some(path) = &args.badge {
        save(path, |out| out.write_all(badge::svg(&report.score).as_bytes()))?;
    }
    match args.format {
        Format::Text => print_styled(|out| score::write(out, &report)),
        Format::Json => print_json(&ReportJson::new(&report)),
    }?;
    if let Some(floor) = args.fail_under.or(loaded.policy.fail_under)
        && report.score.points < floor
    {
        remark(&format!("The score is below the floor of {floor}."));
        return Ok(false);
    }
    Ok(true)
}
