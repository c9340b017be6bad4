//! Commands in the text of a command or skill, which run when that text is loaded.

use crate::permission::{Launch, LaunchKind, Place};
use crate::text::Span;

/// Each ``!`command` ``.
pub fn in_backticks(text: &str, place: impl Fn(Span) -> Place) -> Vec<Launch> {
    enclosed(text, "!`", |rest| rest.find('`'), place)
}

/// Each `!{command}`, in which braces nest.
pub fn in_braces(text: &str, place: impl Fn(Span) -> Place) -> Vec<Launch> {
    enclosed(text, "!{", closing_brace, place)
}

fn enclosed(
    text: &str,
    opener: &str,
    find_end: fn(&str) -> Option<usize>,
    place: impl Fn(Span) -> Place,
) -> Vec<Launch> {
    let mut launches = Vec::new();
    let mut from = 0;
    while let Some(found) = text[from..].find(opener) {
        let start = from + found + opener.len();
        let Some(length) = find_end(&text[start..]) else { break };
        let span = Span::at(start, length);
        launches.extend(launch(span.of(text), place(span)));
        from = span.end + 1;
    }
    launches
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 0 => return Some(at),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

fn launch(command: &str, place: Place) -> Option<Launch> {
    let runs = command.trim().replace("\r\n", "\n");
    if runs.is_empty() {
        return None;
    }
    Some(Launch::new(LaunchKind::LoadTime, String::new(), runs, place))
}
