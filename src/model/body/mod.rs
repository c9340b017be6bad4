//! Everything that is known of a body from its text alone.

mod commands;
mod diagram;
mod expectation;
mod mentions;
mod narration;
mod parts;
mod placeholder;
mod reference;
mod runners;

pub use expectation::is_disowned;
pub use mentions::is_usual;
pub use parts::EarlierBody;
pub use reference::{Diagram, Expectation, Invocation, Reference, ReferenceKind, Runner, RunsIn};

use crate::finding::Finding;
use crate::syntax::markdown::{Document, Kind};
use crate::text::{Span, tokens};
use mentions::PendingReference;
use rustc_hash::FxHashSet;

/// Spans are relative to the body's text.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub findings: Vec<Finding>,
    pub has_h1: bool,
    pub references: Vec<Reference>,
    pub diagrams: Vec<Diagram>,
    pub invocations: Vec<Invocation>,
    pub directives: Vec<Directive>,
    /// Whether two of its directives say the opposite.
    pub has_opposites: bool,
    /// An estimate.
    pub tokens: usize,
    /// Whether it holds nothing but white space.
    pub blank: bool,
    /// Empty unless it is huge.
    parts: Vec<parts::Part>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directive {
    /// From "always" or "never" to the end of the sentence.
    pub span: Span,
    pub positive: bool,
    /// What is required or forbidden, in lower case and without articles.
    pub body: String,
    /// A hash of who is addressed and under what condition. It is 0 for a directive that holds for all and always.
    pub scope: u64,
    /// Where the label or heading above it starts.
    pub heading: Option<usize>,
}

impl Body {
    /// What needs no rule. `exists` can tell that a path is not dead, which saves reading the words around it.
    pub fn of(document: &Document, exists: &dyn Fn(&Reference) -> bool) -> Body {
        let commands = commands::read(document);
        let mentions = mentions::read(document).into_iter().chain(commands.paths);
        Body {
            findings: Vec::new(),
            has_h1: document.blocks.iter().any(|block| block.kind == Kind::Heading(1)),
            references: fitted(references(document, mentions, exists)),
            diagrams: fitted(diagram::read(document)),
            invocations: fitted(commands.invocations),
            directives: Vec::new(),
            has_opposites: false,
            tokens: tokens(document.text),
            blank: document.text.trim_start_matches('\u{feff}').trim_start().is_empty(),
            parts: Vec::new(),
        }
    }

    /// Adds what the rules on prose found in the same text.
    pub fn with(self, findings: Vec<Finding>, directives: Vec<Directive>) -> Body {
        Body {
            findings: fitted(findings),
            has_opposites: has_opposites(&directives),
            directives: fitted(directives),
            ..self
        }
    }

    #[cfg(test)]
    pub fn read(text: &str) -> Body {
        Self::of(&Document::parse(text), &|_| false)
    }
}

fn references(
    document: &Document,
    mentions: impl Iterator<Item = PendingReference>,
    exists: &dyn Fn(&Reference) -> bool,
) -> Vec<Reference> {
    let mut references = Vec::new();
    for PendingReference { mut reference, written } in mentions {
        if let Some(written) = written
            && !exists(&reference)
        {
            reference.expectation = expectation::of_path(document, written, &reference);
            reference.is_narrated = reference.expectation.should_exist() && narration::is_narrated(document, written);
        }
        references.push(reference);
    }
    // Links that share a definition are one reference, doubtful only if all of them are.
    references.sort_by_key(|reference| (reference.span, reference.expectation));
    references.dedup_by_key(|reference| reference.span);
    references
}

fn has_opposites(directives: &[Directive]) -> bool {
    let with_polarity = |positive| directives.iter().filter(move |directive| directive.positive == positive);
    let required: FxHashSet<(&str, u64)> = with_polarity(true).map(|it| (it.body.as_str(), it.scope)).collect();
    with_polarity(false).any(|it| required.contains(&(it.body.as_str(), it.scope)))
}

/// Bodies stay in memory by the hundred thousand.
fn fitted<T>(mut items: Vec<T>) -> Vec<T> {
    items.shrink_to_fit();
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_a_first_level_heading_outside_code() {
        assert!(!Body::read("```\n# no\n```\n## Two").has_h1);
        let body = Body::read("## Two\n\nOne\n===");
        assert!(body.has_h1 && !body.blank);
        assert!(Body::read("\u{feff} \r\n").blank);
    }
}
