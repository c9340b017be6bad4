//! How OpenCode decides one call of one agent.

use super::calls;
use super::rules::{HOME, below_home, permission_of};
use super::ruleset::Ruleset;
use crate::permission::{Answer, Call, Decision, Steps, covers};
use crate::syntax::command_line::{self, Construct, SimpleCommand};
use crate::text::path::{join, parent};
use std::collections::BTreeMap;
use std::sync::Arc;

/// OpenCode's parser takes these for syntax, or it checks only the folder that they lead to.
const UNCHECKED: [&str; 10] =
    ["cd", "pushd", "popd", "export", "declare", "typeset", "readonly", "local", "unset", "["];
/// The commands whose arguments are checked for paths outside the project.
const TAKE_PATHS: [&str; 11] = ["cd", "pushd", "popd", "rm", "cp", "mv", "mkdir", "touch", "chmod", "chown", "cat"];

/// What all the agents of a session have in common.
#[derive(Default)]
pub struct Setup {
    /// From the repository's root, from which OpenCode counts paths.
    pub project: String,
    /// The answer to every call, if OpenCode does not start.
    pub stoppage: Option<Answer>,
    /// Each by name, with the refusal of one that is switched off.
    pub agents: BTreeMap<String, Option<Answer>>,
    pub servers: BTreeMap<String, Option<Answer>>,
    /// Whether a name that these lack is known to mean nothing. If not, the user may have defined it.
    pub is_complete: bool,
    pub lets_subagents_nest: bool,
}

pub struct AgentSteps {
    pub setup: Arc<Setup>,
    pub rules: Ruleset,
    pub is_subagent: bool,
}

impl Steps for AgentSteps {
    fn decide(&self, call: &Call) -> Answer {
        if let Some(answer) = &self.setup.stoppage {
            return answer.clone();
        }
        match call {
            Call::Shell(line) => self.shell(line),
            Call::Read(path) => self.file("read", path),
            Call::Edit(path) | Call::Write(path) => self.file("edit", path),
            Call::Fetch(url) => self.by_rule("webfetch", url),
            Call::Skill(name) => self.by_rule("skill", name),
            Call::Agent(name) => self.task(name),
            Call::Mcp { server, tool } => self.mcp(server, tool),
            Call::Tool(name) => self.by_rule(permission_of(calls::own_name(name)), "*"),
        }
    }

    fn shared_patterns(&self) -> Vec<Call> {
        let Setup { agents, servers, project, .. } = self.setup.as_ref();
        let rules = Ruleset::defaults().iter().chain(&self.rules.top_level.rules);
        let mut patterns: Vec<Call> = rules.flat_map(|rule| calls::of_rule(rule, servers, project)).collect();
        patterns.extend(servers.keys().map(|server| Call::Mcp { server: server.clone(), tool: "*".into() }));
        let switched_off = agents.iter().filter(|(_, refusal)| refusal.is_some());
        patterns.extend(switched_off.map(|(name, _)| Call::Agent(name.clone())));
        self.with_matching_agents(patterns)
    }

    fn own_patterns(&self) -> Vec<Call> {
        let rules = self.rules.built_in.iter().chain(&self.rules.own);
        let patterns = rules.flat_map(|rule| calls::of_rule(rule, &self.setup.servers, &self.setup.project));
        self.with_matching_agents(patterns.collect())
    }
}

impl AgentSteps {
    /// A made-up name is refused whatever the rules, so only real agents show what `review-*` does.
    fn with_matching_agents(&self, mut patterns: Vec<Call>) -> Vec<Call> {
        let is_on_some_agents =
            |pattern: &&Call| matches!(pattern, Call::Agent(name) if name != "*" && name.contains('*'));
        let globs: Vec<Call> = patterns.iter().filter(is_on_some_agents).cloned().collect();
        for glob in &globs {
            let agents = self.setup.agents.keys().cloned().map(Call::Agent);
            patterns.extend(agents.filter(|agent| covers(glob, agent)));
        }
        patterns
    }

    fn by_rule(&self, permission: &str, text: &str) -> Answer {
        self.rules.deciding(permission, text).answer()
    }

