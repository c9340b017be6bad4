//! One root as the editor sees it: the tree of the latest sweep, with newer edits laid over it.

use super::buffer::{Buffer, Role};
use super::client_support::Coverage;
use super::diagnostics::Converter;
use super::documents::OpenText;
use super::drafts::Saved;
use super::guarded::guarded;
use super::inventory::Listed;
use super::positions::Positions;
use super::sweep::{Batch, Ground, Order, Sweep, Swept};
use super::sweeper::{Message, Sweeper};
use super::uri;
use crate::analysis::policy::Policy;
use crate::analysis::{Input, Refusal, analyze, unchecked};
use crate::finding::Severity;
use crate::ide::{self, TreeView, View};
use crate::model::File;
use crate::profile::detect::Layout;
use crate::rules::input::not_utf8;
use crate::workspace::{Disk, Project, Source, config};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp::lsp_types::{Diagnostic, Url};

pub struct Root {
    /// As the client spells it.
    pub uri: Url,
    pub path: String,
    pub disk: Disk,
    /// Whether the client named it. If not, it lasts as long as one of its files is open, and only those are reported.
    pub is_workspace_folder: bool,
    pub buffers: FxHashMap<Url, Buffer>,
    /// Whether a sweep has arrived.
    pub is_indexed: bool,
    /// Whether something has changed since the last order.
    pub needs_sweep: bool,
    pub last_order: u64,
    /// The number of the order whose sweep is in use.
    pub last_sweep: u64,
    pub inventory: Option<Listed>,
    pub sweeper: Option<Sweeper>,
    policy: Arc<Policy>,
    project: Project,
}

/// What every order for a root says besides its drafts.
pub struct Terms {
    pub inner_roots: Vec<String>,
    pub coverage: Coverage,
    pub wants_inventory: bool,
}

impl Root {
    pub fn of_folder(folder: Url) -> Option<Self> {
        let path = uri::path_of(&folder)?;
        let disk = Disk { root: PathBuf::from(&path), max_entries: None };
        Some(Self { is_workspace_folder: true, needs_sweep: true, ..Self::new(folder, path, disk) })
    }

    /// The root for a file that lies in no workspace folder.
    pub fn around(file: &Url) -> Option<Self> {
        let path = uri::path_of(file)?;
        let disk = Disk::around(Path::new(&path).parent()?);
        let folder = uri::above(file, Path::new(&path).strip_prefix(&disk.root).ok()?.iter().count());
        Some(Self::new(folder.clone(), uri::path_of(&folder)?, disk))
    }

    fn new(uri: Url, path: String, disk: Disk) -> Self {
        let disk = Disk { root: std::fs::canonicalize(&disk.root).unwrap_or(disk.root), ..disk };
        // The configuration is read at once, so that the first diagnostics need not wait for a sweep.
        let policy = config::load(&disk, &config::today()).unwrap_or_default();
        let mut project = Project { layout: Layout::new(&disk.location()), ..Project::default() };
        project.tree.runtimes.clone_from(&policy.runtimes);
        Self {
            uri,
            path,
            disk,
            is_workspace_folder: false,
            buffers: FxHashMap::default(),
            is_indexed: false,
            needs_sweep: false,
            last_order: 0,
            last_sweep: 0,
            inventory: None,
            sweeper: None,
            policy: Arc::new(policy),
            project,
        }
    }

