use super::prelude::*;
use crate::effective::SyntaxFaultKind;
use crate::finding::Fix;
use crate::rules::frontmatter::{Context, Stake};
use crate::text::Span;
use std::cell::LazyCell;

pub static RULE: Rule = Rule::frontmatter(
    "invalid-syntax",
    Severity::Error,
    "A JSON or TOML file does not parse.",
    "The runtime skips the whole file, with every rule and hook in it, or refuses to start. The usual causes are a \
     comment and a comma after the last entry, which some runtimes allow and others do not. Faults of one kind get \
     one finding and one fix. It is a note for a file that is commented out whole, since nothing is lost.",
);

const PLACES_SHOWN: usize = 20;

pub fn check(cx: &Context) -> Vec<Finding> {
    let is_switched_off = LazyCell::new(|| is_all_comments(cx.text()));
    let mut findings: Vec<Finding> = Vec::new();
    for fault in cx.syntax_faults() {
        let (SyntaxFaultKind::Syntax(error), Some(outcome)) = (&fault.kind, fault.outcome) else { continue };
        let fix = error.mend.clone().map(|(title, edit)| Fix::certain(title, edit));
        if let Some(first) = findings.iter_mut().find(|first| first.subject == error.message) {
            join(first, fault.span, fix);
            continue;
        }
        let (format, consequence) = (cx.profile().format.name(), cx.consequence(outcome.value, ""));
        let message = format!("This is not valid {format}: {}. {consequence}", error.message);
        let severity = if *is_switched_off { Severity::Info } else { cx.severity(outcome, Stake::Other) };
        let finding = Finding::new(&RULE, fault.span, message).severity(severity);
        findings.push(finding.about(&error.message).fixes(fix));
    }
    findings
}

/// Twenty comments are one fault, and the file loads only once all are mended.
fn join(first: &mut Finding, span: Span, fix: Option<Fix>) {
    if first.related.len() < PLACES_SHOWN {
        first.add_related(span, "and this one");
    }
    if let (Some(all), Some(fix)) = (first.fixes.first_mut(), fix) {
        all.edits.extend(fix.edits);
    }
}

fn is_all_comments(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}');
    text.contains("//") && text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with("//"))
}
