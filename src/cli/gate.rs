//! What `diff` and `compare` share.

use super::Outcome;
use super::output::Failure;
use super::progress::Progress;
use super::review::ReviewFormat;
use crate::analysis::compare::{Comparison, Gate};
use crate::analysis::policy::{FailOn, PathPattern, Policy};
use crate::report::{View, comparison};
use crate::workspace::{Error, Options, Project, Source, config};
use std::mem::ManuallyDrop;

#[derive(clap::Args)]
#[group(id = "gate")]
pub struct Args {
    #[arg(long, value_enum, default_value_t)]
    format: ReviewFormat,
    /// What fails the gate, separated by commas [default: the base's `fail_on`, or all four]
    #[arg(long, value_name = "LIST", value_enum, value_delimiter = ',')]
    fail_on: Option<Vec<FailOn>>,
    /// How many points the score may fall [default: the base's `max_drop`, or 0]
    #[arg(long, value_name = "N")]
    max_drop: Option<u32>,
    /// Accept wider permissions in the files that match; may be repeated
    #[arg(long, value_name = "GLOB", value_parser = config::glob)]
    allow_widening: Vec<PathPattern>,
    /// Accept the deletion or exclusion of the files that match; may be repeated
    #[arg(long, value_name = "GLOB", value_parser = config::glob)]
    allow_removal: Vec<PathPattern>,
    /// Fail on a new error, even if the base's configuration says not to
    #[arg(long, overrides_with = "no_fail_on_new_errors")]
    fail_on_new_errors: bool,
    /// Fail only on a drop in score. Widenings then pass
    #[arg(long)]
    no_fail_on_new_errors: bool,
}

/// A base, read under its own policy.
pub struct Base {
    name: String,
    policy: Policy,
    project: ManuallyDrop<Project>,
}

impl Base {
    pub fn read(source: &dyn Source, name: &str) -> Result<Self, Failure> {
        let in_base = |error: Error| Error::Other(format!("in the base, {name}: {error}"));
        let policy = config::load_even_if_expired(source, &config::today()).map_err(in_base)?;
        Ok(Self { name: name.to_owned(), project: scan(source, &policy).map_err(in_base)?, policy })
    }

    /// `folder` is the head's place in its repository.
    pub fn judge(&self, head: &dyn Source, folder: &str, args: Args) -> Outcome {
        let proposed = config::load(head, &config::today())?;
        let head = scan(head, &self.policy)?;
        let gate = Gate {
            fail_on: args.fail_on,
            max_drop: args.max_drop,
            fail_on_new_errors: (args.fail_on_new_errors || args.no_fail_on_new_errors)
                .then_some(args.fail_on_new_errors),
            allow_widening: args.allow_widening,
            allow_removal: args.allow_removal,
        };
        let result = Comparison::new([&self.project.tree, &head.tree], &self.policy, &proposed, &gate);
        let view = View { report: &result.head, comparison: Some((&result, &self.name)), folder };
        args.format.print(view, |out| comparison::write(out, &result, &self.name))?;
        Ok(result.passed())
    }
}

/// The process is about to end, which frees a large tree much faster than dropping it would.
fn scan(source: &dyn Source, policy: &Policy) -> Result<ManuallyDrop<Project>, Error> {
    let progress = Progress::start();
    let options = Options { progress: Some(&|done, total| progress.update(done, total)), ..Options::default() };
    Project::scan(source, policy, &options, None).readable_within(&[]).map(ManuallyDrop::new)
}
