//! What the names, imports and paths of a file lead to.

use super::View;
use super::names::{meaning, mentions};
use crate::profile::Refers;
use crate::rules::workspace::dead_path;
use crate::text::Span;
use crate::text::path::{join, parent};

#[derive(Debug, PartialEq)]
pub struct Link {
    pub span: Span,
    pub target: String,
    /// The place in the target, if that is an instruction file.
    pub target_span: Option<Span>,
}

pub fn links(view: View) -> Vec<Link> {
    let View { file, tree, .. } = view;
    let named = mentions(file).into_iter().filter_map(|mention| {
        let target = meaning(tree, file, &mention)?;
        Some(Link { span: mention.span, target: target.file.source().to_owned(), target_span: Some(target.span) })
    });
    let items = file.effective().items.iter().filter(|item| matches!(item.words.refers, Refers::Paths));
    let listed = items.filter_map(|item| Some((item.span, join(parent(&file.path), &item.text)?)));
    let imports = tree.imports_in(file);
    let in_text = file.body.references.iter().filter_map(|reference| {
        Some((reference.span.shifted(file.body_start), dead_path::resolve(reference, &file.path, tree.paths()?)?))
    });
    let paths = listed.chain(imports).chain(in_text).filter_map(|(span, path)| {
        // A skill is listed by its folder.
        let target = [format!("{path}/SKILL.md"), path]
            .into_iter()
            .find(|path| tree.paths().is_some_and(|paths| paths.is_file(path)))?;
        Some(Link { span, target, target_span: None })
    });
    let mut links: Vec<Link> = named.chain(paths).collect();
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
}
