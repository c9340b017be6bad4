//! A folder as a source. Nothing outside it is opened.

use super::prune::{Treatment, treatment};
use super::source::Stamp;
use super::{Content, Entry, EntryKind, Listing, Source, Unsafe};
use crate::analysis::policy::Policy;
use crate::analysis::{MAX_FILE_BYTES, Refusal};
use crate::profile::detect::is_runtime_folder;
use crate::profile::runtimes;
use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

/// A plugin's manifest lies at most this far above a folder of its agents or skills.
const MANIFEST_LEVELS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Disk {
    /// Canonical.
    pub root: PathBuf,
    /// For a folder that may be no project at all, such as a home folder: how many entries to list at most.
    pub max_entries: Option<usize>,
}

impl Disk {
    /// The path from the root, with `/`. `None` outside it.
    pub fn relative(&self, path: &Path) -> Option<String> {
        path.strip_prefix(&self.root).ok().map(slashed)
    }

    /// Whether discovery would look at a file with this path.
    pub fn checks(&self, path: &str, policy: &Policy) -> bool {
        let location = self.location();
        let is_checked = |folder: &str| {
            folder.is_empty() || treatment(&[&location, "/", folder].concat(), folder, policy) == Treatment::Check
        };
        crate::text::path::ancestors(path).all(is_checked) && !policy.excludes(path)
    }

    /// The target of a link, if it lies inside the root.
    fn follow(&self, path: &str) -> Option<(String, fs::Metadata)> {
        let target = fs::canonicalize(self.root.join(path)).ok()?;
        Some((self.relative(&target)?, fs::metadata(&target).ok()?))
    }

    /// Where the bytes of a file are, and its length.
    pub fn locate(&self, path: &str) -> Result<(Option<String>, u64), Unsafe> {
        let missing = |error: std::io::Error| {
            if error.kind() == ErrorKind::NotFound { Unsafe::Missing } else { Unsafe::Unreadable }
        };
        let metadata = fs::symlink_metadata(self.root.join(path)).map_err(missing)?;
        if metadata.is_symlink() {
            let (target, metadata) =
                self.follow(path).filter(|(_, metadata)| metadata.is_file()).ok_or(Unsafe::Link)?;
            return Ok((Some(target), metadata.len()));
        }
        if metadata.is_file() { Ok((None, metadata.len())) } else { Err(Unsafe::NotAFile) }
    }

    fn kind_of(&self, path: &str, file_type: fs::FileType) -> EntryKind {
        match file_type.is_symlink().then(|| self.follow(path)) {
            None if file_type.is_file() => EntryKind::File,
            None if file_type.is_dir() => EntryKind::Folder,
            Some(Some((_, metadata))) if metadata.is_file() => EntryKind::File,
            Some(Some((target, metadata))) if metadata.is_dir() => EntryKind::FolderLink(target),
            _ => EntryKind::Unusable,
        }
    }

    /// Whether the root is a runtime's folder or lies in one, so that the project's files are above it.
    fn is_inside_a_project(&self) -> bool {
        let names = self.root.iter().rev().take(MANIFEST_LEVELS).filter_map(|name| name.to_str());
        let is_repository = self.root.join(".git").exists();
        !is_repository && (names.into_iter().any(is_runtime_folder) || !self.manifests_above().is_empty())
    }
}

impl Source for Disk {
    fn location(&self) -> String {
        slashed(&self.root)
    }

    fn list(&self, policy: &Policy) -> Listing {
        let mut listing = Listing { is_partial: self.is_inside_a_project(), ..Listing::default() };
        let location = self.location();
        // Breadth first, so that a limited listing has the nearest files.
        let mut folders = std::collections::VecDeque::from([(String::new(), true)]);
        while let Some((folder, is_checked)) = folders.pop_front() {
            if self.max_entries.is_some_and(|max| listing.entries.len() > max) {
                listing.is_partial = true;
                break;
            }
            let children = fs::read_dir(self.root.join(&folder)).and_then(|children| {
                children
                    .map(|child| child.and_then(|child| Ok((child.file_name(), child.file_type()?))))
                    .collect::<Result<Vec<_>, _>>()
            });
            let Ok(children) = children else {
                listing
                    .errors
                    .extend((is_checked && self.max_entries.is_none()).then(|| Unsafe::Unlistable.at(&folder)));
                listing.is_partial |= folder.is_empty();
                continue;
            };
            for (name, file_type) in children {
                let name = name.to_string_lossy();
                let path = if folder.is_empty() { name.into_owned() } else { [&folder, "/", &name].concat() };
                let kind = self.kind_of(&path, file_type);
                if kind == EntryKind::Folder {
                    match treatment(&[&location, "/", &path].concat(), &path, policy) {
                        Treatment::Skip => {}
                        treatment => folders.push_back((path.clone(), is_checked && treatment == Treatment::Check)),
                    }
                }
                listing.entries.push(Entry { path, kind, is_checked });
            }
        }
        listing
    }

    fn read(&self, path: &str) -> Result<Content, Unsafe> {
        let (link, length) = self.locate(path)?;
        if length > MAX_FILE_BYTES as u64 {
            return Ok(Content { text: Err(Refusal::TooLarge), link });
        }
        let file = fs::File::open(self.root.join(link.as_deref().unwrap_or(path))).map_err(|_| Unsafe::Unreadable)?;
        let mut bytes = Vec::with_capacity(length as usize + 1);
        file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|_| Unsafe::Unreadable)?;
        Ok(Content::decode(bytes, link))
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        let metadata = fs::symlink_metadata(self.root.join(path)).ok().filter(fs::Metadata::is_file)?;
        Some(Stamp::Modified { at: metadata.modified().ok()?, length: metadata.len() })
    }

    fn manifests_above(&self) -> Vec<String> {
        let mut found = Vec::new();
        for (level, folder) in self.root.ancestors().take(MANIFEST_LEVELS).enumerate() {
            let is_member = folder
                .file_name()
                .is_some_and(|name| ["agents", "commands", "skills", "rules"].iter().any(|known| name == *known));
            let Some(above) = folder.parent().filter(|_| is_member) else { continue };
            let manifests =
                runtimes().flat_map(|runtime| runtime.manifests).filter(|manifest| above.join(manifest.path).exists());
            found.extend(manifests.map(|manifest| format!("{}{}", "../".repeat(level + 1), manifest.path)));
        }
        found
    }
}

fn slashed(path: &Path) -> String {
    let names = path
        .components()
        .filter_map(|part| if let Component::Normal(name) = part { Some(name.to_string_lossy()) } else { None });
    names.collect::<Vec<_>>().join("/")
}
