//! Links, and paths named in the running text.

use super::reference::{Expectation, Reference, ReferenceKind};
use crate::syntax::english::words::WordList;
use crate::syntax::markdown::{Document, Kind, Link};
use crate::text::Span;
use crate::text::path::{file_name, parent};
use percent_encoding::percent_decode_str;

const LONGEST_PATH: usize = 200;
static USUAL_FOLDERS: WordList = WordList::new("src app apps packages lib libs test tests docs scripts config configs");
static BARE_NAMES: WordList = WordList::new("Dockerfile Gemfile Justfile LICENSE Makefile Procfile Rakefile");
static EXTENSIONS: WordList = WordList::new(
    "astro bash c cc cfg cjs conf cpp cs css dart ex exs fish go gradle h hpp html ini java js json jsonc jsx kt kts lock
     lua md mdc mdx mjs mts php prisma proto ps1 py pyi rb rs scala scss sh sql svelte swift tf toml ts tsx txt vue xml
     yaml yml zsh",
);

/// A reference whose expectation is still to be read.
pub struct PendingReference {
    pub reference: Reference,
    /// The whole link, code span or command that holds it. `None` if it need not exist, whatever is said of it.
    pub written: Option<Span>,
}

impl PendingReference {
    pub fn new(span: Span, path: String, kind: ReferenceKind, written: Span) -> Self {
        let reference = Reference { span, path, kind, expectation: Expectation::Doubtful, is_narrated: false };
        Self { reference, written: Some(written) }
    }
}

pub fn read(document: &Document) -> Vec<PendingReference> {
    let links = document.links.iter().filter_map(|link| linked(document, link));
    let in_code = document.code_spans.iter().filter_map(|&span| in_backticks(document, span));
    links.chain(in_code).chain(bare_paths(document)).collect()
}

fn linked(document: &Document, link: &Link) -> Option<PendingReference> {
    let destination = link.destination.of(document.text);
    let (kind, target) = match destination.strip_prefix("mdc:") {
        Some(target) => (ReferenceKind::ProjectLink, target),
        None => (ReferenceKind::Link, destination),
    };
    let len = target.bytes().take(LONGEST_PATH + 1).take_while(|byte| !b"?#".contains(byte)).count();
    let written = target.get(..len)?;
    if written.is_empty() || written.len() > LONGEST_PATH || written.contains(':') {
        return None;
    }
    let path = percent_decode_str(written).decode_utf8().ok().map(|path| with_slashes(&path))?;
    if path.starts_with(['/', '~', '$', '@']) || path.contains(['*', '{', '}', '<', '>', '\0']) {
        return None;
    }
    // `[text](url)` shows the syntax, and names no file.
    let names_a_file = file_name(&path).contains('.')
        || path.ends_with('/')
        || path.starts_with('.')
        || is_usual(&path)
        || kind == ReferenceKind::ProjectLink;
    let mut mention = PendingReference::new(Span::at(link.destination.end - target.len(), len), path, kind, link.span);
    // `handlers[name](req.body)` is code.
    let follows_a_word = document.text[..link.span.start].ends_with(char::is_alphanumeric);
    let is_call = follows_a_word && !written.contains('/') && !has_known_extension(written);
    if !names_a_file || is_call {
        mention.written = None;
    }
    Some(mention)
}

fn in_backticks(document: &Document, span: Span) -> Option<PendingReference> {
    if span.len() > LONGEST_PATH {
        return None;
    }
    let span = span.trimmed(document.text);
    let code = span.of(document.text);
    let (written, place) = code.split_at(code.bytes().take_while(|&byte| is_path_byte(byte)).count());
    let is_place = place.starts_with('#') || place.bytes().all(|byte| byte.is_ascii_digit() || b":-,;".contains(&byte));
    if !is_place || written.starts_with(['/', '\\', '@', '-']) || written.ends_with("...") {
        return None;
    }
    let written = written.trim_end_matches('.');
    let kind = if !written.contains(['/', '\\']) {
        if written.starts_with('.') || !has_known_extension(written) || !is_pointed_at(document, span) {
            return None;
        }
        ReferenceKind::Name
    } else if is_file_path(written) {
        ReferenceKind::File
    } else if is_folder_path(written) {
        ReferenceKind::Folder
    } else {
        return None;
    };
    if document.link_at(span.start).is_some() {
        return None;
    }
    Some(PendingReference::new(Span::at(span.start, written.len()), written.replace('\\', "/"), kind, span))
}

/// A name alone may be any file anywhere, so it counts only where the reader is sent to it.
fn is_pointed_at(document: &Document, code: Span) -> bool {
    const POINTERS: [&str; 7] = ["see", "read", "follow", "refer to", "is in", "are in", "ed in"];
    let lead = document.text[..code.start].trim_end_matches(['`', '*', ' ']).as_bytes();
    POINTERS.iter().any(|end| lead[lead.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end.as_bytes()))
}

