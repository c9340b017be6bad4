//! An open file for a feature to work on, and the places in its root.

use crate::analysis::policy::CONFIG_FILE;
use crate::analysis::summary::Summary;
use crate::ide::View;
use crate::ide::problems::Counts;
use crate::lsp::buffer::Buffer;
use crate::lsp::client_support::ClientSupport;
use crate::lsp::inventory::{Describer, FileRow};
use crate::lsp::positions::Positions;
use crate::lsp::root::Root;
use crate::lsp::state::State;
use crate::lsp::uri;
use crate::text::Span;
use tower_lsp::lsp_types::{Location, Range, Url};

pub struct Open<'a> {
    pub uri: &'a Url,
    pub support: ClientSupport,
    pub root: &'a Root,
    pub buffer: &'a Buffer,
    pub view: View<'a>,
    pub positions: Positions,
}

impl<'a> Open<'a> {
    /// `None` unless the document has a profile or is the configuration.
    pub fn of(state: &'a State, uri: &'a Url) -> Option<Self> {
        let (root, buffer) = state.buffer(uri)?;
        let file = buffer.file.as_deref()?;
        // The analysis of a refused text is empty, so no position of the buffer lies in it.
        if buffer.document.is_too_large() || (!file.head.is_read && file.path != CONFIG_FILE) {
            return None;
        }
        let view = root.view().at(file);
        Some(Self { uri, support: state.support, root, buffer, view, positions: buffer.positions() })
    }

    pub fn is_config(&self) -> bool {
        self.buffer.path == CONFIG_FILE
    }

    pub fn entry(&self) -> FileRow {
        let View { file, tree, .. } = self.view;
        let counts = Counts::of(&self.buffer.findings);
        Describer::new(&self.root.uri, self.root.view()).entry(file, &Summary::of(file, tree), counts)
    }
}

/// The client's own URI for a file if it is open.
pub fn uri_of(root: &Root, path: &str) -> Url {
    root.buffer_at(path).map_or_else(|| uri::below(&root.uri, path), |(uri, _)| uri.clone())
}

/// The start of the file if its text is not at hand.
pub fn locate(root: &Root, path: &str, span: Span) -> Location {
    let range = match (root.buffer_at(path), root.view().text_of(path)) {
        (Some((_, buffer)), _) => buffer.positions().range(span),
        (None, Some(text)) => Positions::of_saved(text).range(span),
        (None, None) => Range::default(),
    };
    Location::new(uri_of(root, path), range)
}
