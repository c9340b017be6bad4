//! Strict YAML, within limits. The only user of granit.

use super::node::{Data, Entry, MAX_DEPTH, Node, Style, SyntaxError, span_of_fault};
use crate::text::{Span, line_around, prefix};
use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StrInput, StructureStyle};
use rustc_hash::{FxHashMap, FxHashSet};

// A JSON string is a YAML string.
pub use super::json::quote;

/// What all aliases of a document may expand to, counting a byte per character and 32 per node.
pub const MAX_ALIAS_BYTES: usize = 256 * 1024;

/// Parses one document. `place` turns an offset in `source` into one in the file.
pub fn parse(source: &str, place: &dyn Fn(usize) -> usize) -> Result<Node, SyntaxError> {
    let parser = Parser::new_from_str(source);
    let mut builder = Builder { source, place, parser, anchors: FxHashMap::default(), alias_bytes: 0 };
    let mut document = None;
    loop {
        let (event, span) = builder.next()?;
        match event {
            Event::StreamEnd { .. } => break,
            Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. } => {}
            _ if document.is_some() => return Err(builder.error(span.start, "a second document starts here")),
            _ => document = Some(builder.node(event, span, 0)?),
        }
    }
    Ok(document.unwrap_or(Node { span: Span::at(place(0), 0), style: Style::Plain, data: Data::Scalar(String::new()) }))
}

pub const NO_BREAK_SPACE: &str = "this is a no-break space (U+00A0), which YAML does not take for a space";

/// The first no-break space that stands where YAML needs a real one. Text pasted from a web page has them.
pub fn no_break_space(source: &str) -> Option<usize> {
    let follows_a_mark =
        |at: &usize| source[..*at].trim_end_matches(' ').ends_with([':', '-', '\n']) && !source[..*at].ends_with(": ");
    source.match_indices('\u{a0}').map(|(at, _)| at).find(follows_a_mark)
}

struct Builder<'a> {
    source: &'a str,
    place: &'a dyn Fn(usize) -> usize,
    parser: Parser<'a, StrInput<'a>>,
    anchors: FxHashMap<usize, Node>,
    alias_bytes: usize,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Span), SyntaxError> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, span.byte_range().unwrap_or_default().into())),
            Some(Err(error)) => Err(self.scan_error(&error)),
            None => Err(self.error(self.source.len(), "the text ends too early")),
        }
    }

    fn scan_error(&self, error: &ScanError) -> SyntaxError {
        let at = error.marker().byte_offset().unwrap_or(0);
        if let Some(space) =
            no_break_space(prefix(self.source, line_around(self.source, prefix(self.source, at).len()).end))
        {
            return self.error(space, NO_BREAK_SPACE);
        }
        match error.kind() {
            ErrorKind::RecursionLimitExceeded => self.too_deep(at),
            ErrorKind::MappingValueNotAllowed => self.error(at, "a colon here starts a key; quote the value"),
            ErrorKind::UnknownAnchor | ErrorKind::MissingAnchorOrAliasName => {
                self.error(at, "a leading `*` or `&` is an alias or anchor; quote the value")
            }
            ErrorKind::SimpleKeyExpected => self.error(at, "expected `key: value`, with a space after the colon"),
            _ => self.error(at, &error.info()),
        }
    }

    fn error(&self, at: usize, message: &str) -> SyntaxError {
        SyntaxError::new(self.fault_at(at), message)
    }

    fn too_deep(&self, at: usize) -> SyntaxError {
        SyntaxError::too_deep(self.fault_at(at))
    }

    fn fault_at(&self, at: usize) -> Span {
        self.placed(span_of_fault(self.source, at))
    }

    fn placed(&self, span: Span) -> Span {
        Span::new((self.place)(span.start), (self.place)(span.end.max(span.start)))
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node, SyntaxError> {
        if depth > MAX_DEPTH {
            return Err(self.too_deep(span.start));
        }
        let (node, anchor) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let style = match style {
                    ScalarStyle::Plain { .. } if !tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str")) => {
                        Style::Plain
                    }
                    ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => Style::Block,
                    _ => Style::Quoted,
                };
                let span = span.trimmed(self.source);
                let text = if span.is_empty() && style == Style::Plain { String::new() } else { value.into_owned() };
                (Node { span: self.placed(span), style, data: Data::Scalar(text) }, anchor_id)
            }
            Event::SequenceStart { style, anchor_id, .. } => {
                (self.collection(span, style, depth, Data::List)?, anchor_id)
            }
            Event::MappingStart { style, anchor_id, .. } => (self.collection(span, style, depth, as_map)?, anchor_id),
            Event::Alias { anchor_id, .. } => {
                let Some(target) = self.anchors.get(&anchor_id).cloned() else {
                    return Err(self.error(span.start, "an alias refers to the value that holds it"));
                };
                self.charge(&target, span, depth)?;
                (Node { span: self.placed(span), ..target }, 0)
            }
            _ => return Err(self.error(span.start, "expected a value")),
        };
        if anchor != 0 {
            self.charge(&node, span, depth)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    /// Accounts for a copy of `node` placed at `depth`.
    fn charge(&mut self, node: &Node, span: Span, depth: usize) -> Result<(), SyntaxError> {
        node.walk(&mut |node| {
            let keys: usize = node.map().unwrap_or_default().iter().map(|entry| entry.key.len()).sum();
            self.alias_bytes += 32 + keys + node.scalar().map_or(0, str::len);
        });
        if self.alias_bytes > MAX_ALIAS_BYTES {
            let message = format!("its aliases expand to more than {} KiB", MAX_ALIAS_BYTES / 1024);
            return Err(SyntaxError::limit(self.fault_at(span.start), message));
        }
        if depth + height(node) > MAX_DEPTH { Err(self.too_deep(span.start)) } else { Ok(()) }
    }

    fn collection(
        &mut self,
        open: Span,
        style: StructureStyle,
        depth: usize,
        assemble: fn(Vec<Node>) -> Data,
    ) -> Result<Node, SyntaxError> {
        let mut children = Vec::new();
        let close = loop {
            match self.next()? {
                (Event::SequenceEnd { .. } | Event::MappingEnd { .. }, span) => break span,
                (event, span) => children.push(self.node(event, span, depth + 1)?),
            }
        };
        let mut span = self.placed(Span::new(open.start, close.end));
        let is_flow = style == StructureStyle::Flow;
        if !is_flow {
            // The parser ends a block at the next token, past comments and blank lines.
            let ends = children.iter().filter(|child| !child.span.is_empty()).map(|child| child.span.end);
            span.end = ends.max().unwrap_or(0).max(span.start);
        }
        let data = assemble(children);
        Ok(Node { span, style: if is_flow { Style::Flow } else { Style::Block }, data })
    }
}

