//! The tools whose calls are decided by a name: a host, a server, an agent, a skill or the tool's own.

use super::super::rule::{Scope, host_of};
use super::super::rule_set::Placed;
use super::super::setup::mode::Mode;
use super::role::Role;
use crate::permission::Decision::{self, Allow, Ask, Deny};
use crate::permission::{Answer, Because};

const BUILT_IN_HOSTS: &str = "code.claude.com platform.claude.com modelcontextprotocol.io docs.python.org \
    developer.mozilla.org doc.rust-lang.org react.dev nodejs.org www.typescriptlang.org kubernetes.io git-scm.com \
    docs.aws.amazon.com learn.microsoft.com";

/// The other built-in tools need none, according to the tools reference.
const NEED_APPROVAL: &[&str] = &[
    "Artifact",
    "ExitPlanMode",
    "Monitor",
    "NotebookEdit",
    "PowerShell",
    "ShareOnboardingGuide",
    "WebSearch",
    "Workflow",
];

fn rule_on<'a>(role: &'a Role, decision: Decision, tool: &str, matches: impl Fn(&Scope) -> bool) -> Option<&'a Placed> {
    role.lists(decision).flat_map(|list| list.on_part_of(tool)).find(|placed| matches(&placed.rule.scope))
}

pub fn fetch(role: &Role, url: &str) -> Answer {
    let host = host_of(url);
    let on_host = |decision| {
        rule_on(role, decision, "WebFetch", |scope| matches!(scope, Scope::Domain(domain) if domain.matches(&host)))
    };
    if let Some(rule) = on_host(Deny).or_else(|| on_host(Ask)) {
        return rule.answer();
    }
    if let Some(answer) = role.asked_or_bypassed("WebFetch") {
        return answer;
    }
    if let Some(rule) = role.whole_rule(Allow, "WebFetch").or_else(|| on_host(Allow)) {
        return rule.answer();
    }
    if BUILT_IN_HOSTS.split(' ').any(|known| known == host) {
        return Allow.by_default("this documentation site needs no approval");
    }
    role.asked_or_judged("no rule allows this host")
}

pub fn mcp(role: &Role, server: &str, tool: &str) -> Answer {
    let servers = &role.setup.servers;
    let is_own = role.offer.own_servers.iter().any(|own| own == server);
    if !is_own && let Some(place) = servers.refusal(server) {
        return Deny.at(place, "the server is switched off");
    }
    let is_defined = is_own || servers.started.contains_key(server);
    if !is_defined && role.setup.sees_home {
        return Deny.by_default("there is no such server");
    }
    if let Some(answer) = role.asked_or_bypassed(tool) {
        return answer;
    }
    if role.is_in(Mode::Plan) {
        return role.by_mode(Ask, "in the mode `plan` every MCP tool needs approval");
    }
    match role.whole_rule(Allow, tool) {
        Some(rule) => rule.answer(),
        None if is_defined => role.asked("no rule allows this tool"),
        None => role.asked("no rule allows this tool, if the user has such a server"),
    }
}

/// `*` stands for an agent that no rule names.
pub fn agent(role: &Role, called: &str) -> Answer {
    let known = role.setup.callable.agent(called);
    let name = known.map_or(called, String::as_str);
    if let Some(rule) = rule_on(role, Deny, "Agent", |scope| matches!(scope, Scope::Name(denied) if denied == name)) {
        return rule.answer();
    }
    if known.is_none() && called != "*" {
        return Deny.by_default("there is no such agent");
    }
    if role.offer.delegates.as_ref().is_some_and(|delegates| !delegates.iter().any(|listed| listed == name)) {
        let because = Because { place: role.offer.listed_at.clone(), why: "`tools` lets it start only other agents" };
        return Answer { decision: Some(Deny), because };
    }
    if let Some(answer) = role.asked_or_bypassed("Agent") {
        return answer;
    }
    if role.is_judged() { role.judged() } else { Allow.by_default("starting an agent needs no approval") }
}

/// `*` stands for a skill that grants nothing and that no rule names.
pub fn skill(role: &Role, called: &str) -> Answer {
    let called = called.strip_prefix('/').unwrap_or(called);
    let skill = role.setup.callable.skill(called);
    let name = skill.map_or(called, |skill| &skill.name);
    let on_name = |decision, name: &str| {
        rule_on(role, decision, "Skill", |scope| match scope {
            Scope::Name(exact) => exact == name,
            Scope::NameStart(start) => name.starts_with(start),
            _ => false,
        })
    };
    let without_plugin = name.split_once(':').map_or(name, |(_, rest)| rest);
    if let Some(rule) = [called, name, without_plugin].into_iter().find_map(|name| on_name(Deny, name)) {
        return rule.answer();
    }
    if skill.is_none() && called != "*" {
        return Deny.by_default("there is no such skill");
    }
    if let Some(because) = skill.and_then(|skill| skill.is_hidden.clone()) {
        return Answer { decision: Some(Deny), because };
    }
    if let Some(answer) = role.asked_or_bypassed("Skill") {
        return answer;
    }
    let Some(because) = skill.and_then(|skill| skill.needs_approval.clone()) else {
        return Allow.by_default("a skill that grants nothing needs no approval");
    };
    match role.whole_rule(Allow, "Skill").or_else(|| on_name(Allow, name)) {
        Some(rule) => rule.answer(),
        None if role.is_judged() => role.judged(),
        None => Answer { decision: Some(Ask), because },
    }
}

pub fn other_tool(role: &Role, tool: &str) -> Answer {
    if let Some(answer) = role.asked_or_bypassed(tool) {
        return answer;
    }
    if !NEED_APPROVAL.contains(&tool) {
        return Allow.by_default("this tool needs no approval");
    }
    let changes_files = tool == "NotebookEdit";
    if changes_files && role.is_in(Mode::Plan) {
        return role.by_mode(Ask, "in the mode `plan` every change needs approval");
    }
    if let Some(rule) = role.whole_rule(Allow, tool) {
        return rule.answer();
    }
    if changes_files && role.mode.mode.accepts_edits() {
        return role.by_mode(Allow, "the mode accepts changes to files");
    }
    role.asked_or_judged("no rule allows this tool")
}
