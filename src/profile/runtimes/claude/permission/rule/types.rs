//! A rule that works, and the calls that it covers.

use super::command::CommandPattern;
use super::domain::DomainPattern;
use super::path::PathPattern;
use crate::permission::{Call, Decision, wildcard_matches};
use crate::profile::runtimes::claude::tools::{MCP, VOCABULARY};

#[derive(Clone, Debug)]
pub struct Rule {
    pub decision: Decision,
    /// It may hold `*`.
    pub tool: String,
    pub scope: Scope,
}

/// Which calls of its tool a rule covers.
#[derive(Clone, Debug)]
pub enum Scope {
    Whole,
    /// Those on files in the project or an additional directory.
    Inside,
    Command(CommandPattern),
    Path(PathPattern),
    Domain(DomainPattern),
    /// One agent or skill.
    Name(String),
    /// Every skill whose name starts so.
    NameStart(String),
    /// A test on an input that a `Call` does not carry, such as `Agent(model:opus)`.
    Other(String),
}

impl Rule {
    /// Whether it is certain to match every call that `other` matches. Both come from the same project.
    pub fn covers(&self, other: &Self) -> bool {
        if !wildcard_matches(&self.tool, &other.tool) {
            return false;
        }
        match (&self.scope, &other.scope) {
            // `Edit(path)` also serves Write, and `Edit` does not.
            (Scope::Whole, Scope::Path(_)) if other.tool == "Edit" => wildcard_matches(&self.tool, "Write"),
            (Scope::Whole, _) | (Scope::Inside, Scope::Inside) => true,
            (Scope::Command(own), Scope::Command(other)) => own.covers(other),
            (Scope::Path(own), Scope::Path(other)) => own.covers(other),
            (Scope::Domain(own), Scope::Domain(other)) => own.matches(other.text()),
            (Scope::Name(own), Scope::Name(other)) => own == other,
            (Scope::NameStart(start), Scope::Name(name) | Scope::NameStart(name)) => name.starts_with(start),
            _ => false,
        }
    }

    /// The calls that it tells apart from others, with `*` for any text.
    pub fn patterns(&self) -> Vec<Call> {
        match &self.scope {
            Scope::Whole | Scope::Inside => Self::patterns_of_tool(&self.tool),
            // Such a restriction holds nothing back, so mending it loses nothing.
            Scope::Command(pattern) if self.decision != Decision::Allow && pattern.has_stray_colon() => Vec::new(),
            Scope::Command(pattern) => pattern.examples().into_iter().map(Call::Shell).collect(),
            Scope::Path(pattern) => {
                let calls = |path: String| [Call::Read(path.clone()), Call::Edit(path.clone()), Call::Write(path)];
                pattern.forms().into_iter().flat_map(calls).collect()
            }
            Scope::Domain(pattern) => vec![Call::Fetch(format!("https://{}/", pattern.text()))],
            Scope::Name(name) if self.tool == "Agent" => vec![Call::Agent(name.clone())],
            Scope::Name(name) => vec![Call::Skill(name.clone())],
            Scope::NameStart(start) => vec![Call::Skill(format!("{start}*"))],
            Scope::Other(_) => Vec::new(),
        }
    }

    /// One pattern for each tool that a name, which may hold `*`, stands for.
    pub fn patterns_of_tool(name: &str) -> Vec<Call> {
        if name.starts_with(MCP) || !name.contains('*') {
            return vec![Call::parse(name)];
        }
        let tools = VOCABULARY.tools.iter().map(|tool| tool.name).chain(["mcp__*__*"]);
        tools.filter(|tool| wildcard_matches(name, tool)).map(Call::parse).collect()
    }
}
