use super::Outcome;
use super::output::{Failure, print_styled, remark};
use super::review::{ReviewFormat, folder_in_repository};
use super::tree::Loaded;
use crate::analysis::fix::fixed_text;
use crate::finding::Severity;
use crate::model::File;
use crate::profile::Profile;
use crate::report::text::inert;
use crate::report::{Detail, View, check};
use crate::rules::settings::literal_secret::redact_file;
use crate::text::count;
use crate::workspace::{config, write};
use std::path::PathBuf;
use std::time::Instant;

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
    // In a report for programs the fixes are already listed, as edits.
    if args.diff && args.format == ReviewFormat::Text {
        return show_fixes(&loaded, args.unsafe_fixes);
    }
    if (args.fix || args.unsafe_fixes) && !args.diff && apply_fixes(&loaded, args.unsafe_fixes)? {
        loaded = Loaded::new(&args.paths, args.profile)?;
    }
    let report = loaded.report();
    let view = View { report: &report, comparison: None, folder: &folder_in_repository(&loaded.scope.disk) };
    let detail = if args.verbose { Detail::Verbose } else { Detail::Brief };
    args.format.print(view, |out| check::write(out, &report, detail, started.elapsed()))?;
    Ok(view.passed())
}

/// Each file that fixes would change, once even if links lead to it, with its new text and their number.
fn fixes(loaded: &Loaded, allows_unsafe: bool) -> Vec<(&File, String, usize)> {
    let mut files = loaded.report().files;
    files.sort_by_key(|file| (file.link.is_some(), &file.path));
    let mut targets = std::collections::BTreeSet::new();
    let tree = &loaded.project.tree;
    let fixed = files.into_iter().filter_map(|file| {
        let (text, applied) = fixed_text(file, tree, &loaded.policy, allows_unsafe)?;
        // One text under two paths may be read by two runtimes, and a fix has to be safe for both.
        let target = file.link.as_ref().unwrap_or(&file.path);
        let is_safe =
            || tree.aliases(target).all(|alias| crate::analysis::fix::keeps_within(alias, &text, &loaded.policy));
        ((allows_unsafe || is_safe()) && targets.insert(target)).then_some((file, text, applied))
    });
    fixed.collect()
}

/// Whether anything was written. A file that cannot be written does not stop the others.
fn apply_fixes(loaded: &Loaded, allows_unsafe: bool) -> Result<bool, Failure> {
    let (mut findings, mut files, mut failures) = (0, 0, Vec::new());
    for (file, text, applied) in fixes(loaded, allows_unsafe) {
        match write::replace(&loaded.scope.disk, &file.path, &file.text, &text) {
            Ok(()) => (findings, files) = (findings + applied, files + 1),
            Err(error) => failures.push(error),
        }
    }
    remark(&format!("Fixed {} in {}.", count(findings, "finding"), count(files, "file")));
    let last = failures.pop();
    failures.iter().for_each(|failure| remark(&format!("error: {failure}")));
    last.map_or(Ok(files > 0), |failure| Err(failure.into()))
}

fn show_fixes(loaded: &Loaded, allows_unsafe: bool) -> Outcome {
    let fixes = fixes(loaded, allows_unsafe);
    print_styled(|out| {
        for (file, text, _) in &fixes {
            let (old, new) = (redact_file(file, &file.text), redact_file(file, text));
            let diff = similar::TextDiff::configure().timeout(std::time::Duration::from_secs(2)).diff_lines(&old, &new);
            let path = inert(&file.path);
            for line in diff
                .unified_diff()
                .header(&format!("a/{path}"), &format!("b/{path}"))
                .to_string()
                .split_terminator('\n')
            {
                let (line, ending) = line.strip_suffix('\r').map_or((line, "\n"), |line| (line, "\r\n"));
                write!(out, "{}{ending}", crate::text::printable(line))?;
            }
        }
        Ok(())
    })?;
    remark(&format!("{} would change. Nothing was written.", count(fixes.len(), "file")));
    Ok(loaded.report().count(Severity::Error) == 0)
}
