//! The directives of always-loaded files, by what they say.

use super::Directive;
use super::File;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The body, the scope, and whether it is required.
type Key = (String, u64, bool);

/// For each directive, the files that have it and its first index there.
#[derive(Default)]
pub struct DirectiveIndex(FxHashMap<Key, BTreeMap<String, usize>>);

impl DirectiveIndex {
    /// Follows a file from one version to the next. An edit of its frontmatter costs nothing.
    pub fn replace(&mut self, old: Option<&File>, new: Option<&File>) {
        let [old, new] = [old, new].map(|file| file.filter(|file| file.is_always_loaded()));
        if old.zip(new).is_some_and(|(old, new)| Arc::ptr_eq(&old.body, &new.body)) {
            return;
        }
        for (path, _, key) in entries(old) {
            if self.0.get_mut(&key).is_some_and(|files| files.remove(path).is_some() && files.is_empty()) {
                self.0.remove(&key);
            }
        }
        for (path, index, key) in entries(new) {
            self.0.entry(key).or_default().entry(path.to_owned()).or_insert(index);
        }
    }

    /// The path and index of each directive that says the opposite, in the order of the paths.
    pub fn opposing(&self, directive: &Directive) -> impl Iterator<Item = (&str, usize)> + use<'_> {
        let files = self.0.get(&(directive.body.clone(), directive.scope, !directive.positive));
        files.into_iter().flatten().map(|(path, &index)| (path.as_str(), index))
    }
}

fn entries(file: Option<&File>) -> impl Iterator<Item = (&str, usize, Key)> {
    file.into_iter().flat_map(|file| {
        let keys = file.body.directives.iter().map(|it| (it.body.clone(), it.scope, it.positive));
        keys.enumerate().map(|(index, key)| (file.path.as_str(), index, key))
    })
}
