//! Drawings of folders, as `tree` prints them.

use super::expectation;
use super::mentions::is_path_byte;
use super::placeholder::is_placeholder;
use super::reference::{Diagram, Expectation, Reference, ReferenceKind};
use crate::syntax::english::words::WordList;
use crate::syntax::markdown::{Block, Document};
use crate::text::{Span, lines};

const BRANCHES: [char; 11] = [' ', '\u{a0}', '\t', '│', '├', '└', '─', '|', '`', '+', '-'];
const DEEPEST: usize = 16;
const LONGEST_NAME: usize = 100;

pub fn read(document: &Document) -> Vec<Diagram> {
    let mut diagrams = Vec::new();
    for block in document.blocks.iter().filter(|block| block.is_code() && document.may_be_shell(block)) {
        let code = block.span.of(document.text);
        let has_branches = code.contains("├─") || code.contains("|--");
        if has_branches && !is_scheme(code) && !is_judged(code) && expectation::is_presented_as_fact(document, block) {
            read_block(document, block, &mut diagrams);
        }
    }
    // `src/<module>/` shows what each of many folders may hold, and `{{PROJECT}}/` what a template's user will have.
    let stands_for_any = |top: &str| ["/<", "/{", "{{"].iter().any(|mark| top.contains(mark));
    diagrams.retain(|diagram| !diagram.entries.is_empty() && !stands_for_any(&diagram.top));
    diagrams
}

/// A drawing that has no file and trails off in dots shows how to lay folders out, and not which there are.
fn is_scheme(code: &str) -> bool {
    let is_dots = |word: &str| matches!(word, "..." | "…");
    let names = || code.lines().filter_map(|line| line.trim_start_matches(BRANCHES).split_whitespace().next());
    names().any(is_dots) && names().all(|name| is_dots(name) || name.ends_with('/'))
}

/// Drawings under "# Good" and "# Bad" are examples.
fn is_judged(code: &str) -> bool {
    static VERDICTS: WordList = WordList::new("good bad wrong correct incorrect acceptable avoid before after ✅ ❌");
    let mut comments = code.lines().filter_map(|line| line.strip_prefix('#').or_else(|| line.strip_prefix("//")));
    comments.any(|comment| VERDICTS.occurs_in(comment))
}

/// An entry that later ones may lie in.
struct Level {
    column: usize,
    /// `None` if it is a pattern or a remark, so that nothing below it is known.
    path: Option<String>,
}

fn read_block(document: &Document, block: &Block, diagrams: &mut Vec<Diagram>) {
    let mut diagram = Diagram { top: String::new(), entries: Vec::new() };
    let mut levels: Vec<Level> = Vec::new();
    for (start, line) in lines(block.span.of(document.text)) {
        let entry = without_branch(line);
        let branch = &line[..line.len() - entry.len()];
        let (name, remark) = entry.split_once([' ', '\t']).unwrap_or((entry, ""));
        if !branch.contains(['─', '-']) {
            if !entry.is_empty() && !entry.starts_with('#') && !branch.contains(['│', '|']) {
                let next = Diagram { top: name.trim_end_matches('/').to_owned(), entries: Vec::new() };
                diagrams.push(std::mem::replace(&mut diagram, next));
                levels.clear();
            }
            continue;
        }
        let column = branch.chars().count();
        levels.truncate(levels.partition_point(|level| level.column < column));
        let folder = levels.last().map_or(Some(""), |level| level.path.as_deref());
        let mut path = None;
        if let Some(folder) = folder
            && is_name(name, remark)
            && levels.len() < DEEPEST
        {
            let span = Span::at(block.span.start + start + branch.len(), name.len());
            let entry = reference(span, format!("{folder}{name}"), remark);
            if entry.expectation.should_exist() {
                path = Some(format!("{}/", entry.path.trim_end_matches('/')));
                diagram.entries.push(entry);
            }
        }
        levels.push(Level { column, path });
    }
    diagrams.push(diagram);
}

/// A `+` that touches the name belongs to it, as in `+page.svelte`.
fn without_branch(line: &str) -> &str {
    let branch = &line[..line.len() - line.trim_start_matches(BRANCHES).len()];
    &line[branch.strip_suffix('+').unwrap_or(branch).len()..]
}

/// A word is a name only if it looks like a file's or a folder's, and is not the first word of a longer one.
fn is_name(name: &str, remark: &str) -> bool {
    let goes_on = remark.starts_with(|c: char| c.is_ascii_alphanumeric()) && !name.contains(['.', '/']);
    (1..=LONGEST_NAME).contains(&name.len())
        && name.is_ascii()
        && name.bytes().all(is_path_byte)
        && !name.starts_with('/')
        && !goes_on
}

fn reference(span: Span, path: String, remark: &str) -> Reference {
    let expectation = if is_placeholder(&path) { Expectation::Doubtful } else { expectation::of_remark(remark) };
    let kind = if path.ends_with('/') { ReferenceKind::Folder } else { ReferenceKind::File };
    Reference { span, path, kind, expectation, is_narrated: false }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_that_trail_off_are_a_scheme() {
        let scheme = "```\ntest/\n├── data/\n│   └── models/\n└── ...\n```";
        assert_eq!(read(&Document::parse(scheme)), []);
        assert_eq!(read(&Document::parse(&scheme.replace("models/", "a.ts"))).len(), 1);
    }

    #[test]
    fn entries_count_from_the_top() {
        let text = "```\napp/\n├── a/  # one\n│   ├── b.ts\n│   └── <name>/\n│       └── c.ts\n├── d/ (generated)\n└── e.md\n```";
        let diagrams = read(&Document::parse(text));
        let paths: Vec<&str> = diagrams[0].entries.iter().map(|entry| entry.path.as_str()).collect();
        assert_eq!((diagrams[0].top.as_str(), paths), ("app", vec!["a/", "a/b.ts", "e.md"]));
        assert_eq!(read(&Document::parse(&format!("Recommended layout:\n{text}"))), []);
    }

    #[test]
    fn a_plus_can_start_a_name() {
        let text = "```\nroutes/\n├── +layout.svelte\n└── shop/\n    └── +page.svelte\n```";
        let diagrams = read(&Document::parse(text));
        let paths: Vec<&str> = diagrams[0].entries.iter().map(|entry| entry.path.as_str()).collect();
        assert_eq!(paths, ["+layout.svelte", "shop/", "shop/+page.svelte"]);
        assert_eq!(read(&Document::parse(&text.replace("routes/", "# Good\nroutes/"))), []);
    }
}
