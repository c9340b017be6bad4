use super::Outcome;
use super::init::{ACTION_PLACEHOLDER, WORKFLOW};
use super::output::{Format, print_json, print_styled};
use super::tree::folder;
use crate::analysis::policy::Policy;
use crate::report::text::{self, inert};
use crate::text::count;
use crate::workspace::git::Repository;
use crate::workspace::{Disk, Options, Project, Source, Unsafe, config};
use serde::Serialize;
use std::path::{Path, PathBuf};

const NOTICE_DAYS: i64 = 30;

#[derive(clap::Args)]
pub struct Args {
    #[arg(default_value = ".")]
    path: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    status: &'static str,
    message: String,
}

impl Check {
    fn new(name: &'static str, status: &Status) -> Self {
        let (status, message) = match status {
            Pass(message) => ("pass", message),
            Warning(message) => ("warning", message),
            Error(message) => ("error", message),
        };
        Self { name, status, message: inert(message) }
    }
}

enum Status {
    Pass(String),
    Warning(String),
    Error(String),
}

use Status::{Error, Pass, Warning};

#[derive(Serialize)]
struct Diagnosis<'a> {
    root: &'a str,
    ok: bool,
    warnings: usize,
    errors: usize,
    checks: &'a [Check],
}

pub fn run(args: Args) -> Outcome {
    let examined = examine(&args.path);
    let warnings = examined.iter().filter(|(_, status)| matches!(status, Warning(_))).count();
    let errors = examined.iter().filter(|(_, status)| matches!(status, Error(_))).count();
    let checks: Vec<Check> = examined.iter().map(|(name, status)| Check::new(name, status)).collect();
    let root = args.path.canonicalize().unwrap_or(args.path);
    match args.format {
        Format::Json => {
            print_json(&Diagnosis { root: &root.to_string_lossy(), ok: errors == 0, warnings, errors, checks: &checks })
        }
        Format::Text => print_styled(|out| {
            let rows = checks.iter().map(|check| vec![check.status.into(), check.name.into(), check.message.clone()]);
            text::table(out, &rows.collect::<Vec<_>>())?;
            writeln!(out, "\n{}, {}", count(errors, "error"), count(warnings, "warning"))
        }),
    }?;
    Ok(errors == 0)
}

fn examine(path: &Path) -> Vec<(&'static str, Status)> {
    let disk = match folder(path) {
        Ok(disk) => disk,
        Err(failure) => return vec![("repository", Error(failure.to_string()))],
    };
    let policy = config::load(&disk, &config::today());
    let mut checks = match &policy {
        Ok(policy) => vec![("config", configuration(policy)), ("suppressions", suppressions(policy))],
        Err(error) => vec![("config", Error(error.to_string()))],
    };
    checks.push(("instructions", instructions(&disk, &policy.unwrap_or_default())));
    let repository = Repository::around(&disk.root);
    match &repository {
        Ok(repository) => {
            let base = repository.revision(None).map(|base| format!("`agentmd diff` compares with {}", base.label));
            checks.push(("git", Pass("a Git work tree".into())));
            checks.push(("baseline", base.map_or_else(|error| Warning(error.to_string()), Pass)));
        }
        Err(error) => checks.push(("git", Warning(error.to_string()))),
    }
    checks.push(("workflow", workflow(repository.as_ref().map_or(&disk, |repository| &repository.disk))));
    checks
}

fn configuration(policy: &Policy) -> Status {
    if policy.sources.is_empty() {
        return Warning(format!("no {}, so the defaults apply. `agentmd init` writes one", config::FILE));
    }
    let paths: Vec<&str> = policy.sources.iter().map(|(path, _)| *path).collect();
    Pass(format!("valid: {}", paths.join(", ")))
}

fn suppressions(policy: &Policy) -> Status {
    let soon = (time::OffsetDateTime::now_utc().date() + time::Duration::days(NOTICE_DAYS)).to_string();
    let dated = policy.suppressions.iter().filter_map(|suppression| Some((suppression.expires.as_ref()?, suppression)));
    match dated.min_by_key(|(date, _)| *date) {
        Some((date, suppression)) if *date <= soon => {
            let verb = if suppression.is_expired { "expired" } else { "expires" };
            Warning(format!("the suppression of `{}` {verb} on {date}", suppression.rule))
        }
        _ => Pass(format!("none expires within {NOTICE_DAYS} days")),
    }
}

fn instructions(disk: &Disk, policy: &Policy) -> Status {
    match Project::scan(disk, policy, &Options::default(), None).readable_within(&[]) {
        Err(error) => Error(error.to_string()),
        Ok(project) if project.tree.files().len() == 0 => Warning("no instruction file was found".into()),
        Ok(project) => Pass(count(project.tree.files().len(), "instruction file")),
    }
}

fn workflow(disk: &Disk) -> Status {
    let text = match disk.read_unlisted(WORKFLOW).map(|content| content.text) {
        Ok(Ok(text)) => text,
        Err(Unsafe::Missing) => return Warning(format!("no {WORKFLOW}. `agentmd init --workflow-only` writes one")),
        _ => return Error(format!("{WORKFLOW} is no readable UTF-8 file")),
    };
    let lines = || text.lines().map(|line| line.trim_start_matches([' ', '-'])).filter(|line| !line.starts_with('#'));
    let has = |words: &str| lines().any(|line| line.contains(words));
    // A fork or a vendored copy of the Action may have any name, but only it takes this input.
    let uses_action =
        has("allow-widening:") || lines().any(|line| line.starts_with("uses:") && line.contains("agentmd"));
    if has(ACTION_PLACEHOLDER) {
        Warning(format!("{WORKFLOW} cannot run until {ACTION_PLACEHOLDER} in it names a real repository and commit"))
    } else if !uses_action && !has("agentmd diff") {
        Error(format!("{WORKFLOW} runs neither the Action nor `agentmd diff`"))
    } else if !has("fetch-depth: 0") {
        Warning(format!("{WORKFLOW} lacks `fetch-depth: 0`, so the base may be missing from its clone"))
    } else if !has("merge_group") {
        Pass(format!("{WORKFLOW} runs the gate. A merge queue would also need the trigger `merge_group`"))
    } else {
        Pass(format!("{WORKFLOW} runs the gate"))
    }
}
