//! The line-by-line rewriting with which runtimes try to rescue frontmatter that is not YAML.

use super::fence::key_of;
use super::node::{Node, SyntaxError};
use super::yaml;
use crate::text::{Span, lines};

#[derive(Clone, Copy, Debug)]
pub struct Rewrite {
    /// Whether the value of an unindented `key: value` line is taken as literal text.
    pub quotes: fn(key: &str, value: &str) -> bool,
    /// Whether that text becomes a block scalar, which indented lines then join, or a quoted string.
    pub as_block: bool,
    /// The spaces that replace each leading tab, if tabs are replaced.
    pub tab: Option<&'static str>,
}

impl Rewrite {
    /// Whether the value on this line would be taken as literal text.
    pub fn takes(&self, text: &str, line: Span) -> bool {
        self.literal_value(text, line).is_some()
    }

    /// The part of the line that changes, and what it becomes.
    fn change(&self, text: &str, line: Span) -> Option<(Span, String)> {
        let tabs = line.len() - line.of(text).trim_start_matches('\t').len();
        if tabs > 0
            && let Some(spaces) = self.tab
        {
            return Some((Span::at(line.start, tabs), spaces.repeat(tabs)));
        }
        let span = self.literal_value(text, line)?;
        Some((span, if self.as_block { format!("|-\n  {}", span.of(text)) } else { yaml::quote(span.of(text)) }))
    }

    fn literal_value(&self, text: &str, line: Span) -> Option<Span> {
        let key = key_of(line.of(text))?;
        let rest = Span::new(line.start + key.len() + 1, line.end);
        let value = rest.trimmed(text);
        let follows_a_space = value.start > rest.start && !value.is_empty();
        if follows_a_space && (self.quotes)(key, value.of(text)) { Some(value) } else { None }
    }
}

/// Parses the block with each line changed by the first rewrite that applies. Spans still point into `text`.
pub fn parse(rewrites: &[Rewrite], text: &str, block: Span) -> Result<Node, SyntaxError> {
    let mut source = String::with_capacity(block.len());
    let mut pieces: Vec<Piece> = Vec::new();
    for (at, line) in lines(block.of(text)) {
        let line = Span::at(block.start + at, line.len());
        let end = Span::at(line.end, 0);
        let (changed, written) = rewrites.iter().find_map(|r| r.change(text, line)).unwrap_or((end, String::new()));
        let (before, after) = (Span::new(line.start, changed.start), Span::new(changed.end, line.end));
        for (written, original) in
            [(before.of(text), before), (&written, changed), (after.of(text), after), ("\n", end)]
        {
            pieces.push(Piece { start: source.len(), original, is_copy: written == original.of(text) });
            source.push_str(written);
        }
    }
    yaml::parse(&source, &|at| match pieces[..pieces.partition_point(|piece| piece.start <= at)].last() {
        Some(piece) if piece.is_copy => piece.original.start + (at - piece.start),
        // A value that fills a changed piece ends where the next piece starts.
        Some(piece) => piece.original.start,
        None => block.start,
    })
}

/// A run of the rewritten text, and the part of the file that it came from.
struct Piece {
    start: usize,
    original: Span,
    is_copy: bool,
}
