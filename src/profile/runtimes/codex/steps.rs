//! How Codex decides one call. An agent gets the decisions of its session.

use super::prefix_rule::PrefixRule;
use super::sandbox::{Base, Sandbox};
use crate::permission::{Answer, Call, Decision, Place, Steps};
use crate::profile::memo::Memo;
use crate::syntax::command_line::{self, Construct};
use crate::text::path::file_name;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub struct Setup {
    /// The answer to every call, if Codex does not start.
    pub stoppage: Option<Answer>,
    pub rules: Rules,
    pub sandbox: Sandbox,
    pub approval: ApprovalPolicy,
    pub servers: BTreeMap<String, Server>,
    pub agents: BTreeSet<String>,
    /// The keys that switch a tool off.
    pub no_shell: Option<Place>,
    pub no_agents: Option<Place>,
    pub no_web_search: Option<Place>,
    /// Whether a name that no file defines is known to mean nothing. If not, the user may have defined it.
    pub is_complete: bool,
    pub answers: Memo<Call, Answer>,
}

#[derive(Default)]
pub struct Rules {
    pub known: Vec<(PrefixRule, Place)>,
    /// A file with an error, which takes every rule with it.
    pub dropped_by: Option<Place>,
    /// Starlark that may add rules.
    pub unknown_at: Option<Place>,
}

/// The keys because of which a question is a refusal.
#[derive(Default)]
pub struct ApprovalPolicy {
    pub never: Option<Place>,
    pub not_for_rules: Option<Place>,
    pub not_for_sandbox: Option<Place>,
}

pub struct Server {
    pub switched_off: Option<Place>,
    /// The list itself, and its tools.
    pub enabled: Option<(Place, Vec<String>)>,
    pub disabled: Vec<(String, Place)>,
    /// Tools with an approval mode of their own, and the mode of the others.
    pub modes: BTreeMap<String, Answer>,
    pub default_mode: Option<Answer>,
}

pub struct ActorSteps {
    pub setup: Arc<Setup>,
    /// The agent's own `shell_tool = false`, the one key of its file that bears on a call.
    pub no_shell: Option<Place>,
}

impl Steps for ActorSteps {
    fn decide(&self, call: &Call) -> Answer {
        let setup = &self.setup;
        if let Some(answer) = &setup.stoppage {
            return answer.clone();
        }
        if let (Call::Shell(_), Some(switch)) = (call, self.no_shell.as_ref().or(setup.no_shell.as_ref())) {
            return Decision::Deny.at(switch, "the shell tool is switched off");
        }
        setup.answers.get_or(call.clone(), || setup.decide(call))
    }

    fn shared_patterns(&self) -> Vec<Call> {
        let setup = &self.setup;
        let mut patterns: Vec<Call> = setup.rules.known.iter().flat_map(|(rule, _)| rule.patterns()).collect();
        patterns.extend(setup.sandbox.patterns());
        for (name, server) in &setup.servers {
            let enabled = server.enabled.iter().flat_map(|(_, tools)| tools);
            let named = enabled.chain(server.disabled.iter().map(|(tool, _)| tool)).chain(server.modes.keys());
            let tools = named.map(String::as_str).chain(["*"]);
            patterns.extend(tools.map(|tool| Call::Mcp { server: name.clone(), tool: tool.to_owned() }));
        }
        patterns.push(Call::Agent("explorer".into()));
        patterns
    }

    fn own_patterns(&self) -> Vec<Call> {
        Vec::new()
    }
}

impl Setup {
    fn decide(&self, call: &Call) -> Answer {
        match call {
            Call::Shell(line) => self.shell(line),
            Call::Edit(path) | Call::Write(path) => {
                self.asking(self.sandbox.edit(path), self.approval.not_for_sandbox.as_ref())
            }
            Call::Mcp { server, tool } => self.mcp(server, tool),
            Call::Agent(name) => self.agent(name),
            Call::Read(_) => Decision::Deny.by_default("Codex has no such tool, and reads with commands such as `cat`"),
            Call::Fetch(_) => Decision::Deny.by_default("Codex has no such tool, and fetches with commands"),
            Call::Tool(name) if matches!(name.as_str(), "WebSearch" | "web_search") => match &self.no_web_search {
                Some(switch) => Decision::Deny.at(switch, "web search is switched off"),
                None => Answer::unknown("Codex's hosted web search was not observed"),
            },
            Call::Skill(_) | Call::Tool(_) => Answer::unknown("how Codex decides this was not observed"),
        }
    }

    /// A question is a refusal if the approval policy rules out all questions, or this kind.
    fn asking(&self, answer: Answer, kind_ruled_out: Option<&Place>) -> Answer {
        match self.approval.never.as_ref().or(kind_ruled_out) {
            Some(policy) if answer.decision == Some(Decision::Ask) => {
                Decision::Deny.at(policy, "it needs approval, and the approval policy lets nobody be asked")
            }
            _ => answer,
        }
    }

