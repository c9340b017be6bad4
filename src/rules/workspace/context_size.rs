use super::prelude::*;
use crate::finding::Category;
use crate::profile::loading::{Sent, When};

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
        50,000 tokens it is only a note.",
};

/// A quarter of a usual context window. Below it, maintainers keep their long files on purpose.
const WARNING_TOKENS: usize = 50_000;

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    const LARGE_TOKENS: usize = 5000;
    const TOO_LARGE_TOKENS: usize = 8000;
    if file.body.tokens <= LARGE_TOKENS {
        return Vec::new();
    }
    let (rule, limit, tokens) = match always_loaded_tokens(file, tree) {
        tokens if tokens > TOO_LARGE_TOKENS => (&TOO_LARGE, TOO_LARGE_TOKENS, tokens),
        tokens if tokens > LARGE_TOKENS => (&LARGE, LARGE_TOKENS, tokens),
        _ => return Vec::new(),
    };
    let message = format!("About {tokens} tokens are loaded in every session; aim for under {limit}");
    let severity = if tokens > WARNING_TOKENS { Severity::Warning } else { Severity::Info };
    vec![Finding::new(rule, file.first_line(), message).severity(severity)]
}

/// The most that any runtime sends of the body, or would but for a limit.
fn always_loaded_tokens(file: &File, tree: &Tree) -> usize {
    let (mut is_surveyed, mut most) = (false, 0);
    for fate in tree.fates(file) {
        is_surveyed = true;
        // A rule of a nested project is always loaded there.
        let is_always =
            |sent: &&Sent| sent.occasion.when == When::Start || (file.kind() == Kind::Rule && file.is_always_loaded());
        for sent in fate.sent().filter(is_always) {
            most = most.max(if sent.cut.is_some() { file.body.tokens } else { sent.tokens.min(file.body.tokens) });
        }
    }
    if !is_surveyed && file.is_always_loaded() { file.body.tokens } else { most }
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
        sized("AGENTS.md", 50_001).finds(&TOO_LARGE).warning("abc", "About 50001 tokens");
        sized(".claude/rules/a.md", 8001).finds(&TOO_LARGE).says("under 8000");
        sized(".claude/rules/a.md", 8001).lacks(&LARGE);
        sized(".claude/commands/a.md", 8001).lacks(&TOO_LARGE);
        sized("docs/a.md", 5001).and("CLAUDE.md", "@docs/a.md").finds(&LARGE).says("About 5001 tokens");
        Case::new("CLAUDE.md", &format!("Text\n\n<!--\n{}-->\n", "abc\n".repeat(6000))).lacks(&LARGE);
    }
}
