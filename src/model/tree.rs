//! The files of one root, indexed so that no rule has to scan them all for each file.

use super::directives::DirectiveIndex;
use super::members::Members;
use super::mentioned::Mentioned;
use super::paths::Paths;
use super::survey::Surveys;
use super::task_list::TaskLists;
use super::{Directive, File, Unchecked, project_of};
use crate::profile::{Kind, Runtime};
use crate::text::path::{file_name, name_by_place};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::Arc;

#[derive(Default)]
pub struct Tree {
    files: BTreeMap<String, Arc<File>>,
    paths: Arc<Paths>,
    /// Whether every path of the project is known. Until then nothing may be called missing.
    pub is_whole: bool,
    /// The root's own path, without a leading `/`.
    pub location: String,
    /// The texts of files that have no profile but that rules or runtimes read, such as `package.json`, by path.
    pub companions: FxHashMap<String, Arc<str>>,
    pub unchecked: Vec<Unchecked>,
    /// The runtimes that the configuration lists.
    pub runtimes: Vec<&'static str>,
    /// The user's own files, if `--home` asked for them. Their paths start with `~/`.
    pub home: Option<Box<Tree>>,
    /// The repository around the folder that `context` was asked about, if that is a further one inside the root.
    pub inner_repository: String,
    pub(super) members: Members,
    pub(super) mentioned: Mentioned,
    pub(super) surveys: Surveys,
    pub(super) task_lists: TaskLists,
    named: FxHashMap<Kind, PathsByKey>,
    rivals: PathsByKey,
    links_by_target: PathsByKey,
    plain_by_name: PathsByKey,
    guidance: BTreeSet<String>,
    directives: DirectiveIndex,
}

/// Each key's paths are sorted. Most keys have one, which takes a tenth of the room in a list that it would in a set.
#[derive(Default)]
struct PathsByKey(BTreeMap<String, Vec<String>>);

impl PathsByKey {
    fn insert(&mut self, key: &str, path: &str) {
        let paths = self.0.entry(key.to_owned()).or_insert_with(|| Vec::with_capacity(1));
        if let Err(position) = paths.binary_search_by_key(&path, String::as_str) {
            paths.insert(position, path.to_owned());
        }
    }

    fn remove(&mut self, key: &str, path: &str) {
        let Some(paths) = self.0.get_mut(key) else { return };
        if let Ok(position) = paths.binary_search_by_key(&path, String::as_str) {
            paths.remove(position);
        }
        if paths.is_empty() {
            self.0.remove(key);
        }
    }

    fn get(&self, key: &str) -> impl Iterator<Item = &String> + use<'_> {
        self.0.get(key).into_iter().flatten()
    }
}

impl Tree {
    pub fn get(&self, path: &str) -> Option<&Arc<File>> {
        self.files.get(path)
    }

