use serde::Serialize;
use std::fmt;

/// Ordered weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    Unknown,
    Inferred,
    Reported,
    Source,
    Documented,
    Observed,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Evidence {
    pub basis: Basis,
    /// The version that was run or read, or the page that says so.
    pub source: &'static str,
}

impl Evidence {
    pub const NONE: Self = Self::new(Basis::Unknown, "no probe, document or report covers it");

    pub const fn new(basis: Basis, source: &'static str) -> Self {
        Self { basis, source }
    }

    pub const fn shows<T>(&'static self, value: T) -> Fact<T> {
        Fact { value, evidence: self }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let basis = match self.basis {
            Basis::Unknown => "unknown, not observed",
            Basis::Inferred => "inferred, not observed",
            Basis::Reported => "reported by a third party, not observed",
            Basis::Source => "read from source, not observed",
            Basis::Documented => "documented, not observed",
            Basis::Observed => "observed",
        };
        write!(f, "{basis} ({})", self.source)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Fact<T> {
    pub value: T,
    pub evidence: &'static Evidence,
}

impl Fact<Outcome> {
    pub const UNKNOWN: Self = Evidence::NONE.shows(Outcome::Unknown);
}

/// What a runtime does about a mistake.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// The default applies.
    Ignored,
    /// The value counts as an empty list, or as false.
    ReadAsNothing,
    /// The default applies, and the key is sent along to the model's API.
    Forwarded,
    /// The file loads as if it had no frontmatter.
    FieldsLost,
    /// The file loads, and the agent fails when it is started.
    FailsAtStart,
    /// One entry of a list or map is skipped, and the others are kept.
    EntryLost,
    Dropped,
    /// The runtime refuses its whole configuration.
    ConfigRejected,
    Unknown,
}

impl Outcome {
    pub fn label(self) -> &'static str {
        match self {
            Self::Ignored | Self::ReadAsNothing => "ignored",
            Self::Forwarded => "sent to the model's API",
            Self::FieldsLost => "loads with every field lost",
            Self::FailsAtStart => "fails at start",
            Self::EntryLost => "entry skipped",
            Self::Dropped => "file dropped",
            Self::ConfigRejected => "whole configuration refused",
            Self::Unknown => "unknown",
        }
    }

    pub fn stops_loading(self) -> bool {
        matches!(self, Self::Dropped | Self::ConfigRejected)
    }
}
