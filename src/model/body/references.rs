//! Links, and paths named in the text.

use super::claim::{Claim, claim};
use crate::syntax::english::words::Vocabulary;
use crate::syntax::markdown::{Block, Document, Kind, Link};
use crate::text::{Span, path::file_name};
use percent_encoding::percent_decode_str;

const LONGEST_PATH: usize = 200;
/// Without backticks, only what starts in one of these folders is taken for a path.
static USUAL_FOLDERS: Vocabulary =
    Vocabulary::new("src app apps packages lib libs test tests docs scripts config configs");
static BARE_NAMES: Vocabulary = Vocabulary::new("Dockerfile Gemfile Justfile LICENSE Makefile Procfile Rakefile");
static EXTENSIONS: Vocabulary = Vocabulary::new(
    "bash c cc cfg cjs conf cpp cs css fish go gradle h hpp html ini java js json jsonc jsx kt kts lock md mdc mdx mjs php
     proto ps1 py pyi rb rs scss sh sql svelte swift tf toml ts tsx txt vue xml yaml yml zsh",
);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The path as written, without a fragment or a line number.
    pub span: Span,
    /// Relative, decoded, and with `/`.
    pub path: String,
    pub kind: ReferenceKind,
    pub claim: Claim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReferenceKind {
    /// Relative to its file.
    Link,
    /// In backticks or bare. What it is relative to is not said.
    Mention,
}

/// The words around a path matter only if some path is missing. If `exists` says that none is, no claim is read.
pub fn read(document: &Document, exists: &dyn Fn(&Reference) -> bool) -> Vec<Reference> {
    let links = document.links.iter().filter_map(|link| linked(document, link));
    let mentions = document.code_spans.iter().copied().chain(bare_paths(document));
    let found: Vec<Unclaimed> = links.chain(mentions.filter_map(|span| mentioned(document, span))).collect();
    let needs_claims = !found.iter().all(|(reference, _)| exists(reference));
    let with_claim = |(reference, written): Unclaimed| match written.filter(|_| needs_claims) {
        Some(written) => Reference { claim: claim(document, written, &reference.path, reference.kind), ..reference },
        None => reference,
    };
    let mut references: Vec<Reference> = found.into_iter().map(with_claim).collect();
    // Links that share a definition are one reference, doubtful only if all of them are.
    references.sort_by_key(|reference| (reference.span, reference.claim));
    references.dedup_by_key(|reference| reference.span);
    references
}

/// A reference without its claim, and the text whose surroundings make one.
type Unclaimed = (Reference, Option<Span>);

fn linked(document: &Document, link: &Link) -> Option<Unclaimed> {
    let written = link.destination.of(document.text);
    let written =
        written.get(..written.bytes().take(LONGEST_PATH + 1).take_while(|byte| !b"?#".contains(byte)).count())?;
    if written.is_empty() || written.len() > LONGEST_PATH || written.contains(':') {
        return None;
    }
    let path = percent_decode_str(written).decode_utf8().ok()?.replace('\\', "/");
    if path.starts_with(['/', '~', '$', '@']) || path.contains(['*', '{', '}', '<', '>', '\0']) {
        return None;
    }
    // `[text](url)` shows the syntax, and names no file.
    let is_file = file_name(&path).contains('.') || path.ends_with('/') || path.starts_with('.') || is_usual(&path);
    let span = Span::at(link.destination.start, written.len());
    Some((Reference { span, path, kind: ReferenceKind::Link, claim: Claim::Doubtful }, is_file.then_some(link.span)))
}

fn mentioned(document: &Document, span: Span) -> Option<Unclaimed> {
    let span = Some(span).filter(|span| span.len() <= LONGEST_PATH)?.trimmed(document.text);
    let written = span.of(document.text);
    let (written, place) = written.split_at(written.bytes().take_while(|&byte| is_path_byte(byte)).count());
    let is_place = place.starts_with('#') || place.bytes().all(|byte| byte.is_ascii_digit() || b":-,;".contains(&byte));
    let written = written.trim_end_matches('.');
    if !is_place || !looks_like_path(written) || document.link_at(span.start).is_some() {
        return None;
    }
    let (path, kind) = (written.replace('\\', "/"), ReferenceKind::Mention);
    Some((Reference { span: Span::at(span.start, written.len()), path, kind, claim: Claim::Doubtful }, Some(span)))
}

/// Whether the path starts with a name that many projects have.
pub fn is_usual(path: &str) -> bool {
    path.split('/').next().is_some_and(|first| USUAL_FOLDERS.has(first) || BARE_NAMES.has(first))
}

fn is_path_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'/' | b'\\' | b'@' | b'+' | b'-') || !byte.is_ascii()
}

fn looks_like_path(text: &str) -> bool {
    if !text.contains(['/', '\\']) || text.starts_with(['/', '\\', '@', '-']) {
        return false;
    }
    let is_folder = text.ends_with('/') && (text.starts_with("./") || text.starts_with("../"));
    let name = file_name(text);
    is_folder || BARE_NAMES.has(name) || name.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.has(extension))
}

fn bare_paths(document: &Document) -> impl Iterator<Item = Span> {
    let bytes = document.text.as_bytes();
    memchr::memchr_iter(b'/', bytes).filter_map(move |slash| {
        let start = slash - bytes[..slash].iter().rev().take(9).take_while(|byte| byte.is_ascii_lowercase()).count();
        let starts_word =
            start == 0 || matches!(bytes[start - 1], b' ' | b'\t' | b'\n' | b'\r' | b'(' | b'*' | b'"' | 0x80..);
        if !starts_word || !USUAL_FOLDERS.has(&document.text[start..slash]) || document.code_span_at(slash).is_some() {
            return None;
        }
        let block: Block = document.block_at(slash);
        let rest = document.after(&block, start, LONGEST_PATH).of(document.text);
        let len = rest.bytes().take_while(|&byte| byte.is_ascii() && is_path_byte(byte)).count();
        let is_pattern = rest[len..].starts_with(['{', '<', '[', '$']);
        (matches!(block.kind, Kind::Prose | Kind::Cell) && !is_pattern).then(|| Span::at(start, len))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(text: &str) -> Vec<(&str, String)> {
        read(&Document::parse(text), &|_| false)
            .into_iter()
            .map(|reference| (reference.span.of(text), reference.path))
            .collect()
    }

    #[test]
    fn links_code_and_bare_paths_are_references() {
        let text = "[`x/y.md`](a%20b.md#c) [r][d] [s][d] `lib\\é.rs:12` `./out/` See docs/f.md.\n\n[d]: ../g.md";
        let expected = [
            ("a%20b.md", "a b.md"),
            ("lib\\é.rs", "lib/é.rs"),
            ("./out/", "./out/"),
            ("docs/f.md", "docs/f.md"),
            ("../g.md", "../g.md"),
        ];
        assert_eq!(paths(text), expected.map(|(written, path)| (written, path.to_owned())));
    }

    #[test]
    fn addresses_patterns_and_commands_are_not() {
        let text = "[a](https://a.test/b.md) [b](#c) [c](/d.md) `src/*.rs` `src/<n>.rs` `cat a/b.md` `~/a/b.md` `a/b` \
                    `/etc/a.conf` `@a/b.js` a.test/docs/b.md and/or.md\n\n```\nsrc/a.rs [d](e.md)\n```";
        assert_eq!(paths(text), []);
    }
}
