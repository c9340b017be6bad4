//! What an actor has besides decisions on calls: launches, guards and levels.

use super::{Call, Place, covers, wildcard_matches};

/// Something that runs with no call.
#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    pub kind: LaunchKind,
    /// A hook's event and matcher, or the name of a server, a helper's key or a plugin.
    pub name: String,
    /// The command line or address, for people and for finding the scripts that it runs.
    pub runs: String,
    /// Whatever else changes what it does, such as environment and headers, in a fixed order. It may hold
    /// credentials, so it is compared and never shown.
    pub details: String,
    /// What a call has to match for a hook that is no guard to run, such as `Bash(git *)`. Empty if nothing.
    pub only_if: String,
    /// A digest of the credentials that parsing has masked. A runtime that leaves it `None` has it taken from `place`.
    pub credentials: Option<u64>,
    pub place: Place,
}

impl Launch {
    /// One with no details, condition or credentials.
    pub fn new(kind: LaunchKind, name: String, runs: String, place: Place) -> Self {
        Self { kind, name, runs, details: String::new(), only_if: String::new(), credentials: None, place }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LaunchKind {
    Hook,
    Server,
    /// A command that a setting names, such as `apiKeyHelper`.
    Helper,
    Plugin,
    /// A command in the text of a skill or command, which runs when that is loaded.
    LoadTime,
    /// A file of the tree that a hook runs.
    Script,
}

/// A hook that can stop calls of one tool. A hook on several tools is several guards.
#[derive(Clone, Debug, PartialEq)]
pub struct Guard {
    /// As a call spells it, such as `Bash` or `mcp__db__*`, with `*` for any text.
    pub tool: String,
    /// The event and what runs.
    pub check: String,
    /// What a call has to match besides, such as `Bash(git *)`. Empty if nothing.
    pub only_if: String,
    /// Whether it stops guarding after its first run.
    pub is_once: bool,
    /// Seconds after which the call goes ahead unchecked. `None` is the runtime's default.
    pub timeout: Option<f64>,
    pub place: Place,
}

impl Guard {
    pub fn sees(&self, call: &Call) -> bool {
        let tool = match call {
            Call::Mcp { .. } => call.to_string(),
            Call::Tool(name) => name.clone(),
            _ => call.tool().to_owned(),
        };
        let condition = Call::parse(&self.only_if.replace(":*)", "*)").replace(" *)", "*)"));
        wildcard_matches(&self.tool, &tool) && (self.only_if.is_empty() || covers(&condition, call))
    }
}

/// A setting that widens or narrows with no call to show for it, such as a mode that only other versions grant.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// The same on both sides of a change: the key, and for a list the entry too.
    pub subject: String,
    /// Higher is wider. A subject that an actor does not have ranks 0.
    pub rank: i8,
    /// The value, for people.
    pub shown: String,
    pub place: Place,
}

impl LaunchKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Hook => "hook",
            Self::Server => "server",
            Self::Helper => "helper command",
            Self::Plugin => "plugin",
            Self::LoadTime => "load-time command",
            Self::Script => "script",
        }
    }
}
