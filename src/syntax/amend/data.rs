//! The edits that differ in JSON and TOML.

use super::whole_lines;
use crate::syntax::fence::BOM;
use crate::syntax::format::Format;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::node::{Data, Entry, Node, Style};
use crate::syntax::{json, yaml};
use crate::text::{Edit, Span, line_around, newline_of};

/// A value that is given in YAML's flow style, as `format` writes it.
pub fn literal(format: Format, value: &str) -> String {
    match yaml::parse(value, &|at| at) {
        Ok(node) if !format.is_frontmatter() => render(format, &node),
        _ => value.to_owned(),
    }
}

fn render(format: Format, node: &Node) -> String {
    match &node.data {
        Data::Scalar(text) => node.string().map_or_else(|| text.clone(), json::quote),
        Data::List(items) => {
            let items: Vec<String> = items.iter().map(|item| render(format, item)).collect();
            format!("[{}]", items.join(", "))
        }
        Data::Map(entries) => {
            let pairs: Vec<String> = entries.iter().map(|entry| pair(format, entry)).collect();
            format!("{{ {} }}", pairs.join(", "))
        }
    }
}

fn pair(format: Format, entry: &Entry) -> String {
    let value = render(format, &entry.value);
    match format {
        Format::Json(_) => format!("{}: {value}", json::quote(&entry.key)),
        _ => format!("{} = {value}", entry.key),
    }
}

/// Adds entries, given as YAML lines, at the top: in TOML the end belongs to the last table.
pub fn add_entries(text: &str, keys: &Frontmatter, lines: &[String]) -> Option<Edit> {
    let added = yaml::parse(&lines.join("\n"), &|at| at).ok()?;
    let pairs: Vec<String> = added.map()?.iter().map(|entry| pair(keys.format, entry)).collect();
    match keys.format {
        Format::Json(_) => insert_first(text, keys.opener?, &pairs.join(", ")),
        Format::Toml => {
            let start = if text.starts_with(BOM) { BOM.len() } else { 0 };
            Some(Edit::insert(start, pairs.join(newline_of(text)) + newline_of(text)))
        }
        _ => None,
    }
}

/// Makes `source` the first member of the JSON map or list that starts `collection`, laid out like the next one.
pub fn insert_first(text: &str, collection: Span, source: &str) -> Option<Edit> {
    let inside = text[collection.start..].strip_prefix(['{', '['])?;
    let next = inside.trim_start();
    let blanks = &inside[..inside.len() - next.len()];
    let comma = if next.starts_with(['}', ']']) { "" } else { "," };
    Some(Edit::insert(collection.start + 1, format!("{blanks}{source}{comma}")))
}

/// Puts `open` and `close` around a part of a JSON file. If that starts its line, it is indented by one more level.
pub fn wrap(text: &str, part: Span, open: &str, close: &str) -> Vec<Edit> {
    let indent = &text[line_around(text, part.start).start..part.start];
    if !indent.trim().is_empty() {
        return vec![Edit::insert(part.start, format!("{open} ")), Edit::insert(part.end, format!(" {close}"))];
    }
    let (newline, level) = (newline_of(text), if indent.starts_with('\t') { "\t" } else { "  " });
    let mut edits = vec![Edit::insert(part.start, format!("{open}{newline}{indent}{level}"))];
    edits.extend(part.of(text).match_indices('\n').map(|(at, _)| Edit::insert(part.start + at + 1, level)));
    edits.push(Edit::insert(part.end, format!("{newline}{indent}{close}")));
    edits
}

/// The entry with the quotes of its key.
pub fn source_of(text: &str, entry: &Entry) -> Span {
    let quote = usize::from(text[..entry.key_span.start].ends_with(['"', '\'']));
    Span::new(entry.key_span.start - quote, entry.span().end)
}

/// Takes an entry or item out of a map or list in brackets, with one of the commas beside it.
pub fn remove_member(text: &str, member: Span) -> Edit {
    if let Some(rest) = text[member.end..].trim_start().strip_prefix(',') {
        return Edit::delete(Span::new(member.start, text.len() - rest.trim_start().len()));
    }
    let (previous, next) = json::tokens_around(text, member);
    if next.of(text) == "," {
        return Edit::delete(Span::new(member.start, next.end));
    }
    let start = if previous.of(text) == "," { previous.start } else { previous.end };
    let mut comments = &text[previous.end..member.start];
    // A comment keeps the line end that closes it, unless another follows the member.
    if comments.trim().is_empty() || text[member.end..].starts_with(['\r', '\n']) {
        comments = comments.trim_end();
    }
    Edit::replace(Span::new(start, member.end), comments)
}

/// `None` for a table, whose entries need not stand together.
pub fn remove_toml_entry(text: &str, entry: &Entry) -> Option<Edit> {
    if entry.value.style == Style::Block && entry.value.scalar().is_none() {
        return None;
    }
    whole_lines(text, source_of(text, entry), "").map(Edit::delete)
}

#[cfg(test)]
mod tests {
    use super::super::{remove_entry, set_value};
    use super::*;
    use crate::text::apply_edits;

    fn without(text: &str, format: Format, key: &str) -> String {
        let keys = Frontmatter::read(text, format);
        apply_edits(text, &remove_entry(text, keys.entry(key).unwrap()))
    }

    fn with(text: &str, format: Format, key: &str, value: &str) -> String {
        apply_edits(text, &set_value(text, &Frontmatter::read(text, format), key, value))
    }

    #[test]
    fn an_entry_goes_with_one_comma() {
        let text = "{\n  \"a\": 1,\n  \"b\": [2]\n}\n";
        assert_eq!(without(text, Format::JSON, "a"), "{\n  \"b\": [2]\n}\n");
        assert_eq!(without(text, Format::JSON, "b"), "{\n  \"a\": 1\n}\n");
        assert_eq!(without("\"a\" = 1 # why\nb = 2\n", Format::Toml, "a"), "b = 2\n");
    }

    #[test]
    fn comments_do_not_hide_the_comma_or_swallow_the_bracket() {
        for (text, expected) in [
            ("{\"a\": 1, // one,\r\n  \"b\": 2\r\n}", "{\"a\": 1 // one,\r\n}"),
            ("{\"a\": 1, // one\n\"b\": 2}", "{\"a\": 1 // one\n}"),
            ("{\"b\": 2 /* two */, \"a\": 1}", "{ \"a\": 1}"),
            ("{ // none\n\"b\": 2}", "{ // none\n}"),
        ] {
            assert_eq!(without(text, Format::Json(json::Leniency::Comments), "b"), expected);
        }
    }

    #[test]
    fn values_are_written_in_the_files_format() {
        assert_eq!(with("{\r\n  \"a\": 1\r\n}", Format::JSON, "b", "[x]"), "{\r\n  \"b\": [\"x\"],\r\n  \"a\": 1\r\n}");
        assert_eq!(with("{}", Format::JSON, "b", "true"), "{\"b\": true}");
        assert_eq!(with("[t]\na = 1\n", Format::Toml, "name", "rev"), "name = \"rev\"\n[t]\na = 1\n");
        assert_eq!(with("a = 1\n", Format::Toml, "a", "low"), "a = \"low\"\n");
    }

    #[test]
    fn wrapping_indents() {
        let text = "{\n  \"a\": [\n    1\n  ]\n}";
        let part = source_of(text, &Frontmatter::read(text, Format::JSON).entries[0]);
        let wrapped = apply_edits(text, &wrap(text, part, "\"in\": {", "}"));
        assert_eq!(wrapped, "{\n  \"in\": {\n    \"a\": [\n      1\n    ]\n  }\n}");
    }
}
