//! What OpenCode loads from a file, and then does not act on.

use super::launches::fault_of_server;
use super::merged;
use super::permissions::looks_like_an_allow_list;
use super::ruleset::{Ruleset, TopLevel};
use super::{calls, review_rules};
use crate::finding::{Fix, Severity};
use crate::profile::scripts::Bases;
use crate::profile::{Applied, Mistake, MistakeKind, Owner, Scene, Value, servers};
use crate::syntax::amend;
use crate::syntax::node::{Entry, Node};
use crate::text::{Edit, code};
use std::sync::Arc;

pub fn of_config(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let mut mistakes = rules_in(file, scene, &top_level(scene));
    mistakes.extend(rules_outside_permission(file, file.entries));
    let entries_of = |key| file.get(key).map(Node::entries).unwrap_or_default();
    for agent in entries_of("agent").iter().chain(entries_of("mode")) {
        mistakes.extend(rules_outside_permission(file, agent.value.entries()));
        mistakes.extend(tools_as_allow_list(&agent.value));
    }
    for agent in entries_of("agents") {
        mistakes.extend(dropped_under_the_plural(file, agent));
    }
    if let Some(mistake) = servers::under_another_key(file, "mcp").filter(|it| is_foreign(file, it)) {
        // Their own keys differ too, so renaming alone would make OpenCode refuse the file.
        mistakes.push(Mistake { fixes: Vec::new(), ..mistake }.severity(Severity::Warning));
    }
    mistakes.extend(servers_in(file).flat_map(|server| review_server(file, scene, server)));
    mistakes
}

/// Formatters and language servers have commands too.
fn is_foreign(file: &Applied, mistake: &Mistake) -> bool {
    file.profile.key(mistake.span.of(file.text)).is_none()
}

/// The top-level rules are read only if the agent's own have a mistake, since each of thousands of agents comes here.
pub fn of_agent(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let has_rules = ["permission", "tools"].iter().any(|key| file.settings.value(key).is_set());
    if !has_rules || rules_in(file, scene, &Arc::default()).is_empty() {
        return Vec::new();
    }
    rules_in(file, scene, &top_level(scene))
}

fn loading_configs<'s, 'a>(scene: &'s Scene<'a>) -> Vec<&'s Applied<'a>> {
    let mut configs = merged::configs(scene);
    configs.retain(|file| file.loads == Some(true));
    configs
}

fn top_level(scene: &Scene) -> Arc<TopLevel> {
    Arc::new(TopLevel::new(merged::top_level(&loading_configs(scene)).into_rules()))
}

fn servers_in<'a>(file: &Applied<'a>) -> impl Iterator<Item = &'a Entry> + use<'a> {
    let mcp = file.get("mcp");
    let grouped = mcp.and_then(|mcp| mcp.get("servers"));
    mcp.into_iter().chain(grouped).flat_map(Node::entries)
}

fn rules_in(file: &Applied, scene: &Scene, top_level: &Arc<TopLevel>) -> Vec<Mistake> {
    if file.loads != Some(true) {
        return Vec::new();
    }
    let configs = loading_configs(scene);
    let servers: Vec<&str> =
        configs.iter().flat_map(|config| servers_in(config)).map(|server| server.key.as_str()).collect();
    let alone = Ruleset::new("", top_level.clone(), Vec::new());
    let mut mistakes = review_rules::review(file, &top_level.rules, &alone, &servers);
    for (name, agent) in merged::agents(scene, &configs) {
        let rules = Ruleset::new(&name, top_level.clone(), agent.table.into_rules());
        mistakes.extend(review_rules::review(file, &rules.own, &rules, &servers));
    }
    mistakes
}

/// `"bash": "deny"` at the top level, or directly under an agent.
fn rules_outside_permission(file: &Applied, entries: &[Entry]) -> Vec<Mistake> {
    let is_action = |node: &Node| matches!(node.string(), Some("allow" | "ask" | "deny"));
    let mut mistakes = Vec::new();
    for entry in entries.iter().filter(|entry| calls::is_built_in(&entry.key) || entry.key == "write") {
        let actions = match entry.value.map() {
            Some(patterns) => patterns.iter().map(|pattern| &pattern.value).collect(),
            None => vec![&entry.value],
        };
        if actions.is_empty() || !actions.iter().all(|action| is_action(action)) {
            continue;
        }
        let restricts = actions.iter().any(|action| action.string() != Some("allow"));
        let message = format!("`{}` counts only under `permission`, so it decides nothing here", entry.key);
        let mistake = MistakeKind::MisplacedKey.at(entry.key_span, message);
        let severity = if restricts { Severity::Error } else { Severity::Warning };
        mistakes.push(mistake.severity(severity).fixes(move_under_permission(file, entry, entries)));
    }
    mistakes
}

