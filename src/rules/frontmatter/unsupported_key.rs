use super::prelude::*;
use super::unknown_key::are_steps_of_another_framework;
use crate::profile::{Breadth, Support, Value};
use crate::syntax::node::Entry;

pub static RULE: Rule = Rule::frontmatter(
    "unsupported-key",
    Severity::Error,
    "A real key is ignored in this scope.",
    "Claude Code ignores `hooks`, `mcpServers`, `permissionMode` and `initialPrompt` in a plugin's agent, so a \
     guard hook there never runs. Some runtimes ignore `disable-model-invocation` in a skill. The message says \
     where the real boundary lies. Remove the key, or copy the agent to `.claude/agents/`, where it works. \
     It is a note for a value that would have set no limit, and for another framework's hooks.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let unsupported = cx.key_faults().filter_map(|fault| {
        let KeyFaultKind::Unsupported { key, entry } = fault.kind else { return None };
        let Support::Unsupported(boundary) = key.support else { return None };
        let severity = match key.permission {
            _ if key.pre_approves() || Value::of(&entry.value) == key.default.value(cx.source.path) => Severity::Info,
            _ if key.asks_for_no_limit(&entry.value) || has_only_foreign_steps(entry) => Severity::Info,
            // The runtime has no such switch at all, so the file is as safe as it can be made.
            Some(Breadth::When(_)) => Severity::Warning,
            _ => cx.severity(fault.outcome, Stake::of(key)),
        };
        let message = format!("{} ignores `{}` in any {} file: {boundary}", cx.runtime(), key.name, cx.profile().id);
        let fix = amend::remove_entry(cx.text(), entry).map(|edit| Fix::option(format!("Remove `{}`", key.name), edit));
        Some(Finding::new(&RULE, fault.span, message).severity(severity).about(key.name).fixes(fix))
    });
    unsupported.collect()
}

/// A real event holds a list or a map.
fn has_only_foreign_steps(entry: &Entry) -> bool {
    let steps = entry.value.entries();
    are_steps_of_another_framework(steps) && steps.iter().all(|step| step.value.scalar().is_some())
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{CLAUDE, PLUGIN};

    #[test]
    fn says_where_the_boundary_is() {
        PLUGIN.with("permissionMode: plan").finds(&RULE).error("permissionMode", "the parent's permission mode");
        PLUGIN.with("hooks:\n  Stop: []").finds(&RULE).error("hooks", "hooks/hooks.json");
        PLUGIN.with("initialPrompt: go").finds(&RULE).warning("initialPrompt", "ignores");
    }

    #[test]
    fn the_same_key_works_in_a_project() {
        CLAUDE.with("permissionMode: plan").lacks(&RULE);
    }

    #[test]
    fn a_key_that_would_guard_nothing_is_a_note() {
        PLUGIN.with("permissionMode: acceptEdits").finds(&RULE).info("permissionMode", "ignores");
        PLUGIN.with("hooks: {pre: echo a, post: echo b}").finds(&RULE).info("hooks", "ignores");
    }

    #[test]
    fn the_widest_sandbox_loses_no_limit() {
        let agent = |mode| {
            let text =
                format!("name = 'a'\ndescription = 'd'\ndeveloper_instructions = 'i'\nsandbox_mode = '{mode}'\n");
            crate::testing::Case::new(".codex/agents/a.toml", &text).finds(&RULE)
        };
        agent("danger-full-access").info("sandbox_mode", "keeps its parent's");
        agent("read-only").warning("sandbox_mode", "keeps its parent's");
    }
}
