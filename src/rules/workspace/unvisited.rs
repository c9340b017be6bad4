//! Instruction files in folders where nobody starts a session.

use crate::model::{File, Paths, Tree};
use crate::profile::Kind;
use crate::profile::detect::is_runtime_folder;
use crate::text::path::{ancestors, file_name, join, parent};

pub const WHY: &str = "no session works in the file's folder";

/// The brief of one feature, as in `specs/012-cart/`, or a file to install, as in `.claude/global/` or `presets/web/`.
pub fn is_kept_apart(file: &File, tree: &Tree) -> bool {
    if file.kind() != Kind::Instructions {
        return false;
    }
    let folder = parent(&file.path);
    let is_numbered = file_name(folder).split(['-', '_']).next().is_some_and(|start| start.parse::<u64>().is_ok());
    let is_brief = is_numbered && matches!(file_name(parent(folder)), "specs" | "plans" | "changes" | "tasks");
    let is_for_the_home = matches!(file_name(folder), "global" | "home") && folder.split('/').any(is_runtime_folder);
    let is_imported = || tree.loadings(file).iter().any(|(_, sent)| sent.via.as_ref().is_some_and(|via| via.is_import));
    let is_apart = is_brief || is_for_the_home || is_preset(folder, tree.listed());
    is_apart && !is_imported()
}

/// One with sources of its own is a package, and is worked on.
fn is_preset(folder: &str, paths: &Paths) -> bool {
    let group = file_name(parent(folder)).rsplit('-').next();
    let is_of_a_package = |path| matches!(file_name(path), "src" | "package.json" | "pyproject.toml" | "Cargo.toml");
    matches!(group, Some("presets" | "scaffold" | "scaffolds")) && !paths.children(folder).any(is_of_a_package)
}

/// In a skill, in a hidden folder, or in the copy of another project.
pub fn is_out_of_the_way(file: &File, tree: &Tree) -> bool {
    ancestors(&file.path).filter(|folder| !folder.is_empty()).any(|folder| {
        let holds = |name: &str| join(folder, name).is_some_and(|path| tree.listed().is_file(&path));
        let is_hidden = file_name(folder).starts_with('.') && file_name(&file.path) == "AGENTS.md";
        // A package has a licence too, but only a whole project has its own community.
        let is_another_project =
            (holds("LICENSE") || holds("LICENSE.md")) && (holds("CODE_OF_CONDUCT.md") || holds("SECURITY.md"));
        is_hidden || holds("SKILL.md") || is_another_project
    })
}
