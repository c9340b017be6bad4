//! Which files lie in which project or plugin, so that no session has to scan the tree.

use crate::model::{File, project_of};
use crate::profile::{Kind, Runtime, Sample};
use crate::text::path::{ancestors, below};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The files that a runtime's folder or a plugin holds, by the folder of that project or plugin.
#[derive(Default)]
pub struct Members {
    projects: BTreeMap<String, Group>,
    plugins: BTreeMap<String, Group>,
}

#[derive(Default)]
pub struct Group {
    pub settings: BTreeSet<ByPath>,
    /// Agents, skills, commands and rules.
    pub others: BTreeSet<ByPath>,
    /// How many of the files each runtime has as its own.
    owners: BTreeMap<&'static str, usize>,
}

/// A file that is ordered by its path.
pub struct ByPath(pub Arc<File>);

impl Members {
    pub fn insert(&mut self, file: &Arc<File>) {
        let Some((groups, folder)) = self.place_of(file) else { return };
        if !groups.contains_key(folder) {
            groups.insert(folder.to_owned(), Group::default());
        }
        let Some(group) = groups.get_mut(folder) else { return };
        group.files_like(file).insert(ByPath(file.clone()));
        *group.owners.entry(file.profile().runtime.id).or_default() += 1;
    }

    pub fn remove(&mut self, file: &Arc<File>) {
        let Some((groups, folder)) = self.place_of(file) else { return };
        let Some(group) = groups.get_mut(folder) else { return };
        group.files_like(file).remove(&ByPath(file.clone()));
        group.owners.entry(file.profile().runtime.id).and_modify(|count| *count -= 1);
        group.owners.retain(|_, count| *count > 0);
        if group.owners.is_empty() {
            groups.remove(folder);
        }
    }

    fn place_of<'a>(&mut self, file: &'a File) -> Option<(&mut BTreeMap<String, Group>, &'a str)> {
        let is_exhibit = file.effective().settings.placement.sample == Some(Sample::Exhibit);
        if file.kind() == Kind::Instructions || is_exhibit {
            return None;
        }
        match &file.claim.plugin {
            Some(plugin) => Some((&mut self.plugins, &plugin.folder)),
            None => Some((&mut self.projects, project_of(file))),
        }
    }

    pub fn has_files_of(&self, runtime: &Runtime) -> bool {
        self.projects.values().chain(self.plugins.values()).any(|group| group.is_used_by(runtime))
    }

    pub fn files_of(&self, runtime: &Runtime) -> impl Iterator<Item = &File> {
        let groups = self.projects.values().chain(self.plugins.values()).filter(|group| group.is_used_by(runtime));
        let files = groups.flat_map(|group| group.settings.iter().chain(&group.others)).map(|file| file.0.as_ref());
        files.filter(|file| file.profile().runtime.id == runtime.id)
    }

    pub fn projects_of(&self, runtime: &'static Runtime) -> impl Iterator<Item = &str> {
        self.projects.iter().filter(|(_, group)| group.is_used_by(runtime)).map(|(folder, _)| folder.as_str())
    }

    /// The nearest folder at or above a plugin in which the runtime has files of its own, or else the root.
    pub fn project_around<'a>(&self, plugin: &'a str, runtime: &Runtime) -> &'a str {
        let is_project = |folder: &&str| self.projects.get(*folder).is_some_and(|group| group.is_used_by(runtime));
        std::iter::once(plugin).chain(ancestors(plugin)).find(is_project).unwrap_or_default()
    }

    pub fn of_plugin(&self, folder: &str) -> Option<&Group> {
        self.plugins.get(folder)
    }

    pub fn of_project(&self, folder: &str) -> Option<&Group> {
        self.projects.get(folder)
    }

    /// The groups of one session: its plugins, and last the project's own.
    pub fn groups(&self, project: &str, runtime: &Runtime) -> Vec<&Group> {
        let nearby = self.plugins.range(project.to_owned()..).take_while(|(folder, _)| folder.starts_with(project));
        let inside = nearby.filter(|(folder, _)| *folder == project || below(folder, project).is_some());
        let own = inside.filter(|(folder, _)| self.project_around(folder, runtime) == project);
        own.map(|(_, group)| group).chain(self.projects.get(project)).collect()
    }
}

impl Group {
    fn is_used_by(&self, runtime: &Runtime) -> bool {
        self.owners.contains_key(runtime.id)
    }

    #[expect(clippy::mutable_key_type, reason = "a file's caches change, but never the path that orders it")]
    fn files_like(&mut self, file: &File) -> &mut BTreeSet<ByPath> {
        if file.kind() == Kind::Settings { &mut self.settings } else { &mut self.others }
    }
}

impl PartialEq for ByPath {
    fn eq(&self, other: &Self) -> bool {
        self.0.path == other.0.path
    }
}

impl Eq for ByPath {}

impl PartialOrd for ByPath {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for ByPath {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.path.cmp(&other.0.path)
    }
}
