//! The roots and the analysed buffers. Everything here is synchronous, and runs between two `.await`s.

use super::convert::Positions;
use super::documents::{Document, Documents};
use super::indexer::Index;
use super::publish::Event;
use super::roots::Root;
use super::uri;
use crate::analysis::{MAX_FILE_BYTES, Refusal, findings};
use crate::finding::Finding;
use crate::ide::View;
use crate::model::File;
use crate::profile::Kind;
use crate::profile::detect::Claim;
use rustc_hash::FxHashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp::lsp_types::{ClientCapabilities, Location, Url};

/// `None` if the work panics. The panic is logged, and the server goes on.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

pub struct Session {
    pub documents: Arc<Documents>,
    pub events: UnboundedSender<Event>,
    pub capabilities: ClientCapabilities,
    pub wants_inventory_notifications: bool,
    pub roots: Vec<Root>,
    pub buffers: FxHashMap<Url, Buffer>,
    /// Whether a buffer changed in a way that other files' findings may depend on.
    pub others_are_stale: bool,
}

#[derive(Default)]
pub struct Buffer {
    /// The text that `file` was made from.
    pub document: Document,
    /// The root's path, and the path from there. `None` for a document that is no file.
    place: Option<(String, String)>,
    claim: Option<Claim>,
    file: Option<Arc<File>>,
    /// Without the suppressed ones.
    pub findings: Vec<Finding>,
}

/// An open instruction file, for a feature to work on.
pub struct Open<'a> {
    pub session: &'a Session,
    pub root: &'a Root,
    pub buffer: &'a Buffer,
    pub view: View<'a>,
}

impl Session {
    pub fn new(documents: Arc<Documents>, events: UnboundedSender<Event>) -> Self {
        let (capabilities, roots, buffers) = Default::default();
        Self {
            documents,
            events,
            capabilities,
            wants_inventory_notifications: false,
            roots,
            buffers,
            others_are_stale: false,
        }
    }

    pub fn set_folders(&mut self, added: impl IntoIterator<Item = Url>, removed: &[Url]) {
        let removed: Vec<_> = removed.iter().filter_map(uri::path_of).collect();
        self.roots.retain(|root| root.is_workspace_folder && !removed.contains(&root.path));
        for folder in added {
            if !self.roots.iter().any(|root| Some(&root.path) == uri::path_of(&folder).as_ref()) {
                self.roots.extend(Root::of_folder(folder, &self.events));
            }
        }
        // Each buffer may now belong to another root.
        for uri in self.buffers.keys().cloned().collect::<Vec<_>>() {
            self.release(&uri);
            self.settle(&uri);
        }
        self.others_are_stale = true;
    }

    pub fn adopt(&mut self, index: Index) {
        let Some(root) = self.roots.iter_mut().find(|root| root.disk == index.disk) else { return };
        let is_same_policy = root.policy == index.policy;
        root.adopt(index);
        for buffer in self.buffers.values_mut() {
            let Some((_, path)) = buffer.place.as_ref().filter(|(owner, _)| *owner == root.path) else { continue };
            buffer.claim = root.claim(path);
            let previous = buffer.file.take().filter(|_| is_same_policy);
            buffer.file =
                guarded(|| root.cover(path, buffer.claim.clone(), text_of(&buffer.document), previous.as_deref()))
                    .flatten();
        }
        self.others_are_stale = true;
    }

    /// Brings a buffer up to date with its document.
    pub fn settle(&mut self, uri: &Url) {
        let Some(document) = self.documents.snapshot(uri) else { return self.release(uri) };
        if !self.buffers.contains_key(uri) {
            let buffer = self.place(uri).unwrap_or_default();
            self.buffers.insert(uri.clone(), buffer);
        }
        let Some(buffer) = self.buffers.get_mut(uri).filter(|buffer| buffer.document.revision != document.revision)
        else {
            return;
        };
        buffer.document = document;
        let Some((owner, path)) = &buffer.place else { return };
        let Some(root) = self.roots.iter_mut().find(|root| root.path == *owner) else { return };
        let previous = buffer.file.take();
        // Most open Markdown is no instruction file, and its text is never even copied.
        let text = if buffer.claim.is_some() { text_of(&buffer.document) } else { Ok(String::new()) };
        buffer.findings.clear();
        buffer.file = root.cover(path, buffer.claim.clone(), text, previous.as_deref());
        self.others_are_stale |= affects_others(previous.as_deref(), buffer.file.as_deref());
        self.judge(uri);
    }

