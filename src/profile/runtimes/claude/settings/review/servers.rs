//! MCP servers that never start, or that start although they are marked as off.

use super::scripts::{self, Start};
use crate::finding::Fix;
use crate::profile::MistakeKind::{IneffectiveValue, ServerNeverStarts};
use crate::profile::servers::{command_with_arguments, is_server};
use crate::profile::{Applied, Mistake, Scene};
use crate::syntax::amend;
use crate::syntax::node::{Entry, Node};
use crate::text::{Span, code};

pub fn check(servers: &[Entry], file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for server in servers.iter().filter(|server| is_server(&server.value)) {
        mistakes.extend(without_type(server, file.text));
        mistakes.extend(command_with_arguments(server));
        mistakes.extend(marked_as_off(server));
        mistakes.extend(scripts::check(&server.value, Start::Server, file, scene, "the server never starts"));
    }
    mistakes
}

fn without_type(server: &Entry, text: &str) -> Option<Mistake> {
    let definition = &server.value;
    let url = definition.get("url")?.string()?;
    if definition.get("type").is_some() || definition.get("command").is_some() {
        return None;
    }
    let transport = if url.trim_end_matches('/').ends_with("/sse") { "sse" } else { "http" };
    let entry = format!("\"type\": \"{transport}\"");
    let fix = amend::insert_first(text, definition.span, &entry).map(|edit| Fix::guess(format!("Add `{entry}`"), edit));
    let message = format!("Claude Code skips {}: a server with a `url` needs a `type`", code(&server.key));
    let up_to_the_brace = Span::new(server.key_span.start, definition.span.start + 1);
    Some(ServerNeverStarts.at(server.key_span, message).replacing(up_to_the_brace).fixes(fix))
}

fn marked_as_off(server: &Entry) -> Option<Mistake> {
    let says = |key, value| server.value.entry(key).filter(|entry| entry.value.boolean() == Some(value));
    let mark = says("disabled", true).or_else(|| says("enabled", false))?;
    let message = format!(
        "Claude Code ignores {} here, so {} still starts. List it under `disabledMcpjsonServers` in the settings",
        code(&mark.key),
        code(&server.key)
    );
    Some(IneffectiveValue.at(mark.key_span, message))
}

/// Servers that a settings file both enables and disables.
pub fn switched_off(file: &Applied) -> Vec<Mistake> {
    let listed = |key| file.get(key).map(Node::items).unwrap_or_default().iter().take(256);
    let mut mistakes = Vec::new();
    for enabled in listed("enabledMcpjsonServers") {
        let Some(name) = enabled.string() else { continue };
        let Some(disabled) = listed("disabledMcpjsonServers").find(|other| other.string() == Some(name)) else {
            continue;
        };
        let message = format!("{} never starts: `disabledMcpjsonServers` lists it too, and wins", code(name));
        mistakes.push(ServerNeverStarts.at(enabled.span, message).related(&file.place(disabled.span), "disabled here"));
    }
    mistakes
}
