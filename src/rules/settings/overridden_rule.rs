use super::prelude::*;

pub static RULE: Rule = Rule::frontmatter(
    "overridden-rule",
    Severity::Warning,
    "Another permission rule always decides first.",
    "Every call that the rule matches is decided by another rule, so it never takes effect. Remove it, or narrow \
     the other one.",
);
