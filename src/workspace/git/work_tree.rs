//! The snapshot of the work tree: what `git add --all` would commit.
//!
//! Ignored files and the insides of submodules are in no commit, so they would only ever be on one side.

use super::checked_out::CheckedOut;
use super::index::{Index, ListedFile, Mode};
use super::repository::Repository;
use super::snapshot::{Object, Snapshot};
use crate::text::path::{ancestors, file_name, parent};
use crate::workspace::Error;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::fs::{self, FileType};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const SPARSE: &str = "this checkout is sparse, so files would seem deleted. Run `git sparse-checkout disable`";

impl<'a> Snapshot<'a> {
    pub fn of_work_tree(repository: &'a Repository) -> Result<Self, Error> {
        let mut index = Index::read(repository)?;
        let mut finder = Finder::new(&repository.disk.root, &index);
        let mut objects = BTreeMap::new();
        for file in std::mem::take(&mut index.files) {
            let Some(found) = finder.find(&file.path) else {
                if file.is_sparse {
                    return Err(Error::Other(SPARSE.into()));
                }
                continue;
            };
            for folder in ancestors(&file.path) {
                if folder.is_empty() || objects.contains_key(folder) {
                    break;
                }
                objects.insert(folder.to_owned(), Object::Folder);
            }
            objects.insert(file.path.clone(), object(file, found, &index));
        }
        Ok(Self::new(repository, objects))
    }
}

fn object(file: ListedFile, Found { place, file_type }: Found, index: &Index) -> Object {
    let is_tracked_link = file.tracked.as_ref().is_some_and(|tracked| tracked.mode == Mode::Link);
    let stat = file.tracked.as_ref().and_then(|tracked| tracked.stat);
    let checked_out = CheckedOut {
        place,
        is_filtered: index.filtered.contains(&file.path),
        is_racy: stat.is_some_and(|stat| stat.modified >= index.written),
        tracked: file.tracked,
    };
    match file_type {
        Some(file_type) if file_type.is_dir() => Object::Folder,
        Some(file_type) if file_type.is_symlink() => {
            let target = fs::read_link(&checked_out.place).unwrap_or_default();
            Object::Link(target.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
        }
        Some(file_type) if !file_type.is_file() => Object::Special,
        _ if is_tracked_link && !index.has_links => Object::link_to(checked_out.read().unwrap_or_default()),
        _ => Object::CheckedOut(Box::new(checked_out)),
    }
}

struct Found {
    place: PathBuf,
    /// `None` in a folder that may not be entered.
    file_type: Option<FileType>,
}

/// Finds Git's paths on disk. It lists each folder once, and never goes through a link.
struct Finder {
    /// `None` for a path that is no folder.
    folders: FxHashMap<String, Option<Folder>>,
    ignores_case: bool,
}

struct Folder {
    place: PathBuf,
    children: FxHashMap<String, Found>,
}

impl Finder {
    fn new(root: &Path, index: &Index) -> Self {
        let mut finder = Self { folders: FxHashMap::default(), ignores_case: index.ignores_case };
        finder.folders.insert(String::new(), Some(Folder::list(root.to_owned())));
        finder
    }

    fn find(&mut self, path: &str) -> Option<Found> {
        let (above, name) = (parent(path), file_name(path));
        if !self.folders.contains_key(above) {
            let found = self.find(above).filter(|found| found.file_type.is_none_or(|file_type| file_type.is_dir()));
            self.folders.insert(above.to_owned(), found.map(|found| Folder::list(found.place)));
        }
        let folder = self.folders.get_mut(above)?.as_mut()?;
        if let Some(found) = folder.children.remove(name).or_else(|| folder.look_up(name)) {
            return Some(found);
        }
        if !self.ignores_case {
            return None;
        }
        let spelling = folder.children.keys().filter(|other| other.eq_ignore_ascii_case(name)).min()?;
        folder.look_up(spelling)
    }
}

impl Folder {
    fn list(place: PathBuf) -> Self {
        let children = fs::read_dir(&place).into_iter().flatten().flatten().filter_map(|child| {
            let found = Found { place: child.path(), file_type: Some(child.file_type().ok()?) };
            Some((child.file_name().to_string_lossy().into_owned(), found))
        });
        Self { children: children.collect(), place }
    }

    /// The file system may know a name by another spelling than the one that it lists.
    fn look_up(&self, name: &str) -> Option<Found> {
        let place = self.place.join(name);
        match fs::symlink_metadata(&place) {
            Ok(metadata) => Some(Found { place, file_type: Some(metadata.file_type()) }),
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Some(Found { place, file_type: None }),
            Err(_) => None,
        }
    }
}
