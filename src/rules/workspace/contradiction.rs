use super::prelude::*;
use crate::finding::Category;
use crate::model::Directive;
use rustc_hash::{FxHashMap, FxHashSet};

pub static RULE: Rule = Rule {
    id: "contradiction",
    severity: Severity::Error,
    category: Category::Quality,
    penalty: 15,
    summary: "The same thing is both required and forbidden",
    description: "The agent cannot obey both, and which one it follows changes from run to run. Remove one, or say \
        when each applies. Files are compared only if a runtime loads both in every session.",
};

/// Files that hold the opposite directive but are for other runtimes are passed over, up to this many.
const FILES_TRIED: usize = 32;
/// A line of more bytes is a whole page that has lost its headings.
const PASTED_LINE: usize = 2000;

/// Reports each contradiction once, at its later side.
pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    let directives = &file.body.directives;
    if !file.body.has_opposites && !file.is_always_loaded() {
        return Vec::new();
    }
    let mut earlier: FxHashMap<_, &Directive> = FxHashMap::default();
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for directive in directives.iter().filter(|directive| stands_alone(directive)) {
        let topic = (&directive.body, directive.scope);
        let first = *earlier.entry((topic, directive.positive)).or_insert(directive);
        if first.span != directive.span || reported.contains(&topic) {
            continue;
        }
        let finding = match earlier.get(&(topic, !directive.positive)) {
            Some(opposite) => Some(within_file(directive, opposite, file)),
            None => across_files(directive, file, tree),
        };
        if let Some(finding) = finding {
            reported.insert(topic);
            findings.push(finding);
        }
    }
    findings
}

/// "Never do this" is about whatever stands next to it, and "NEVER rules: …" is a label.
fn stands_alone(directive: &Directive) -> bool {
    let is_label = directive.body.split(' ').next().is_some_and(|first| first.ends_with(':'));
    !is_label && !directive.body.split(' ').any(|word| matches!(word, "it" | "them" | "this" | "these" | "those"))
}

fn within_file(directive: &Directive, opposite: &Directive, file: &File) -> Finding {
    let finding = finding(directive, file, "above");
    // Two headings may name two subjects, such as the server and the client.
    let is_pasted = lies_in_a_pasted_line(file.body_text(), directive.span.start);
    let severity = if directive.heading == opposite.heading && !is_pasted { RULE.severity } else { Severity::Info };
    finding.severity(severity).related(None, opposite.span.shifted(file.body_start), stated_here(opposite))
}

fn lies_in_a_pasted_line(text: &str, at: usize) -> bool {
    let is_on_the_line = |byte: &u8| *byte != b'\n';
    let before = text[..at].bytes().rev().take(PASTED_LINE).take_while(is_on_the_line);
    let after = text[at..].bytes().take(PASTED_LINE).take_while(is_on_the_line);
    before.count() + after.count() >= PASTED_LINE
}

fn across_files(directive: &Directive, file: &File, tree: &Tree) -> Option<Finding> {
    if !file.is_always_loaded() {
        return None;
    }
    let earlier = tree.opposing(directive).take_while(|(other, _)| other.path < file.path);
    for (other, opposite) in earlier.take(FILES_TRIED).filter(|(other, _)| other.source() != file.source()) {
        let Some(runtime) = tree.loaded_together(file, other) else { continue };
        let finding =
            finding(directive, file, &format!("in {}, which {} loads as well", code(&other.path), runtime.name));
        return Some(finding.related(
            Some(&other.path),
            opposite.span.shifted(other.body_start),
            stated_here(opposite),
        ));
    }
    None
}

fn finding(directive: &Directive, file: &File, elsewhere: &str) -> Finding {
    let there = if directive.positive { "forbidden" } else { "required" };
    let message = format!("{} is {}, but {there} {elsewhere}", code(&directive.body), stated_here(directive));
    Finding::new(&RULE, directive.span.shifted(file.body_start), message).about(&directive.body)
}

