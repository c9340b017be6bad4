//! The disk with the editor's texts laid over it, as a source that `check`'s own discovery can read.

use super::documents::OpenText;
use crate::analysis::Refusal;
use crate::analysis::policy::Policy;
use crate::syntax::fence::BOM;
use crate::workspace::{Content, DirEntry, Disk, EntryKind, Listing, Source, Stamp, Unsafe};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;
use std::mem::discriminant;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

/// What the disk says about an open file that its buffer cannot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Saved {
    pub exists: bool,
    /// Where it is stored, if it is a link or lies behind one.
    pub link: Option<String>,
    /// Its byte order mark, or nothing.
    pub mark: &'static str,
    pub is_not_utf8: bool,
    /// It leads outside the root, or cannot be read.
    pub is_refused: bool,
}

impl Saved {
    pub fn read(disk: &Disk, path: &str) -> Self {
        match disk.read_unlisted(path) {
            Ok(Content { text, .. }) => Self {
                exists: true,
                link: real_path(disk, path).filter(|real| real != path),
                mark: if text.as_ref().is_ok_and(|text| text.starts_with(BOM)) { BOM } else { "" },
                is_not_utf8: text == Err(Refusal::NotUtf8),
                is_refused: false,
            },
            Err(Unsafe::Missing) => Self::default(),
            Err(_) => Self { exists: true, is_refused: true, ..Self::default() },
        }
    }
}

/// The path without any link in it. `None` if nothing is there, or it lies outside the root.
pub fn real_path(disk: &Disk, path: &str) -> Option<String> {
    disk.relative(&std::fs::canonicalize(disk.root.join(path)).ok()?)
}

/// Tells whether paths have come or gone, in whatever order they are listed.
pub fn digest(listing: &Listing) -> u64 {
    let hash = |entry: &DirEntry| {
        let target = match &entry.kind {
            EntryKind::FileLink(target) | EntryKind::FolderLink(target) => target.as_str(),
            _ => "",
        };
        FxBuildHasher.hash_one((&entry.path, discriminant(&entry.kind), target, entry.is_checked))
    };
    listing.entries.iter().map(hash).fold(0, u64::wrapping_add)
}

/// The text of an open file that agentmd reads.
#[derive(Clone)]
pub struct Draft {
    pub path: String,
    pub document: OpenText,
    /// Whether it has been on disk. If so and it is no longer, the file is gone, whatever the editor still shows.
    pub was_saved: bool,
}

/// The files that a piece of work has looked at, as they were on disk then.
#[derive(Default)]
pub struct Inputs(FxHashMap<String, Option<Stamp>>);

impl Inputs {
    pub fn add(&mut self, disk: &Disk, path: &str) {
        self.0.insert(path.to_owned(), state_of(disk, path));
    }

    pub fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }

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
    texts: FxHashMap<&'a str, (&'a OpenText, &'a Saved)>,
    inputs: Mutex<Inputs>,
    listed: AtomicU64,
}

impl<'a> Overlay<'a> {
    pub fn new(disk: &'a Disk, drafts: &'a [(&'a Draft, Saved)]) -> Self {
        let mut overlay =
            Self { disk, texts: FxHashMap::default(), inputs: Mutex::default(), listed: AtomicU64::new(0) };
        // If a text is open by two paths, the later edit counts.
        let mut drafts: Vec<_> = drafts.iter().collect();
        drafts.sort_by_key(|(draft, _)| draft.document.revision);
        for (draft, saved) in drafts {
            let is_gone = draft.was_saved && !saved.exists;
            if !is_gone && !saved.is_refused {
                overlay.texts.insert(saved.link.as_deref().unwrap_or(&draft.path), (&draft.document, saved));
            }
        }
        overlay
    }

    /// The revision of the text that is used for a path.
    pub fn revision_at(&self, path: &str) -> Option<u64> {
        self.texts.get(path).map(|(document, _)| document.revision)
    }

    /// The digest of the last listing.
    pub fn listed(&self) -> u64 {
        self.listed.load(Ordering::Relaxed)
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
        let listing = self.disk.list(policy);
        self.listed.store(digest(&listing), Ordering::Relaxed);
        listing
    }

    fn read(&self, path: &str) -> Result<Content, Unsafe> {
        if let Some(text) = self.text_at(path) {
            return Ok(Content::new(text, None));
        }
        self.note(path, state_of(self.disk, path));
        let mut content = self.disk.read(path)?;
        if let Some(text) = content.link.as_deref().and_then(|target| self.text_at(target)) {
            content.text = text;
        }
        Ok(content)
    }

    fn read_unlisted(&self, path: &str) -> Result<Content, Unsafe> {
        self.disk.read_unlisted(path)
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        if let Some((document, saved)) = self.texts.get(path) {
            return Some(Stamp::Draft(FxBuildHasher.hash_one((document.revision, saved.mark))));
        }
        let stamp = self.disk.stamp(path)?;
        self.note(path, Some(stamp.clone()));
        Some(stamp)
    }

    fn manifests_above(&self) -> Vec<String> {
        self.disk.manifests_above()
    }
}
