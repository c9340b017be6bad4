//! Decides which fixes are safe, and applies them until none is left.

use super::file::effective_of;
use super::policy::Policy;
use super::{Input, analyze, findings};
use crate::effective::{Effective, widens};
use crate::finding::{Finding, Fix};
use crate::model::{File, Tree};
use crate::profile::Action;
use crate::text::{Span, apply_edits};
use std::collections::BTreeSet;

/// Grading a fix parses the head again. Past this many bytes, a file's remaining fixes count as unsafe.
const GRADING_BYTES: usize = 256 * 1024;
const MAX_ROUNDS: usize = 16;

/// Withdraws `safe` from each fix after which the file would permit more.
pub fn grade(findings: &mut [Finding], file: &File, policy: &Policy) {
    let mut budget = GRADING_BYTES.max(2 * file.head.reach);
    for fix in
        findings.iter_mut().flat_map(|finding| &mut finding.fixes).filter(|fix| fix.safe && is_in_head(fix, file))
    {
        let end = fix.edits.iter().map(|edit| edit.span.end).fold(file.head.reach, usize::max);
        let after =
            (end <= budget).then(|| effective_of(file, &apply_edits(&file.text[..end], &fix.edits), policy)).flatten();
        fix.safe = after.as_ref().is_some_and(|after| is_within(file.effective(), after));
        if !fix.safe && after.is_some_and(|after| after.loads == Some(true)) {
            fix.title += " (widens permissions)";
        }
        budget = budget.saturating_sub(end);
    }
}

fn is_in_head(fix: &Fix, file: &File) -> bool {
    fix.edits.iter().any(|edit| edit.span.start <= file.head.reach) && !file.profile().keys.is_empty()
}

/// Whether `fixed`, in the place of `file`, permits no more than it does.
pub fn keeps_within(file: &File, fixed: &str, policy: &Policy) -> bool {
    effective_of(file, fixed, policy).is_some_and(|after| is_within(file.effective(), &after))
}

fn is_within(before: &Effective, after: &Effective) -> bool {
    match (before.loads, after.loads) {
        (Some(true), Some(true)) => !widens(before, after),
        // It did nothing before, so bringing it to life is safe only if it can do no harm.
        (_, Some(true)) => is_harmless(after),
        (Some(true), _) => false,
        _ => true,
    }
}

fn is_harmless(effective: &Effective) -> bool {
    let grants = &effective.grants;
    match grants.capabilities {
        Some(can) => can.mutates() == Some(false) && can.mcp == Some(false),
        None => grants.rules.iter().all(|rule| rule.action < Action::Allow),
    }
}

/// The text with every fix applied that needs no choice, and their number. `None` if there is none.
pub fn fixed_text(file: &File, tree: &Tree, policy: &Policy, allows_unsafe: bool) -> Option<(String, usize)> {
    let (mut latest, mut applied): (Option<File>, usize) = (None, 0);
    for _ in 0..MAX_ROUNDS {
        let current = latest.as_ref().unwrap_or(file);
        let found = findings(current, tree, policy);
        let active = found.iter().filter(|finding| policy.suppression_of(finding.rule, Some(&file.path)).is_none());
        let wanted = active
            .filter_map(|finding| finding.fixes.first())
            .filter(|fix| !fix.is_option && (fix.safe || allows_unsafe));
        let mut batch = compatible(wanted, current);
        let apply = |batch: &[&Fix]| apply_edits(&current.text, batch.iter().flat_map(|fix| &fix.edits));
        let mut text = apply(&batch);
        // Fixes that are safe one by one can widen together.
        if !allows_unsafe && batch.len() > 1 && !keeps_within(current, &text, policy) {
            batch.truncate(1);
            text = apply(&batch);
        }
        let input =
            Input { path: file.path.clone(), text: Ok(text), link: file.link.clone(), claim: file.claim.clone() };
        let next = analyze(input, policy, Some(current)).filter(|next| next.head.is_read && next.text != current.text);
        let Some(next) = next else { break };
        applied += batch.len();
        latest = Some(next);
    }
    latest.map(|file| (file.text, applied))
}

/// As many fixes as can be applied together.
fn compatible<'a>(fixes: impl Iterator<Item = &'a Fix>, file: &File) -> Vec<&'a Fix> {
    let mut taken: BTreeSet<Span> = BTreeSet::new();
    let mut written = BTreeSet::new();
    let mut batch = Vec::new();
    for fix in fixes {
        let meets_taken = |span: Span| {
            taken.range(..=Span::new(span.end, usize::MAX)).next_back().is_some_and(|other| other.meets(span))
        };
        // Two misspellings of one key must not both be renamed.
        let renames = is_in_head(fix, file) && fix.edits.iter().any(|edit| file.profile().key(&edit.text).is_some());
        if !fix.edits.iter().any(|edit| meets_taken(edit.span)) && (!renames || written.insert(&fix.edits[0].text)) {
            taken.extend(fix.edits.iter().map(|edit| edit.span));
            batch.push(fix);
        }
    }
    batch
}
