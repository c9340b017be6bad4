//! Which findings are new and which are resolved. Identities are a multiset, so a second `rm -rf` is new.

use crate::analysis::Located;
use crate::finding::Severity;
use crate::rules::input::stale_suppression;
use crate::text::{line_around, prefix};
use rustc_hash::FxHashMap;

/// How much of a finding's line tells it from its twins.
const CONTEXT_BYTES: usize = 80;

/// The head's path of each file that moved, mapped to the base's.
pub type Moves<'a> = FxHashMap<&'a str, &'a str>;

pub struct Difference {
    pub new: Vec<Located>,
    pub resolved: Vec<Located>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Identity<'a> {
    severity: Severity,
    rule: &'a str,
    /// As the base has it.
    path: &'a str,
    subject: &'a str,
    line: &'a str,
}

type Identified<'a> = (Identity<'a>, &'a Located);

pub fn difference(base: &[Located], head: &[Located], moves: &Moves) -> Difference {
    let unmoved = Moves::default();
    let (old, new) = (identified(base, &unmoved), identified(head, moves));
    // Twins on unchanged lines go first, so that what is left over is the one that was written or deleted.
    let (old, new) = (on_any_line(surplus(&old, &new)), on_any_line(surplus(&new, &old)));
    let findings = |left: Vec<Identified>| left.into_iter().map(|(_, located)| located.clone()).collect();
    Difference { new: findings(surplus(&new, &old)), resolved: findings(surplus(&old, &new)) }
}

fn identified<'a>(findings: &'a [Located], moves: &Moves<'a>) -> Vec<Identified<'a>> {
    let mut all = Vec::new();
    for located in findings {
        let finding = &located.finding;
        // The head is read under the base's suppressions, so an unused one says nothing about its configuration.
        if finding.rule.id == stale_suppression::RULE.id {
            continue;
        }
        let path = located.path().unwrap_or_default();
        let identity = Identity {
            severity: finding.severity,
            rule: finding.rule.id,
            path: moves.get(path).copied().unwrap_or(path),
            subject: &finding.subject,
            line: line_of(located),
        };
        all.push((identity, located));
    }
    all
}

fn line_of(located: &Located) -> &str {
    let (Some(file), Some(span)) = (&located.file, located.finding.span) else { return "" };
    let start = prefix(&file.text, span.start.saturating_sub(CONTEXT_BYTES)).len();
    let window = &prefix(&file.text, span.start + CONTEXT_BYTES)[start..];
    line_around(window, (span.start - start).min(window.len())).of(window)
}

fn on_any_line(findings: Vec<Identified>) -> Vec<Identified> {
    findings.into_iter().map(|(identity, located)| (Identity { line: "", ..identity }, located)).collect()
}

/// What is left of `own` once each of `other` has cancelled one twin.
fn surplus<'a>(own: &[Identified<'a>], other: &[Identified<'a>]) -> Vec<Identified<'a>> {
    let mut twins: FxHashMap<Identity, usize> = FxHashMap::default();
    for (identity, _) in other {
        *twins.entry(*identity).or_default() += 1;
    }
    let mut left = Vec::new();
    for &(identity, located) in own {
        match twins.get_mut(&identity) {
            Some(unused) if *unused > 0 => *unused -= 1,
            _ => left.push((identity, located)),
        }
    }
    left
}