    fn shell(&self, line: &str) -> Answer {
        let Some(line) = command_line::parse(line) else { return Answer::unknown("the command does not parse") };
        let is_plain = line.uses.has_only(&[Construct::And, Construct::Or, Construct::Pipe]);
        let answers = line.commands.iter().map(|command| {
            let words: Vec<String> = command.words.iter().map(|word| word.text.clone()).collect();
            if is_plain { self.plain_command(&words) } else { self.unmatched(&words, NOT_PLAIN) }
        });
        answers.min_by_key(Answer::breadth).unwrap_or_else(|| Decision::Allow.by_default(NO_RULE))
    }

    fn plain_command(&self, words: &[String]) -> Answer {
        let [program, arguments @ ..] = words else { return Decision::Allow.by_default(NO_RULE) };
        let strictest = |program: &str| {
            let matching = self.rules.known.iter().filter(|(rule, _)| rule.matches(program, arguments));
            matching.min_by_key(|(rule, _)| rule.decision)
        };
        let answer = match strictest(program).or_else(|| strictest(file_name(program))) {
            Some((rule, place)) => {
                let answer = rule.decision.at(place, "this is the strictest rule that matches");
                self.asking(answer, self.approval.not_for_rules.as_ref())
            }
            None => self.unmatched(words, NO_RULE),
        };
        match (&self.rules.dropped_by, &self.rules.unknown_at) {
            (Some(file), _) if answer.decision == Some(Decision::Allow) => {
                Decision::Allow.at(file, "an error in this file drops every rule")
            }
            (_, Some(statement)) if answer.decision != Some(Decision::Deny) => {
                Answer { decision: None, ..Decision::Ask.at(statement, "this Starlark may make a rule that matches") }
            }
            _ => answer,
        }
    }

    fn unmatched(&self, words: &[String], why: &'static str) -> Answer {
        if !is_forced_removal(words) {
            return Decision::Allow.by_default(why);
        }
        self.asking(Decision::Ask.by_default("a forced removal needs approval"), self.approval.not_for_sandbox.as_ref())
    }

    fn mcp(&self, name: &str, tool: &str) -> Answer {
        let mut mode = None;
        match self.servers.get(name) {
            Some(server) => {
                if let Some(refusal) = server.refusal(tool) {
                    return refusal;
                }
                mode = server.modes.get(tool).or(server.default_mode.as_ref());
            }
            None if self.is_complete => return Decision::Deny.by_default("no server has this name"),
            None => {}
        }
        let answer = mode.cloned().unwrap_or_else(|| Decision::Ask.by_default(UNLESS_READ_ONLY));
        match &self.approval.never {
            Some(never) if self.sandbox.base == Base::FullAccess && answer.decision == Some(Decision::Ask) => {
                Decision::Allow.at(never, "with full access and no approvals, every tool runs")
            }
            _ => self.asking(answer, None),
        }
    }

    fn agent(&self, name: &str) -> Answer {
        if let Some(switch) = &self.no_agents {
            return Decision::Deny.at(switch, "agents are switched off");
        }
        if self.is_complete && name != "*" && !self.agents.contains(name) {
            return Decision::Deny.by_default("no agent has this name");
        }
        Decision::Allow.by_default("starting an agent needs no approval")
    }
}

const NO_RULE: &str = "no rule matches, so it runs in the sandbox if there is one";
const NOT_PLAIN: &str = "no rule matches a line that is more than plain words";
pub const UNLESS_READ_ONLY: &str = "a tool needs approval unless its server calls it read-only";

impl Server {
    fn refusal(&self, tool: &str) -> Option<Answer> {
        if let Some(switch) = &self.switched_off {
            return Some(Decision::Deny.at(switch, "the server is switched off"));
        }
        if let Some((_, place)) = self.disabled.iter().find(|(name, _)| name == tool) {
            return Some(Decision::Deny.at(place, "the tool is disabled"));
        }
        let (list, tools) = self.enabled.as_ref()?;
        if tools.iter().any(|name| name == tool) {
            return None;
        }
        Some(Decision::Deny.at(list, "the tool is not among the enabled ones"))
    }
}

/// `rm` with `-f`, also behind `sudo` or `env`.
fn is_forced_removal(words: &[String]) -> bool {
    let mut rest = words;
    while let [program, arguments @ ..] = rest {
        if !matches!(file_name(program), "sudo" | "env") {
            break;
        }
        let settings = arguments.iter().take_while(|word| word.starts_with('-') || word.contains('=')).count();
        rest = &arguments[settings..];
    }
    let [program, arguments @ ..] = rest else { return false };
    let forces =
        |word: &String| word == "--force" || (word.starts_with('-') && !word.starts_with("--") && word.contains('f'));
    file_name(program) == "rm" && arguments.iter().take_while(|word| *word != "--").any(forces)
}
