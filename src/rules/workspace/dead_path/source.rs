//! Whether a missing path is one that the tree ought to hold.

use super::resolve::candidates;
use super::standpoint::{Standpoint, skill_folder};
use crate::model::{Expectation, Paths, Reference, ReferenceKind, is_usual};
use crate::profile::Kind;
use crate::text::path::{ancestors, below, file_name, join, parent, relative_to};

/// Where a skill keeps its own files. A project may have `scripts` too, so that says less.
const SKILL_FOLDERS: [&str; 3] = ["references", "assets", "resources"];

/// The file that the references are in.
pub struct Referrer<'a> {
    pub from: &'a str,
    pub paths: &'a Paths,
    pub kind: Kind,
    pub standpoint: Standpoint,
    /// Whether it is a file such as `AGENTS.md`, which each project writes for itself.
    pub is_main: bool,
    /// How many different paths that it names exist, and how many that should do not.
    pub present: usize,
    pub missing: usize,
    /// Whether one of the existing ones lies outside its own skill, so that it was written for this project.
    pub names_project: bool,
}

impl Referrer<'_> {
    pub fn should_have(&self, reference: &Reference) -> bool {
        match reference.kind {
            // Sites and skills often link to a page without its extension.
            ReferenceKind::Link => !self.is_module(reference) && !self.is_in_users_project(reference),
            ReferenceKind::ProjectLink => self.knows_tree() && (self.present > 0 || self.has_trace(reference)),
            ReferenceKind::Name => self.standpoint == Standpoint::Project && self.knows_tree(),
            ReferenceKind::Folder => self.should_have_folder(reference),
            ReferenceKind::Workplace | ReferenceKind::TestFolder => false,
            ReferenceKind::File | ReferenceKind::Script => {
                self.is_bundled(reference) || self.should_have_file(reference)
            }
        }
    }

    /// A file most of whose paths are missing was written for another tree, or for one that is still to be built.
    fn knows_tree(&self) -> bool {
        match self.standpoint {
            Standpoint::Project => self.missing <= 3 * self.present + 5,
            Standpoint::Installed => self.missing <= self.present + 1,
            Standpoint::Published => self.present >= 5 && 2 * self.missing <= self.present,
            Standpoint::Template => false,
        }
    }

    fn should_have_file(&self, reference: &Reference) -> bool {
        let path = reference.path.as_str();
        let is_pointed = reference.expectation == Expectation::Pointed;
        if !self.knows_tree() || (is_state(path) && !is_pointed) {
            return false;
        }
        if self.standpoint == Standpoint::Project {
            // Rules are often copied from another project, all at once.
            if self.present == 0 && self.kind == Kind::Rule && !is_pointed {
                return self.suggestion(reference).is_some();
            }
            if self.present == 0 {
                return self.has_trace(reference) || (is_pointed && (is_usual(path) || is_document(path)));
            }
            return self.has_top_folder(path) || is_usual(path) || self.is_among_real_entries(reference);
        }
        if is_state(path) || !self.has_folder(path) {
            return false;
        }
        // A general agent or skill names the files that any project might have, but no documents.
        let is_entry_page = file_name(self.from) == "SKILL.md" && self.present > 0;
        if !self.names_project && !is_entry_page {
            return is_pointed
                && (is_document(path) || self.kind == Kind::Command || self.suggestion(reference).is_some());
        }
        // Agents and commands often name the files that they produce.
        let is_skill_of_tree = is_entry_page && self.present > 2 * self.missing;
        reference.expectation <= Expectation::Listed || is_skill_of_tree
    }

    fn should_have_folder(&self, reference: &Reference) -> bool {
        let path = reference.path.trim_end_matches('/');
        // Without its last slash, a short one is as often a branch, a package or a route.
        let is_surely_path = reference.path.ends_with('/') || path.matches('/').count() >= 2;
        let is_expected = self.standpoint == Standpoint::Project
            || (reference.expectation == Expectation::Listed && self.is_among_real_entries(reference));
        // A folder of documents is named as the place for the next one, which makes it.
        let is_destination = reference.expectation == Expectation::Plain || !self.is_main;
        if path.starts_with("docs/") && is_destination {
            return false;
        }
        let is_anchored = self.knows_tree() && self.has_folder(path) && !is_state(path);
        is_surely_path && is_expected && is_anchored && !self.is_module(reference)
    }

    /// Whether a published file links to what only the project that it is used in can have.
    fn is_in_users_project(&self, reference: &Reference) -> bool {
        let path = reference.path.as_str();
        let first = path.split('/').next().unwrap_or(path);
        let is_of_project = first == "src" || (first.starts_with('.') && !matches!(first, "." | ".."));
        self.standpoint == Standpoint::Published && is_of_project
    }

    /// Whether it names a file by the start of its name.
    fn is_module(&self, reference: &Reference) -> bool {
        !has_extension(&reference.path)
            && candidates(reference, self.from).any(|path| self.paths.has_file_with_stem(&path))
    }

    /// Whether the tree shows that the path was once there: its folder is, or the file is under another path.
    fn has_trace(&self, reference: &Reference) -> bool {
        self.has_folder(reference.path.trim_end_matches('/'))
            || reference.path.starts_with("./")
            || self.suggestion(reference).is_some()
    }

    /// Whether the path is one of a skill's own files.
    pub fn is_bundled(&self, reference: &Reference) -> bool {
        let Some(skill) = skill_folder(self.from, self.paths) else { return false };
        let path = reference.path.trim_start_matches("./");
        if reference.expectation != Expectation::Pointed {
            return self.has_folder_in(skill, path) && self.missing <= self.present + 1;
        }
        self.has_folder_in(skill, path) || SKILL_FOLDERS.contains(&path.split('/').next().unwrap_or(path))
    }

    /// Whether the folder that would hold the path is there.
    fn has_folder(&self, path: &str) -> bool {
        ancestors(self.from).any(|base| self.has_folder_in(base, path))
    }

    fn has_folder_in(&self, base: &str, path: &str) -> bool {
        let Some(folder) = join(base, parent(path)) else { return false };
        folder != base && below(base, &folder).is_none() && self.paths.exists(&folder)
    }

    fn has_top_folder(&self, path: &str) -> bool {
        let steps = path.len() - path.trim_start_matches(['.', '/']).len();
        match path[steps..].find('/') {
            Some(slash) => self.has_folder(&path[..=steps + slash]),
            None => path.starts_with("./"),
        }
    }

    fn is_among_real_entries(&self, reference: &Reference) -> bool {
        reference.expectation <= Expectation::Listed
            && self.present >= 2 * self.missing
            && !reference.path.starts_with("../")
    }

    /// The likely path, written the way the reference is.
    pub fn suggestion(&self, reference: &Reference) -> Option<String> {
        let folder = parent(self.from);
        let mut candidates: Vec<String> = candidates(reference, self.from).collect();
        candidates.sort_by_key(|candidate| !self.paths.exists(parent(candidate)));
        let from_root = join("", reference.path.trim_start_matches("../")).filter(|path| self.paths.exists(path));
        let meant = from_root.as_deref().or_else(|| self.paths.likely_meant(candidates.first()?))?;
        // Another year or number is another file.
        let without_digits = |path: &str| file_name(path).replace(|c: char| c.is_ascii_digit(), "");
        let is_renumbered =
            file_name(meant) != file_name(&reference.path) && without_digits(meant) == without_digits(&reference.path);
        // Folders of one name occur all over a tree.
        let is_sibling = candidates.iter().any(|candidate| parent(candidate) == parent(meant));
        let is_namesake = reference.kind == ReferenceKind::Folder
            && !is_sibling
            && !has_all_names(meant, &reference.path)
            && !has_all_names(&reference.path, meant);
        if meant == self.from || is_renumbered || is_namesake {
            return None;
        }
        let is_relative = reference.kind == ReferenceKind::Link || reference.path.starts_with("../");
        let is_bundled = file_name(self.from) == "SKILL.md" && below(meant, folder).is_some();
        let path = if is_relative || is_bundled { relative_to(folder, meant) } else { meant.to_owned() };
        Some(if reference.path.ends_with('/') { path + "/" } else { path })
    }
}

/// Whether `path` is `part` with folders put in.
fn has_all_names(path: &str, part: &str) -> bool {
    let mut names = path.split('/');
    part.split('/').filter(|name| !matches!(*name, "" | "." | "..")).all(|name| names.any(|other| other == name))
}

pub fn is_in_own_skill(reference: &Reference, from: &str, paths: &Paths) -> bool {
    let Some(skill) = skill_folder(from, paths) else { return false };
    candidates(reference, from).any(|path| below(&path, skill).is_some() && paths.exists(&path))
}

pub fn is_document(path: &str) -> bool {
    path.ends_with(".md") && !path.starts_with("../")
}

fn has_extension(path: &str) -> bool {
    file_name(path).contains('.')
}

/// Tools keep their settings and state in hidden folders, and write them when they need them.
pub fn is_state(path: &str) -> bool {
    let first = path.split('/').find(|name| !matches!(*name, "." | "..")).unwrap_or(path);
    first.starts_with('.') && first != ".github"
}
