//! The rules that settings and policy files make, each with its priority.

use super::engine::{Engine, Mode};
use super::rule::{Condition, Expression, Rule, SHELL};
use super::servers::Server;
use crate::permission::{Decision, Place};
use crate::profile::call_path::{is_outside, normal, within};
use crate::profile::layers::{Layers, Listed};
use crate::profile::{Applied, Owner, Scene};
use crate::syntax::node::Node;
use crate::text::path::{below, join, parent};
use std::collections::BTreeMap;

const EXCLUDED: i32 = 400;
const CONFIRMED: i32 = 350;
pub const ALLOWED: i32 = 300;
const NARROWED: i32 = 290;
const CORE: i32 = 250;
const NOT_CORE: i32 = 240;
const TRUSTED_SERVER: i32 = 200;
const ALLOWED_SERVER: i32 = 100;
/// An extension's policies rank below all of the user's.
const EXTENSION: i32 = -1_000;

/// `files` are the settings files that `settings` is merged from.
pub fn engine(scene: &Scene, files: &[&Applied], settings: &Layers, servers: &BTreeMap<String, Server>) -> Engine {
    let chosen = settings.get("general.defaultApprovalMode");
    let mode = match chosen.and_then(|entry| entry.node.string()) {
        Some("auto_edit") => Mode::AutoEdit,
        Some("plan") => Mode::Plan,
        _ => Mode::Default,
    };
    let mut rules = Vec::new();
    for file in scene.read_by("gemini-policy") {
        if file.loads == Some(true) && is_read(file, scene, settings) {
            rules.extend(tables_in(file).iter().flat_map(|table| rules_of(file, table, mode)));
        }
    }
    // The lists of all files are united here, and replace each other elsewhere.
    let mut excluded = Vec::new();
    for entry in files.iter().flat_map(|file| Layers::of([*file]).listed("tools.exclude")) {
        rules.push(Rule::new(entry.text, Decision::Deny, EXCLUDED, &entry.place, "the tool is excluded"));
        if super::agent::VOCABULARY.knows(entry.text) {
            excluded.push(entry.text.to_owned());
        }
    }
    rules.extend(confirmed_and_allowed(settings));
    if mode != Mode::Plan {
        rules.extend(core_and_servers(settings, servers));
    }
    rules.sort_by_key(|rule| std::cmp::Reverse(rule.priority));
    Engine { rules, excluded, mode, mode_place: chosen.map(|entry| entry.place.clone()) }
}

fn confirmed_and_allowed(settings: &Layers) -> Vec<Rule> {
    let confirm = |entry: &Listed| {
        let why = "the tool always needs confirmation";
        Rule::new(shell_by_any_name(entry.text), Decision::Ask, CONFIRMED, &entry.place, why)
    };
    let mut rules: Vec<Rule> = settings.listed("tools.confirmationRequired").iter().map(confirm).collect();
    let allowed: Vec<Rule> = settings.listed("tools.allowed").iter().map(|entry| allowing(entry, ALLOWED)).collect();
    if let Some(narrowing) = allowed.iter().find(|rule| matches!(rule.condition, Condition::Prefix(_))) {
        let why = "once some commands are allowed here, every other is refused";
        rules.push(Rule::new(SHELL, Decision::Deny, NARROWED, &narrowing.place, why));
    }
    rules.extend(allowed);
    rules
}

fn core_and_servers(settings: &Layers, servers: &BTreeMap<String, Server>) -> Vec<Rule> {
    let mut rules = Vec::new();
    if let Some(core) = settings.get("tools.core").filter(|core| core.node.list().is_some()) {
        rules.extend(core.listed().iter().map(|entry| allowing(entry, CORE)));
        rules.push(Rule::new(
            "*",
            Decision::Deny,
            NOT_CORE,
            &core.place,
            "what is not among the core tools is refused",
        ));
    }
    let whole_server = |name: &str, priority, place: &Place, why| Rule {
        server: Some(name.to_owned()),
        ..Rule::new("*", Decision::Allow, priority, place, why)
    };
    for (name, server) in servers {
        rules.extend(
            server.trusted_at.iter().map(|trust| whole_server(name, TRUSTED_SERVER, trust, "the server is trusted")),
        );
    }
    for entry in settings.listed("mcp.allowed") {
        rules.push(whole_server(entry.text, ALLOWED_SERVER, &entry.place, "the tools of a listed server run unasked"));
    }
    rules
}

pub fn shell_by_any_name(tool: &str) -> &str {
    if tool == "ShellTool" { SHELL } else { tool }
}

/// `tool(text)` as its two parts.
pub fn bracketed(entry: &str) -> Option<(&str, &str)> {
    entry.strip_suffix(')')?.split_once('(')
}

/// Brackets narrow the shell, and are ignored on any other tool.
fn allowing(entry: &Listed, priority: i32) -> Rule {
    let (tool, prefix) = bracketed(entry.text).unwrap_or((entry.text, ""));
    let mut rule = Rule::new(shell_by_any_name(tool), Decision::Allow, priority, &entry.place, "this entry allows it");
    if rule.tool == SHELL && bracketed(entry.text).is_some() {
        rule.condition = Condition::Prefix(prefix.to_owned());
    }
    rule
}

