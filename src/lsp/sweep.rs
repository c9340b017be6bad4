//! One pass over a root: what `check` would report if every buffer were saved.

use super::client_support::Coverage;
use super::diagnostics::{Converter, digest};
use super::drafts::{Draft, Inputs, Overlay, Saved};
use super::inventory::{Describer, Listed};
use super::known::Known;
use super::positions::Positions;
use super::uri;
use crate::analysis::policy::Policy;
use crate::analysis::{Input, Report, analyze, unchecked};
use crate::finding::{Finding, Severity};
use crate::ide::problems::{Problems, Sheet};
use crate::ide::{self, TreeView};
use crate::model::{Tree, tasks};
use crate::rules::input::unsafe_source;
use crate::text::path::is_at_or_below;
use crate::workspace::{Cache, Content, Disk, Error, Options, Project, Source, Unsafe, config};
use rustc_hash::{FxHashMap, FxHasher};
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use tower_lsp::lsp_types::{Diagnostic, Url};

/// What the main thread wants swept.
#[derive(Clone, Default)]
pub struct Order {
    /// Grows with each order.
    pub number: u64,
    pub drafts: Vec<Draft>,
    /// Workspace folders inside this root, whose files belong to them.
    pub inner_roots: Vec<String>,
    pub coverage: Coverage,
    pub wants_inventory: bool,
}

pub struct Sweep {
    pub root: Url,
    /// The number of the order that it answers.
    pub number: u64,
    /// While the configuration is broken, the last good one.
    pub policy: Arc<Policy>,
    pub project: Project,
    /// By the path of each draft.
    pub open: FxHashMap<String, Swept>,
    /// The errors and warnings of the other files.
    pub closed: Vec<Batch>,
    pub inventory: Option<Listed>,
    /// Changes when the lenses or hints of the open files do.
    pub decorations: u64,
}

/// What a sweep found in an open file.
pub struct Swept {
    /// Of the text that was used. `None` if the file is gone or refused.
    pub revision: Option<u64>,
    pub saved: Saved,
    /// What the file's own analysis finds.
    pub findings: Vec<Finding>,
    /// What only a look at the whole tree finds there.
    pub of_tree: Option<Sheet>,
}

/// The diagnostics of one file.
pub struct Batch {
    pub path: String,
    pub diagnostics: Vec<Diagnostic>,
    pub digest: u64,
}

/// Sweeps one root, and keeps what the next sweep can use again.
pub struct Ground {
    uri: Url,
    policy: Arc<Policy>,
    cache: Cache,
    pub known: Known,
}

impl Ground {
    pub fn new(uri: Url, disk: Disk) -> Self {
        Self { uri, policy: Arc::default(), cache: Cache::default(), known: Known::new(disk) }
    }

    pub fn poll(&mut self) -> bool {
        self.known.poll(&self.policy)
    }

    pub fn sweep(&mut self, order: &Order, progress: &(dyn Fn(usize, usize) + Sync)) -> Sweep {
        let disk = self.known.disk.clone();
        let mut inputs = Inputs::default();
        let mut drafts = Vec::new();
        for draft in &order.drafts {
            inputs.add(&disk, &draft.path);
            drafts.push((draft, Saved::read(&disk, &draft.path)));
        }
        let source = Overlay::new(&disk, &drafts);
        let config_error = self.load_config(&source).err();
        inputs.extend(source.take_inputs());

        let mut project = self.read(&source, &order.drafts, progress);
        for (draft, _) in drafts.iter().filter(|(_, saved)| !saved.exists) {
            self.add_unsaved_file(&mut project, &source, &draft.path);
        }
        let Report { findings, inventory, .. } = Report::new(&project.tree, &self.policy, &[]);
        let mut problems = Problems::of(&project.tree, findings);
        add_refused_sources(&mut problems, &project, &self.policy);
        if let Some(error) = config_error {
            add_config_error(&mut problems, &source, &error);
        }

        let view = TreeView { tree: &project.tree, policy: &self.policy };
        let is_own = |path: &str| !order.inner_roots.iter().any(|inner| is_at_or_below(path, inner));
        problems.retain(is_own);
        let mut sweep = self.empty(order);
        if order.wants_inventory {
            sweep.inventory = Some(Listed::of(Describer::new(&self.uri, view), &inventory, &problems, is_own));
        }
        for (draft, saved) in &drafts {
            sweep.open.insert(draft.path.clone(), swept(draft, saved, &source, view, &mut problems));
        }
        if order.coverage == Coverage::Workspace {
            sweep.closed = batches(&self.uri, view, &problems);
        }
        sweep.decorations = decorations(view, &order.drafts);

        add_manifests_of_tasks(&mut project.tree, &source, &order.drafts);
        inputs.extend(source.take_inputs());
        self.known.read_from = inputs;
        Sweep { project, ..sweep }
    }

    /// It also stands for a sweep that panicked.
    pub fn empty(&self, order: &Order) -> Sweep {
        Sweep {
            root: self.uri.clone(),
            number: order.number,
            policy: self.policy.clone(),
            project: Project::default(),
            open: FxHashMap::default(),
            closed: Vec::new(),
            inventory: None,
            decorations: 0,
        }
    }

