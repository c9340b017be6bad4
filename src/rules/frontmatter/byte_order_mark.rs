use super::prelude::*;

pub static RULE: Rule = Rule::frontmatter(
    "byte-order-mark",
    Severity::Error,
    "A byte order mark hides the frontmatter from this runtime.",
    "Some Windows editors start a file with an invisible mark. Gemini CLI and Codex then miss the opening \
     fence. Save the file as UTF-8 without the mark.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let marks = cx.syntax_faults().filter_map(|fault| {
        let SyntaxFaultKind::Bom(evidence) = fault.kind else { return None };
        let sometimes = || (format!("Some clients then miss the frontmatter: {evidence}"), Severity::Warning);
        let (consequence, severity) = fault.outcome.map_or_else(sometimes, |outcome| cx.failure(outcome));
        let message = format!("The file starts with a byte order mark (BOM). {consequence}");
        let fix = Fix::certain("Remove the byte order mark", Edit::delete(fault.span));
        Some(Finding::new(&RULE, Span::new(0, cx.top().end), message).severity(severity).fixes([fix]))
    });
    marks.collect()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    #[test]
    fn matters_only_where_the_runtime_trips() {
        let text = "\u{feff}---\nname: a\ndescription: d\ntools: [glob]\n---\nText\n";
        Case::new(".gemini/agents/a.md", text)
            .finds(&RULE)
            .error("\u{feff}---", "does not load")
            .fixed_safely("---\nname");
        Case::new(".claude/agents/a.md", text).lacks(&RULE);
    }
}
