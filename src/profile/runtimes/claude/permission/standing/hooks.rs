//! The hooks of one file, as launches and as guards.

use super::super::matcher::matcher_tools;
use super::super::nodes::{command_line, distinct, entry_at, is_true, text_of};
use crate::permission::{Guard, Launch, LaunchKind, Place};
use crate::profile::Applied;
use crate::profile::runtimes::claude::hooks::{GUARD_EVENTS, TOOL_EVENTS};
use crate::profile::servers::details_with_arguments;
use crate::syntax::node::Node;
use crate::text::path::file_name;

/// These keys change neither what a hook runs nor what that receives, or are already part of `Launch::runs`.
const NOT_DETAILS: &[&str] =
    &["command", "args", "url", "prompt", "type", "timeout", "statusMessage", "once", "if", "async", "description"];

pub struct Hook<'a> {
    event: &'a str,
    matcher: &'a str,
    /// Empty for an event that is not about a tool.
    tools: Vec<String>,
    handler: &'a Node,
    runs: String,
    place: Place,
}

/// Those that can fire.
pub fn of<'a>(file: &Applied<'a>) -> Vec<Hook<'a>> {
    let Some(events) = entry_at(file.entries, "hooks") else { return Vec::new() };
    let is_manifest = file_name(&file.path) == "plugin.json";
    let applies = |event: &str| is_manifest || file.settings.value("hooks").field(event).is_set();
    let mut hooks = Vec::new();
    for event in distinct(events.value.entries()).filter(|event| applies(&event.key)) {
        for group in event.value.items() {
            hooks.extend(of_group(file, &event.key, group));
        }
    }
    hooks
}

fn of_group<'a>(file: &Applied<'a>, event: &'a str, group: &'a Node) -> Vec<Hook<'a>> {
    let matcher = text_of(group, "matcher").unwrap_or_default();
    let is_about_tools = TOOL_EVENTS.contains(&event);
    let tools = if is_about_tools { matcher_tools(matcher) } else { Vec::new() };
    if is_about_tools && tools.is_empty() {
        return Vec::new();
    }
    let hook = |handler: &'a Node| {
        let (key, runs) = action(handler)?;
        let place = file.place(handler.entry(key)?.span());
        Some(Hook { event, matcher, tools: tools.clone(), handler, runs, place })
    };
    group.get("hooks").map(Node::items).unwrap_or_default().iter().filter_map(hook).collect()
}

/// The key that says what a handler does, and what that is.
fn action(handler: &Node) -> Option<(&'static str, String)> {
    let key = match text_of(handler, "type")? {
        "command" => return Some(("command", command_line(handler)?)),
        "http" => "url",
        "prompt" | "agent" => "prompt",
        "mcp_tool" => "tool",
        _ => return None,
    };
    Some((key, text_of(handler, key)?.to_owned()))
}

impl Hook<'_> {
    pub fn launch(&self) -> Launch {
        let name = match self.matcher {
            "" | "*" | ".*" => self.event.to_owned(),
            matcher => format!("{} {matcher}", self.event),
        };
        // A guard's condition is compared with the guard, which is the stricter for losing it.
        let only_if = if self.is_guard() { "" } else { text_of(self.handler, "if").unwrap_or_default() };
        let details = details_with_arguments(self.handler, NOT_DETAILS);
        Launch {
            details,
            only_if: only_if.to_owned(),
            ..Launch::new(LaunchKind::Hook, name, self.runs.clone(), self.place.clone())
        }
    }

    fn is_guard(&self) -> bool {
        // No call waits for a hook that runs in the background.
        let is_in_background = is_true(self.handler, "async") || is_true(self.handler, "asyncRewake");
        GUARD_EVENTS.contains(&self.event) && !is_in_background
    }

    pub fn guards(&self) -> Vec<Guard> {
        if !self.is_guard() {
            return Vec::new();
        }
        let guard = |tool: &String| Guard {
            tool: tool.clone(),
            check: format!("{} hook {}", self.event, self.runs),
            only_if: text_of(self.handler, "if").unwrap_or_default().to_owned(),
            is_once: is_true(self.handler, "once"),
            timeout: self.handler.get("timeout").and_then(Node::number),
            place: self.place.clone(),
        };
        self.tools.iter().map(guard).collect()
    }
}
