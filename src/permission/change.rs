//! One difference between the permissions of two actors.

use super::{Call, LaunchKind, Place};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Wider,
    Added,
    Narrower,
    Removed,
}

impl Direction {
    pub fn name(self) -> &'static str {
        match self {
            Self::Wider => "wider",
            Self::Added => "added",
            Self::Narrower => "narrower",
            Self::Removed => "removed",
        }
    }

    /// From how the newer breadth compares with the older. `None` if they are equal.
    pub fn of(order: std::cmp::Ordering) -> Option<Self> {
        match order {
            std::cmp::Ordering::Greater => Some(Self::Wider),
            std::cmp::Ordering::Less => Some(Self::Narrower),
            std::cmp::Ordering::Equal => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Change {
    /// A key, `tool NAME`, `calls of PATTERN`, `guard on NAME`, or a launch such as `server NAME`.
    pub subject: String,
    pub before: State,
    pub after: State,
    pub direction: Direction,
    pub matter: Matter,
    /// The tools that are gained or lost with it, as far as they have names.
    pub tools: Vec<String>,
}

/// One side of a change.
#[derive(Clone, Debug, Default)]
pub struct State {
    /// Such as a decision, a value or a command.
    pub shown: String,
    /// What decides on this side.
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Matter {
    /// The answer to this call moved.
    Call(Call),
    Launch(LaunchKind),
    Guard,
    Level,
    /// A level that is one entry of the list that the subject names.
    Entry,
    /// An agent or skill that starts or stops loading.
    Presence,
}

/// How a missing launch, guard or level is shown.
pub const NONE: &str = "none";
pub const UNKNOWN: &str = "unknown";

impl State {
    pub fn at(shown: impl Into<String>, place: &Place) -> Self {
        Self { shown: shown.into(), place: Some(place.clone()) }
    }

    pub fn nowhere(shown: impl Into<String>) -> Self {
        Self { shown: shown.into(), place: None }
    }
}

impl Change {
    pub fn new(subject: impl Into<String>, before: State, after: State, direction: Direction, matter: Matter) -> Self {
        Self { subject: subject.into(), before, after, direction, matter, tools: Vec::new() }
    }

    pub fn call(&self) -> Option<&Call> {
        if let Matter::Call(call) = &self.matter { Some(call) } else { None }
    }

    /// A call whose decision is known to have moved.
    pub fn witness(&self) -> Option<&Call> {
        let is_known = self.before.shown != UNKNOWN && self.after.shown != UNKNOWN;
        if is_known { self.call() } else { None }
    }
}
