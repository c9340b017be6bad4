//! What the MCP servers of all runtimes' JSON files have in common.

use super::scripts::Bases;
use super::{Applied, Mistake, MistakeKind, Scene, Value};
use crate::finding::{Fix, Severity};
use crate::permission::{Launch, LaunchKind};
use crate::syntax::json;
use crate::syntax::node::{Entry, Node};
use crate::text::{Edit, code};

/// Keys that change nothing about what is started, or that are compared by themselves.
const ASIDE: [&str; 8] =
    ["command", "args", "url", "description", "timeout", "autoApprove", "disabled", "disabledTools"];

pub fn is_server(node: &Node) -> bool {
    ["command", "url"].iter().any(|key| node.get(key).is_some_and(|value| value.map().is_none()))
}

pub fn launch(server: &Entry, file: &Applied) -> Launch {
    let definition = &server.value;
    let program = definition.get("command").or_else(|| definition.get("url"));
    let arguments = definition.get("args").map(Node::items).unwrap_or_default();
    let words: Vec<&str> = program.into_iter().chain(arguments).filter_map(Node::scalar).collect();
    Launch {
        details: details_with_arguments(definition, &ASIDE),
        ..Launch::new(LaunchKind::Server, server.key.clone(), words.join(" "), file.place(server.key_span))
    }
}

/// The details of a map with `command` and `args`.
pub fn details_with_arguments(map: &Node, left_out: &[&str]) -> String {
    let arguments = map.get("args").map(Node::items).unwrap_or_default();
    details(map, left_out) + &word_lengths(arguments.iter().filter_map(Node::scalar))
}

/// Tells `["a b"]` from `["a", "b"]`, which are the same once they are joined.
pub fn word_lengths<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.map(|word| format!(" #{}", word.len())).collect()
}

/// A map's entries but for some, in an order that does not depend on the file's.
pub fn details(map: &Node, left_out: &[&str]) -> String {
    let kept = map.entries().iter().filter(|entry| !left_out.contains(&entry.key.as_str()) && !sets_nothing(entry));
    let describe = |entry: &Entry| match entry.value.map() {
        Some(_) => format!("{}: {{{}}}", entry.key, details(&entry.value, &[])),
        None => format!("{}: {}", entry.key, Value::of(&entry.value)),
    };
    let mut entries: Vec<String> = kept.map(describe).collect();
    entries.sort();
    entries.join(", ")
}

/// Whether an empty map under this key is the same as none.
pub fn is_list_of_values(key: &str) -> bool {
    matches!(key, "env" | "environment" | "headers" | "http_headers")
}

fn sets_nothing(entry: &Entry) -> bool {
    is_list_of_values(&entry.key) && entry.value.map().is_some() && entry.value.entries().is_empty()
}

/// A whole command line in `command`, which is started without a shell.
pub fn command_with_arguments(server: &Entry) -> Option<Mistake> {
    let node = server.value.get("command")?;
    let (program, arguments) = node.string()?.trim().split_once(' ')?;
    // A path may have spaces in it.
    if program.contains(['/', '\\', '$']) {
        return None;
    }
    let message =
        format!("`command` is one program's name, so {} never starts. Its arguments go in `args`", code(&server.key));
    let mistake = MistakeKind::ServerNeverStarts.at(node.span, message);
    if server.value.get("args").is_some() || arguments.contains(['"', '\'', '&', '|', ';']) {
        return Some(mistake);
    }
    let arguments: Vec<String> = arguments.split_whitespace().map(json::quote).collect();
    let split = format!("{}, \"args\": [{}]", json::quote(program), arguments.join(", "));
    Some(mistake.fixes([Fix::guess("Move the arguments to `args`", Edit::replace(node.span, split))]))
}

pub fn missing_script(server: &Entry, bases: Bases, scene: &Scene) -> Option<Mistake> {
    let script = bases.script_of_server(&server.value).filter(|script| script.is_missing(scene))?;
    Some(script.missing(script.holder_in(&server.value).span, "the server never starts", scene))
}

/// Servers under another runtime's key, such as `servers` for `mcpServers`.
pub fn under_another_key(file: &Applied, own: &str) -> Option<Mistake> {
    let holds_servers = |entry: &&Entry| entry.value.entries().iter().any(|server| is_server(&server.value));
    if file.get(own).is_some() {
        return None;
    }
    let holder = file.entries.iter().filter(|entry| entry.key.starts_with(char::is_alphabetic)).find(holds_servers)?;
    let runtime = file.profile.runtime.name;
    let message = format!("{runtime} reads `{own}`, not {}, so none of these servers starts", code(&holder.key));
    let fix = Fix::guess(format!("Rename to `{own}`"), Edit::replace(holder.key_span, own));
    Some(MistakeKind::MisplacedKey.at(holder.key_span, message).severity(Severity::Error).fixes([fix]))
}
