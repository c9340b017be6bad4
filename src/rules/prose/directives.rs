//! Sentences that say "always" or "never".

use crate::model::Directive;
use crate::rules::prose::redact;
use crate::rules::prose::scan::Site;
use crate::syntax::english::clause::{self, after_opener};
use crate::syntax::english::phrase::Phrase;
use crate::syntax::english::words::WordList;
use crate::syntax::markdown::{Block, Kind};
use crate::text::{Span, prefix};
use std::hash::{DefaultHasher, Hasher};

pub const TRIGGERS: [&str; 5] = ["always", "must", "never", "do", "don"];
const SHORTEST_BODY: usize = 4;
const TITLE_BYTES: usize = 120;
const CONDITIONS: &str = "if|when|while|for|in|on|during|before|after|unless|with|without";

const FORBIDDING: &str = "never|must not|must never|mustn't|do not|don't|don’t";
const REQUIRING: &str = "always|must|must always";
/// What they stand for is said elsewhere.
const PRONOUNS: &str = "it|they|this|these|those|that";

pub fn read(site: &Site) -> Option<Directive> {
    let (document, block, text) = (site.document, site.block, site.text());
    let rest = Phrase(&text[site.word.start..block.span.end]);
    let (positive, rest) = match rest.then(FORBIDDING) {
        Some(rest) => (false, rest.maybe("ever")),
        None => (true, rest.then(REQUIRING)?),
    };
    if !rest.0.trim_start_matches(['*', '_']).starts_with(char::is_whitespace) {
        return None;
    }
    let sentence = clause::own_words(document, block, site.word)?;
    let body_start = block.span.end - rest.rest().len();
    let mut end = sentence.end;
    if text[end..block.span.end].trim_start_matches([' ', '\t']).starts_with(['\n', '\r']) {
        end = document.unwrapped_end(block, body_start, starts_anew);
    }
    let body = text.get(body_start..end)?;
    // What a label asks for is in the lines below it, or in the next cell.
    let is_title = matches!(block.kind, Kind::Heading(_) | Kind::Cell) && !body.trim().contains(' ');
    if is_title || body.trim_end_matches('*').ends_with(':') {
        return None;
    }
    // Messages quote the body, and a secret in lower case would no longer be recognised.
    let body = normalised(&redact(body));
    if body.len() < SHORTEST_BODY {
        return None;
    }
    let above = document.intros(block).chain(document.sections(block)).next();
    let heading = if opens_with_a_label(block.span.of(text)) { Some(block) } else { above };
    let heading = heading.map(|heading| heading.span.start);
    Some(Directive { span: Span::new(site.word.start, end), positive, body, scope: scope(site, sentence), heading })
}

/// Whether its first line is one word in bold, which heads the rest. `**IMPORTANT:**` only stresses it.
fn opens_with_a_label(block: &str) -> bool {
    static STRESSING: WordList = WordList::new("important note critical warning caution remember");
    let first = prefix(block, TITLE_BYTES).lines().next().unwrap_or_default().trim_end();
    first.starts_with("**") && first.ends_with("**") && !first.contains(' ') && !STRESSING.occurs_in(first)
}

/// Whether a line is a directive, a label or an item of its own.
fn starts_anew(line: &str) -> bool {
    let opening = Phrase(line).maybe("you");
    let is_capital = Phrase(line).rest().starts_with(char::is_uppercase);
    let is_label = line.split_ascii_whitespace().take(2).any(|word| word.trim_end_matches('*').ends_with(':'));
    opening.then(FORBIDDING).or(opening.then(REQUIRING)).is_some()
        || (is_capital && is_label)
        || !line.starts_with(|c: char| c.is_alphanumeric() || "`*_([\"".contains(c))
}

/// Without articles, emphasis and line ends.
fn normalised(text: &str) -> String {
    let mut body = String::with_capacity(text.len());
    for word in text.split_ascii_whitespace().map(|word| word.trim_matches(['*', '_', '`', '>'])) {
        if ["", "a", "an", "the"].iter().any(|article| word.eq_ignore_ascii_case(article)) {
            continue;
        }
        if !body.is_empty() {
            body.push(' ');
        }
        let bare = word.trim_end_matches([',', ':', ')']);
        body.extend(bare.trim_end_matches('_').split(['*', '`']));
        body.push_str(&word[bare.len()..]);
    }
    body.make_ascii_lowercase();
    if body.is_ascii() { body } else { body.to_lowercase() }
}

/// "In tests, always mock" and "In production, never mock" do not contradict each other.
fn scope(site: &Site, sentence: Span) -> u64 {
    let (document, block) = (site.document, site.block);
    let lead = after_opener(Phrase(&site.text()[sentence.start..site.word.start]));
    let lead = lead.any_number_of("[x]|you|we|agents|the agent|should|and|but|also|however|,");
    let title = |block: &Block| document.after(block, block.span.start, TITLE_BYTES).of(document.text);
    let above = document.intros(block).chain(document.sections(block).filter(|block| block.kind != Kind::Tag));
    let mut parts: Vec<&str> = above.map(title).filter(|title| Phrase(title).then(CONDITIONS).is_some()).collect();
    if lead.rest().contains(char::is_alphanumeric) {
        parts.push(lead.rest());
    }
    if lead.then(PRONOUNS).is_some() {
        parts.push(
            prefix(&site.text()[block.span.start..sentence.start], TITLE_BYTES)
                .split(['.', ':'])
                .next()
                .unwrap_or_default(),
        );
    }
    if parts.is_empty() {
        return 0;
    }
    let mut hasher = DefaultHasher::new();
    for part in parts {
        hasher.write(normalised(prefix(part, 4 * TITLE_BYTES)).as_bytes());
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use crate::rules::prose::read_body;

    #[test]
    fn bodies_are_normalised() {
        let text = "**Always** run the `Tests`. You must not edit a.py!\n\n- Don’t  guess\n- It must never fail; ok";
        let found: Vec<_> =
            read_body(text).directives.into_iter().map(|d| (d.positive, d.body, d.scope == 0)).collect();
        let expected =
            [(true, "run tests", true), (false, "edit a.py", true), (false, "guess", true), (false, "fail", false)];
        assert_eq!(found, expected.map(|(positive, body, general)| (positive, body.to_owned(), general)));
    }

    #[test]
    fn wrapping_and_emphasis_change_nothing() {
        for text in [
            "Never push to GitHub, even in a hurry.",
            "Never push\r\nto GitHub,\r\neven in\r\na hurry.",
            "- Never\n  push to\n  GitHub, even in a hurry.",
            "Never push to GitHub, even\nin a hurry\nAlways ask first",
            "**Never push to GitHub, even in a hurry.**",
            "__Never__ push to **GitHub**, even in a _hurry_.",
            "Do **not** push to _GitHub_, even in a hurry.",
        ] {
            let directive = &read_body(text).directives[0];
            assert_eq!((directive.body.as_str(), directive.scope), ("push to github, even in hurry", 0), "{text}");
        }
    }

    #[test]
    fn code_quotations_questions_and_labels_hold_none() {
        let text = "```\nalways run it\n```\n`never run it` and \"never run it\". Must we run it? Do it. Never do these:\n\n## Never Delegate";
        assert_eq!(read_body(text).directives, []);
    }
}
