//! Editor features, in byte offsets and free of protocol types. All of them read the profiles that the rules read.

pub mod actions;
pub mod completion;
pub mod config;
mod cursor;
pub mod hints;
pub mod hover;
pub mod inventory;
pub mod lenses;
pub mod names;
pub mod navigation;
pub mod problems;
pub mod rename;
pub mod starter;
mod suppress;
pub mod symbols;

use crate::analysis::policy::Policy;
use crate::model::{File, Tree};
use std::sync::Arc;

/// A tree under its configuration.
#[derive(Clone, Copy)]
pub struct TreeView<'a> {
    pub tree: &'a Tree,
    pub policy: &'a Policy,
}

/// One file in its tree.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub file: &'a File,
    pub tree: &'a Tree,
    pub policy: &'a Policy,
}

impl<'a> TreeView<'a> {
    pub fn at(self, file: &'a File) -> View<'a> {
        View { file, tree: self.tree, policy: self.policy }
    }

    /// The file at a path or, if runtimes read its text only through links, the first of those.
    pub fn reader_of(self, path: &str) -> Option<&'a Arc<File>> {
        self.tree.aliases(path).next()
    }

    /// The text of any file that a finding or an answer can point into.
    pub fn text_of(self, path: &str) -> Option<&'a str> {
        if let Some(file) = self.reader_of(path) {
            return Some(&file.text);
        }
        let config = self.policy.sources.iter().find(|(source, _)| *source == path);
        config.map(|(_, text)| text.as_str()).or_else(|| self.tree.companions.get(path).map(AsRef::as_ref))
    }
}

/// Runs a feature at the `$0` in a fixture.
#[cfg(test)]
pub fn at_cursor<T>(case: crate::testing::Case, feature: impl FnOnce(View, usize) -> T) -> T {
    let offset = case.text().find("$0").unwrap_or(0);
    let (path, text) = (case.path.clone(), case.text().replace("$0", ""));
    let (project, policy) = case.and(&path, &text).load();
    feature(View { file: project.tree.get(&path).unwrap(), tree: &project.tree, policy: &policy }, offset)
}
