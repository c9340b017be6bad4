use super::prelude::*;
use crate::profile::{Kind, restricts};
use crate::text::spelling::fold;

pub static RULE: Rule = Rule::frontmatter(
    "ignored-restriction",
    Severity::Error,
    "A key that restricts agents in another runtime restricts nothing here.",
    "Copilot has no `disallowedTools`, Cursor has no `tools`, and Claude Code has no `readonly`. The key is \
     ignored, so the file looks safer than it is. Use this runtime's own permission keys, which the message \
     names.",
);

pub fn covers(cx: &Context, fault: &KeyFault) -> bool {
    let KeyFaultKind::UnknownKey { entry, meant: None, .. } = fault.kind else { return false };
    let says_nothing =
        entry.value.is_null() || (entry.value.boolean() == Some(false) && fold(&entry.key) == "readonly");
    let is_agent = cx.profile().kind == Kind::Agent;
    is_agent && fault.parent.is_none() && !fault.outcome.value.stops_loading() && !says_nothing && restricts(&entry.key)
}

pub fn check(cx: &Context) -> Vec<Finding> {
    let findings = cx.key_faults().filter(|fault| covers(cx, fault)).map(|fault| {
        let key = fault.span.of(cx.text());
        let own = cx.profile().keys.iter().filter(|key| key.permission.is_some() && key.is_supported()).take(2);
        let instead: Vec<String> = own.map(|key| cx.statement(key)).collect();
        let message = format!(
            "{} restricts nothing in this {} file, where {}",
            code(key),
            cx.profile().id,
            instead.join(" and ")
        );
        Finding::new(&RULE, fault.span, message).severity(cx.severity(fault.outcome, Stake::Permission)).about(key)
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{CLAUDE, COPILOT, Case, OPENCODE};

    #[test]
    fn names_what_does_apply() {
        COPILOT.with("disallowedTools: [bash]").finds(&RULE).error("disallowedTools", "every tool");
        OPENCODE.with("disallowedTools: Bash").finds(&RULE).error("disallowedTools", "`permission`");
    }

    #[test]
    fn is_a_warning_where_nothing_was_observed() {
        Case::new(".cursor/agents/a.md", "---\ntools: Read\n---\nText\n")
            .finds(&RULE)
            .warning("tools", "`readonly` is `false`");
    }

    #[test]
    fn a_key_that_asks_for_nothing_is_silent() {
        CLAUDE.with("readonly: false").lacks(&RULE);
    }
}
