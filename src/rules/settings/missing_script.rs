use super::prelude::*;

pub static RULE: Rule = Rule::frontmatter(
    "missing-script",
    Severity::Error,
    "A hook, server or helper runs a script that is not there.",
    "The command fails each time, so a guard lets every call through or stops all of them. Correct the path, or \
     commit the script. It is a note if its folder is missing and Git ignores it, since each checkout \
     then installs it.",
);
