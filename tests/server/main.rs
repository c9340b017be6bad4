//! The language server, driven over stdio.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod client;
#[path = "../common/mod.rs"]
mod common;
mod editor;
mod edits;
mod features;
mod problems;
mod robustness;
mod settings;
mod view;
mod workspace;
