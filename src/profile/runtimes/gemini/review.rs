//! Entries of `.gemini/settings.json` that do not do what they say.

use super::agent::VOCABULARY;
use super::hooks;
use super::ranking::{bracketed, shell_by_any_name};
use super::rule::SHELL;
use crate::finding::{Fix, Severity};
use crate::profile::scripts::Bases;
use crate::profile::{Applied, Mistake, MistakeKind, Owner, Scene, servers};
use crate::syntax::amend;
use crate::syntax::node::{Entry, Node};
use crate::text::spelling::near_miss;
use crate::text::{Edit, Span, code};

/// Top-level keys of earlier versions, and where each belongs now.
const MOVED_RESTRICTIONS: &[(&str, &str)] = &[
    ("excludeTools", "tools.exclude"),
    ("coreTools", "tools.core"),
    ("excludeMCPServers", "mcp.excluded"),
    ("allowMCPServers", "mcp.allowed"),
    ("sandbox", "tools.sandbox"),
];
const MOVED_OTHERS: &[(&str, &str)] = &[
    ("allowedTools", "tools.allowed"),
    ("contextFileName", "context.fileName"),
    ("fileFiltering", "context.fileFiltering"),
    ("includeDirectories", "context.includeDirectories"),
    ("toolDiscoveryCommand", "tools.discoveryCommand"),
    ("toolCallCommand", "tools.callCommand"),
];

/// Class names, and Claude Code's names, for Gemini CLI's tools.
const OTHER_NAMES: [(&str, &str); 18] = [
    ("ShellTool", SHELL),
    ("Bash", SHELL),
    ("shell", SHELL),
    ("ReadFileTool", "read_file"),
    ("Read", "read_file"),
    ("WriteFileTool", "write_file"),
    ("Write", "write_file"),
    ("EditTool", "replace"),
    ("Edit", "replace"),
    ("edit", "replace"),
    ("WebFetchTool", "web_fetch"),
    ("WebSearchTool", "google_web_search"),
    ("WebSearch", "google_web_search"),
    ("web_search", "google_web_search"),
    ("GlobTool", "glob"),
    ("GrepTool", "grep_search"),
    ("Grep", "grep_search"),
    ("LSTool", "list_directory"),
];

pub fn review(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let mut mistakes = hooks::review(file, scene);
    mistakes.extend(file.entries.iter().filter_map(|entry| moved(file, entry)));
    mistakes.extend(servers::under_another_key(file, "mcpServers"));
    for server in file.get("mcpServers").map(Node::entries).unwrap_or_default() {
        mistakes.extend(review_server(file, scene, server));
    }
    let Some(tools) = file.get("tools") else { return mistakes };
    if let Some(switch) = tools.entry("autoAccept").filter(|switch| switch.value.boolean() == Some(true)) {
        mistakes.push(
            MistakeKind::MisplacedKey
                .at(switch.key_span, "Gemini CLI no longer reads `autoAccept`")
                .severity(Severity::Info),
        );
    }
    let items = |key| tools.get(key).map(Node::items).unwrap_or_default().iter();
    mistakes.extend(items("exclude").chain(items("confirmationRequired")).filter_map(|item| naming_entry(file, item)));
    mistakes.extend(items("allowed").chain(items("core")).filter_map(|item| allowing_entry(file, item)));
    mistakes.extend(items("allowed").filter_map(|item| excluded_too(file, item, items("exclude"))));
    mistakes
}

fn moved(file: &Applied, entry: &Entry) -> Option<Mistake> {
    let moved = MOVED_RESTRICTIONS.iter().chain(MOVED_OTHERS).find(|(old, _)| *old == entry.key)?;
    let (_, path) = moved;
    let (section, key) = path.split_once('.')?;
    let is_there_too = file.get(section).and_then(|section| section.get(key)).is_some();
    let says_nothing = entry.value.boolean() == Some(false) || entry.value.list().is_some_and(<[Node]>::is_empty);
    let is_the_default = entry.value.string() == Some("GEMINI.md");
    let severity = if is_there_too || says_nothing || is_the_default {
        Severity::Info
    } else if MOVED_RESTRICTIONS.contains(moved) {
        Severity::Error
    } else {
        Severity::Warning
    };
    let message = format!("Gemini CLI ignores `{}` without a word. The setting is now `{path}`", entry.key);
    let mistake = MistakeKind::MisplacedKey.at(entry.key_span, message).severity(severity);
    if is_there_too {
        return Some(mistake);
    }
    let title = format!("Move it to `{path}`");
    let source = amend::source_of(file.text, entry);
    let fix = match file.get(section) {
        None => {
            let edits = amend::wrap(file.text, source, &format!("\"{section}\": {{"), "}");
            Some(Fix::certain(title, Edit::replace(entry.key_span, key)).and(edits))
        }
        Some(map) => {
            amend::insert_first(file.text, map.span, &format!("\"{key}\": {}", entry.value.span.of(file.text)))
                .map(|insertion| Fix::certain(title, insertion).and([amend::remove_member(file.text, source)]))
        }
    };
    Some(mistake.fixes(fix))
}

