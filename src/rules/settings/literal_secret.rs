use super::prelude::*;
use crate::finding::Category;

pub static RULE: Rule = Rule {
    id: "literal-secret",
    severity: Severity::Error,
    category: Category::Secret,
    penalty: 20,
    summary: "A credential is written out in `env` or `headers`.",
    description: "Everyone who can read the file can use it. Revoke it, and refer to an environment variable instead.",
};
