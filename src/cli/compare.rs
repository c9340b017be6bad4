use super::Outcome;
use super::gate::{self, Proposal};
use super::review::folder_in_repository;
use super::tree::folder;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The folder before the change. Its configuration decides
    base: PathBuf,
    /// The folder after the change
    head: PathBuf,
    #[command(flatten)]
    gate: gate::Args,
}

pub fn run(args: Args) -> Outcome {
    let (base, head) = (folder(&args.base)?, folder(&args.head)?);
    // No cache: files of two folders can have the same time and length, and yet differ.
    let proposal = Proposal::read(&base, &head, &args.base.to_string_lossy(), None)?;
    proposal.judge(&folder_in_repository(&head), args.gate)
}
