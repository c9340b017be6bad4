//! Two trees, both read under the base's policy, so that a change cannot excuse itself.

mod identity;
mod pairing;
mod permissions;
mod settings;
mod verdict;

pub use permissions::FileChanges;
pub use settings::SettingChange;
pub use verdict::Gate;

use super::policy::Policy;
use super::score::Score;
use super::{Located, Report};
use crate::effective::Direction;
use crate::finding::Finding;
use crate::model::{File, Tree};
use crate::rules::change::{
    directive_polarity_flip, instruction_file_removed, permission_widened, prohibition_removed,
};
use identity::Moves;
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
    pub permissions: Vec<FileChanges<'a>>,
    pub settings: Vec<SettingChange>,
    /// The base's path and the head's.
    pub moves: Vec<(&'a str, &'a str)>,
    /// Why the gate fails. Empty if it passes.
    pub failures: Vec<String>,
}

impl<'a> Comparison<'a> {
    /// `proposed` is the head's own policy. It is shown, and decides nothing.
    pub fn new(trees: [&'a Tree; 2], policy: &'a Policy, proposed: &Policy, gate: &Gate) -> Self {
        let pairing = Pairing::new(trees[0], trees[1]);
        let paths = pairing.pairs.iter().map(|(before, after)| (before.path.as_str(), after.path.as_str()));
        let moves: Vec<(&str, &str)> = paths.filter(|(from, to)| from != to).collect();
        let origins: Moves = moves.iter().map(|&(from, to)| (to, from)).collect();
        let [base, mut head] = trees.map(|tree| Report::new(tree, policy, &[]));
        let suppression_of = |located: &Located| {
            let (rule, origin) = (located.finding.rule, located.path().and_then(|path| origins.get(path)));
            let index =
                (policy.suppression_of(rule, located.path())).or_else(|| policy.suppression_of(rule, Some(origin?)));
            index.map(|index| &policy.suppressions[index])
        };
        // A suppression follows its file.
        let unsuppressed = |all: Vec<Located>, head: &mut Report<'a>| -> Vec<Located> {
            let sorted = all.into_iter().filter_map(|located| match suppression_of(&located) {
                Some(suppression) => {
                    head.suppressed.push((located, suppression));
                    None
                }
                None => Some(located),
            });
            sorted.collect()
        };
        head.findings = unsuppressed(std::mem::take(&mut head.findings), &mut head);
        head.score = Score::of(head.findings.iter().map(|located| (located.finding.rule, located.finding.severity)));

        let mut permissions = permissions::compare(&pairing, trees);
        permissions.iter_mut().for_each(|one| one.is_allowed = gate.allows_widening(&one.file.path));
        let of_change = widenings(&permissions).chain(removals(&pairing, proposed)).chain(directives(&pairing));
        let of_change = of_change
            .filter_map(|(file, finding)| Some(Located { file: Some(file.clone()), finding: policy.adjust(finding)? }));
        let (allowed_findings, of_change): (Vec<_>, Vec<_>) =
            unsuppressed(of_change.collect(), &mut head).into_iter().partition(|located| gate.allows(located));

        let [mut new_findings, resolved_findings] = identity::difference(&base.findings, &head.findings, &origins);
        new_findings.extend(of_change);
        new_findings.sort_by(|a, b| order(a).cmp(&order(b)));
        let failures = gate.failures(policy, &new_findings, base.score.points.saturating_sub(head.score.points));
        let settings = settings::compare(policy, proposed);
        Self { base, head, new_findings, resolved_findings, allowed_findings, permissions, settings, moves, failures }
    }

    pub fn delta(&self) -> i64 {
        i64::from(self.head.score.points) - i64::from(self.base.score.points)
    }

    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }
}

fn order(located: &Located) -> impl Ord {
    (located.finding.severity, located.path(), located.finding.span)
}

type Found<'a> = (&'a Arc<File>, Finding);

fn widenings<'a>(permissions: &'a [FileChanges<'a>]) -> impl Iterator<Item = Found<'a>> {
    permissions.iter().flat_map(|one| {
        // A new file widens only by replacing a built-in agent, which has no file.
        let before = one.before.unwrap_or(one.file);
        let wider = one.by_cause().filter(|changes| changes[0].direction == Direction::Wider);
        wider.map(|changes| (one.file, permission_widened::finding(before, one.file, one.is_shadowing, changes)))
    })
}

fn removals<'a>(pairing: &'a Pairing<'a>, proposed: &'a Policy) -> impl Iterator<Item = Found<'a>> {
    let excluded = pairing.pairs.iter().filter(|(_, after)| proposed.excludes(&after.path));
    let gone = pairing.removed.iter().map(|&file| (file, instruction_file_removed::gone()));
    gone.chain(excluded.map(|&(_, after)| (after, instruction_file_removed::excluded())))
}

fn directives<'a>(pairing: &'a Pairing<'a>) -> impl Iterator<Item = Found<'a>> {
    use prohibition_removed::prohibitions;
    // A prohibition lives on in a file that newly has it, or in one that every session loads.
    let mut elsewhere: FxHashSet<&str> = pairing.added.iter().flat_map(|file| prohibitions(file)).collect();
    for (before, after) in &pairing.pairs {
        let had: FxHashSet<&str> = prohibitions(before).collect();
        elsewhere.extend(prohibitions(after).filter(|body| after.is_always_loaded() || !had.contains(body)));
    }
    let edited = pairing.pairs.iter().filter(|(before, after)| after.head.is_read && before.text != after.text);
    edited.flat_map(move |&(before, after)| {
        let found =
            [directive_polarity_flip::check(before, after), prohibition_removed::check(before, after, &elsewhere)];
        found.into_iter().flatten().map(move |finding| (after, finding))
    })
}
