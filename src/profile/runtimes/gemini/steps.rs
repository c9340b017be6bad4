//! How Gemini CLI decides one call.

use super::engine::Engine;
use super::heuristics::is_build_file;
use super::paths::Paths;
use super::rule::{Request, calls_of};
use super::servers::Server;
use crate::permission::{Answer, Because, Call, Decision, Place, Steps};
use crate::profile::ToolSet;
use crate::profile::memo::Memo;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub struct Setup {
    /// The answer to every call, if Gemini CLI does not start or has policies that are not known.
    pub stoppage: Option<Answer>,
    pub engine: Engine,
    pub paths: Paths,
    pub servers: BTreeMap<String, Server>,
    pub agents: BTreeSet<String>,
    /// The agents and skills that are switched off, with `*` for all of them.
    pub switched_off: BTreeMap<Call, Place>,
    /// The agents that a rule names as the caller.
    pub singled_out: BTreeSet<String>,
    /// Whether a name that no file defines is known to mean nothing. If not, the user may have defined it.
    pub is_complete: bool,
    pub answers: Memo<(Call, Option<String>), Answer>,
}

pub struct ActorSteps {
    pub setup: Arc<Setup>,
    /// `None` for the main session.
    pub subagent: Option<Subagent>,
}

pub struct Subagent {
    pub name: String,
    /// `None` for a remote agent, which decides for itself.
    pub tools: Option<ToolSet>,
    pub tools_key: Option<Place>,
    pub own_servers: BTreeMap<String, Server>,
}

impl Steps for ActorSteps {
    fn decide(&self, call: &Call) -> Answer {
        let setup = &self.setup;
        if let Some(answer) = &setup.stoppage {
            return answer.clone();
        }
        let own_server = match (call, &self.subagent) {
            (Call::Mcp { server, .. }, Some(agent)) => agent.own_servers.get(server),
            _ => None,
        };
        if let Some(refusal) = self.subagent.as_ref().and_then(|agent| agent.refusal(call, own_server)) {
            return refusal;
        }
        if let Some(refusal) = setup.refusal(call, own_server) {
            return refusal;
        }
        let caller = self.subagent.as_ref().map(|agent| &agent.name).filter(|name| setup.singled_out.contains(*name));
        let by_rules = || setup.engine.decide(&Request::new(call, caller.map(String::as_str)));
        let answer = setup.answers.get_or((call.clone(), caller.cloned()), by_rules);
        match (call, answer.decision, own_server.and_then(|server| server.trusted_at.as_ref())) {
            (Call::Edit(path) | Call::Write(path), Some(Decision::Allow), _) if is_build_file(path) => {
                Decision::Ask.by_default("a change to a build file always needs approval")
            }
            (_, Some(Decision::Ask), Some(trust)) if answer.because.place.is_none() => {
                Decision::Allow.at(trust, "the server is trusted")
            }
            _ => answer,
        }
    }

    fn shared_patterns(&self) -> Vec<Call> {
        let setup = &self.setup;
        let servers: Vec<&str> = setup.servers.keys().map(String::as_str).collect();
        let mut patterns: Vec<Call> = setup.engine.rules.iter().flat_map(|rule| rule.patterns(&servers)).collect();
        patterns.extend(setup.paths.patterns());
        patterns.extend(setup.servers.iter().flat_map(|(name, server)| server.patterns(name)));
        patterns.extend(setup.switched_off.keys().cloned());
        patterns
    }

    fn own_patterns(&self) -> Vec<Call> {
        let Some(agent) = &self.subagent else { return Vec::new() };
        let servers: Vec<&str> = self.setup.servers.keys().map(String::as_str).collect();
        let listed = agent.tools.iter().flat_map(|tools| &tools.names);
        let mut patterns: Vec<Call> = listed.flat_map(|tool| calls_of(tool, "*".into(), &servers)).collect();
        patterns.extend(agent.own_servers.iter().flat_map(|(name, server)| server.patterns(name)));
        patterns
    }
}

impl Subagent {
    /// It gets the tools of its own servers whatever its list says.
    fn refusal(&self, call: &Call, own_server: Option<&Server>) -> Option<Answer> {
        let Some(tools) = &self.tools else { return Some(Answer::unknown("a remote agent decides for itself")) };
        if matches!(call, Call::Agent(_)) {
            return Some(Decision::Deny.by_default("a subagent cannot start agents"));
        }
        if own_server.is_some() || tools.holds(&Request::new(call, None).tool) {
            return None;
        }
        let because = Because { place: self.tools_key.clone(), why: "the tool is not in its list" };
        Some(Answer { decision: Some(Decision::Deny), because })
    }
}

impl Setup {
    /// What is denied before any rule.
    fn refusal(&self, call: &Call, own_server: Option<&Server>) -> Option<Answer> {
        if let Call::Agent(_) | Call::Skill(_) = call {
            let switch = self.switched_off.get(call).or_else(|| self.switched_off.get(&call.with_input("*".into())));
            if let Some(switch) = switch {
                return Some(Decision::Deny.at(switch, "it is switched off"));
            }
        }
        match call {
            Call::Agent(name) if self.is_complete && name != "*" && !self.agents.contains(name) => {
                Some(Decision::Deny.by_default("no agent has this name"))
            }
            Call::Mcp { server, tool } => match own_server.or_else(|| self.servers.get(server)) {
                Some(server) => server.refusal(tool),
                None if self.is_complete => Some(Decision::Deny.by_default("no server has this name")),
                None => None,
            },
            _ => self.paths.refusal(call),
        }
    }
}
