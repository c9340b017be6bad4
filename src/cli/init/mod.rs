use super::Outcome;
use super::output::{Failure, print};
use super::tree::folder;
use crate::workspace::config;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

pub const WORKFLOW: &str = ".github/workflows/agentmd.yml";
/// agentmd has no published home, so the workflow cannot name one.
pub const ACTION_PLACEHOLDER: &str = "OWNER/agentmd@COMMIT";

#[derive(clap::Args)]
pub struct Args {
    /// The repository's top folder
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Where the workflow gets the Action: OWNER/REPOSITORY@COMMIT, or ./FOLDER in this repository
    #[arg(long, value_name = "USES", value_parser = action, conflicts_with = "no_workflow")]
    action: Option<String>,
    /// Write only the configuration
    #[arg(long, conflicts_with = "workflow_only")]
    no_workflow: bool,
    /// Write only the workflow
    #[arg(long)]
    workflow_only: bool,
    /// Replace files that differ
    #[arg(long)]
    force: bool,
    /// Say what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
}

struct Target {
    path: &'static str,
    text: String,
    step: Step,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Create,
    Replace,
    Keep,
}

pub fn run(args: Args) -> Outcome {
    let root = folder(&args.path)?.root;
    let uses = args.action.as_deref().unwrap_or(ACTION_PLACEHOLDER);
    // Every target is looked at before any is written.
    let mut targets = Vec::new();
    if !args.workflow_only {
        targets.push(Target::plan(&root, config::FILE, include_str!("config.yaml").to_owned(), &args)?);
    }
    if !args.no_workflow {
        let workflow = include_str!("workflow.yml").replace(ACTION_PLACEHOLDER, uses);
        targets.push(Target::plan(&root, WORKFLOW, workflow, &args)?);
    }
    let mut lines = Vec::new();
    for Target { path, text, step } in targets {
        if step != Step::Keep && !args.dry_run {
            write(&root.join(path), &text).map_err(|error| Failure::Write(path.into(), error))?;
        }
        let verb = match (step, args.dry_run) {
            (Step::Keep, _) => "Left unchanged:",
            (Step::Create, false) => "Created",
            (Step::Create, true) => "Would create",
            (Step::Replace, false) => "Replaced",
            (Step::Replace, true) => "Would replace",
        };
        lines.push(format!("{verb} {path}"));
    }
    if !args.no_workflow && args.action.is_none() {
        lines.push(format!(
            "\nThe workflow cannot run yet. In it, replace {ACTION_PLACEHOLDER} with the repository that you keep \
             agentmd's source in, and a commit.\n`agentmd doctor` then checks the setup."
        ));
    }
    print(|out| writeln!(out, "{}", lines.join("\n")))?;
    Ok(true)
}

fn action(uses: &str) -> Result<String, &'static str> {
    let is_plain = uses.chars().all(|c| c.is_ascii_alphanumeric() || "/@._-".contains(c));
    let is_remote = uses.split_once('@').is_some_and(|(place, commit)| place.contains('/') && !commit.is_empty());
    let is_usable = is_plain && (is_remote || uses.starts_with("./"));
    if is_usable { Ok(uses.to_owned()) } else { Err("expected OWNER/REPOSITORY@COMMIT or ./FOLDER") }
}

impl Target {
    fn plan(root: &Path, path: &'static str, text: String, args: &Args) -> Result<Self, Failure> {
        let refuse = |why: &str| Err(Failure::Usage(format!("{path} {why}. Nothing was written")));
        let place = root.join(path);
        let folders = || crate::text::path::ancestors(path).map(|folder| root.join(folder));
        if place.is_symlink() || folders().any(|folder| folder.is_symlink()) {
            return refuse("is a symbolic link, or lies behind one");
        }
        if folders().any(|folder| folder.exists() && !folder.is_dir()) || (place.exists() && !place.is_file()) {
            return refuse("cannot be a regular file, as something else is in its way");
        }
        let step = if !place.exists() {
            Step::Create
        } else if fs::read_to_string(&place).is_ok_and(|old| old.lines().eq(text.lines())) {
            Step::Keep
        } else if args.force {
            Step::Replace
        } else {
            return refuse(
                "exists and differs. Pass --force to replace it, or --no-workflow or --workflow-only to skip it",
            );
        };
        Ok(Self { path, text, step })
    }
}

/// A rename leaves the old file whole on a failure, and leaves alone whatever is hard-linked to it.
fn write(target: &Path, text: &str) -> std::io::Result<()> {
    let folder = target.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut temporary = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    temporary.write_all(text.as_bytes())?;
    temporary.persist(target).map(drop).map_err(|failed| failed.error)
}
