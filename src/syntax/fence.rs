//! Finds the frontmatter that the author meant, however its fences are written.

use crate::text::{Span, lines};

pub const BOM: &str = "\u{feff}";
/// An opening fence further down than this is a rule in the text.
const MAX_PREAMBLE_LINES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fences {
    /// What stands before the opening line, a BOM aside.
    pub preamble: Span,
    /// The opening line, without its ending.
    pub open: Span,
    pub yaml: Span,
    /// The closing line, or the line that was meant as one (`...`, `--`).
    pub close: Option<Span>,
    pub body_start: usize,
}

impl Fences {
    pub fn find(text: &str) -> Option<Self> {
        let start = if text.starts_with(BOM) { BOM.len() } else { 0 };
        let open = opener(text, start)?;
        let yaml_start = next_line(text, open);
        let rest = || lines(&text[yaml_start..]).map(|(at, line)| (Span::at(yaml_start + at, line.len()), line));
        let mut close = rest().find(|(_, line)| line.starts_with("---")).map(|(span, _)| span);
        let mut yaml_end = close.map_or(yaml_start, |close| close.start);
        if close.is_none() {
            for (span, line) in rest() {
                if is_dashes(line) || line.trim_end() == "..." {
                    (close, yaml_end) = (Some(span), span.start);
                    break;
                } else if key_of(line).is_some() || line.starts_with([' ', '\t', '-']) {
                    yaml_end = next_line(text, span);
                } else if !line.is_empty() {
                    break;
                }
            }
        }
        let body_start = close.map_or(yaml_end, |close| next_line(text, close));
        let (preamble, yaml) = (Span::new(start, open.start), Span::new(yaml_start, yaml_end));
        Some(Self { preamble, open, yaml, close, body_start })
    }

    /// How much of the text a runtime may take for frontmatter. Without a proper closer, that is all of it.
    pub fn reach(&self, text: &str) -> usize {
        if self.close.is_some_and(|close| close.of(text).starts_with("---")) { self.body_start } else { text.len() }
    }
}

fn opener(text: &str, start: usize) -> Option<Span> {
    let mut rest = lines(&text[start..]).take(MAX_PREAMBLE_LINES).peekable();
    let mut in_comment = false;
    while let Some((at, line)) = rest.next() {
        let trimmed = line.trim();
        let before_a_key = rest.peek().and_then(|(_, next)| key_of(next)).is_some_and(|key| {
            // Prose under a thematic break starts with a capital: "Note: ...".
            key.starts_with(|c: char| c.is_ascii_lowercase())
        });
        if !in_comment
            && ((at == 0 && line.trim_end() == "---") || (is_dashes(trimmed.trim_end_matches("yaml")) && before_a_key))
        {
            return Some(Span::at(start + at, line.len()));
        }
        in_comment |= trimmed.starts_with("<!--");
        if !(in_comment || trimmed.is_empty() || trimmed.starts_with('#')) {
            return None;
        }
        in_comment &= !trimmed.ends_with("-->");
    }
    None
}

/// Two or more dashes, also as word processors set them.
fn is_dashes(line: &str) -> bool {
    let line = line.trim();
    line.len() > 1 && line.chars().all(|c| matches!(c, '-' | '–' | '—'))
}

fn next_line(text: &str, line: Span) -> usize {
    (line.end + if text[line.end..].starts_with("\r\n") { 2 } else { 1 }).min(text.len())
}

/// The key of an unindented `key:` line.
pub fn key_of(line: &str) -> Option<&str> {
    let (key, _) = line.split_once(':')?;
    let is_word = key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '"' | '\''));
    if is_word && !key.is_empty() && !key.starts_with('-') { Some(key) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn yaml_of(text: &str) -> Option<&str> {
        Fences::find(text).map(|fences| fences.yaml.of(text))
    }

    #[test]
    fn misplaced_and_malformed_fences_are_still_found() {
        for text in [
            "\u{feff}---\na: 1\n---\nbody",
            "\n<!-- made\nby x -->\n---\na: 1\n---",
            "----\na: 1\n--- \n",
            "---\na: 1\n...\nbody",
            "---\na: 1\n\n# Title\n",
        ] {
            assert_eq!(yaml_of(text), Some("a: 1\n"), "{text:?}");
        }
    }

    #[test]
    fn a_thematic_break_opens_nothing() {
        assert_eq!(yaml_of("# Title\n\n---\nNote: text\n---\n"), None);
        assert_eq!(yaml_of("Text\n\n---\na: 1\n---\n"), None);
    }
}