    pub fn view(&self) -> TreeView<'_> {
        TreeView { tree: &self.project.tree, policy: &self.policy }
    }

    pub fn relative<'a>(&self, path: &'a str) -> Option<&'a str> {
        uri::relative(path, &self.path)
    }

    /// The buffer that shows a path, itself or through a link.
    pub fn buffer_at(&self, path: &str) -> Option<(&Url, &Buffer)> {
        let direct = self.buffers.iter().find(|(_, buffer)| buffer.path == path);
        direct.or_else(|| self.buffers.iter().find(|(_, buffer)| buffer.stored_at() == path))
    }

    /// A root outside the workspace is left alone until one of its instruction files is open.
    pub fn is_swept(&self) -> bool {
        self.needs_sweep || self.sweeper.is_some()
    }

    pub fn tell_sweeper(&self, message: Message) {
        if let Some(sweeper) = &self.sweeper {
            sweeper.send(message);
        }
    }

    pub fn order_sweep(&mut self, terms: Terms, results: &UnboundedSender<Box<Sweep>>) {
        self.needs_sweep = false;
        self.last_order += 1;
        let Terms { inner_roots, coverage, wants_inventory } = terms;
        let drafts = self.buffers.values().filter_map(Buffer::draft).collect();
        let order = Order { number: self.last_order, drafts, inner_roots, coverage, wants_inventory };
        match &self.sweeper {
            Some(sweeper) => sweeper.send(Message::Order(order)),
            None => {
                let ground = Ground::new(self.uri.clone(), self.disk.clone());
                self.sweeper = Some(Sweeper::start(ground, order, results.clone()));
            }
        }
    }

    pub fn open(&mut self, uri: &Url, path: &str) {
        let mut buffer = Buffer { path: path.to_owned(), role: self.role_of(path), ..Buffer::default() };
        // Until then the first sweep is about to tell.
        if self.is_indexed && buffer.role != Role::Unrelated {
            buffer.set_saved(Saved::read(&self.disk, path));
        }
        self.buffers.insert(uri.clone(), buffer);
    }

    /// Brings a buffer up to date with its document.
    pub fn update(&mut self, uri: &Url, document: OpenText) {
        let Some(buffer) = self.buffers.get_mut(uri) else { return };
        if buffer.document.revision == document.revision {
            return;
        }
        buffer.document = document;
        // Whoever types in the tab of a deleted file means to keep it.
        buffer.was_saved = buffer.saved.exists;
        self.needs_sweep |= buffer.role != Role::Unrelated;
        analyse(buffer, &mut self.project, &self.policy);
    }

    /// Puts the file on disk back in the buffer's place, and gives its errors and warnings.
    pub fn close(&mut self, uri: &Url) -> Vec<Diagnostic> {
        let Some(mut buffer) = self.buffers.remove(uri) else { return Vec::new() };
        if buffer.role == Role::Unrelated {
            return Vec::new();
        }
        self.needs_sweep = true;
        let Ok(content) = self.disk.read_unlisted(&buffer.path) else {
            self.project.tree.remove(buffer.read_as());
            return Vec::new();
        };
        analyse_text(&mut buffer, content.text, &mut self.project, &self.policy);
        // A link's findings are shown where its text is stored.
        let (Some(file), None) = (&buffer.file, &buffer.saved.link) else { return Vec::new() };
        let serious = buffer.findings.iter().filter(|finding| finding.severity != Severity::Info).collect();
        let own = uri::below(&self.uri, &buffer.path);
        Converter::new(&self.uri, self.view()).all(serious, &own, &Positions::of_saved(&file.text))
    }

    /// Takes the tree of a sweep, and gives back what it found in closed files. `None` if it is out of date.
    pub fn adopt(&mut self, sweep: Sweep) -> Option<Vec<Batch>> {
        let Sweep { number, policy, project, mut open, mut closed, inventory, .. } = sweep;
        // The text of a buffer that was closed meanwhile must not come back. Another sweep has been ordered.
        if open.keys().any(|path| !self.buffers.values().any(|buffer| buffer.path == *path)) {
            self.tell_sweeper(Message::Discard(Box::new(project)));
            return None;
        }
        let old = std::mem::replace(&mut self.project, project);
        self.tell_sweeper(Message::Discard(Box::new(old)));
        let reads_files_alike = policy.reads_files_like(&self.policy);
        self.policy = policy;
        self.is_indexed = true;
        self.last_sweep = number;
        self.inventory = inventory;

        let mut buffers = std::mem::take(&mut self.buffers);
        for buffer in buffers.values_mut() {
            if !reads_files_alike {
                buffer.file = None;
            }
            let has_findings = closed.iter().any(|batch| batch.path == buffer.path);
            let role = match self.role_of(&buffer.path) {
                Role::Unrelated if has_findings || buffer.role == Role::Companion => Role::Companion,
                role => role,
            };
            let swept = open.remove(&buffer.path);
            self.needs_sweep |= buffer.role == Role::Unrelated && role != Role::Unrelated;
            buffer.role = role;
            guarded(|| self.take_result(buffer, swept));
        }
        self.buffers = buffers;
        closed.retain(|batch| self.buffer_at(&batch.path).is_none());
        Some(closed)
    }

    fn take_result(&mut self, buffer: &mut Buffer, swept: Option<Swept>) {
        let Some(Swept { revision, saved, findings, of_tree }) = swept else {
            if buffer.role != Role::Unrelated {
                buffer.set_saved(Saved::read(&self.disk, &buffer.path));
            }
            return analyse(buffer, &mut self.project, &self.policy);
        };
        buffer.set_saved(saved);
        buffer.of_tree = of_tree;
        let is_current = revision == Some(buffer.document.revision) && !buffer.saved.is_not_utf8;
        match self.project.tree.get(buffer.read_as()) {
            Some(file) if is_current => {
                buffer.file = Some(file.clone());
                buffer.show(findings);
            }
            _ => analyse(buffer, &mut self.project, &self.policy),
        }
    }

    fn role_of(&mut self, path: &str) -> Role {
        if let Some(file) = self.view().reader_of(path) {
            return Role::Claimed { path: file.path.clone(), claim: file.claim.clone() };
        }
        if !self.is_indexed {
            self.project.read_manifests_around(&self.disk, path);
        }
        match self.project.claim(path, &self.policy) {
            Some(claim) if self.disk.checks(path, &self.policy) => Role::Claimed { path: path.to_owned(), claim },
            _ if config::FILES.contains(&path) || self.project.tree.companions.contains_key(path) => Role::Companion,
            _ => Role::Unrelated,
        }
    }
}

