//! Decides which fixes are safe.

use super::file::effective_of;
use super::intent::keeps_working;
use super::policy::Policy;
use crate::effective::Alone;
use crate::finding::{Finding, Fix};
use crate::model::File;
use crate::text::apply_edits;

/// Grading a fix parses the head again. Past this many bytes, a file's remaining fixes count as unsafe.
const GRADING_BYTES: usize = 256 * 1024;

/// Withdraws `safe` from each fix after which the file would permit more, or work less often.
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

pub fn is_in_head(fix: &Fix, file: &File) -> bool {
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
    WorksLessOften,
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
    if !widenings.is_empty() {
        return Effect::Widens;
    }
    if keeps_working(before, &after) { Effect::Within } else { Effect::WorksLessOften }
}