/// The user's own policies are read unless `policyPaths` replaces them, and a project's only if that names them.
pub fn is_read(policy: &Applied, scene: &Scene, settings: &Layers) -> bool {
    let listed = settings.listed("policyPaths");
    match policy.owner {
        Owner::Plugin { .. } => true,
        Owner::User if listed.is_empty() => true,
        _ => listed.iter().any(|entry| names(entry.text, policy, scene)),
    }
}

fn names(listed: &str, policy: &Applied, scene: &Scene) -> bool {
    let path = if policy.owner == Owner::User { Some(&*policy.path) } else { below(&policy.path, scene.project) };
    let listed = normal(listed);
    path.is_some_and(|path| listed == path || listed == parent(path))
}

/// An entry of `policyPaths` whose policies may exist, but are not among the scene's files.
pub fn unseen_policies(scene: &Scene, settings: &Layers) -> Option<Place> {
    let is_unseen = |entry: &Listed| {
        let path = normal(entry.text);
        let is_usual = [".gemini/policies", "~/.gemini/policies"].iter().any(|folder| within(&path, folder).is_some());
        let is_missing = join(scene.project, &path).is_some_and(|path| (scene.exists)(&path) == Some(false));
        !is_usual && (is_outside(&path) || !is_missing)
    };
    settings.listed("policyPaths").into_iter().find(is_unseen).map(|entry| entry.place)
}

pub fn tables_in<'a>(policy: &Applied<'a>) -> &'a [Node] {
    policy.get("rule").map(Node::items).unwrap_or_default()
}

/// One string, or each of a list.
pub fn one_or_more<'a>(table: &'a Node, key: &str) -> Vec<&'a Node> {
    let Some(value) = table.get(key) else { return Vec::new() };
    value.list().unwrap_or(std::slice::from_ref(value)).iter().filter(|item| item.string().is_some()).collect()
}

pub fn decision_of(table: &Node) -> Option<Decision> {
    match table.get("decision")?.string()? {
        "allow" => Some(Decision::Allow),
        "ask_user" => Some(Decision::Ask),
        "deny" => Some(Decision::Deny),
        _ => None,
    }
}

/// One rule for each tool and prefix of a `[[rule]]`, if it applies in this mode.
pub fn rules_of(file: &Applied, table: &Node, mode: Mode) -> Vec<Rule> {
    let text = |key| table.get(key).and_then(Node::string).filter(|text| !text.is_empty());
    let is_on = |key| table.get(key).and_then(Node::boolean) == Some(true);
    let is_from_an_extension = matches!(file.owner, Owner::Plugin { .. });
    let Some(decision) = decision_of(table) else { return Vec::new() };
    if !applies_in(table, mode) || (is_from_an_extension && decision == Decision::Allow) {
        return Vec::new();
    }
    let written_priority = table.get("priority").and_then(Node::number).unwrap_or_default() as i32;
    let priority = written_priority + if is_from_an_extension { EXTENSION } else { 0 };
    let rule = |tool: &Node, condition, at: &Node| Rule {
        server: text("mcpName").map(str::to_owned),
        subagent: text("subagent").map(str::to_owned),
        condition,
        allows_redirection: is_on("allowRedirection") || is_on("allow_redirection"),
        ..Rule::new(tool.scalar().unwrap_or_default(), decision, priority, &file.place(at.span), FIRST_MATCH)
    };
    let prefixes = one_or_more(table, "commandPrefix");
    let mut rules = Vec::new();
    for tool in one_or_more(table, "toolName") {
        let of_prefix =
            |prefix: &&Node| rule(tool, Condition::Prefix(prefix.scalar().unwrap_or_default().into()), prefix);
        match (text("commandRegex"), text("argsPattern")) {
            _ if table.get("commandPrefix").is_some() => rules.extend(prefixes.iter().map(of_prefix)),
            (Some(source), _) => rules.push(rule(tool, Condition::Command(Expression::new(source)), table)),
            (None, Some(source)) => rules.push(rule(tool, Condition::Arguments(Expression::new(source)), table)),
            (None, None) => rules.push(rule(tool, Condition::None, table)),
        }
    }
    rules
}

const FIRST_MATCH: &str = "of the rules that match, this has the highest priority";

/// No file shows a tool's annotations, so it is taken to have none.
fn applies_in(table: &Node, mode: Mode) -> bool {
    let name = match mode {
        Mode::Default => "default",
        Mode::AutoEdit => "autoEdit",
        Mode::Plan => "plan",
    };
    let modes = one_or_more(table, "modes");
    let is_for_scripts = table.get("interactive").and_then(Node::boolean) == Some(false);
    let is_in_mode = modes.is_empty() || modes.iter().any(|listed| listed.string() == Some(name));
    is_in_mode && !is_for_scripts && table.get("toolAnnotations").is_none()
}
