//! How Claude Code decides a call. `decide/` holds its steps, in its own order.

mod actors;
mod decide;
mod location;
mod matcher;
mod nodes;
mod rule;
mod rule_set;
mod setup;
mod standing;
#[cfg(test)]
mod tests;

pub use actors::actors;
pub use location::SHARED_MEMORY;
pub use matcher::{is_list_of_names, matcher_tools};
pub use rule::{Rule, Void, VoidKind, around_stray_colon};
