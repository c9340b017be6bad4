//! What each runtime does with one text. Rules and the editor ask here.

use super::texts::TreeTexts;
use crate::model::survey::{Fate, Survey};
use crate::model::{File, Tree};
use crate::profile::loading::{Loader, Reads, Sent, When};
use crate::profile::{Kind, Runtime, plain, runtimes};
use crate::text::Span;
use crate::text::path::{join, parent};
use std::collections::BTreeMap;

impl Tree {
    pub fn surveys(&self) -> &[Survey] {
        let survey = |runtime| {
            let texts = TreeTexts::new(self, runtime);
            let loaded = Loader::run(runtime, &texts, "", Reads::Everything);
            Survey::new(loaded, texts.into_wanted())
        };
        self.surveys.get_or_make(|| self.surveyed_runtimes().map(survey).collect())
    }

    /// Those that are listed or have a file of their own, and one to follow the imports of an `AGENTS.md`.
    pub(super) fn surveyed_runtimes(&self) -> impl Iterator<Item = &'static Runtime> {
        let matters = |runtime: &&Runtime| {
            self.lists(runtime) || self.members.has_files_of(runtime) || self.own_plain_names(runtime).next().is_some()
        };
        let mut surveyed: Vec<&Runtime> = runtimes().filter(|runtime| runtime.loads_text()).filter(matters).collect();
        if self.runtimes.is_empty() && surveyed.iter().all(|runtime| runtime.loading.max_hops == 0) {
            let with_imports = self.guidance().filter(|file| file.text.contains('@'));
            let mut readers = with_imports.flat_map(|file| plain::readers(&file.path));
            surveyed.extend(readers.find(|runtime| runtime.loading.max_hops > 0));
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
        surveys.iter().filter_map(|survey| survey.fate_of(file.source()))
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
    pub fn sent_texts(&self) -> BTreeMap<&str, When> {
        let mut texts = BTreeMap::new();
        for sent in self.surveys().iter().flat_map(|survey| &survey.loaded.sent) {
            let when = texts.entry(sent.real.as_str()).or_insert(sent.occasion.when);
            *when = sent.occasion.when.min(*when);
        }
        texts
    }
}
