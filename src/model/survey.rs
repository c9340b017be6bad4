//! Everything that one runtime can come to load when it starts at the root, indexed by text.

use super::file::File;
use crate::profile::loading::{Loaded, Scan, Sent, Skipped, Text, Via};
use crate::profile::{Kind, Runtime};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub struct Survey {
    pub loaded: Loaded,
    /// The paths whose texts it lacks.
    pub wanted: BTreeSet<String>,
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
    survey: &'a Survey,
    entries: &'a Entries,
}

/// What a tree remembers of loading.
#[derive(Default)]
pub struct Surveys {
    all: OnceLock<Vec<Survey>>,
    /// By real path, and then by runtime.
    scans: Mutex<FxHashMap<String, FxHashMap<&'static str, Arc<Scan>>>>,
}

impl Surveys {
    pub fn get_or_make(&self, make: impl FnOnce() -> Vec<Survey>) -> &[Survey] {
        self.all.get_or_init(make)
    }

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
    pub fn new(loaded: Loaded, wanted: BTreeSet<String>) -> Self {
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
        Self { loaded, wanted, by_text }
    }

    /// `None` if the runtime never comes across the text at this real path.
    pub fn fate_of(&self, real: &str) -> Option<Fate<'_>> {
        Some(Fate { survey: self, entries: self.by_text.get(real)? })
    }
}

impl<'a> Fate<'a> {
    pub fn runtime(&self) -> &'static Runtime {
        self.survey.loaded.runtime
    }

    /// Each time that the text is sent, earliest first.
    pub fn sent(self) -> impl Iterator<Item = &'a Sent> {
        self.entries.sent.iter().map(|&index| &self.survey.loaded.sent[index])
    }

    /// The same for another text, by its real path.
    pub fn times_sent(self, real: &str) -> impl Iterator<Item = &'a Sent> + use<'a> {
        self.survey.fate_of(real).into_iter().flat_map(Self::sent)
    }

    /// Why it is never sent. Empty if it is.
    pub fn skipped(self) -> impl Iterator<Item = &'a Skipped> {
        self.entries.skipped.iter().map(|&index| &self.survey.loaded.skipped[index])
    }

    /// The texts that are sent because this one names them.
    pub fn names_sent(self) -> impl Iterator<Item = (&'a Via, &'a Sent)> {
        let sent = self.entries.names_sent.iter().map(|&index| &self.survey.loaded.sent[index]);
        sent.filter_map(|sent| Some((sent.via.as_deref()?, sent)))
    }

    /// The texts that are not sent although this one names them, or starts a chain of imports that does.
    pub fn names_skipped(self) -> impl Iterator<Item = (&'a Via, &'a Skipped)> {
        let skipped = self.entries.names_skipped.iter().map(|&index| &self.survey.loaded.skipped[index]);
        skipped.filter_map(|skipped| Some((skipped.via.as_deref()?, skipped)))
    }
}
