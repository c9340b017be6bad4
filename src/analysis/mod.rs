//! Runs the rules over one file, a whole tree or two trees, under a policy.

pub mod compare;
pub mod config;
pub mod context;
mod file;
mod findings;
pub mod fix;
pub mod inquiry;
mod intent;
pub mod inventory;
pub mod parallel;
pub mod policy;
mod report;
mod safety;
pub mod score;
mod stakes;
pub mod summary;

pub use file::{Input, MAX_FILE_BYTES, Refusal, analyze, analyze_among, unchecked, unclaimed};
pub use findings::findings;
pub use report::{Located, Report};
