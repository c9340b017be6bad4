//! Edits to a file's keys that leave every other byte alone. Values are given in YAML's flow style, for any format.

mod data;

pub use data::{insert_first, literal, remove_member, source_of, wrap};

use super::fence::BOM;
use super::frontmatter::Frontmatter;
use super::node::{Entry, Node, Style};
use super::yaml;
use crate::text::{Edit, Span, line_around, newline_of};

/// The span's lines with their last ending, if nothing but indentation (and `lead`) stands before it.
fn whole_lines(text: &str, span: Span, lead: &str) -> Option<Span> {
    let (start, end) = (line_around(text, span.start).start, line_around(text, span.end).end);
    let ending = if text[end..].starts_with("\r\n") { 2 } else { usize::from(end < text.len()) };
    let after = text[span.end..end].trim_start_matches([':', ' ', '\t']);
    let stands_alone = text[start..span.start].trim() == lead && (after.is_empty() || after.starts_with('#'));
    if stands_alone { Some(Span::new(start, end + ending)) } else { None }
}

/// `None` for a YAML or TOML entry that shares its line with others.
pub fn remove_entry(text: &str, entry: &Entry) -> Option<Edit> {
    // What follows the key tells the format: only in JSON and TOML is its closing quote left.
    let after_key = &text[entry.key_span.end..];
    let separator = after_key.trim_start_matches(['"', '\'']).trim_start();
    if separator.starts_with(['=', '.', ']']) {
        return data::remove_toml_entry(text, entry);
    }
    if after_key.starts_with('"') {
        return Some(remove_member(text, source_of(text, entry)));
    }
    whole_lines(text, entry.span(), "").map(Edit::delete)
}

/// Adds `key: value` lines at the end of the block, or a new block.
pub fn add_entries(text: &str, frontmatter: &Frontmatter, lines: &[String]) -> Option<Edit> {
    if !frontmatter.format.is_frontmatter() {
        return data::add_entries(text, frontmatter, lines);
    }
    let newline = newline_of(text);
    let added: String = lines.iter().map(|line| format!("{line}{newline}")).collect();
    let Some(fences) = frontmatter.fences else {
        let start = if text.starts_with(BOM) { BOM.len() } else { 0 };
        return Some(Edit::insert(start, format!("---{newline}{added}---{newline}")));
    };
    let is_unindented = frontmatter
        .entries
        .first()
        .is_none_or(|first| line_around(text, first.key_span.start).start == first.key_span.start);
    if fences.close.is_none() || frontmatter.other.is_some() || !is_unindented {
        return None;
    }
    Some(Edit::insert(fences.yaml.end, added))
}

pub fn set_value(text: &str, frontmatter: &Frontmatter, key: &str, value: &str) -> Option<Edit> {
    match frontmatter.entry(key) {
        Some(entry) if entry.value.span.is_empty() && frontmatter.format.is_frontmatter() => {
            Some(Edit::replace(whole_lines(text, entry.span(), "")?, format!("{key}: {value}{}", newline_of(text))))
        }
        Some(entry) if entry.value.style == Style::Block || entry.value.span.is_empty() => None,
        Some(entry) => Some(Edit::replace(entry.value.span, literal(frontmatter.format, value))),
        None => add_entries(text, frontmatter, &[format!("{key}: {value}")]),
    }
}

/// Adds a plain word to a list or to a comma-separated string.
pub fn add_item(text: &str, list: &Node, word: &str) -> Option<Edit> {
    let end = list.span.end;
    match (list.list().map(<[Node]>::last), list.style) {
        (Some(None), _) => Some(Edit::replace(list.span, format!("[{word}]"))),
        (Some(Some(last)), Style::Flow) => {
            let quote = quote_around(text, last);
            Some(Edit::insert(last.span.end, format!(", {quote}{word}{quote}")))
        }
        (Some(Some(last)), _) => {
            let line = line_around(text, last.span.start);
            Some(Edit::insert(
                line_around(text, end).end,
                format!("{}{}{word}", newline_of(text), &text[line.start..last.span.start]),
            ))
        }
        (None, Style::Plain) => Some(Edit::insert(end, format!(", {word}"))),
        (None, Style::Quoted) if !quote_around(text, list).is_empty() => {
            Some(Edit::insert(end - 1, format!(", {word}")))
        }
        (None, _) => None,
    }
}

/// Empty if none is written, as for an alias of a quoted string or for `!!str text`.
fn quote_around<'a>(text: &'a str, node: &Node) -> &'a str {
    &text[node.span.start..node.inner_span(text).start]
}

pub fn remove_item(text: &str, list: &Node, index: usize) -> Option<Edit> {
    match (list.list()?, list.style) {
        ([_], _) if list.style == Style::Flow || whole_lines(text, list.span, "").is_some() => {
            Some(Edit::replace(list.span, if list.style == Style::Flow { "[]" } else { " []" }))
        }
        (items, Style::Block) => whole_lines(text, items[index].span, "-").map(Edit::delete),
        (items, _) if index == 0 => Some(Edit::delete(Span::new(items[0].span.start, items.get(1)?.span.start))),
        (items, _) => Some(Edit::delete(Span::new(items[index - 1].span.end, items[index].span.end))),
    }
}

/// Turns the source text of a span into one quoted string.
pub fn quote_span(text: &str, span: Span) -> Edit {
    let lines: Vec<&str> = span.of(text).lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    Edit::replace(span, yaml::quote(&lines.join(" ")))
}

/// A word as an item of a flow list.
pub fn flow_item(word: &str) -> String {
    let is_plain =
        word.starts_with(char::is_alphabetic) && word.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
    if is_plain { word.to_owned() } else { yaml::quote(word) }
}
