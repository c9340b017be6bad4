//! A repository, read through Git's plumbing. Nothing is written or fetched, and no hook or filter runs.

mod blobs;
mod checked_out;
mod command;
mod commit;
mod history;
mod index;
mod log;
mod repository;
mod snapshot;
mod work_tree;

pub use history::{History, Step};
pub use repository::Repository;
pub use snapshot::Snapshot;
