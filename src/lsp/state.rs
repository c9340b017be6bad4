//! The roots and their buffers. Everything here is synchronous, and runs between two `.await`s.

use super::buffer::Buffer;
use super::client_support::{ClientSupport, Coverage};
use super::diagnostics::Converter;
use super::documents::Documents;
use super::root::{Root, Terms};
use super::sweep::Sweep;
use super::sweeper::Message;
use super::uri;
use crate::text::path::is_at_or_below;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp::lsp_types::{Diagnostic, Url};

pub struct State {
    pub documents: Arc<Documents>,
    pub support: ClientSupport,
    pub roots: Vec<Root>,
    /// Whether a request for the inventory waits for an answer.
    pub is_inventory_awaited: bool,
    coverage: Coverage,
    /// Whether the client reports changes on disk in its workspace folders.
    is_watched: bool,
    results: UnboundedSender<Box<Sweep>>,
}

/// A panic under the lock leaves at worst one stale analysis, which the next edit replaces.
pub fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    pub fn new(documents: Arc<Documents>, results: UnboundedSender<Box<Sweep>>) -> Self {
        Self {
            documents,
            support: ClientSupport::default(),
            roots: Vec::new(),
            is_inventory_awaited: false,
            coverage: Coverage::default(),
            is_watched: false,
            results,
        }
    }

    pub fn set_coverage(&mut self, coverage: Coverage) {
        for root in self.roots.iter_mut().filter(|root| root.is_workspace_folder) {
            root.needs_sweep |= self.coverage != coverage;
        }
        self.coverage = coverage;
    }

    pub fn set_watched(&mut self) {
        self.is_watched = true;
        for root in self.roots.iter().filter(|root| root.is_workspace_folder) {
            root.tell_sweeper(Message::StopPolling);
        }
    }

    /// Afterwards each buffer may belong to another root, so none is left and `settle` has to place them anew.
    pub fn set_folders(&mut self, added: Vec<Url>, removed: &[Url]) {
        let removed: Vec<String> = removed.iter().filter_map(uri::path_of).collect();
        self.roots.retain(|root| root.is_workspace_folder && !removed.contains(&root.path));
        for root in &mut self.roots {
            for uri in root.buffers.keys().cloned().collect::<Vec<_>>() {
                root.close(&uri);
            }
            root.needs_sweep = true;
        }
        for new in added.into_iter().filter_map(Root::of_folder) {
            self.index_or_add(new);
        }
    }

    /// Brings the buffer of an open document up to date.
    pub fn settle(&mut self, uri: &Url) {
        let Some(document) = self.documents.snapshot(uri) else { return };
        if self.buffer(uri).is_none() {
            self.place(uri);
        }
        if let Some(root) = self.roots.iter_mut().find(|root| root.buffers.contains_key(uri)) {
            root.update(uri, document);
        }
    }

    fn place(&mut self, uri: &Url) {
        let Some(full) = uri::path_of(uri) else { return };
        let index = match self.folder_holding(&full) {
            Some(index) => index,
            None => {
                let Some(around) = Root::around(uri) else { return };
                self.index_or_add(around)
            }
        };
        let root = &mut self.roots[index];
        if let Some(path) = root.relative(&full) {
            root.open(uri, path);
        }
    }

    fn index_or_add(&mut self, new: Root) -> usize {
        if let Some(index) = self.roots.iter().position(|root| root.path == new.path) {
            return index;
        }
        self.roots.push(new);
        self.roots.len() - 1
    }

    /// The innermost workspace folder.
    fn folder_holding(&self, path: &str) -> Option<usize> {
        let holders = self.roots.iter().enumerate();
        let holders = holders.filter(|(_, root)| root.is_workspace_folder && root.relative(path).is_some());
        holders.max_by_key(|(_, root)| root.path.len()).map(|(index, _)| index)
    }

    /// The diagnostics that stay once a document is closed.
    pub fn close(&mut self, uri: &Url) -> Vec<Diagnostic> {
        let Some(root) = self.roots.iter_mut().find(|root| root.buffers.contains_key(uri)) else { return Vec::new() };
        let mut diagnostics = root.close(uri);
        if !root.is_workspace_folder || self.coverage == Coverage::OpenFiles {
            diagnostics.clear();
        }
        self.roots.retain(|root| root.is_workspace_folder || !root.buffers.is_empty());
        diagnostics
    }

    pub fn buffer(&self, uri: &Url) -> Option<(&Root, &Buffer)> {
        self.roots.iter().find_map(|root| Some((root, root.buffers.get(uri)?)))
    }

    /// The root of any file, open or not.
    pub fn root_of(&self, uri: &Url) -> Option<&Root> {
        match self.buffer(uri) {
            Some((root, _)) => Some(root),
            None => self.roots.get(self.folder_holding(&uri::path_of(uri)?)?),
        }
    }

    pub fn diagnostics(&self, uri: &Url) -> Vec<Diagnostic> {
        let Some((root, buffer)) = self.buffer(uri) else { return Vec::new() };
        Converter::new(&root.uri, root.view()).all(buffer.findings.iter().collect(), uri, &buffer.positions())
    }

    /// The roots whose agents are listed: the workspace folders, or without any, the roots of the open files.
    pub fn listed_roots(&self) -> impl Iterator<Item = &Root> {
        let has_folders = self.roots.iter().any(|root| root.is_workspace_folder);
        self.roots.iter().filter(move |root| root.is_workspace_folder || (!has_folders && root.is_swept()))
    }

    /// Tells each root that holds a file what the client has said about it.
    pub fn report(&self, uri: &Url, message: fn(String) -> Message) {
        let Some(full) = uri::path_of(uri) else { return };
        for root in &self.roots {
            if let Some(path) = root.relative(&full) {
                root.tell_sweeper(message(path.to_owned()));
            }
        }
    }

    pub fn order_sweeps(&mut self) {
        for index in 0..self.roots.len() {
            if !self.roots[index].needs_sweep {
                continue;
            }
            let terms = self.terms_for(&self.roots[index]);
            let root = &mut self.roots[index];
            let is_first = root.sweeper.is_none();
            root.order_sweep(terms, &self.results);
            if is_first && self.is_watched && root.is_workspace_folder {
                root.tell_sweeper(Message::StopPolling);
            }
        }
    }

    /// The workspace folders inside a root, as paths from it.
    fn inner_folders<'a>(&'a self, root: &'a Root) -> impl Iterator<Item = &'a str> {
        self.roots.iter().filter(|other| other.is_workspace_folder).filter_map(|other| root.relative(&other.path))
    }

    pub fn is_in_inner_folder(&self, root: &Root, path: &str) -> bool {
        self.inner_folders(root).any(|folder| is_at_or_below(path, folder))
    }

    fn terms_for(&self, root: &Root) -> Terms {
        Terms {
            inner_roots: self.inner_folders(root).map(str::to_owned).collect(),
            coverage: if root.is_workspace_folder { self.coverage } else { Coverage::OpenFiles },
            wants_inventory: self.is_inventory_awaited || self.support.wants_inventory_notifications,
        }
    }
}
