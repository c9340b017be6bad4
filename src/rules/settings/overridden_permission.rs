use super::prelude::*;

pub static RULE: Rule = Rule::frontmatter(
    "overridden-permission",
    Severity::Error,
    "A later permission rule cancels an earlier one.",
    "In OpenCode the last matching rule wins, so a trailing `\"*\": allow` cancels every denial above it. Put the \
     general rule first and the exceptions after it.",
);

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::OPENCODE;

    #[test]
    fn a_trailing_catch_all_cancels_a_denial() {
        let agent = OPENCODE.with("permission:\n  bash:\n    \"rm *\": deny\n    \"*\": allow");
        agent.finds(&RULE).error("\"rm *\": deny", "last match wins").points_to("\"*\": allow");
    }

    #[test]
    fn exceptions_after_the_catch_all_are_silent() {
        OPENCODE.with("permission:\n  bash:\n    \"*\": allow\n    \"rm *\": deny").lacks(&RULE);
    }
}
