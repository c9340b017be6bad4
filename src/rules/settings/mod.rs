//! Rules on settings, hook and server files. Profiles know the mistakes, and each kind of mistake is a rule here.

mod dead_rule;
mod hook_never_blocks;
mod hook_never_fires;
mod ineffective_value;
pub mod invalid_syntax;
pub mod literal_secret;
mod misplaced_key;
mod missing_script;
mod overridden_rule;
mod server_never_starts;

use crate::finding::{Finding, Rule};
use crate::model::{File, Session, Tree};
use crate::profile::{Mistake, MistakeKind};

static RULES: [(MistakeKind, &Rule); 8] = [
    (MistakeKind::MisplacedKey, &misplaced_key::RULE),
    (MistakeKind::DeadRule, &dead_rule::RULE),
    (MistakeKind::OverriddenRule, &overridden_rule::RULE),
    (MistakeKind::HookNeverFires, &hook_never_fires::RULE),
    (MistakeKind::HookNeverBlocks, &hook_never_blocks::RULE),
    (MistakeKind::MissingScript, &missing_script::RULE),
    (MistakeKind::ServerNeverStarts, &server_never_starts::RULE),
    (MistakeKind::IneffectiveValue, &ineffective_value::RULE),
];

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [&invalid_syntax::RULE, &literal_secret::RULE].into_iter().chain(RULES.iter().map(|(_, rule)| *rule))
}

/// What the file's profile finds in it.
pub fn file_findings(file: &File, tree: &Tree) -> Vec<Finding> {
    let effective = file.effective();
    let Some(review) = effective.profile.review else { return Vec::new() };
    if effective.settings.placement.unread.is_some() {
        return Vec::new();
    }
    let mistakes = Session::of(file, tree).review(file, review);
    mistakes.into_iter().filter_map(|mistake| finding(mistake, file)).collect()
}

fn finding(mistake: Mistake, file: &File) -> Option<Finding> {
    let Mistake { kind, severity, span, message, related, fixes } = mistake;
    let (_, rule) = RULES.iter().find(|(known, _)| *known == kind)?;
    let severity = file.profile().capped(severity, file.profile().evidence);
    Some(Finding { severity, related, fixes, ..Finding::new(rule, span, message).about(span.of(&file.text)) })
}

/// What every rule here needs.
mod prelude {
    pub use crate::finding::{Finding, Rule, Severity};
}
