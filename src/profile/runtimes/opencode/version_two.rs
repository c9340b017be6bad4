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

/// The keys of an agent whose change may permit more.
pub fn widened_in_agent(before: &[Entry], after: &[Entry]) -> Vec<String> {
    let (old, new) = (lists_of_rules(before), lists_of_rules(after));
    let keys: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let is_wider = |key: &&String| {
        !only_adds_denials(old.get(*key).copied().unwrap_or_default(), new.get(*key).copied().unwrap_or_default())
    };
    keys.into_iter().filter(is_wider).cloned().collect()
}

pub fn widened_in_config(before: &[Entry], after: &[Entry]) -> Vec<String> {
    let mut widened = widened_in_agent(before, after);
    if !plugins(after).is_subset(&plugins(before)) {
        widened.push("plugins".to_owned());
    }
    // Version 1 refuses a file with such a list, so nothing else compares its older forms.
    if after.iter().any(is_list_of_rules) {
        let (old, new) = (older_forms(before), older_forms(after));
        let keys: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
        widened.extend(keys.into_iter().filter(|key| old.get(*key) != new.get(*key)).cloned());
    }
    widened
}

/// What a list of rules does is unknown, so only denials added at its end are sure to permit nothing.
fn only_adds_denials(old: &[Node], new: &[Node]) -> bool {
    let is_kept = old.len() <= new.len() && old.iter().zip(new).all(|(old, new)| is_same_rule(old, new));
    is_kept && new[old.len()..].iter().all(|rule| rule.get("effect").and_then(Node::string) == Some("deny"))
}

/// The values of version 1 that decide what may run, by their keys.
fn older_forms(entries: &[Entry]) -> BTreeMap<String, Value> {
    let decides = |entry: &&Entry| matches!(entry.key.as_str(), "permission" | "tools" | "mcp" | "plugin");
    let mut forms = BTreeMap::new();
    forms.extend(entries.iter().filter(decides).map(|entry| (entry.key.clone(), Value::of(&entry.value))));
    for (place, agent) in agents(entries) {
        let own = agent.entries().iter().filter(decides);
        forms.extend(own.map(|entry| (format!("{place}.{}", entry.key), Value::of(&entry.value))));
    }
    forms
}

/// Each agent that the file defines, with the keys that lead to it.
fn agents(entries: &[Entry]) -> impl Iterator<Item = (String, &Node)> {
    let tables = entries.iter().filter(|entry| matches!(entry.key.as_str(), "agent" | "agents"));
    tables.flat_map(|table| {
        table.value.entries().iter().map(move |agent| (format!("{}.{}", table.key, agent.key), &agent.value))
    })
}

/// The file's own and those of its agents, by their keys.
fn lists_of_rules(entries: &[Entry]) -> BTreeMap<String, &[Node]> {
    let mut lists = BTreeMap::new();
    if let Some(rules) = entries.iter().rfind(|entry| is_list_of_rules(entry)) {
        lists.insert(rules.key.clone(), rules.value.items());
    }
    for (place, agent) in agents(entries) {
        let Some(rules) = agent.entries().iter().rfind(|own| is_list_of_rules(own)) else { continue };
        lists.insert(format!("{place}.permissions"), rules.value.items());
    }
    lists
}

fn is_same_rule(one: &Node, other: &Node) -> bool {
    let has_same = |entry: &Entry| other.get(&entry.key).map(Value::of) == Some(Value::of(&entry.value));
    one.entries().len() == other.entries().len() && one.entries().iter().all(has_same)
}

fn plugins(entries: &[Entry]) -> BTreeSet<String> {
    let lists = entries.iter().filter(|entry| entry.key == "plugins");
    lists
        .flat_map(|entry| entry.value.items())
        .filter_map(|plugin| serde_json::to_string(&Value::of(plugin)).ok())
        .collect()
}

/// A map under `permissions` is right in neither version.
fn is_list_of_rules(entry: &Entry) -> bool {
    let rules = entry.value.list().unwrap_or_default();
    let is_rule = |rule: &Node| rule.get("action").is_some() && rule.get("effect").is_some();
    entry.key == "permissions" && !rules.is_empty() && rules.iter().all(is_rule)
}
