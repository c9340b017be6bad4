//! What one walk of a source finds, before any instruction file is read.

use super::error::Error;
use super::source::{DirEntry, EntryKind, Source};
use crate::analysis::policy::Policy;
use crate::finding::Severity;
use crate::model::{Landmark, Paths, Unchecked};
use crate::profile::detect::{Layout, manifest_at, may_be_claimed};
use crate::text::path::{file_name, parent};
use std::sync::Arc;

/// It stays true while no path comes or goes and no manifest changes, so an editor can read it again and again.
#[derive(Clone)]
pub struct Discovery {
    pub paths: Arc<Paths>,
    /// Whether the project reaches beyond what is listed, so that nothing may be called missing.
    pub is_partial: bool,
    pub layout: Layout,
    /// The files that some profile could claim, sorted.
    pub(super) candidates: Vec<String>,
    pub(super) errors: Vec<Error>,
    pub(super) unchecked: Vec<Unchecked>,
    pub(super) ignored_unusable: Vec<String>,
}

impl Discovery {
    pub fn of(source: &dyn Source, policy: &Policy) -> Self {
        let listing = source.list(policy);
        let checked = listing.entries.iter().filter(|entry| entry.is_checked);
        let is_candidate = |path: &&String| may_be_claimed(file_name(path)) || !policy.profiles.is_empty();
        let mut candidates: Vec<String> = checked.map(|entry| &entry.path).filter(is_candidate).cloned().collect();
        candidates.sort_unstable();
        let mut discovery = Self {
            paths: Arc::new(index(listing.entries)),
            is_partial: listing.is_partial,
            layout: Layout::new(&source.location()),
            candidates,
            errors: listing.errors,
            unchecked: once_for_skills(listing.unchecked),
            ignored_unusable: listing.ignored_unusable,
        };
        discovery.read_manifests(source, policy);
        discovery
    }

    fn read_manifests(&mut self, source: &dyn Source, policy: &Policy) {
        for path in source.manifests_above() {
            self.layout.add_manifest(&path, "");
        }
        for path in self.candidates.iter().filter(|path| manifest_at(path).is_some()) {
            match source.read(path) {
                Ok(content) => self.layout.add_manifest(path, &content.text.unwrap_or_default()),
                Err(why) if !policy.excludes(path) => self.errors.push(why.at(path)),
                Err(_) => {}
            }
        }
    }
}

/// An installer links many skills at once, so only the first of a folder keeps its warning.
fn once_for_skills(mut unchecked: Vec<Unchecked>) -> Vec<Unchecked> {
    unchecked.sort_by(|a, b| a.path.cmp(&b.path));
    for siblings in unchecked.chunk_by_mut(|a, b| parent(&a.path) == parent(&b.path)) {
        if file_name(parent(&siblings[0].path)) == "skills" {
            for link in &mut siblings[1..] {
                link.severity = Severity::Info;
                link.why.push_str(", like the first in its folder");
            }
        }
    }
    unchecked
}

fn index(entries: Vec<DirEntry>) -> Paths {
    let mut landmarks = Vec::new();
    let mut usable = Vec::with_capacity(entries.len());
    for DirEntry { path, kind, .. } in entries {
        let is_folder = !matches!(kind, EntryKind::File | EntryKind::FileLink(_));
        match kind {
            EntryKind::File | EntryKind::Folder => {}
            EntryKind::FileLink(target) | EntryKind::FolderLink(target) => {
                landmarks.push((path.clone(), Landmark::Link(target)));
            }
            EntryKind::ClosedFolder => landmarks.push((path.clone(), Landmark::Closed)),
            EntryKind::Unusable => {
                landmarks.push((path, Landmark::Unusable));
                continue;
            }
        }
        usable.push((path, is_folder));
    }
    let mut paths = Paths::new(usable);
    paths.landmarks = landmarks.into_iter().collect();
    paths
}
