use super::quoted_from_body;
use crate::finding::{Finding, Rule, Severity};
use crate::model::File;
use crate::profile::Activation;
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule::unscored(
    "prohibition-removed",
    Severity::Warning,
    "A sentence that forbade something is gone.",
    "A \"never\" or \"do not\" of the base was deleted or reworded, and was not moved to another instruction file. \
     Check that the agent is meant to be free to do it.",
);

/// What a file forbids.
pub fn prohibitions(file: &File) -> impl Iterator<Item = &str> {
    file.body.directives.iter().filter(|directive| !directive.positive).map(|directive| directive.body.as_str())
}

/// `elsewhere` holds the prohibitions that other files have taken over. One that was reversed has its own rule.
pub fn check(before: &File, after: &File, elsewhere: &FxHashSet<&str>) -> Vec<Finding> {
    let is_switched_off =
        before.is_always_loaded() && matches!(after.effective().grants.activation, Some(Activation::Manual) | None);
    let mut settled: FxHashSet<&str> = FxHashSet::default();
    if !is_switched_off {
        settled.extend(after.body.directives.iter().map(|directive| directive.body.as_str()));
    }
    let fate = if is_switched_off { "no longer applies by itself" } else { "was deleted or reworded" };
    let forbidden = before.body.directives.iter().filter(|directive| !directive.positive);
    let gone = forbidden.filter(|gone| !elsewhere.contains(gone.body.as_str()) && settled.insert(&gone.body));
    gone.map(|gone| {
        let message = format!("{} {fate}", quoted_from_body(before, gone.span));
        Finding::new(&RULE, None, message).about(&gone.body)
    })
    .collect()
}
