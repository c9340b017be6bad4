use super::prelude::*;

pub static RULE: Rule = Rule::frontmatter(
    "server-never-starts",
    Severity::Warning,
    "An MCP server is never started.",
    "Its entry is incomplete or malformed, or a setting switches it off, so none of its tools is offered. The \
     message names the cause.",
);
