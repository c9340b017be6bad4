use super::prelude::*;
use crate::effective::MAX_PERMISSION_ENTRIES;

pub static RULE: Rule = Rule::frontmatter(
    "limit-exceeded",
    Severity::Error,
    "A file is past one of agentmd's limits, so it was not fully checked.",
    "The limits lie far above any real file: 8 MiB of text, 256 KiB of frontmatter, JSON or TOML, 64 levels of nesting, 256 KiB \
     of expanded aliases and 2,000 permission entries. Other files are still checked.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let part = if cx.profile().format.is_frontmatter() { "frontmatter" } else { "file" };
    let refusal =
        |span, why: &str| Finding::new(&RULE, span, format!("The {part} is past a limit and was not checked: {why}"));
    let mut findings = Vec::new();
    for fault in cx.syntax_faults() {
        if let SyntaxFaultKind::Limit(why) = &fault.kind {
            findings.push(refusal(fault.span, why));
        }
    }
    if cx.resolved.has_too_many_permissions {
        findings.push(refusal(cx.top(), &format!("it has more than {MAX_PERMISSION_ENTRIES} permission entries")));
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::CLAUDE;

    #[test]
    fn deep_and_wide_blocks_are_refused() {
        CLAUDE.with(&format!("a: {}", "[".repeat(50_000))).finds(&RULE).says("64 levels");
        CLAUDE.with(&format!("tools: {}", "Read ".repeat(3_000))).finds(&RULE).says("permission entries");
    }

    #[test]
    fn ordinary_nesting_is_silent() {
        CLAUDE.with("a: [[[[1]]]]").lacks(&RULE);
    }
}
