use super::Outcome;
use super::output::{Failure, print_styled, remark};
use super::review::{ReviewFormat, folder_in_repository};
use super::tree::Loaded;
use crate::analysis::fix::{Fixes, fixed_text, keeps_within};
use crate::finding::Severity;
use crate::model::File;
use crate::profile::Profile;
use crate::report::text::inert;
use crate::report::{Detail, Presentation, check};
use crate::rules::settings::literal_secret::redact_file;
use crate::text::{count, printable};
use crate::workspace::{config, write};
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// After this long, a diff of a huge file gets coarser instead of slower.
const DIFF_PATIENCE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    /// Files or folders [default: the current folder]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: ReviewFormat,
    /// Use this profile instead of detecting one
    #[arg(long, value_name = "ID", value_parser = config::profile_by_id)]
    profile: Option<&'static Profile>,
    /// Apply the fixes that widen no permission
    #[arg(long)]
    fix: bool,
    /// Apply the other fixes too, including those that widen permissions
    #[arg(long)]
    unsafe_fixes: bool,
    /// Show the fixes as a diff, and write nothing
    #[arg(long)]
    diff: bool,
    /// Also show notes: findings of severity `info`
    #[arg(short, long)]
    verbose: bool,
}

pub fn run(args: Args) -> Outcome {
    let started = Instant::now();
    let mut loaded = Loaded::new(&args.paths, args.profile)?;
    let allowed = if args.unsafe_fixes { Fixes::All } else { Fixes::Safe };
    // In a report for programs the fixes are already listed, as edits.
    if args.diff && args.format == ReviewFormat::Text {
        return show_fixes(&loaded, allowed);
    }
    if (args.fix || args.unsafe_fixes) && !args.diff && apply_fixes(&loaded, allowed)? {
        loaded = Loaded::new(&args.paths, args.profile)?;
    }
    let report = loaded.report();
    let presentation =
        Presentation { report: &report, comparison: None, folder: &folder_in_repository(&loaded.scope.disk) };
    let detail = if args.verbose { Detail::Verbose } else { Detail::Brief };
    args.format.print(presentation, |out| check::write(out, &report, detail, started.elapsed()))?;
    Ok(presentation.passed())
}

struct Fixed<'a> {
    file: &'a File,
    text: String,
    applied: usize,
}

/// Each file that fixes would change, once even if links lead to it.
fn fixed_files(loaded: &Loaded, allowed: Fixes) -> Vec<Fixed<'_>> {
    let tree = &loaded.project.tree;
    let mut files = loaded.report().files;
    files.sort_by_key(|file| (file.link.is_some(), &file.path));
    let (mut fixed, mut targets) = (Vec::new(), BTreeSet::new());
    for file in files {
        let Some((text, applied)) = fixed_text(file, tree, &loaded.policy, allowed) else { continue };
        // One text under two paths may be read by two runtimes, and a fix has to be safe for both.
        let mut readings = tree.aliases(file.source());
        if allowed == Fixes::Safe && !readings.all(|alias| keeps_within(alias, &text, &loaded.policy)) {
            continue;
        }
        if targets.insert(file.source()) {
            fixed.push(Fixed { file, text, applied });
        }
    }
    fixed
}

/// Whether anything was written. A file that cannot be written does not stop the others.
fn apply_fixes(loaded: &Loaded, allowed: Fixes) -> Result<bool, Failure> {
    let (mut findings, mut files) = (0, 0);
    let mut failures = Vec::new();
    for Fixed { file, text, applied } in fixed_files(loaded, allowed) {
        if let Err(error) = write::replace(&loaded.scope.disk, &file.path, &file.text, &text) {
            failures.push(error);
            continue;
        }
        findings += applied;
        files += 1;
    }
    remark(&format!("Fixed {} in {}.", count(findings, "finding"), count(files, "file")));
    // The caller prints the failure that it gets.
    let Some(last) = failures.pop() else { return Ok(files > 0) };
    for failure in failures {
        remark(&format!("error: {failure}"));
    }
    Err(last.into())
}

fn show_fixes(loaded: &Loaded, allowed: Fixes) -> Outcome {
    let fixed = fixed_files(loaded, allowed);
    print_styled(|out| fixed.iter().try_for_each(|fixed| write_diff(out, fixed)))?;
    remark(&format!("{} would change. Nothing was written.", count(fixed.len(), "file")));
    Ok(loaded.report().count(Severity::Error) == 0)
}

fn write_diff(out: &mut dyn Write, Fixed { file, text, .. }: &Fixed) -> io::Result<()> {
    let (old, new) = (redact_file(file, &file.text), redact_file(file, text));
    let diff = similar::TextDiff::configure().timeout(DIFF_PATIENCE).diff_lines(&old, &new);
    let path = inert(&file.path);
    let unified = diff.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string();
    for line in unified.split_terminator('\n') {
        match line.strip_suffix('\r') {
            Some(line) => write!(out, "{}\r\n", printable(line))?,
            None => writeln!(out, "{}", printable(line))?,
        }
    }
    Ok(())
}
