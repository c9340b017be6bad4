//! What one file says about tasks.

use crate::text::Span;

#[derive(Debug, Default)]
pub struct Manifest {
    /// Where the name of each task is written.
    pub tasks: Vec<Span>,
    /// Names with `*` for the parts that only the runner can tell.
    pub patterns: Vec<String>,
    /// Other files whose tasks count as its own, relative to its folder.
    pub includes: Vec<String>,
    /// The name of its package.
    pub package: Option<String>,
}

impl Manifest {
    /// For a file that may define any task.
    pub fn allow_any(&mut self) {
        self.patterns.push("*".into());
    }
}
