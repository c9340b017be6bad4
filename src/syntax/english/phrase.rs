//! Matches fixed phrases in place, whatever their case, spacing and emphasis.

/// The text that is still to be matched.
#[derive(Clone, Copy)]
pub struct Phrase<'a>(pub &'a str);

impl<'a> Phrase<'a> {
    /// Passes the longest of the `|`-separated `choices` that comes next.
    pub fn then(self, choices: &str) -> Option<Self> {
        let start = Phrase(self.rest());
        let first = start.0.as_bytes().first()?.to_ascii_lowercase();
        let possible = choices.as_bytes().split(|&byte| byte == b'|').filter(|choice| choice.first() == Some(&first));
        let passed = possible.filter_map(|choice| choice.split(|&byte| byte == b' ').try_fold(start, Self::word));
        passed.min_by_key(|rest| rest.0.len())
    }

    pub fn maybe(self, choices: &str) -> Self {
        self.then(choices).unwrap_or(self)
    }

    pub fn any_number_of(self, choices: &str) -> Self {
        std::iter::successors(Some(self), |phrase| phrase.then(choices)).take(8).last().unwrap_or(self)
    }

    pub fn is_finished(self) -> bool {
        self.rest().is_empty()
    }

    /// What is left, from its first word.
    pub fn rest(self) -> &'a str {
        self.0.trim_start_matches(|c: char| c.is_whitespace() || c == '*' || c == '_')
    }

    fn word(self, word: &[u8]) -> Option<Self> {
        let (head, rest) = self.rest().split_at_checked(word.len())?;
        let goes_on =
            [word.last(), rest.as_bytes().first()].iter().all(|byte| byte.is_some_and(u8::is_ascii_alphanumeric));
        if !goes_on && head.as_bytes().eq_ignore_ascii_case(word) { Some(Phrase(rest)) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_whole_phrase_wins() {
        assert!(Phrase("**Test**\n suite").then("test|test suite").unwrap().is_finished());
        assert!(Phrase("testing").then("test").is_none());
        assert_eq!(Phrase("删除文件").then("删除").unwrap().rest(), "文件");
    }
}
