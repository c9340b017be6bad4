//! What the targets in `fuzz/` assert. It lives here because all that it exercises is private.

mod file;
mod frames;
mod settings;
mod syntax;

pub use file::file;
pub use frames::frames;
pub use settings::{command_line, rule};
pub use syntax::{data, frontmatter, shell};

use crate::text::Span;

#[track_caller]
fn assert_in(text: &str, span: Span) {
    assert!(text.get(span.start..span.end).is_some(), "{span:?} is no slice of {text:?}");
}