/// Whether the path starts with a name that many projects have.
pub fn is_usual(path: &str) -> bool {
    path.split('/').next().is_some_and(|first| USUAL_FOLDERS.has(first) || BARE_NAMES.has(first))
}

pub fn is_path_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'/' | b'\\' | b'@' | b'+' | b'-') || !byte.is_ascii()
}

pub fn has_known_extension(path: &str) -> bool {
    file_name(path).rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.has(extension))
}

fn is_file_path(text: &str) -> bool {
    // `list.h/.cpp` and `list.h/list.cpp` are two files.
    let folder = file_name(parent(text));
    if has_known_extension(folder) && !folder.starts_with('.') {
        return false;
    }
    has_known_extension(text) || BARE_NAMES.has(file_name(text))
}

/// One name and a slash is as often a prefix of branches, or a folder of any project.
pub fn is_folder_path(text: &str) -> bool {
    let text = text.trim_end_matches('/');
    text.contains('/') && !text.contains('\\') && !file_name(text).contains('.')
}

/// For a path outside backticks, where formatters escape an underscore.
fn with_slashes(path: &str) -> String {
    path.replace("\\_", "_").replace('\\', "/")
}

/// Scripts that set no spaces between words run right up to a path, so only Latin, Greek and Cyrillic letters count.
fn is_in_bare_path(c: char) -> bool {
    match c {
        '\0'..='\x7f' => u8::try_from(c).is_ok_and(is_path_byte),
        '\u{300}'..='\u{36f}' => true,
        '\u{c0}'..='\u{52f}' | '\u{1e00}'..='\u{1eff}' => c.is_alphabetic(),
        _ => false,
    }
}

/// Files that are named without backticks, and folders in bold.
fn bare_paths(document: &Document) -> Vec<PendingReference> {
    let (text, bytes) = (document.text, document.text.as_bytes());
    let (mut mentions, mut end) = (Vec::new(), 0);
    while let Some(offset) = memchr::memchr(b'/', &bytes[end..]) {
        let slash = end + offset;
        let start = end + text[end..slash].trim_end_matches(is_in_bare_path).len();
        end = text.len() - text[slash..].trim_start_matches(is_in_bare_path).len();
        let starts_word = start == 0 || matches!(bytes[start - 1], b' ' | b'\t' | b'\n' | b'\r' | b'(' | b'*' | 0x80..);
        let path = text[start..end].trim_end_matches('.');
        let is_pattern = text[end..].starts_with(['{', '<', '[', '$']);
        if !starts_word || is_pattern || path.len() > LONGEST_PATH || path.starts_with(['/', '\\', '@', '-']) {
            continue;
        }
        // A host, or a choice such as "README.md/NOTES.md".
        let starts_with_dotted_name = text[start..slash].trim_start_matches('.').contains('.');
        let is_bold_folder = path.ends_with('/')
            && is_folder_path(path)
            && text[..start].ends_with("**")
            && text[end..].starts_with("**");
        if starts_with_dotted_name || !(is_bold_folder || is_file_path(path)) {
            continue;
        }
        let kind = if is_bold_folder { ReferenceKind::Folder } else { ReferenceKind::File };
        let is_running_text = matches!(document.block_at(slash).kind, Kind::Prose | Kind::Cell);
        if is_running_text && document.code_span_at(slash).is_none() && document.link_at(slash).is_none() {
            let span = Span::at(start, path.len());
            mentions.push(PendingReference::new(span, with_slashes(path), kind, span));
        }
    }
    mentions
}

#[cfg(test)]
mod tests {
    use super::ReferenceKind::*;
    use super::*;

    fn paths(text: &str) -> Vec<(&str, ReferenceKind)> {
        let mentions = read(&Document::parse(text));
        mentions.into_iter().map(|mention| (mention.reference.span.of(text), mention.reference.kind)).collect()
    }

    #[test]
    fn links_code_and_bare_paths_are_references() {
        let text = "[`x/y.md`](a%20b.md#c) [m](mdc:lib/m.ts) [r][d] `lib\\é.rs:12` `./out/` `pkg/proxy` See `A.md`, \
                    docs/f.md. **ops/g.md**\n\n[d]: ../g.md";
        let expected = [
            ("a%20b.md", Link),
            ("lib/m.ts", ProjectLink),
            ("../g.md", Link),
            ("lib\\é.rs", File),
            ("./out/", Folder),
            ("pkg/proxy", Folder),
            ("A.md", Name),
            ("docs/f.md", File),
            ("ops/g.md", File),
        ];
        assert_eq!(paths(text), expected);
    }

    #[test]
    fn addresses_patterns_and_commands_are_not() {
        let text = "[a](https://a.test/b.md) [b](#c) [c](/d.md) `src/*.rs` `src/<n>.rs` `cat a/b.md` `~/a/b.md` `feat/` \
                    `a/b/...` `a.h/.cpp` `/etc/a.conf` `@a/b.js` `a.ts` a.test/docs/b.md and/or\n\n```\nsrc/a.rs [d](e.md)\n```";
        assert_eq!(paths(text), []);
    }
}
