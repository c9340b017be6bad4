//! A huge body is read in parts, so that a keystroke in it reads only one of them again.
//!
//! A part does not know the headings and link definitions of the others. No file that a model is given is that large.

use super::Body;
use crate::text::{Span, tokens};
use std::sync::Arc;

const LARGEST_WHOLE: usize = 256 * 1024;
const SMALLEST_PART: usize = 16 * 1024;

#[derive(Clone, Debug)]
pub struct Part {
    span: Span,
    body: Arc<Body>,
}

/// A body with the text that it was read from.
#[derive(Clone, Copy)]
pub struct EarlierBody<'a> {
    pub text: &'a str,
    pub body: &'a Body,
}

impl Body {
    /// The result does not depend on `earlier`, which only saves work.
    pub fn in_parts(text: &str, earlier: Option<EarlierBody>, read: impl Fn(&str) -> Body) -> Body {
        if text.len() <= LARGEST_WHOLE {
            return read(text);
        }
        let mut whole = Body { tokens: tokens(text), blank: true, ..Body::default() };
        for span in cut(text) {
            let known = earlier.and_then(|earlier| earlier.part_with(span.of(text)));
            let body = known.unwrap_or_else(|| Arc::new(read(span.of(text))));
            whole.append(&body, span.start);
            whole.parts.push(Part { span, body });
        }
        whole.has_opposites = super::has_opposites(&whole.directives);
        whole
    }

    fn append(&mut self, part: &Body, start: usize) {
        let Body {
            findings,
            has_h1,
            references,
            diagrams,
            invocations,
            directives,
            has_opposites: _,
            tokens: _,
            blank,
            parts: _,
        } = part;
        self.has_h1 |= has_h1;
        self.blank &= blank;
        self.findings.extend(findings.iter().map(|finding| finding.clone().shifted(start)));
        for mut reference in references.iter().cloned() {
            reference.span = reference.span.shifted(start);
            self.references.push(reference);
        }
        for mut diagram in diagrams.iter().cloned() {
            diagram.entries.iter_mut().for_each(|entry| entry.span = entry.span.shifted(start));
            self.diagrams.push(diagram);
        }
        for mut invocation in invocations.iter().cloned() {
            invocation.span = invocation.span.shifted(start);
            self.invocations.push(invocation);
        }
        for mut directive in directives.iter().cloned() {
            directive.span = directive.span.shifted(start);
            directive.heading = directive.heading.map(|heading| heading + start);
            self.directives.push(directive);
        }
    }
}

impl EarlierBody<'_> {
    fn part_with(self, text: &str) -> Option<Arc<Body>> {
        let same = self.body.parts.iter().find(|part| part.span.of(self.text) == text)?;
        Some(same.body.clone())
    }
}

/// Each part but the first starts with a heading of the first or second level, outside any fence.
fn cut(text: &str) -> Vec<Span> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut open_fence: Option<&str> = None;
    for line_end in memchr::memchr_iter(b'\n', text.as_bytes()) {
        let (line_start, rest) = (line_end + 1, &text[line_end + 1..]);
        if let Some(fence) = fence_at(rest) {
            open_fence = match open_fence {
                Some(open) if fence.starts_with(open) => None,
                Some(open) => Some(open),
                None => Some(fence),
            };
        } else if open_fence.is_none()
            && line_start - start >= SMALLEST_PART
            && (rest.starts_with("# ") || rest.starts_with("## "))
        {
            parts.push(Span::new(start, line_start));
            start = line_start;
        }
    }
    parts.push(Span::new(start, text.len()));
    parts
}

fn fence_at(line: &str) -> Option<&str> {
    let mark = line.bytes().next().filter(|mark| matches!(mark, b'`' | b'~'))?;
    let length = line.bytes().take_while(|byte| *byte == mark).count();
    if length >= 3 { Some(&line[..length]) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::Cell;

    fn huge(middle: &str) -> String {
        let section = "## Step\n\nRead `docs/é.md`.\n\n````md\n```sh\nnpm run a\n```\n## No heading\n````\n\n";
        format!("# Title\n\n{0}{middle}{0}```sh\nnpm run last\n```\n", section.repeat(2000))
    }

    #[test]
    fn parts_hold_what_the_whole_does() {
        let text = huge("See [it](b.md).\n\n");
        let (whole, in_parts) = (Body::read(&text), Body::in_parts(&text, None, Body::read));
        assert!(in_parts.parts.len() > 10 && in_parts.has_h1 && !in_parts.blank);
        assert!(in_parts.parts[1..].iter().all(|part| part.span.of(&text).starts_with("## Step")));
        assert_eq!((whole.references.len(), whole.invocations.len()), (4001, 1));
        assert!(whole.references == in_parts.references && whole.invocations == in_parts.invocations);
    }

    #[test]
    fn an_edit_reads_one_part_again() {
        let (before, after) = (huge("See [it](b.md).\n\n"), huge("See [it](bc.md).\n\n"));
        let earlier = EarlierBody { text: &before, body: &Body::in_parts(&before, None, Body::read) };
        let reads = Cell::new(0);
        let edited = Body::in_parts(&after, Some(earlier), |part| {
            reads.set(reads.get() + 1);
            Body::read(part)
        });
        assert_eq!(reads.get(), 1);
        assert!(edited.references == Body::read(&after).references);
    }
}
