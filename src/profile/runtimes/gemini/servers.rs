//! The MCP servers of Gemini CLI, and which of their tools are offered.

use crate::permission::{Answer, Call, Decision, Place};
use crate::profile::Applied;
use crate::profile::layers::Layers;
use crate::syntax::node::{Entry, Node};
use std::collections::BTreeMap;

pub struct Server {
    /// The entry of `mcp.excluded`, or the list `mcp.allowed`, that keeps it from starting.
    pub blocked_at: Option<Place>,
    pub trusted_at: Option<Place>,
    /// The list itself, and its tools.
    included: Option<(Place, Vec<String>)>,
    excluded: Vec<(String, Place)>,
}

/// What settings and agents call the two lists.
pub struct Spelling {
    include: &'static str,
    exclude: &'static str,
}

pub const IN_SETTINGS: Spelling = Spelling { include: "includeTools", exclude: "excludeTools" };
pub const IN_AGENTS: Spelling = Spelling { include: "include_tools", exclude: "exclude_tools" };

/// By name. A stronger file's server replaces a weaker one's whole.
pub fn definitions<'s, 'a>(files: &[&'s Applied<'a>]) -> BTreeMap<&'a str, (&'s Applied<'a>, &'a Entry)> {
    let mut definitions = BTreeMap::new();
    for &file in files {
        let entries = file.get("mcpServers").map(Node::entries).unwrap_or_default();
        definitions.extend(entries.iter().map(|entry| (entry.key.as_str(), (file, entry))));
    }
    definitions
}

impl Server {
    pub fn new(file: &Applied, entry: &Entry, spelling: &Spelling, settings: &Layers) -> Self {
        let keys = &entry.value;
        // `search(query)` stands for `search` in the first list.
        let tool_of = |item: &Node| Some(item.string()?.split('(').next()?.to_owned());
        let included = keys.get(spelling.include).filter(|list| list.list().is_some());
        let excluded = keys.get(spelling.exclude).map(Node::items).unwrap_or_default().iter();
        let trust = keys.entry("trust").filter(|trust| trust.value.boolean() == Some(true));
        Self {
            blocked_at: blocked_at(&entry.key, settings),
            trusted_at: trust.map(|trust| file.place(trust.span())),
            included: included.map(|list| (file.place(list.span), list.items().iter().filter_map(tool_of).collect())),
            excluded: excluded.filter_map(|item| Some((item.string()?.to_owned(), file.place(item.span)))).collect(),
        }
    }

    pub fn refusal(&self, tool: &str) -> Option<Answer> {
        if let Some(list) = &self.blocked_at {
            return Some(Decision::Deny.at(list, "the server is kept from starting"));
        }
        if let Some((_, place)) = self.excluded.iter().find(|(name, _)| name == tool) {
            return Some(Decision::Deny.at(place, "the tool is excluded"));
        }
        let (list, tools) = self.included.as_ref()?;
        if tools.iter().any(|name| name == tool) {
            return None;
        }
        Some(Decision::Deny.at(list, "the tool is not among the included ones"))
    }

    pub fn patterns(&self, name: &str) -> Vec<Call> {
        let named = self.included.iter().flat_map(|(_, tools)| tools).chain(self.excluded.iter().map(|(tool, _)| tool));
        let tools = named.map(String::as_str).chain(["*"]);
        tools.map(|tool| Call::Mcp { server: name.to_owned(), tool: tool.to_owned() }).collect()
    }
}

fn blocked_at(name: &str, settings: &Layers) -> Option<Place> {
    let names = |entry: &str| entry == name || entry == "*";
    if let Some(entry) = settings.listed("mcp.excluded").into_iter().find(|entry| names(entry.text)) {
        return Some(entry.place);
    }
    let list = settings.get("mcp.allowed")?;
    let allowed = list.listed();
    if allowed.is_empty() || allowed.iter().any(|entry| names(entry.text)) { None } else { Some(list.place.clone()) }
}
