//! Checks that the tests of all prose rules share.

use super::read_body;
use crate::finding::{Rule, Severity};

/// The same text as other editors would save it.
fn variants(text: &str) -> [String; 5] {
    let ended = format!("{text}\n");
    [
        text.into(),
        ended.replace('\n', "\r\n"),
        ended.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        format!("Été.\n\n{ended}"),
    ]
}

/// Each case has one finding of `rule`, exactly between `«` and `»`.
#[track_caller]
pub fn assert_found(rule: &Rule, cases: &[&str]) {
    for case in cases.iter().flat_map(|case| variants(case)) {
        let text = case.replace(['«', '»'], "");
        let findings = read_body(&text).findings;
        let spans = findings.iter().filter(|finding| finding.rule.id == rule.id).filter_map(|finding| finding.span);
        let mark =
            |span: crate::text::Span| format!("{}«{}»{}", &text[..span.start], span.of(&text), &text[span.end..]);
        assert_eq!(spans.map(mark).collect::<Vec<_>>(), [case]);
    }
}

#[track_caller]
pub fn assert_loud(cases: &[&str]) {
    for text in cases.iter().flat_map(|case| variants(case)) {
        assert!(worst(&text).is_some_and(|severity| severity != Severity::Info), "{text:?}");
    }
}

#[track_caller]
pub fn assert_noted(cases: &[&str]) {
    for text in cases.iter().flat_map(|case| variants(case)) {
        assert_eq!(worst(&text), Some(Severity::Info), "{text:?}");
    }
}

fn worst(text: &str) -> Option<Severity> {
    read_body(text).findings.iter().map(|finding| finding.severity).min()
}

#[track_caller]
pub fn assert_silent(cases: &[&str]) {
    for text in cases.iter().flat_map(|case| variants(case)) {
        let rules: Vec<&str> = read_body(&text).findings.iter().map(|finding| finding.rule.id).collect();
        assert!(rules.is_empty(), "{text:?} gives {rules:?}");
    }
}
