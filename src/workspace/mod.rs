//! All file access: finding the root, listing and reading it, its configuration, and writing fixes.

pub mod config;
pub mod context;
mod discovery;
mod disk;
pub mod edited;
mod error;
pub mod git;
pub mod home;
mod legacy;
mod links;
mod project;
mod prune;
mod reader;
mod scope;
mod source;
mod vendored;
mod walk;
pub mod write;

pub use discovery::Discovery;
pub use disk::Disk;
pub use error::{Error, Unsafe};
pub use project::{Options, Project};
pub use reader::Cache;
pub use scope::Scope;
pub use source::{Content, DirEntry, EntryKind, Listing, Source, Stamp};
