//! A session is one runtime started in one project folder. It alone says what that runtime sees there.

mod actors;
mod fates;
mod loaded;
mod names;
mod roster;
mod texts;

pub use loaded::{ContextWindow, Listings};
pub use names::{Definition, Mention};
pub use roster::{Answers, Roster, can_start, delegates_worth_trying};

use super::{File, Landmark, Tree};
use crate::profile::{Kind, Runtime};
use crate::text::path::parent;

#[derive(Clone, Copy)]
pub struct Session<'a> {
    pub tree: &'a Tree,
    pub runtime: &'static Runtime,
    /// From the root. Empty for the root itself.
    pub project: &'a str,
}

impl<'a> Session<'a> {
    /// The session that a file was written for.
    pub fn of(file: &'a File, tree: &'a Tree) -> Self {
        Self::reading(file, file.profile().runtime, tree)
    }

    /// The session in which `runtime` would read a file. A plugin belongs to the project around it.
    pub fn reading(file: &'a File, runtime: &'static Runtime, tree: &'a Tree) -> Self {
        let project = match &file.claim.plugin {
            Some(plugin) => tree.members.project_around(&plugin.folder, runtime),
            None => super::project_of(file),
        };
        Self { tree, runtime, project }
    }
}

impl Tree {
    /// A runtime is in use if the configuration lists it or, without such a list, if it has a file of its own.
    pub fn is_in_use(&self, runtime: &Runtime) -> bool {
        if !self.runtimes.is_empty() {
            return self.lists(runtime);
        }
        self.members.has_files_of(runtime) || self.has_own_plain_file(runtime)
    }

    /// Whether anything but `file` shows that a runtime is in use. A guess does not, nor a file that fails to load.
    pub fn shows_use_of(&self, runtime: &Runtime, file: &File) -> bool {
        let shows_it = |other: &File| {
            let effective = other.effective();
            other.path != file.path && !effective.settings.placement.is_guess && effective.loads != Some(false)
        };
        self.lists(runtime) || self.has_own_plain_file(runtime) || self.members.files_of(runtime).any(shows_it)
    }

    /// An installer of skills links each one into the folder of every runtime that it knows.
    pub fn has_only_links_for(&self, runtime: &Runtime) -> bool {
        let mut files = self.members.files_of(runtime).peekable();
        let is_linked_skill = |file: &File| {
            let folder = self.listed().landmarks.at(parent(&file.path));
            file.kind() == Kind::Skill && matches!(folder, Some(Landmark::Link(_)))
        };
        !self.lists(runtime)
            && !self.has_own_plain_file(runtime)
            && files.peek().is_some()
            && files.all(is_linked_skill)
    }

    /// Nearly every runtime reads `AGENTS.md`, so that one shows nothing.
    fn has_own_plain_file(&self, runtime: &Runtime) -> bool {
        self.own_plain_names(runtime).any(|name| name != "AGENTS.md")
    }

    /// Like `shows_use_of`, but `AGENTS.md` counts too for the runtime that it comes from.
    pub fn hints_at_use_of(&self, runtime: &Runtime, file: &File) -> bool {
        self.shows_use_of(runtime, file) || self.own_plain_names(runtime).next().is_some()
    }

    /// The sessions of each runtime in use.
    pub fn sessions(&self) -> Vec<Session<'_>> {
        let in_use = crate::profile::runtimes().filter(|runtime| self.is_in_use(runtime));
        in_use.flat_map(|runtime| self.sessions_of(runtime)).collect()
    }

    /// The root's session, and one for each other folder in which the runtime has files of its own.
    pub fn sessions_of(&self, runtime: &'static Runtime) -> Vec<Session<'_>> {
        let others = self.members.projects_of(runtime).filter(|project| !project.is_empty());
        std::iter::once("").chain(others).map(|project| Session { tree: self, runtime, project }).collect()
    }
}
