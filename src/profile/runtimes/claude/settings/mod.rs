//! Claude Code's JSON files: settings, servers and a plugin's hooks.

use super::super::prelude::*;
use super::hooks::HOOKS;
use super::{OBSERVED, RUNTIME};

const SKIPPED: Fact<Outcome> = OBSERVED.shows(Outcome::Dropped);
const IGNORED: Fact<Outcome> = OBSERVED.shows(Outcome::Ignored);

const PERMISSIONS: Record = Record::open(
    &[
        Key::new("allow", Shape::ListOf(&Shape::Any), "Calls that run unasked."),
        Key::new("ask", Shape::ListOf(&Shape::Any), "Calls that always need approval."),
        Key::new("deny", Shape::ListOf(&Shape::Any), "Calls that are refused."),
    ],
    IGNORED,
    Shape::Any,
);

pub static SETTINGS: Profile = Profile {
    locations: &[Location::home(&[".claude"], Files::Named(&["settings.json", "settings.local.json"]))],
    keys: &[Key::new("permissions", Shape::Record(&PERMISSIONS), "What may run unasked, and what is refused."), HOOKS],
    on_invalid: SKIPPED,
    ..Profile::data("claude-settings", &RUNTIME, Format::JSON, OBSERVED)
};

pub static MCP: Profile = Profile {
    locations: &[
        Location::home(&[Location::HERE], Files::Named(&[".mcp.json"])),
        Location::plugin(&[Location::HERE], Files::Named(&[".mcp.json"])),
    ],
    keys: &[Key::new("mcpServers", ANY_MAP, "The MCP servers to start, by name.")],
    ..Profile::data("claude-mcp", &RUNTIME, Format::JSON, OBSERVED)
};

pub static PLUGIN_HOOKS: Profile = Profile {
    locations: &[Location::plugin(&["hooks"], Files::Named(&["hooks.json"]))],
    keys: &[HOOKS.required(), note("description", "What the hooks are for.")],
    ..Profile::data("claude-hooks", &RUNTIME, Format::JSON, OBSERVED)
};
