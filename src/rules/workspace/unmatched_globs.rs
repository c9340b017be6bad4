use super::prelude::*;
use crate::profile::Refers;

pub static RULE: Rule = Rule::unscored(
    "unmatched-globs",
    Severity::Info,
    "A rule's globs match no file in the tree.",
    "The rule does not apply until such a file exists. If that is not intended, check the patterns: hover shows \
     how many files they match under this runtime's own matching.",
);

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    let globs = || {
        file.effective()
            .items
            .iter()
            .filter_map(|item| if let Refers::Globs(style) = item.words.refers { Some((item, style)) } else { None })
    };
    let has_dead_glob = globs().any(|(item, style)| style.why_dead(&item.text).is_some());
    let (Some((first, _)), Some((last, _))) = (globs().next(), globs().next_back()) else { return Vec::new() };
    if has_dead_glob || tree.matches_any(file) != Some(false) {
        return Vec::new();
    }
    let span = Span::new(first.span.start, last.span.end.max(first.span.end));
    vec![Finding::new(
        &RULE,
        span,
        format!("No file matches, so this {} does not apply to anything yet", file.kind().noun()),
    )]
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    #[test]
    fn globs_count_from_the_project() {
        let rule = Case::new("app/.claude/rules/a.md", "---\npaths: /src/*.ts\n---\nText\n");
        rule.clone().and("src/a.ts", "").finds(&RULE).info("/src/*.ts", "No file matches");
        rule.and("app/src/a.ts", "").lacks(&RULE);
    }
}
