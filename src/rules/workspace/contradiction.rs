use super::prelude::*;
use super::session;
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

/// Reports each contradiction once, at its later side.
pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    let directives = &file.body.directives;
    let is_mixed = directives.iter().any(|directive| directive.positive != directives[0].positive);
    if !is_mixed && !file.is_always_loaded() {
        return Vec::new();
    }
    let (mut earlier, mut reported) = (FxHashMap::default(), FxHashSet::default());
    let mut findings = Vec::new();
    for directive in directives {
        let (topic, span) = ((&directive.body, directive.scope), directive.span.shifted(file.body_start));
        if *earlier.entry((topic, directive.positive)).or_insert(span) != span || reported.contains(&topic) {
            continue;
        }
        let (here, there) = if directive.positive { ("required", "forbidden") } else { ("forbidden", "required") };
        let report = |place: &str, path, other| {
            let message = format!("{} is {here} here, but {there} {place}", code(&directive.body));
            Finding::new(&RULE, span, message).about(&directive.body).related(path, other, format!("{there} here"))
        };
        let in_file = earlier.get(&(topic, !directive.positive)).map(|&other| report("above", None, other));
        let finding = in_file.or_else(|| {
            let (other, opposite, runtime) = opposite_elsewhere(directive, file, tree)?;
            let place = format!("in {}, which {runtime} loads as well", code(&other.path));
            Some(report(&place, Some(&other.path), opposite.span.shifted(other.body_start)))
        });
        reported.extend(finding.is_some().then_some(topic));
        findings.extend(finding);
    }
    findings
}

fn opposite_elsewhere<'a>(
    directive: &Directive,
    file: &File,
    tree: &'a Tree,
) -> Option<(&'a File, &'a Directive, &'static str)> {
    if !file.is_always_loaded() {
        return None;
    }
    let earlier = tree.opposing(directive).take_while(|(other, _)| other.path < file.path);
    earlier
        .take(FILES_TRIED)
        .filter(|(other, _)| other.source() != file.source())
        .find_map(|(other, opposite)| session::shared(file, other, tree).map(|runtime| (other, opposite, runtime.name)))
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
            "Always edit src/a.py. Never edit src/a.js.",
        ] {
            Case::new("AGENTS.md", text).lacks(&RULE);
        }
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
}
