//! What only OpenCode 2 reads, by <https://opencode.ai/docs/migrate-v1>. It reads the older forms too.

use crate::profile::Value;
use crate::syntax::node::{Entry, Node};
use std::collections::{BTreeMap, BTreeSet};

const WHY: &str = "OpenCode 2, which was not observed, documents this form";

pub fn of_config(entry: &Entry) -> Option<&'static str> {
    let value = &entry.value;
    let is_its_own = match entry.key.as_str() {
        "plugins" => value.list().is_some(),
        "commands" | "providers" | "media" => value.map().is_some(),
        "snapshots" => value.boolean().is_some(),
        _ => is_list_of_rules(entry),
    };
    is_its_own.then_some(WHY)
}

pub fn of_agent(entry: &Entry) -> Option<&'static str> {
    is_list_of_rules(entry).then_some(WHY)
}

pub fn of_command(entry: &Entry) -> Option<&'static str> {
    (entry.key == "subagent" && entry.value.boolean().is_some()).then_some(WHY)
}

/// What a list of rules does is unknown, so only denials added at its end are sure to permit nothing.
pub fn widened(before: &[Entry], after: &[Entry]) -> Vec<String> {
    let (old, new) = (lists_of_rules(before), lists_of_rules(after));
    let is_wider = |key: &&String| {
        let [old, new] = [&old, &new].map(|lists| lists.get(*key).copied().unwrap_or_default());
        let is_kept = old.len() <= new.len() && old.iter().zip(new).all(|(old, new)| is_same_rule(old, new));
        !is_kept || new[old.len()..].iter().any(|rule| rule.get("effect").and_then(Node::string) != Some("deny"))
    };
    let keys: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let mut widened: Vec<String> = keys.into_iter().filter(is_wider).cloned().collect();
    let known = plugins(before);
    if plugins(after).iter().any(|plugin| !known.contains(plugin)) {
        widened.push("plugins".to_owned());
    }
    widened
}

/// The file's own and those of its agents, by their keys.
fn lists_of_rules(entries: &[Entry]) -> BTreeMap<String, &[Node]> {
    let mut lists = BTreeMap::new();
    for entry in entries {
        if is_list_of_rules(entry) {
            lists.insert(entry.key.clone(), entry.value.items());
        }
        let agents = if matches!(entry.key.as_str(), "agent" | "agents") { entry.value.entries() } else { &[] };
        for agent in agents {
            let Some(rules) = agent.value.entries().iter().rfind(|own| is_list_of_rules(own)) else { continue };
            lists.insert(format!("{}.{}.permissions", entry.key, agent.key), rules.value.items());
        }
    }
    lists
}

fn is_same_rule(one: &Node, other: &Node) -> bool {
    let has_same = |entry: &Entry| other.get(&entry.key).map(Value::of) == Some(Value::of(&entry.value));
    one.entries().len() == other.entries().len() && one.entries().iter().all(has_same)
}

fn plugins(entries: &[Entry]) -> Vec<Value> {
    let lists = entries.iter().filter(|entry| entry.key == "plugins");
    lists.flat_map(|entry| entry.value.items()).map(Value::of).collect()
}

/// A map under `permissions` is right in neither version.
fn is_list_of_rules(entry: &Entry) -> bool {
    let rules = entry.value.list().unwrap_or_default();
    let is_rule = |rule: &Node| rule.get("action").is_some() && rule.get("effect").is_some();
    entry.key == "permissions" && !rules.is_empty() && rules.iter().all(is_rule)
}
