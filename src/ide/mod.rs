//! Editor features, in byte offsets and free of protocol types. All of them read the profiles that the rules read.

pub mod actions;
pub mod completion;
mod cursor;
pub mod hints;
pub mod hover;
pub mod inventory;
pub mod names;
pub mod navigation;
pub mod starter;
pub mod symbols;

use crate::analysis::policy::Policy;
use crate::model::{File, Tree};

/// An open file in its tree.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub file: &'a File,
    pub tree: &'a Tree,
    pub policy: &'a Policy,
}

/// Runs a feature at the `$0` in a fixture.
#[cfg(test)]
pub fn at_cursor<T>(case: crate::testing::Case, feature: impl FnOnce(View, usize) -> T) -> T {
    let (path, offset, text) = (case.path.clone(), case.text().find("$0").unwrap_or(0), case.text().replace("$0", ""));
    let (project, policy) = case.and(&path, &text).load();
    feature(View { file: project.tree.get(&path).unwrap(), tree: &project.tree, policy: &policy }, offset)
}
