//! A commit or the work tree as a source. One piece of code reads both, so equal trees give equal results.

use super::checked_out::{CheckedOut, may_be_converted};
use super::repository::Repository;
use crate::analysis::Refusal;
use crate::analysis::policy::Policy;
use crate::text::path::{join, parent};
use crate::workspace::source::Stamp;
use crate::workspace::walk::Walk;
use crate::workspace::{Content, EntryKind, Listing, Source, Unsafe};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

/// Linux gives up after as many.
const MAX_LINKS: usize = 40;

pub(super) enum Object {
    /// A submodule is an empty one.
    Folder,
    /// A file, by its id.
    Blob(String),
    CheckedOut(Box<CheckedOut>),
    /// Its target, which is empty if it could not be read.
    Link(String),
    /// A device or a pipe.
    Special,
}

impl Object {
    pub(super) fn link_to(target: Option<Vec<u8>>) -> Self {
        Self::Link(String::from_utf8_lossy(&target.unwrap_or_default()).into_owned())
    }

    fn is_file(&self) -> bool {
        matches!(self, Self::Blob(_) | Self::CheckedOut(_))
    }
}

pub struct Snapshot<'a> {
    repository: &'a Repository,
    /// In this order, a folder comes before what it holds.
    objects: BTreeMap<String, Object>,
    unstaged_behind_filter: Mutex<BTreeSet<String>>,
}

impl<'a> Snapshot<'a> {
    pub(super) fn new(repository: &'a Repository, objects: BTreeMap<String, Object>) -> Self {
        Self { repository, objects, unstaged_behind_filter: Mutex::default() }
    }

    /// The files that were read, and whose edits only a filter could have turned into what Git would commit.
    pub fn unstaged_behind_filter(&self) -> BTreeSet<String> {
        self.unstaged_behind_filter.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Where a path leads, as a file system would resolve it. `None` if it dangles, loops or leaves the root.
    fn follow(&self, path: &str) -> Option<(String, &Object)> {
        if let Some(object) = self.objects.get(path).filter(|object| !matches!(object, Object::Link(_))) {
            return Some((path.to_owned(), object));
        }
        let mut ahead: Vec<&str> = path.rsplit('/').collect();
        let (mut reached, mut object) = (String::new(), &Object::Folder);
        let mut links = 0;
        while let Some(name) = ahead.pop() {
            if !matches!(object, Object::Folder) {
                return None;
            }
            let next = join(&reached, name)?;
            let found = if next.is_empty() { &Object::Folder } else { self.objects.get(&next)? };
            let Object::Link(target) = found else {
                (reached, object) = (next, found);
                continue;
            };
            links += 1;
            if links > MAX_LINKS || target.is_empty() || target.starts_with('/') {
                return None;
            }
            ahead.extend(target.rsplit('/'));
        }
        Some((reached, object))
    }

    fn kind_of(&self, path: &str, object: &Object) -> EntryKind {
        match object {
            Object::Folder => EntryKind::Folder,
            Object::Blob(_) | Object::CheckedOut(_) => EntryKind::File,
            Object::Special => EntryKind::Unusable,
            Object::Link(_) => match self.follow(path) {
                Some((target, Object::Folder)) => EntryKind::FolderLink(target),
                Some((target, object)) if object.is_file() => EntryKind::FileLink(target),
                _ => EntryKind::Unusable,
            },
        }
    }

    /// What Git would store for a file of the work tree. `None` if it is too large.
    fn as_stored(&self, path: &str, file: &CheckedOut) -> Result<Option<Vec<u8>>, Unsafe> {
        if file.is_filtered {
            if file.untouched_blob().is_none() {
                self.unstaged_behind_filter.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
            }
            if let Some(tracked) = &file.tracked {
                return self.repository.blob(&tracked.id);
            }
        }
        let bytes = file.read()?;
        if bytes.as_deref().is_some_and(may_be_converted)
            && let Some(id) = file.untouched_blob()
        {
            return self.repository.blob(id);
        }
        Ok(bytes)
    }
}

impl Source for Snapshot<'_> {
    fn location(&self) -> String {
        self.repository.disk.location()
    }

    fn list(&self, policy: &Policy) -> Listing {
        let mut by_folder: FxHashMap<&str, Vec<(&String, &Object)>> = FxHashMap::default();
        for (path, object) in &self.objects {
            by_folder.entry(parent(path)).or_default().push((path, object));
        }
        let children = |folder: &str| {
            let inside = by_folder.get(folder).into_iter().flatten();
            Some(inside.map(|&(path, object)| (path.clone(), self.kind_of(path, object))).collect())
        };
        let has_ignored_files = false;
        Walk { source: self, children: &children, policy, has_ignored_files, max_entries: None, destinations: &[] }
            .run()
    }

    fn read(&self, path: &str) -> Result<Content, Unsafe> {
        let is_link = matches!(self.objects.get(path), Some(Object::Link(_)));
        let (target, bytes) = match self.follow(path) {
            Some((target, Object::Blob(id))) => (target, self.repository.blob(id)?),
            Some((target, Object::CheckedOut(file))) => {
                let bytes = self.as_stored(&target, file)?;
                (target, bytes)
            }
            _ if is_link => return Err(Unsafe::Link),
            Some(_) => return Err(Unsafe::NotAFile),
            None => return Err(Unsafe::Missing),
        };
        let link = if is_link { Some(target) } else { None };
        Ok(match bytes {
            Some(bytes) => Content::decode(bytes, link),
            None => Content::new(Err(Refusal::TooLarge), link),
        })
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        match self.objects.get(path)? {
            Object::Blob(id) => Some(Stamp::Blob(id.clone())),
            Object::CheckedOut(file) => file.stamp(),
            _ => None,
        }
    }
}
