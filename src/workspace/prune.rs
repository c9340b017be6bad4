//! Which folders discovery leaves out. A name alone is enough only if nothing else is ever called so.

use crate::profile::detect::is_runtime_folder;
use crate::text::path::{file_name, parent};

const DEPENDENCIES: [&str; 7] = ["node_modules", ".venv", "__pycache__", "site-packages", ".tox", ".nox", ".idea"];
/// Tools leave one of these in a folder of their output.
const OUTPUT_MARKS: [&str; 3] = ["CACHEDIR.TAG", "CMakeCache.txt", ".rustc_info.json"];
/// A tool makes folders of these names beside its manifest. `build` is as often a folder of scripts.
const BESIDE_MANIFESTS: [&str; 5] = ["dist", "target", ".next", "vendor", "venv"];
const MANIFESTS: [&str; 8] =
    ["package.json", "Cargo.toml", "go.mod", "pom.xml", "pyproject.toml", "setup.py", "composer.json", "Gemfile"];
/// Left out if Git ignores them.
const OUTPUTS: [&str; 8] = ["build", "_build", "dist", "target", ".next", "out", "coverage", "tmp"];
const COPIES: [&str; 8] = ["vendor", "venv", "deps", "third_party", ".cache", ".worktrees", "worktrees", ".terraform"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Treatment {
    Check,
    /// Its names can be referred to, but its files are not checked.
    Index,
    Skip,
}

/// What editors and archivers leave beside a file, under a name with the same ending.
pub fn is_litter(name: &str) -> bool {
    name.starts_with(".#") || name.starts_with("._")
}

/// `full` is the folder's path with the root's own before it.
pub fn is_skipped_by_name(full: &str) -> bool {
    let (name, above) = (file_name(full), file_name(parent(full)));
    // Claude Code keeps whole checkouts there, and the editor's folder is entered only for its settings.
    name == ".git"
        || (above, name) == (".claude", "worktrees")
        || above == ".vscode"
        || (DEPENDENCIES.contains(&name) && above != "skills")
}

/// Whether tools write their output into a folder with these names in it.
pub fn is_project<'a>(mut names: impl Iterator<Item = &'a str>) -> bool {
    names.any(|name| MANIFESTS.contains(&name))
}

/// A folder that has been listed.
pub struct Folder<'a> {
    /// From the root.
    pub path: &'a str,
    /// The same with the root's own path before it.
    pub full: &'a str,
    pub holds: &'a dyn Fn(&str) -> bool,
    /// Whether it lies in the root, or beside a manifest.
    pub is_in_project: bool,
}

impl Folder<'_> {
    /// `is_ignored` is asked only about a folder that is suspect.
    pub fn treatment(&self, is_ignored: impl FnOnce() -> bool) -> Treatment {
        if (self.holds)("pyvenv.cfg") {
            return Treatment::Skip;
        }
        let name = file_name(self.path);
        let is_copy = COPIES.contains(&name) || (self.holds)(".git");
        let is_marked = OUTPUT_MARKS.into_iter().any(self.holds);
        if !(is_copy || is_marked || OUTPUTS.contains(&name)) || self.is_runtimes_own() {
            return Treatment::Check;
        }
        let looks_generated = is_marked || (self.is_in_project && BESIDE_MANIFESTS.contains(&name));
        if !looks_generated && !is_ignored() {
            return Treatment::Check;
        }
        if is_copy { Treatment::Skip } else { Treatment::Index }
    }

    /// `.claude/skills/build/` is a skill, and `commands/vendor/` a group of commands.
    fn is_runtimes_own(&self) -> bool {
        let above = file_name(parent(self.full));
        matches!(above, "agents" | "commands" | "rules")
            || self.path.split('/').chain([above]).any(|name| name == "skills" || is_runtime_folder(name))
    }
}
