//! What Claude Code sends of a text, and which `@` words it takes for imports.

use crate::profile::loading::{Import, Scan};
use crate::syntax::fence::Fences;
use crate::text::path::file_name;
use crate::text::{Span, prefix};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

const ENDINGS: [&str; 51] = [
    "md", "txt", "text", "rst", "adoc", "org", "tex", "json", "yaml", "yml", "toml", "xml", "ini", "cfg", "conf",
    "env", "csv", "lock", "log", "diff", "sql", "proto", "graphql", "html", "css", "scss", "vue", "svelte", "js",
    "jsx", "mjs", "cjs", "ts", "tsx", "py", "rb", "php", "go", "rs", "java", "kt", "swift", "c", "h", "cpp", "cs",
    "lua", "sh", "bash", "zsh", "ps1",
];

/// Escaped spaces let a path run over later `@` words, so without a limit the work would be quadratic.
const MAX_PATH_BYTES: usize = 512;

pub fn has_imported_ending(path: &str) -> bool {
    let Some((_, ending)) = file_name(path).trim_start_matches('.').rsplit_once('.') else { return true };
    ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending))
}

/// Frontmatter, and comments that stand apart from paragraphs, are not sent.
pub fn scan(text: &str) -> Scan {
    let fences = Fences::find(text).filter(|fences| fences.close.is_some());
    let body = text[fences.map_or(0, |fences| fences.body_start)..].trim_start_matches('\u{feff}');
    if !body.contains('@') && !body.contains("<!--") {
        return Scan::whole(body);
    }
    let parts = Parts::of(body);
    let body_start = text.len() - body.len();
    let runs = parts.runs.iter().map(|run| run.shifted(body_start));
    let imports = runs.flat_map(|run| imports_in(text, run)).collect();

    let mut sent = String::new();
    let mut from = 0;
    for comment in parts.comments {
        sent += &body[from..comment.start];
        from = comment.end;
    }
    sent += &body[from..];
    Scan { imports, ..Scan::whole(&sent) }
}

#[derive(Default)]
struct Parts {
    /// The stretches of text between markup.
    runs: Vec<Span>,
    comments: Vec<Span>,
}

impl Parts {
    fn of(body: &str) -> Self {
        let mut parts = Self::default();
        let mut is_in_code = false;
        for (event, range) in Parser::new_ext(body, Options::ENABLE_TABLES).into_offset_iter() {
            let span = Span::from(range);
            match event {
                Event::Start(Tag::CodeBlock(_)) => is_in_code = true,
                Event::End(TagEnd::CodeBlock) => is_in_code = false,
                Event::Start(Tag::HtmlBlock) if span.of(body).trim_start().starts_with("<!--") => {
                    parts.take_comments(body, span);
                }
                Event::Text(_) if !is_in_code => match parts.runs.last_mut() {
                    // The parser also splits text at characters that turn out to be no markup.
                    Some(run) if run.end == span.start => run.end = span.end,
                    _ => parts.runs.push(span),
                },
                _ => {}
            }
        }
        parts
    }

    /// What follows a comment on its line is text.
    fn take_comments(&mut self, body: &str, mut rest: Span) {
        while let Some(open) = rest.of(body).find("<!--") {
            let Some(length) = rest.of(body)[open..].find("-->") else { return };
            let comment = Span::at(rest.start + open, length + "-->".len());
            self.runs.push(Span::new(rest.start, comment.start));
            self.comments.push(comment);
            rest.start = comment.end;
        }
        self.runs.push(rest);
    }
}

fn imports_in(text: &str, run: Span) -> Vec<Import> {
    let mut imports = Vec::new();
    for (offset, _) in run.of(text).match_indices('@') {
        let at = run.start + offset;
        let (before, rest) = (&text[..at], prefix(&text[at + 1..run.end], MAX_PATH_BYTES));
        let starts_word = before.ends_with(char::is_whitespace) || (offset == 0 && !before.ends_with('\\'));
        let starts_path = rest.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '.' | '/' | '~' | '_' | '-'));
        if !starts_word || !starts_path {
            continue;
        }
        let ends_path = |&(at, c): &(usize, char)| match c {
            ' ' => !rest[..at].ends_with('\\'),
            _ => c.is_whitespace() || c == '#',
        };
        let word = &rest[..rest.char_indices().find(ends_path).map_or(rest.len(), |(at, _)| at)];
        let written = word.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '}', '/']);
        if !written.is_empty() {
            imports.push(Import { target: written.replace("\\ ", " "), ..Import::new(at, written) });
        }
    }
    imports
}

#[cfg(test)]
mod tests {
    use super::*;

    fn targets(text: &str) -> Vec<String> {
        scan(text).imports.into_iter().map(|import| import.target).collect()
    }

    #[test]
    fn imports_start_a_word_of_text() {
        let text = "@a.md, @./b.md. **@c.md** @d.md#x @e\\ f.md [@g.md](x)\n\n# @h\n\n> @~/i\n\n| a |\n|-|\n|@j|";
        assert_eq!(targets(text), ["a.md", "./b.md", "c.md", "d.md", "e f.md", "g.md", "h", "~/i", "j"]);
        assert_eq!(scan("\u{feff}@é.md.\r\n").imports[0].span, Span::new(3, 9));
    }

    #[test]
    fn code_comments_and_addresses_import_nothing() {
        let text = "`@a` (@b) \"@c\" see:@d x@e \\@f @ <!-- @h -->\n\n<!--\n@i\n-->\n\n    @j\n\n```\n@k\n```";
        assert_eq!(targets(text), [""; 0]);
    }

    #[test]
    fn a_path_has_a_greatest_length() {
        assert_eq!(targets(&format!("@{}", "a".repeat(600)))[0].len(), 512);
    }

    #[test]
    fn only_a_comment_in_a_paragraph_is_sent() {
        assert_eq!(scan("---\na: b\n---\n<!-- gone -->\nA <!-- b -->\n").bytes, "\nA <!-- b -->\n".len());
    }
}
