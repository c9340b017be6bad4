//! An estimate of what a text costs a model.

/// Four ASCII characters or 1.7 others make a token. A line end counts once, however it is written.
pub fn tokens(text: &str) -> usize {
    let text = text.trim_start_matches('\u{feff}');
    let characters = text.chars().count();
    // Sums that fit a byte are vectorised.
    let starts_of_others =
        |chunk: &[u8]| chunk.iter().fold(0, |sum: u8, &byte| sum.wrapping_add(u8::from(byte >= 0xC0)));
    let others: usize = text.as_bytes().chunks(128).map(|chunk| usize::from(starts_of_others(chunk))).sum();
    let line_end_pairs =
        memchr::memchr_iter(b'\r', text.as_bytes()).filter(|&at| text[at..].starts_with("\r\n")).count();
    let estimate = (characters - others - line_end_pairs) as f64 / 4.0 + others as f64 / 1.7;
    (estimate.round_ties_even() as usize).max(usize::from(!text.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_are_estimated_from_characters() {
        assert_eq!([tokens(""), tokens("a"), tokens("abcdefghij"), tokens(&"字".repeat(17))], [0, 1, 2, 10]);
        assert_eq!(tokens(&"abc\r\n".repeat(100)), 100);
    }
}
