//! One pass over the text that wakes each pattern at its trigger words.

use crate::finding::{Finding, Rule};
use crate::syntax::markdown::{Block, Document};
use crate::text::Span;
use memchr::memmem::Finder;

/// A rule that starts from certain words.
pub struct Pattern {
    pub rule: &'static Rule,
    /// In lower case. English ones match whole words of two letters or more, Chinese ones match anywhere.
    pub triggers: &'static [&'static str],
    pub check: fn(&Site) -> Option<Finding>,
}

/// One occurrence of a trigger word.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub document: &'a Document<'a>,
    pub block: &'a Block,
    pub word: Span,
    pub trigger: &'static str,
}

impl<'a> Site<'a> {
    pub fn text(&self) -> &'a str {
        self.document.text
    }

    /// At most `bytes` of the block before the word.
    pub fn before(&self, bytes: usize) -> &'a str {
        self.document.before(self.block, self.word.start, bytes).of(self.text())
    }

    /// At most `bytes` of the block after the word.
    pub fn after(&self, bytes: usize) -> &'a str {
        self.document.after(self.block, self.word.end, bytes).of(self.text())
    }
}

/// Finds many words at once. Each comes with a value that says who asked for it.
pub struct Triggers<T> {
    /// By `key`, the position from 1 in `english` of the first word with the same two letters, or 0.
    table: Box<[u8; KEYS]>,
    /// Sorted.
    english: Vec<(&'static str, T)>,
    others: Vec<Unspaced<T>>,
}

/// A trigger of a script that puts no spaces between words.
struct Unspaced<T> {
    finder: Finder<'static>,
    word: &'static str,
    value: T,
}

const KEYS: usize = 1 << 15;

/// Three bytes as five bits each, which is enough to tell letters apart in either case.
fn key([first, second, third]: [u8; 3]) -> usize {
    usize::from(first & 31) << 10 | usize::from(second & 31) << 5 | usize::from(third & 31)
}

/// A bit for each ASCII letter. It tests eight bytes at a time, as a loop over bytes would cost half a parse.
fn letter_bits(chunk: &[u8; 64]) -> u64 {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    /// Multiplying by this gathers the lowest bit of each byte in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    chunk.as_chunks().0.iter().rev().fold(0, |bits, &bytes| {
        let bytes = u64::from_le_bytes(bytes);
        let lower = (bytes | (EACH * 0x20)) & (EACH * 0x7F);
        let reaches = |byte: u8| lower + EACH * u64::from(0x80 - byte);
        let letters = (reaches(b'a') & !reaches(b'z' + 1) & !bytes) >> 7 & EACH;
        bits << 8 | letters.wrapping_mul(GATHER) >> 56
    })
}

impl<T: Copy> Triggers<T> {
    pub fn new(triggers: impl Iterator<Item = (&'static str, T)>) -> Self {
        let (mut english, others): (Vec<_>, Vec<_>) = triggers.partition(|(word, _)| word.is_ascii());
        english.sort_by_key(|&(word, _)| word);
        let mut table = Box::new([0; KEYS]);
        for (word, _) in &english {
            let first = english.partition_point(|(other, _)| other[..2] < word[..2]);
            let bytes = word.as_bytes();
            for third in bytes.get(2).map_or(0..=31, |&third| third..=third) {
                table[key([bytes[0], bytes[1], third])] = u8::try_from(first + 1).expect("at most 255 triggers");
            }
        }
        let others =
            others.into_iter().map(|(word, value)| Unspaced { finder: Finder::new(word), word, value }).collect();
        Self { table, english, others }
    }

    /// Reports English triggers in order of position, then the others.
    pub fn find(&self, text: &str, mut found: impl FnMut(Span, &'static str, T)) {
        let bytes = text.as_bytes();
        let (chunks, rest) = bytes.as_chunks();
        let mut last = [0; 64];
        last[..rest.len()].copy_from_slice(rest);
        let mut carry = 0;
        for (index, chunk) in chunks.iter().chain([&last]).enumerate() {
            let letters = letter_bits(chunk);
            let mut starts = letters & !(letters << 1 | carry);
            carry = letters >> 63;
            while starts != 0 {
                let at = index * 64 + starts.trailing_zeros() as usize;
                starts &= starts - 1;
                let first = bytes[at..].first_chunk().map_or(0, |&start| self.table[key(start)]);
                if first > 0 {
                    self.find_at(bytes, at, usize::from(first - 1), &mut found);
                }
            }
        }
        // Chinese characters start with one of these bytes. A fold, unlike `any`, is vectorised.
        if bytes.iter().fold(false, |found, byte| found | (0xE4..=0xE9).contains(byte)) {
            for Unspaced { finder, word, value } in &self.others {
                finder.find_iter(bytes).for_each(|at| found(Span::at(at, word.len()), word, *value));
            }
        }
    }

    #[inline(never)]
    fn find_at(&self, bytes: &[u8], at: usize, first: usize, found: &mut impl FnMut(Span, &'static str, T)) {
        let (before, rest) = bytes.split_at(at);
        let candidates = self.english[first..].iter();
        for &(word, value) in candidates.take_while(|(word, _)| word.as_bytes()[..2].eq_ignore_ascii_case(&rest[..2])) {
            let Some((head, after)) = rest.split_at_checked(word.len()) else { continue };
            if is_edge(after.iter()) && head.eq_ignore_ascii_case(word.as_bytes()) && is_edge(before.iter().rev()) {
                found(Span::at(at, word.len()), word, value);
            }
        }
    }
}

/// An underscore joins words in `snake_case`, and is emphasis at a word's edge.
fn is_edge<'a>(outwards: impl Iterator<Item = &'a u8>) -> bool {
    !outwards.take(3).find(|&&byte| byte != b'_').is_some_and(u8::is_ascii_alphanumeric)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_trigger() {
        let triggers = Triggers::new([("rm", 1), ("sudo", 2), ("删除", 3)].into_iter());
        let text = "RM x farm rmdir no_rm _sudo_ sudoers 执行rm 删除 sudo";
        let mut found = Vec::new();
        triggers.find(text, |span, _, value| found.push((span.of(text), value)));
        assert_eq!(found, [("RM", 1), ("sudo", 2), ("rm", 1), ("sudo", 2), ("删除", 3)]);
    }

    #[test]
    fn words_are_found_across_chunks() {
        let triggers = Triggers::new([("sudo", ())].into_iter());
        for padding in 0..130 {
            let mut starts = Vec::new();
            triggers.find(&format!("{}sudo xsudo", " ".repeat(padding)), |span, _, ()| starts.push(span.start));
            assert_eq!(starts, [padding]);
        }
    }
}
