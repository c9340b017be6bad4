//! The commands, run as a user runs them.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod bug_reports;
mod can;
mod check;
#[path = "../common/mod.rs"]
mod common;
mod configuration;
mod context;
mod detection;
mod discovery;
mod examples;
mod fixing;
mod hook;
mod layers;
mod manual;
mod promises;
#[cfg(unix)]
mod readme;
mod references;
mod settings;
mod skill_text;
mod snapshots;
mod sources;