fn analyse(buffer: &mut Buffer, project: &mut Project, policy: &Policy) {
    if buffer.role == Role::Unrelated || buffer.is_gone() {
        buffer.file = None;
        buffer.findings.clear();
        project.tree.remove(buffer.read_as());
        return;
    }
    let text = buffer.document.as_saved(buffer.saved.mark);
    analyse_text(buffer, text, project, policy);
}

fn analyse_text(buffer: &mut Buffer, text: Result<String, Refusal>, project: &mut Project, policy: &Policy) {
    let previous: Option<Arc<File>> = buffer.file.take();
    buffer.findings.clear();
    let Role::Claimed { path, claim } = &buffer.role else {
        let text = text.unwrap_or_default();
        let findings = if buffer.path == config::FILE { ide::config::findings(&text) } else { Vec::new() };
        buffer.file = Some(Arc::new(unchecked(buffer.path.clone(), text)));
        return buffer.show(findings);
    };
    let link = if buffer.stored_at() == path { None } else { Some(buffer.stored_at().to_owned()) };
    let input = Input { path: path.clone(), text, link, claim: claim.clone() };
    let Some(file) = analyze(input, policy, previous.as_deref()).map(Arc::new) else {
        return project.tree.remove(path);
    };
    project.tree.insert(file.clone());
    let mut findings = ide::problems::of_file(View { file: &file, tree: &project.tree, policy });
    if buffer.saved.is_not_utf8 && policy.suppression_of(&not_utf8::RULE, Some(&buffer.path)).is_none() {
        findings.extend(policy.adjust(not_utf8::finding()));
    }
    buffer.file = Some(file);
    buffer.show(findings);
}
