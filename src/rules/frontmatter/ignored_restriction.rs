use super::prelude::*;
use crate::profile::{
    ALLOWED_TOOLS, Class, DENIED_TOOLS, Job, Kind, PROFILES, Tool, is_key_somewhere, restricts, vocabularies,
};
use crate::syntax::node::{Entry, Node};
use crate::text::spelling::{fold, folds_to};

pub static RULE: Rule = Rule::frontmatter(
    "ignored-restriction",
    Severity::Error,
    "A key that restricts agents in another runtime restricts nothing here.",
    "Copilot has no `disallowedTools`, Cursor has no `tools`, and Claude Code has no `readonly`. The key is \
     ignored, so the file looks safer than it is. Use this runtime's own permission keys, which the message \
     names. It is a note for an empty list, a table that only allows, a mode that sets no limit, a ban on \
     changes for an agent that can only read, and \
     for a list of duties that names no tool. \
     In a runtime that has no lists of tools, so is a list with a writing tool, or beside `readonly: true`.",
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
        let severity =
            if is_harmless(cx, fault) { Severity::Info } else { cx.severity(fault.outcome, Stake::Permission) };
        Finding::new(&RULE, fault.span, message).severity(severity).about(key)
    });
    findings.collect()
}

fn is_harmless(cx: &Context, fault: &KeyFault) -> bool {
    let KeyFaultKind::UnknownKey { entry, .. } = fault.kind else { return false };
    let asks_for_no_limit = only_allows(entry) || denies_none(entry) || is_no_limit_elsewhere(entry);
    asks_for_no_limit || holds_anyway(cx, entry) || has_no_equivalent(cx, entry) || lists_duties(entry)
}

/// Whether it only asks for an agent that cannot change anything, of one that cannot.
fn holds_anyway(cx: &Context, entry: &Entry) -> bool {
    let is_read_only = |text: &str| fold(text) == "readonly";
    let changes_things = |name: &str| {
        tools_named(name).any(|tool| matches!(tool.job.class(), Some(Class::Write | Class::Shell | Class::Delegate)))
    };
    let names: Vec<&str> = names_in(cx, entry).collect();
    let denies_changes =
        is_among(DENIED_TOOLS, &entry.key) && !names.is_empty() && names.into_iter().all(changes_things);
    let asks_for_that = is_read_only(&entry.key) || entry.value.string().is_some_and(is_read_only) || denies_changes;
    asks_for_that && cx.effective().grants.capabilities.is_some_and(|can| can.mutates() == Some(false))
}

fn is_no_limit_elsewhere(entry: &Entry) -> bool {
    PROFILES.iter().filter_map(|profile| profile.key(&entry.key)).any(|key| key.asks_for_no_limit(&entry.value))
}

fn is_among(synonyms: &[&str], key: &str) -> bool {
    let key = fold(key);
    synonyms.iter().any(|synonym| folds_to(synonym, &key))
}

fn names_in<'a>(cx: &Context<'a>, entry: &Entry) -> impl Iterator<Item = &'a str> {
    let outside_patterns = entry.value.span.of(cx.text()).split(['(', ')']).step_by(2);
    let names = outside_patterns.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    names.filter(|name| !name.is_empty())
}

fn denies_none(entry: &Entry) -> bool {
    fold(&entry.key).starts_with("disallowed") && entry.value.list().is_some_and(<[Node]>::is_empty)
}

/// A table that allows the shell, and denies nothing, asks for no limit.
fn only_allows(entry: &Entry) -> bool {
    let rules = entry.value.entries();
    rules.iter().any(|rule| rule.key == "bash") && rules.iter().all(|rule| rule.value.string() == Some("allow"))
}

/// A runtime without tool lists can only make an agent read-only. It may be so already, or the list has a writing tool.
fn has_no_equivalent(cx: &Context, entry: &Entry) -> bool {
    if cx.profile().vocabulary.is_some() || !is_among(ALLOWED_TOOLS, &entry.key) {
        return false;
    }
    if cx.effective().settings.value("readonly").is_true() {
        return true;
    }
    names_in(cx, entry).any(|name| tools_named(name).any(|tool| matches!(tool.job, Job::Write | Job::Edit)))
}

