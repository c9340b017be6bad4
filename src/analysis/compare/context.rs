//! How much text each runtime loads in every session, where a change alters that.

use super::sides::Sides;
use crate::model::{Session, Tree};
use crate::profile::Runtime;
use std::fmt;

pub struct ContextChange {
    pub runtime: &'static Runtime,
    /// Estimated tokens.
    pub before: usize,
    pub after: usize,
}

pub fn compare(trees: Sides<&Tree>) -> Vec<ContextChange> {
    let mut runtimes: Vec<&Runtime> =
        trees.after.root_sessions().chain(trees.before.root_sessions()).map(|session| session.runtime).collect();
    runtimes.sort_by_key(|runtime| runtime.id);
    runtimes.dedup_by_key(|runtime| runtime.id);
    let changes = runtimes.into_iter().map(|runtime| {
        let tokens = |tree| Session { tree, runtime, project: "" }.always_loaded_tokens();
        ContextChange { runtime, before: tokens(trees.before), after: tokens(trees.after) }
    });
    changes.filter(|change| change.before != change.after).collect()
}

impl fmt::Display for ContextChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, sign) = (self.runtime.name, if self.after > self.before { '+' } else { '-' });
        write!(f, "{name}: about {} → {} tokens ({sign}{})", self.before, self.after, self.after.abs_diff(self.before))
    }
}
