//! One thing to offer.

use crate::ide::cursor::KeySlot;
use crate::text::Span;

#[derive(Debug)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    /// In Markdown.
    pub doc: String,
    pub replaces: Span,
    pub text: String,
    /// Whether there is more to choose once it is accepted, such as the values of a key.
    pub goes_on: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CompletionKind {
    Key,
    Value,
    Tool,
    Name,
    File,
    Folder,
}

impl Completion {
    pub fn new(kind: CompletionKind, label: &str, replaces: Span) -> Self {
        let (label, text) = (label.to_owned(), label.to_owned());
        Self { label, kind, detail: String::new(), doc: String::new(), replaces, text, goes_on: false }
    }

    pub fn of_key(name: &str, slot: &KeySlot) -> Self {
        let text = format!("{}{name}{}", slot.before, slot.after);
        Self { text, goes_on: slot.leads_to_value(), ..Self::new(CompletionKind::Key, name, slot.replaces) }
    }

    pub fn detail(self, detail: &str) -> Self {
        Self { detail: detail.to_owned(), ..self }
    }

    pub fn doc(self, doc: &str) -> Self {
        Self { doc: doc.to_owned(), ..self }
    }
}
