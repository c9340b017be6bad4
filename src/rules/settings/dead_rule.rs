use super::prelude::*;

pub static RULE: Rule = Rule::frontmatter(
    "dead-rule",
    Severity::Error,
    "A permission rule can never match.",
    "The rule names no tool, or uses a pattern that its tool does not understand: `Write(.env)` and `Read({a,b})` \
     match nothing in Claude Code. A dead rule that denies or asks is an error, since the file looks safer than it \
     is. One that only misses compiled files in the top folder is a note. Write the rule as the message says.",
);
