//! All the rules of one agent, in order: the defaults, the built-in agent's, the top level's and its own.

use super::rules::Rule;
use crate::permission::Decision::{Allow, Ask, Deny};
use crate::profile::memo::Memo;
use std::sync::Arc;

static DEFAULTS: [Rule; 9] = [
    Rule::built_in("*", "*", Allow),
    Rule::built_in("doom_loop", "*", Ask),
    Rule::built_in("external_directory", "*", Ask),
    Rule::built_in("question", "*", Deny),
    Rule::built_in("plan_enter", "*", Deny),
    Rule::built_in("plan_exit", "*", Deny),
    Rule::built_in("read", "*.env", Ask),
    Rule::built_in("read", "*.env.*", Ask),
    Rule::built_in("read", "*.env.example", Allow),
];

static BUILD: [Rule; 2] = [Rule::built_in("question", "*", Allow), Rule::built_in("plan_enter", "*", Allow)];

static PLAN: [Rule; 5] = [
    Rule::built_in("question", "*", Allow),
    Rule::built_in("plan_exit", "*", Allow),
    Rule::built_in("task", "general", Deny),
    Rule::built_in("edit", "*", Deny),
    Rule::built_in("edit", ".opencode/plans/*.md", Allow),
];

static GENERAL: [Rule; 1] = [Rule::built_in("todowrite", "*", Deny)];

static EXPLORE: [Rule; 9] = [
    Rule::built_in("*", "*", Deny),
    Rule::built_in("grep", "*", Allow),
    Rule::built_in("glob", "*", Allow),
    Rule::built_in("list", "*", Allow),
    Rule::built_in("bash", "*", Allow),
    Rule::built_in("webfetch", "*", Allow),
    Rule::built_in("websearch", "*", Allow),
    Rule::built_in("read", "*", Allow),
    Rule::built_in("external_directory", "*", Ask),
];

/// The rules of the top-level `permission`, which every agent of a session shares.
#[derive(Default)]
pub struct TopLevel {
    pub rules: Vec<Rule>,
    names_task: bool,
    /// The position of the last rule for a permission and a text, or with no text for the permission alone.
    found: Memo<(String, Option<String>), Option<usize>>,
}

impl TopLevel {
    pub fn new(rules: Vec<Rule>) -> Self {
        Self { names_task: rules.iter().any(is_on_task), rules, found: Memo::default() }
    }

    fn last(&self, permission: &str, text: Option<&str>) -> Option<&Rule> {
        if self.rules.is_empty() {
            return None;
        }
        let key = (permission.to_owned(), text.map(str::to_owned));
        let position = self.found.get_or(key, || self.rules.iter().rposition(|rule| applies(rule, permission, text)));
        self.rules.get(position?)
    }
}

fn applies(rule: &Rule, permission: &str, text: Option<&str>) -> bool {
    match text {
        Some(text) => rule.matches(permission, text),
        None => rule.names(permission),
    }
}

fn is_on_task(rule: &Rule) -> bool {
    rule.name == "task"
}

pub struct Ruleset {
    pub built_in: &'static [Rule],
    pub top_level: Arc<TopLevel>,
    pub own: Vec<Rule>,
}

impl Ruleset {
    pub fn new(agent: &str, top_level: Arc<TopLevel>, own: Vec<Rule>) -> Self {
        let built_in: &[Rule] = match agent {
            "build" => &BUILD,
            "plan" => &PLAN,
            "general" => &GENERAL,
            "explore" => &EXPLORE,
            _ => &[],
        };
        Self { built_in, top_level, own }
    }

    pub fn defaults() -> &'static [Rule] {
        &DEFAULTS
    }

    /// The last rule that matches wins. A denial has no priority.
    pub fn deciding(&self, permission: &str, text: &str) -> &Rule {
        self.last(permission, Some(text))
    }

    /// The last rule that matches every call that `rule` does.
    pub fn covering(&self, rule: &Rule) -> Option<&Rule> {
        self.all().rfind(|other| other.covers(rule))
    }

    /// The rule because of which a tool is not even offered to the model.
    pub fn withholding(&self, permission: &str) -> Option<&Rule> {
        Some(self.last(permission, None)).filter(|rule| rule.withholds_the_tool())
    }

    fn last(&self, permission: &str, text: Option<&str>) -> &Rule {
        let applies = |rule: &&Rule| applies(rule, permission, text);
        let written = self.own.iter().rfind(applies).or_else(|| self.top_level.last(permission, text));
        written.or_else(|| DEFAULTS.iter().chain(self.built_in).rfind(applies)).unwrap_or(&DEFAULTS[0])
    }

    /// Whether a rule names `task` itself, and not through a wildcard.
    pub fn names_task(&self) -> bool {
        self.top_level.names_task || self.built_in.iter().chain(&self.own).any(is_on_task)
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Rule> {
        DEFAULTS.iter().chain(self.built_in).chain(&self.top_level.rules).chain(&self.own)
    }
}
