//! What the names, imports and paths of a file lead to.

use super::View;
use super::names::{meaning, mentions};
use crate::model::tasks;
use crate::profile::Refers;
use crate::rules::workspace::dead_path;
use crate::text::Span;
use crate::text::path::{join, parent};

#[derive(Debug, PartialEq)]
pub struct Link {
    pub span: Span,
    pub target: String,
    /// The place in the target, if it is more than its start.
    pub target_span: Option<Span>,
}

/// Where the name, path or command at `offset` is defined.
pub fn definition(view: View, offset: usize) -> Option<Link> {
    let file = view.file;
    let mut invocations = file.body.invocations.iter();
    if let Some(invocation) = invocations.find(|it| it.span.shifted(file.body_start).touches(offset)) {
        let task = tasks::definition(view.tree, file, invocation)?;
        let span = invocation.span.shifted(file.body_start);
        return Some(Link { span, target: task.path, target_span: Some(task.span) });
    }
    links(view).into_iter().find(|link| link.span.touches(offset))
}

/// The names, imports and paths that lead to a file, in the order of the text.
pub fn links(View { file, tree, .. }: View) -> Vec<Link> {
    let mut links = Vec::new();
    for mention in mentions(file) {
        if let Some(definition) = meaning(tree, file, &mention) {
            let target = definition.file.source().to_owned();
            links.push(Link { span: mention.span, target, target_span: Some(definition.span) });
        }
    }
    let items = file.effective().items.iter().filter(|item| matches!(item.words.refers, Refers::Paths));
    let listed = items.filter_map(|item| Some((item.span, join(parent(&file.path), &item.text)?)));
    for (span, path) in listed.chain(tree.imports_in(file)).chain(dead_path::targets(file, tree.listed())) {
        // A skill is listed by its folder.
        let target = [format!("{path}/SKILL.md"), path].into_iter().find(|path| tree.listed().is_file(path));
        links.extend(target.map(|target| Link { span, target, target_span: None }));
    }
    links.sort_by_key(|link| link.span);
    links.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    links
}

#[cfg(test)]
mod tests {
    use crate::ide::at_cursor;
    use crate::testing::{CLAUDE, Case};

    fn targets(case: Case) -> Vec<String> {
        at_cursor(case, |view, _| super::links(view)).into_iter().map(|link| link.target).collect()
    }

    #[test]
    fn only_what_exists_is_linked() {
        let memory = Case::new("CLAUDE.md", "@docs/a.md @docs/gone.md, `src/b.rs` and [c](c.md)\n")
            .and("docs/a.md", "")
            .and("src/b.rs", "")
            .and("c.md", "");
        assert_eq!(targets(memory), ["docs/a.md", "src/b.rs", "c.md"]);
        assert_eq!(
            targets(CLAUDE.with("skills: s, gone").and(".claude/skills/s/SKILL.md", "x")),
            [".claude/skills/s/SKILL.md"]
        );
    }

    #[test]
    fn the_files_of_a_diagram_are_linked() {
        let map = Case::new("CLAUDE.md", "```\nsrc/\n├── a.rs\n└── ui/\n    └── b.rs\n```\n");
        assert_eq!(targets(map.and("src/a.rs", "").and("src/ui/b.rs", "")), ["src/a.rs", "src/ui/b.rs"]);
    }
}
