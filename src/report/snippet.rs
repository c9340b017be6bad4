//! One finding with its source, for a terminal.

use super::presentation::offered_fix;
use super::{Places, Range};
use crate::analysis::Located;
use crate::finding::Severity;
use crate::model::{File, Tree};
use crate::rules::settings::literal_secret::redact_file;
use crate::text::{Span, line_around, prefix, printable};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::borrow::Cow;

/// How much of a long line is shown on each side of a span, and of the span itself.
const MARGIN_BYTES: usize = 100;
const SPAN_BYTES: usize = 200;
const PATHS_SHOWN: usize = 3;
const RELATED_SHOWN: usize = 3;

pub struct Snippets<'a> {
    places: Places<'a>,
    /// Each file's text with its secrets masked.
    masked: rustc_hash::FxHashMap<&'a str, Cow<'a, str>>,
}

/// A piece of one line, made safe to print.
struct Excerpt {
    path: String,
    text: String,
    marked: std::ops::Range<usize>,
    range: Range,
    is_whole_line: bool,
}

/// A line, cut at the ends of a span in it.
pub struct MarkedLine {
    pub before: String,
    pub marked: String,
    pub after: String,
}

fn repeats_note(repeats: &[&Located]) -> String {
    let mut paths: Vec<&str> = repeats.iter().filter_map(|located| located.path()).collect();
    paths.dedup();
    let shown = paths[..paths.len().min(PATHS_SHOWN)].join(", ");
    let rest = if paths.len() > PATHS_SHOWN { " and others" } else { "" };
    format!("the same {} more times, in {}{rest} (--verbose shows each)", repeats.len(), printable(&shown))
}

impl<'a> Snippets<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { places: Places::new(tree), masked: Default::default() }
    }

    pub fn render(&mut self, located: &'a Located) -> String {
        self.render_with(located, &[])
    }

    /// `repeats` are the same finding in other places, which are only counted.
    pub fn render_with(&mut self, located: &'a Located, repeats: &[&Located]) -> String {
        let finding = &located.finding;
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Info => Level::INFO,
        };
        let primary = match (&located.file, finding.span) {
            (Some(file), Some(span)) if !file.text.is_empty() => Some((self.excerpt(file, span), None)),
            _ => None,
        };
        let related = finding.related.iter().take(RELATED_SHOWN).filter_map(|related| {
            let (file, _) = self.places.related(located, related)?;
            Some((self.excerpt(file, related.span), Some(printable(&related.message))))
        });
        let excerpts: Vec<_> = primary.into_iter().chain(related).collect();

        let mut group = Group::with_title(level.primary_title(printable(&finding.message)).id(finding.rule.id));
        if excerpts.is_empty()
            && let Some(path) = located.path()
        {
            group = group.element(Origin::path(printable(path)));
        }
        for (excerpt, label) in &excerpts {
            let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
            let snippet = Snippet::source(&excerpt.text)
                .line_start(excerpt.range.start.line)
                .annotation(kind.span(excerpt.marked.clone()).label(label.as_deref()));
            group = if excerpt.is_whole_line {
                group.element(snippet.path(&excerpt.path))
            } else {
                let start = excerpt.range.start;
                group.element(Origin::path(&excerpt.path).line(start.line).char_column(start.column)).element(snippet)
            };
        }
        if let Some((fix, flag)) = offered_fix(finding) {
            group = group.element(Level::HELP.message(format!("{} ({flag})", printable(&fix.title))));
        }
        if !repeats.is_empty() {
            group = group.element(Level::NOTE.message(repeats_note(repeats)));
        }
        Renderer::styled().render(&[group])
    }

    /// The line where a span starts.
    pub fn line(&mut self, file: &'a File, span: Span) -> MarkedLine {
        let Excerpt { text, marked, .. } = self.excerpt(file, span);
        MarkedLine {
            before: text[..marked.start].to_owned(),
            after: text[marked.end..].to_owned(),
            marked: text[marked].to_owned(),
        }
    }

    fn excerpt(&mut self, file: &'a File, span: Span) -> Excerpt {
        let text = self.masked.entry(&file.path).or_insert_with(|| {
            if file.has_secret() { redact_file(file, &file.text) } else { Cow::Borrowed(&file.text) }
        });
        let boundary = |at: usize| prefix(text, at).len();
        let (start, from) = (boundary(span.start), boundary(span.start.saturating_sub(MARGIN_BYTES)));
        let window = &text[from..boundary(span.end.min(start + SPAN_BYTES) + MARGIN_BYTES)];
        let line = line_around(window, start - from).shifted(from);
        let end = boundary(span.end.min(start + SPAN_BYTES).min(line.end)).max(start);
        let [before, marked, after] = [line.start..start, start..end, end..line.end].map(|part| printable(&text[part]));
        Excerpt {
            path: printable(&file.path).into_owned(),
            marked: before.len()..before.len() + marked.len(),
            is_whole_line: line.start == 0 || line.start > from,
            text: [before, marked, after].concat(),
            range: self.places.range(file, span),
        }
    }
}