/// Whether it lists phrases such as `write_production_code`, which no runtime could enforce.
fn lists_duties(entry: &Entry) -> bool {
    let is_phrase = |text: &str| text.contains('_') && !text.contains(['(', '/', '*']) && !text.starts_with("mcp_");
    let is_duty = |item: &Node| item.string().is_some_and(|text| is_phrase(text) && tools_named(text).next().is_none());
    let items = entry.value.items();
    // Another runtime's key is taken at its word, unless it asks for writing anyway.
    let writes =
        |item: &Node| item.string().is_some_and(|text| text.starts_with("write_") || text.starts_with("read_write"));
    let limits = |item: &Node| item.string().is_some_and(|text| text.starts_with("no_") || text.ends_with("_only"));
    let is_list_of_needs = entry.key == "permissions" && items.iter().any(writes) && !items.iter().any(limits);
    let is_own_key = !is_key_somewhere(&entry.key) || is_list_of_needs;
    is_own_key && items.len() > 1 && items.iter().all(is_duty)
}

/// In any runtime.
fn tools_named(name: &str) -> impl Iterator<Item = &'static Tool> {
    vocabularies().flat_map(move |known| known.resolve(name))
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

    #[test]
    fn a_list_that_the_runtime_could_not_express_is_a_note() {
        let agent = Case::new(".cursor/agents/a.md", "---\ntools: [Read, Edit]\n---\nText\n");
        agent.finds(&RULE).info("tools", "restricts nothing");
    }

    #[test]
    fn a_list_of_duties_names_no_tool() {
        let forbidding = |list: &str| COPILOT.with(&format!("forbidden_tools: [{list}]")).finds(&RULE);
        forbidding("write_production_code, fix_bugs").info("forbidden_tools", "restricts nothing");
        COPILOT.with("disallowedTools: [drop_table, merge_it]").finds(&RULE).error("disallowedTools", "");
        let needs = |list: &str| CLAUDE.with(&format!("permissions: [{list}]")).finds(&RULE);
        needs("database_access, read_write_files").info("permissions", "restricts nothing");
        needs("write_docs, no_network").error("permissions", "restricts nothing");
        forbidding("run_shell_command, fix_bugs").error("forbidden_tools", "restricts nothing");
    }

    #[test]
    fn where_no_restriction_is_lost_it_is_a_note() {
        let table = |rule| CLAUDE.with(&format!("permissions:\n  read: allow\n  bash: {rule}")).finds(&RULE);
        table("allow").info("permissions", "restricts nothing");
        CLAUDE.with("permissions:\n  read: allow").finds(&RULE).error("permissions", "restricts nothing");
        COPILOT.with("disallowedTools: []").finds(&RULE).info("disallowedTools", "restricts nothing");
        table("ask").error("permissions", "restricts nothing");
        let reader = Case::new(".cursor/agents/a.md", "---\ntools: Read\nreadonly: true\n---\nText\n");
        reader.finds(&RULE).info("tools", "`readonly` is `true`");
    }

    #[test]
    fn readonly_loses_nothing_where_the_tools_only_read() {
        CLAUDE.with("readonly: true\ntools: Read, Grep").finds(&RULE).info("readonly", "restricts nothing");
        CLAUDE.with("readonly: true\ntools: Read, Bash").finds(&RULE).error("readonly", "restricts nothing");
    }

    #[test]
    fn a_key_that_asks_for_no_more_than_applies_is_a_note() {
        let reader = |key| COPILOT.with(&format!("tools: [read, search]\n{key}")).finds(&RULE);
        reader("disallowedTools: [Write, Bash]").info("disallowedTools", "restricts nothing");
        reader("disallowedTools: [Write, Grep]").error("disallowedTools", "restricts nothing");
        reader("disallowedTools: '*'").error("disallowedTools", "restricts nothing");
        reader("sandbox_mode: read-only").info("sandbox_mode", "restricts nothing");
        COPILOT.with("permissionMode: acceptEdits").finds(&RULE).info("permissionMode", "restricts nothing");
        COPILOT.with("permissionMode: default").finds(&RULE).info("permissionMode", "restricts nothing");
        COPILOT.with("permissionMode: plan").finds(&RULE).error("permissionMode", "restricts nothing");
        let writer = Case::new(".cursor/agents/a.md", "---\nallowed-tools: Read, Write\n---\nText\n");
        writer.finds(&RULE).info("allowed-tools", "restricts nothing");
    }
}
