//! Whether the words around a command say that it can be run here.

use super::{
    CJK_DOUBTING, ILLUSTRATING, REACH, Sentence, has_any, is_denied, is_disowned, is_entry, is_in_sample, is_supposed,
    offers_a_choice, title,
};
use crate::model::body::reference::Expectation;
use crate::syntax::english::label::last_sentence;
use crate::syntax::english::words::{WordList, fold, words};
use crate::syntax::markdown::{Block, Document};
use crate::text::{Span, line_around};

/// For a command in backticks or on a line of a code block.
pub fn of_command(document: &Document, command: Span) -> Expectation {
    let block = &document.block_at(command.start);
    let is_set_aside = is_in_sample(document, block)
        || document.intros(block).take(2).any(|intro| doubts_command(last_sentence(document, intro)))
        || document.sections(block).take(1).any(|section| is_disowned(title(document, section)));
    if is_set_aside {
        return Expectation::Doubtful;
    }
    if block.is_code() {
        let comments: Vec<&str> = comments_on(document, block, command).collect();
        if comments.iter().any(|comment| doubts_command(comment) || comment.trim_start().starts_with("or:")) {
            return Expectation::Doubtful;
        }
        let is_unread = comments.into_iter().any(has_foreign_remark);
        return if is_unread { Expectation::Unread } else { Expectation::Pointed };
    }
    let sentence = Sentence::around(document, block, document.code_span_at(command.start).unwrap_or(command));
    let is_doubted = sentence.is_set_aside()
        || is_denied(sentence.tail)
        || is_disowned(sentence.row)
        || doubts_command(sentence.lead)
        || is_supposed(sentence.lead)
        || is_indefinite(&sentence)
        || is_labelled_as_past(sentence.lead)
        || is_the_roots(sentence.lead)
        || is_another_projects(sentence.lead)
        || offers_a_choice(&sentence);
    if is_doubted {
        return Expectation::Doubtful;
    }
    let is_unread = sentence.goes_on_abroad() || (sentence.is_foreign() && !is_entry(block, sentence.lead));
    if is_unread { Expectation::Unread } else { Expectation::Pointed }
}

/// A command's surroundings say what it does, so "creates" and "default" cast no doubt on it.
fn doubts_command(text: &str) -> bool {
    static REJECTING: WordList = WordList::new("wrong bad incorrect ❌");
    is_disowned(text) || ILLUSTRATING.occurs_in(text) || REJECTING.occurs_in(text) || has_any(text, &CJK_DOUBTING)
}

/// "Add an `npm test` script" speaks of one that could be.
fn is_indefinite(sentence: &Sentence) -> bool {
    let before = sentence.lead.trim_end_matches(['`', ' ', '*']);
    let names_its_kind = [" script", " target", " recipe"].iter().any(|noun| sentence.tail.starts_with(noun));
    names_its_kind && [" a", " an", " add"].iter().any(|word| before.ends_with(word))
}

/// "Legacy syntax: `node old.js`".
fn is_labelled_as_past(lead: &str) -> bool {
    let lead = fold(lead);
    let is_label = lead.trim_end_matches(['`', ' ', '*']).ends_with(':');
    let label: Vec<&str> = words(&lead).take(3).map(|word| word.text).collect();
    is_label && matches!(label[..], ["legacy" | "old"] | ["legacy" | "old", "syntax" | "command" | "way" | "form"])
}

/// "Root `pnpm test`" is another package's, while "from the repo root" only says where to stand.
fn is_the_roots(lead: &str) -> bool {
    lead.trim_end_matches(['`', ' ']).ends_with(" root") && !fold(lead).contains("from the")
}

/// "shop_site's `pnpm check`". A plain word there is as often this project: "the repo's".
fn is_another_projects(lead: &str) -> bool {
    let lead = fold(lead);
    let owner = words(&lead).last().and_then(|word| word.text.strip_suffix("'s"));
    owner.is_some_and(|name| name.contains('_'))
}

/// The comment at the end of a command's line, and the one that heads its group of lines.
fn comments_on<'a>(document: &Document<'a>, block: &Block, command: Span) -> impl Iterator<Item = &'a str> {
    let after = document.after(block, command.end, REACH).of(document.text);
    let beside = line_around(after, 0).of(after).split_once('#').map(|(_, comment)| comment);
    let above = document.comment_above(block, command.start);
    beside.into_iter().chain(above)
}

/// Brackets in a comment often hold a condition.
fn has_foreign_remark(comment: &str) -> bool {
    let remark = comment.split_once(['(', '（']).map_or("", |(_, remark)| remark);
    remark.contains(|c: char| c.is_alphabetic() && !c.is_ascii())
}
