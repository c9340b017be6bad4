//! The tasks of one manifest, together with all that it includes.

use super::body::Runner;
use super::paths::Paths;
use crate::syntax::tasks::{Manifest, read_justfile, read_makefile, read_package};
use crate::text::Span;
use crate::text::path::{join, parent};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};
use wildmatch::WildMatch;

const MOST_INCLUDES: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub name: String,
    /// The file that defines it, which is one of `Tree::companions`.
    pub path: String,
    pub span: Span,
}

#[derive(Default)]
pub struct TaskList {
    pub tasks: Vec<Task>,
    pub patterns: Vec<WildMatch>,
    pub package: Option<String>,
    /// The files of it whose texts are not known.
    pub unread: Vec<String>,
}

impl TaskList {
    pub fn read(manifest: &str, runner: Runner, texts: &FxHashMap<String, Arc<str>>, paths: &Paths) -> Self {
        let (mut list, mut files) = (Self::default(), vec![manifest.to_owned()]);
        let mut next = 0;
        while let Some(path) = files.get(next).cloned() {
            next += 1;
            let Some(text) = texts.get(&path) else {
                list.unread.push(path);
                continue;
            };
            // A blank file is a placeholder, and says nothing of what its tasks will be.
            if text.trim().is_empty() && path == manifest {
                list.patterns.push(WildMatch::new("*"));
            }
            let Manifest { tasks, patterns, includes, package } = match runner {
                Runner::Package => read_package(text),
                Runner::Make => read_makefile(text),
                Runner::Just => read_justfile(text),
            };
            let task = |span: Span| Task { name: unescaped(span.of(text)), path: path.clone(), span };
            list.tasks.extend(tasks.into_iter().map(task));
            list.patterns.extend(patterns.iter().map(|pattern| WildMatch::new(&unescaped(pattern))));
            list.package = package;
            if runner == Runner::Package {
                list.patterns.extend(npms_own_scripts(&path, paths).map(WildMatch::new));
            }
            // Make counts from where it runs, and just from the file that imports.
            let base = parent(if runner == Runner::Make { manifest } else { &path });
            for include in includes {
                match join(base, &include) {
                    Some(file) if files.contains(&file) => {}
                    Some(file) if paths.is_file(&file) && files.len() < MOST_INCLUDES => files.push(file),
                    _ => list.patterns.push(WildMatch::new("*")),
                }
            }
        }
        list
    }
}

fn npms_own_scripts(manifest: &str, paths: &Paths) -> impl Iterator<Item = &'static str> {
    let has_server = join(parent(manifest), "server.js").is_some_and(|server| paths.is_file(&server));
    has_server.then_some("start").into_iter().chain(["env"])
}

/// A Makefile writes `db\:seed` for the target `db:seed`.
fn unescaped(name: &str) -> String {
    name.replace("\\:", ":")
}

/// Thousands of files may name the tasks of one manifest, so it is parsed once.
#[derive(Default)]
pub struct TaskLists(Mutex<FxHashMap<String, Arc<TaskList>>>);

impl TaskLists {
    pub fn get_or_read(&self, manifest: &str, read: impl FnOnce() -> TaskList) -> Arc<TaskList> {
        let mut lists = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(list) = lists.get(manifest) {
            return list.clone();
        }
        let list = Arc::new(read());
        if list.unread.is_empty() {
            lists.insert(manifest.to_owned(), list.clone());
        }
        list
    }
}
