use super::prelude::*;
use crate::profile::{Breadth, Key, Shape, Support, Value};
use crate::syntax::node::Node;

pub static RULE: Rule = Rule::frontmatter(
    "unsupported-key",
    Severity::Error,
    "A real key is ignored in this scope.",
    "Claude Code ignores `hooks`, `mcpServers`, `permissionMode` and `initialPrompt` in a plugin's agent, so a \
     guard hook there never runs. Some runtimes ignore `disable-model-invocation` in a skill. The message says \
     where the real boundary lies. Remove the key, or copy the agent to `.claude/agents/`, where it works. \
     It is a note for a value that would only have spared the user a question.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let unsupported = cx.key_faults().filter_map(|fault| {
        let KeyFaultKind::Unsupported { key, entry } = fault.kind else { return None };
        let Support::Unsupported(boundary) = key.support else { return None };
        let severity = match key.permission {
            _ if key.pre_approves() || Value::of(&entry.value) == key.default.value(cx.source.path) => Severity::Info,
            Some(Breadth::Ranked) if waives_approval(key, &entry.value) => Severity::Info,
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

/// Without it, at worst the user is asked.
fn waives_approval(key: &Key, value: &Node) -> bool {
    let Shape::Choice(choices) = key.shape else { return false };
    value.string().and_then(|mode| choices.find(mode)).is_some_and(|mode| mode.rank > choices.unset_rank)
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
    fn a_mode_that_would_only_spare_a_question_is_a_note() {
        PLUGIN.with("permissionMode: acceptEdits").finds(&RULE).info("permissionMode", "ignores");
    }
}
