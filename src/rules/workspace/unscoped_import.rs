use super::prelude::*;
use crate::text::count;

pub static RULE: Rule = Rule::unscored(
    "unscoped-import",
    Severity::Warning,
    "A rule applies to certain files, but what it imports is loaded whatever is read.",
    "Claude Code judges each imported file by its own `paths`, not by those of the rule that imports it. Without \
     any, the text loads in every session, even if the rule never matches. Give the imported file the same `paths`, \
     move its text into the rule, or name it without the `@` so that the model reads it when needed.",
);

/// Less than this is not worth a change.
const NOTABLE_TOKENS: usize = 250;

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    let mut findings = Vec::new();
    for fate in tree.fates(file).filter(|fate| tree.heeds(fate.runtime())) {
        if !fate.sent().any(|rule| !rule.occasion.globs.is_empty()) {
            continue;
        }
        for (via, sent) in fate.names_sent().filter(|(_, sent)| sent.occasion.globs.is_empty()) {
            let message = format!(
                "{} loads {} {}, about {}, whether or not this rule applies: an import does not inherit `paths`",
                fate.runtime().name,
                code(&sent.path),
                sent.occasion.describe(),
                count(sent.tokens, "token"),
            );
            let severity = if sent.tokens >= NOTABLE_TOKENS { Severity::Warning } else { Severity::Info };
            findings.push(Finding::new(&RULE, via.span, message).severity(severity).about(&sent.path));
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    const SCOPE: &str = "---\npaths: src/**\n---\n";

    fn rule_importing(text: &str) -> Case {
        Case::new(".claude/rules/a.md", &format!("{SCOPE}See @../../a.md\n")).and("a.md", text)
    }

    #[test]
    fn an_import_escapes_the_scope() {
        rule_importing(&"abc\n".repeat(300)).finds(&RULE).warning("@../../a.md", "at the start, about 300 tokens");
        rule_importing("Short").finds(&RULE).info("@../../a.md", "`a.md`");
    }

    #[test]
    fn a_text_with_its_own_scope_or_another_importer_is_silent() {
        rule_importing(&format!("{SCOPE}Text")).lacks(&RULE);
        rule_importing("Text").and("CLAUDE.md", "@a.md").lacks(&RULE);
    }
}
