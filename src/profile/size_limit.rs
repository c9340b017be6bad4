//! Where a runtime stops reading a text.

use super::Evidence;
use crate::syntax::fence::Fences;
use crate::text::prefix;

#[derive(Debug)]
pub struct SizeLimit {
    pub max: usize,
    pub counts_bytes: bool,
    pub counts_frontmatter: bool,
    pub evidence: &'static Evidence,
}

impl SizeLimit {
    /// The offset of the first byte that is not read.
    pub fn cuts_at(&self, text: &str) -> Option<usize> {
        if text.len() <= self.max {
            return None;
        }
        let start = match Fences::find(text) {
            Some(fences) if !self.counts_frontmatter => fences.body_start,
            _ => 0,
        };
        let counted = &text[start..];
        let kept =
            if self.counts_bytes { prefix(counted, self.max).len() } else { counted.char_indices().nth(self.max)?.0 };
        if kept < counted.len() { Some(start + kept) } else { None }
    }

    pub fn describe(&self) -> String {
        format!("its limit is {} {}", self.max, if self.counts_bytes { "bytes" } else { "characters" })
    }
}
