use super::prelude::*;
use crate::profile::{Kind, Outcome, Refers, Shape};
use crate::syntax::node::{Entry, Style};
use crate::text::{line_around, lines};

pub static RULE: Rule = Rule::frontmatter(
    "invalid-yaml",
    Severity::Error,
    "The frontmatter is not a YAML map.",
    "The runtime drops the file, or loads it with every field lost. The usual cause is a value with `: ` in it, \
     or one that starts with `*`: quote it. Where the runtime repairs the fault this is only information, since \
     other runtimes do not.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let mut failure = None;
    let mut findings: Vec<Finding> = Vec::new();
    for fault in cx.syntax_faults() {
        let is_toml = is_toml(cx);
        let (problem, fix) = match &fault.kind {
            SyntaxFaultKind::NotAMap | SyntaxFaultKind::Yaml(_) if is_toml => {
                ("The frontmatter is TOML, not YAML".to_owned(), None)
            }
            SyntaxFaultKind::Yaml(why) => (format!("This is not valid YAML: {why}"), repair(cx, fault.span)),
            SyntaxFaultKind::CrlfComment => {
                ("With CRLF line ends, this ` #` keeps the invalid YAML from being repaired".to_owned(), None)
            }
            SyntaxFaultKind::NotAMap => ("The frontmatter has no `key: value` lines".to_owned(), None),
            _ => continue,
        };
        let key = broken_entry(cx, fault.span).map_or("", |entry| &entry.key);
        // A description that runs on without indentation is one mistake, however many of its lines break.
        let is_run_on = matches!(fault.kind, SyntaxFaultKind::Yaml(_)) && cx.profile().key(key).is_none();
        if is_run_on && let Some(first) = findings.last_mut() {
            first.add_related(fault.span, "this is not valid either");
            continue;
        }
        let is_written_by_editors = matches!(cx.profile().kind, Kind::Rule | Kind::Command) && !is_toml;
        let (consequence, severity) = match fault.outcome {
            // Editors that write the frontmatter of rules and workflows themselves leave its values unquoted.
            Some(outcome) if outcome.value == Outcome::Unknown && is_written_by_editors => {
                (cx.consequence(outcome.value, ""), Severity::Info)
            }
            Some(outcome) => failure.get_or_insert_with(|| cx.failure(outcome)).clone(),
            None => (format!("{} repairs it; other runtimes may not", cx.runtime()), Severity::Info),
        };
        let message = format!("{problem}. {consequence}");
        findings.push(Finding::new(&RULE, fault.span, message).severity(severity).about(key).fixes(fix));
    }
    findings
}

/// Whether its first line sets a key with `=`.
fn is_toml(cx: &Context) -> bool {
    let first = cx.source.meant.fences.and_then(|fences| fences.yaml.of(cx.text()).trim_start().lines().next());
    let key = first.and_then(|line| line.split_once(" = ")).map(|(key, _)| key);
    key.is_some_and(|key| key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-')))
}

fn broken_entry<'a>(cx: &Context<'a>, at: Span) -> Option<&'a Entry> {
    let entries = &cx.source.meant.entries;
    let entry = entries[..entries.partition_point(|entry| entry.key_span.start <= at.start)].last()?;
    if entry.value.style == Style::Broken && entry.span().meets(at) { Some(entry) } else { None }
}

