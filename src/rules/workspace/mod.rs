//! Rules that need a whole file, or the files around it.

mod accidental_command;
pub mod broken_import;
mod context_size;
mod contradiction;
pub mod dead_command;
pub mod dead_path;
mod dead_pattern;
mod duplicate_name;
mod duplication;
mod empty_instructions;
mod missing_h1;
mod missing_reference;
mod no_agents_md;
mod no_config;
pub mod out_of_place;
pub mod read_only_claim;
mod sent_twice;
mod shadowed_instructions;
mod size_limit;
mod skipped_preload;
mod substituted_argument;
mod template_slot;
mod unmatched_globs;
pub mod unread_file;
mod unscoped_import;
mod unvisited;

use crate::finding::{Finding, Rule};
use crate::model::{File, Tree};

/// Runs on each keystroke, so it looks other files up and never scans them all. Spans are the whole file's.
type FileCheck = fn(&File, &Tree) -> Vec<Finding>;
/// Runs once for a report. Its findings have no path.
type TreeCheck = fn(&Tree) -> Vec<Finding>;

static FILE_CHECKS: &[(&Rule, FileCheck)] = &[
    (&unread_file::RULE, unread_file::check),
    (&missing_h1::RULE, missing_h1::check),
    (&read_only_claim::RULE, read_only_claim::check),
    (&template_slot::RULE, template_slot::check),
    (&substituted_argument::RULE, substituted_argument::check),
    (&accidental_command::RULE, accidental_command::check),
    (&skipped_preload::RULE, skipped_preload::check),
    (&duplicate_name::RULE, duplicate_name::check),
    (&missing_reference::RULE, missing_reference::check),
    (&unmatched_globs::RULE, unmatched_globs::check),
    (&size_limit::RULE, size_limit::check),
    (&broken_import::RULE, broken_import::check),
    (&unscoped_import::RULE, unscoped_import::check),
    (&sent_twice::RULE, sent_twice::check),
    (&dead_pattern::RULE, dead_pattern::check),
    (&shadowed_instructions::RULE, shadowed_instructions::check),
    (&dead_path::RULE, dead_path::check),
    (&dead_command::RULE, dead_command::check),
    (&contradiction::RULE, contradiction::check),
    (&context_size::LARGE, context_size::check),
    (&empty_instructions::RULE, empty_instructions::check),
];

static TREE_CHECKS: &[(&Rule, TreeCheck)] = &[
    (&duplication::SOME, duplication::check),
    (&no_agents_md::RULE, no_agents_md::check),
    (&no_config::RULE, no_config::check),
];

/// The worse grades of rules above, which the same checks report.
static GRADES: [&Rule; 2] = [&context_size::TOO_LARGE, &duplication::HIGH];

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    FILE_CHECKS.iter().map(|(rule, _)| *rule).chain(TREE_CHECKS.iter().map(|(rule, _)| *rule)).chain(GRADES)
}

pub fn file_findings(file: &File, tree: &Tree) -> Vec<Finding> {
    let mut findings: Vec<Finding> = FILE_CHECKS.iter().flat_map(|(_, check)| check(file, tree)).collect();
    out_of_place::weigh(&mut findings, file, tree);
    findings
}

pub fn tree_findings(tree: &Tree) -> Vec<Finding> {
    TREE_CHECKS.iter().flat_map(|(_, check)| check(tree)).collect()
}

/// What every rule here needs.
mod prelude {
    pub use crate::finding::{Finding, Fix, Rule, Severity};
    pub use crate::model::{File, Tree};
    pub use crate::profile::Kind;
    pub use crate::text::{Edit, Span, code};
}
