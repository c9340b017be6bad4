//! One rule of Gemini CLI's policy engine, whether it comes from a policy file or from settings.

use crate::permission::{Answer, Call, Decision, Place};
use crate::syntax::json::quote;
use regex::Regex;
use std::sync::OnceLock;

pub const SHELL: &str = "run_shell_command";

/// A call as the policy engine sees it.
pub struct Request<'a> {
    pub tool: String,
    pub server: Option<&'a str>,
    /// The name of the one argument that a call gives, and its value.
    pub argument: &'static str,
    pub input: &'a str,
    /// The agent that makes the call. `None` for the main session.
    pub subagent: Option<&'a str>,
}

impl<'a> Request<'a> {
    pub fn new(call: &'a Call, subagent: Option<&'a str>) -> Self {
        let request =
            |tool: &str, argument, input| Self { tool: tool.to_owned(), server: None, argument, input, subagent };
        match call {
            Call::Shell(command) => request(SHELL, "command", command),
            Call::Read(path) => request("read_file", "file_path", path),
            Call::Edit(path) => request("replace", "file_path", path),
            Call::Write(path) => request("write_file", "file_path", path),
            Call::Fetch(url) => request("web_fetch", "prompt", url),
            Call::Skill(name) => request("activate_skill", "name", name),
            Call::Agent(name) => request("invoke_agent", "agent_name", name),
            Call::Mcp { server, tool } => {
                Self { server: Some(server), ..request(&format!("mcp_{server}_{tool}"), "", "") }
            }
            Call::Tool(name) if name == "WebSearch" => request("google_web_search", "", ""),
            Call::Tool(name) => request(current_name(name), "", ""),
        }
    }

    /// A null character stands on each side of an argument.
    fn arguments(&self) -> String {
        if self.argument.is_empty() {
            "{}".to_owned()
        } else {
            format!("{{\0\"{}\":{}\0}}", self.argument, quote(self.input))
        }
    }
}

pub fn current_name(tool: &str) -> &str {
    if tool == "search_file_content" { "grep_search" } else { tool }
}

pub struct Rule {
    /// A tool, an agent, `*`, `mcp_*` or `mcp_SERVER_*`.
    pub tool: String,
    pub server: Option<String>,
    pub subagent: Option<String>,
    pub condition: Condition,
    pub decision: Decision,
    pub priority: i32,
    pub allows_redirection: bool,
    pub place: Place,
    pub why: &'static str,
}

pub enum Condition {
    None,
    /// Literal text that a command starts with, up to the end of a word.
    Prefix(String),
    /// A regular expression for the start of a command.
    Command(Expression),
    /// A regular expression that is searched for in the arguments' JSON.
    Arguments(Expression),
}

pub struct Expression {
    pub source: String,
    compiled: OnceLock<Option<Regex>>,
}

impl Expression {
    pub fn new(source: &str) -> Self {
        Self { source: source.to_owned(), compiled: OnceLock::new() }
    }

    /// `None` for JavaScript's own syntax, such as a look-ahead.
    fn is_found_after(&self, start: &str, text: &str) -> Option<bool> {
        let compile = || Regex::new(&format!("{start}{}", self.source.replace("\\0", "\\x00"))).ok();
        Some(self.compiled.get_or_init(compile).as_ref()?.is_match(text))
    }

    /// The text before its first special character.
    pub fn literal_start(&self) -> &str {
        let special = self.source.find(|c| "\\^$.|?*+()[]{}".contains(c));
        &self.source[..special.unwrap_or(self.source.len())]
    }
}

impl Rule {
    pub fn new(tool: &str, decision: Decision, priority: i32, place: &Place, why: &'static str) -> Self {
        Self {
            tool: tool.to_owned(),
            server: None,
            subagent: None,
            condition: Condition::None,
            decision,
            priority,
            allows_redirection: false,
            place: place.clone(),
            why,
        }
    }

    pub fn answer(&self) -> Answer {
        self.decision.at(&self.place, self.why)
    }

    /// `None` if that is not known.
    pub fn matches(&self, request: &Request) -> Option<bool> {
        let is_for_the_caller = self.subagent.is_none() || self.subagent.as_deref() == request.subagent;
        if !is_for_the_caller || !self.names(request) {
            return Some(false);
        }
        match &self.condition {
            Condition::None => Some(true),
            Condition::Prefix(prefix) => Some(request.tool == SHELL && has_prefix(request.input, prefix)),
            Condition::Command(expression) => expression.is_found_after("\"command\":\"", &request.arguments()),
            Condition::Arguments(expression) => expression.is_found_after("", &request.arguments()),
        }
    }

    fn names(&self, request: &Request) -> bool {
        if let Some(server) = &self.server {
            let Some(called) = request.server.filter(|called| server == "*" || server == called) else { return false };
            return self.tool == "*"
                || self.tool == request.tool
                || format!("mcp_{called}_{}", self.tool) == request.tool;
        }
        match self.tool.as_str() {
            "*" => true,
            "mcp_*" => request.server.is_some(),
            tool if tool.ends_with("_*") => request.server.is_some_and(|server| tool == format!("mcp_{server}_*")),
            tool => current_name(tool) == request.tool || (request.tool == "invoke_agent" && tool == request.input),
        }
    }

    /// The calls that it tells from others. `servers` are the names of the known MCP servers.
    pub fn patterns(&self, servers: &[&str]) -> Vec<Call> {
        let input = match &self.condition {
            Condition::None => "*".to_owned(),
            Condition::Prefix(prefix) => format!("{prefix} *"),
            Condition::Command(expression) => format!("{}*", expression.literal_start()),
            Condition::Arguments(expression) => format!("*{}*", expression.literal_start()).replace("**", "*"),
        };
        if let Some(server) = &self.server {
            return vec![Call::Mcp { server: server.clone(), tool: self.tool.clone() }];
        }
        if self.tool == "*" {
            return vec![
                Call::Shell(input.clone()),
                Call::Read(input),
                Call::Skill("*".into()),
                Call::Agent("*".into()),
            ];
        }
        calls_of(&self.tool, input, servers)
    }
}

/// The calls of one tool, by Gemini CLI's name for it. A name that is no tool's may be an agent's.
pub fn calls_of(tool: &str, input: String, servers: &[&str]) -> Vec<Call> {
    if let Some(rest) = tool.strip_prefix("mcp_") {
        let known = servers.iter().find_map(|server| Some((*server, rest.strip_prefix(server)?.strip_prefix('_')?)));
        let (server, tool) = known.or_else(|| rest.split_once('_')).unwrap_or((rest, "*"));
        return vec![Call::Mcp { server: server.to_owned(), tool: tool.to_owned() }];
    }
    vec![match tool {
        SHELL => Call::Shell(input),
        "read_file" => Call::Read(input),
        "replace" => Call::Edit(input),
        "write_file" => Call::Write(input),
        "web_fetch" => Call::Fetch(input),
        "activate_skill" => Call::Skill(input),
        "invoke_agent" => Call::Agent(input),
        _ if super::agent::VOCABULARY.knows(tool) => Call::Tool(current_name(tool).to_owned()),
        _ => Call::Agent(tool.to_owned()),
    }]
}

fn has_prefix(command: &str, prefix: &str) -> bool {
    command.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '"']))
}
