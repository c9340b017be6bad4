//! The *meant* reading: what the author evidently wrote, whether or not it parses.

use super::credentials;
use super::fence::{Fences, key_of};
use super::format::Format;
use super::node::{Data, Entry, Node, Parsed, Style, SyntaxError};
use super::{flat_yaml, yaml};
use crate::text::{Span, line_around, lines};

pub const MAX_FRONTMATTER_BYTES: usize = 256 * 1024;

/// The keys of a file: its frontmatter, or all of a JSON or TOML file.
#[derive(Clone, Debug, Default)]
pub struct Frontmatter {
    pub format: Format,
    /// Where the keys can stand: between the fences, or the whole of a JSON or TOML file.
    pub block: Option<Span>,
    /// The opening fence or brace, or the first line of a TOML file.
    pub opener: Option<Span>,
    pub fences: Option<Fences>,
    pub entries: Vec<Entry>,
    /// Empty if the block is valid YAML. Otherwise one for each entry that is not.
    pub errors: Vec<SyntaxError>,
    /// The block, where it is valid YAML but no map.
    pub other: Option<Node>,
}

impl Frontmatter {
    pub fn read(text: &str, format: Format) -> Self {
        let first_line = line_around(text, 0);
        let document = if text.len() > MAX_FRONTMATTER_BYTES && !format.is_frontmatter() {
            Some(Parsed::refused(too_large(first_line)))
        } else {
            format.document(text)
        };
        let Some(Parsed { root, mut errors }) = document else { return Self::parse(text, Fences::find(text)) };
        let has_brace = root.span.of(text).starts_with('{');
        let opener = if has_brace { Span::at(root.span.start, 1) } else { first_line };
        if root.map().is_none() && errors.is_empty() {
            errors.push(SyntaxError::new(opener, format!("the file has to hold a map, not {}", root.type_name())));
        }
        let mut entries = if let Data::Map(entries) = root.data { entries } else { Vec::new() };
        credentials::mask_entries(&mut entries, text);
        Self { format, block: Some(Span::at(0, text.len())), opener: Some(opener), entries, errors, ..Self::default() }
    }

    pub fn parse(text: &str, fences: Option<Fences>) -> Self {
        let Some(Fences { yaml: block, open, .. }) = fences else { return Self::default() };
        let mut frontmatter = Self { fences, block: Some(block), opener: Some(open), ..Self::default() };
        if block.len() > MAX_FRONTMATTER_BYTES {
            frontmatter.errors.push(too_large(open));
            return frontmatter;
        }
        if let Some(entries) = flat_yaml::entries(text, block) {
            return Self { entries, ..frontmatter };
        }
        match parse_span(text, block) {
            Ok(Node { data: Data::Map(entries), .. }) => frontmatter.entries = entries,
            Ok(node) => frontmatter.other = Some(node).filter(|node| !node.is_null()),
            Err(error) if error.is_limit => frontmatter.errors.push(error),
            Err(error) => frontmatter.recover(text, block, error),
        }
        frontmatter
    }

    /// The last entry with this key.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.key == key)
    }

    /// Cuts the block at unindented lines and parses each piece alone, so that one fault hides no other.
    fn recover(&mut self, text: &str, block: Span, first_error: SyntaxError) {
        let mut starts = vec![block.start];
        let mut in_prose = false;
        for (at, line) in lines(block.of(text)).filter(|(at, line)| *at > 0 && !line.trim().is_empty()) {
            let is_key = key_of(line).is_some();
            let continues = line.starts_with([' ', '\t', '-', '#', ']', '}']);
            if is_key || !(continues || in_prose) {
                starts.push(block.start + at);
                in_prose = !is_key;
            }
        }
        let ends = starts[1..].iter().copied().chain([block.end]);
        let pieces: Vec<Span> = starts.iter().zip(ends).map(|(&start, end)| Span::new(start, end)).collect();
        for piece in pieces {
            let error = match parse_span(text, piece) {
                Ok(Node { data: Data::Map(entries), .. }) => {
                    self.entries.extend(entries);
                    continue;
                }
                Ok(node) if node.span.is_empty() => continue,
                Ok(node) => {
                    let plain = "expected `key: value`, with a space after the colon";
                    let message =
                        yaml::no_break_space(piece.of(text)).map_or(plain, |_| yaml::NO_BREAK_SPACE).to_owned();
                    SyntaxError::new(node.span, message)
                }
                Err(error) => error,
            };
            self.entries.extend(raw_entry(text, piece));
            self.errors.push(error);
        }
        if self.errors.is_empty() {
            self.errors.push(first_error);
        }
    }
}

fn too_large(span: Span) -> SyntaxError {
    SyntaxError::limit(span, format!("it is over {} KiB", MAX_FRONTMATTER_BYTES / 1024))
}

pub fn parse_span(text: &str, span: Span) -> Result<Node, SyntaxError> {
    yaml::parse(span.of(text), &|at| span.start + at)
}

/// The entry that starts a piece of text, with the rest of the piece as its value.
pub fn raw_entry(text: &str, piece: Span) -> Option<Entry> {
    let key = key_of(piece.of(text))?;
    let span = Span::new(piece.start + key.len() + 1, piece.end).trimmed(text);
    let value = Node { span, style: Style::Broken, data: Data::Scalar(span.of(text).to_owned()) };
    Some(Entry { key: key.to_owned(), key_span: Span::at(piece.start, key.len()), value })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_fault_is_found_and_every_key_is_kept() {
        let text = "---\na: Use when: x\nhalf\nb: [1\nc:\n  - ok\n---\n";
        let frontmatter = Frontmatter::parse(text, Fences::find(text));
        let keys: Vec<_> = frontmatter.entries.iter().map(|entry| entry.key.as_str()).collect();
        assert_eq!(keys, ["a", "b", "c"]);
        assert_eq!(frontmatter.errors.len(), 3);
        assert_eq!(frontmatter.entries[0].value.scalar(), Some("Use when: x"));
    }
}
