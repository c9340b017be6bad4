//! The cursor in a file of data. A marker is put in the place of the word being typed, the format's own parser reads
//! the result, and the marker's place in the nodes is the answer.

use super::slots::{Cursor, KeySlot, ValueSlot};
use crate::syntax::format::Format;
use crate::syntax::frontmatter::MAX_FRONTMATTER_BYTES;
use crate::syntax::node::{Node, Parsed};
use crate::text::{Span, line_around};
use std::cmp::Reverse;

const MARKER: &str = "agentmd_cursor";

/// One way to finish a half-typed word so that the text parses.
struct Ending {
    /// Follows the quoted marker.
    text: &'static str,
    /// What it has supplied between a key and its value.
    separator: &'static str,
}

const ENDINGS: [Ending; 6] = [
    Ending { text: "", separator: "" },
    Ending { text: ": 0", separator: ": " },
    Ending { text: ": 0,", separator: ": " },
    Ending { text: " = 0", separator: " = " },
    Ending { text: ",", separator: "" },
    Ending { text: "]", separator: "" },
];

/// The string or bare word at the cursor.
struct Token {
    /// With its quotes.
    span: Span,
    word: Span,
    is_quoted: bool,
}

enum Found<'a> {
    Key { map: &'a Node },
    Item { list: &'a Node },
    Value,
}

pub fn cursor(text: &str, format: Format, offset: usize) -> Option<Cursor> {
    if text.len() > MAX_FRONTMATTER_BYTES {
        return None;
    }
    let token = token_at(text, offset);
    let (ending, document) = best_reading(text, format, token.span)?;
    let mut path = Vec::new();
    let found = find_marker(&document.root, &mut path)?;
    let mut cursor = Cursor { path, word: token.word, as_key: None, as_value: None };
    let mut listed: Vec<String> = token.span.of(text).split(['"', '|']).map(str::to_owned).collect();
    listed.retain(|word| word != token.word.of(text));
    let is_quoted = token.is_quoted;
    let slot =
        |listed, is_in_list| ValueSlot { listed, is_in_list, needs_quotes: !is_quoted, is_quoted, needs_dash: false };
    match found {
        Found::Key { map } => cursor.as_key = Some(key_slot(map, &token, ending)),
        Found::Value => cursor.as_value = Some(slot(listed, false)),
        Found::Item { list } => {
            listed.extend(list.items().iter().filter_map(Node::scalar).map(str::to_owned));
            cursor.as_value = Some(slot(listed, true));
        }
    }
    Some(cursor)
}

fn key_slot(map: &Node, token: &Token, ending: &Ending) -> KeySlot {
    let present = map.entries().iter().map(|entry| entry.key.clone()).collect();
    let to_token_end = Span::new(token.word.start, token.span.end);
    match (ending.separator, token.is_quoted) {
        (": ", true) => KeySlot { present, replaces: to_token_end, before: "", after: "\": " },
        (": ", false) => KeySlot { present, replaces: token.word, before: "\"", after: "\": " },
        (" = ", false) => KeySlot { present, replaces: token.word, before: "", after: " = " },
        _ => KeySlot { present, replaces: token.word, before: "", after: "" },
    }
}

/// Of the endings after which the marker can be found, the one that leaves the fewest and latest faults.
fn best_reading(text: &str, format: Format, token: Span) -> Option<(&'static Ending, Parsed)> {
    let mut readings = Vec::new();
    for ending in &ENDINGS {
        let marked = format!("{}\"{MARKER}\"{}{}", &text[..token.start], ending.text, &text[token.end..]);
        let document = format.document(&marked)?;
        if find_marker(&document.root, &mut Vec::new()).is_none() {
            continue;
        }
        if document.errors.is_empty() {
            return Some((ending, document));
        }
        readings.push((ending, document));
    }
    readings.into_iter().min_by_key(|(ending, document)| {
        let first_fault = document.errors.first().map(|error| error.span.start.saturating_sub(ending.text.len()));
        (document.errors.len(), Reverse(first_fault))
    })
}

/// Leaves the keys around the marker in `path`.
fn find_marker<'a>(node: &'a Node, path: &mut Vec<String>) -> Option<Found<'a>> {
    if node.scalar() == Some(MARKER) {
        return Some(Found::Value);
    }
    for item in node.items() {
        if item.scalar() == Some(MARKER) {
            return Some(Found::Item { list: node });
        }
        if let Some(found) = find_marker(item, path) {
            return Some(found);
        }
    }
    for entry in node.entries() {
        if entry.key == MARKER {
            return Some(Found::Key { map: node });
        }
        path.push(entry.key.clone());
        if let Some(found) = find_marker(&entry.value, path) {
            return Some(found);
        }
        path.pop();
    }
    None
}

fn token_at(text: &str, offset: usize) -> Token {
    let line = line_around(text, offset);
    let quotes = quotes_in(text, line);
    let passed = quotes.partition_point(|&quote| quote < offset);
    if passed.is_multiple_of(2) {
        let is_outside = |c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-';
        let word = word_at(text, line, offset, is_outside);
        return Token { span: word, word, is_quoted: false };
    }
    let (open, close) = (quotes[passed - 1], quotes.get(passed).copied());
    let inside = Span::new(open + 1, close.unwrap_or(offset));
    let word = word_at(text, inside, offset, |c| "|(),".contains(c));
    Token { span: Span::new(open, close.map_or(offset, |close| close + 1)), word, is_quoted: true }
}

/// The offsets of the double quotes that are not escaped.
fn quotes_in(text: &str, line: Span) -> Vec<usize> {
    let mut quotes = Vec::new();
    let mut is_escaped = false;
    for (at, byte) in line.of(text).bytes().enumerate() {
        if byte == b'"' && !is_escaped {
            quotes.push(line.start + at);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    quotes
}

fn word_at(text: &str, within: Span, offset: usize, ends_word: impl Fn(char) -> bool + Copy) -> Span {
    let before = text[within.start..offset].rsplit(ends_word).next().unwrap_or_default();
    let after = text[offset..within.end].split(ends_word).next().unwrap_or_default();
    Span::new(offset - before.len(), offset + after.len())
}
