use super::prelude::*;

pub static RULE: Rule = Rule::frontmatter(
    "hook-never-blocks",
    Severity::Error,
    "A hook that is written to stop a call cannot stop it.",
    "A hook that runs in the background, exits with the wrong status, or looks for the call in a variable that is \
     never set lets every call go ahead. Exit with status 2, and read the call from standard input.",
);
