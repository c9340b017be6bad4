//! The bad and the good example on each rule's page. `tests/cli/examples.rs` runs them, and describes their form.

use crate::finding::Rule;

/// Each file of `src/rules/examples/`, under the id of its rule.
static EXAMPLES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

/// In Markdown.
pub fn of(rule: &Rule) -> &'static str {
    EXAMPLES.iter().find(|(id, _)| *id == rule.id).map_or("", |(_, example)| example.trim_end())
}
