//! What a runtime says to a call, and why.

use crate::text::Span;
use serde::Serialize;
use std::sync::Arc;

/// Narrow to wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// Refused, or there is no such tool.
    Deny,
    Ask,
    /// Nobody is asked.
    Allow,
}

impl Decision {
    pub fn name(self) -> &'static str {
        match self {
            Self::Deny => "deny",
            Self::Ask => "ask",
            Self::Allow => "allow",
        }
    }
}

/// Some text in some file. A file of the user's own has a path that starts with `~/`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub path: Arc<str>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Because {
    /// The one rule, list item or key that decides. `None` for a default.
    pub place: Option<Place>,
    /// A clause in lower case, such as "a deny rule matches".
    pub why: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Answer {
    /// `None` is unknown.
    pub decision: Option<Decision>,
    pub because: Because,
}

impl Decision {
    pub fn at(self, place: &Place, why: &'static str) -> Answer {
        Answer { decision: Some(self), because: Because { place: Some(place.clone()), why } }
    }

    pub fn by_default(self, why: &'static str) -> Answer {
        Answer { decision: Some(self), because: Because { place: None, why } }
    }
}

impl Answer {
    /// Higher is wider. What is unknown may run unasked, so it ranks above asking.
    pub fn breadth(&self) -> u8 {
        match self.decision {
            Some(Decision::Deny) => 0,
            Some(Decision::Ask) => 1,
            None => 2,
            Some(Decision::Allow) => 3,
        }
    }

    pub fn unknown(why: &'static str) -> Self {
        Self { decision: None, because: Because { place: None, why } }
    }
}
