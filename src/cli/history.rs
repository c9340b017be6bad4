use super::Outcome;
use super::output::{print, print_json, print_styled, remark};
use super::progress::Progress;
use crate::profile::Kind;
use crate::report::history::{End, MAIN_SESSION, Selection, Timeline, html, text};
use crate::text::code;
use crate::text::spelling::near_miss;
use crate::workspace::git::{History, Repository};
use crate::workspace::{Error, Scope};
use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// A repository, or the file or folder of it to report on [default: the whole current repository]
    path: Option<PathBuf>,
    /// Stop after this many commits are listed
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// List only the commits that changed what this agent may do. `main` is the main session
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Also list the commits that touched the files but changed neither permissions nor the score
    #[arg(long, conflicts_with = "agent")]
    all: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Html,
}

pub fn run(args: Args) -> Outcome {
    let (repository, only) = match &args.path {
        Some(path) => repository_of(path)?,
        None => (Repository::around(Path::new("."))?, Vec::new()),
    };
    let selection = Selection { only: &only, agent: args.agent.as_deref(), lists_quiet_commits: args.all };
    let timeline = walk(&repository, &selection, args.limit)?;
    match args.format {
        Format::Text => print_styled(|out| text::write(out, &timeline)),
        Format::Json => print_json(&timeline),
        Format::Html => print(|out| html::write(out, &timeline)),
    }?;
    Ok(true)
}

/// With the path's place in it, unless that is the top.
fn repository_of(path: &Path) -> Result<(Repository, Vec<String>), Error> {
    let scope = Scope::of(&[path.to_owned()])?;
    let repository = Repository::around(&scope.disk.root)?;
    let place = scope.disk.root.join(scope.only.first().map_or("", String::as_str));
    let only = repository.disk.relative(&place).filter(|place| !place.is_empty());
    Ok((repository, Vec::from_iter(only)))
}

fn walk(repository: &Repository, selection: &Selection, limit: Option<NonZeroUsize>) -> Result<Timeline, Error> {
    let progress = Progress::start();
    let mut history = History::open(repository, selection.only)?;
    let mut timeline = Timeline::new(history.state.score.as_ref(), selection);
    if history.is_shallow {
        timeline.end = End::ShallowClone;
    }
    let total = if progress.is_watched() { history.length() } else { 0 };
    let mut agents = BTreeSet::new();
    loop {
        if selection.agent.is_some() {
            agents.extend(history.state.project.tree.names(Kind::Agent).map(str::to_owned));
        }
        let Some(step) = history.next_step(&|done| progress.commits(done, total))? else { break };
        timeline.add(&step, selection);
        if limit.is_some_and(|limit| timeline.listed() >= limit.get()) && step.commit.parent.is_some() {
            timeline.end = End::Limit;
            break;
        }
    }
    drop(progress);
    if let Some(agent) = selection.agent
        && timeline.listed() == 0
    {
        doubt_name(agent, &agents);
    }
    Ok(timeline)
}

/// A misspelt name would otherwise look like an agent that never changed. It may still be a built-in one.
fn doubt_name(agent: &str, known: &BTreeSet<String>) {
    if agent == MAIN_SESSION || known.contains(agent) {
        return;
    }
    let meant = near_miss(agent, known.iter().map(String::as_str));
    let hint = meant.map_or(String::new(), |meant| format!("; did you mean {}?", code(meant)));
    remark(&format!("warning: no file of these commits defines an agent {}{hint}", code(agent)));
}
