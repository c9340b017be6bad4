//! Two trees, both read under the base's policy, so that a change cannot excuse itself.

mod cause;
mod code;
mod context;
mod identity;
mod later_version;
mod matchups;
mod pairing;
mod plan;
mod settings;
mod sides;
mod verdict;

pub use context::ContextChange;
pub use settings::SettingChange;
pub use sides::Sides;
pub use verdict::Gate;

use super::policy::Policy;
use super::score::Score;
use super::{Located, Report};
use crate::finding::Finding;
use crate::model::{File, Tree};
use crate::rules::change::{
    PlanEntry, Risk, directive_polarity_flip, instruction_file_removed, permission_widened, prohibition_removed,
};
use identity::{Difference, Moves};
use pairing::Pairing;
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub struct Comparison<'a> {
    pub base: Report<'a>,
    pub head: Report<'a>,
    /// By severity, path and place. One about a removed file holds the base's file.
    pub new_findings: Vec<Located>,
    pub resolved_findings: Vec<Located>,
    /// Widenings and removals that the pipeline allows.
    pub allowed_findings: Vec<Located>,
    /// The permission changes, one entry for each cause, riskiest first.
    pub plan: Vec<PlanEntry>,
    pub context: Vec<ContextChange>,
    pub settings: Vec<SettingChange>,
    /// The base's path and the head's.
    pub moves: Vec<(&'a str, &'a str)>,
    /// Why the gate fails. Empty if it passes.
    pub failures: Vec<String>,
}

impl<'a> Comparison<'a> {
    /// `proposed` is the head's own policy. It is shown, and decides nothing.
    pub fn new(trees: Sides<&'a Tree>, policy: &'a Policy, proposed: &Policy, gate: &Gate) -> Self {
        let Sides { before: base_tree, after: head_tree } = trees;
        let pairing = Pairing::new(base_tree, head_tree);
        let paths = pairing.pairs.iter().map(|(before, after)| (before.path.as_str(), after.path.as_str()));
        let moves: Vec<(&str, &str)> = paths.filter(|(from, to)| from != to).collect();
        let origins = origins(&pairing);
        let (base, mut head) = (Report::new(base_tree, policy, &[]), Report::new(head_tree, policy, &[]));
        if !origins.is_empty() {
            let findings = std::mem::take(&mut head.findings);
            head.findings = unsuppressed(findings, &origins, policy, &mut head);
            head.score =
                Score::of(head.findings.iter().map(|located| (located.finding.rule, located.finding.severity)));
        }

        let mut plan = plan::plan(trees, &pairing);
        for entry in plan.iter_mut().filter(|entry| entry.risk == Risk::High) {
            entry.is_allowed = gate.allows_widening(&entry.cause.file.path);
        }
        let widenings = plan.iter().filter(|entry| entry.risk == Risk::High);
        let of_change = (widenings.map(|entry| (&entry.cause.file, permission_widened::finding(entry))))
            .chain(removals(&pairing, head_tree, proposed))
            .chain(directives(&pairing))
            .filter_map(|(file, finding)| Some(Located { file: Some(file.clone()), finding: policy.adjust(finding)? }));
        let of_change = unsuppressed(of_change.collect(), &origins, policy, &mut head);
        let (allowed_findings, of_change): (Vec<_>, Vec<_>) = of_change.into_iter().partition(|new| gate.allows(new));

        let Difference { new: mut new_findings, resolved: resolved_findings } =
            identity::difference(&base.findings, &head.findings, &origins);
        new_findings.extend(of_change);
        new_findings.sort_by(|a, b| order(a).cmp(&order(b)));
        let failures = gate.failures(policy, &new_findings, base.score.points.saturating_sub(head.score.points));
        let context = context::compare(trees);
        let settings = settings::compare(policy, proposed);
        Self { base, head, new_findings, resolved_findings, allowed_findings, plan, context, settings, moves, failures }
    }

    pub fn delta(&self) -> i64 {
        i64::from(self.head.score.points) - i64::from(self.base.score.points)
    }

    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }

    /// The new findings that the plan does not tell already.
    pub fn other_new_findings(&self) -> Vec<&Located> {
        self.new_findings.iter().filter(|new| new.finding.rule.id != permission_widened::RULE.id).collect()
    }
}

/// Findings are placed where a text is stored, so a text that moves and leaves a link behind has moved too.
fn origins<'a>(pairing: &Pairing<'a>) -> Moves<'a> {
    let mut origins = Moves::default();
    for (before, after) in &pairing.pairs {
        if before.source() != after.source() && after.link.is_some() {
            origins.insert(after.source(), before.source());
        }
    }
    for (before, after) in pairing.pairs.iter().filter(|(_, after)| after.link.is_none()) {
        if before.source() == after.source() {
            origins.remove(after.source());
        } else {
            origins.insert(after.source(), before.source());
        }
    }
    origins
}

/// A suppression follows its file, so one for the base's path counts too. What it covers is added to `head`.
fn unsuppressed<'a>(
    findings: Vec<Located>,
    origins: &Moves,
    policy: &'a Policy,
    head: &mut Report<'a>,
) -> Vec<Located> {
    let mut active = Vec::new();
    for located in findings {
        let rule = located.finding.rule;
        let at_origin = || policy.suppression_of(rule, Some(origins.get(located.path()?)?));
        match policy.suppression_of(rule, located.path()).or_else(at_origin) {
            Some(index) => head.suppressed.push((located, &policy.suppressions[index])),
            None => active.push(located),
        }
    }
    active
}

fn order(located: &Located) -> impl Ord {
    (located.finding.severity, located.path(), located.finding.span)
}

type Found<'a> = (&'a Arc<File>, Finding);

fn removals<'a>(
    pairing: &'a Pairing<'a>,
    head: &Tree,
    proposed: &'a Policy,
) -> impl Iterator<Item = Found<'a>> + use<'a> {
    let excluded = pairing.pairs.iter().filter(|(_, after)| proposed.excludes(&after.path));
    let gone = pairing.deleted(head).into_iter().map(|file| (file, instruction_file_removed::gone()));
    gone.chain(excluded.map(|&(_, after)| (after, instruction_file_removed::excluded())))
}

fn directives<'a>(pairing: &'a Pairing<'a>) -> Vec<Found<'a>> {
    use prohibition_removed::prohibitions;
    let is_edited = |(before, after): &&pairing::Pair| after.head.is_read && before.text != after.text;
    let mut edited: Vec<_> = pairing.pairs.iter().filter(is_edited).collect();
    // One text is compared once, however many links lead to it.
    edited.sort_by_key(|(_, after)| (after.source(), after.link.is_some()));
    edited.dedup_by_key(|(_, after)| after.source());
    if edited.iter().all(|(before, _)| before.body.directives.is_empty()) {
        return Vec::new();
    }
    // A prohibition lives on in a file that newly has it, or in one that every session loads.
    let mut elsewhere: FxHashSet<&str> = pairing.added.iter().flat_map(|file| prohibitions(file)).collect();
    for (before, after) in &pairing.pairs {
        let had: FxHashSet<&str> = prohibitions(before).collect();
        elsewhere.extend(prohibitions(after).filter(|body| after.is_always_loaded() || !had.contains(body)));
    }
    let mut found = Vec::new();
    for &(before, after) in edited {
        let findings =
            [directive_polarity_flip::check(before, after), prohibition_removed::check(before, after, &elsewhere)];
        found.extend(findings.into_iter().flatten().map(|finding| (after, finding)));
    }
    found
}
