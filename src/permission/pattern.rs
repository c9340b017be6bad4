//! Calls with `*` in them, which stand for sets of calls.

use super::Call;

/// `*` matches any run of characters, and nothing else is special.
pub fn wildcard_matches(pattern: &str, text: &str) -> bool {
    // Most patterns are ruled out by how they start, which needs no matcher.
    let Some((start, _)) = pattern.split_once('*') else { return pattern == text };
    text.starts_with(start) && wildmatch::WildMatchPattern::<'*', '\0'>::new(pattern).matches(text)
}

/// Whether `call` is among the calls that `pattern` stands for.
pub fn covers(pattern: &Call, call: &Call) -> bool {
    pattern.tool() == call.tool() && wildcard_matches(&pattern.input(), &call.input())
}
