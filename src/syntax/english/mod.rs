//! Just enough English to tell an instruction from a prohibition or a mention.

pub mod clause;
pub mod label;
pub mod language;
pub mod phrase;
pub mod stance;
pub mod words;
