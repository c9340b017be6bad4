//! Where in a frontmatter the cursor is. It goes by lines and indentation, so it works on half-typed YAML.

use crate::model::File;
use crate::profile::{Key, Shape};
use crate::syntax::fence::key_of;
use crate::text::{Span, line_around, lines};

pub enum Cursor<'a> {
    /// Where a key of a map is typed. `present` are the map's other keys.
    Key { keys: &'static [Key], present: Vec<&'a str>, word: Span, has_colon: bool },
    /// Where a value or a list entry is typed. `written` is the rest of that value.
    Value { shape: &'static Shape, word: Span, written: String, is_in_list: bool },
}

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

    fn key(&self) -> Option<&'a str> {
        key_of(self.text).map(|key| key.trim_matches(['"', '\'']))
    }
}

impl<'a> Cursor<'a> {
    pub fn at(file: &'a File, offset: usize) -> Option<Self> {
        let (text, fences) = (file.text.as_str(), file.head.meant.fences?);
        let whole = line_around(text, offset);
        let is_inside = match fences.close {
            Some(close) => whole.start < close.start,
            None => text.get(fences.yaml.end..whole.start).is_none_or(|between| between.trim().is_empty()),
        };
        if !is_inside || offset < fences.yaml.start || whole.start == fences.open.start {
            return None;
        }
        let line = Line::new(whole.start, whole.of(text));
        let typed = text
            .get(line.start + line.column..offset)
            .filter(|typed| !typed.starts_with('#') && !typed.contains(" #"))?;
        let neighbours = |span: Span| {
            let all = lines(span.of(text)).map(move |(at, line)| Line::new(span.start + at, line));
            all.filter(|line| !line.text.is_empty() && !line.text.starts_with('#')).collect::<Vec<_>>()
        };
        let above = neighbours(Span::new(fences.yaml.start, whole.start));
        let below = neighbours(Span::new(whole.end, fences.yaml.end.max(whole.end)));

        let mut path = parents(&above, &line);
        let own_key = key_of(typed).filter(|key| typed[key.len()..].starts_with(": "));
        path.extend(own_key);
        let shape = match path.split_first() {
            Some((first, rest)) => {
                Some(rest.iter().try_fold(&file.profile().key(first)?.shape, |shape, key| child(shape, key))?)
            }
            None => None,
        };
        let is_separator = |c: char| c.is_whitespace() || "[],|\"'".contains(c);
        let word_start = offset - typed.rsplit(is_separator).next()?.len();
        let word_end =
            offset + text[offset..whole.end].find(|c| is_separator(c) || c == ':').unwrap_or(whole.end - offset);
        let word = Span::new(word_start, word_end);

        let keys = match shape.map(container) {
            None => Some(file.profile().keys),
            Some(Shape::Record(record)) if own_key.is_none() => Some(record.keys),
            Some(_) => None,
        };
        if let Some(keys) = keys {
            let present = siblings(&above, &below, &line);
            return (word_start == line.start + line.column).then(|| Self::Key {
                keys,
                present,
                word,
                has_colon: text[word_end..].starts_with(':'),
            });
        }
        let items = above
            .iter()
            .rev()
            .take_while(|other| other.key().is_none())
            .chain(below.iter().take_while(|other| other.key().is_none()));
        let written = items
            .filter(|_| own_key.is_none())
            .map(|item| item.text)
            .chain([&text[whole.start..word_start], &text[word_end..whole.end]]);
        let is_in_list = own_key.is_none() || typed.contains('[');
        // Inside `Bash(...)` the words are a command's.
        (typed.rfind('(') <= typed.rfind(')')).then_some(Self::Value {
            shape: shape?,
            word,
            written: written.collect::<Vec<_>>().join(" "),
            is_in_list,
        })
    }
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

/// The shape of what stands on the lines below a key.
fn container(shape: &'static Shape) -> &'static Shape {
    match shape {
        Shape::ListOf(inner) | Shape::Either(_, inner) => container(inner),
        shape => shape,
    }
}

fn child(shape: &'static Shape, key: &str) -> Option<&'static Shape> {
    match container(shape) {
        Shape::Record(record) => Key::named(record.keys, key).map(|key| &key.shape).or(record.others.as_ref()),
        Shape::MapOf(inner) => Some(inner),
        _ => None,
    }
}
