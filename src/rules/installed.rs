//! Files that were copied to where they lie, and are edited elsewhere.

use crate::model::{File, Paths, Tree, project_of};
use crate::profile::detect::is_runtime_folder;
use crate::text::path::{ancestors, below, file_name};

const VENDORED: [&str; 5] = ["third_party", "third-party", "thirdparty", "3rdparty", "vendored"];

pub fn companions(_: &Tree, paths: &Paths) -> Vec<String> {
    let folders = paths.children("").filter(|folder| is_runtime_folder(folder));
    folders.flat_map(|folder| lists_in(folder, paths)).map(str::to_owned).collect()
}

/// Why nobody would edit the file here, as the end of a sentence.
pub fn why_not_edited(file: &File, tree: &Tree) -> Option<&'static str> {
    if is_from_a_pack(file, tree) {
        return Some("an installer lists the file as its own");
    }
    if is_copy_of_the_roots(file, tree) {
        return Some("the file is a copy of the one at the same place in the root");
    }
    if ancestors(&file.path).any(|folder| VENDORED.contains(&file_name(folder))) {
        return Some("the file lies in a copy of another project's code");
    }
    None
}

/// As in a snapshot of the whole project. Once the original is mended, the two differ and the copy is judged in full.
fn is_copy_of_the_roots(file: &File, tree: &Tree) -> bool {
    let project = project_of(file);
    if project.is_empty() || file.link.is_some() {
        return false;
    }
    let original = below(&file.path, project).and_then(|inside| tree.get(inside));
    original.is_some_and(|original| original.link.is_none() && original.text == file.text)
}

/// Whether the next update of the pack that brought the file would undo an edit.
fn is_from_a_pack(file: &File, tree: &Tree) -> bool {
    let Some((folder, inside)) = file.path.split_once('/') else { return false };
    if !is_runtime_folder(folder) || !inside.contains('/') {
        return false;
    }
    let spellings = [format!("{inside}\""), format!("{}\"", inside.replace('/', "\\\\"))];
    let mut lists = lists_in(folder, tree.listed()).filter_map(|path| tree.companions.get(path));
    lists.any(|list| spellings.iter().any(|spelling| list.contains(spelling)))
}

/// Such as `kit-file-manifest.json` and `kit-install-state.json`.
fn lists_in<'a>(folder: &'a str, paths: &'a Paths) -> impl Iterator<Item = &'a str> {
    paths.children(folder).filter(|path| {
        let name = file_name(path);
        name.ends_with(".json") && (name.contains("manifest") || name.contains("install"))
    })
}
