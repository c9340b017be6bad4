//! One pass over a root: what `check` would report if every buffer were saved.

use super::abilities::Coverage;
use super::diagnostics::{Converter, digest};
use super::drafts::{Draft, Inputs, Overlay, Saved};
use super::inventory::Listed;
use super::positions::Positions;
use super::uri;
use crate::analysis::policy::Policy;
use crate::analysis::{Input, analyze, unchecked};
use crate::finding::{Finding, Severity};
use crate::ide::problems::{Problems, Sheet};
use crate::ide::{self, TreeView};
use crate::rules::input::unsafe_source;
use crate::text::path::is_at_or_below;
use crate::workspace::{Cache, Disk, Error, Options, Project, Source, Unsafe, config};
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use tower_lsp::lsp_types::{Diagnostic, Url};

/// What the main thread wants surveyed.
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

pub struct Survey {
    pub root: Url,
    /// The number of the order that it answers.
    pub number: u64,
    /// While the configuration is broken, the last good one.
    pub policy: Arc<Policy>,
    pub project: Project,
    /// By the path of each draft.
    pub open: FxHashMap<String, Surveyed>,
    /// The errors and warnings of the other files.
    pub closed: Vec<Batch>,
    pub inventory: Option<Listed>,
    /// Changes when the lenses or hints of the open files do.
    pub decorations: u64,
}

/// What a survey found in an open file.
pub struct Surveyed {
    pub revision: u64,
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

/// What lasts from one survey of a root to the next.
pub struct Ground {
    pub uri: Url,
    pub disk: Disk,
    policy: Arc<Policy>,
    cache: Cache,
    inputs: Inputs,
    paths: u64,
}

/// What a change on disk calls for, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    #[default]
    Nothing,
    Reading,
    Listing,
}

impl Ground {
    pub fn new(uri: Url, disk: Disk) -> Self {
        Self { uri, disk, policy: Arc::default(), cache: Cache::default(), inputs: Inputs::default(), paths: 0 }
    }

    /// For a path that the client has reported.
    pub fn need_after(&self, path: &str) -> Need {
        if self.inputs.contains(path) { Need::Reading } else { Need::Listing }
    }

    /// For a client that reports nothing.
    pub fn poll(&mut self) -> Need {
        let mut hasher = FxHasher::default();
        self.disk.list(&self.policy).entries.iter().for_each(|entry| entry.path.hash(&mut hasher));
        if std::mem::replace(&mut self.paths, hasher.finish()) != self.paths || self.inputs.have_changed(&self.disk) {
            return Need::Reading;
        }
        Need::Nothing
    }

    pub fn survey(&mut self, order: &Order, need: Need, progress: &(dyn Fn(usize, usize) + Sync)) -> Survey {
        let drafts: Vec<_> = order.drafts.iter().map(|draft| (draft, Saved::read(&self.disk, &draft.path))).collect();
        let disk = self.disk.clone();
        let source = Overlay::new(&disk, &drafts);
        let config_error = self.load_config(&source).err();
        let options = Options { progress: Some(progress), ..Options::default() };
        let mut project = Project::scan(&source, &self.policy, &options, Some(&mut self.cache));
        for (draft, saved) in &drafts {
            if !saved.exists && source.has_draft(&draft.path) {
                self.add_unsaved_file(&mut project, &source, &draft.path);
            }
        }

        let mut problems = Problems::of(&project.tree, &self.policy);
        add_refused_sources(&mut problems, &project, &self.policy);
        if let Some(error) = config_error {
            add_config_error(&mut problems, &source, &error);
        }
        self.inputs = source.take_inputs();

        let view = TreeView { tree: &project.tree, policy: &self.policy };
        let is_own = |path: &str| !order.inner_roots.iter().any(|inner| is_at_or_below(path, inner));
        problems.retain(is_own);
        let mut inventory = None;
        if order.wants_inventory {
            inventory = Some(Listed::of(&self.uri, view, &problems, &is_own));
        }
        let open =
            drafts.iter().map(|(draft, saved)| (draft.path.clone(), surveyed(draft, saved, view, &mut problems)));
        let open = open.collect();
        let closed = match order.coverage {
            Coverage::Workspace => batches(&self.uri, view, &problems),
            Coverage::OpenFiles => Vec::new(),
        };
        let decorations = decorations(view, &order.drafts);
        let (root, policy) = (self.uri.clone(), self.policy.clone());
        Survey { root, number: order.number, policy, project, open, closed, inventory, decorations }
    }

    /// Stands for a survey that panicked.
    pub fn failed(&self, order: &Order) -> Survey {
        Survey {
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
        }
        self.policy = Arc::new(policy);
        Ok(())
    }

    /// No listing has a file that was never saved.
    fn add_unsaved_file(&self, project: &mut Project, source: &Overlay, path: &str) {
        if !self.disk.checks(path, &self.policy) {
            return;
        }
        let (Some(claim), Ok(content)) = (project.claim(path, &self.policy), source.read(path)) else { return };
        let input = Input { path: path.to_owned(), text: content.text, link: None, claim };
        if let Some(file) = analyze(input, &self.policy, None) {
            project.tree.insert(Arc::new(file));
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
            problems.add(&Arc::new(unchecked(path.clone(), String::new(), false)), finding);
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
    problems.replace(Sheet { file: Arc::new(unchecked(path.to_owned(), text, false)), findings });
}

fn surveyed(draft: &Draft, saved: &Saved, view: TreeView, problems: &mut Problems) -> Surveyed {
    let findings = match view.tree.get(&draft.path) {
        Some(file) => ide::problems::of_file(view.at(file)),
        None if draft.path == config::FILE => {
            ide::config::findings(&draft.document.as_saved(saved.mark).unwrap_or_default())
        }
        None => Vec::new(),
    };
    let of_tree = problems.take(&draft.path).map(|sheet| sheet.without(&findings));
    Surveyed { revision: draft.document.revision, saved: saved.clone(), findings, of_tree }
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
    for file in drafts.iter().filter_map(|draft| view.tree.get(&draft.path)) {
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
