//! The MCP servers that a session starts.

use super::super::nodes::{command_line, distinct, entry_at, text_of};
use super::scopes::{Scopes, data_files};
use crate::permission::{Launch, LaunchKind, Place};
use crate::profile::servers::details_with_arguments;
use crate::profile::{Applied, Owner, Scene};
use crate::syntax::node::{Entry, Node};
use crate::text::path::file_name;
use std::collections::{BTreeMap, BTreeSet};

/// Each is known by the name that its tools carry.
pub struct Servers {
    pub started: BTreeMap<String, Launch>,
    /// With the list item that switches it off.
    switched_off: BTreeMap<String, Place>,
    permitted: Option<Permitted>,
}

/// `allowedMcpServers`
struct Permitted {
    names: BTreeSet<String>,
    place: Place,
}

impl Servers {
    pub fn of(scene: &Scene, scopes: &Scopes) -> Self {
        let mut servers =
            Self { started: BTreeMap::new(), switched_off: BTreeMap::new(), permitted: permitted(scopes) };
        for item in scopes.items("disabledMcpjsonServers").chain(scopes.items("deniedMcpServers")) {
            if let Some(name) = item.node.string().or(text_of(item.node, "serverName")) {
                servers.switched_off.insert(as_in_tools(name), item.place);
            }
        }
        for file in data_files(scene) {
            for server in distinct(definitions(file)).filter_map(|entry| launch(file, entry)) {
                if servers.refusal(&server.name).is_none() {
                    servers.started.insert(server.name.clone(), server);
                }
            }
        }
        servers
    }

    /// The setting that keeps a server from starting.
    pub fn refusal(&self, name: &str) -> Option<&Place> {
        match &self.permitted {
            Some(permitted) if !permitted.names.contains(name) => Some(&permitted.place),
            _ => self.switched_off.get(name),
        }
    }

    /// Those that the settings name without starting them.
    pub fn named(&self) -> impl Iterator<Item = &String> {
        self.switched_off.keys().chain(self.permitted.iter().flat_map(|permitted| &permitted.names))
    }
}

fn permitted(scopes: &Scopes) -> Option<Permitted> {
    let place = scopes.strongest("allowedMcpServers")?.place;
    let mut names = BTreeSet::new();
    for item in scopes.items("allowedMcpServers") {
        // An entry by command or address may let any name through.
        names.insert(as_in_tools(text_of(item.node, "serverName")?));
    }
    Some(Permitted { names, place })
}

fn definitions<'a>(file: &Applied<'a>) -> &'a [Entry] {
    let wrapped = entry_at(file.entries, "mcpServers").map(|entry| entry.value.entries());
    match (file_name(&file.path), file.owner) {
        (".claude.json", Owner::User) | (".mcp.json", Owner::Project) => wrapped.unwrap_or_default(),
        ("plugin.json", _) => wrapped.unwrap_or_default(),
        (_, Owner::Plugin { .. }) if file.profile.id == "claude-mcp" => wrapped.unwrap_or(file.entries),
        _ => &[],
    }
}

/// `None` for a server that cannot start.
pub fn launch(file: &Applied, entry: &Entry) -> Option<Launch> {
    let server = &entry.value;
    let runs = match text_of(server, "type") {
        None | Some("stdio") if has_valid_arguments(server) => command_line(server)?,
        Some("http" | "streamable-http" | "sse" | "ws") => text_of(server, "url")?.to_owned(),
        _ => return None,
    };
    let name = match file.owner {
        Owner::Plugin { name: plugin, .. } => as_in_tools(&format!("plugin_{plugin}_{}", entry.key)),
        _ => as_in_tools(&entry.key),
    };
    let details =
        details_with_arguments(server, &["command", "args", "url", "type", "timeout", "description", "alwaysLoad"]);
    Some(Launch { details, ..Launch::new(LaunchKind::Server, name, runs, file.place(entry.key_span)) })
}

fn has_valid_arguments(server: &Node) -> bool {
    server.get("args").is_none_or(|arguments| arguments.list().is_some())
}

pub fn as_in_tools(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}
