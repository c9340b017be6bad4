//! VS Code's servers, and those of its settings that approve an agent's calls. These were not observed.

use super::super::prelude::*;
use super::super::unobserved::{self, SERVERS};
use super::vscode::RUNTIME;
use crate::permission::{Level, Permissions};
use crate::syntax::node::Entry;

const APPROVALS: &Evidence =
    &Evidence::new(Basis::Documented, "https://code.visualstudio.com/docs/agents/run/approvals");
const RECOVERS: &Evidence = &Evidence::new(Basis::Inferred, "its JSON parser reads on after a fault");
const MCP_PAGE: &Evidence =
    &Evidence::new(Basis::Documented, "https://code.visualstudio.com/docs/agents/reference/mcp-configuration");

const fn approvals(name: &'static str, doc: &'static str) -> Key {
    Key::new(name, Shape::Any, doc).permission(Breadth::Granted)
}

const KEYS: &[Key] = &[
    approvals("chat.tools.terminal.autoApprove", "Commands or `/patterns/` that run unasked (`true`) or never do."),
    approvals("chat.tools.urls.autoApprove", "Addresses that are fetched unasked."),
    approvals("chat.tools.edits.autoApprove", "Files that are edited unasked (`true`) or only after asking."),
    approvals("chat.tools.terminal.ignoreDefaultAutoApproveRules", "Drops the built-in rules, the cautious ones too."),
    approvals("chat.permissions.default", "How much a new session approves by itself."),
    approvals("chat.tools.global.autoApprove", "Approves every call.")
        .also("chat.tools.autoApprove")
        .caveat("VS Code's source reserves it for the user's own settings"),
];

pub static SETTINGS: Profile = Profile {
    locations: &[Location::home(&[".vscode"], Files::Named(&["settings.json"]))],
    claims: |keys| keys.entries.iter().any(|entry| entry.key.starts_with("chat.tools.") || governs(entry)),
    keys: KEYS,
    has_other_keys: true,
    on_broken: RECOVERS.shows(Outcome::Ignored),
    standing: add_approvals,
    ..unobserved::json("vscode-settings", &RUNTIME, APPROVALS)
};

fn governs(entry: &Entry) -> bool {
    Key::named(KEYS, &entry.key).is_some()
}

fn add_approvals(file: &Applied, permissions: &mut Permissions) {
    for entry in file.entries.iter().filter(|entry| governs(entry)) {
        let mut add = |subject: String, rank, at: &Entry| {
            let shown = Value::of(&at.value).to_string();
            permissions.levels.push(Level { subject, rank, shown, place: file.place(at.span()) });
        };
        for rule in entry.value.entries().iter().filter(|rule| !rule.value.is_null()) {
            add(format!("{} {}", entry.key, rule.key), if approves(&rule.value) { 1 } else { -1 }, rule);
        }
        if entry.value.scalar().is_some_and(|value| !matches!(value, "false" | "default" | "null")) {
            add(entry.key.clone(), 1, entry);
        }
    }
}

/// `true`, or a map such as `{ "approve": true, "matchCommandLine": true }`.
fn approves(value: &Node) -> bool {
    let mut parts = value.entries().iter().filter(|part| part.key.starts_with("approve"));
    value.boolean() == Some(true) || parts.any(|part| part.value.boolean() == Some(true))
}

pub static MCP: Profile = Profile {
    locations: &[Location::home(&[".vscode"], Files::Named(&["mcp.json"]))],
    keys: &[
        Key { name: "servers", ..SERVERS },
        note("inputs", "Values that the user is asked for, such as keys."),
        Key::new("sandbox", ANY_MAP, "What sandboxed servers may write and reach."),
    ],
    standing: |file, permissions| {
        unobserved::add_servers(file, "servers", permissions);
        for (part, list) in [("filesystem", "allowWrite"), ("network", "allowedDomains")] {
            let listed = file.get("sandbox").and_then(|sandbox| sandbox.get(part)?.get(list));
            unobserved::add_entries(file, &format!("sandbox.{part}.{list}"), listed, 1, permissions);
        }
    },
    review: Some(unobserved::review_servers),
    ..unobserved::json("vscode-mcp", &RUNTIME, MCP_PAGE)
};