fn move_under_permission(file: &Applied, entry: &Entry, siblings: &[Entry]) -> Option<Fix> {
    let (title, source) = ("Move it under `permission`", amend::source_of(file.text, entry));
    let Some(permission) = siblings.iter().rfind(|sibling| sibling.key == "permission") else {
        let edits = amend::wrap(file.text, source, "\"permission\": {", "}");
        return Some(Fix { title: title.into(), edits, safe: false, is_option: false });
    };
    if permission.value.get(&entry.key).is_some() {
        return None;
    }
    // The last match wins, so it goes last.
    let last = permission.value.map()?.last()?;
    let insertion = Edit::insert(last.span().end, format!(", {}", source.of(file.text)));
    Some(Fix::guess(title, insertion).and([amend::remove_member(file.text, source)]))
}

fn tools_as_allow_list(agent: &Node) -> Option<Mistake> {
    let tools = agent.entry("tools")?;
    let switches = Value::of(&tools.value);
    // Switching on a server's tools for one agent is what the key is for.
    let names_only_built_ins = switches.fields().iter().all(|it| calls::is_built_in(&it.name) || it.name == "write");
    if agent.get("permission").is_some() || !names_only_built_ins || !looks_like_an_allow_list(&switches) {
        return None;
    }
    let message = "`tools` is no allow-list, so every other tool stays on. Start it with `\"*\": false`";
    Some(MistakeKind::IneffectiveValue.at(tools.key_span, message))
}

fn dropped_under_the_plural(file: &Applied, agent: &Entry) -> Option<Mistake> {
    let lost = agent.value.entries().iter().find(|entry| matches!(entry.key.as_str(), "permission" | "tools"))?;
    let message =
        format!("Under `agents`, OpenCode drops the `{}` of {}. Only `agent` keeps it", lost.key, code(&agent.key));
    let mistake = MistakeKind::MisplacedKey.at(lost.key_span, message).severity(Severity::Error);
    if file.get("agent").is_some() {
        return Some(mistake);
    }
    let plural = file.entries.iter().rfind(|entry| entry.key == "agents")?;
    Some(mistake.fixes([Fix::guess("Rename `agents` to `agent`", Edit::replace(plural.key_span, "agent"))]))
}

fn add_type(file: &Applied, server: &Node) -> Option<Fix> {
    if server.get("type").is_some() {
        return None;
    }
    let transport = if server.get("command").is_some() { "local" } else { "remote" };
    let insertion = amend::insert_first(file.text, server.span, &format!("\"type\": \"{transport}\""))?;
    Some(Fix::guess(format!("Make it `{transport}`"), insertion))
}

fn review_server(file: &Applied, scene: &Scene, server: &Entry) -> Vec<Mistake> {
    let keys = &server.value;
    let enabled = keys.get("enabled").and_then(Node::boolean);
    let disabled = keys.get("disabled").and_then(Node::boolean);
    if enabled == Some(false) || disabled == Some(true) {
        return Vec::new();
    }
    let mut mistakes = Vec::new();
    if let Some(env) = keys.entry("env").filter(|env| !env.value.entries().is_empty()) {
        let message =
            "OpenCode calls this `environment` and ignores `env`, so the server starts without these variables";
        let rename = Fix::certain("Rename to `environment`", Edit::replace(env.key_span, "environment"));
        let mistake = MistakeKind::MisplacedKey.at(env.key_span, message);
        mistakes.push(if keys.get("environment").is_some() { mistake } else { mistake.fixes([rename]) });
    }
    if let Some(arguments) = keys.entry("args").filter(|arguments| !arguments.value.items().is_empty()) {
        let message = "OpenCode ignores `args`. The arguments belong in the list `command`";
        mistakes.push(MistakeKind::MisplacedKey.at(arguments.key_span, message));
    }
    // Without `enabled` the same fault is an invalid value.
    if let Some(fault) = fault_of_server(keys)
        && enabled == Some(true)
        && servers::is_server(keys)
    {
        let message = format!("OpenCode drops {} without a word, since {fault}", code(&server.key));
        mistakes.push(MistakeKind::ServerNeverStarts.at(server.key_span, message).fixes(add_type(file, keys)));
    }
    if let (Some(command), None, Owner::Project) = (keys.get("command"), keys.get("cwd"), file.owner) {
        let words: Vec<&str> = command.items().iter().filter_map(Node::string).collect();
        let script = Bases { working: Some(scene.project), variables: &[] }.script_of(&words);
        let missing = script.filter(|script| script.is_missing(scene));
        mistakes.extend(missing.map(|script| script.missing(command.span, "the server never starts", scene)));
    }
    mistakes
}
