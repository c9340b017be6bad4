//! Where sentences begin and end.

use super::{Block, Document};
use crate::text::Span;

/// How far a sentence is followed each way, which keeps the work for each match constant.
const REACH: usize = 512;
/// A line this long may have been wrapped. A shorter one was ended on purpose.
const WRAPPED_BYTES: usize = 50;
const ABBREVIATIONS: [&str; 5] = ["e.g", "i.e", " vs", " cf", "incl"];
/// No sentence ends in one of these.
const LOOSE_ENDS: [&str; 12] =
    [",", ":", "(", " run", " use", " execute", " or", " and", " as", " to", " not", "never"];

impl Document<'_> {
    /// The sentence of `block` around `span`, without its final punctuation. A semicolon ends one too.
    pub fn sentence(&self, block: &Block, span: Span) -> Span {
        Span::new(self.sentence_start(block, span.start), self.sentence_end(block, span.end))
    }

    pub fn sentence_start(&self, block: &Block, offset: usize) -> usize {
        let reach = self.before(block, offset, REACH);
        let end = (reach.start..offset).rev().find_map(|at| Some(at + self.terminator(block, at)?));
        end.unwrap_or(reach.start)
    }

    pub fn sentence_end(&self, block: &Block, offset: usize) -> usize {
        let reach = self.after(block, offset, REACH);
        (offset..reach.end).find(|&at| self.terminator(block, at).is_some()).unwrap_or(reach.end)
    }

    /// Like `sentence_end`, but wherever its lines were wrapped. `starts_anew` tells the lines that cannot go on with it.
    pub fn unwrapped_end(&self, block: &Block, offset: usize, starts_anew: fn(&str) -> bool) -> usize {
        let reach = self.after(block, offset, REACH);
        let mut surest = self.sentence_end(block, offset);
        let mut end = surest;
        while end < reach.end && self.text[end..].starts_with(['\n', '\r']) {
            let next = self.text[end..reach.end].trim_start_matches([' ', '\t', '\r', '\n', '>']);
            if next.is_empty() || starts_anew(next) {
                return surest;
            }
            let goes_on = surest == end && !next.trim_start_matches(['*', '_']).starts_with(char::is_uppercase);
            end = self.sentence_end(block, reach.end - next.len());
            if goes_on {
                surest = end;
            }
        }
        // A line that starts with a capital belongs to it only if a full stop shows that it was still open.
        if end < block.span.end { end } else { surest }
    }

    /// At most `bytes` of `block` that end at `offset`.
    pub fn before(&self, block: &Block, offset: usize, bytes: usize) -> Span {
        let earliest = offset.saturating_sub(bytes).max(block.span.start);
        Span::new((earliest..offset).find(|&at| self.text.is_char_boundary(at)).unwrap_or(offset), offset)
    }

    /// At most `bytes` of `block` that start at `offset`.
    pub fn after(&self, block: &Block, offset: usize, bytes: usize) -> Span {
        let latest = (offset + bytes).min(block.span.end);
        Span::new(offset, (offset..=latest).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or(offset))
    }

    /// The length of the mark at `at`, if it ends a sentence.
    #[inline(always)]
    fn terminator(&self, block: &Block, at: usize) -> Option<usize> {
        let byte = self.text.as_bytes()[at];
        if (b'@'..0xE3).contains(&byte) | (byte == b' ') { None } else { self.punctuation(block, at, byte) }
    }

    fn punctuation(&self, block: &Block, at: usize, byte: u8) -> Option<usize> {
        let ends = match byte {
            b'\n' | b'\r' => block.is_code() || !self.wraps(block, at),
            b'.' | b'!' | b'?' => self.is_full_stop(at),
            b';' => true,
            0xE3 | 0xEF if self.text[at..].starts_with(['。', '！', '？', '；']) => return Some('。'.len_utf8()),
            _ => false,
        };
        if ends && self.code_span_at(at).is_none() { Some(1) } else { None }
    }

    fn is_full_stop(&self, at: usize) -> bool {
        let (before, after) = (&self.text[..at], &self.text.as_bytes()[at + 1..]);
        after.iter().take(8).find(|byte| !b"*_\"')".contains(byte)).is_none_or(u8::is_ascii_whitespace)
            && !ABBREVIATIONS.iter().any(|abbreviation| before.ends_with(abbreviation))
    }

    /// Whether the sentence goes on over the line ending at `at`.
    fn wraps(&self, block: &Block, at: usize) -> bool {
        let at = at - usize::from(self.text[..at].ends_with('\r'));
        let next =
            self.after(block, at, WRAPPED_BYTES).of(self.text).trim_start_matches([' ', '\t', '\r', '\n', '>', '*']);
        if next.starts_with(|c: char| c.is_uppercase() || c == '-') {
            return false;
        }
        let line = self.before(block, at, WRAPPED_BYTES + 4).of(self.text);
        let line = line.rsplit(['\n', '\r']).next().unwrap_or(line).trim_end_matches([' ', '*']).as_bytes();
        let ends_in = |end: &str| line[line.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end.as_bytes());
        line.len() >= WRAPPED_BYTES || LOOSE_ENDS.into_iter().any(ends_in)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentence(text: &str) -> &str {
        let (document, at) = (Document::parse(text), text.find('X').unwrap());
        document.sentence(&document.block_at(at), Span::at(at, 1)).of(text).trim()
    }

    #[test]
    fn dots_in_names_and_code_end_nothing() {
        assert_eq!(sentence("One. In a.py, e.g. `b; c. d` X here! Two."), "In a.py, e.g. `b; c. d` X here");
        assert_eq!(sentence("一。二X三；四"), "二X三");
    }

    #[test]
    fn only_wrapped_lines_are_joined() {
        assert_eq!(sentence("Never run\r\nthe X"), "Never run\r\nthe X");
        assert_eq!(sentence("Be brief\nthe X\nNext"), "the X");
    }
}
