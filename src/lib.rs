//! Shows what coding-agent instruction files really permit.
//!
//! The commands and their JSON are the interface. This crate offers only the program's entry point.

mod analysis;
mod cli;
mod effective;
mod finding;
#[cfg(fuzzing)]
pub mod fuzzing;
mod ide;
mod lsp;
mod model;
mod permission;
mod profile;
#[cfg(test)]
mod properties;
#[cfg(test)]
#[allow(clippy::unwrap_used)]
mod recorded_decisions;
mod report;
mod rules;
mod syntax;
#[cfg(any(test, fuzzing))]
#[cfg_attr(fuzzing, allow(dead_code))]
#[allow(clippy::unwrap_used)]
mod testing;
mod text;
mod workspace;

/// Runs `agentmd` with the arguments of the process.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
