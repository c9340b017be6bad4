//! A folder as a source. Nothing outside it is opened.

use super::error::Unsafe;
use super::prune;
use super::source::{Content, EntryKind, Listing, Source, Stamp};
use super::walk::Walk;
use crate::analysis::policy::Policy;
use crate::analysis::{MAX_FILE_BYTES, Refusal};
use crate::profile::detect::is_runtime_folder;
use crate::profile::runtimes;
use crate::text::path::{ancestors, file_name, parent};
use std::fs;
use std::io::Read;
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

    /// Whether discovery would look at a file with this path, as far as names tell.
    pub fn checks(&self, path: &str, policy: &Policy) -> bool {
        let location = self.location();
        let is_skipped =
            |folder: &str| !folder.is_empty() && prune::is_skipped_by_name(&[&location, "/", folder].concat());
        !ancestors(path).any(is_skipped) && !prune::is_litter(file_name(path)) && !policy.excludes(path)
    }

    /// Like `list`, but nothing on the way to the `destinations` is pruned.
    pub fn list_towards(&self, policy: &Policy, destinations: &[String]) -> Listing {
        let walk = Walk {
            source: self,
            children: &|folder| self.children(folder),
            policy,
            has_ignored_files: true,
            max_entries: self.max_entries,
            destinations,
        };
        let mut listing = walk.run();
        listing.is_partial |= self.is_inside_a_project();
        listing
    }

    /// Where the bytes of a file are, and its length.
    pub fn locate(&self, path: &str) -> Result<(Option<String>, u64), Unsafe> {
        let metadata = fs::symlink_metadata(self.place(path)).map_err(Unsafe::from)?;
        if metadata.is_symlink() {
            return match self.follow(path) {
                Some((target, metadata)) if metadata.is_file() => Ok((Some(target), metadata.len())),
                _ => Err(Unsafe::Link),
            };
        }
        if metadata.is_file() { Ok((None, metadata.len())) } else { Err(Unsafe::NotAFile) }
    }

    /// Where a path is on disk. A name that is not UTF-8 was listed with replacement characters, and is looked up.
    pub(super) fn place(&self, path: &str) -> PathBuf {
        if !path.contains(char::REPLACEMENT_CHARACTER) {
            return self.root.join(path);
        }
        let mut place = self.root.clone();
        for name in path.split('/') {
            let mut children = fs::read_dir(&place).into_iter().flatten().flatten().map(|child| child.file_name());
            place.push(children.find(|child| child.to_string_lossy() == name).unwrap_or_else(|| name.into()));
        }
        place
    }

    /// The target of a link, if it lies inside the root.
    fn follow(&self, path: &str) -> Option<(String, fs::Metadata)> {
        let target = fs::canonicalize(self.place(path)).ok()?;
        Some((self.relative(&target)?, fs::metadata(&target).ok()?))
    }

    fn children(&self, folder: &str) -> Option<Vec<(String, EntryKind)>> {
        let mut children = Vec::new();
        for child in fs::read_dir(self.place(folder)).ok()? {
            let child = child.ok()?;
            let name = child.file_name();
            let name = name.to_string_lossy();
            let path = if folder.is_empty() { name.into_owned() } else { [folder, "/", &name].concat() };
            let kind = self.kind_of(&path, child.file_type().ok()?);
            children.push((path, kind));
        }
        Some(children)
    }

    fn kind_of(&self, path: &str, file_type: fs::FileType) -> EntryKind {
        if file_type.is_file() {
            return EntryKind::File;
        }
        if file_type.is_dir() {
            return EntryKind::Folder;
        }
        match self.follow(path) {
            Some((target, metadata)) if metadata.is_file() => EntryKind::FileLink(target),
            Some((target, metadata)) if metadata.is_dir() => EntryKind::FolderLink(target),
            _ => EntryKind::Unusable,
        }
    }

    /// Whether the root is a runtime's folder or lies in one, so that the project's files are above it.
    fn is_inside_a_project(&self) -> bool {
        let mut names = self.root.iter().rev().take(MANIFEST_LEVELS).filter_map(|name| name.to_str());
        let is_repository = self.root.join(".git").exists();
        !is_repository && (names.any(is_runtime_folder) || !self.manifests_above().is_empty())
    }
}

impl Source for Disk {
    fn location(&self) -> String {
        slashed(&self.root)
    }

    fn list(&self, policy: &Policy) -> Listing {
        self.list_towards(policy, &[])
    }

    fn read(&self, path: &str) -> Result<Content, Unsafe> {
        let (link, length) = self.locate(path)?;
        if length > MAX_FILE_BYTES as u64 {
            return Ok(Content::new(Err(Refusal::TooLarge), link));
        }
        let file = fs::File::open(self.place(link.as_deref().unwrap_or(path))).map_err(|_| Unsafe::Unreadable)?;
        let mut bytes = Vec::with_capacity(length as usize + 1);
        file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|_| Unsafe::Unreadable)?;
        Ok(Content::decode(bytes, link))
    }

    fn read_unlisted(&self, path: &str) -> Result<Content, Unsafe> {
        let folder = fs::canonicalize(self.place(parent(path))).map_err(Unsafe::from)?;
        if folder.starts_with(&self.root) { self.read(path) } else { Err(Unsafe::Link) }
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        let metadata = fs::symlink_metadata(self.place(path)).ok().filter(fs::Metadata::is_file)?;
        Some(Stamp::Modified { at: metadata.modified().ok()?, length: metadata.len() })
    }

    fn manifests_above(&self) -> Vec<String> {
        let mut found = Vec::new();
        for (level, folder) in self.root.ancestors().take(MANIFEST_LEVELS).enumerate() {
            let name = folder.file_name().and_then(|name| name.to_str());
            let (Some("agents" | "commands" | "skills" | "rules"), Some(above)) = (name, folder.parent()) else {
                continue;
            };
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
