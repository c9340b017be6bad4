//! Claude Code's JSON files: settings, servers, and a plugin's manifest and hooks.

mod keys;
mod permissions;
mod plugin;
mod preferences;
mod review;
mod sandbox;
mod servers;

pub use plugin::{MANIFEST, PLUGIN_HOOKS, PLUGIN_SETTINGS};
pub use servers::{MCP, STATE};

use super::super::prelude::*;
use super::tools::VOCABULARY;
use super::{OBSERVED, RUNTIME, hooks};

pub static SETTINGS: Profile = Profile {
    locations: &[Location::home(&[".claude"], Files::Named(&["settings.json", "settings.local.json"]))],
    keys: &keys::ALL,
    on_invalid: OBSERVED.shows(Outcome::Dropped),
    is_fatal_key: hooks::is_stray_guard,
    vocabulary: Some(&VOCABULARY),
    review: Some(review::settings),
    ..Profile::data("claude-settings", &RUNTIME, Format::JSON, OBSERVED)
};
