//! The words of a sentence, and sets of them.

use rustc_hash::FxHashSet;
use std::sync::OnceLock;

/// Words separated by white space, in lower case.
pub struct WordList {
    source: &'static str,
    set: OnceLock<FxHashSet<&'static str>>,
}

impl WordList {
    pub const fn new(source: &'static str) -> Self {
        Self { source, set: OnceLock::new() }
    }

    pub fn has(&self, word: &str) -> bool {
        self.set.get_or_init(|| self.source.split_ascii_whitespace().collect()).contains(word)
    }

    /// Whether `text`, which may be in any case, holds one of the words.
    pub fn occurs_in(&self, text: &str) -> bool {
        words(&fold(text)).any(|word| self.has(word.text))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Word<'a> {
    pub text: &'a str,
    /// Whether a comma, colon, dash or arrow comes before it.
    pub after_pause: bool,
}

/// Lower case, with straight apostrophes.
pub fn fold(text: &str) -> String {
    let lower = text.to_ascii_lowercase();
    if lower.is_ascii() { lower } else { lower.replace(['’', 'ʼ'], "'").replace('，', ", ") }
}

/// Splits at white space only, so that `--color=never` and `never.md` are not the word "never".
pub fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let mut paused = false;
    text.split_ascii_whitespace().flat_map(|token| token.split_inclusive('—')).filter_map(move |token| {
        let text = token.trim_matches(|c: char| !c.is_alphanumeric() && !is_verdict_mark(c) && c != '-');
        let is_dash = matches!(text, "-" | "--") || matches!(token, "–" | "→" | "=>");
        let pauses = is_dash || token.trim_end_matches(['*', '_', '"']).ends_with([',', ':', '—']);
        if text.is_empty() || is_dash {
            paused |= pauses;
            return None;
        }
        let word = Word { text, after_pause: paused };
        paused = pauses;
        Some(word)
    })
}

fn is_verdict_mark(c: char) -> bool {
    matches!(c, '❌' | '🚫' | '⛔' | '✗' | '✅' | '✓')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_lose_their_markup_and_keep_their_pauses() {
        let folded = fold("**Don’t** wait, `run` --x=never — ❌ go");
        let found: Vec<_> = words(&folded).map(|word| (word.text, word.after_pause)).collect();
        let expected =
            [("don't", false), ("wait", false), ("run", true), ("--x=never", false), ("❌", true), ("go", false)];
        assert_eq!(found, expected);
    }
}
