//! OpenCode's names and patterns as calls.

use super::rules::{Rule, below_home};
use crate::permission::{Call, wildcard_samples};
use crate::text::path::below;
use std::collections::BTreeMap;

/// The permissions that have no kind of call of their own.
const OTHER_TOOLS: [&str; 8] = ["grep", "glob", "list", "lsp", "websearch", "todowrite", "question", "doom_loop"];
const OWN_KINDS: [&str; 9] =
    ["bash", "read", "edit", "webfetch", "task", "skill", "external_directory", "plan_enter", "plan_exit"];

/// `WebSearch` is `websearch`.
pub fn own_name(tool: &str) -> &str {
    OTHER_TOOLS.iter().copied().find(|known| known.eq_ignore_ascii_case(tool)).unwrap_or(tool)
}

/// The name of a server or of its tool, as it is spelt in a permission.
pub fn slug(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-*".contains(c), "_")
}

pub fn is_built_in(permission: &str) -> bool {
    OTHER_TOOLS.contains(&permission) || OWN_KINDS.contains(&permission)
}

/// The calls that a rule tells from others, as patterns.
pub fn of_rule<T>(rule: &Rule, servers: &BTreeMap<String, T>, project: &str) -> Vec<Call> {
    let mut calls: Vec<Call> =
        wildcard_samples(&rule.pattern).into_iter().flat_map(|text| with_text(rule, text, project)).collect();
    calls.extend(OTHER_TOOLS.iter().filter(|tool| rule.names(tool)).map(|tool| Call::Tool((*tool).to_owned())));
    if !is_built_in(&rule.name) {
        calls.extend(wildcard_samples(&rule.name).iter().map(|name| external_tool(name, servers)));
    }
    calls
}

/// A call with this text for each kind of call that the rule names.
fn with_text(rule: &Rule, text: String, project: &str) -> Vec<Call> {
    let mut calls = Vec::new();
    if rule.names("bash") {
        calls.extend(text.strip_suffix(" *").map(|command| Call::Shell(command.to_owned())));
        calls.push(Call::Shell(text.clone()));
    }
    let path = below(&text, project).unwrap_or(&text);
    if rule.names("read") {
        calls.push(Call::Read(path.to_owned()));
    }
    if rule.names("edit") {
        calls.push(Call::Edit(path.to_owned()));
    }
    if rule.names("external_directory") {
        let outside = outside_path(&text);
        calls.extend([Call::Read(outside.clone()), Call::Edit(outside.clone()), Call::Shell(format!("cat {outside}"))]);
    }
    if rule.names("webfetch") {
        calls.push(Call::Fetch(text.clone()));
    }
    if rule.names("task") {
        calls.push(Call::Agent(text.clone()));
    }
    if rule.names("skill") {
        calls.push(Call::Skill(text));
    }
    calls
}

fn outside_path(pattern: &str) -> String {
    match below_home(pattern) {
        Some(rest) => format!("~{rest}"),
        None if pattern.starts_with('/') => pattern.to_owned(),
        None => format!("~/{pattern}"),
    }
}

/// The tool of a server or a plugin. A server's own name may have `_` in it.
fn external_tool<T>(name: &str, servers: &BTreeMap<String, T>) -> Call {
    let splits: Vec<(&str, &str)> = name.match_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..])).collect();
    let split = splits.iter().find(|(server, _)| servers.contains_key(*server)).or(splits.first());
    match split {
        Some((server, tool)) => Call::Mcp { server: (*server).to_owned(), tool: (*tool).to_owned() },
        None if name.ends_with('*') => Call::Mcp { server: name.to_owned(), tool: "*".into() },
        None => Call::Tool(name.to_owned()),
    }
}
