use super::prelude::*;
use crate::effective::Item;
use crate::profile::{KeyMistakeKind, Refers};

pub static RULE: Rule = Rule::frontmatter(
    "never-applies",
    Severity::Warning,
    "A rule or skill can never apply.",
    "Its trigger lacks the key that it needs, or a pattern can match no file under this runtime's matching, such \
     as `./src/**` in Claude Code.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let kind = cx.profile().kind.noun();
    let mut findings =
        cx.mistakes(&RULE, KeyMistakeKind::NeverApplies, |_, why| format!("This {kind} can never apply: {why}"));
    if cx.effective().grants.globs.is_some() {
        findings.extend(cx.effective().items.iter().filter_map(|item| dead_pattern(cx, item)));
    }
    findings
}

fn dead_pattern(cx: &Context, item: &Item) -> Option<Finding> {
    let Refers::Globs(style) = item.words.refers else { return None };
    let (why, meant) = style.why_dead(&item.text)?;
    let message = format!("{} matches no file in {}: {why}", code(&item.text), cx.runtime());
    let finding = Finding::new(&RULE, item.span, message).about(&item.text);
    match meant {
        // Any other start would need quotes.
        Some(meant) if item.is_exact && meant.starts_with(|c: char| c.is_alphanumeric() || c == '.') => {
            Some(finding.fixes([Fix::certain(format!("Change to {}", code(meant)), Edit::replace(item.span, meant))]))
        }
        _ => Some(finding),
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    #[test]
    fn dead_patterns() {
        Case::new(".claude/rules/a.md", "---\npaths: ./src/**\n---\nText\n")
            .finds(&RULE)
            .warning("./src/**", "never matches")
            .fixed_safely("paths: src/**");
        Case::new(".agents/rules/a.md", "---\ntrigger: glob\nglobs: *.{ts,tsx}\n---\nText\n")
            .finds(&RULE)
            .warning("*.{ts", "split at the comma");
    }

    #[test]
    fn a_trigger_without_its_key() {
        Case::new(".windsurf/rules/a.md", "---\ntrigger: glob\n---\nText\n")
            .finds(&RULE)
            .warning("trigger", "needs `globs`");
    }

    #[test]
    fn braces_work_in_claude_code() {
        Case::new(".claude/rules/a.md", "---\npaths: src/*.{ts,tsx}\n---\nText\n").lacks(&RULE);
    }
}
