//! The cursor in YAML. It goes by lines and indentation, so it works on half-typed text.

use super::slots::{Cursor, KeySlot, ValueSlot};
use crate::syntax::fence::key_of;
use crate::text::{Span, line_around, lines};

/// A line without its indentation and list dash.
struct Line<'a> {
    start: usize,
    /// The column of its dash, or of its text if it has none.
    indent: usize,
    /// The column of its text.
    column: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn new(start: usize, line: &'a str) -> Self {
        let undented = line.trim_start_matches([' ', '\t']);
        let text = undented.strip_prefix("- ").map_or(undented, |item| item.trim_start_matches(' '));
        Self { start, indent: line.len() - undented.len(), column: line.len() - text.len(), text }
    }

    fn has_dash(&self) -> bool {
        self.column > self.indent
    }

    fn is_bare_key(&self) -> bool {
        self.text.split(" #").next().is_some_and(|text| text.trim_end().ends_with(':'))
    }

    fn key(&self) -> Option<&'a str> {
        key_of(self.text).map(|key| key.trim_matches(['"', '\'']))
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || "[](),|\"'".contains(c)
}

fn lines_in(text: &str, span: Span) -> Vec<Line<'_>> {
    let all = lines(span.of(text)).map(|(at, line)| Line::new(span.start + at, line));
    all.filter(|line| !line.text.is_empty() && !line.text.starts_with('#')).collect()
}

/// `block` is where the YAML stands in `text`. `None` in a comment.
pub fn cursor(text: &str, block: Span, offset: usize) -> Option<Cursor> {
    let whole = line_around(text, offset);
    let line = Line::new(whole.start, whole.of(text));
    let typed = text.get(line.start + line.column..offset)?;
    if typed.starts_with('#') || typed.contains(" #") {
        return None;
    }
    // Nothing can be written right behind a list's dash or its closing bracket.
    if typed == "-" || typed.trim_end().ends_with(']') {
        return None;
    }
    let above = lines_in(text, Span::new(block.start.min(whole.start), whole.start));
    let below = lines_in(text, Span::new(whole.end, block.end.max(whole.end)));
    let own_key = key_of(typed).filter(|key| typed[key.len()..].starts_with(": "));
    let path = parents(&above, &line).into_iter().chain(own_key).map(str::to_owned).collect();

    let rest = &text[offset..whole.end];
    let word_start = offset - typed.rsplit(is_separator).next()?.len();
    let word = Span::new(word_start, offset + rest.find(|c| is_separator(c) || c == ':').unwrap_or(rest.len()));
    let mut as_key = None;
    if own_key.is_none() && word.start == line.start + line.column {
        let present = siblings(&above, &below, &line).into_iter().map(str::to_owned).collect();
        let after = if text[word.end..].starts_with(':') { "" } else { ": " };
        as_key = Some(KeySlot { present, replaces: word, before: "", after });
    }

    let mut written = vec![&text[whole.start..word.start], &text[word.end..whole.end]];
    if own_key.is_none() {
        let is_item = |other: &&Line| other.key().is_none();
        let items = above.iter().rev().take_while(is_item).chain(below.iter().take_while(is_item));
        written.extend(items.map(|item| item.text));
    }
    let follows_key_or_item = above.last().is_some_and(|last| last.has_dash() || last.is_bare_key());
    let as_value = ValueSlot {
        listed: written.iter().flat_map(|part| part.split(is_separator)).map(str::to_owned).collect(),
        is_in_list: own_key.is_none() || typed.contains('['),
        needs_quotes: false,
        is_quoted: typed.matches('"').count() % 2 == 1 || typed.matches('\'').count() % 2 == 1,
        needs_dash: as_key.is_some() && !line.has_dash() && follows_key_or_item,
    };
    Some(Cursor { path, word, as_key, as_value: Some(as_value) })
}

/// The keys that enclose a line, outermost first.
fn parents<'a>(above: &[Line<'a>], line: &Line) -> Vec<&'a str> {
    // A list may stand at its key's own indentation.
    let limit_of = |line: &Line| line.indent + usize::from(line.has_dash());
    let (mut path, mut limit) = (Vec::new(), limit_of(line));
    for other in above.iter().rev() {
        match other.key() {
            Some(key) if other.column < limit => {
                path.push(key);
                limit = limit_of(other);
            }
            _ if other.has_dash() => limit = limit.min(limit_of(other)),
            _ => {}
        }
    }
    path.reverse();
    path
}

/// The other keys of the line's own map.
fn siblings<'a>(above: &[Line<'a>], below: &[Line<'a>], line: &Line) -> Vec<&'a str> {
    let mut before = Vec::new();
    for other in above.iter().rev().take_while(|other| !line.has_dash() && other.column >= line.column) {
        before.push(other);
        if other.has_dash() && other.column == line.column && line.column > 0 {
            break;
        }
    }
    let after = below.iter().take_while(|other| other.indent >= line.column);
    before.into_iter().chain(after).filter(|other| other.column == line.column).filter_map(Line::key).collect()
}
