//! Dead paths and commands are no slips of their own in a file that describes another tree.

use super::prelude::*;
use super::{dead_command, dead_path};
use crate::model::tasks::{Lookup, Tasks};
use crate::model::{Paths, Reference, ReferenceKind};
use crate::text::path::parent;
use rustc_hash::FxHashSet;

/// Fewer dead names than this are each a slip of their own.
const MANY: usize = 4;
/// This many reach the score's cap, so a file never scores better for having more dead names.
const WARNINGS: usize = 5;

/// Makes notes of those that nobody here would correct, and of those that only repeat that the file is out of date.
pub fn weigh(findings: &mut [Finding], file: &File, tree: &Tree) {
    let Some(paths) = tree.paths() else { return };
    let mut dead: Vec<&mut Finding> = findings.iter_mut().filter(|finding| is_dead_name(finding)).collect();
    if dead.is_empty() {
        return;
    }
    if !dead_path::is_kept_up(file, tree, paths) {
        dead.iter_mut().for_each(|finding| finding.severity = Severity::Info);
        return;
    }
    let names: FxHashSet<&str> = dead.iter().map(|finding| finding.subject.as_str()).collect();
    let count = names.len();
    if count < MANY || !file.describes_project() {
        return;
    }
    let live = live_names(file, tree, paths);
    if count <= live {
        return;
    }
    dead.sort_by_key(|finding| finding.span.map(|span| span.start));
    dead[0].add_sentence(&format!(
        "Most of this file's paths and commands are dead ({count}), so it describes another project or an older layout"
    ));
    // Below the root, such a file is as often a kit to be copied into other projects.
    let is_nested = parent(&file.path).split('/').next().is_some_and(|top| !top.is_empty() && !top.starts_with('.'));
    let warnings = if is_nested && live == 0 { 0 } else { WARNINGS };
    for finding in dead.iter_mut().skip(warnings) {
        finding.severity = Severity::Info;
    }
}

fn is_dead_name(finding: &Finding) -> bool {
    [dead_path::RULE.id, dead_command::RULE.id].contains(&finding.rule.id) && finding.severity != Severity::Info
}

/// How many of the file's paths and tasks exist.
fn live_names(file: &File, tree: &Tree, paths: &Paths) -> usize {
    let mut live: FxHashSet<&str> = live_paths(file, paths).map(|reference| reference.path.as_str()).collect();
    for diagram in &file.body.diagrams {
        if dead_path::top_of(diagram, file.source(), paths).is_some() {
            live.extend(diagram.entries.iter().map(|entry| entry.path.as_str()));
        }
    }
    live.extend(live_tasks(file, tree, paths));
    live.len()
}

/// The existing paths that tie a text to this tree. Any project has a `README.md`, so a name alone does not count.
pub fn live_paths<'a>(file: &'a File, paths: &'a Paths) -> impl Iterator<Item = &'a Reference> {
    let in_text = file.body.references.iter().filter(|reference| reference.kind != ReferenceKind::Name);
    // Rules that were copied from another project bring each other along.
    let in_project = in_text.filter(|reference| !dead_path::is_state(&reference.path));
    in_project.filter(|reference| dead_path::exists(reference, file.source(), paths))
}

/// The same for tasks. Any project has a `build`.
pub fn live_tasks<'a>(file: &'a File, tree: &'a Tree, paths: &'a Paths) -> impl Iterator<Item = &'a str> {
    let tasks = Tasks::new(tree, paths);
    let telling = file.body.invocations.iter().filter(|invocation| !dead_command::is_usual(&invocation.name));
    let found = telling.filter(move |invocation| matches!(tasks.look_up(&file.path, invocation), Lookup::Found(_)));
    found.map(|invocation| invocation.name.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Case;

    const DEAD: &str = "Run `npm run web:dev`. See [a](a.md), [b](b.md) and [c](c.md).\n";

    fn project(text: &str) -> Case {
        Case::new("AGENTS.md", text).and("package.json", r#"{"scripts": {"build": "x"}}"#)
    }

    fn path_severities(case: &Case) -> Vec<Severity> {
        case.severities(&dead_path::RULE)
    }

    #[test]
    fn a_file_for_another_project_says_so_and_gets_five_warnings() {
        let case = project(&format!("{DEAD}See [d](d.md) and [e](e.md).\n"));
        case.finds(&dead_command::RULE).warning("web:dev", "describes another project");
        assert_eq!(path_severities(&case)[3..], [Severity::Warning, Severity::Info]);
    }

    #[test]
    fn a_file_that_is_half_right_gets_a_warning_for_each() {
        let case = project(&format!("{DEAD}`src/a.ts` `src/b.ts` `src/c.ts` `src/d.ts`"));
        let case = ["src/a.ts", "src/b.ts", "src/c.ts", "src/d.ts"].iter().fold(case, |case, path| case.and(path, "x"));
        assert_eq!(path_severities(&case), [Severity::Warning; 3]);
        assert!(!case.findings(&dead_command::RULE)[0].message.contains("another project"));
    }

    #[test]
    fn a_text_that_nothing_loads_gets_notes() {
        let plan = Case::new(".claude/plans/search.md", "See [it](../../src/gone.ts).\n").and("src/a.ts", "");
        assert_eq!(path_severities(&plan), [Severity::Info]);
        assert_eq!(path_severities(&plan.and("CLAUDE.md", "@.claude/plans/search.md\n")), [Severity::Warning]);
    }

    #[test]
    fn an_installed_skill_with_a_licence_is_someone_elses() {
        let skill = |path| Case::new(path, "---\nname: s\ndescription: d\nlicense: MIT\n---\nSee [a](a.md).\n");
        assert_eq!(path_severities(&skill(".claude/skills/s/SKILL.md")), [Severity::Info]);
        assert_eq!(path_severities(&skill("skills/s/SKILL.md")), [Severity::Warning]);
    }

    #[test]
    fn a_nested_file_that_names_nothing_of_this_tree_is_a_kit() {
        let kit = Case::new("kit/AGENTS.md", "See [a](a.md), [b](b.md), [c](c.md) and [d](d.md).\n");
        assert_eq!(path_severities(&kit), [Severity::Info; 4]);
    }

    #[test]
    fn a_copy_of_another_repository_is_not_kept_up_here() {
        let nested = Case::new("repos/lib/AGENTS.md", "See [a](a.md).\n");
        assert_eq!(path_severities(&nested), [Severity::Warning]);
        assert_eq!(path_severities(&nested.and("repos/lib/.github/workflows/ci.yml", "")), [Severity::Info]);
    }

    #[test]
    fn a_skill_inside_an_installed_pack_is_someone_elses() {
        let inner =
            Case::new(".agents/skills/kit/chat/SKILL.md", "---\nname: chat\ndescription: d\n---\nSee [a](a.md).\n");
        assert_eq!(path_severities(&inner), [Severity::Warning]);
        assert_eq!(path_severities(&inner.and("skills-lock.json", r#"{"skills": {"kit": {}}}"#)), [Severity::Info]);
    }
}