/// The fix for the fault at `at`, if its entry shows what was meant.
pub fn repair(cx: &Context, at: Span) -> Option<Fix> {
    let (text, entry) = (cx.text(), broken_entry(cx, at)?);
    let (value, raw) = (entry.value.span, entry.value.span.of(text));
    if text[entry.key_span.end..].starts_with(":\u{a0}") {
        return Some(Fix::certain(
            "Use an ordinary space",
            Edit::replace(Span::at(entry.key_span.end + 1, '\u{a0}'.len_utf8()), " "),
        ));
    }
    if value.start == entry.key_span.end + 1 && !value.is_empty() {
        return Some(Fix::certain("Add a space after the colon", Edit::insert(value.start, " ")));
    }
    if value.start > line_around(text, entry.key_span.start).end {
        return repair_lines(text, entry.span());
    }
    let takes_text = cx.profile().key(&entry.key).is_none_or(|key| match key.shape {
        Shape::Words(words) => {
            words.string.is_some() && matches!(words.refers, Refers::Globs(_)) && raw.starts_with('*')
        }
        _ => key.permission.is_none(),
    });
    let has_comment = lines(raw).any(|(_, line)| line.starts_with('#'));
    let is_header = raw.starts_with(['|', '>']) && raw.contains('\n');
    if !takes_text || has_comment || is_header {
        return None;
    }
    let edit = amend::quote_span(text, value);
    let is_half_quoted = raw.starts_with(['"', '\'']) || (raw.starts_with(['[', '{']) && !raw.contains([']', '}']));
    Some(if is_half_quoted { Fix::option("Quote the value", edit) } else { Fix::certain("Quote the value", edit) })
}

/// Mends the indented lines of an entry: tabs, and items that start with `*`.
fn repair_lines(text: &str, entry: Span) -> Option<Fix> {
    let mut edits = Vec::new();
    for (at, line) in lines(entry.of(text)) {
        let (start, tabs) = (entry.start + at, line.len() - line.trim_start_matches('\t').len());
        if tabs > 0 {
            edits.push(Edit::replace(Span::at(start, tabs), "  ".repeat(tabs)));
        }
        if let Some(item) =
            line.trim_start().strip_prefix("- ").filter(|item| item.starts_with('*') && !item.contains(" #"))
        {
            edits.push(amend::quote_span(text, Span::at(start + line.len() - item.len(), item.trim_end().len())));
        }
    }
    Some(Fix::certain("Make the entry valid YAML", edits.pop()?).and(edits))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{CLAUDE, Case, GEMINI};

    #[test]
    fn the_outcome_is_the_runtimes() {
        GEMINI
            .with("tools: [glob]\ndisplay_name: Use when: x")
            .finds(&RULE)
            .error(": x", "does not load")
            .fixed_safely("\"Use when: x\"");
        CLAUDE.with("color: a: b").finds(&RULE).info(": b", "repairs it");
    }

    #[test]
    fn a_bare_glob_in_a_list_unscopes_a_rule() {
        let rule = Case::new(".claude/rules/a.md", "---\npaths:\n  - **/*.ts\n---\nText\n");
        rule.finds(&RULE).warning("**/*.ts", "always loaded").fixed_unsafely("- \"**/*.ts\"");
    }

    #[test]
    fn prose_that_runs_on_is_one_finding() {
        let found = GEMINI.with("An example follows\nuser: \"Hi\" there\nThat is all").finds(&RULE);
        assert_eq!(found.error("An example follows", "does not load").finding.related.len(), 2);
    }

    #[test]
    fn a_no_break_space_is_named() {
        CLAUDE.with("tools:\u{a0}Read").finds(&RULE).says("no-break space").fixed_safely("tools: Read");
    }

    #[test]
    fn a_fault_of_unknown_effect_in_a_rule_is_a_note() {
        let rule = Case::new(".cursor/rules/a.mdc", "---\ndescription: Tests: how\nalwaysApply: true\n---\nText\n");
        rule.finds(&RULE).info(": how", "is unknown");
        let workflow = Case::new(".agents/workflows/a.md", "---\ndescription: Tests: how\n---\nText\n");
        workflow.finds(&RULE).info(": how", "is unknown");
    }

    #[test]
    fn cursors_bare_globs_are_correct() {
        Case::new(".cursor/rules/a.mdc", "---\nglobs: *.ts,**/*.{a,b}\nalwaysApply: false\n---\nText\n").lacks(&RULE);
    }

    #[test]
    fn toml_between_dashes_is_named() {
        let rule = crate::testing::Case::new(".cursor/rules/a.mdc", "---\nalwaysApply = true\n---\nText\n");
        rule.finds(&RULE).warning("alwaysApply = true", "TOML, not YAML");
    }
}
