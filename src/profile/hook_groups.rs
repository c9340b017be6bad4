//! Hooks as Codex and Gemini CLI both write them: under each event, groups with a matcher and their handlers.

use super::scripts::{Bases, Script};
use super::{Applied, Mistake, MistakeKind, Owner, Scene, Value};
use crate::permission::{Guard, Launch, LaunchKind, Place};
use crate::syntax::node::Node;
use crate::text::code;

pub struct Hook<'a> {
    pub event: &'a str,
    pub matcher: Option<&'a Node>,
    pub handler: &'a Node,
    pub place: Place,
}

/// A runtime's name for a tool, and the way that a call spells it.
pub struct ToolName {
    pub own: &'static str,
    pub in_calls: &'static str,
}

impl ToolName {
    pub const fn new(own: &'static str, in_calls: &'static str) -> Self {
        Self { own, in_calls }
    }
}

/// The hooks under a file's key `hooks`, for the events that `is_event` knows.
pub fn hooks_in<'a>(file: &Applied<'a>, is_event: impl Fn(&str) -> bool) -> Vec<Hook<'a>> {
    let Some(by_event) = file.get("hooks") else { return Vec::new() };
    let mut hooks = Vec::new();
    for event in by_event.entries().iter().filter(|event| is_event(&event.key)) {
        for group in event.value.items() {
            for handler in group.get("hooks").map(Node::items).unwrap_or_default() {
                let place = file.place(handler.get("command").unwrap_or(handler).span);
                hooks.push(Hook { event: &event.key, matcher: group.get("matcher"), handler, place });
            }
        }
    }
    hooks
}

impl<'a> Hook<'a> {
    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.handler.get(key)?.string()
    }

    /// Empty if it sees everything.
    fn pattern(&self) -> &'a str {
        let pattern = self.matcher.and_then(Node::string).unwrap_or_default().trim();
        if matches!(pattern, "*" | ".*") { "" } else { pattern }
    }

    fn runs(&self) -> String {
        let parts: Vec<&str> = ["command", "server", "tool"].iter().filter_map(|key| self.text(key)).collect();
        parts.join(" ")
    }

    pub fn launch(&self) -> Launch {
        let keys = ["env", "commandWindows", "command_windows", "input"];
        let details: Vec<String> =
            keys.iter().filter_map(|key| self.handler.get(key)).map(|value| Value::of(value).to_string()).collect();
        Launch {
            details: details.join(" "),
            ..Launch::new(
                LaunchKind::Hook,
                format!("{} {}", self.event, self.pattern()).trim_end().to_owned(),
                self.runs(),
                self.place.clone(),
            )
        }
    }

    /// One for each tool that its matcher selects. `seconds` is its timeout.
    pub fn guards(&self, tools: &[ToolName], seconds: Option<f64>) -> Vec<Guard> {
        let guard = |tool: String| Guard {
            tool,
            check: format!("{} {}", self.event, self.runs()),
            only_if: String::new(),
            is_once: false,
            timeout: seconds,
            place: self.place.clone(),
        };
        self.selected(tools).into_iter().map(guard).collect()
    }

    /// The tools that the matcher, a regular expression, selects, as calls spell them.
    pub fn selected(&self, tools: &[ToolName]) -> Vec<String> {
        let pattern = self.pattern();
        if pattern.is_empty() {
            return vec!["*".to_owned()];
        }
        let expression = regex::Regex::new(pattern).ok();
        let selects = |tool: &&ToolName| expression.as_ref().is_some_and(|expression| expression.is_match(tool.own));
        let mut selected: Vec<String> = tools.iter().filter(selects).map(|tool| tool.in_calls.to_owned()).collect();
        selected.extend(pattern.split('|').filter_map(mcp_tools));
        selected.sort();
        selected.dedup();
        selected
    }

    /// Whether the matcher selects one of these tools, or may select a server's or one that is not known.
    pub fn may_select<'n>(&self, mut tools: impl Iterator<Item = &'n str>) -> bool {
        let pattern = self.pattern();
        let Ok(expression) = regex::Regex::new(pattern) else { return true };
        let is_claudes = |name: &str| name.trim_matches(['^', '$', '(', ')']).starts_with(char::is_uppercase);
        tools.any(|tool| expression.is_match(tool)) || !pattern.split('|').all(is_claudes)
    }

    /// Whether the matcher names some of these tools and nothing else.
    pub fn names_only(&self, tools: &[&str]) -> bool {
        self.pattern().split('|').all(|name| tools.contains(&name.trim_matches(['^', '$', '(', ')'])))
    }

    /// The scripts of the project that it runs. `variables` name the project's folder.
    pub fn scripts(&self, file: &Applied, scene: &Scene, variables: &[&str]) -> Vec<Script> {
        let (Some(command), Owner::Project) = (self.text("command"), file.owner) else { return Vec::new() };
        let mut variables: Vec<(&str, &str)> = variables.iter().map(|name| (*name, scene.project)).collect();
        variables.push(("GIT_ROOT", ""));
        let command = command.replace("$(git rev-parse --show-toplevel)", "$GIT_ROOT");
        Bases { working: Some(scene.project), variables: &variables }.scripts_in(&command)
    }

    pub fn missing_scripts(&self, file: &Applied, scene: &Scene, variables: &[&str]) -> Vec<Mistake> {
        let missing = self.scripts(file, scene, variables).into_iter().filter(|script| script.is_missing(scene));
        missing.map(|script| script.missing(self.place.span, "the hook fails each time", scene)).collect()
    }

    /// `known` says in a sentence how the runtime names its tools.
    pub fn never_fires(&self, known: &str) -> Option<Mistake> {
        let message = format!("{} matches no tool, so this hook never runs. {known}", code(self.pattern()));
        Some(MistakeKind::HookNeverFires.at(self.matcher?.span, message))
    }
}

/// The handlers of one group share its matcher, and so report the same about it.
pub fn without_repeats(mut mistakes: Vec<Mistake>) -> Vec<Mistake> {
    mistakes.sort_by_key(|mistake| mistake.span);
    mistakes.dedup_by_key(|mistake| (mistake.span, mistake.message.clone()));
    mistakes
}

/// `mcp__db__.*` and `mcp_db_.*` are both `mcp__db__*`.
fn mcp_tools(alternative: &str) -> Option<String> {
    let name = alternative.trim_matches(['^', '$', '(', ')']).replace(".*", "*").replace(".+", "*");
    let rest = name.strip_prefix("mcp_")?;
    let name = match rest.strip_prefix('_') {
        Some(rest) => rest.to_owned(),
        None => rest.replacen('_', "__", 1),
    };
    Some(format!("mcp__{}*", name.trim_end_matches('*')))
}
