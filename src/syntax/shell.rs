//! Splits one command into words as a POSIX shell would, expanding nothing.

use crate::text::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub span: Span,
    /// Without its quotes and escapes.
    pub text: String,
}

/// The words of the command that `text` starts with. It ends at an operator, a comment, the line's end or a quote
/// that is never closed.
pub fn words(text: &str) -> impl Iterator<Item = Word> {
    let mut at = 0;
    std::iter::from_fn(move || {
        at += blanks(&text[at..]);
        let word = word(text, at)?;
        at = word.span.end;
        Some(word)
    })
}

/// The length of the spaces and line continuations that `text` starts with.
pub fn blanks(text: &str) -> usize {
    let mut at = 0;
    loop {
        match text.as_bytes()[at..] {
            [b' ' | b'\t', ..] => at += 1,
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', b'\n' | b'\r', ..] => at += 2,
            _ => return at,
        }
    }
}

fn word(source: &str, start: usize) -> Option<Word> {
    let (mut text, mut quote, mut at) = (String::new(), None, start);
    while let Some(c) = source[at..].chars().next() {
        let rest = &source[at + c.len_utf8()..];
        let mut len = c.len_utf8();
        match (c, quote) {
            ('\\', None | Some('"')) if rest.starts_with(['\n', '\r']) => {
                len += 1 + usize::from(rest.starts_with("\r\n"))
            }
            ('\n' | '\r', _) => break,
            ('\\', _) if quote.is_none() || (quote == Some('"') && rest.starts_with(['"', '\\', '$', '`'])) => {
                let escaped = rest.chars().next().unwrap_or(c);
                text.push(escaped);
                len += escaped.len_utf8().min(rest.len());
            }
            ('"' | '\'', None) => quote = Some(c),
            (_, Some(open)) if c == open => quote = None,
            ('$' | '<', None) if enclosed(c, rest) > 0 => {
                len += enclosed(c, rest);
                text.push_str(&source[at..at + len]);
            }
            ('#', None) if at == start => break,
            (' ' | '\t' | ';' | '|' | '&' | '(' | ')' | '<' | '>' | '`', None) => break,
            _ => text.push(c),
        }
        at += len;
    }
    if at == start || quote.is_some() {
        return None;
    }
    Some(Word { span: Span::new(start, at), text })
}

/// How much of `rest` belongs to a substitution, `$(pwd)`, or to a placeholder of documentation, `<folder>`.
fn enclosed(opener: char, rest: &str) -> usize {
    const LONGEST: usize = 120;
    let closer = match (opener, rest.as_bytes().first()) {
        ('$', Some(b'(')) => b')',
        ('<', Some(first)) if first.is_ascii_alphabetic() => b'>',
        _ => return 0,
    };
    let mut line = rest.bytes().take(LONGEST).take_while(|byte| !matches!(byte, b'\n' | b'\r'));
    line.position(|byte| byte == closer).map_or(0, |at| at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> Vec<String> {
        words(text).map(|word| word.text).collect()
    }

    #[test]
    fn quotes_and_escapes_join_words() {
        assert_eq!(split(r#"a "b c"d 'e\' f\ é "\"\n" '' x#y"#), ["a", "b cd", r"e\", "f é", r#""\n"#, "", "x#y"]);
        assert_eq!(split("a \\\r\n  b\\\nc\nd"), ["a", "bc"]);
        assert_eq!(split("a <dir>/x $(b c)/y \\"), ["a", "<dir>/x", "$(b c)/y", "\\"]);
    }

    #[test]
    fn a_command_ends_at_operators_comments_and_open_quotes() {
        for text in ["a b; c", "a b|c", "a b && c", "a b > c", "a b # c", "a b 'c d", "a b) c"] {
            assert_eq!(split(text), ["a", "b"], "{text}");
        }
    }
}
