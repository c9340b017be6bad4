//! Gemini CLI's policy engine: the first rule that matches by falling priority, and its steps for a command.

use super::heuristics::{Repute, repute, wrapped_script};
use super::rule::{Condition, Request, Rule, SHELL};
use crate::permission::{Answer, Because, Decision, Place};
use crate::syntax::command_line::{self, CommandLine, Construct};

/// The parts of a part are checked again, so the depth is limited.
const MAX_NESTING: usize = 6;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Default,
    AutoEdit,
    Plan,
}

pub struct Engine {
    /// By falling priority.
    pub rules: Vec<Rule>,
    /// The tools that `tools.exclude` takes away.
    pub excluded: Vec<String>,
    pub mode: Mode,
    pub mode_place: Option<Place>,
}

/// What the rules say to a request, before any step for commands.
struct Verdict {
    answer: Answer,
    has_condition: bool,
    allows_redirection: bool,
}

impl Engine {
    pub fn decide(&self, request: &Request) -> Answer {
        if request.tool == SHELL { self.command(request, 0) } else { self.verdict(request).answer }
    }

    fn verdict(&self, request: &Request) -> Verdict {
        for rule in &self.rules {
            let answer = match rule.matches(request) {
                Some(false) => continue,
                Some(true) => rule.answer(),
                None => {
                    let because = Because { place: Some(rule.place.clone()), why: "this expression was not evaluated" };
                    Answer { decision: None, because }
                }
            };
            let has_condition = !matches!(rule.condition, Condition::None);
            return Verdict { answer, has_condition, allows_redirection: rule.allows_redirection };
        }
        Verdict { answer: self.built_in(request), has_condition: false, allows_redirection: false }
    }

    fn built_in(&self, request: &Request) -> Answer {
        let by_mode = |decision, why| Answer {
            decision: Some(decision),
            because: Because { place: self.mode_place.clone(), why },
        };
        let tool = request.tool.as_str();
        let is_for_research = matches!(request.input, "codebase_investigator" | "cli_help");
        match (self.mode, tool) {
            _ if only_reads(tool) => Decision::Allow.by_default("a tool that only reads needs no approval"),
            (Mode::AutoEdit, "replace" | "write_file" | "web_fetch") => {
                by_mode(Decision::Allow, "the mode `auto_edit` allows it")
            }
            (_, "invoke_agent") if self.mode != Mode::Plan || is_for_research => {
                Decision::Allow.by_default("starting an agent needs no approval")
            }
            (Mode::Plan, _) if !matches!(tool, "web_fetch" | "activate_skill" | "ask_user" | "exit_plan_mode") => {
                by_mode(Decision::Deny, "the mode `plan` refuses it")
            }
            _ => Decision::Ask.by_default("no rule allows it"),
        }
    }

    /// `depth` is 0 for the whole line.
    fn command(&self, request: &Request, depth: usize) -> Answer {
        let verdict = self.verdict(request);
        if matches!(verdict.answer.decision, Some(Decision::Deny) | None) {
            return verdict.answer;
        }
        let line = match command_line::parse(request.input) {
            Some(line) if depth <= MAX_NESTING => line,
            _ => return Answer::unknown("the command does not parse, or nests too deeply"),
        };
        let mut answer = verdict.answer;
        if depth == 0 && !verdict.has_condition {
            answer = adjusted_by_first_command(answer, &line);
        }
        let is_redirected = line.uses.has_any(&[Construct::Redirection, Construct::HereDocument]);
        let may_redirect = verdict.allows_redirection || self.mode == Mode::AutoEdit;
        if answer.decision == Some(Decision::Allow) && is_redirected && !may_redirect {
            answer = Decision::Ask.by_default("a command with a redirection needs approval");
        }
        let parts = parts_of(&line, request.input);
        let of_parts = parts
            .into_iter()
            .map(|part| self.command(&Request { input: part, tool: SHELL.into(), ..*request }, depth + 1));
        of_parts.fold(answer, |strictest, part| if part.breadth() < strictest.breadth() { part } else { strictest })
    }
}

fn only_reads(tool: &str) -> bool {
    const TOOLS: [&str; 10] = [
        "read_file",
        "glob",
        "grep_search",
        "list_directory",
        "google_web_search",
        "get_internal_docs",
        "read_mcp_resource",
        "list_mcp_resources",
        "update_topic",
        "complete_task",
    ];
    TOOLS.contains(&tool) || tool.starts_with("tracker_")
}

fn adjusted_by_first_command(answer: Answer, line: &CommandLine) -> Answer {
    let Some(first) = line.commands.iter().find(|command| !command.within.has(Construct::Substitution)) else {
        return answer;
    };
    match (repute(first), answer.decision) {
        (Repute::Dangerous, Some(Decision::Allow)) => Decision::Ask.by_default("Gemini CLI counts it as dangerous"),
        (Repute::Safe, Some(Decision::Ask)) => Decision::Allow.by_default("Gemini CLI counts it as safe"),
        _ => answer,
    }
}

/// The commands in a line, and the scripts that they hand to a shell, but not the line itself.
fn parts_of<'a>(line: &'a CommandLine, whole: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    for command in line.commands.iter().filter(|command| !command.words.is_empty()) {
        if command.unredirected == whole.trim() {
            parts.extend(wrapped_script(command));
        } else {
            parts.push(&command.unredirected);
        }
    }
    parts
}
