//! The open texts. There are no async methods and only owned snapshots leave, so no guard can reach an `.await`.

use super::positions::char_at;
use crate::analysis::{MAX_FILE_BYTES, Refusal};
use crate::syntax::fence::BOM;
use dashmap::DashMap;
use ropey::Rope;
use std::sync::atomic::{AtomicU64, Ordering};
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, Url};

#[derive(Clone, Default)]
pub struct OpenText {
    pub text: Rope,
    pub version: i32,
    /// An edit was too large to take, so `text` is not the client's until a whole text arrives.
    pub is_lost: bool,
    /// Grows with every change to any document. Clients may repeat a version.
    pub revision: u64,
}

impl OpenText {
    pub fn is_too_large(&self) -> bool {
        self.is_lost || self.text.len_bytes() > MAX_FILE_BYTES
    }

    /// The text as saving would write it. `mark` is the file's byte order mark, which editors keep out of the buffer.
    pub fn as_saved(&self, mark: &str) -> Result<String, Refusal> {
        if self.is_too_large() {
            return Err(Refusal::TooLarge);
        }
        let mut text = String::with_capacity(mark.len() + self.text.len_bytes());
        if self.text.get_char(0) != BOM.chars().next() {
            text.push_str(mark);
        }
        text.extend(self.text.chunks());
        Ok(text)
    }

    fn apply(&mut self, change: &TextDocumentContentChangeEvent) {
        let Some(range) = change.range else {
            self.text = Rope::from_str(&change.text);
            self.is_lost = false;
            return;
        };
        if self.is_lost {
            return;
        }
        let (from, to) = (char_at(&self.text, range.start), char_at(&self.text, range.end));
        self.text.remove(from.min(to)..from.max(to));
        self.text.insert(from.min(to), &change.text);
    }
}

#[derive(Default)]
pub struct Documents {
    open: DashMap<Url, OpenText>,
    revisions: AtomicU64,
}

impl Documents {
    fn next_revision(&self) -> u64 {
        self.revisions.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Without a text, the document is lost.
    pub fn open(&self, uri: Url, version: i32, text: Option<&str>) {
        let rope = Rope::from_str(text.unwrap_or_default());
        self.open
            .insert(uri, OpenText { text: rope, version, is_lost: text.is_none(), revision: self.next_revision() });
    }

    /// Whether the document is open.
    pub fn change(&self, uri: &Url, version: i32, changes: &[TextDocumentContentChangeEvent]) -> bool {
        let Some(mut document) = self.open.get_mut(uri) else { return false };
        for change in changes {
            document.apply(change);
        }
        document.version = version;
        document.revision = self.next_revision();
        true
    }

    pub fn close(&self, uri: &Url) {
        self.open.remove(uri);
    }

    /// Sorted, because the map's own order differs from run to run.
    pub fn uris(&self) -> Vec<Url> {
        let mut uris: Vec<Url> = self.open.iter().map(|document| document.key().clone()).collect();
        uris.sort_unstable();
        uris
    }

    pub fn snapshot(&self, uri: &Url) -> Option<OpenText> {
        self.open.get(uri).map(|document| document.clone())
    }
}
