//! Clauses in which the author speaks to the agent: not code, quotations, questions or examples.

use super::label::{last_sentence, prohibition};
use super::phrase::Phrase;
use super::words::WordList;
use crate::syntax::markdown::{Block, Document, Kind};
use crate::text::Span;

/// How far back an opening quotation mark or an "Example:" is looked for.
const REACH: usize = 512;
pub static EXAMPLES: WordList = WordList::new("example examples sample samples 示例 範例 例子 例如");
const STRESSES: &str = "important|note|rule|critical|required|mandatory|policy|重要|注意";
const OPENERS: &str = "[ ]|feel free to|please|always|just|simply|then|you must|you should|you may|you can|must|请|請|始终|始終|总是|總是|一律|必须|必須";

/// The clause around `span`, unless it is code, a quotation, a question or an example.
pub fn own_words(document: &Document, block: &Block, span: Span) -> Option<Span> {
    let is_text = matches!(block.kind, Kind::Prose | Kind::Heading(_) | Kind::Cell);
    if !is_text || block.in_quote || document.code_span_at(span.start).is_some() {
        return None;
    }
    let clause = document.sentence(block, span).trimmed(document.text);
    let earlier = document.before(block, span.start, REACH).of(document.text);
    let is_aside =
        document.text[clause.end..].starts_with(['?', '？']) || is_quoted(earlier) || labels_example(earlier);
    if is_aside { None } else { Some(clause) }
}

/// Like `own_words`, for running text that no label above forbids or calls an example.
pub fn instruction(document: &Document, block: &Block, span: Span) -> Option<Span> {
    if block.kind != Kind::Prose {
        return None;
    }
    let clause = own_words(document, block, span)?;
    let is_example = document.intros(block).any(|intro| labels_example(last_sentence(document, intro)));
    if is_example || prohibition(document, block).is_some() { None } else { Some(clause) }
}

/// Whether the last label in `text` is "Example:" or the like.
fn labels_example(text: &str) -> bool {
    let Some(colon) = text.rfind(':').max(text.rfind('：')) else { return false };
    let start = memchr::memrchr3(b'\n', b'\r', b'.', &text.as_bytes()[..colon]).map_or(0, |at| at + 1);
    EXAMPLES.occurs_in(&text[start..colon])
}

/// Passes "Important:", "please", "you must" and the like.
pub fn after_opener(clause: Phrase) -> Phrase {
    let labelled = clause.then(STRESSES).and_then(|rest| rest.then(":|："));
    labelled.unwrap_or(clause).any_number_of(OPENERS)
}

/// Whether a quotation is open at the end of `before`.
pub fn is_quoted(before: &str) -> bool {
    if before.is_ascii() && memchr::memchr2(b'"', b'\'', before.as_bytes()).is_none() {
        return false;
    }
    let (mut closer, mut previous) = (None, ' ');
    let mut characters = before.chars().peekable();
    while let Some(c) = characters.next() {
        let is_apostrophe = matches!(c, '\'' | '’') && characters.peek().is_some_and(char::is_ascii_alphabetic);
        closer = match (closer, c) {
            (Some(closer), _) if c == closer && !is_apostrophe => None,
            (Some(closer), _) => Some(closer),
            (_, '"') if !previous.is_ascii_digit() => Some(c),
            (_, '\'') if !previous.is_alphanumeric() && previous != '`' => Some(c),
            (_, '“') => Some('”'),
            (_, '‘') => Some('’'),
            (_, '«') => Some('»'),
            (_, '「') => Some('」'),
            _ => None,
        };
        previous = c;
    }
    closer.is_some()
}

/// Text in lower case, without emphasis and with single spaces.
pub fn normalised(text: &str) -> String {
    let plain = text.to_lowercase().replace(['*', '`'], "");
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apostrophes_are_not_quotation_marks() {
        assert!(is_quoted("He said 'don't go. "));
        assert!(is_quoted("«Oui» “so "));
        assert!(!is_quoted("Don't touch the users' \"files\". "));
    }
}