    /// Runs the rules on a buffer that is up to date, against the tree as it is now.
    pub fn judge(&mut self, uri: &Url) {
        let Some(buffer) = self.buffers.get_mut(uri) else { return };
        let Some((root, path)) = buffer
            .place
            .as_ref()
            .and_then(|(owner, path)| Some((self.roots.iter().find(|root| root.path == *owner)?, path)))
        else {
            return;
        };
        let file = buffer.file.as_deref();
        buffer.findings = root.saved_findings(path, file);
        buffer.findings.extend(file.into_iter().flat_map(|file| findings(file, &root.project.tree, &root.policy)));
        buffer.findings.retain(|finding| root.policy.suppression_of(finding.rule, Some(path)).is_none());
    }

    fn place(&mut self, uri: &Url) -> Option<Buffer> {
        let full = uri::path_of(uri)?;
        let holds = |root: &Root| root.relative(&full).is_some();
        if !self.roots.iter().any(|root| root.is_workspace_folder && holds(root)) {
            let around = Root::around(uri, &self.events, &self.roots);
            self.roots.extend(around);
        }
        let root = self
            .roots
            .iter_mut()
            .filter(|root| holds(root))
            .max_by_key(|root| (root.is_workspace_folder, root.path.len()))?;
        let path = root.relative(&full)?.to_owned();
        Some(Buffer { claim: root.claim(&path), place: Some((root.path.clone(), path)), ..Buffer::default() })
    }

    fn release(&mut self, uri: &Url) {
        let Some(Buffer { place: Some((owner, path)), file, .. }) = self.buffers.remove(uri) else { return };
        self.others_are_stale |= file.is_some();
        self.roots.iter_mut().filter(|root| root.path == owner).for_each(|root| root.uncover(&path));
        let is_used =
            self.buffers.values().any(|buffer| buffer.place.as_ref().is_some_and(|(other, _)| *other == owner));
        self.roots.retain(|root| root.is_workspace_folder || root.path != owner || is_used);
    }

    pub fn rescan(&self) {
        self.roots.iter().for_each(|root| root.indexer.rescan());
    }

    pub fn root_of(&self, buffer: &Buffer) -> Option<&Root> {
        self.roots.iter().find(|root| buffer.place.as_ref().is_some_and(|(owner, _)| *owner == root.path))
    }

    /// `None` unless the document is an open instruction file.
    pub fn open(&self, uri: &Url) -> Option<Open<'_>> {
        let buffer = self.buffers.get(uri)?;
        let (root, file) = (self.root_of(buffer)?, buffer.file.as_deref().filter(|file| file.head.is_read)?);
        Some(Open { session: self, root, buffer, view: View { file, tree: &root.project.tree, policy: &root.policy } })
    }

    /// The client's own URI and its buffer if the file is open.
    pub fn buffer_at(&self, root: &Root, path: &str) -> Option<(&Url, &Buffer)> {
        self.buffers
            .iter()
            .find(|(_, buffer)| buffer.place.as_ref().is_some_and(|(owner, own)| *owner == root.path && own == path))
    }

    /// A file's URI, and its positions as the editor has them.
    pub fn locate(&self, root: &Root, file: &File) -> (Url, Positions) {
        match self.buffer_at(root, &file.path) {
            Some((uri, buffer)) => (uri.clone(), buffer.document.text.clone()),
            None => (uri::below(&root.uri, &file.path), Positions::of(&file.text)),
        }
    }

    pub fn location(&self, root: &Root, file: &File, span: crate::text::Span) -> Location {
        let (uri, positions) = self.locate(root, file);
        Location::new(uri, positions.range(span))
    }
}

fn text_of(document: &Document) -> Result<String, Refusal> {
    let is_too_large = document.is_lost || document.text.0.len_bytes() > MAX_FILE_BYTES;
    if is_too_large { Err(Refusal::TooLarge) } else { Ok(String::from(&document.text.0)) }
}

/// Other files see an agent or a skill only by its name, but can depend on all the text of a rule or a plain file.
fn affects_others(old: Option<&File>, new: Option<&File>) -> bool {
    fn outside(file: &File) -> impl PartialEq {
        (file.name(), file.name_span(), file.profile().id, file.effective().loads)
    }
    new.is_some_and(|file| matches!(file.kind(), Kind::Rule | Kind::Instructions))
        || old.map(outside) != new.map(outside)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_is_contained() {
        assert_eq!(super::guarded(|| -> u8 { panic!("on purpose") }), None);
        assert_eq!(super::guarded(|| 1), Some(1));
    }
}
