//! The tree that YAML, JSON and TOML are read into, with spans. Scalars are typed by YAML's 1.2 core schema.

use crate::text::{Edit, Span, line_around, prefix};

pub const MAX_DEPTH: usize = 64;

/// A whole file as it was meant, and why a parser rejects it.
#[derive(Clone, Debug)]
pub struct Parsed {
    pub root: Node,
    pub errors: Vec<SyntaxError>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// Our own limit was reached, so nothing is known about how a runtime reads the text.
    pub is_limit: bool,
    /// The title and the edit of a fix, where the fault shows what was meant.
    pub mend: Option<(&'static str, Edit)>,
}

impl Parsed {
    pub fn refused(error: SyntaxError) -> Self {
        Self { root: Node::empty_map(), errors: vec![error] }
    }
}

/// From a parser's fault to the end of its line, or the last line with text if nothing is there.
pub fn span_of_fault(text: &str, at: usize) -> Span {
    let at = prefix(text, at).len();
    let rest_of_line = Span::new(at, line_around(text, at).end).trimmed(text);
    if rest_of_line.is_empty() { line_around(text, text[..at].trim_end().len()).trimmed(text) } else { rest_of_line }
}

impl SyntaxError {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), is_limit: false, mend: None }
    }

    pub fn limit(span: Span, message: impl Into<String>) -> Self {
        Self { is_limit: true, ..Self::new(span, message) }
    }

    pub fn too_deep(span: Span) -> Self {
        Self::limit(span, format!("it nests more than {MAX_DEPTH} levels deep"))
    }

    pub fn mended(self, title: &'static str, edit: Edit) -> Self {
        Self { mend: Some((title, edit)), ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub span: Span,
    pub style: Style,
    pub data: Data,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Plain,
    Quoted,
    /// A scalar of several lines, an indented collection, or a TOML table.
    Block,
    Flow,
    /// The raw text of a value that does not parse.
    Broken,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    Scalar(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub key: String,
    /// In JSON and TOML it leaves the quotes out, so that a bare name can replace it.
    pub key_span: Span,
    pub value: Node,
}

impl Entry {
    pub fn span(&self) -> Span {
        Span::new(self.key_span.start, self.value.span.end.max(self.key_span.end))
    }

    /// The value, or the key where the value is left out.
    pub fn value_or_key_span(&self) -> Span {
        if self.value.span.is_empty() { self.key_span } else { self.value.span }
    }
}

impl Node {
    pub fn empty_map() -> Self {
        Self { span: Span::default(), style: Style::Flow, data: Data::Map(Vec::new()) }
    }

    /// The last entry of a map with this key.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().rfind(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// Empty unless it is a map.
    pub fn entries(&self) -> &[Entry] {
        self.map().unwrap_or_default()
    }

    /// Empty unless it is a list.
    pub fn items(&self) -> &[Self] {
        self.list().unwrap_or_default()
    }

    /// Any scalar as it is written, without quotes.
    pub fn scalar(&self) -> Option<&str> {
        if let Data::Scalar(text) = &self.data { Some(text) } else { None }
    }

    /// The span without the quotes around a string.
    pub fn inner_span(&self, text: &str) -> Span {
        if self.style == Style::Quoted { self.span.unquoted(text) } else { self.span }
    }

    pub fn plain(&self) -> Option<&str> {
        if self.style == Style::Plain { self.scalar() } else { None }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.plain(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    pub fn boolean(&self) -> Option<bool> {
        match self.plain()? {
            "true" | "True" | "TRUE" => Some(true),
            "false" | "False" | "FALSE" => Some(false),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        let text = self.plain()?;
        let radix = |digits, radix| u32::from_str_radix(digits, radix).ok().map(f64::from);
        match text.split_at_checked(2) {
            Some(("0x", digits)) => radix(digits, 16),
            Some(("0o", digits)) => radix(digits, 8),
            // Rust also parses words such as `inf`, which YAML takes for text.
            _ => text.parse().ok().filter(|number: &f64| number.is_finite()),
        }
    }

    /// A scalar that is no null, boolean or number.
    pub fn string(&self) -> Option<&str> {
        let is_typed = self.is_null() || self.boolean().is_some() || self.number().is_some();
        if is_typed { None } else { self.scalar() }
    }

    pub fn list(&self) -> Option<&[Node]> {
        if let Data::List(items) = &self.data { Some(items) } else { None }
    }

    pub fn map(&self) -> Option<&[Entry]> {
        if let Data::Map(entries) = &self.data { Some(entries) } else { None }
    }

    pub fn type_name(&self) -> &'static str {
        match self.data {
            Data::List(_) => "a list",
            Data::Map(_) => "a map",
            _ if self.is_null() => "empty",
            _ if self.boolean().is_some() => "a boolean",
            _ if self.number().is_some() => "a number",
            _ => "text",
        }
    }

    /// Calls `visit` on this node and on every node below it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        match &self.data {
            Data::Scalar(_) => {}
            Data::List(items) => items.iter().for_each(|item| item.walk(visit)),
            Data::Map(entries) => entries.iter().for_each(|entry| entry.value.walk(visit)),
        }
    }
}

/// Each entry that repeats a key of its map, after the earlier entry, at any depth.
pub fn duplicates(entries: &[Entry]) -> Vec<(&Entry, &Entry)> {
    fn collect<'a>(entries: &'a [Entry], found: &mut Vec<(&'a Entry, &'a Entry)>) {
        if entries.len() < 2 {
            return;
        }
        let mut by_key: Vec<&Entry> = entries.iter().collect();
        by_key.sort_by_key(|entry| &entry.key);
        found.extend(by_key.windows(2).filter(|pair| pair[0].key == pair[1].key).map(|pair| (pair[0], pair[1])));
    }
    let mut found = Vec::new();
    collect(entries, &mut found);
    for entry in entries {
        entry.value.walk(&mut |node| collect(node.map().unwrap_or_default(), &mut found));
    }
    found
}
