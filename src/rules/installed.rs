//! Files that an installer put into a runtime's folder, and keeps a list of.

use crate::model::{File, Paths, Tree};
use crate::profile::detect::is_runtime_folder;
use crate::text::path::file_name;

pub fn companions(_: &Tree, paths: &Paths) -> Vec<String> {
    let folders = paths.children("").filter(|folder| is_runtime_folder(folder));
    folders.flat_map(|folder| lists_in(folder, paths)).map(str::to_owned).collect()
}

/// Whether the next update of the pack that brought the file would undo an edit.
pub fn is_from_a_pack(file: &File, tree: &Tree) -> bool {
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
