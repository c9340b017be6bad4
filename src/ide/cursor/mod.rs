//! Where among a file's keys the cursor is, in any format and in half-typed text.

mod data;
mod slots;
mod yaml;

pub use slots::{Cursor, KeySlot, ValueSlot};

use crate::model::File;
use crate::text::{Span, line_around};

/// `None` in the body, and in a comment.
pub fn in_file(file: &File, offset: usize) -> Option<Cursor> {
    let (text, meant) = (file.text.as_str(), &file.head.meant);
    if file.is_data() {
        return data::cursor(text, meant.format, offset);
    }
    let fences = meant.fences?;
    let line = line_around(text, offset);
    let is_before_end = match fences.close {
        Some(close) => line.start < close.start,
        None => text.get(fences.yaml.end..line.start).is_none_or(|between| between.trim().is_empty()),
    };
    if !is_before_end || offset < fences.yaml.start || line.start == fences.open.start {
        return None;
    }
    yaml::cursor(text, fences.yaml, offset)
}

/// For a text that is all YAML.
pub fn in_yaml(text: &str, offset: usize) -> Option<Cursor> {
    yaml::cursor(text, Span::new(0, text.len()), offset)
}
