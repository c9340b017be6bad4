use super::prelude::*;
use crate::profile::{Key, Role, Shape};
use crate::text::path::{file_name, name_by_place};

pub static RULE: Rule = Rule::frontmatter(
    "missing-key",
    Severity::Error,
    "A required key is missing.",
    "The runtime drops the file, usually without a word. Add the key. It is a note for a `README.md` or \
     `INDEX.md`, for `a/forms.md` with neither key beside the agent `a.md`, for a nameless page in a subfolder \
     that is set apart from the agents that load, and for a rule that another file sends the agent to.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    cx.key_faults().filter_map(|fault| finding(cx, fault)).collect()
}

fn finding(cx: &Context, fault: &KeyFault) -> Option<Finding> {
    let KeyFaultKind::Missing { key, owner } = fault.kind else { return None };
    let instead = cx.statement(owner);
    let place = fault.parent.map_or(String::new(), |parent| format!(" in this entry of `{}`", parent.name));
    let message = format!("`{}` is missing{place}. {}", key.name, cx.consequence(fault.outcome.value, &instead));
    let is_index = fault.parent.is_none() && is_index(cx.source.path);
    let severity = if is_index { Severity::Info } else { cx.severity(fault.outcome, Stake::of(owner)) };
    let fix = if fault.parent.is_none() { addition(cx, key) } else { None };
    Some(Finding::new(&RULE, fault.span, message).severity(severity).about(fault.name(key.name)).fixes(fix))
}

fn is_index(path: &str) -> bool {
    file_name(path).eq_ignore_ascii_case("README.md") || file_name(path) == "INDEX.md"
}

fn addition(cx: &Context, key: &Key) -> Option<Fix> {
    let value = likely_value(cx, key)?;
    let edit = amend::set_value(cx.text(), cx.source.meant, key.name, &value)?;
    Some(Fix::guess(format!("Add {}", code(&format!("{}: {value}", key.name))), edit))
}

/// A name from the file's place, or the first of a key's choices.
pub fn likely_value(cx: &Context, key: &Key) -> Option<String> {
    match (key.role, key.shape) {
        (Role::Name, _) => Some(name_by_place(cx.source.path)).filter(|name| !name.is_empty()).map(amend::flow_item),
        (_, Shape::Choice(choices)) => choices.names().next().map(str::to_owned),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{CLAUDE, Case};

    #[test]
    fn points_at_the_block() {
        Case::new(".claude/agents/a.md", "---\ndescription: d\n---\nText\n")
            .finds(&RULE)
            .error("---", "does not load")
            .fixed_unsafely("name: a");
        CLAUDE
            .with("hooks:\n  PreToolUse:\n    - hooks:\n        - type: command")
            .finds(&RULE)
            .error("type", "`command` is missing");
    }

    #[test]
    fn a_misspelt_key_is_not_also_missing() {
        Case::new(".claude/agents/a.md", "---\nName: a\ndescription: d\n---\nText\n").lacks(&RULE);
    }

    #[test]
    fn an_index_is_not_meant_to_load() {
        let page = |path| crate::testing::Case::new(path, "---\ndescription: d\n---\nText\n").findings(&super::RULE);
        assert_eq!(page(".claude/agents/INDEX.md")[0].severity, super::Severity::Info);
        assert_eq!(page(".claude/agents/indexer.md")[0].severity, super::Severity::Error);
    }
}
