//! Claude Code's steps for one call. In each function, the first step that applies gives the answer.

mod file;
mod named;
mod role;
mod shell;

pub use role::{Offer, Role};

use super::super::tools::{MCP, VOCABULARY};
use super::rule::Rule;
use super::setup::mode::Mode;
use super::setup::servers::as_in_tools;
use crate::permission::{Answer, Because, Call, Decision, Steps, wildcard_matches};
use crate::profile::Standing;

impl Steps for Role {
    fn decide(&self, call: &Call) -> Answer {
        let tool = tool_of(call);
        if let Some(refusal) = not_offered(self, &tool) {
            return refusal;
        }
        if let Some(unknown) = &self.setup.unread_settings {
            return unknown.clone();
        }
        let answer = match call {
            Call::Shell(command) => shell::decide(self, command),
            Call::Read(path) => file::read(self, path),
            Call::Edit(path) | Call::Write(path) => file::change(self, &tool, path),
            Call::Fetch(url) => named::fetch(self, url),
            Call::Mcp { server, .. } => named::mcp(self, &as_in_tools(server), &tool),
            Call::Agent(name) => named::agent(self, name),
            Call::Skill(name) => named::skill(self, name),
            Call::Tool(_) => named::other_tool(self, &tool),
        };
        if answer.decision == Some(Decision::Ask) { unless_nobody_is_asked(self, answer) } else { answer }
    }

    fn shared_patterns(&self) -> Vec<Call> {
        self.setup.patterns()
    }

    fn own_patterns(&self) -> Vec<Call> {
        let offer = &self.offer;
        let tools = offer.tools.names.iter().chain(&offer.tools.except);
        let mut patterns: Vec<Call> = tools.flat_map(|tool| Rule::patterns_of_tool(tool)).collect();
        patterns.extend(self.own_rules.patterns());
        patterns.extend(offer.delegates.iter().flatten().cloned().map(Call::Agent));
        patterns
    }
}

fn tool_of(call: &Call) -> String {
    match call {
        Call::Mcp { server, tool } => format!("{MCP}{}__{tool}", as_in_tools(server)),
        Call::Tool(name) => VOCABULARY.resolve(name).next().map_or(name.as_str(), |tool| tool.name).to_owned(),
        _ => call.tool().to_owned(),
    }
}

fn not_offered(role: &Role, tool: &str) -> Option<Answer> {
    if !tool.starts_with(MCP) {
        match VOCABULARY.resolve(tool).next().map(|known| known.standing) {
            None | Some(Standing::Retired) => return Some(Decision::Deny.by_default("there is no such tool")),
            Some(Standing::Withheld) if role.is_subagent => {
                return Some(Decision::Deny.by_default("subagents never get this tool"));
            }
            Some(_) => {}
        }
    }
    if let Some(rule) = role.whole_rule(Decision::Deny, tool) {
        return Some(rule.answer());
    }
    if let Some(needed) = needed_by(tool)
        && let Some(rule) = role.whole_rule(Decision::Deny, needed)
    {
        return Some(Decision::Deny.at(&rule.place, "a deny rule removes a tool that this one depends on"));
    }
    let offer = &role.offer;
    if offer.tools.holds(tool) {
        return None;
    }
    let removes = |name: &str| wildcard_matches(name, tool) || (name == "Bash" && tool == "Monitor");
    if let Some((_, place)) = offer.removed.iter().find(|(name, _)| removes(name)) {
        return Some(Decision::Deny.at(place, "`disallowedTools` removes the tool"));
    }
    let because = Because { place: offer.listed_at.clone(), why: "the tool is not among the agent's tools" };
    Some(Answer { decision: Some(Decision::Deny), because })
}

/// The tool whose denial in the settings also stops this one.
pub fn needed_by(tool: &str) -> Option<&'static str> {
    match tool {
        "Edit" | "Write" => Some("Read"),
        "Monitor" => Some("Bash"),
        _ => None,
    }
}

fn unless_nobody_is_asked(role: &Role, question: Answer) -> Answer {
    if role.is_in(Mode::DontAsk) {
        return role.by_mode(Decision::Deny, "the mode `dontAsk` refuses what would need approval");
    }
    match &role.setup.denies_instead_of_asking {
        Some(place) => Decision::Deny.at(place, "`denyInsteadOfPrompting` refuses what would need approval"),
        None => question,
    }
}
