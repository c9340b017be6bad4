//! Every question about permissions is a call put to one function, `Permissions::decide`.
//!
//! A runtime supplies its `Steps`. The inventory, the safety of fixes, the policy and the gate are written on top.

mod actor;
mod answer;
mod call;
mod candidates;
pub mod change;
mod compare;
mod compare_standing;
mod hook_reach;
mod pattern;
mod samples;
mod standing;

pub use actor::{Permissions, Steps};
pub use answer::{Answer, Because, Decision, Place};
pub use call::Call;
pub use candidates::{Candidate, Fillers, MAX_OVERLAPS, instances, overlaps};
pub(crate) use candidates::{filled, reading_commands};
pub use change::{Change, Direction, Matter, State};
pub use compare::Comparer;
pub use pattern::{covers, wildcard_matches};
pub(crate) use samples::{glob_samples, wildcard_samples};
pub use standing::{Guard, Launch, LaunchKind, Level};
