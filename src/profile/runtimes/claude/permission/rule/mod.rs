//! One rule of an `allow`, `ask` or `deny` list, such as `Bash(git push *)`.

mod command;
mod describe;
mod domain;
mod path;
#[cfg(test)]
mod tests;
mod types;
mod void;

pub use command::{CommandPattern, around_stray_colon};
pub use domain::host_of;
pub use path::{Base, PathPattern};
pub use types::{Rule, Scope};
pub use void::{Void, VoidKind};

use super::super::tools::{MCP, VOCABULARY};
use crate::permission::{Decision, wildcard_matches};
use crate::profile::Standing;
use crate::text::spelling::near_miss;
use domain::DomainPattern;

impl Rule {
    /// `decision` names the list that holds the rule, since the lists read some rules differently.
    pub fn parse(text: &str, decision: Decision) -> Result<Self, Void> {
        let (name, content) = split(text)?;
        let (tool, scope) = match content {
            None => (tool_name(name, decision)?, Scope::Whole),
            Some(_) if name.starts_with(MCP) => {
                let void = Void::malformed("a rule on an MCP tool cannot have parentheses");
                return Err(if content == Some("*") { void.instead(name.to_owned()) } else { void });
            }
            Some(content) => {
                if let Some(void) = stand_in(name, content) {
                    return Err(void);
                }
                let tool =
                    tool_name(name, decision).map_err(|void| void.respelt(|tool| format!("{tool}({content})")))?;
                let scope = scope(&tool, content, decision);
                (tool, scope.map_err(|void| void.respelt(|content| format!("{name}({content})")))?)
            }
        };
        Ok(Self { decision, tool, scope })
    }
}

fn split(text: &str) -> Result<(&str, Option<&str>), Void> {
    if text.trim().is_empty() {
        return Err(Void::malformed("it is empty"));
    }
    let Some((name, rest)) = text.split_once('(') else {
        if text.contains(')') {
            return Err(Void::malformed("its parentheses do not match"));
        }
        return Ok((text, None));
    };
    let Some(content) = rest.strip_suffix(')') else {
        let void = Void::malformed("it does not end with the closing parenthesis");
        return Err(if rest.contains(')') { void } else { void.instead(format!("{text})")) });
    };
    if name.is_empty() {
        return Err(Void::malformed("it names no tool"));
    }
    if content.is_empty() {
        return Err(Void::malformed("its parentheses are empty").instead(name.to_owned()));
    }
    Ok((name, Some(content)))
}

/// The name that calls are matched with, and a whole server as `mcp__server__*`.
fn tool_name(name: &str, decision: Decision) -> Result<String, Void> {
    let server = name.strip_prefix(MCP).map(|rest| rest.split("__").next().unwrap_or(rest));
    if name.contains('*') {
        if decision == Decision::Allow && server.is_none_or(|server| server.contains('*')) {
            return Err(Void::inert("in `allow`, a `*` in a tool's name works only after `mcp__server__`"));
        }
        let may_be_mcp = server.is_some() || name.starts_with('*') || MCP.starts_with(name.trim_end_matches('*'));
        if !may_be_mcp && !VOCABULARY.names().any(|tool| wildcard_matches(name, tool)) {
            return Err(Void::unknown_tool("no tool has such a name"));
        }
        return Ok(name.to_owned());
    }
    if let Some(server) = server {
        let is_whole_server = name.len() == MCP.len() + server.len();
        return Ok(if is_whole_server { format!("{name}__*") } else { name.to_owned() });
    }
    if let Some(tool) = VOCABULARY.resolve(name).next() {
        if tool.standing == Standing::Retired {
            return Err(Void::unknown_tool("this tool no longer exists"));
        }
        return Ok(tool.name.to_owned());
    }
    let void = if name.starts_with(char::is_lowercase) && !name.contains('_') {
        Void::malformed("a tool's name starts with a capital letter")
    } else {
        Void::unknown_tool("no tool has this name")
    };
    let meant = VOCABULARY.names().find(|tool| tool.eq_ignore_ascii_case(name.trim()));
    match meant.or_else(|| near_miss(name, VOCABULARY.names())) {
        Some(tool) => Err(void.instead(tool.to_owned())),
        None => Err(void),
    }
}

/// A rule that people write in place of one that works.
fn stand_in(name: &str, content: &str) -> Option<Void> {
    if content == "*" {
        return None;
    }
    let (why, meant) = match name {
        "Write" | "MultiEdit" | "NotebookEdit" => ("only `Edit(path)` rules apply to changes of a file", "Edit"),
        "Glob" | "Grep" => ("only `Read(path)` rules apply to searches in a path", "Read"),
        "SlashCommand" => ("commands count as skills", "Skill"),
        _ => return None,
    };
    Some(Void::inert(why).instead(format!("{meant}({content})")))
}

fn scope(tool: &str, written: &str, decision: Decision) -> Result<Scope, Void> {
    let content = written.replace("\\(", "(").replace("\\)", ")");
    match tool {
        "Read" | "Edit" | "Write" if content == "*" && decision == Decision::Allow => Ok(Scope::Inside),
        _ if content == "*" => Ok(Scope::Whole),
        "Bash" => CommandPattern::parse(&content, decision).map(Scope::Command),
        "Read" | "Edit" => PathPattern::parse(&content, decision).map(Scope::Path),
        "WebFetch" => DomainPattern::parse(&content).map(Scope::Domain),
        "Agent" | "Skill" if decision == Decision::Ask => {
            Err(Void::inert("an ask rule works only on the whole tool, not on one agent or skill"))
        }
        "Agent" => agent_scope(content),
        "Skill" => skill_scope(&content),
        _ => Ok(Scope::Other(content)),
    }
}

fn agent_scope(content: String) -> Result<Scope, Void> {
    let tests_a_field = content.split_once(':').is_some_and(|(field, _)| matches!(field, "model" | "isolation"));
    if tests_a_field {
        return Ok(Scope::Other(content));
    }
    if content.contains(['*', ',']) {
        return Err(Void::inert("a rule names one agent exactly, with no `*` and no list"));
    }
    Ok(Scope::Name(content))
}

fn skill_scope(content: &str) -> Result<Scope, Void> {
    let name = content.strip_prefix('/').unwrap_or(content);
    if let Some(start) = name.strip_suffix(" *").or_else(|| name.strip_suffix(":*")) {
        return Ok(Scope::NameStart(start.to_owned()));
    }
    if !name.contains('*') {
        return Ok(Scope::Name(name.to_owned()));
    }
    let void = Void::inert("a `*` works only at the end, after a space or a colon");
    match name.strip_suffix('*') {
        Some(start) if !start.contains('*') => Err(void.instead(format!("{start}:*"))),
        _ => Err(void),
    }
}
