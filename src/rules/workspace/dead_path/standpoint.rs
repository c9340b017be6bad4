//! Whether a file speaks of the tree that it lies in.

use crate::model::{File, Paths, Tree};
use crate::text::path::{ancestors, file_name, join, parent};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standpoint {
    /// It says how things are here: `AGENTS.md`, a rule.
    Project,
    /// An agent, skill or command in the project's own folder for a runtime. It may be a copy of a general one.
    Installed,
    /// One that the tree offers to other projects.
    Published,
    /// A fixture, or a text that describes the project that it will be copied to.
    Template,
}

impl Standpoint {
    pub fn of(file: &File, paths: &Paths) -> Self {
        let folders = || parent(&file.path).split('/');
        if file.effective().settings.placement.sample.is_some() {
            Self::Template
        } else if file.describes_project() && skill_folder(&file.path, paths).is_none() {
            Self::Project
        } else if folders().any(|folder| folder.starts_with('.')) && !file.effective().settings.placement.in_plugin {
            Self::Installed
        } else {
            Self::Published
        }
    }
}

/// Where an installer lists the skills that it copied into the project.
pub const SKILLS_LOCK: &str = "skills-lock.json";

/// Whether the file belongs to someone else's skill, whose next update would undo an edit.
pub fn is_vendored(path: &str, tree: &Tree, paths: &Paths) -> bool {
    let (Some(lock), Some(skill)) = (tree.companions.get(SKILLS_LOCK), skill_folder(path, paths)) else { return false };
    lock.contains(&format!("\"{}\":", file_name(skill)))
}

/// The folder of the skill that a file belongs to. A skill at the root is the whole project.
pub fn skill_folder<'a>(path: &'a str, paths: &Paths) -> Option<&'a str> {
    if file_name(path) == "SKILL.md" {
        return Some(parent(path));
    }
    let mut folders = ancestors(path).filter(|folder| !folder.is_empty());
    folders.find(|folder| join(folder, "SKILL.md").is_some_and(|skill| paths.is_file(&skill)))
}