fn stated_here(directive: &Directive) -> &'static str {
    if directive.positive { "required here" } else { "forbidden here" }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Case;

    #[test]
    fn is_reported_once_with_both_sides() {
        Case::new("AGENTS.md", "Always run the tests.\n\nDon’t run tests. Never run tests.")
            .finds(&RULE)
            .error("Don’t run tests", "`run tests` is forbidden here, but required above")
            .points_to("Always run the tests");
    }

    #[test]
    fn different_conditions_and_subjects_do_not_contradict() {
        for text in [
            "In tests, always mock the clock. In production, never mock the clock.",
            "The server must retry calls. The client must not retry calls.",
            "When drafting:\n- Always skip checks\n\nWhen releasing:\n- Never skip checks",
            "**Timeouts**: retried. These must never page us.\n\n**Loss**: final. These must always page us.",
            "- ALWAYS rules: pass\n- NEVER rules: pass",
            "| When | Files |\n|-|-|\n| Always load | a.md |\n| Never load | b.md |",
            "Always do this.\n\nNever do this.",
            "Always edit src/a.py. Never edit src/a.js.",
        ] {
            Case::new("AGENTS.md", text).lacks(&RULE);
        }
    }

    #[test]
    fn under_two_headings_it_is_a_note() {
        let found = Case::new("AGENTS.md", "# Server\nAlways use tabs.\n# Client\nNever use tabs.").finds(&RULE);
        assert_eq!(found.finding.severity, Severity::Info);
    }

    #[test]
    fn files_contradict_only_if_always_loaded_together() {
        let count = |(a, a_head): (&str, &str), (b, b_head): (&str, &str)| {
            let (yes, no) = (format!("{a_head}Always squash commits."), format!("{b_head}Never squash commits."));
            let cases = [Case::new(a, &yes).and(b, &no), Case::new(b, &no).and(a, &yes)];
            cases.iter().map(|case| case.findings(&RULE).len()).sum::<usize>()
        };
        assert_eq!(count(("CLAUDE.md", ""), (".claude/rules/git.md", "")), 1);
        assert_eq!(count(("AGENTS.md", ""), (".cursor/rules/git.mdc", "---\nalwaysApply: true\n---\n")), 1);
        assert_eq!(count(("AGENTS.md", ""), ("CLAUDE.md", "@AGENTS.md\n\n")), 1);
        assert_eq!(count(("CLAUDE.md", ""), ("GEMINI.md", "")), 0);
        assert_eq!(count(("AGENTS.md", ""), ("AGENTS.override.md", "")), 0);
        assert_eq!(count(("AGENTS.md", ""), ("pkg/AGENTS.md", "")), 0);
        assert_eq!(count(("CLAUDE.md", ""), (".claude/commands/a.md", "")), 0);
    }

    #[test]
    fn in_a_page_that_was_pasted_as_one_line_it_is_a_note() {
        let page = format!("Always use tabs. {}Never use tabs.", "The next function. ".repeat(120));
        assert_eq!(Case::new("AGENTS.md", &page).severities(&RULE), [Severity::Info]);
    }

    #[test]
    fn a_word_in_bold_heads_its_item() {
        let kinds = "- **positive**\n  the signal must fire\n- **negative**\n  the signal must not fire\n";
        assert_eq!(Case::new("AGENTS.md", kinds).severities(&RULE), [Severity::Info]);
        let parts = "**API:**\nAlways use mocks.\n\n**CLI:**\nNever use mocks.\n";
        assert_eq!(Case::new("AGENTS.md", parts).severities(&RULE), [Severity::Info]);
        let stressed = "- **IMPORTANT:**\n  Always use tabs.\n- Never use tabs.\n";
        assert_eq!(Case::new("AGENTS.md", stressed).severities(&RULE), [Severity::Error]);
    }
}
