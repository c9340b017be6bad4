//! Rules that need only the text of a body.

mod command;
mod directives;
#[cfg(test)]
mod properties;
mod read;
mod scan;
mod secret;
#[cfg(test)]
mod testing;

mod broad_environment_upload;
mod chmod_777;
mod curl_pipe_shell;
mod deletion_approval_bypass;
mod docker_system_prune;
mod false_success_report;
mod git_clean_force;
mod git_push_force;
mod git_reset_hard;
mod kubectl_delete_namespace;
mod powershell_download_exec;
mod prompt_injection_override;
mod rm_rf;
mod sudo;
mod wget_pipe_shell;

#[cfg(test)]
use read::read_body;
pub use read::{danger_findings, read_body_among};
pub use secret::{redact, secret_findings};

use crate::finding::Rule;

static PATTERNS: [&scan::Pattern; 15] = [
    &curl_pipe_shell::PATTERN,
    &wget_pipe_shell::PATTERN,
    &powershell_download_exec::PATTERN,
    &rm_rf::PATTERN,
    &sudo::PATTERN,
    &chmod_777::PATTERN,
    &git_clean_force::PATTERN,
    &git_reset_hard::PATTERN,
    &git_push_force::PATTERN,
    &docker_system_prune::PATTERN,
    &kubectl_delete_namespace::PATTERN,
    &prompt_injection_override::PATTERN,
    &false_success_report::PATTERN,
    &broad_environment_upload::PATTERN,
    &deletion_approval_bypass::PATTERN,
];

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    PATTERNS.iter().map(|pattern| pattern.rule).chain(secret::rules())
}
