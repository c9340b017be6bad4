//! Byte ranges, positions, edits and root-relative paths.

mod edit;
mod lines;
pub mod path;
mod phrase;
mod span;
pub mod spelling;
mod tokens;

pub use edit::{Edit, apply_edits};
pub use lines::{LineIndex, Position, line_around, lines, newline_of};
pub use phrase::{code, code_list, count, prefix, printable, shorten};
pub use span::Span;
pub use tokens::tokens;
