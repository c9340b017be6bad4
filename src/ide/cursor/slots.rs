//! What could be typed at the cursor. In YAML that may be a key or a list item, and only the shape there tells.

use crate::text::Span;

#[derive(Debug)]
pub struct Cursor {
    /// The keys around it, outermost first.
    pub path: Vec<String>,
    /// The word that is being typed.
    pub word: Span,
    pub as_key: Option<KeySlot>,
    pub as_value: Option<ValueSlot>,
}

#[derive(Debug)]
pub struct KeySlot {
    /// The map's other keys.
    pub present: Vec<String>,
    pub replaces: Span,
    /// What has to be written around the name, such as quotes and a colon.
    pub before: &'static str,
    pub after: &'static str,
}

#[derive(Clone, Debug)]
pub struct ValueSlot {
    /// The value's other words.
    pub listed: Vec<String>,
    pub is_in_list: bool,
    /// Whether a text has to bring its own quotes.
    pub needs_quotes: bool,
    /// Between quotes only a text can stand, and neither a list nor `true`.
    pub is_quoted: bool,
    /// Whether the line would be an item of a block list, but has no dash yet.
    pub needs_dash: bool,
}

impl ValueSlot {
    /// What to write for one item of a list. `None` where no list can begin.
    pub fn spell_item(&self, item: &str) -> Option<String> {
        if self.needs_dash {
            return Some(format!("- {item}"));
        }
        if self.is_in_list {
            return Some(item.to_owned());
        }
        if self.is_quoted { None } else { Some(format!("[{item}]")) }
    }
}

impl KeySlot {
    pub fn has(&self, name: &str) -> bool {
        self.present.iter().any(|present| present == name)
    }

    /// Whether the cursor ends up where the value goes.
    pub fn leads_to_value(&self) -> bool {
        self.after.ends_with(' ')
    }
}
