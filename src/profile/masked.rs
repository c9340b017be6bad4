//! Tells launches apart that differ only in a credential, which parsing has masked.

use super::Applied;
use crate::permission::{Launch, LaunchKind};
use crate::syntax::credentials::MASK;
use crate::syntax::node::{Entry, Node};
use crate::text::Span;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// For a launch that one file defines whole. One that is merged from several files has its digest already.
pub fn add_digest(launch: &mut Launch, files: &[Applied]) {
    let has_any = launch.details.contains(MASK) || launch.runs.contains(MASK);
    if launch.credentials.is_some() || !has_any {
        return;
    }
    let Some(file) = files.iter().find(|file| file.path == launch.place.path) else { return };
    let Some(Found { node, holder }) = find(file.entries, None, launch.place.span) else { return };
    // A hook's place is its command, and its environment stands beside that.
    let definition = match holder {
        Some(holder) if launch.kind == LaunchKind::Hook && node.map().is_none() => holder,
        _ => node,
    };
    launch.credentials = Some(digest(definition, file.text));
}

struct Found<'a> {
    node: &'a Node,
    /// The map that it is a value of.
    holder: Option<&'a Node>,
}

/// The value whose key, entry or own text is written at `span`.
fn find<'a>(entries: &'a [Entry], holder: Option<&'a Node>, span: Span) -> Option<Found<'a>> {
    entries.iter().find_map(|entry| {
        if entry.key_span == span || entry.span() == span {
            return Some(Found { node: &entry.value, holder });
        }
        find_within(&entry.value, holder, span)
    })
}

fn find_within<'a>(node: &'a Node, holder: Option<&'a Node>, span: Span) -> Option<Found<'a>> {
    if node.span == span {
        return Some(Found { node, holder });
    }
    let in_items = node.items().iter().find_map(|item| find_within(item, None, span));
    in_items.or_else(|| find(node.entries(), Some(node), span))
}

/// Zero if nothing in it is masked. It does not depend on the order of any map, nor on the kind of quotes.
pub fn digest(node: &Node, text: &str) -> u64 {
    if node.scalar().is_some_and(|value| value.contains(MASK)) {
        return hash(node.inner_span(text).of(text));
    }
    let items = node.items().iter().map(|item| ("", item));
    let parts = items.chain(node.entries().iter().map(|entry| (entry.key.as_str(), &entry.value)));
    combined(parts.map(|(key, part)| (key, digest(part, text))))
}

/// The digest of a map, from each key with the digest of its value.
pub fn combined<'a>(parts: impl Iterator<Item = (&'a str, u64)>) -> u64 {
    parts.filter(|(_, digest)| *digest != 0).map(hash).fold(0, u64::wrapping_add)
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
