//! What a runtime sees: files, the tree that holds them, and sessions in it. Rules, the gate and the editor ask here.

mod body;
mod directives;
mod file;
mod paths;
mod session;
pub mod tasks;
mod tree;

pub use body::{Body, Diagram, Directive, Expectation, Import, Invocation, Reference, ReferenceKind, Runner, is_usual};
pub use file::{File, Head};
pub use paths::Paths;
pub use session::{Answers, Definition, Mention, Roster, Session};
pub use tree::{Tree, project_of};
