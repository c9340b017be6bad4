use super::prelude::*;
use crate::text::lines;

pub static RULE: Rule = Rule::frontmatter(
    "missing-h1",
    Severity::Warning,
    "The body of an `agent-md` file has no top-level heading.",
    "The schema expects the prompt to start with a `# Title`. Add one.",
);

pub fn check(file: &File, _: &Tree) -> Vec<Finding> {
    if !file.profile().needs_h1 || file.body.has_h1 {
        return Vec::new();
    }
    let first = lines(file.body_text()).find(|(_, line)| !line.trim().is_empty());
    let closer = file.head.meant.fences.and_then(|fences| fences.close);
    let span =
        first.map(|(at, line)| Span::at(file.body_start + at, line.len())).or(closer).unwrap_or(file.first_line());
    vec![Finding::new(&RULE, span, "The body has no H1 heading (`# Title`)")]
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{AGENT_MD, Case};

    #[test]
    fn points_at_the_start_of_the_body() {
        Case::new("agent.md", "---\ninheritMcp: false\n---\n\nText\n```\n# code\n```\n")
            .finds(&RULE)
            .warning("Text", "H1");
    }

    #[test]
    fn only_that_schema_needs_one() {
        AGENT_MD.with("hidden: true").lacks(&RULE);
        Case::new(".claude/agents/a.md", "---\nname: a\ndescription: d\n---\nText\n").lacks(&RULE);
    }
}
