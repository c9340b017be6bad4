//! The root that some paths belong to.

use super::{Disk, Error, Unsafe};
use crate::profile::detect::is_runtime_folder;
use std::fs;
use std::path::{Path, PathBuf};

/// Around a file that belongs to no repository, discovery stops after this many entries.
const MAX_STRAY_ENTRIES: usize = 20_000;

pub struct Scope {
    pub disk: Disk,
    /// The files and folders to report on. Empty for the whole root.
    pub only: Vec<String>,
    /// Those of them that are files.
    pub files: Vec<String>,
}

impl Scope {
    /// The root is the one folder given, or else the paths' repository, or else the current folder.
    pub fn of(paths: &[PathBuf]) -> Result<Self, Error> {
        let current = fs::canonicalize(".").map_err(|_| Unsafe::Unlistable.at(""))?;
        let resolved = paths.iter().map(|path| resolve(path)).collect::<Result<Vec<_>, _>>()?;
        let disk = match &resolved[..] {
            [] => Disk { root: current, max_entries: None },
            [folder] if is_folder(folder) => Disk { root: folder.clone(), max_entries: None },
            [first, others @ ..] => root_around(first, others, current)?,
        };
        let relative = |path: &PathBuf| disk.relative(path);
        let only: Vec<String> = resolved.iter().filter_map(relative).collect();
        let files = resolved.iter().filter(|path| !is_folder(path)).filter_map(relative).collect();
        Ok(Self { only: if only.iter().any(String::is_empty) { Vec::new() } else { only }, files, disk })
    }
}

/// The root for a file, or for more than one path.
fn root_around(first: &Path, others: &[PathBuf], current: PathBuf) -> Result<Disk, Error> {
    let holds_all = |folder: &&Path| is_folder(folder) && others.iter().all(|other| other.starts_with(folder));
    let Some(common) = first.ancestors().find(holds_all) else {
        return Err(Error::Other("the paths share no folder".into()));
    };
    let around = Disk::around(common);
    let is_in_repository = around.max_entries.is_none();
    let names_a_folder = is_folder(first) || others.iter().any(|other| is_folder(other));
    let max_entries = if names_a_folder { None } else { around.max_entries };
    let root = if !is_in_repository && common.starts_with(&current) { current } else { around.root };
    Ok(Disk { root, max_entries })
}

impl Disk {
    /// The root for files in `folder` when nobody names one: its repository, the project that holds its runtime's
    /// folder, or the folder itself.
    pub fn around(folder: &Path) -> Self {
        if let Some(repository) = folder.ancestors().find(|above| above.join(".git").exists()) {
            return Self { root: repository.to_owned(), max_entries: None };
        }
        let is_runtimes =
            |above: &&Path| above.file_name().and_then(|name| name.to_str()).is_some_and(is_runtime_folder);
        let project = folder.ancestors().find(is_runtimes).map(|own| match own.parent() {
            Some(project) if Some(project) != std::env::home_dir().as_deref() => project,
            _ => own,
        });
        Self { root: project.unwrap_or(folder).to_owned(), max_entries: Some(MAX_STRAY_ENTRIES) }
    }
}

fn is_folder(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir())
}

/// Canonical, except that a link to a file stays where it is.
fn resolve(path: &Path) -> Result<PathBuf, Error> {
    let resolved = match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !path.is_dir() => fs::symlink_metadata(path)
            .and_then(|_| fs::canonicalize(Path::new(".").join(folder)))
            .map(|folder| folder.join(name)),
        _ => fs::canonicalize(path),
    };
    resolved.map_err(|error| Unsafe::from(error).at(&path.to_string_lossy()))
}