fn review_server(file: &Applied, scene: &Scene, server: &Entry) -> Vec<Mistake> {
    let mut mistakes = Vec::from_iter(servers::command_with_arguments(server));
    if file.owner == Owner::Project {
        mistakes.extend(servers::missing_script(server, Bases { working: Some(scene.project), variables: &[] }, scene));
    }
    for switch in server.value.entries() {
        if matches!((switch.key.as_str(), switch.value.boolean()), ("disabled", Some(true)) | ("enabled", Some(false)))
        {
            let message =
                format!("Gemini CLI has no `{}`, so the server starts. List it in `mcp.excluded`", switch.key);
            mistakes.push(MistakeKind::MisplacedKey.at(switch.key_span, message));
        }
    }
    let has_no_transport = ["command", "url", "httpUrl", "tcp"].iter().all(|key| server.value.get(key).is_none());
    if has_no_transport && server.value.map().is_some() && server.value.get("serverUrl").is_none() {
        let message = format!("{} has no `command` and no `url`, so it never starts", code(&server.key));
        mistakes.push(MistakeKind::ServerNeverStarts.at(server.key_span, message));
    }
    mistakes
}

/// The tool that a name which matches nothing was meant to be.
pub fn meant_tool(name: &str) -> Option<String> {
    if let Some(rest) = name.strip_prefix("mcp__") {
        return Some(format!(
            "mcp_{}",
            if rest.contains("__") { rest.replacen("__", "_", 1) } else { format!("{rest}_*") }
        ));
    }
    if VOCABULARY.knows(name) {
        return None;
    }
    let other = OTHER_NAMES.iter().find(|(other, _)| *other == name).map(|(_, own)| *own);
    other.or_else(|| near_miss(name, VOCABULARY.names())).map(str::to_owned)
}

/// `written` is the start of the item's text.
pub fn misnamed(file: &Applied, item: &Node, written: &str) -> Option<Mistake> {
    let meant = meant_tool(written)?;
    let message =
        format!("No tool is called {}, so this matches nothing. Gemini CLI calls it `{meant}`", code(written));
    let mistake = MistakeKind::DeadRule.at(item.span, message);
    let text = item.inner_span(file.text);
    if !text.of(file.text).starts_with(written) {
        return Some(mistake);
    }
    let name = Span::at(text.start, written.len());
    Some(mistake.fixes([Fix::certain(format!("Change to `{meant}`"), Edit::replace(name, meant))]))
}

fn naming_entry(file: &Applied, item: &Node) -> Option<Mistake> {
    let entry = item.string()?;
    let Some((tool, _)) = bracketed(entry) else {
        // The tool is still taken away under the name of its class.
        return if entry.ends_with("Tool") {
            None
        } else {
            Some(misnamed(file, item, entry)?.severity(Severity::Error))
        };
    };
    let remedy = if shell_by_any_name(tool) == SHELL {
        ". Only a policy with `commandPrefix` can restrict one command"
    } else {
        ""
    };
    let message = format!("This list takes only exact tool names, so {} matches nothing{remedy}", code(entry));
    Some(MistakeKind::DeadRule.at(item.span, message).severity(Severity::Error))
}

fn allowing_entry(file: &Applied, item: &Node) -> Option<Mistake> {
    let entry = item.string()?;
    let Some((tool, inside)) = bracketed(entry) else { return misnamed(file, item, shell_by_any_name(entry)) };
    if shell_by_any_name(tool) == SHELL {
        return literal_star(file, item, inside);
    }
    if !VOCABULARY.knows(tool) || inside.trim_matches('*').is_empty() {
        return misnamed(file, item, tool);
    }
    let message = format!("Brackets narrow only `{SHELL}`, so this allows every call of {}", code(tool));
    Some(MistakeKind::DeadRule.at(item.span, message).severity(Severity::Error))
}

/// A prefix that ends in `*`, as it would in other runtimes.
pub fn literal_star(file: &Applied, item: &Node, prefix: &str) -> Option<Mistake> {
    let command = prefix.strip_suffix('*')?.trim_end_matches([' ', ':']);
    let message = format!("A prefix is literal, so {} matches only a command with that `*` in it", code(prefix));
    let mistake = MistakeKind::DeadRule.at(item.span, message);
    if command.is_empty() {
        return Some(mistake);
    }
    let Some(at) = item.span.of(file.text).rfind(prefix) else { return Some(mistake) };
    let edit = Edit::replace(Span::at(item.span.start + at, prefix.len()), command);
    Some(mistake.fixes([Fix::guess(format!("Change to {}", code(command)), edit)]))
}

fn excluded_too<'a>(file: &Applied, item: &Node, mut excluded: impl Iterator<Item = &'a Node>) -> Option<Mistake> {
    let entry = item.string()?;
    let tool = bracketed(entry).map_or(entry, |(tool, _)| tool);
    let winner = excluded.find(|excluded| excluded.string() == Some(tool))?;
    let message = format!("This allows nothing, since `tools.exclude` refuses every call of {}", code(tool));
    Some(MistakeKind::OverriddenRule.at(item.span, message).related(&file.place(winner.span), "this wins"))
}
