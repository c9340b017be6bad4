//! Reads keys as a JSON parser leaves them: of two equal keys, the last counts.

use crate::permission::Place;
use crate::profile::Applied;
use crate::syntax::node::{Entry, Node};
use crate::text::Span;
use std::collections::BTreeMap;

/// The entry at a path of keys such as `permissions.allow`.
pub fn entry_at<'a>(entries: &'a [Entry], path: &str) -> Option<&'a Entry> {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    let entry = entries.iter().rfind(|entry| entry.key == key)?;
    if rest.is_empty() { Some(entry) } else { entry_at(entry.value.entries(), rest) }
}

/// The entries that count, by key.
pub fn distinct(entries: &[Entry]) -> impl Iterator<Item = &Entry> {
    entries.iter().map(|entry| (entry.key.as_str(), entry)).collect::<BTreeMap<_, _>>().into_values()
}

pub fn text_of<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
    node.get(key)?.string()
}

pub fn is_true(node: &Node, key: &str) -> bool {
    node.get(key).and_then(Node::boolean) == Some(true)
}

/// A `command` with its `args`.
pub fn command_line(node: &Node) -> Option<String> {
    let arguments = node.get("args").map(Node::items).unwrap_or_default().iter().filter_map(Node::scalar);
    let words: Vec<&str> = std::iter::once(node.get("command")?.scalar()?).chain(arguments).collect();
    Some(words.join(" "))
}

/// Where a key of the frontmatter is written.
pub fn place_of(file: &Applied, key: &str) -> Option<Place> {
    Some(file.place(file.settings.get(key)?.span?))
}

/// The entries of a tool list, each with its own place. One string may hold several.
pub fn listed<'a>(file: &Applied<'a>, key: &str) -> Vec<(&'a str, Place)> {
    let Some(whole) = file.settings.get(key).and_then(|setting| setting.span) else { return Vec::new() };
    let mut from = whole.start;
    let mut entries = Vec::new();
    for entry in file.settings.value(key).texts() {
        let mut span = whole;
        if let Some(at) = file.text.get(from..whole.end).and_then(|rest| rest.find(entry)) {
            span = Span::at(from + at, entry.len());
            from = span.end;
        }
        entries.push((entry, file.place(span)));
    }
    entries
}
