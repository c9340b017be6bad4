//! TOML as nodes. The only user of toml_edit.

use super::node::{Data, Entry, MAX_DEPTH, Node, Parsed, Style, SyntaxError, span_of_fault};
use crate::text::{Span, line_around};
use toml_edit::{Item, Table, TableLike, TomlError, Value};

/// How many faulty lines are blanked out in search of what was meant.
const MAX_ATTEMPTS: usize = 12;

/// Only the first fault is reported, since the parser's later ones may follow from it.
pub fn parse(text: &str) -> Parsed {
    let mut readable = text.to_owned();
    let mut errors = Vec::new();
    for _ in 0..MAX_ATTEMPTS {
        let error = match toml_edit::Document::parse(readable.as_str()) {
            Ok(document) => {
                return match (Builder { text }).table(document.as_table(), 0) {
                    Ok(root) => Parsed { root, errors },
                    Err(too_deep) => Parsed::refused(too_deep),
                };
            }
            Err(error) => syntax_error(&readable, &error),
        };
        if error.is_limit {
            return Parsed::refused(error);
        }
        let line = line_around(&readable, error.span.start);
        readable.replace_range(line.start..line.end, &" ".repeat(line.len()));
        if errors.is_empty() {
            errors.push(error);
        }
    }
    Parsed { root: Node::empty_map(), errors }
}

fn syntax_error(text: &str, error: &TomlError) -> SyntaxError {
    let span = span_of_fault(text, error.span().map_or(0, |span| span.start));
    // The parser has a depth limit of its own, and no error kinds.
    if error.message().contains("recurs") {
        return SyntaxError::too_deep(span);
    }
    SyntaxError::new(span, error.message().trim().replace('\n', ", "))
}

struct Builder<'a> {
    text: &'a str,
}

impl Builder<'_> {
    /// A table spans its header and its entries, even where other tables stand between them.
    fn table(&self, table: &Table, depth: usize) -> Result<Node, SyntaxError> {
        let entries = self.entries(table, depth)?;
        let header = table.span().map(Span::from).filter(|span| !span.is_empty());
        let span = covering(header.into_iter().chain(entries.iter().map(Entry::span)));
        Ok(Node { span, style: Style::Block, data: Data::Map(entries) })
    }

    fn entries(&self, table: &dyn TableLike, depth: usize) -> Result<Vec<Entry>, SyntaxError> {
        let mut entries = Vec::new();
        for (name, item) in table.iter() {
            let key_span = Span::from(table.key(name).and_then(toml_edit::Key::span).unwrap_or_default());
            if depth >= MAX_DEPTH {
                return Err(SyntaxError::too_deep(key_span));
            }
            let value = match item {
                Item::None => continue,
                Item::Value(value) => self.value(value, depth + 1)?,
                Item::Table(table) => self.table(table, depth + 1)?,
                Item::ArrayOfTables(tables) => {
                    let items: Vec<Node> = tables.iter().map(|t| self.table(t, depth + 2)).collect::<Result<_, _>>()?;
                    let span = covering(items.iter().map(|item| item.span));
                    Node { span, style: Style::Block, data: Data::List(items) }
                }
            };
            entries.push(Entry { key: name.to_owned(), key_span: key_span.unquoted(self.text), value });
        }
        entries.sort_by_key(|entry| entry.key_span);
        Ok(entries)
    }

    fn value(&self, value: &Value, depth: usize) -> Result<Node, SyntaxError> {
        let span = Span::from(value.span().unwrap_or_default());
        if depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep(span));
        }
        let source = span.of(self.text);
        let (style, data) = match value {
            Value::String(text) if source.starts_with("\"\"\"") || source.starts_with("'''") => {
                (Style::Block, Data::Scalar(text.value().clone()))
            }
            Value::String(text) => (Style::Quoted, Data::Scalar(text.value().clone())),
            Value::Integer(number) => (Style::Plain, Data::Scalar(number.value().to_string())),
            Value::Float(number) => (Style::Plain, Data::Scalar(number.value().to_string())),
            Value::Boolean(_) | Value::Datetime(_) => (Style::Plain, Data::Scalar(source.to_owned())),
            Value::Array(items) => {
                let items = items.iter().map(|item| self.value(item, depth + 1)).collect::<Result<_, _>>()?;
                (Style::Flow, Data::List(items))
            }
            Value::InlineTable(table) => {
                let entries = self.entries(table, depth)?;
                // The table that a dotted key makes has no braces of its own.
                let own = Some(span).filter(|span| !span.is_empty());
                let span = covering(own.into_iter().chain(entries.iter().map(Entry::span)));
                return Ok(Node { span, style: Style::Flow, data: Data::Map(entries) });
            }
        };
        Ok(Node { span, style, data })
    }
}

fn covering(spans: impl Iterator<Item = Span>) -> Span {
    spans.reduce(|a, b| Span::new(a.start.min(b.start), a.end.max(b.end))).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_dotted_keys_and_lists_become_maps_and_lists() {
        let text = "\u{feff}\"é\" = 'x'\r\na.b = 1_000\r\n[[rule]]\r\nc = [true]\r\n";
        let document = parse(text);
        let root = &document.root;
        let keys: Vec<_> = root.map().unwrap().iter().map(|entry| entry.key_span.of(text)).collect();
        assert_eq!(keys, ["é", "a", "rule"]);
        assert_eq!(root.get("a").and_then(|a| a.get("b")).and_then(Node::number), Some(1000.0));
        assert_eq!(root.get("rule").unwrap().items()[0].span.of(text), "[[rule]]\r\nc = [true]");
        assert_eq!(document.errors, []);
    }

    #[test]
    fn a_fault_hides_no_other_key() {
        let text = "a = 1\nhal\nb = two words\nc = 3\n";
        let document = parse(text);
        let keys: Vec<_> = document.root.map().unwrap().iter().map(|entry| entry.key.as_str()).collect();
        assert_eq!(keys, ["a", "c"]);
        assert_eq!(document.errors.iter().map(|error| error.span.of(text)).collect::<Vec<_>>(), ["hal"]);
    }

    #[test]
    fn nesting_is_limited() {
        for text in [format!("a = {}", "[".repeat(50_000)), format!("{}a = 1", "a.".repeat(70))] {
            assert!(parse(&text).errors[0].is_limit);
        }
    }
}
