use super::prelude::*;
use crate::syntax::node::Entry;

pub static RULE: Rule = Rule::frontmatter(
    "unknown-key",
    Severity::Info,
    "A key means nothing to the runtime.",
    "Notes such as `owner` or `version` do no harm where unknown keys are ignored. Gemini CLI drops the whole \
     agent for one, and there it is an error. Remove the key, or list it under `extra_keys` in `.agentmd.yaml`.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let is_own =
        |fault: &&Fault| !super::ignored_restriction::covers(cx, fault) && !super::always_applies::covers(cx, fault);
    let unknown: Vec<(&Fault, &Entry)> = (cx.faults().filter(is_own))
        .filter_map(|fault| {
            if let FaultKind::UnknownKey { entry, meant: None, .. } = fault.kind { Some((fault, entry)) } else { None }
        })
        .collect();
    // A nested map in another framework's format is one mistake, however many keys it has.
    let groups = unknown.chunk_by(|(a, _), (b, _)| a.parent.zip(b.parent).is_some_and(|(a, b)| a.name == b.name));
    groups.map(|group| finding(cx, group)).collect()
}

fn finding(cx: &Context, group: &[(&Fault, &Entry)]) -> Finding {
    let (fault, entry) = group[0];
    let is_fatal = fault.outcome.value.stops_loading();
    let severity = match fault.parent {
        None if !is_fatal => cx.profile().unknown_key_severity,
        // Settings gain keys every month.
        Some(_) if !is_fatal && !cx.profile().format.is_frontmatter() => cx.profile().unknown_key_severity,
        _ => cx.severity(fault.outcome, false),
    };
    let keys = code_list(group.iter().map(|(_, entry)| &entry.key), "and");
    let place = fault.parent.map_or(format!("of `{}`", cx.profile().id), |parent| format!("under `{}`", parent.name));
    let subject = if group.len() == 1 { format!("{keys} is no key") } else { format!("None of {keys} is a key") };
    let message = format!("{subject} {place}. {}", cx.consequence_for(group.len(), fault.outcome.value, ""));
    let removal = amend::remove_entry(cx.text(), entry).filter(|_| is_fatal);
    let fix = removal.map(|edit| Fix::option(format!("Remove {}", code(&entry.key)), edit));
    let finding = Finding::new(&RULE, fault.span, message).severity(severity).about(fault.name(&entry.key)).fixes(fix);
    group[1..].iter().fold(finding, |finding, (other, _)| finding.related(None, other.span, "and this one"))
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
            .with("hooks:\n  pre: echo a\n  post: echo b")
            .finds(&RULE)
            .warning("pre", "`pre` and `post`")
            .points_to("post");
    }

    #[test]
    fn accepted_keys_are_silent() {
        CLAUDE.with("owner: x").configured("extra_keys: [owner]").lacks(&RULE);
    }
}
