//! Most frontmatter is lines of `key: plain text`, which are read here in a tenth of the YAML parser's time.

use super::node::{Data, Entry, Node, Style};
use crate::text::{Span, lines};

const LONGEST_KEY: usize = 100;

/// `None` unless every line of the block is such a pair. A test holds the result against the parser's.
pub fn entries(text: &str, block: Span) -> Option<Vec<Entry>> {
    let mut entries = Vec::new();
    for (at, line) in lines(block.of(text)).filter(|(_, line)| !line.is_empty()) {
        let (key, value) = line.split_once(':')?;
        let value = value.strip_prefix(' ')?;
        if !is_key(key) || !is_plain(value) {
            return None;
        }
        let key_span = Span::at(block.start + at, key.len());
        let span = Span::at(key_span.end + ": ".len(), value.len());
        let value = Node { span, style: Style::Plain, data: Data::Scalar(value.to_owned()) };
        entries.push(Entry { key: key.to_owned(), key_span, value });
    }
    entries.shrink_to_fit();
    Some(entries)
}

fn is_key(key: &str) -> bool {
    let is_word = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
    is_word && key.len() <= LONGEST_KEY && key.starts_with(|first: char| first.is_ascii_alphabetic())
}

fn is_plain(value: &str) -> bool {
    // A fold, unlike `all`, is vectorised.
    let is_printable = value.bytes().fold(true, |so_far, byte| so_far & (b' '..=b'~').contains(&byte));
    is_printable
        && value.starts_with(|first: char| first.is_ascii_alphanumeric())
        && !value.ends_with([' ', ':'])
        && !value.contains(": ")
        && !value.contains(" #")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::yaml;

    #[test]
    fn what_it_reads_the_parser_reads_alike() {
        let keys = ["name", "a-b_1", "true", "<<", "- a", " a", "a b", "1", ""];
        let joints = [": ", ": ", ": ", ": ", ":", ":  ", " : "];
        let pieces: Vec<&str> =
            "a¦a¦b c¦1¦null¦,¦ ¦:¦#¦-¦---¦[¦}¦*¦&¦!¦|¦>¦%¦@¦`¦\"¦'¦\\¦?¦\t¦é¦\u{85}".split('¦').collect();
        let ends = ["\n", "\n", "\r\n", "\r", "\n\n", ""];
        let mut random = fastrand::Rng::with_seed(3);
        let mut read = 0;
        for _ in 0..40_000 {
            let mut text = String::new();
            for _ in 0..random.usize(1..=2) {
                text.extend([keys[random.usize(..keys.len())], joints[random.usize(..joints.len())]]);
                text.extend((0..random.usize(..5)).map(|_| pieces[random.usize(..pieces.len())]));
                text.push_str(ends[random.usize(..ends.len())]);
            }
            let Some(flat) = entries(&text, Span::at(0, text.len())) else { continue };
            let parsed = yaml::parse(&text, &|at| at).unwrap_or_else(|error| panic!("{text:?}: {error:?}"));
            assert_eq!(flat, parsed.entries(), "{text:?}");
            read += 1;
        }
        assert!(read > 300, "only {read} blocks were flat");
    }

    #[test]
    fn any_two_characters_in_a_value_are_read_alike() {
        let characters = || ('\0'..='\u{7f}').map(String::from);
        for pair in characters().flat_map(|first| characters().map(move |second| first.clone() + &second)) {
            for text in [format!("a: {pair}\n"), format!("a: b{pair}\nc: d\n"), format!("a: b {pair} c\n")] {
                let Some(flat) = entries(&text, Span::at(0, text.len())) else { continue };
                let parsed = yaml::parse(&text, &|at| at).unwrap_or_else(|error| panic!("{text:?}: {error:?}"));
                assert_eq!(flat, parsed.entries(), "{text:?}");
            }
        }
    }
}