    fn load_config(&mut self, source: &Overlay) -> Result<(), Error> {
        let policy = config::load(source, &config::today())?;
        if !policy.reads_files_like(&self.policy) {
            self.cache = Cache::default();
            self.known.forget_listing();
        }
        self.policy = Arc::new(policy);
        Ok(())
    }

    fn read(&mut self, source: &Overlay, drafts: &[Draft], progress: &(dyn Fn(usize, usize) + Sync)) -> Project {
        let options = Options { progress: Some(progress), ..Options::default() };
        let discovery = self.known.discovery(source, &self.policy, drafts);
        Project::read(discovery, source, &self.policy, &options, Some(&mut self.cache))
    }

    /// No listing has a file that was never saved.
    fn add_unsaved_file(&self, project: &mut Project, source: &Overlay, path: &str) {
        if !self.known.disk.checks(path, &self.policy) {
            return;
        }
        let (Some(claim), Ok(content)) = (project.claim(path, &self.policy), source.read(path)) else { return };
        let input = Input { path: path.to_owned(), text: content.text, link: None, claim };
        if let Some(file) = analyze(input, &self.policy, None) {
            project.tree.insert(Arc::new(file));
        }
    }
}

/// `check` reads them only for a command that is written already, and completion needs them before.
fn add_manifests_of_tasks(tree: &mut Tree, source: &Overlay, drafts: &[Draft]) {
    let manifests = drafts.iter().flat_map(|draft| tasks::manifests_above(&draft.path, tree.listed()));
    for path in manifests.collect::<BTreeSet<String>>() {
        if !tree.companions.contains_key(&path)
            && let Some(text) = source.read(&path).ok().and_then(Content::into_any_text)
        {
            tree.add_companion(path, text);
        }
    }
}

/// What makes `check` fail with status 2 is a finding here.
fn add_refused_sources(problems: &mut Problems, project: &Project, policy: &Policy) {
    for error in &project.errors {
        let Error::Source { path, why } = error else { continue };
        if matches!(why, Unsafe::Unlistable | Unsafe::Missing) {
            continue;
        }
        if let Some(finding) = policy.adjust(unsafe_source::finding(&why.to_string())) {
            problems.add(&Arc::new(unchecked(path.clone(), String::new())), finding);
        }
    }
}

fn add_config_error(problems: &mut Problems, source: &Overlay, error: &Error) {
    let (path, message) = match error {
        Error::Config { path, message, .. } => (*path, message.clone()),
        Error::Source { path, why } => (path.as_str(), format!("this file {why}")),
        Error::Other(_) => return,
    };
    let text = source.read(path).ok().and_then(|content| content.text.ok()).unwrap_or_default();
    let mut findings = if path == config::FILE { ide::config::findings(&text) } else { Vec::new() };
    if findings.is_empty() {
        findings.push(ide::config::unusable(&message));
    }
    // What the last good configuration's own findings point at is no longer there.
    problems.replace(Sheet { file: Arc::new(unchecked(path.to_owned(), text)), findings });
}

fn swept(draft: &Draft, saved: &Saved, source: &Overlay, view: TreeView, problems: &mut Problems) -> Swept {
    let findings = match view.reader_of(&draft.path) {
        Some(file) => ide::problems::of_file(view.at(file)),
        None if draft.path == config::FILE => {
            ide::config::findings(&draft.document.as_saved(saved.mark).unwrap_or_default())
        }
        None => Vec::new(),
    };
    let stored_at = saved.link.as_deref().unwrap_or(&draft.path);
    let sheet = problems.take(&draft.path).or_else(|| problems.take(stored_at));
    let of_tree = sheet.map(|sheet| sheet.without(&findings));
    Swept { revision: source.revision_at(stored_at), saved: saved.clone(), findings, of_tree }
}

fn batches(root: &Url, view: TreeView, problems: &Problems) -> Vec<Batch> {
    let mut converter = Converter::new(root, view);
    let mut batches = Vec::new();
    for Sheet { file, findings } in problems.sheets() {
        let serious: Vec<&Finding> = findings.iter().filter(|finding| finding.severity != Severity::Info).collect();
        if serious.is_empty() {
            continue;
        }
        let diagnostics = converter.all(serious, &uri::below(root, &file.path), &Positions::of_saved(&file.text));
        batches.push(Batch { path: file.path.clone(), digest: digest(&diagnostics), diagnostics });
    }
    batches
}

fn decorations(view: TreeView, drafts: &[Draft]) -> u64 {
    let mut hasher = FxHasher::default();
    for file in drafts.iter().filter_map(|draft| view.reader_of(&draft.path)) {
        let view = view.at(file);
        for lens in ide::lenses::lenses(view) {
            lens.title.hash(&mut hasher);
        }
        for hint in ide::hints::hints(view) {
            hint.label.hash(&mut hasher);
        }
    }
    hasher.finish()
}
