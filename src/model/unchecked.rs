//! A path that could not be read, where that does not stop a check.

use crate::finding::Severity;

#[derive(Clone, Debug, PartialEq)]
pub struct Unchecked {
    pub path: String,
    /// Such as "is a folder that cannot be listed".
    pub why: String,
    pub severity: Severity,
}

impl Unchecked {
    pub fn warning(path: &str, why: &str) -> Self {
        Self { path: path.to_owned(), why: why.to_owned(), severity: Severity::Warning }
    }

    pub fn note(path: &str, why: &str) -> Self {
        Self { severity: Severity::Info, ..Self::warning(path, why) }
    }
}
