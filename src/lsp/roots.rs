//! One root as the editor sees it: the files on disk, with the open buffers laid over them.

use super::indexer::{Index, Indexer};
use super::publish::Event;
use super::uri;
use crate::analysis::policy::Policy;
use crate::analysis::{Input, Refusal, analyze};
use crate::finding::Finding;
use crate::model::File;
use crate::profile::detect::{Claim, Layout};
use crate::rules::input::unsafe_source;
use crate::text::path::below;
use crate::workspace::{Disk, Error, Project, Source, config};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp::lsp_types::Url;

pub struct Root {
    /// As the client spells it.
    pub uri: Url,
    pub path: String,
    pub disk: Disk,
    pub policy: Policy,
    pub config_error: Option<Error>,
    pub project: Project,
    pub is_indexed: bool,
    /// Whether the client named it. If not, it lasts as long as one of its files is open.
    pub is_workspace_folder: bool,
    pub indexer: Indexer,
    /// What is on disk at each path that a buffer covers.
    covered: FxHashMap<String, Option<Arc<File>>>,
}

impl Root {
    pub fn of_folder(folder: Url, events: &UnboundedSender<Event>) -> Option<Self> {
        let path = uri::path_of(&folder)?;
        Some(Self::new(folder, Disk { root: PathBuf::from(&path), max_entries: None }, path, true, events))
    }

    /// The root for a file that lies in no workspace folder. `None` if it is among `known` already.
    pub fn around(file: &Url, events: &UnboundedSender<Event>, known: &[Self]) -> Option<Self> {
        let path = uri::path_of(file)?;
        let disk = Disk::around(Path::new(&path).parent()?);
        let folder = uri::above(file, Path::new(&path).strip_prefix(&disk.root).ok()?.iter().count());
        let path = uri::path_of(&folder).filter(|path| known.iter().all(|root| root.path != *path))?;
        Some(Self::new(folder, disk, path, false, events))
    }

    fn new(uri: Url, disk: Disk, path: String, is_workspace_folder: bool, events: &UnboundedSender<Event>) -> Self {
        let disk = Disk { root: std::fs::canonicalize(&disk.root).unwrap_or(disk.root), ..disk };
        // The configuration is read at once, so that the first diagnostics need not wait for the index.
        let policy = config::load(&disk, &config::today()).unwrap_or_default();
        let mut project = Project { layout: Layout::new(&disk.location()), ..Project::default() };
        project.tree.runtimes.clone_from(&policy.runtimes);
        let (indexer, covered) = (Indexer::start(disk.clone(), events.clone()), FxHashMap::default());
        Self {
            uri,
            path,
            disk,
            policy,
            config_error: None,
            project,
            is_indexed: false,
            is_workspace_folder,
            indexer,
            covered,
        }
    }

    pub fn relative<'a>(&self, path: &'a str) -> Option<&'a str> {
        below(path, &self.path).or_else(|| path.strip_prefix('/').filter(|_| self.path == "/"))
    }

    /// Takes a new scan. The buffers have to be laid over it again.
    pub fn adopt(&mut self, index: Index) {
        let old = std::mem::replace(&mut self.project, index.project);
        (self.policy, self.config_error, self.is_indexed) = (index.policy, index.config_error, true);
        self.covered.clear();
        // Freeing a large tree would hold up the next keystroke.
        if old.tree.files().len() > 1000 {
            std::thread::spawn(move || drop(old));
        }
    }

    /// What the path says about a buffer. `None` for one that `check` would not look at.
    pub fn claim(&mut self, path: &str) -> Option<Claim> {
        if !self.is_indexed || self.project.tree.get(path).is_none() {
            self.project.read_manifests_around(&self.disk, path);
        }
        self.project.claim(path, &self.policy).filter(|_| self.disk.checks(path, &self.policy))
    }

    /// Analyses a buffer, and lays it over the file on disk.
    pub fn cover(
        &mut self,
        path: &str,
        claim: Option<Claim>,
        text: Result<String, Refusal>,
        previous: Option<&File>,
    ) -> Option<Arc<File>> {
        let tree = &mut self.project.tree;
        let on_disk = self.covered.entry(path.to_owned()).or_insert_with(|| tree.get(path).cloned());
        let link = on_disk.as_ref().and_then(|file| file.link.clone());
        let file = claim
            .and_then(|claim| analyze(Input { path: path.to_owned(), text, link, claim }, &self.policy, previous))
            .map(Arc::new);
        match &file {
            Some(file) => tree.insert(file.clone()),
            None => tree.remove(path),
        }
        file
    }

    pub fn uncover(&mut self, path: &str) {
        match self.covered.remove(path) {
            Some(Some(file)) => self.project.tree.insert(file),
            Some(None) => self.project.tree.remove(path),
            None => {}
        }
    }

    /// What is wrong with the saved file but cannot be seen in a buffer: its link, its encoding, its byte order mark.
    pub fn saved_findings(&self, path: &str, buffer: Option<&File>) -> Vec<Finding> {
        let refused = self.project.errors.iter().filter_map(|error| match error {
            Error::Source { path: failed, why } if failed == path => Some(unsafe_source::finding(&why.to_string())),
            _ => None,
        });
        let on_disk = self.covered.get(path).and_then(Option::as_ref).into_iter().flat_map(|file| &file.head.findings);
        let is_hidden = |finding: &&Finding| {
            let is_shown =
                buffer.is_some_and(|buffer| buffer.head.findings.iter().any(|own| own.rule.id == finding.rule.id));
            crate::rules::is_about_encoding(finding.rule) && !is_shown
        };
        let hidden =
            on_disk.filter(is_hidden).map(|finding| Finding { span: None, fixes: Vec::new(), ..finding.clone() });
        refused.chain(hidden).filter_map(|finding| self.policy.adjust(finding)).collect()
    }
}
