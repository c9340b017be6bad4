//! The scripts, targets and recipes that the commands of a file can run.

use super::body::{Invocation, Runner, RunsIn};
use super::file::File;
use super::paths::Paths;
pub use super::task_list::Task;
use super::task_list::TaskList;
use super::tree::Tree;
use crate::text::path::{ancestors, file_name, join, parent};
use std::sync::Arc;

/// In a tree with more manifests than this, a task that the nearest one lacks is not looked for.
const MOST_MANIFESTS: usize = 300;

#[derive(Debug, PartialEq)]
pub enum Lookup {
    Found(Task),
    /// No manifest that the command could mean has it. This is the likeliest of them.
    Missing(String),
    /// It depends on these files, which have not been read.
    Needs(Vec<String>),
    Unknown,
}

pub fn definition(tree: &Tree, file: &File, invocation: &Invocation) -> Option<Task> {
    match Tasks::new(tree, tree.paths()?).look_up(&file.path, invocation) {
        Lookup::Found(task) => Some(task),
        _ => None,
    }
}

/// The tasks of the manifest that is nearest to the file.
pub fn available(tree: &Tree, file: &File, runner: Runner) -> Vec<Task> {
    let Some(paths) = tree.paths() else { return Vec::new() };
    let nearest = ancestors(&file.path).find_map(|folder| manifest_in(folder, runner, paths));
    nearest.map_or(Vec::new(), |path| Tasks::new(tree, paths).of(&path, runner).tasks.clone())
}

/// The manifests of every runner in the folders above a file.
pub fn manifests_above(path: &str, paths: &Paths) -> Vec<String> {
    let runners = [Runner::Package, Runner::Make, Runner::Just];
    ancestors(path).flat_map(|folder| runners.map(|runner| manifest_in(folder, runner, paths))).flatten().collect()
}

fn manifest_names(runner: Runner) -> &'static [&'static str] {
    match runner {
        Runner::Package => &["package.json", "package.json5", "package.yaml"],
        Runner::Make => &["GNUmakefile", "makefile", "Makefile"],
        Runner::Just => &["justfile", "Justfile", ".justfile"],
    }
}

fn manifest_in(folder: &str, runner: Runner, paths: &Paths) -> Option<String> {
    let mut candidates = manifest_names(runner).iter().filter_map(|name| join(folder, name));
    candidates.find(|path| paths.is_file(path) && is_in_use(path, paths))
}

/// Only pnpm reads the other forms of `package.json`. Without it, a `package.yaml` is likely Haskell's.
fn is_in_use(manifest: &str, paths: &Paths) -> bool {
    let needs_pnpm = matches!(file_name(manifest), "package.json5" | "package.yaml");
    !needs_pnpm || ["pnpm-lock.yaml", "pnpm-workspace.yaml"].iter().any(|name| paths.ending_with(name).next().is_some())
}

/// Looks tasks up.
pub struct Tasks<'a> {
    tree: &'a Tree,
    paths: &'a Paths,
}

impl<'a> Tasks<'a> {
    pub fn new(tree: &'a Tree, paths: &'a Paths) -> Self {
        Self { tree, paths }
    }

    /// For a command in the file at `from`.
    pub fn look_up(&self, from: &str, invocation: &Invocation) -> Lookup {
        let (paths, runner) = (self.paths, invocation.runner);
        let manifest_at = |folder: &str| {
            ancestors(from).filter_map(|base| join(base, folder)).find_map(|folder| manifest_in(&folder, runner, paths))
        };
        let likeliest = match &invocation.place {
            RunsIn::Unsaid => manifest_at(""),
            RunsIn::Folder(folder) | RunsIn::After(folder) => {
                let Some(manifest) = manifest_at(folder) else { return Lookup::Unknown };
                Some(manifest)
            }
            RunsIn::Package(package) => return self.look_in_package(package, invocation),
            RunsIn::Elsewhere => return Lookup::Unknown,
        };
        let lookup = self.look_in(likeliest.as_slice(), invocation);
        let is_settled = match lookup {
            Lookup::Missing(_) => matches!(invocation.place, RunsIn::Folder(_)),
            _ => likeliest.is_some(),
        };
        if is_settled {
            return lookup;
        }
        // The text may say in words, or by a heading, that the command is for another package.
        let Some(others) = self.all_manifests(runner) else { return Lookup::Unknown };
        match self.look_in(&others, invocation) {
            Lookup::Missing(_) if likeliest.is_some() => lookup,
            elsewhere => elsewhere,
        }
    }

    fn all_manifests(&self, runner: Runner) -> Option<Vec<String>> {
        let all = manifest_names(runner).iter().flat_map(|name| self.paths.ending_with(name));
        let all = all.filter(|path| is_in_use(path, self.paths));
        let mut all: Vec<String> = all.take(MOST_MANIFESTS + 1).map(str::to_owned).collect();
        all.sort_by_key(|path| (path.matches('/').count(), path.len()));
        if all.len() > MOST_MANIFESTS { None } else { Some(all) }
    }

    fn look_in_package(&self, package: &str, invocation: &Invocation) -> Lookup {
        let Some(mut manifests) = self.all_manifests(Runner::Package) else { return Lookup::Unknown };
        manifests.retain(|path| {
            let list = self.of(path, Runner::Package);
            let name = list.package.as_deref().unwrap_or_default();
            let is_named = name == package || name.split_once('/').is_some_and(|(_, unscoped)| unscoped == package);
            is_named || parent(path) == package.trim_start_matches("./") || !list.unread.is_empty()
        });
        self.look_in(&manifests, invocation)
    }

    fn look_in(&self, manifests: &[String], invocation: &Invocation) -> Lookup {
        let (mut unread, mut may_be_computed) = (Vec::new(), false);
        for path in manifests {
            let list = self.of(path, invocation.runner);
            // A Makefile names a target as phony before it gives the rule.
            if let Some(task) = list.tasks.iter().rfind(|task| task.name == invocation.name) {
                return Lookup::Found(task.clone());
            }
            may_be_computed |= list.patterns.iter().any(|pattern| pattern.matches(&invocation.name));
            unread.extend(list.unread.iter().cloned());
        }
        match manifests.first() {
            Some(_) if may_be_computed => Lookup::Unknown,
            Some(likeliest) if invocation.runner == Runner::Make && self.needs_no_rule(likeliest, &invocation.name) => {
                Lookup::Unknown
            }
            Some(_) if !unread.is_empty() => Lookup::Needs(unread),
            Some(likeliest) => Lookup::Missing(likeliest.clone()),
            None => Lookup::Unknown,
        }
    }

    /// Make builds `a` from `a.c` by itself.
    fn needs_no_rule(&self, makefile: &str, target: &str) -> bool {
        let Some(stem) = join(parent(makefile), target) else { return false };
        let mut sources = ["c", "cc", "cpp", "s", "f"].iter().map(|ending| format!("{stem}.{ending}"));
        sources.any(|source| self.paths.is_file(&source))
    }

    pub fn of(&self, manifest: &str, runner: Runner) -> Arc<TaskList> {
        self.tree
            .task_lists
            .get_or_read(manifest, || TaskList::read(manifest, runner, &self.tree.companions, self.paths))
    }
}
