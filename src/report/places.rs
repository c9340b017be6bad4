//! Turns spans into lines and columns, indexing each file once.

use crate::analysis::Located;
use crate::finding::Related;
use crate::model::{File, Tree};
use crate::permission::Place;
use crate::text::{LineIndex, Position, Span};
use rustc_hash::FxHashMap;
use serde::Serialize;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

pub struct Places<'a> {
    tree: &'a Tree,
    indexes: FxHashMap<(&'a str, usize), LineIndex<'a>>,
}

impl<'a> Places<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, indexes: FxHashMap::default() }
    }

    pub fn range(&mut self, file: &'a File, span: Span) -> Range {
        // Most findings lie in the frontmatter, and then the body needs no index.
        let end = if span.end <= file.head.reach { file.head.reach } else { file.text.len() };
        let index = self.indexes.entry((&file.path, end)).or_insert_with(|| LineIndex::new(&file.text[..end]));
        Range { start: index.position(span.start), end: index.position(span.end) }
    }

    /// `None` for a finding about a whole file or tree.
    pub fn of(&mut self, located: &'a Located) -> Option<Range> {
        Some(self.range(located.file.as_ref()?, located.finding.span?))
    }

    fn file_of(&self, place: &Place) -> Option<&'a File> {
        let own = self.tree.get(&place.path);
        own.or_else(|| self.tree.home.as_ref()?.get(&place.path)).map(|file| &**file)
    }

    pub fn line(&mut self, place: &Place) -> Option<usize> {
        if let Some(text) = self.tree.companions.get(&*place.path) {
            return Some(LineIndex::new(text).position(place.span.start).line);
        }
        Some(self.range(self.file_of(place)?, place.span).start.line)
    }

    /// "path:line". It still has to be made inert.
    pub fn label(&mut self, place: &Place) -> String {
        self.line(place).map_or_else(|| place.path.to_string(), |line| format!("{}:{line}", place.path))
    }

    /// What is written at a place.
    pub fn text(&self, place: &Place) -> &'a str {
        self.file_of(place).map_or("", |file| place.span.of(&file.text))
    }

    pub fn related(&mut self, located: &'a Located, related: &Related) -> Option<(&'a File, Range)> {
        let file = related.path.as_ref().map_or(located.file.as_ref(), |path| self.tree.get(path))?;
        Some((file, self.range(file, related.span)))
    }
}
