//! Everything that each runtime can come to load, started at the root, indexed by text. Rules and the editor ask here.

use super::texts::TreeTexts;
use crate::model::{File, Tree};
use crate::profile::loading::{Loaded, Loader, Reads, Scan, Sent, Skipped, Text, Via, When};
use crate::profile::{Kind, Runtime, plain, runtimes};
use crate::text::Span;
use crate::text::path::{join, parent};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub struct Survey {
    pub loaded: Loaded,
    wanted: BTreeSet<String>,
    by_text: FxHashMap<String, Entries>,
}

/// Indexes into `Loaded::sent` and `Loaded::skipped`.
#[derive(Default)]
struct Entries {
    sent: Vec<usize>,
    skipped: Vec<usize>,
    /// What the text names itself.
    names_sent: Vec<usize>,
    /// What it names itself, and what lies further down the chains that start in it.
    names_skipped: Vec<usize>,
}

/// One text in one survey.
#[derive(Clone, Copy)]
pub struct Fate<'a> {
    pub loaded: &'a Loaded,
    entries: &'a Entries,
    by_text: &'a FxHashMap<String, Entries>,
}

/// What a tree remembers of loading.
#[derive(Default)]
pub struct Surveys {
    all: OnceLock<Vec<Survey>>,
    /// By real path, and then by runtime.
    scans: Mutex<FxHashMap<String, FxHashMap<&'static str, Arc<Scan>>>>,
}

impl Surveys {
    pub fn forget(&mut self) {
        self.all = OnceLock::new();
    }

    pub fn forget_if_wanting(&mut self, path: &str) {
        if self.all.get().is_some_and(|all| all.iter().any(|survey| survey.wanted.contains(path))) {
            self.forget();
        }
    }

    /// Most edits are to agents and skills that nothing imports, and leave the surveys standing.
    pub fn forget_file(&mut self, file: &File) {
        let was_scanned = self.scans.get_mut().unwrap_or_else(PoisonError::into_inner).remove(file.source()).is_some();
        if was_scanned || matches!(file.kind(), Kind::Instructions | Kind::Rule | Kind::Settings) {
            self.forget();
        }
    }

    pub fn scan(&self, runtime: &'static Runtime, text: &Text) -> Arc<Scan> {
        let mut scans = self.scans.lock().unwrap_or_else(PoisonError::into_inner);
        let by_runtime = scans.entry(text.real.clone()).or_default();
        by_runtime.entry(runtime.id).or_insert_with(|| Arc::new((runtime.loading.scan)(text.whole))).clone()
    }
}

impl Survey {
    fn of(tree: &Tree, runtime: &'static Runtime) -> Self {
        let texts = TreeTexts::new(tree, runtime);
        let loaded = Loader::run(runtime, &texts, "", Reads::Everything);
        let mut by_text: FxHashMap<String, Entries> = FxHashMap::default();
        for (index, sent) in loaded.sent.iter().enumerate() {
            by_text.entry(sent.real.clone()).or_default().sent.push(index);
            if let Some(via) = &sent.via {
                by_text.entry(via.real.clone()).or_default().names_sent.push(index);
            }
        }
        for (index, skipped) in loaded.skipped.iter().enumerate() {
            by_text.entry(skipped.real.clone()).or_default().skipped.push(index);
            let Some(via) = &skipped.via else { continue };
            for real in BTreeSet::from([&via.real, &via.first().real]) {
                by_text.entry(real.clone()).or_default().names_skipped.push(index);
            }
        }
        Self { loaded, wanted: texts.into_wanted(), by_text }
    }
}

impl<'a> Fate<'a> {
    pub fn runtime(&self) -> &'static Runtime {
        self.loaded.runtime
    }

    /// Each time that the text is sent, earliest first.
    pub fn sent(self) -> impl Iterator<Item = &'a Sent> {
        self.entries.sent.iter().map(|&index| &self.loaded.sent[index])
    }

    /// The same for another text, by its real path.
    pub fn times_sent(self, real: &str) -> impl Iterator<Item = &'a Sent> + use<'a> {
        self.by_text.get(real).into_iter().flat_map(move |entries| Self { entries, ..self }.sent())
    }

    /// Why it is never sent. Empty if it is.
    pub fn skipped(self) -> impl Iterator<Item = &'a Skipped> {
        self.entries.skipped.iter().map(|&index| &self.loaded.skipped[index])
    }

    /// The texts that are sent because this one names them.
    pub fn names_sent(self) -> impl Iterator<Item = (&'a Via, &'a Sent)> {
        let sent = self.entries.names_sent.iter().map(|&index| &self.loaded.sent[index]);
        sent.filter_map(|sent| Some((sent.via.as_deref()?, sent)))
    }

    /// The texts that are not sent although this one names them, or starts a chain of imports that does.
    pub fn names_skipped(self) -> impl Iterator<Item = (&'a Via, &'a Skipped)> {
        let skipped = self.entries.names_skipped.iter().map(|&index| &self.loaded.skipped[index]);
        skipped.filter_map(|skipped| Some((skipped.via.as_deref()?, skipped)))
    }
}

