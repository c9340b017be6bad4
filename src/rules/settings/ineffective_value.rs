use super::prelude::*;

pub static RULE: Rule = Rule::frontmatter(
    "ineffective-value",
    Severity::Warning,
    "A valid value does not do what it says.",
    "The runtime passes it over in this file, or counts it in another unit: a hook's `timeout` of 15000 is over four \
     hours. The message says what applies.",
);
