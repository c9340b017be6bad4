//! Rules on settings, hook and server files. Profiles know the mistakes, and each kind of mistake is a rule here.

mod dead_rule;
mod hook_never_blocks;
mod hook_never_fires;
mod ineffective_value;
pub mod invalid_syntax;
pub mod literal_secret;
mod misplaced_key;
mod missing_script;
mod overridden_permission;
mod overridden_rule;
mod server_never_starts;
#[cfg(test)]
mod tests;

use crate::finding::{Category, Finding, Rule};
use crate::model::{File, Session, Tree};
use crate::profile::{Mistake, MistakeKind};

static RULES: [(MistakeKind, &Rule); 9] = [
    (MistakeKind::MisplacedKey, &misplaced_key::RULE),
    (MistakeKind::DeadRule, &dead_rule::RULE),
    (MistakeKind::OverriddenRule, &overridden_rule::RULE),
    (MistakeKind::CancelledRule, &overridden_permission::RULE),
    (MistakeKind::HookNeverFires, &hook_never_fires::RULE),
    (MistakeKind::HookNeverBlocks, &hook_never_blocks::RULE),
    (MistakeKind::MissingScript, &missing_script::RULE),
    (MistakeKind::ServerNeverStarts, &server_never_starts::RULE),
    (MistakeKind::IneffectiveValue, &ineffective_value::RULE),
];

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [&invalid_syntax::RULE, &literal_secret::RULE].into_iter().chain(RULES.iter().map(|(_, rule)| *rule))
}

/// Adds what the file's profile finds in it, in place of the `findings` that say the same less well.
pub fn review(file: &File, tree: &Tree, findings: &mut Vec<Finding>) {
    let Some(review) = file.profile().review else { return };
    if file.effective().settings.placement.unread.is_some() {
        return;
    }
    let mistakes = Session::of(file, tree).review(file, review);
    let mut replaced: Vec<&Mistake> = mistakes.iter().collect();
    replaced.sort_by_key(|mistake| mistake.replaces);
    findings.retain(|finding| !is_replaced(finding, &replaced));
    findings.extend(mistakes.into_iter().filter_map(|mistake| finding(mistake, file)));
}

/// `mistakes` are in the order of what they replace.
fn is_replaced(finding: &Finding, mistakes: &[&Mistake]) -> bool {
    let Some(span) = finding.span else { return false };
    let Some(nearest) = mistakes[..mistakes.partition_point(|mistake| mistake.replaces.start <= span.start)].last()
    else {
        return false;
    };
    let is_on_keys = finding.rule.category == Category::Frontmatter && finding.rule.id != invalid_syntax::RULE.id;
    is_on_keys && span.start < nearest.replaces.end
}

fn finding(mistake: Mistake, file: &File) -> Option<Finding> {
    let Mistake { kind, severity, span, message, related, fixes, .. } = mistake;
    let (_, rule) = RULES.iter().find(|(known, _)| *known == kind)?;
    let severity = file.profile().capped(severity, file.profile().evidence);
    Some(Finding { severity, related, fixes, ..Finding::new(rule, span, message).about(span.of(&file.text)) })
}

/// What every rule here needs.
mod prelude {
    pub use crate::finding::{Finding, Rule, Severity};
}
