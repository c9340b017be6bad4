use super::prelude::*;

pub static RULE: Rule = Rule::frontmatter(
    "hook-never-blocks",
    Severity::Error,
    "A hook that is written to stop a call cannot stop it.",
    "A hook that runs in the background, exits with the wrong status, or looks for the call in a variable that is \
     never set lets every call go ahead. So does an answer that the runtime does not read: `ask` in Codex, and in \
     Gemini CLI `permissionDecision`, or a status without any text. Read the call from standard input, print the \
     reason and exit with status 2.",
);
