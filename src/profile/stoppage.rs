//! A runtime that does not start because of one settings file, and so makes no call at all.

use super::Applied;
use crate::permission::{Answer, Because, Decision};
use crate::text::Span;

/// The answer to every call if one of `files` is refused, or is too large to be read.
pub fn stoppage<'a, 'b: 'a>(files: impl IntoIterator<Item = &'a Applied<'b>>) -> Option<Answer> {
    let file = files.into_iter().find(|file| file.loads != Some(true))?;
    let (decision, why) = match file.loads {
        Some(_) => (Some(Decision::Deny), "the runtime refuses this file and does not start"),
        None => (None, "what this file sets is not known"),
    };
    Some(Answer { decision, because: Because { place: Some(file.place(Span::default())), why } })
}
