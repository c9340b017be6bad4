//! Whether a file speaks of the tree that it lies in.

use crate::model::{File, Paths, Tree};
use crate::profile::detect::is_runtime_folder;
use crate::rules::workspace::unvisited;
use crate::text::path::{ancestors, file_name, join, parent};
use crate::text::prefix;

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

/// Whether somebody here keeps the file true to the tree. A plan or a record tells of the tree as it will be or was.
pub fn is_kept_up(file: &File, tree: &Tree, paths: &Paths) -> bool {
    let is_unread = file.effective().settings.placement.unread.is_some();
    if file_name(&file.path) == "README.md" || is_unread || is_generated(file) || is_in_another_repository(file, paths)
    {
        return false;
    }
    if ancestors(&file.path).any(|folder| file_name(folder) == "legacy") || unvisited::is_kept_apart(file, tree) {
        return false;
    }
    // Anywhere else, it waits to be copied into another repository.
    if file_name(&file.path) == "copilot-instructions.md" && file_name(parent(&file.path)) != ".github" {
        return false;
    }
    match skill_folder(file.source(), paths) {
        Some(skill) => !is_vendored(skill, tree, paths),
        None if file.claim.is_material => !tree.loadings(file).is_empty(),
        None => true,
    }
}

pub fn is_third_party(path: &str) -> bool {
    const VENDORED: [&str; 5] = ["third_party", "third-party", "thirdparty", "3rdparty", "vendored"];
    ancestors(path).any(|folder| VENDORED.contains(&file_name(folder)))
}

/// Workflows run only at the root, so a folder that has its own is the copy of a whole repository.
pub fn is_in_another_repository(file: &File, paths: &Paths) -> bool {
    // A skill may bring a workflow along.
    let folders =
        ancestors(file.source()).filter(|folder| !folder.is_empty() && !folder.split('/').any(is_runtime_folder));
    folders.filter_map(|folder| join(folder, ".github/workflows")).any(|workflows| paths.exists(&workflows))
}

/// Whether it opens or closes by saying that a program wrote it, and will undo any edit.
fn is_generated(file: &File) -> bool {
    const BANNER_BYTES: usize = 400;
    let text = file.body_text();
    // Below the first section's heading, these words are about other files.
    let opening = prefix(text, BANNER_BYTES).split("\n## ").next();
    let last_line = text.trim_end().lines().next_back();
    let closing =
        last_line.filter(|line| line.len() <= BANNER_BYTES && line.to_ascii_lowercase().starts_with("<!-- generated"));
    opening.into_iter().chain(closing).map(str::to_ascii_lowercase).any(|banner| {
        let bans = ["do not edit", "do not hand-edit", "don't edit", "not this file"];
        banner.contains("generated") && bans.iter().any(|words| banner.contains(words))
    })
}

/// Whether it is someone else's skill, whose next update would undo an edit.
pub fn is_vendored(skill: &str, tree: &Tree, paths: &Paths) -> bool {
    let lock = tree.companions.get(SKILLS_LOCK);
    let entry_page = join(skill, "SKILL.md").and_then(|path| tree.get(&path));
    // A pack's skills lie inside the one that is listed.
    let packs = ancestors(skill).filter(|folder| file_name(parent(folder)) == "skills");
    let mut names = entry_page.and_then(|page| page.name()).into_iter().chain(packs.chain([skill]).map(file_name));
    if lock.is_some_and(|lock| names.any(|name| lock.contains(&format!("\"{name}\":")))) {
        return true;
    }
    // A project does not license its own skills to itself.
    let is_installed = skill.split('/').any(|folder| folder.starts_with('.'));
    let names_licence = entry_page.is_some_and(|page| page.head.meant.entry("license").is_some());
    is_installed && (names_licence || paths.children(skill).any(|path| file_name(path).starts_with("LICENSE")))
}

/// The folder of the skill that a file belongs to. A skill at the root is the whole project.
pub fn skill_folder<'a>(path: &'a str, paths: &Paths) -> Option<&'a str> {
    if file_name(path) == "SKILL.md" {
        return Some(parent(path));
    }
    let mut folders = ancestors(path).filter(|folder| !folder.is_empty());
    folders.find(|folder| join(folder, "SKILL.md").is_some_and(|skill| paths.is_file(&skill)))
}
