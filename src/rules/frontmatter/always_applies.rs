use super::prelude::*;
use crate::profile::{Activation, KeyMistakeKind, Origin, Role, limits_scope};

pub static RULE: Rule = Rule::frontmatter(
    "always-applies",
    Severity::Warning,
    "A rule applies everywhere, although it reads as scoped.",
    "Another runtime's scoping key is ignored, or one key overrides the other. The rule then costs context in \
     every session. Use this runtime's own keys. It is a note where the rule says outright that it always applies.",
);

const OPENING_LINES: usize = 12;

pub fn covers(cx: &Context, fault: &KeyFault) -> bool {
    let KeyFaultKind::UnknownKey { entry, meant: None, .. } = fault.kind else { return false };
    let effective = cx.effective();
    // A misspelt scope has the better finding.
    let is_unscoped = || effective.settings.all().all(|s| s.key.role != Role::Scope || s.origin == Origin::Absent);
    effective.grants.activation == Some(Activation::Always)
        && limits_scope(&entry.key, entry.value.scalar().unwrap_or_default())
        && is_unscoped()
}

pub fn check(cx: &Context) -> Vec<Finding> {
    let mut findings = cx.mistakes(&RULE, KeyMistakeKind::AlwaysApplies, |key, why| {
        let mut opening = cx.text().lines().take(OPENING_LINES);
        if cx.source.meant.fences.is_none() && opening.any(|line| line.starts_with(&format!("{key}:"))) {
            return format!("`{key}` counts only between two `---` lines that open the file; {why}");
        }
        format!("This rule is not scoped by `{key}`: {why}")
    });
    findings.extend(cx.key_faults().filter(|fault| covers(cx, fault)).map(|fault| {
        let own = cx.profile().keys.iter().filter(|key| key.role == Role::Scope).map(|key| key.name);
        let key = fault.span.of(cx.text());
        let message = format!(
            "{} has no {}, so this rule always applies. Only {} can scope it",
            cx.runtime(),
            code(key),
            code_list(own, "and")
        );
        Finding::new(&RULE, fault.span, message).about(key)
    }));
    findings
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    #[test]
    fn another_runtimes_switch_does_nothing() {
        Case::new(".claude/rules/a.md", "---\nalwaysApply: false\n---\nText\n")
            .finds(&RULE)
            .warning("alwaysApply", "`paths`");
    }

    #[test]
    fn one_key_overrides_the_other() {
        Case::new(".cursor/rules/a.mdc", "---\nglobs: *.ts\nalwaysApply: true\n---\nText\n")
            .finds(&RULE)
            .info("globs", "ignores them");
        Case::new(".kiro/steering/a.md", "---\nfileMatchPattern: a/**\n---\nText\n")
            .finds(&RULE)
            .fixed_unsafely("inclusion: fileMatch");
    }

    #[test]
    fn always_on_purpose_is_silent() {
        Case::new(".claude/rules/a.md", "---\nalwaysApply: true\n---\nText\n").lacks(&RULE);
    }

    #[test]
    fn a_scope_outside_the_fences_is_named_as_the_cause() {
        let rule = Case::new(".github/instructions/a.instructions.md", "applyTo: docs/**\n---\nText\n");
        rule.finds(&RULE).warning("applyTo: docs/**", "only between two `---` lines");
    }
}
