//! One file or folder per runtime.

pub mod agent_md;
pub mod agent_skill;
pub mod antigravity;
pub mod claude;
pub mod cline;
pub mod codex;
pub mod copilot;
pub mod cursor;
pub mod devin;
pub mod gemini;
pub mod kiro;
pub mod opencode;
#[cfg(test)]
mod testing;
pub mod unknown;
mod unobserved;
pub mod windsurf;

/// The vocabulary in which a profile is written.
mod prelude {
    pub use super::super::KeyMistakeKind::{AlwaysApplies, NeverApplies, NoEffect};
    pub use super::super::dialect::{QUOTE_COLONS, QUOTE_STARS};
    pub use super::super::key::common::{DESCRIPTION, NAME, model, note};
    pub use super::super::plain::PlainFile;
    pub(super) use super::super::synonyms;
    pub use super::super::*;
    pub use crate::finding::Severity;
    pub use crate::syntax::format::Format;
    pub use crate::syntax::node::Node;
    pub use crate::syntax::words::Split;

    pub const BOOL: Shape = Shape::Bool(Booleans::Strict);
    pub const STRINGS: Shape = Shape::Words(&Words::list(Refers::Nothing));
    pub const ANY_MAP: Shape = Shape::MapOf(&Shape::Any);
    pub const NON_EMPTY_TEXT: Shape =
        Shape::Custom("text that is not empty", |node| text_if(node, |text| !text.trim().is_empty()));

    pub const fn flag(name: &'static str, doc: &'static str) -> Key {
        Key::new(name, BOOL, doc)
    }

    pub const fn text(name: &'static str, doc: &'static str) -> Key {
        Key::new(name, Shape::Text, doc)
    }

    pub const fn number(name: &'static str, doc: &'static str) -> Key {
        Key::new(name, Shape::Number, doc)
    }

    pub const fn strings(name: &'static str, doc: &'static str) -> Key {
        Key::new(name, STRINGS, doc)
    }

    pub fn text_if(node: &Node, is_valid: impl Fn(&str) -> bool) -> Option<Value> {
        node.string().filter(|text| is_valid(text)).map(Value::from_text)
    }

    pub fn matches_everything(globs: &Value) -> bool {
        globs.texts().any(|glob| matches!(glob, "**" | "**/*"))
    }
}