impl Tree {
    pub fn surveys(&self) -> &[Survey] {
        self.surveys.all.get_or_init(|| self.surveyed_runtimes().map(|runtime| Survey::of(self, runtime)).collect())
    }

    /// Those that are listed or have a file of their own, and one to follow the imports of an `AGENTS.md`.
    pub(super) fn surveyed_runtimes(&self) -> impl Iterator<Item = &'static Runtime> {
        let mut owners = BTreeSet::new();
        let mut may_import = None;
        for file in self.guidance().filter(|file| file.kind() == Kind::Instructions) {
            owners.extend(plain::owner(&file.path).map(|runtime| runtime.id));
            if may_import.is_none() && file.text.contains('@') {
                may_import = plain::readers(&file.path).find(|runtime| runtime.loading.max_hops > 0);
            }
        }
        let mut surveyed: Vec<&Runtime> = runtimes().filter(|runtime| runtime.loads_text()).collect();
        surveyed
            .retain(|runtime| owners.contains(runtime.id) || self.lists(runtime) || self.members.has_files_of(runtime));
        if self.runtimes.is_empty() && surveyed.iter().all(|runtime| runtime.loading.max_hops == 0) {
            surveyed.extend(may_import);
        }
        surveyed.into_iter()
    }

    /// The paths whose texts the surveys lack.
    pub fn wanted_by_surveys(&self) -> impl Iterator<Item = &String> {
        self.surveys().iter().flat_map(|survey| &survey.wanted)
    }

    /// What each runtime does with a file's text. Empty for a version of the file that is not the tree's.
    pub fn fates<'a>(&'a self, file: &'a File) -> impl Iterator<Item = Fate<'a>> {
        let stored = self.get(file.source()).or_else(|| self.get(&file.path));
        let is_current = stored.is_some_and(|stored| std::ptr::eq(stored.as_ref(), file) || stored.text == file.text);
        let surveys = if is_current { self.surveys() } else { &[] };
        surveys.iter().filter_map(|survey| {
            Some(Fate { loaded: &survey.loaded, entries: survey.by_text.get(file.source())?, by_text: &survey.by_text })
        })
    }

    /// Who loads a file, when and at what size: the first time that each runtime sends its text.
    pub fn loadings<'a>(&'a self, file: &'a File) -> Vec<(&'static Runtime, &'a Sent)> {
        let heeded = self.fates(file).filter(|fate| self.heeds(fate.runtime()));
        heeded.filter_map(|fate| Some((fate.runtime(), fate.sent().next()?))).collect()
    }

    /// Each import of a file that leads to a file, with that file's path.
    pub fn imports_in(&self, file: &File) -> Vec<(Span, String)> {
        let Some(fate) = self.fates(file).find(|fate| fate.runtime().loading.max_hops > 0) else { return Vec::new() };
        let imports = (fate.runtime().loading.scan)(&file.text).imports.into_iter();
        let inside = imports.filter(|import| !import.target.starts_with(['~', '/']));
        let targets = inside.filter_map(|import| Some((import.span, join(parent(file.source()), &import.target)?)));
        targets.filter(|(_, path)| self.listed().is_file(path)).collect()
    }

    /// A runtime that loads both files whenever it loads one.
    ///
    /// Some runtimes also read the files of all the others. That counts only if they are listed, or own one of the two.
    pub fn loaded_together(&self, one: &File, other: &File) -> Option<&'static Runtime> {
        for (first, second) in self.fates(one).flat_map(|first| self.fates(other).map(move |second| (first, second))) {
            let runtime = first.runtime();
            let (Some(a), Some(b)) = (first.sent().next(), second.sent().next()) else { continue };
            let is_wanted = self.lists(runtime) || self.is_own_text(runtime, a) || self.is_own_text(runtime, b);
            if runtime.id == second.runtime().id && is_wanted && a.occasion == b.occasion && a.occasion.globs.is_empty()
            {
                return Some(runtime);
            }
        }
        None
    }

    /// Whether a text was written for a runtime, or named by one that was. If not, the runtime only borrows it.
    pub fn is_own_text(&self, runtime: &Runtime, sent: &Sent) -> bool {
        let owner = match self.get(sent.top()) {
            Some(rule) if rule.kind() == Kind::Rule => Some(rule.profile().runtime),
            _ => plain::owner(sent.top()),
        };
        sent.via.as_ref().is_some_and(|via| !via.is_import) || owner.is_none_or(|owner| owner.id == runtime.id)
    }

    /// Each text that some runtime sends, by its real path, and the earliest time that one does.
    pub fn sent_texts(&self) -> std::collections::BTreeMap<&str, When> {
        let mut texts = std::collections::BTreeMap::new();
        for sent in self.surveys().iter().flat_map(|survey| &survey.loaded.sent) {
            let when = texts.entry(sent.real.as_str()).or_insert(sent.occasion.when);
            *when = sent.occasion.when.min(*when);
        }
        texts
    }
}
