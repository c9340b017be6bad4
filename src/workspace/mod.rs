//! All file access: finding the root, listing and reading it, its configuration, and writing fixes.

pub mod config;
mod disk;
mod error;
pub mod git;
pub mod home;
mod legacy;
mod project;
mod prune;
mod scope;
mod source;
pub mod write;

pub use disk::Disk;
pub use error::{Error, Unsafe};
pub use project::{Cache, Options, Project};
pub use scope::Scope;
pub use source::{Content, Entry, EntryKind, Listing, Source};
