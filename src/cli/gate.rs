//! What `diff` and `compare` share.

use super::Outcome;
use super::output::{Failure, print, remark};
use super::progress::Progress;
use super::review::ReviewFormat;
use crate::analysis::compare::{Comparison, Gate, Sides};
use crate::analysis::policy::{FailOn, PathPattern, Policy};
use crate::report::{Presentation, comparison, github};
use crate::workspace::{Cache, Discovery, Error, Options, Project, Source, config};
use rustc_hash::FxHashSet;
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

impl Args {
    fn into_gate(self) -> Gate {
        let fail_on_new_errors = match (self.fail_on_new_errors, self.no_fail_on_new_errors) {
            (true, _) => Some(true),
            (_, true) => Some(false),
            _ => None,
        };
        let Self { fail_on, max_drop, allow_widening, allow_removal, .. } = self;
        Gate { fail_on, max_drop, fail_on_new_errors, allow_widening, allow_removal }
    }
}

/// Both trees, read under the base's policy.
pub struct Proposal {
    base_name: String,
    // The process is about to end, which frees large trees much faster than dropping them would.
    base: ManuallyDrop<Project>,
    head: ManuallyDrop<Project>,
    policy: Policy,
    /// The head's own policy.
    proposed: Policy,
    is_repairing_policy: bool,
    warnings: Vec<String>,
    /// Changes that could not be compared. The gate can fail without them, but it cannot pass.
    blind_spots: Vec<String>,
}

impl Proposal {
    /// With a `cache`, the sides share each file whose stamp is the same in both.
    pub fn read(
        base: &dyn Source,
        head: &dyn Source,
        base_name: &str,
        mut cache: Option<&mut Cache>,
    ) -> Result<Self, Failure> {
        let today = config::today();
        let proposed = config::load(head, &today)?;
        let mut warnings = Vec::new();
        let policy = config::load_even_if_expired(base, &today);
        let is_repairing_policy = policy.is_err();
        // Not the head's policy: a repair could then excuse whatever comes with it.
        let policy = policy.unwrap_or_else(|error| {
            warnings.push(format!("the base's configuration is invalid, so the defaults decide this run: {error}"));
            Policy::default()
        });

        let (in_base, in_head) = (Discovery::of(base, &policy), Discovery::of(head, &policy));
        let shares_paths = in_base.paths == in_head.paths;
        let mut read = |discovery: &Discovery, source: &dyn Source| {
            let progress = Progress::start();
            let update = |done, total| progress.update(done, total);
            let options = Options { shares_paths, progress: Some(&update), ..Options::default() };
            ManuallyDrop::new(Project::read(discovery, source, &policy, &options, cache.as_deref_mut()))
        };
        // The head goes first, since files are read faster from disk than from Git.
        let head = read(&in_head, head);
        let base = read(&in_base, base);
        warnings.extend(unreadable_all_along(&base, &head)?);
        let base_name = base_name.to_owned();
        Ok(Self { base_name, base, head, policy, proposed, is_repairing_policy, warnings, blind_spots: Vec::new() })
    }

    pub fn add_blind_spot(&mut self, why: String) {
        self.blind_spots.push(why);
    }

    /// `folder` is the head's place in its repository.
    pub fn judge(&self, folder: &str, args: Args) -> Outcome {
        let format = args.format;
        let mut gate = args.into_gate();
        if self.is_repairing_policy {
            // What the base meant to exclude is not known, so no exclusion can be called new.
            gate.allow_removal.extend(self.proposed.exclude.iter().cloned());
        }
        let trees = Sides { before: &self.base.tree, after: &self.head.tree };
        let result = Comparison::new(trees, &self.policy, &self.proposed, &gate);
        let result = ManuallyDrop::new(result);
        if let Some(why) = self.blind_spots.first()
            && result.passed()
        {
            return Err(Error::Other(why.clone()).into());
        }
        for warning in self.warnings.iter().chain(&self.blind_spots) {
            match format {
                ReviewFormat::Github => print(|out| github::warning(out, warning))?,
                _ => remark(&format!("warning: {warning}")),
            }
        }
        let presentation = Presentation { report: &result.head, comparison: Some((&result, &self.base_name)), folder };
        format.print(presentation, |out| comparison::write(out, &result, &self.base_name))?;
        Ok(result.passed())
    }
}

/// A warning for each source that the base cannot read. Fails on one that only the head cannot.
fn unreadable_all_along(base: &Project, head: &Project) -> Result<Vec<String>, Error> {
    let in_base: FxHashSet<&str> = base.errors.iter().filter_map(path_of).collect();
    let is_new = |error: &&Error| path_of(error).is_none_or(|path| !in_base.contains(path));
    if let Some(error) = head.errors.iter().find(is_new) {
        return Err(error.clone());
    }
    // With nothing on one side, everything on the other would pass as added.
    if let Some(error) = base.errors.iter().find(|error| path_of(error).is_none_or(|path| path == ".")) {
        return Err(Error::Other(format!("in the base: {error}")));
    }
    Ok(base.errors.iter().map(|error| format!("not compared, since in the base {error}")).collect())
}

fn path_of(error: &Error) -> Option<&str> {
    match error {
        Error::Source { path, .. } => Some(path),
        _ => None,
    }
}