fn height(node: &Node) -> usize {
    match &node.data {
        Data::Scalar(_) => 0,
        Data::List(items) => 1 + items.iter().map(height).max().unwrap_or(0),
        Data::Map(entries) => 1 + entries.iter().map(|entry| height(&entry.value)).max().unwrap_or(0),
    }
}

/// Pairs keys with values, and resolves `<<`.
fn as_map(children: Vec<Node>) -> Data {
    let mut entries = Vec::with_capacity(children.len() / 2);
    let mut merged = Vec::new();
    let mut children = children.into_iter();
    while let (Some(key), Some(mut value)) = (children.next(), children.next()) {
        if value.span.is_empty() {
            value.span = Span::at(key.span.end, 0);
        }
        let sources = value.list().unwrap_or(std::slice::from_ref(&value));
        if key.plain() == Some("<<") && sources.iter().all(|source| source.map().is_some()) {
            merged.extend(sources.iter().filter_map(Node::map).flatten().cloned());
            continue;
        }
        let name = if let Data::Scalar(name) = key.data { name } else { "?".to_owned() };
        entries.push(Entry { key: name, key_span: key.span, value });
    }
    if !merged.is_empty() {
        let mut taken: FxHashSet<String> = entries.iter().map(|entry| entry.key.clone()).collect();
        entries.extend(merged.into_iter().filter(|entry| taken.insert(entry.key.clone())));
    }
    Data::Map(entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_are_exact_bytes() {
        let source = "é: \"😀\" # note\nlist:\n  - a\n\n# end\nnone:\n";
        let root = parse(source, &|at| at).unwrap();
        let values: Vec<_> = root.map().unwrap().iter().map(|entry| entry.value.span.of(source)).collect();
        assert_eq!(values, ["\"😀\"", "- a", ""]);
    }

    #[test]
    fn nesting_and_aliases_are_limited() {
        let deep = format!("a: {}", "[".repeat(50_000));
        let wide = format!("a: &a [{}]\nb: [{}]", "x,".repeat(1000), "*a,".repeat(1000));
        for source in [deep, wide] {
            assert!(parse(&source, &|at| at).unwrap_err().is_limit);
        }
    }

    #[test]
    fn a_merge_yields_to_written_keys() {
        let root = parse("base: &b {x: 1, y: 2}\n<<: *b\nx: 3", &|at| at).unwrap();
        let pairs: Vec<_> = root.map().unwrap()[1..].iter().map(|e| (e.key.as_str(), e.value.scalar())).collect();
        assert_eq!(pairs, [("x", Some("3")), ("y", Some("2"))]);
    }
}
