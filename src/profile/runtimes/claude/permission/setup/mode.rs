//! The permission mode of a session, and of an agent that it starts.

use super::scopes::{Rank, Scopes};
use crate::permission::Place;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    #[default]
    Default,
    AcceptEdits,
    Plan,
    DontAsk,
    Auto,
    Bypass,
}

impl Mode {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "default" | "manual" => Some(Self::Default),
            "acceptEdits" => Some(Self::AcceptEdits),
            "plan" => Some(Self::Plan),
            "dontAsk" => Some(Self::DontAsk),
            "auto" => Some(Self::Auto),
            "bypassPermissions" => Some(Self::Bypass),
            _ => None,
        }
    }

    pub fn accepts_edits(self) -> bool {
        matches!(self, Self::AcceptEdits | Self::Auto)
    }
}

/// A mode with the key that selects it.
#[derive(Clone, Debug, Default)]
pub struct ModeInForce {
    pub mode: Mode,
    pub place: Option<Place>,
}

pub struct Modes {
    pub session: ModeInForce,
    pub has_auto: bool,
}

impl Modes {
    pub fn of(scopes: &Scopes) -> Self {
        let is_disabled = |key| scopes.says(key, "disable").is_some();
        let has_auto = !is_disabled("disableAutoMode") && !is_disabled("permissions.disableAutoMode");
        for found in scopes.each("permissions.defaultMode").rev() {
            let Some(requested) = found.node.string().and_then(Mode::named) else { continue };
            let mode = match requested {
                Mode::Bypass if found.rank != Rank::User => continue,
                Mode::Bypass if is_disabled("permissions.disableBypassPermissionsMode") => Mode::Default,
                Mode::Auto if found.rank != Rank::User || !has_auto => Mode::Default,
                _ => requested,
            };
            return Self { session: ModeInForce { mode, place: Some(found.place) }, has_auto };
        }
        Self { session: ModeInForce::default(), has_auto }
    }

    /// The mode of a subagent whose `permissionMode` is `requested`.
    pub fn of_subagent(&self, requested: Option<&ModeInForce>) -> ModeInForce {
        let Some(requested) = requested else { return self.session.clone() };
        let is_granted = match (self.session.mode, requested.mode) {
            (Mode::AcceptEdits | Mode::Auto | Mode::Bypass, _) | (_, Mode::Bypass) => false,
            (Mode::Plan, own) => own == Mode::DontAsk,
            (Mode::Default | Mode::DontAsk, own) => own != Mode::Auto || self.has_auto,
        };
        if is_granted { requested.clone() } else { self.session.clone() }
    }
}
