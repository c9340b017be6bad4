//! Labels and headings that forbid the list, table or code under them.

use super::stance::{BANS, EXCEPTIONS, FILLERS, RUN_VERBS, negates};
use super::words::{Word, WordList, fold, words};
use crate::syntax::markdown::{Block, Document, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// "Never run these:", "Forbidden".
    Forbids,
    /// "Instead, run:", "Allowed", or a prohibition with an exception.
    Permits,
    Other,
}

static POINTERS: WordList = WordList::new("these this those following below such like including");
static THINGS: WordList = WordList::new(
    "command commands instruction instructions operation operations action actions pattern patterns example examples
     practice practices behavior behaviors behaviour behaviours things list anything",
);
static DOING: WordList = WordList::new("do follow perform type running using executing doing allowed permitted");
/// Alone or with one of `THINGS` these condemn. In "Permission denied" or "Wrong branch" they do not.
static DISAPPROVALS: WordList = WordList::new(
    "bad wrong incorrect blocked denied deny denylist blocklist blacklist unsafe anti-pattern anti-patterns
     antipatterns don'ts donts prohibitions",
);
static APPROVALS: WordList = WordList::new(
    "allowed permitted always instead good correct safe safer fine ok okay recommended preferred alternative
     alternatives exception exceptions do do's dos ✅ ✓",
);
/// A longer text must point at what follows to count as its label.
const SHORT_WORDS: usize = 6;

pub fn label(text: &str) -> Label {
    let text = fold(text).replace('_', " ");
    let words: Vec<Word> = words(&text).collect();
    let has = |words: &[Word], list: &WordList| words.iter().any(|word| list.has(word.text));
    let Some(at) = (0..words.len()).rfind(|&at| negates(&words, at)) else {
        let condemns = |word: &Word| DISAPPROVALS.has(word.text) || THINGS.has(word.text);
        if has(&words, &DISAPPROVALS) && words.iter().all(condemns) {
            return Label::Forbids;
        }
        let permits = has(&words, &APPROVALS) || has(&words, &RUN_VERBS) || has(&words, &EXCEPTIONS);
        return if permits { Label::Permits } else { Label::Other };
    };
    let (before, after) = (&words[..at], &words[at + 1..]);
    let is_mixed =
        matches!(before, [.., first, joint] if APPROVALS.has(first.text) && matches!(joint.text, "and" | "vs" | "or"));
    let orders = after.iter().skip_while(|word| FILLERS.has(word.text)).skip(1).any(|word| {
        (word.after_pause && RUN_VERBS.has(word.text)) || matches!(word.text, "instead" | "always" | "then")
    });
    if has(&words, &EXCEPTIONS) || is_mixed || orders {
        return Label::Permits;
    }
    let points = |words: &[Word]| has(words, &POINTERS) || has(words, &THINGS);
    let mut object = after.iter().skip_while(|word| FILLERS.has(word.text));
    let forbids = match object.next() {
        _ if before.first().is_some_and(|word| word.text == "if") && !has(after, &POINTERS) => false,
        _ if BANS.has(words[at].text) || !words[at].text.is_ascii() => words.len() <= SHORT_WORDS || points(&words),
        None => true,
        Some(verb) if RUN_VERBS.has(verb.text) || DOING.has(verb.text) => {
            let is_open = |word: &Word| FILLERS.has(word.text) || RUN_VERBS.has(word.text) || word.text == "or";
            points(after) || object.next().is_none_or(|word| is_open(word) || word.text == "without")
        }
        Some(word) => POINTERS.has(word.text) || THINGS.has(word.text) || word.text == "the" && has(after, &POINTERS),
    };
    if forbids { Label::Forbids } else { Label::Other }
}

/// The last sentence of a block that leads into others.
pub fn last_sentence<'a>(document: &Document<'a>, block: &Block) -> &'a str {
    let reach = document.before(block, block.span.end, 16);
    let end = reach.start + reach.of(document.text).trim_end_matches(['.', '!', '*', '。']).len();
    &document.text[document.sentence_start(block, end)..end]
}

/// The label or heading above `block` that forbids what it holds.
pub fn prohibition<'a>(document: &Document<'a>, block: &Block) -> Option<&'a str> {
    let is_covered = match block.kind {
        // An unclosed fence would stretch a prohibition over the rest of the file.
        Kind::Code { closed } => closed,
        Kind::Prose => {
            let code = document.code_span_at(block.span.start + 1);
            block.depth > 0 || code.is_some_and(|code| code.end + 1 == block.span.end)
        }
        kind => kind == Kind::Cell,
    };
    if !is_covered {
        return None;
    }
    for above in document.intros(block).chain(document.sections(block)) {
        let text = last_sentence(document, above);
        match label(text) {
            Label::Forbids if list_makes_exception(document, block) => return None,
            Label::Forbids => return Some(text),
            Label::Permits => return None,
            // A label of its own starts a new subject.
            Label::Other if above.depth == 0 && above.kind == Kind::Prose && text.ends_with(':') => {
                if !POINTERS.occurs_in(text) {
                    return None;
                }
            }
            Label::Other => {}
        }
    }
    None
}

/// Whether a later item of the list opens with "unless" or the like.
fn list_makes_exception(document: &Document, item: &Block) -> bool {
    const ITEMS: usize = 8;
    document.blocks_from(item.span.end).iter().take(ITEMS).take_while(|next| next.depth > 0).any(|next| {
        let opening = fold(document.after(next, next.span.start, 12).of(document.text));
        words(&opening).next().is_some_and(|word| EXCEPTIONS.has(word.text))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_that_forbid() {
        for text in [
            "Never run:",
            "**Forbidden**",
            "Prohibited git operations",
            "The following commands are not allowed:",
            "You must not:",
            "Don’t do any of these under any circumstances:",
            "What not to do",
            "Commands to avoid",
            "Avoid the following:",
            "Blocked commands",
            "❌ Bad",
            "Instead of",
            "<forbidden_actions>",
        ] {
            assert_eq!(label(text), Label::Forbids, "{text}");
        }
    }

    #[test]
    fn labels_that_do_not() {
        for text in [
            "Never run these unless approved:",
            "Never skip these steps:",
            "Do not forget to run:",
            "Do not use the script, run this:",
            "Never run tests before cleaning:",
            "To avoid stale files:",
            "Permission denied",
            "403 Forbidden",
            "Allowed and forbidden",
            "If it is forbidden:",
        ] {
            assert_ne!(label(text), Label::Forbids, "{text}");
        }
    }
}
