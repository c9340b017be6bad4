use crate::finding::Severity;

/// A mistake that a key's name is enough to place: valid values that together do not do what they say.
/// A profile's `grants` reports these.
#[derive(Clone, Copy, Debug)]
pub struct KeyMistake {
    pub kind: KeyMistakeKind,
    pub key: &'static str,
    pub why: &'static str,
    pub severity: Severity,
    pub remedy: Option<Remedy>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyMistakeKind {
    NeverApplies,
    AlwaysApplies,
    NoEffect,
    OutsideSpecification,
}

#[derive(Clone, Copy, Debug)]
pub enum Remedy {
    /// A key and its value.
    Set(&'static str, &'static str),
    /// A list and one more entry.
    Add(&'static str, &'static str),
}

impl KeyMistakeKind {
    pub const fn on(self, key: &'static str, why: &'static str) -> KeyMistake {
        KeyMistake { kind: self, key, why, severity: Severity::Warning, remedy: None }
    }
}

impl KeyMistake {
    pub const fn remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    pub const fn info(self) -> Self {
        Self { severity: Severity::Info, ..self }
    }

    pub fn when(self, holds: bool) -> Option<Self> {
        if holds { Some(self) } else { None }
    }
}
