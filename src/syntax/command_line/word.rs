//! Reads the inside of one word. The library's own reader takes exponential time on nested expansions.

use super::types::{Construct, Word};

pub struct Scanned<'a> {
    pub word: Word,
    /// The scripts of its command substitutions.
    pub scripts: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    None,
    Double,
    HereDocument,
}

pub fn scan(written: &str) -> Scanned<'_> {
    let mut scanned = scan_from(written, Quoting::None);
    if written.starts_with('~') {
        scanned.word.uses.add(Construct::Tilde);
    }
    scanned
}

/// In a here-document, quotes are plain text.
pub fn scan_here_document(written: &str) -> Scanned<'_> {
    scan_from(written, Quoting::HereDocument)
}

fn scan_from(written: &str, mut quoting: Quoting) -> Scanned<'_> {
    let mut scanned = Scanned { word: Word { written: written.to_owned(), ..Word::default() }, scripts: Vec::new() };
    let mut unquoted = String::new();
    let mut rest = written;
    while let Some(c) = rest.chars().next() {
        let mut after = &rest[c.len_utf8()..];
        match (c, quoting) {
            ('"', Quoting::None) => quoting = Quoting::Double,
            ('"', Quoting::Double) => quoting = Quoting::None,
            ('\'', Quoting::None) => {
                let (inside, remainder) = after.split_once('\'').unwrap_or((after, ""));
                scanned.word.text.push_str(inside);
                after = remainder;
            }
            ('\\', _) if quoting == Quoting::None || after.starts_with(['"', '\\', '$', '`']) => {
                let mut chars = after.chars();
                scanned.word.text.push(chars.next().unwrap_or(c));
                after = chars.as_str();
            }
            ('$' | '`', _) => {
                let length = scanned.expansion(rest);
                scanned.word.text.push_str(&rest[..length]);
                after = &rest[length..];
            }
            _ => {
                scanned.word.text.push(c);
                if quoting == Quoting::None {
                    unquoted.push(c);
                }
            }
        }
        rest = after;
    }
    if unquoted.contains(['*', '?']) || between(&unquoted, '[', ']').is_some() {
        scanned.word.uses.add(Construct::Glob);
    }
    if between(&unquoted, '{', '}').is_some_and(|inside| inside.contains(',') || inside.contains("..")) {
        scanned.word.uses.add(Construct::Braces);
    }
    scanned
}

fn between(text: &str, opener: char, closer: char) -> Option<&str> {
    let (_, rest) = text.split_once(opener)?;
    Some(rest.rsplit_once(closer)?.0)
}

impl<'a> Scanned<'a> {
    /// Notes the expansion that `text` starts with, and gives the length of what it has read.
    fn expansion(&mut self, text: &'a str) -> usize {
        let uses = &mut self.word.uses;
        if let Some(rest) = text.strip_prefix('`') {
            let script = rest.split('`').next().unwrap_or(rest);
            uses.add(Construct::Substitution);
            self.scripts.push(script);
            return text.len().min(script.len() + 2);
        }
        if text.starts_with("$((") {
            uses.add(Construct::Arithmetic);
            return "$((".len();
        }
        if let Some(length) = text_substitution(text) {
            uses.add(Construct::TextSubstitution);
            return length;
        }
        if let Some(rest) = text.strip_prefix("$(") {
            let script = &rest[..closing_parenthesis(rest)];
            uses.add(Construct::Substitution);
            self.scripts.push(script);
            return text.len().min(script.len() + 3);
        }
        if text.starts_with("${HOME}") {
            uses.add(Construct::HomeVariable);
            return "${HOME}".len();
        }
        let rest = &text[1..];
        let name = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default();
        if name == "HOME" {
            uses.add(Construct::HomeVariable);
        } else if !name.is_empty() {
            uses.add(Construct::Variable);
        } else if rest.starts_with(['{', '@', '*', '#', '?', '$', '!', '-']) {
            uses.add(Construct::Variable);
            return 2;
        }
        1 + name.len()
    }
}

/// The length of the `$(cat <<'EOF' … EOF)` that `text` starts with.
fn text_substitution(text: &str) -> Option<usize> {
    let opening = text.strip_prefix("$(cat <<")?.trim_start_matches(['-', ' ']);
    let (tag, body) = opening.strip_prefix('\'')?.split_once("'\n")?;
    let mut lines = body.split_inclusive('\n');
    let mut end = 0;
    loop {
        let line = lines.next()?;
        end += line.len();
        if line.trim() == tag {
            break;
        }
    }
    let rest = body[end..].trim_start().strip_prefix(')')?;
    Some(text.len() - rest.len())
}

/// Where a parenthesis that was opened before `text` closes.
fn closing_parenthesis(text: &str) -> usize {
    let mut depth = 0;
    let mut quote = None;
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match (c, quote) {
            ('\\', None | Some('"')) => _ = chars.next(),
            ('"' | '\'', None) => quote = Some(c),
            (_, Some(open)) if c == open => quote = None,
            ('(', None) => depth += 1,
            (')', None) if depth == 0 => return at,
            (')', None) => depth -= 1,
            _ => {}
        }
    }
    text.len()
}