    fn shell(&self, line: &str) -> Answer {
        if let Some(rule) = self.rules.withholding("bash") {
            return rule.answer();
        }
        let Some(line) = command_line::parse(line) else { return Answer::unknown("the command does not parse") };
        let mut answers = Vec::new();
        for command in &line.commands {
            let Some(program) = command.words.first() else { continue };
            if !UNCHECKED.contains(&program.written.as_str()) {
                answers.push(self.by_rule("bash", checked_text(command)));
            }
            if TAKE_PATHS.contains(&program.written.as_str()) {
                answers.extend(self.paths_outside(command));
            }
        }
        strictest(answers).unwrap_or_else(|| Decision::Allow.by_default("it has no command that OpenCode checks"))
    }

    fn paths_outside(&self, command: &SimpleCommand) -> Vec<Answer> {
        let names_folders = matches!(command.words[0].text.as_str(), "cd" | "pushd");
        let mut answers = Vec::new();
        for word in &command.words[1..] {
            let is_dynamic =
                word.uses.has_any(&[Construct::Variable, Construct::HomeVariable, Construct::Substitution]);
            if is_dynamic || word.text.starts_with('-') {
                continue;
            }
            if let Located::Outside(absolute) = self.locate(&word.text) {
                let folder = if names_folders || word.text.ends_with('/') { &absolute } else { parent(&absolute) };
                answers.push(self.external(folder));
            }
        }
        answers
    }

    fn file(&self, permission: &str, path: &str) -> Answer {
        match self.locate(path) {
            Located::Inside(relative) => self.by_rule(permission, &relative),
            Located::Outside(absolute) => {
                let relative = format!("..{}", absolute.strip_prefix(ABOVE).unwrap_or(&absolute));
                let (by_tool, by_folder) = (self.by_rule(permission, &relative), self.external(parent(&absolute)));
                if by_tool.breadth() < by_folder.breadth() { by_tool } else { by_folder }
            }
        }
    }

    fn external(&self, folder: &str) -> Answer {
        self.by_rule("external_directory", &format!("{folder}/*"))
    }

    fn locate(&self, path: &str) -> Located {
        if let Some(rest) = below_home(path) {
            return Located::Outside(join(HOME, rest).unwrap_or_default());
        }
        if path.starts_with('/') {
            return Located::Outside(format!("/{}", join("", path).unwrap_or_default()));
        }
        if let Some(inside) = join(&self.setup.project, path) {
            return Located::Inside(inside);
        }
        let project = format!("{ABOVE}/repository/{}", self.setup.project);
        Located::Outside(join(project.trim_end_matches('/'), path).unwrap_or_default())
    }

    pub fn can_start_agents(&self) -> bool {
        !self.is_subagent || (self.setup.lets_subagents_nest && self.rules.names_task())
    }

    fn task(&self, name: &str) -> Answer {
        if !self.can_start_agents() {
            return Decision::Deny
                .by_default("a subagent starts agents only with a `subagent_depth` of 2 and a rule for `task`");
        }
        match self.setup.agents.get(name) {
            Some(Some(refusal)) => refusal.clone(),
            None if self.setup.is_complete && name != "*" => Decision::Deny.by_default("no agent has this name"),
            _ => self.by_rule("task", name),
        }
    }

    fn mcp(&self, server: &str, tool: &str) -> Answer {
        match self.setup.servers.get(server) {
            Some(Some(refusal)) => refusal.clone(),
            None if self.setup.is_complete => Decision::Deny.by_default("no server has this name"),
            _ => self.by_rule(&format!("{}_{}", calls::slug(server), calls::slug(tool)), "*"),
        }
    }
}

/// Stands for the folder above the repository in an absolute path.
const ABOVE: &str = "/^";

enum Located {
    /// From the repository's root.
    Inside(String),
    /// Absolute.
    Outside(String),
}

/// OpenCode's parser gives a redirection after `a && b` to the whole list, so it is no part of `b`.
fn checked_text(command: &SimpleCommand) -> &str {
    match command.after {
        Some(Construct::And | Construct::Or) => &command.unredirected,
        _ => &command.written,
    }
}

fn strictest(answers: Vec<Answer>) -> Option<Answer> {
    answers.into_iter().min_by_key(Answer::breadth)
}
