//! Whether a text is English at all, so that its cues can be read.

use super::words::{WordList, fold};

pub static COMMONEST: WordList =
    WordList::new("the and of to in is are for with from at on all before after when each you this that");

/// A shorter text may be a bare list, in any language.
const FEWEST_WORDS: usize = 100;
const WORDS_READ: usize = 1500;
/// Even terse English has more than one of the commonest words in this many.
const WORDS_PER_COMMON_ONE: usize = 50;

/// For a whole document.
pub fn is_another_language(text: &str) -> bool {
    let (mut all, mut common) = (0, 0);
    let plain_words = text.split_whitespace().filter(|word| word.chars().all(char::is_alphabetic));
    for word in plain_words.take(WORDS_READ) {
        all += 1;
        common += usize::from(COMMONEST.has(&fold(word)));
    }
    all >= FEWEST_WORDS && all > WORDS_PER_COMMON_ONE * common
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_text_without_english_words_is_in_another_language() {
        let german = "Wir prüfen jede Änderung\r\n".repeat(25);
        assert!(is_another_language(&german));
        assert!(!is_another_language(&format!("{german}Run the tests before each commit")));
        assert!(!is_another_language("Wir prüfen jede Änderung"));
    }
}
