//! Cursor's servers, hooks and command-line permissions.

use super::super::prelude::*;
use super::super::unobserved::{self, SERVERS};
use super::RUNTIME;

const MCP_PAGE: &Evidence = &Evidence::new(Basis::Reported, "https://cursor.com/docs/mcp");
const HOOKS_PAGE: &Evidence = &Evidence::new(Basis::Reported, "https://cursor.com/docs/hooks");
const CLI_PAGE: &Evidence = &Evidence::new(Basis::Reported, "https://cursor.com/docs/cli/reference/permissions");

pub static MCP: Profile = Profile {
    locations: &[Location::home(&[".cursor"], Files::Named(&["mcp.json"]))],
    keys: &[SERVERS],
    standing: |file, permissions| unobserved::add_servers(file, SERVERS.name, permissions),
    review: Some(unobserved::review_servers),
    ..unobserved::json("cursor-mcp", &RUNTIME, MCP_PAGE)
};

const GUARDS: [(&str, &str); 5] = [
    ("preToolUse", "*"),
    ("beforeShellExecution", "Bash"),
    ("beforeMCPExecution", "mcp__*"),
    ("beforeReadFile", "Read"),
    ("subagentStart", "Agent"),
];

const EVENTS: Record = Record::closed(
    &unobserved::events([
        "preToolUse",
        "postToolUse",
        "postToolUseFailure",
        "beforeShellExecution",
        "afterShellExecution",
        "beforeMCPExecution",
        "afterMCPExecution",
        "beforeReadFile",
        "afterFileEdit",
        "beforeSubmitPrompt",
        "afterAgentResponse",
        "afterAgentThought",
        "sessionStart",
        "sessionEnd",
        "subagentStart",
        "subagentStop",
        "preCompact",
        "stop",
        "beforeTabFileRead",
        "afterTabFileEdit",
        "workspaceOpen",
    ]),
    Fact::UNKNOWN,
);

pub static HOOKS: Profile = Profile {
    locations: &[Location::home(&[".cursor"], Files::Named(&["hooks.json"]))],
    keys: &[number("version", "The format's version, which is 1."), unobserved::hooks(&EVENTS)],
    standing: |file, permissions| unobserved::add_hooks(file, &GUARDS, permissions),
    review: Some(unobserved::review_hooks),
    ..unobserved::json("cursor-hooks", &RUNTIME, HOOKS_PAGE)
};

const PERMISSIONS: Record = Record::closed(
    &[
        strings("allow", "Calls that run unasked: `Shell(…)`, `Read(…)`, `Write(…)`, `WebFetch(…)` or `Mcp(…)`.")
            .permission(Breadth::Granted),
        strings("deny", "Calls that are refused, whatever is allowed.").permission(Breadth::Granted),
    ],
    Fact::UNKNOWN,
);

pub static CLI: Profile = Profile {
    locations: &[Location::home(&[".cursor"], Files::Named(&["cli.json"]))],
    keys: &[Key::new("permissions", Shape::Record(&PERMISSIONS), "What the command-line client runs unasked.")
        .permission(Breadth::Granted)],
    standing: |file, permissions| {
        for (list, rank) in [("allow", 1), ("deny", -1)] {
            let rules = file.get("permissions").and_then(|map| map.get(list));
            unobserved::add_entries(file, &format!("permissions.{list}"), rules, rank, permissions);
        }
    },
    ..unobserved::json("cursor-cli", &RUNTIME, CLI_PAGE)
};
