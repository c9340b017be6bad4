//! `@path` imports, as Claude Code finds them.

use crate::syntax::markdown::{Document, Kind};
use crate::text::Span;

/// No path is longer.
const REACH: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    /// From the `@` to the end of the target.
    pub span: Span,
    pub target: String,
}

pub fn read(document: &Document) -> Vec<Import> {
    let mut imports: Vec<Import> = Vec::new();
    for at in memchr::memchr_iter(b'@', document.text.as_bytes()) {
        if imports.last().is_none_or(|last| last.span.end <= at) {
            imports.extend(import_at(document, at));
        }
    }
    imports
}

fn import_at(document: &Document, at: usize) -> Option<Import> {
    let (text, block) = (document.text, document.block_at(at));
    if !matches!(block.kind, Kind::Prose | Kind::Heading(_) | Kind::Cell) || document.code_span_at(at).is_some() {
        return None;
    }
    let before = document.before(&block, at, REACH).of(text);
    let opens_emphasis =
        before.ends_with('*') || before.trim_end_matches('_').chars().next_back().is_none_or(char::is_whitespace);
    let opens_link = before.ends_with('[') && document.link_at(at).is_some();
    let in_comment =
        || memchr::memmem::rfind(before.as_bytes(), b"<!--").is_some_and(|at| !before[at..].contains("-->"));
    if !(opens_emphasis || opens_link) || in_comment() {
        return None;
    }
    let rest = document.after(&block, at + 1, REACH).of(text);
    if !rest.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '.' | '/' | '~' | '_' | '-')) {
        return None;
    }
    let ends = |&(at, c): &(usize, char)| match c {
        ' ' => !rest[..at].ends_with('\\'),
        ']' => opens_link,
        _ => c.is_whitespace() || matches!(c, '#' | '`' | '<'),
    };
    let written = &rest[..rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)];
    let closes_emphasis = |c: char| matches!(c, '*' | '_') && (before.ends_with(c) || before.contains("**"));
    let written =
        written.trim_end_matches(|c| matches!(c, '.' | ',' | ';' | ':' | '!' | '?' | ')') || closes_emphasis(c));
    (!written.is_empty()).then(|| Import { span: Span::at(at, written.len() + 1), target: written.replace("\\ ", " ") })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn targets(text: &str) -> Vec<String> {
        read(&Document::parse(text)).into_iter().map(|import| import.target).collect()
    }

    #[test]
    fn imports_start_a_word_of_text() {
        let text = "@a.md, @./b.md. **@c.md** @d.md#x @e\\ f.md [@g.md](x)\n\n# @h\n\n> @~/i\n\n| a |\n|-|\n|@j|";
        assert_eq!(targets(text), ["a.md", "./b.md", "c.md", "d.md", "e f.md", "g.md", "h", "~/i", "j"]);
        assert_eq!(read(&Document::parse("\u{feff}@é.md."))[0].span, Span::new(3, 9));
    }

    #[test]
    fn code_comments_and_addresses_import_nothing() {
        let text = "`@a` (@b) \"@c\" see:@d x@e @\"f g\" @ <!-- @h -->\n\n<!--\n@i\n-->\n\n    @j\n\n```\n@k\n```";
        assert_eq!(targets(text), [""; 0]);
    }
}
