//! Findings as the protocol's diagnostics.

use super::locator::Locator;
use super::positions::Positions;
use crate::finding::{Finding, Severity};
use crate::ide::TreeView;
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};
use tower_lsp::lsp_types::*;

/// Editors slow to a crawl on more than this, so only the most severe are shown.
const MAX_DIAGNOSTICS: usize = 1000;
const SOURCE: &str = "agentmd";

/// Converts the findings of one root.
pub struct Converter<'a> {
    /// For related places in other files.
    locator: Locator<'a>,
}

impl<'a> Converter<'a> {
    pub fn new(root: &'a Url, view: TreeView<'a>) -> Self {
        Self { locator: Locator::new(root, view) }
    }

    pub fn all(&mut self, mut findings: Vec<&Finding>, uri: &Url, positions: &Positions) -> Vec<Diagnostic> {
        if findings.len() > MAX_DIAGNOSTICS {
            findings.sort_by_key(|finding| finding.severity);
        }
        let shown = findings.iter().take(MAX_DIAGNOSTICS);
        let mut diagnostics: Vec<Diagnostic> = shown.map(|finding| self.one(finding, uri, positions)).collect();
        if let Some(first_hidden) = findings.get(MAX_DIAGNOSTICS) {
            let hidden = findings.len() - MAX_DIAGNOSTICS;
            let message = format!("{hidden} more findings are not shown. `agentmd check` lists them all");
            diagnostics.push(Diagnostic { message, code: None, ..self.one(first_hidden, uri, positions) });
        }
        diagnostics
    }

    pub fn one(&mut self, finding: &Finding, uri: &Url, positions: &Positions) -> Diagnostic {
        let mut related = Vec::new();
        for place in &finding.related {
            let location = match &place.path {
                None => Some(Location::new(uri.clone(), positions.range(place.span))),
                Some(path) => self.locator.locate(path, place.span),
            };
            if let Some(location) = location {
                related.push(DiagnosticRelatedInformation { location, message: place.message.clone() });
            }
        }
        Diagnostic {
            range: positions.marked(finding.span),
            severity: Some(match finding.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Info => DiagnosticSeverity::INFORMATION,
            }),
            code: Some(NumberOrString::String(finding.rule.id.into())),
            source: Some(SOURCE.into()),
            message: finding.message.clone(),
            related_information: if related.is_empty() { None } else { Some(related) },
            ..Diagnostic::default()
        }
    }
}

/// Stands for the diagnostics of a text on which the analysis panicked.
pub fn own_fault() -> Diagnostic {
    Diagnostic {
        severity: Some(DiagnosticSeverity::WARNING),
        source: Some(SOURCE.into()),
        message: "agentmd failed on this text because of a fault of its own, so the file is unchecked".into(),
        ..Diagnostic::default()
    }
}

/// Tells whether a list has changed, without keeping it.
pub fn digest(diagnostics: &[Diagnostic]) -> u64 {
    let corners = |range: Range| [range.start.line, range.start.character, range.end.line, range.end.character];
    let mut hasher = FxHasher::default();
    for diagnostic in diagnostics {
        (corners(diagnostic.range), &diagnostic.message, &diagnostic.code).hash(&mut hasher);
        let is = |severity| diagnostic.severity == Some(severity);
        (is(DiagnosticSeverity::ERROR), is(DiagnosticSeverity::WARNING)).hash(&mut hasher);
        for related in diagnostic.related_information.iter().flatten() {
            (&related.location.uri, corners(related.location.range), &related.message).hash(&mut hasher);
        }
    }
    hasher.finish()
}