    /// In the order of their paths.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Arc<File>> {
        self.files.values()
    }

    /// The files at any depth of a folder.
    pub fn files_below(&self, folder: &str) -> impl Iterator<Item = &Arc<File>> + use<'_> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let from_there = self.files.range(start.clone()..);
        from_there.take_while(move |(path, _)| path.starts_with(&start)).map(|(_, file)| file)
    }

    /// Every path of the project. `None` until they are listed, and where the root is only part of a project.
    pub fn paths(&self) -> Option<&Paths> {
        if self.is_whole { Some(&self.paths) } else { None }
    }

    /// The paths that are known, be they all or not.
    pub fn listed(&self) -> &Paths {
        &self.paths
    }

    pub fn set_paths(&mut self, paths: Arc<Paths>) {
        self.paths = paths;
        self.mentioned = Mentioned::default();
        self.task_lists = TaskLists::default();
        self.surveys.forget();
    }

    pub fn add_companion(&mut self, path: String, text: String) {
        self.surveys.forget_if_wanting(&path);
        self.task_lists = TaskLists::default();
        self.companions.insert(path, text.into());
    }

    pub fn lists(&self, runtime: &Runtime) -> bool {
        self.runtimes.contains(&runtime.id)
    }

    /// Whether the configuration leaves a runtime in.
    pub fn heeds(&self, runtime: &Runtime) -> bool {
        self.runtimes.is_empty() || self.lists(runtime)
    }

    pub fn insert(&mut self, file: Arc<File>) {
        self.directives.replace(self.files.get(&file.path).map(Arc::as_ref), Some(&file));
        self.take_out(&file.path);
        self.update_indexes(&file, PathsByKey::insert);
        if file.describes_project() {
            self.guidance.insert(file.path.clone());
        }
        self.members.insert(&file);
        self.files.insert(file.path.clone(), file);
    }

    pub fn remove(&mut self, path: &str) {
        self.directives.replace(self.files.get(path).map(Arc::as_ref), None);
        self.take_out(path);
    }

    fn take_out(&mut self, path: &str) {
        let Some(file) = self.files.remove(path) else { return };
        self.update_indexes(&file, PathsByKey::remove);
        self.guidance.remove(path);
        self.members.remove(&file);
    }

    fn update_indexes(&mut self, file: &File, update: fn(&mut PathsByKey, key: &str, path: &str)) {
        for (kind, name) in names_of(file) {
            update(self.named.entry(kind).or_default(), name, &file.path);
        }
        if let Some(identity) = identity_of(file) {
            update(&mut self.rivals, &identity, &file.path);
        }
        if let Some(target) = &file.link {
            update(&mut self.links_by_target, target, &file.path);
        }
        if file.kind() == Kind::Instructions && file.describes_project() {
            update(&mut self.plain_by_name, file_name(&file.path), &file.path);
        }
        self.surveys.forget_file(file);
        self.mentioned = Mentioned::default();
    }

    /// Those of a runtime's own names, such as `CLAUDE.md`, that some file has.
    pub(super) fn own_plain_names(&self, runtime: &Runtime) -> impl Iterator<Item = &'static str> {
        let names = runtime.plain_files.iter().filter(|plain| plain.is_own).map(|plain| plain.name);
        names.filter(|name| self.plain_by_name.get(name).next().is_some())
    }

    /// The rules and plain files that describe the project.
    pub fn guidance(&self) -> impl Iterator<Item = &File> {
        self.guidance.iter().filter_map(|path| self.get(path)).map(Arc::as_ref)
    }

    pub(super) fn guidance_between(&self, first: &str, last: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.guidance.range::<str, _>((Bound::Included(first), Bound::Included(last))).map(String::as_str)
    }

    /// The readers of the text that is stored at `target`: the file there, and every link to it.
    pub fn aliases<'a>(&'a self, target: &str) -> impl Iterator<Item = &'a Arc<File>> + use<'a> {
        let links = self.links_by_target.get(target).filter_map(|path| self.get(path));
        self.get(target).into_iter().chain(links)
    }

    /// The always-loaded files that say the opposite, in the order of their paths.
    pub fn opposing(&self, directive: &Directive) -> impl Iterator<Item = (&File, &Directive)> + use<'_> {
        let files = self.directives.opposing(directive).filter_map(|(path, index)| Some((self.get(path)?, index)));
        files.map(|(file, index)| (file.as_ref(), &file.body.directives[index]))
    }

    /// The agents or skills that answer to a name, in any runtime.
    pub fn named(&self, kind: Kind, name: &str) -> impl Iterator<Item = &Arc<File>> + use<'_> {
        let paths = self.named.get(&kind).map(|names| names.get(name));
        paths.into_iter().flatten().filter_map(|path| self.get(path))
    }

    pub fn names(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.named.get(&kind).into_iter().flat_map(|names| names.0.keys()).map(String::as_str)
    }

    /// The other agents that the runtime knows by the same name.
    pub fn rivals<'a>(&'a self, file: &'a File) -> impl Iterator<Item = &'a Arc<File>> {
        let paths = identity_of(file).map(|identity| self.rivals.get(&identity));
        paths.into_iter().flatten().filter(|path| **path != file.path).filter_map(|path| self.get(path))
    }

    /// The files that a rule's globs match. `None` if it has none, or the paths are not known.
    pub fn matching<'a>(&'a self, rule: &'a File) -> Option<impl Iterator<Item = &'a str>> {
        let (style, globs) = rule.effective().grants.globs.as_ref()?;
        let matching: BTreeSet<&str> = self.paths()?.search().matching(*style, project_of(rule), globs)?.collect();
        Some(matching.into_iter())
    }

    pub fn matches_any(&self, rule: &File) -> Option<bool> {
        let (style, globs) = rule.effective().grants.globs.as_ref()?;
        self.paths()?.search().matches_any(*style, project_of(rule), globs)
    }
}

/// A skill also answers to its folder's name, and a command, or an agent without a name, to its file's.
fn names_of(file: &File) -> Vec<(Kind, &str)> {
    let mut names: Vec<_> = file.defined_entries().map(|(kind, entry)| (kind, entry.key.as_str())).collect();
    let kind = file.kind();
    if matches!(kind, Kind::Agent | Kind::Skill | Kind::Command) {
        names.extend(file.name().map(|name| (kind, name)));
        if kind != Kind::Agent || file.name().is_none() {
            names.push((kind, name_by_place(&file.path)));
        }
    }
    names.retain(|(_, name)| !name.is_empty());
    names
}

fn identity_of(file: &File) -> Option<String> {
    if file.kind() != Kind::Agent || file.effective().loads != Some(true) {
        return None;
    }
    Some([file.profile().id, file.scope(), file.name()?].join("\0"))
}
