use super::prelude::*;

pub static RULE: Rule = Rule::frontmatter(
    "hook-never-fires",
    Severity::Error,
    "A hook is never run.",
    "Its event does not exist, or its matcher fits no tool: `Bash(npm *)` and `mcp__github` are no tool names. It \
     is an error for a hook that could stop a call. Correct the event or the matcher.",
);
