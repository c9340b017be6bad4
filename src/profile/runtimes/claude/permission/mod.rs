//! How Claude Code decides a call.

mod matcher;
mod rule;

pub use matcher::matcher_tools;
pub use rule::{Rule, Void, VoidKind};
