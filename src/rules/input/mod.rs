//! Rules on what agentmd was given, rather than on what a file says.

pub mod not_instructions;
pub mod not_utf8;
pub mod stale_suppression;
pub mod unchecked_source;
pub mod unsafe_source;

use crate::finding::Rule;

pub static RULES: [&Rule; 5] =
    [&not_utf8::RULE, &not_instructions::RULE, &unsafe_source::RULE, &unchecked_source::RULE, &stale_suppression::RULE];
