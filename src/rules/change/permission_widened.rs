use super::entry::{Line, PlanEntry};
use super::wording;
use crate::finding::{Finding, Rule, Severity};
use crate::text::{Span, line_around};

pub static RULE: Rule = Rule::unscored(
    "permission-widened",
    Severity::Error,
    "The main session, an agent or a skill may do more than it did in the base.",
    "The comparison is of what the runtime applies, with settings and agents merged, so a deleted line, a typo or a \
     move can cause it. A new or altered hook, server or plugin counts too, since it starts by itself. Undo the \
     change, or accept it for this run with `--allow-widening GLOB`.",
);

pub fn finding(entry: &PlanEntry) -> Finding {
    let file = &entry.cause.file;
    let span = match entry.cause.line {
        Line::Written(span) => Span::new(span.start, span.end.min(line_around(&file.text, span.start).end)),
        Line::Deleted(_) | Line::Whole => file.first_line(),
    };
    let mut message = format!("More is permitted for {}: {}", wording::who(entry), wording::effects(entry).join("; "));
    if let Some(origin) = wording::origin(entry) {
        message += &format!(". This file {origin}");
    }
    if let Some(cause) = wording::cause(entry) {
        message += &format!(". Cause: {cause}");
    }
    let subjects: Vec<&str> = entry.changes.iter().map(|change| change.subject.as_str()).collect();
    Finding::new(&RULE, span, message).about(subjects.join("\n"))
}
