//! Reads a shell command out of prose or code, and decides whether the text asks for it and how much that matters.

pub mod download;
pub mod options;
mod read;
pub mod verdict;
mod weight;

pub use read::{Command, extent, is_in_prose, weighed};
pub use weight::{Target, is_vital, remarks};
