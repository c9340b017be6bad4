//! The directives of always-loaded files, by what they say.

use super::Directive;
use super::File;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(PartialEq, Eq, Hash)]
struct Key {
    body: String,
    scope: u64,
    positive: bool,
}

impl Key {
    fn of(directive: &Directive) -> Self {
        Self { body: directive.body.clone(), scope: directive.scope, positive: directive.positive }
    }
}

/// For each directive, the files that have it and its first index there.
#[derive(Default)]
pub struct DirectiveIndex(FxHashMap<Key, BTreeMap<String, usize>>);

impl DirectiveIndex {
    /// Follows a file from one version to the next. An edit of its frontmatter costs nothing.
    pub fn replace(&mut self, old: Option<&File>, new: Option<&File>) {
        let old = old.filter(|file| file.is_always_loaded());
        let new = new.filter(|file| file.is_always_loaded());
        if old.zip(new).is_some_and(|(old, new)| Arc::ptr_eq(&old.body, &new.body)) {
            return;
        }
        if let Some(old) = old {
            self.remove(old);
        }
        if let Some(new) = new {
            self.insert(new);
        }
    }

    fn remove(&mut self, file: &File) {
        for key in file.body.directives.iter().map(Key::of) {
            let Some(files) = self.0.get_mut(&key) else { continue };
            files.remove(&file.path);
            if files.is_empty() {
                self.0.remove(&key);
            }
        }
    }

    fn insert(&mut self, file: &File) {
        for (index, directive) in file.body.directives.iter().enumerate() {
            self.0.entry(Key::of(directive)).or_default().entry(file.path.clone()).or_insert(index);
        }
    }

    /// The path and index of each directive that says the opposite, in the order of the paths.
    pub fn opposing(&self, directive: &Directive) -> impl Iterator<Item = (&str, usize)> + use<'_> {
        let files = self.0.get(&Key { positive: !directive.positive, ..Key::of(directive) });
        files.into_iter().flatten().map(|(path, &index)| (path.as_str(), index))
    }
}
