//! The way from a file's top-level keys down to one of its parts.

use super::node::{Entry, Node};
use crate::text::Span;

/// The entries that hold `span`, outermost first.
pub fn trail_to(entries: &[Entry], span: Span) -> Vec<&Entry> {
    // A quote may stand before the key.
    let holds = |entry: &&Entry| entry.span().start <= span.start + 1 && span.end <= entry.span().end;
    let mut trail = Vec::new();
    let mut level: Vec<&Entry> = entries.iter().collect();
    while let Some(entry) = level.into_iter().find(holds) {
        trail.push(entry);
        level = entries_in(&entry.value);
    }
    trail
}

/// The entries that a trail of keys leads to. A list on the way can make them several.
pub fn entries_at<'e>(entries: &'e [Entry], keys: &[&str]) -> Vec<&'e Entry> {
    let mut level: Vec<&Entry> = entries.iter().collect();
    for (depth, key) in keys.iter().enumerate() {
        if depth > 0 {
            level = level.into_iter().flat_map(|entry| entries_in(&entry.value)).collect();
        }
        level.retain(|entry| entry.key == *key);
    }
    level
}

/// The entries of a map, or of each map in a list.
fn entries_in(node: &Node) -> Vec<&Entry> {
    node.entries().iter().chain(node.items().iter().flat_map(Node::entries)).collect()
}
