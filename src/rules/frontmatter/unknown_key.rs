use super::prelude::*;
use crate::profile::is_annotation;
use crate::syntax::node::Entry;

pub static RULE: Rule = Rule::frontmatter(
    "unknown-key",
    Severity::Info,
    "A key means nothing to the runtime.",
    "Notes such as `owner` or `version` do no harm where unknown keys are ignored. Gemini CLI drops the whole agent \
     for one, and there it is an error. It is a warning where something is lost, such as a hook under an unknown \
     event, but not for an orchestrator's `pre` and `post`. Remove the key, or list it under `extra_keys` in \
     `.agentmd.yaml`.",
);

const MAX_REMOVALS: usize = 10;

pub fn check(cx: &Context) -> Vec<Finding> {
    let mut unknown: Vec<(&KeyFault, &Entry)> = Vec::new();
    for fault in cx.key_faults() {
        let KeyFaultKind::UnknownKey { entry, meant: None, .. } = fault.kind else { continue };
        if !super::ignored_restriction::covers(cx, fault) && !super::always_applies::covers(cx, fault) {
            unknown.push((fault, entry));
        }
    }
    let groups = unknown.chunk_by(|(a, _), (b, _)| is_one_mistake(a, b));
    groups.map(|group| finding(cx, group)).collect()
}

/// A map in another framework's format is one mistake, however many keys it has.
fn is_one_mistake(a: &KeyFault, b: &KeyFault) -> bool {
    match (a.parent, b.parent) {
        (Some(a), Some(b)) => a.name == b.name,
        (None, None) => a.outcome.value.stops_loading() && b.outcome.value.stops_loading(),
        _ => false,
    }
}

/// `pre` and `post` under `hooks` are read by an orchestrator that the agents were written for.
pub fn are_steps_of_another_framework<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> bool {
    let is_step = |entry: &Entry| {
        let holds_no_map = entry.value.map().is_none() && entry.value.items().iter().all(|item| item.map().is_none());
        holds_no_map && matches!(entry.key.split('_').next(), Some("pre" | "post"))
    };
    entries.into_iter().filter(|entry| is_step(entry)).count() > 1
}

fn finding(cx: &Context, group: &[(&KeyFault, &Entry)]) -> Finding {
    let (fault, entry) = group[0];
    let is_fatal = fault.outcome.value.stops_loading();
    let asks_for_something = |(_, entry): &(&KeyFault, &Entry)| !is_annotation(&entry.key) && !entry.value.is_null();
    // An entry under a real key, such as a hook, was meant to act. Settings, though, gain keys every month.
    let is_meant_to_act = fault.parent.is_some() && cx.profile().format.is_frontmatter();
    let is_anothers = are_steps_of_another_framework(group.iter().map(|(_, entry)| *entry));
    let is_lost = is_meant_to_act && group.iter().any(asks_for_something) && !is_anothers;
    let severity =
        if is_fatal || is_lost { cx.severity(fault.outcome, Stake::Other) } else { cx.profile().unknown_key_severity };
    let keys = code_list(group.iter().map(|(_, entry)| &entry.key), "and");
    let place = fault.parent.map_or(format!("of `{}`", cx.profile().id), |parent| format!("under `{}`", parent.name));
    let subject = if group.len() == 1 { format!("{keys} is no key") } else { format!("None of {keys} is a key") };
    let message = format!("{subject} {place}. {}", cx.consequence_for(group.len(), fault.outcome.value, ""));
    let mut finding = Finding::new(&RULE, fault.span, message).severity(severity).about(fault.name(&entry.key));
    for (_, entry) in group.iter().take(MAX_REMOVALS) {
        if is_fatal && let Some(edit) = amend::remove_entry(cx.text(), entry) {
            finding.fixes.push(Fix::option(format!("Remove {}", code(&entry.key)), edit));
        }
    }
    for (other, _) in &group[1..] {
        finding.add_related(other.span, "and this one");
    }
    finding
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{AGENT_MD, CLAUDE, GEMINI};

    #[test]
    fn severity_follows_the_runtime() {
        CLAUDE.with("owner: x").finds(&RULE).info("owner", "ignores it");
        AGENT_MD.with("memo: x").finds(&RULE).warning("memo", "ignores it");
        GEMINI.with("version: 1").finds(&RULE).error("version", "does not load");
        CLAUDE.with("PreToolUse:\n  - hooks: []").finds(&RULE).error("PreToolUse", "does not load");
    }

    #[test]
    fn a_foreign_map_is_one_finding() {
        CLAUDE
            .with("hooks:\n  before: echo a\n  after: echo b")
            .finds(&RULE)
            .warning("before", "`before` and `after`")
            .points_to("after");
        GEMINI.with("author: x\nversion: 1").finds(&RULE).error("author", "`author` and `version`");
    }

    #[test]
    fn a_nested_annotation_loses_nothing() {
        CLAUDE.with("hooks:\n  description: Guards").finds(&RULE).info("description", "ignores it");
    }

    #[test]
    fn accepted_keys_are_silent() {
        CLAUDE.with("owner: x").configured("extra_keys: [owner]").lacks(&RULE);
    }

    #[test]
    fn an_orchestrators_steps_are_no_lost_hooks() {
        CLAUDE.with("hooks:\n  pre: echo a\n  post: echo b").finds(&RULE).info("pre", "`pre` and `post`");
    }
}
