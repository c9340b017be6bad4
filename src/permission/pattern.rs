//! Calls with `*` in them, which stand for sets of calls.

use super::Call;
use std::collections::BTreeSet;

/// Two patterns with many wildcards overlap in very many ways. The simplest are found first.
const MAX_STEPS: usize = 2_000;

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

/// Patterns that together match just the texts that both of these match.
pub fn overlap(one: &str, other: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    if !ends_agree(one, other) {
        return found;
    }
    let mut pending = vec![Alignment { done: String::new(), one, other }];
    for _ in 0..MAX_STEPS {
        let Some(alignment) = pending.pop() else { break };
        if alignment.one.is_empty() && alignment.other.is_empty() {
            found.insert(alignment.done);
        } else {
            alignment.advance(&mut pending);
        }
    }
    found
}

fn ends_agree(one: &str, other: &str) -> bool {
    let start = |pattern| str::split(pattern, '*').next().unwrap_or_default();
    let end = |pattern| str::rsplit(pattern, '*').next().unwrap_or_default();
    let starts_agree = start(one).starts_with(start(other)) || start(other).starts_with(start(one));
    starts_agree && (end(one).ends_with(end(other)) || end(other).ends_with(end(one)))
}

/// Two patterns read side by side: the text that they agree on so far, and what is left of each.
struct Alignment<'a> {
    done: String,
    one: &'a str,
    other: &'a str,
}

impl<'a> Alignment<'a> {
    fn advance(self, pending: &mut Vec<Self>) {
        let Self { mut done, one, other } = self;
        let (mut rest, mut other_rest) = (one.chars(), other.chars());
        match (rest.next(), other_rest.next()) {
            (Some('*'), Some('*')) => {
                if !done.ends_with('*') {
                    done.push('*');
                }
                pending.push(Self { done: done.clone(), one: rest.as_str(), other });
                pending.push(Self { done, one, other: other_rest.as_str() });
            }
            // The wildcard takes the other's character, or ends here.
            (Some('*'), next) => {
                if let Some(character) = next {
                    pending.push(Self { done: format!("{done}{character}"), one, other: other_rest.as_str() });
                }
                pending.push(Self { done, one: rest.as_str(), other });
            }
            (_, Some('*')) => pending.push(Self { done, one: other, other: one }),
            (Some(character), Some(same)) if character == same => {
                done.push(character);
                pending.push(Self { done, one: rest.as_str(), other: other_rest.as_str() });
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::overlap;

    #[test]
    fn an_overlap_has_each_way_to_match_both() {
        assert_eq!(Vec::from_iter(overlap("git *", "* --force")), ["git * --force", "git --force"]);
        assert!(overlap("git *", "npm *").is_empty());
        assert!(overlap("*b*", "*c*").contains("*c*b*"));
    }
}
