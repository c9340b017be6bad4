//! Places in the files of a tree, as the protocol's locations.

use super::positions::Positions;
use super::uri;
use crate::ide::TreeView;
use crate::text::Span;
use rustc_hash::FxHashMap;
use tower_lsp::lsp_types::{Location, Url};

/// It indexes each file once.
pub struct Locator<'a> {
    root: &'a Url,
    view: TreeView<'a>,
    positions: FxHashMap<String, Positions>,
}

impl<'a> Locator<'a> {
    pub fn new(root: &'a Url, view: TreeView<'a>) -> Self {
        Self { root, view, positions: FxHashMap::default() }
    }

    /// `None` if the file's text is not at hand.
    pub fn locate(&mut self, path: &str, span: Span) -> Option<Location> {
        if !self.positions.contains_key(path) {
            self.positions.insert(path.to_owned(), Positions::of_saved(self.view.text_of(path)?));
        }
        Some(Location::new(uri::below(self.root, path), self.positions.get(path)?.range(span)))
    }
}
