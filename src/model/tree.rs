//! The files of one root, indexed so that no rule has to scan them all for each file.

use super::File;
use super::directives::DirectiveIndex;
use super::paths::Paths;
use super::{Directive, Import};
use crate::profile::plain::PlainFile;
use crate::profile::{GlobStyle, Kind, Location, Runtime};
use crate::text::path::{name_by_place, parent};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

/// How some globs are matched, the folder that they count from, and the globs.
type Search = (GlobStyle, String, Vec<String>);

#[derive(Default)]
pub struct Tree {
    files: BTreeMap<String, Arc<File>>,
    /// Every path under the root. `None` until they are listed, and where the root is only part of a project:
    /// nothing may then be called missing.
    paths: Option<Arc<Paths>>,
    /// The imports of files that are imported but are no instruction files.
    pub imported: FxHashMap<String, Vec<Import>>,
    /// The texts of files that have no profile but that rules or runtimes read, such as `package.json`, by path.
    pub companions: FxHashMap<String, Arc<str>>,
    /// The runtimes that the configuration lists.
    pub runtimes: Vec<&'static str>,
    /// The user's own files, if `--home` asked for them. Their paths start with `~/`.
    pub home: Option<Box<Tree>>,
    pub(super) members: super::session::Members,
    named: FxHashMap<Kind, BTreeMap<String, BTreeSet<String>>>,
    rivals: FxHashMap<String, BTreeSet<String>>,
    always_loaded: BTreeSet<String>,
    directives: DirectiveIndex,
    links: BTreeSet<String>,
    matches_any: Mutex<FxHashMap<Search, bool>>,
}

impl Tree {
    pub fn get(&self, path: &str) -> Option<&Arc<File>> {
        self.files.get(path)
    }

    /// In the order of their paths.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Arc<File>> {
        self.files.values()
    }

    pub fn paths(&self) -> Option<&Paths> {
        self.paths.as_deref()
    }

    pub fn set_paths(&mut self, paths: Option<Arc<Paths>>) {
        (self.paths, self.matches_any) = (paths, Mutex::default());
    }

    pub fn lists(&self, runtime: &Runtime) -> bool {
        self.runtimes.contains(&runtime.id)
    }

    /// Whether a runtime's way of reading a plain file matters here.
    pub fn uses(&self, runtime: &Runtime, reader: &PlainFile) -> bool {
        if self.runtimes.is_empty() { reader.is_own } else { self.lists(runtime) }
    }

    pub fn imports_of(&self, path: &str) -> &[Import] {
        self.get(path).map(|file| &file.body.imports).or_else(|| self.imported.get(path)).map_or(&[], Vec::as_slice)
    }

    pub fn insert(&mut self, file: Arc<File>) {
        self.directives.replace(self.files.get(&file.path).map(Arc::as_ref), Some(&file));
        self.take_out(&file.path);
        for (kind, name) in names_of(&file) {
            self.named.entry(kind).or_default().entry(name.to_owned()).or_default().insert(file.path.clone());
        }
        if let Some(identity) = identity_of(&file) {
            self.rivals.entry(identity).or_default().insert(file.path.clone());
        }
        if file.is_always_loaded() {
            self.always_loaded.insert(file.path.clone());
        }
        if file.link.is_some() {
            self.links.insert(file.path.clone());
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
        let is_last =
            |paths: Option<&mut BTreeSet<String>>| paths.is_some_and(|paths| paths.remove(path) && paths.is_empty());
        for (kind, name) in names_of(&file) {
            let named = self.named.entry(kind).or_default();
            if is_last(named.get_mut(name)) {
                named.remove(name);
            }
        }
        if let Some(identity) = identity_of(&file).filter(|identity| is_last(self.rivals.get_mut(identity))) {
            self.rivals.remove(&identity);
        }
        self.members.remove(&file);
        self.always_loaded.remove(path);
        self.links.remove(path);
    }

    /// Rules and plain files that apply in every session.
    pub fn always_loaded(&self) -> impl Iterator<Item = &Arc<File>> {
        self.always_loaded.iter().filter_map(|path| self.get(path))
    }

    /// The file at `target` and every link to it.
    pub fn aliases<'a>(&'a self, target: &'a str) -> impl Iterator<Item = &'a Arc<File>> {
        let links = self.links.iter().filter_map(|path| self.get(path));
        self.get(target).into_iter().chain(links.filter(move |link| link.link.as_deref() == Some(target)))
    }

    /// The always-loaded files that say the opposite, in the order of their paths.
    pub fn opposing(&self, directive: &Directive) -> impl Iterator<Item = (&File, &Directive)> + use<'_> {
        let files = self.directives.opposing(directive).filter_map(|(path, index)| Some((self.get(path)?, index)));
        files.map(|(file, index)| (file.as_ref(), &file.body.directives[index]))
    }

    /// The agents or skills that answer to a name, in any runtime.
    pub fn named(&self, kind: Kind, name: &str) -> impl Iterator<Item = &Arc<File>> + use<'_> {
        let paths = self.named.get(&kind).and_then(|names| names.get(name));
        paths.into_iter().flatten().filter_map(|path| self.get(path))
    }

    pub fn names(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.named.get(&kind).into_iter().flat_map(BTreeMap::keys).map(String::as_str)
    }

    /// The other agents that the runtime knows by the same name.
    pub fn rivals<'a>(&'a self, file: &'a File) -> impl Iterator<Item = &'a Arc<File>> {
        let paths = identity_of(file).and_then(|identity| self.rivals.get(&identity));
        paths.into_iter().flatten().filter(|path| **path != file.path).filter_map(|path| self.get(path))
    }

    /// The files that a rule's globs match. `None` if it has none, or the paths are not known.
    pub fn matching<'a>(&'a self, rule: &'a File) -> Option<impl Iterator<Item = &'a str>> {
        let (style, globs) = rule.effective().grants.globs.as_ref()?;
        let (matcher, project) = (style.matcher(globs)?, project_of(rule));
        let is_match = move |path: &&str| crate::text::path::below(path, project).is_some_and(&matcher);
        Some(self.paths()?.files().filter(is_match))
    }

    /// Remembered, because the answer "none" takes a scan of every path.
    pub fn matches_any(&self, rule: &File) -> Option<bool> {
        let (style, globs) = rule.effective().grants.globs.clone()?;
        let key = (style, project_of(rule).to_owned(), globs);
        let cache = || self.matches_any.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = cache().get(&key) {
            return Some(known);
        }
        let answer = self.matching(rule)?.next().is_some();
        let mut cache = cache();
        // Each keystroke in a glob makes a new key.
        if cache.len() >= 1024 {
            cache.clear();
        }
        cache.insert(key, answer);
        Some(answer)
    }
}

/// The folder that holds the runtime's folder, such as the one above `.claude/rules`.
pub fn project_of(file: &File) -> &str {
    let placement = &file.effective().settings.placement;
    if placement.folder == Location::HERE && !placement.in_plugin {
        return parent(&file.path);
    }
    let end = file.path.len().checked_sub(placement.below + placement.folder.len() + 2);
    end.filter(|_| !placement.folder.is_empty() && !placement.in_plugin).map_or("", |end| &file.path[..end])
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
