use super::quoted;
use crate::effective::{Cause, Change, Direction};
use crate::finding::{Finding, Rule, Severity};
use crate::model::File;
use crate::profile::Origin;
use crate::rules::prose::redact;
use crate::text::{Span, code_list, line_around};

pub static RULE: Rule = Rule::unscored(
    "permission-widened",
    Severity::Error,
    "An agent, skill or command may do more than it did in the base.",
    "The comparison is of the values that the runtime applies, so a deleted line, a typo or a move can cause it. \
     Undo the change, or accept it for this run with `--allow-widening GLOB`.",
);

const LISTED_CHANGES: usize = 4;

/// One finding for widenings that share a cause.
pub fn finding(before: &File, after: &File, is_shadowing: bool, changes: &[Change]) -> Finding {
    let (noun, cause) = (after.kind().noun(), changes[0].cause);
    let lead = match () {
        () if is_shadowing => format!("This {noun} stands in for {}, and may do more", quoted(&before.path)),
        () if before.path != after.path => format!("This {noun} was {}, and may now do more", quoted(&before.path)),
        () => format!("This {noun} may now do more"),
    };
    let span = if let Cause::Written(span) = cause { first_line(after, span) } else { after.first_line() };
    let why = describe_cause(before, after, cause).map_or(String::new(), |why| format!(". Cause: {why}"));
    let subjects: Vec<&str> = changes.iter().map(|change| change.subject.as_str()).collect();
    Finding::new(&RULE, span, format!("{lead}: {}{why}", describe(changes))).about(subjects.join("\n"))
}

/// Changes of one direction in words. Tools gained or lost make one list.
pub fn describe(changes: &[Change]) -> String {
    let verb = if changes[0].direction == Direction::Wider { "gains" } else { "loses" };
    let tools: Vec<_> = changes.iter().flat_map(|change| &change.tools).map(|tool| redact(tool)).collect();
    let mut parts = Vec::from_iter((!tools.is_empty()).then(|| format!("{verb} {}", code_list(tools, "and"))));
    let mut others = changes.iter().filter(|change| !change.subject.starts_with("tool "));
    parts.extend(others.by_ref().take(LISTED_CHANGES).map(|change| {
        let subject = match ["calls of ", "guard on "].iter().find(|words| change.subject.starts_with(**words)) {
            Some(words) => format!("{words}{}", quoted(&change.subject[words.len()..])),
            None => quoted(&change.subject),
        };
        format!("{subject}: {} → {}", quoted(&change.before), quoted(&change.after))
    }));
    parts.extend(Some(others.count()).filter(|more| *more > 0).map(|more| format!("and {more} more")));
    parts.join("; ")
}

/// The responsible text, and why it does not do what it says.
pub fn describe_cause(before: &File, after: &File, cause: Cause) -> Option<String> {
    let span = match cause {
        Cause::Written(span) => span,
        Cause::Deleted(span) => return Some(format!("{} is gone", quoted(span.of(&before.text).trim_end()))),
        Cause::Whole => return None,
    };
    let effective = after.effective();
    let setting = effective.settings.all.iter().find(|setting| setting.span == Some(span));
    let remark = match setting.map(|setting| setting.origin) {
        _ if effective.broken_at == Some(span) => " (a parse fault)".to_owned(),
        Some(Origin::Written) | None => String::new(),
        Some(origin) => format!(" ({})", origin.describe()),
    };
    Some(quoted(span.of(&after.text).trim_end()) + &remark)
}

fn first_line(file: &File, span: Span) -> Span {
    Span::new(span.start, span.end.min(line_around(&file.text, span.start).end))
}
