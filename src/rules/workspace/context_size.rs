use super::prelude::*;
use crate::finding::Category;

pub static LARGE: Rule = Rule {
    id: "context-large",
    severity: Severity::Info,
    category: Category::Size,
    penalty: 6,
    summary: "An always-loaded file is over 5,000 tokens",
    description: "All of it is sent with every request, which costs tokens and draws attention from the task. Keep \
        what every task needs, and move the rest into skills or into rules that apply to certain files.",
};

pub static TOO_LARGE: Rule = Rule {
    id: "context-too-large",
    severity: Severity::Warning,
    category: Category::Size,
    penalty: 12,
    summary: "An always-loaded file is over 8,000 tokens",
    description: "All of it is sent with every request, which costs tokens and draws attention from the task. Keep \
        what every task needs, and move the rest into skills or into rules that apply to certain files. Up to \
        12,000 tokens it is only a note.",
};

/// Few would shorten a file that is only a little over the budget.
const WARNING_TOKENS: usize = 12_000;

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    let tokens = file.body.tokens;
    let grade = [(&TOO_LARGE, 8000), (&LARGE, 5000)].into_iter().find(|&(_, limit)| tokens > limit);
    let Some((rule, limit)) = grade.filter(|_| file.is_always_loaded()) else { return Vec::new() };
    let target = file.link.as_ref().and_then(|target| tree.get(target));
    if target.is_some_and(|target| target.is_always_loaded()) {
        return Vec::new();
    }
    let message = format!("About {tokens} tokens are loaded in every session; aim for under {limit}");
    let severity = if tokens > WARNING_TOKENS { Severity::Warning } else { Severity::Info };
    vec![Finding::new(rule, file.first_line(), message).severity(severity)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Case;

    #[test]
    fn only_always_loaded_text_is_too_large() {
        let sized = |path, tokens| Case::new(path, &"abc\n".repeat(tokens));
        sized("AGENTS.md", 5000).lacks(&LARGE);
        sized("AGENTS.md", 5001).finds(&LARGE).info("abc", "About 5001 tokens");
        sized("AGENTS.md", 12_001).finds(&TOO_LARGE).warning("abc", "About 12001 tokens");
        sized(".claude/rules/a.md", 8001).finds(&TOO_LARGE).says("under 8000");
        sized(".claude/rules/a.md", 8001).lacks(&LARGE);
        sized(".claude/commands/a.md", 8001).lacks(&TOO_LARGE);
    }
}
