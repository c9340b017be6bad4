//! The outline of a file, and the agents, skills and commands of a tree.

use crate::model::{File, Tree};
use crate::profile::Kind;
use crate::rules::prose::redact;
use crate::syntax::markdown::{self, Document};
use crate::text::path::name_by_place;
use crate::text::spelling::fold;
use crate::text::{Span, line_around, shorten};

const MAX_RESULTS: usize = 1000;

#[derive(Debug)]
pub struct Outline {
    pub name: String,
    pub detail: String,
    pub kind: OutlineKind,
    pub span: Span,
    /// The part to select.
    pub name_span: Span,
    pub children: Vec<Outline>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OutlineKind {
    Definition(Kind),
    Key,
    Heading,
}

fn shown(text: &str) -> String {
    if text.trim().is_empty() { "(empty)".into() } else { shorten(&redact(text), 80).into() }
}

pub fn outline(file: &File) -> Vec<Outline> {
    let meant = &file.head.meant;
    let keys = meant.entries.iter().map(|entry| Outline {
        name: shown(&entry.key),
        detail: entry.value.scalar().map(shown).unwrap_or_default(),
        kind: OutlineKind::Key,
        span: entry.span(),
        name_span: entry.key_span,
        children: Vec::new(),
    });
    let definition = meant.fences.map(|fences| Outline {
        name: shown(name_of(file)),
        detail: file.profile().id.into(),
        kind: OutlineKind::Definition(file.kind()),
        span: Span::new(fences.open.start, fences.close.map_or(fences.body_start, |close| close.end)),
        name_span: if file.name_span().start < fences.open.start { fences.open } else { file.name_span() },
        children: keys.collect(),
    });
    definition.into_iter().chain(headings(file)).collect()
}

/// Each heading holds the text, and the deeper headings, up to the next one of its level.
fn headings(file: &File) -> Vec<Outline> {
    // The headings after this one that have no parent yet, with their levels. The nearest is last.
    let mut later: Vec<(u8, Outline)> = Vec::new();
    for heading in Document::parse(file.body_text()).blocks.iter().rev() {
        let markdown::Kind::Heading(level) = heading.kind else { continue };
        let mut children = Vec::new();
        while let Some((_, child)) = later.pop_if(|(deeper, _)| *deeper > level) {
            children.push(child);
        }
        let name_span = heading.span.shifted(file.body_start);
        let end = later.last().map_or(file.text.len(), |(_, next)| next.span.start).max(name_span.end);
        let span = Span::new(line_around(&file.text, name_span.start).start, end);
        later.push((
            level,
            Outline {
                name: shown(name_span.of(&file.text)),
                detail: String::new(),
                kind: OutlineKind::Heading,
                span,
                name_span,
                children,
            },
        ));
    }
    later.into_iter().rev().map(|(_, heading)| heading).collect()
}

/// The definitions whose names hold the query's letters in order.
pub fn search<'a>(tree: &'a Tree, query: &str) -> impl Iterator<Item = (&'a str, &'a File)> + use<'a> {
    let query = fold(query);
    let defined = tree.files().filter(|file| matches!(file.kind(), Kind::Agent | Kind::Skill | Kind::Command));
    let named = defined.map(|file| (name_of(file), file.as_ref()));
    named.filter(move |(name, _)| has_in_order(&fold(name), &query)).take(MAX_RESULTS)
}

fn name_of(file: &File) -> &str {
    file.name().filter(|name| !name.is_empty()).unwrap_or(name_by_place(&file.path))
}

fn has_in_order(name: &str, query: &str) -> bool {
    let mut letters = name.chars();
    query.chars().all(|wanted| letters.any(|letter| letter == wanted))
}

#[cfg(test)]
mod tests {
    use crate::ide::at_cursor;
    use crate::testing::Case;

    #[test]
    fn keys_and_headings_nest() {
        let agent =
            Case::new(".claude/agents/a.md", "---\nname: code-scout\ndescription: d\n---\n# One\n## Two\n# Three\n");
        let outline = at_cursor(agent.clone(), |view, _| super::outline(view.file));
        let shape: Vec<_> = outline.iter().map(|symbol| (symbol.name.as_str(), symbol.children.len())).collect();
        assert_eq!(shape, [("code-scout", 2), ("One", 1), ("Three", 0)]);
        assert_eq!(
            at_cursor(agent, |view, _| ["cdsc", "x"].map(|query| super::search(view.tree, query).count())),
            [1, 0]
        );
    }
}
