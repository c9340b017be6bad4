//! Sentences that say "always" or "never".

use crate::model::Directive;
use crate::rules::prose::redact;
use crate::rules::prose::scan::Site;
use crate::syntax::english::clause::{self, after_opener};
use crate::syntax::english::phrase::Phrase;
use crate::syntax::markdown::{Block, Kind};
use crate::text::Span;
use std::hash::{DefaultHasher, Hasher};

pub const TRIGGERS: [&str; 5] = ["always", "must", "never", "do", "don"];
const SHORTEST_BODY: usize = 4;
const CONDITIONS: &str = "if|when|while|for|in|on|during|before|after|unless|with|without";

pub fn read(site: &Site) -> Option<Directive> {
    let (document, text) = (site.document, site.text());
    let rest = Phrase(&text[site.word.start..site.block.span.end]);
    let (positive, rest) = match rest.then("never|must not|must never|mustn't|do not|don't|don’t") {
        Some(rest) => (false, rest.maybe("ever")),
        None => (true, rest.then("always|must|must always")?),
    };
    if !rest.0.trim_start_matches(['*', '_']).starts_with(char::is_whitespace) {
        return None;
    }
    let sentence = clause::own_words(document, site.block, site.word)?;
    let body = text.get(site.block.span.end - rest.0.len()..sentence.end)?;
    // What a label asks for is in the lines below it.
    if body.trim_end_matches('*').ends_with(':') {
        return None;
    }
    // Messages quote the body, and a secret in lower case would no longer be recognised.
    let body = Some(normalised(&redact(body))).filter(|body| body.len() >= SHORTEST_BODY)?;
    let scope = scope(site, &text[sentence.start..site.word.start]);
    Some(Directive { span: Span::new(site.word.start, sentence.end), positive, body, scope })
}

fn normalised(text: &str) -> String {
    let mut body = String::with_capacity(text.len());
    for word in text.split_ascii_whitespace().map(|word| word.trim_matches(['*', '`', '>'])) {
        if !["", "a", "an", "the"].iter().any(|article| word.eq_ignore_ascii_case(article)) {
            body.push_str(if body.is_empty() { "" } else { " " });
            body.push_str(word);
        }
    }
    body.make_ascii_lowercase();
    if body.is_ascii() { body } else { body.to_lowercase() }
}

/// "In tests, always mock" and "In production, never mock" do not contradict each other.
fn scope(site: &Site, lead: &str) -> u64 {
    let document = site.document;
    let lead = after_opener(Phrase(lead)).any_number_of("[x]|you|we|agents|the agent|should|and|but|also|however|,");
    let title = |block: &Block| document.after(block, block.span.start, 120).of(document.text);
    let above =
        document.intros(site.block).chain(document.sections(site.block).filter(|block| block.kind != Kind::Tag));
    let conditions = above.map(title).filter(|title| Phrase(title).then(CONDITIONS).is_some());
    let parts = conditions.chain(Some(lead.rest()).filter(|lead| lead.contains(char::is_alphanumeric)));
    parts.fold(0, |scope, part| {
        let mut hasher = DefaultHasher::new();
        hasher.write_u64(scope);
        hasher.write(normalised(part).as_bytes());
        hasher.finish()
    })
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
    fn code_quotations_questions_and_labels_hold_none() {
        let text =
            "```\nalways run it\n```\n`never run it` and \"never run it\". Must we run it? Do it. Never do these:";
        assert_eq!(read_body(text).directives, []);
    }
}
