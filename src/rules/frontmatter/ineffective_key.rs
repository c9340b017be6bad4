use super::prelude::*;
use crate::profile::KeyMistakeKind;

pub static RULE: Rule = Rule::frontmatter(
    "ineffective-key",
    Severity::Warning,
    "A valid key cannot do what it says, because of another.",
    "For example, Copilot's `agents` does nothing without the `agent` tool, and a skill's `agent` does nothing \
     without `context: fork`.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    cx.mistakes(&RULE, KeyMistakeKind::NoEffect, |key, why| format!("`{key}` does not do what it says: {why}"))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{COPILOT, OPENCODE, SKILL};

    #[test]
    fn offers_the_missing_half() {
        COPILOT
            .with("tools: ['read']\nagents: ['*']")
            .finds(&RULE)
            .warning("agents", "nothing can be delegated")
            .fixed_unsafely("['read', 'agent']");
        SKILL.with("agent: Explore").finds(&RULE).fixed_unsafely("context: fork");
        OPENCODE.with("tools:\n  read: true").finds(&RULE).warning("tools", "no allow-list");
        OPENCODE.with("tools:\n  read: true\n  tracker_search: true").finds(&RULE).warning("tools", "no allow-list");
        OPENCODE.with("tools:\n  write: true\n  tracker_search: true").lacks(&RULE);
    }

    #[test]
    fn an_agent_that_is_the_caller_or_a_list_loses_nothing() {
        SKILL.with("agent: general").finds(&RULE).info("agent", "context: fork");
        SKILL.with("agent: agent").finds(&RULE).info("agent", "context: fork");
        SKILL.with("agent: planner, tester").finds(&RULE).info("agent", "context: fork");
    }

    #[test]
    fn both_halves_are_silent() {
        SKILL.with("agent: Explore\ncontext: fork").lacks(&RULE);
    }

    #[test]
    fn a_skill_that_asks_the_user_is_meant_to_run_inline() {
        let skill = |tools| crate::testing::SKILL.with(&format!("agent: lead\nallowed-tools: {tools}")).finds(&RULE);
        skill("Read, AskUserQuestion").info("agent", "runs inline");
        skill("Read").warning("agent", "runs inline");
    }
}
