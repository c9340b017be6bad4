//! The disk with the editor's texts laid over it, as a source that `check`'s own discovery can read.

use super::documents::Document;
use crate::analysis::Refusal;
use crate::analysis::policy::Policy;
use crate::syntax::fence::BOM;
use crate::workspace::{Content, Disk, Listing, Source, Stamp, Unsafe};
use rustc_hash::FxHashMap;
use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

/// What the disk says about an open file that its buffer cannot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Saved {
    pub exists: bool,
    /// For a symbolic link, the path of its target.
    pub link: Option<String>,
    /// Its byte order mark, or nothing.
    pub mark: &'static str,
    pub is_not_utf8: bool,
    /// It leads outside the root, or cannot be read.
    pub is_refused: bool,
}

impl Saved {
    pub fn read(disk: &Disk, path: &str) -> Self {
        match disk.read(path) {
            Ok(Content { text, link }) => Self {
                exists: true,
                link,
                mark: if text.as_ref().is_ok_and(|text| text.starts_with(BOM)) { BOM } else { "" },
                is_not_utf8: text == Err(Refusal::NotUtf8),
                is_refused: false,
            },
            Err(Unsafe::Missing) => Self::default(),
            Err(_) => Self { exists: true, is_refused: true, ..Self::default() },
        }
    }
}

/// The text of an open file that agentmd reads.
#[derive(Clone)]
pub struct Draft {
    pub path: String,
    pub document: Document,
    /// Whether it has been on disk. If so and it is no longer, the file is gone, whatever the editor still shows.
    pub was_saved: bool,
}

/// The files that a piece of work has looked at, as they were on disk then.
#[derive(Default)]
pub struct Inputs(FxHashMap<String, Option<Stamp>>);

impl Inputs {
    pub fn contains(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    pub fn have_changed(&self, disk: &Disk) -> bool {
        self.0.iter().any(|(path, then)| state_of(disk, path) != *then)
    }
}

fn state_of(disk: &Disk, path: &str) -> Option<Stamp> {
    disk.stamp(path).or_else(|| disk.stamp(&disk.locate(path).ok()?.0?))
}

pub struct Overlay<'a> {
    disk: &'a Disk,
    /// By the path at which each text is stored.
    texts: FxHashMap<&'a str, (&'a Document, &'a Saved)>,
    inputs: Mutex<Inputs>,
}

impl<'a> Overlay<'a> {
    pub fn new(disk: &'a Disk, drafts: &'a [(&'a Draft, Saved)]) -> Self {
        let mut overlay = Self { disk, texts: FxHashMap::default(), inputs: Mutex::default() };
        for (draft, saved) in drafts {
            overlay.note(&draft.path, state_of(disk, &draft.path));
            let is_gone = draft.was_saved && !saved.exists;
            if !is_gone && !saved.is_refused {
                overlay.texts.insert(saved.link.as_deref().unwrap_or(&draft.path), (&draft.document, saved));
            }
        }
        overlay
    }

    pub fn has_draft(&self, path: &str) -> bool {
        self.texts.contains_key(path)
    }

    /// What has been looked at since the last call.
    pub fn take_inputs(&self) -> Inputs {
        std::mem::take(&mut self.inputs.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn note(&self, path: &str, state: Option<Stamp>) {
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner).0.entry(path.to_owned()).or_insert(state);
    }

    fn text_at(&self, path: &str) -> Option<Result<String, Refusal>> {
        let (document, saved) = self.texts.get(path)?;
        Some(document.as_saved(saved.mark))
    }
}

impl Source for Overlay<'_> {
    fn location(&self) -> String {
        self.disk.location()
    }

    fn list(&self, policy: &Policy) -> Listing {
        self.disk.list(policy)
    }

    fn read(&self, path: &str) -> Result<Content, Unsafe> {
        if let Some(text) = self.text_at(path) {
            return Ok(Content { text, link: None });
        }
        self.note(path, state_of(self.disk, path));
        let mut content = self.disk.read(path)?;
        if let Some(text) = content.link.as_deref().and_then(|target| self.text_at(target)) {
            content.text = text;
        }
        Ok(content)
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        if let Some((document, saved)) = self.texts.get(path) {
            return Some(Stamp::Draft(rustc_hash::FxBuildHasher.hash_one((document.revision, saved.mark))));
        }
        let stamp = self.disk.stamp(path)?;
        self.note(path, Some(stamp.clone()));
        Some(stamp)
    }

    fn manifests_above(&self) -> Vec<String> {
        self.disk.manifests_above()
    }
}
