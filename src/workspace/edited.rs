//! A folder as it would be with some of its files written, or as it was before they were.

use super::disk::Disk;
use super::error::Unsafe;
use super::source::{Content, DirEntry, EntryKind, Listing, Source, Stamp};
use crate::analysis::policy::Policy;
use crate::text::path::ancestors;
use std::collections::BTreeMap;

pub struct Edited<'a> {
    pub disk: &'a Disk,
    /// By the path at which each is stored. `None` for a file that is not there.
    pub texts: BTreeMap<String, Option<String>>,
}

impl Edited<'_> {
    fn instead(&self, path: &str, link: Option<String>) -> Option<Result<Content, Unsafe>> {
        let text = self.texts.get(path)?.clone();
        Some(text.map(|text| Content::decode(text.into_bytes(), link)).ok_or(Unsafe::Missing))
    }
}

impl Source for Edited<'_> {
    fn location(&self) -> String {
        self.disk.location()
    }

    fn list(&self, policy: &Policy) -> Listing {
        let mut listing = self.disk.list(policy);
        let is_absent = |path: &str| matches!(self.texts.get(path), Some(None));
        listing.entries.retain(|entry| !is_absent(&entry.path));
        for path in self.texts.keys().map(String::as_str).filter(|path| !is_absent(path)) {
            let folders = ancestors(path).filter(|folder| !folder.is_empty()).map(|folder| (folder, EntryKind::Folder));
            for (path, kind) in folders.chain([(path, EntryKind::File)]) {
                if listing.entries.iter().all(|entry| entry.path != path) {
                    let is_checked = self.disk.checks(path, policy);
                    listing.entries.push(DirEntry { path: path.to_owned(), kind, is_checked });
                }
            }
        }
        listing
    }

    fn read(&self, path: &str) -> Result<Content, Unsafe> {
        if let Some(content) = self.instead(path, None) {
            return content;
        }
        let content = self.disk.read(path)?;
        let through_link = content.link.as_deref().and_then(|target| self.instead(target, content.link.clone()));
        through_link.unwrap_or(Ok(content))
    }

    fn read_unlisted(&self, path: &str) -> Result<Content, Unsafe> {
        self.instead(path, None).unwrap_or_else(|| self.disk.read_unlisted(path))
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        if self.texts.contains_key(path) { None } else { self.disk.stamp(path) }
    }

    fn manifests_above(&self) -> Vec<String> {
        self.disk.manifests_above()
    }
}
