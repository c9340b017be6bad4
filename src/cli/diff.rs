use super::Outcome;
use super::gate::{self, Proposal};
use super::tree::folder;
use crate::workspace::Cache;
use crate::workspace::git::{Repository, Snapshot};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The commit to compare with [default: the merge base with the default branch]
    #[arg(value_name = "REF")]
    base: Option<String>,
    /// Any folder of the repository
    #[arg(long, value_name = "DIR", default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    gate: gate::Args,
}

pub fn run(args: Args) -> Outcome {
    let repository = Repository::around(&folder(&args.path)?.root)?;
    let revision = repository.revision(args.base.as_deref())?;
    let base = Snapshot::of_commit(&repository, &revision.id)?;
    let head = Snapshot::of_work_tree(&repository)?;
    let mut cache = ManuallyDrop::new(Cache::default());
    let proposal = Proposal::read(&base, &head, &revision.label, Some(&mut cache));
    // What a partial clone lacks explains any other failure.
    repository.was_complete()?;
    let mut proposal = proposal?;
    for path in head.unstaged_behind_filter() {
        proposal.add_blind_spot(format!(
            "{path} cannot be compared: it has unstaged changes that a Git filter would convert, and agentmd runs no \
             filter. Stage it with `git add`"
        ));
    }
    proposal.judge("", args.gate)
}
