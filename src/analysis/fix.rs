//! Applies fixes until none is left.

pub use super::safety::keeps_within;

use super::policy::Policy;
use super::safety::is_in_head;
use super::{Input, analyze, findings};
use crate::finding::Fix;
use crate::model::{File, Tree};
use crate::text::{Span, apply_edits};
use std::collections::BTreeSet;

const MAX_ROUNDS: usize = 16;

/// Which fixes may be applied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fixes {
    Safe,
    All,
}

/// The text with every fix applied that needs no choice, and their number. `None` if there is none.
pub fn fixed_text(file: &File, tree: &Tree, policy: &Policy, allowed: Fixes) -> Option<(String, usize)> {
    let (mut latest, mut applied): (Option<File>, usize) = (None, 0);
    for _ in 0..MAX_ROUNDS {
        let current = latest.as_ref().unwrap_or(file);
        let found = findings(current, tree, policy);
        let active = found.iter().filter(|finding| policy.suppression_of(finding.rule, Some(&file.path)).is_none());
        let wanted = active
            .filter_map(|finding| finding.fixes.first())
            .filter(|fix| !fix.is_option && (fix.safe || allowed == Fixes::All));
        let mut batch = compatible(wanted, current);
        let apply = |batch: &[&Fix]| apply_edits(&current.text, batch.iter().flat_map(|fix| &fix.edits));
        let mut text = apply(&batch);
        // Fixes that are safe one by one can widen together.
        if allowed == Fixes::Safe && batch.len() > 1 && !keeps_within(current, &text, policy) {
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
