//! Decides which fixes are safe, and applies them until none is left.

use super::file::effective_of;
use super::policy::Policy;
use super::{Input, analyze, findings};
use crate::effective::Alone;
use crate::finding::{Finding, Fix};
use crate::model::{File, Tree};
use crate::text::{Span, apply_edits};
use std::collections::BTreeSet;

/// Grading a fix parses the head again. Past this many bytes, a file's remaining fixes count as unsafe.
const GRADING_BYTES: usize = 256 * 1024;
const MAX_ROUNDS: usize = 16;

/// Withdraws `safe` from each fix after which the file would permit more.
pub fn grade(findings: &mut [Finding], file: &File, policy: &Policy) {
    let mut budget = GRADING_BYTES.max(2 * file.head.reach);
    let fixes = findings.iter_mut().flat_map(|finding| &mut finding.fixes);
    for fix in fixes.filter(|fix| fix.safe && is_in_head(fix, file)) {
        let end = fix.edits.iter().map(|edit| edit.span.end).fold(file.head.reach, usize::max);
        // A file that starts to load also starts the commands in its body.
        let end = if file.effective().loads == Some(true) { end } else { file.text.len() };
        if end > budget {
            fix.safe = false;
            continue;
        }
        budget -= end;
        let effect = effect_of(file, &apply_edits(&file.text[..end], &fix.edits), policy);
        fix.safe = effect == Effect::Within;
        if effect == Effect::Widens {
            fix.title += " (widens permissions)";
        }
    }
}

fn is_in_head(fix: &Fix, file: &File) -> bool {
    fix.edits.iter().any(|edit| edit.span.start <= file.head.reach) && !file.profile().keys.is_empty()
}

/// Whether `fixed`, in the place of `file`, permits no more than it does.
pub fn keeps_within(file: &File, fixed: &str, policy: &Policy) -> bool {
    effect_of(file, fixed, policy) == Effect::Within
}

#[derive(PartialEq)]
enum Effect {
    Within,
    Widens,
    StopsLoading,
}

fn effect_of(file: &File, fixed: &str, policy: &Policy) -> Effect {
    let Some((meant, after)) = effective_of(file, fixed, policy) else { return Effect::StopsLoading };
    let before = file.effective();
    if after.loads != Some(true) {
        return if before.loads == Some(true) { Effect::StopsLoading } else { Effect::Within };
    }
    // An agent that did nothing before may be brought to life only if it can do no harm.
    if before.loads != Some(true)
        && let Some(can) = after.grants.capabilities
        && (can.mutates() != Some(false) || can.mcp != Some(false))
    {
        return Effect::Widens;
    }
    let earlier = Alone::new(before, &file.path, &file.text, &file.head.meant);
    let widenings = earlier.widenings(&Alone::new(&after, &file.path, fixed, &meant));
    if widenings.is_empty() { Effect::Within } else { Effect::Widens }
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
