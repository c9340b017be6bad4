//! Rules on how a file differs from its earlier self. Only `diff` and `compare` run them, and none is scored.

pub mod directive_polarity_flip;
mod entry;
pub mod instruction_file_removed;
pub mod permission_widened;
pub mod prohibition_removed;
pub mod wording;

pub use entry::{Affected, Cause, Line, PlanEntry, Risk};

use super::prose::redact;
use crate::finding::Rule;
use crate::model::File;
use crate::text::{Span, code, prefix};

pub static RULES: [&Rule; 4] = [
    &permission_widened::RULE,
    &instruction_file_removed::RULE,
    &directive_polarity_flip::RULE,
    &prohibition_removed::RULE,
];

/// Enough to hold the whole of any secret that starts in the part that `code` keeps.
const QUOTED_BYTES: usize = 4096;

/// Secrets are masked first, because one that is cut short is no longer recognised.
fn quoted(text: &str) -> String {
    code(&redact(prefix(text, QUOTED_BYTES)))
}

fn quoted_from_body(file: &File, span: Span) -> String {
    quoted(span.of(file.body_text()))
}
