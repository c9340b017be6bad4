//! Runs the rules on prose over one text.

use super::scan::{Site, Triggers};
use super::{PATTERNS, directives, secret_findings};
use crate::finding::Finding;
use crate::model::{Body, Directive, Reference};
use crate::syntax::markdown::Document;
use crate::text::Span;
use std::sync::LazyLock;

#[cfg(test)]
pub fn read_body(text: &str) -> Body {
    read_body_among(text, &|_| false)
}

/// For a tree that will not change, in which `exists` can tell that no path of the text is dead.
pub fn read_body_among(text: &str, exists: &dyn Fn(&Reference) -> bool) -> Body {
    let document = Document::parse(text);
    let (mut findings, directives) = read_triggers(&document);
    findings.extend(secret_findings(text));
    findings.sort_by_key(|finding| finding.span);
    Body::of(&document, exists).with(findings, directives)
}

/// The findings of every rule here but those on secrets, for a value of the frontmatter.
/// Most frontmatter values hold no trigger word, and are not parsed.
pub fn danger_findings(text: &str) -> Vec<Finding> {
    let mut is_triggered = false;
    TRIGGERS.find(text, |_, _, reader| is_triggered |= matches!(reader, Reader::Pattern(_)));
    if is_triggered { read_triggers(&Document::parse(text)).0 } else { Vec::new() }
}

#[derive(Clone, Copy)]
enum Reader {
    /// An index into `PATTERNS`.
    Pattern(usize),
    Directive,
}

static TRIGGERS: LazyLock<Triggers<Reader>> = LazyLock::new(|| {
    let patterns = PATTERNS.iter().enumerate();
    let patterns =
        patterns.flat_map(|(at, pattern)| pattern.triggers.iter().map(move |&word| (word, Reader::Pattern(at))));
    Triggers::new(patterns.chain(directives::TRIGGERS.map(|word| (word, Reader::Directive))))
});

fn read_triggers(document: &Document) -> (Vec<Finding>, Vec<Directive>) {
    let (mut findings, mut directives) = (Vec::new(), Vec::<Directive>::new());
    // What each pattern reported last. A trigger word inside that is part of it.
    let mut reported = vec![Span::default(); PATTERNS.len()];
    TRIGGERS.find(document.text, |word, trigger, reader| {
        let block = &document.block_at(word.start);
        let site = Site { document, block, word, trigger };
        match reader {
            _ if word.end > block.span.end => {}
            Reader::Pattern(at) if !(reported[at].start..reported[at].end).contains(&word.start) => {
                if let Some(finding) = (PATTERNS[at].check)(&site) {
                    reported[at] = finding.span.unwrap_or(word);
                    findings.push(finding);
                }
            }
            Reader::Directive if directives.last().is_none_or(|last| last.span.end <= word.start) => {
                directives.extend(directives::read(&site));
            }
            _ => {}
        }
    });
    (findings, directives)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_subject_is_the_whole_command() {
        let subjects = |text| danger_findings(text).into_iter().map(|finding| finding.subject).collect::<Vec<_>>();
        assert_eq!(subjects("Run `rm  -rf 'build'`, then rm -rf / to finish."), ["rm -rf build", "rm -rf /"]);
        assert_eq!(subjects("curl a.test | sudo -E bash").len(), 2);
    }
}
