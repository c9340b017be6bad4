//! Places where a text tells more than how things are, and so may name what is gone, planned or elsewhere in any words.

use crate::syntax::english::words::WordList;
use crate::syntax::markdown::{Block, Document, Kind};
use crate::text::{Span, prefix};

/// An instruction is shorter.
const STORY_WORDS: usize = 60;
/// How much of a block is read.
const REACH: usize = 4000;

/// `written` is the whole link, code span or command that holds the name.
pub fn is_narrated(document: &Document, written: Span) -> bool {
    let block = &document.block_at(written.start);
    // A link is made to be followed, whatever is told around it.
    let is_in_prose = !block.is_code() && document.link_at(written.start).is_none();
    is_still_to_come(document, block) || (is_in_prose && (is_story(document, block) || is_foreseen(document, block)))
}

/// "Future work", "How to run it (once scaffolded)".
fn is_still_to_come(document: &Document, block: &Block) -> bool {
    static FUTURE: WordList = WordList::new("future roadmap backlog upcoming");
    let section = document.sections(block).next().filter(|section| section.kind != Kind::Heading(1));
    let title = section.map_or("", |section| prefix(section.span.of(document.text), REACH));
    let condition = title.split_once("(once ").map(|(_, condition)| condition);
    FUTURE.occurs_in(title) || condition.is_some_and(|it| !it.starts_with("per ") && !it.starts_with("a "))
}

/// An item below "It may be split into:".
fn is_foreseen(document: &Document, block: &Block) -> bool {
    let intro = document.intros(block).next().map_or("", |intro| prefix(intro.span.of(document.text), REACH));
    intro.ends_with(" into:") && [" may be ", " could be ", " will be "].iter().any(|words| intro.contains(words))
}

fn is_story(document: &Document, block: &Block) -> bool {
    prefix(block.span.of(document.text), REACH).split_whitespace().nth(STORY_WORDS).is_some()
}
