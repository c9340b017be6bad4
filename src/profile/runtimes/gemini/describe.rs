//! What Gemini CLI's rules match, in plain words.

use super::agent::VOCABULARY;
use super::ranking::{bracketed, decision_of, one_or_more, shell_by_any_name};
use super::rule::SHELL;
use crate::permission::Decision;
use crate::syntax::node::{Entry, Node};
use crate::text::{code, code_list};

/// An entry of `tools.allowed` or `tools.core`.
pub fn allowing_entry(entry: &str) -> Option<String> {
    let Some((tool, inside)) = bracketed(entry) else { return whole_tool(shell_by_any_name(entry)) };
    if shell_by_any_name(tool) != SHELL {
        return Some(format!("{} The brackets are ignored on this tool.", whole_tool(tool)?));
    }
    Some(format!("Matches {}. A command that no entry matches is refused, even `ls`.", commands_with(&[inside])))
}

/// An entry of `tools.exclude` or `tools.confirmationRequired`.
pub fn naming_entry(entry: &str) -> Option<String> {
    match bracketed(entry) {
        Some((tool, _)) if VOCABULARY.knows(tool) => Some("Matches nothing: this list takes only exact names.".into()),
        _ => whole_tool(entry),
    }
}

fn whole_tool(name: &str) -> Option<String> {
    match VOCABULARY.resolve(name).next() {
        Some(tool) => Some(format!("Matches every call of {}, and of no other tool.", code(tool.name))),
        None if VOCABULARY.knows(name) && name.ends_with('*') => {
            Some("Matches every tool of these MCP servers.".into())
        }
        None if VOCABULARY.knows(name) => Some("Matches every call of this one tool of an MCP server.".into()),
        None => None,
    }
}

fn commands_with(prefixes: &[&str]) -> String {
    format!(
        "a command that starts with {} and then ends or has a space. `*` is no wildcard, and a variable or an option \
         in front keeps it from matching",
        code_list(prefixes, "or")
    )
}

/// The `[[rule]]` around an offset.
pub fn rule_at(entries: &[Entry], offset: usize) -> Option<String> {
    let tables = entries.iter().find(|entry| entry.key == "rule")?.value.items();
    let table = tables.iter().find(|table| table.span.touches(offset))?;
    let texts = |key| one_or_more(table, key).into_iter().filter_map(Node::string).collect::<Vec<_>>();
    let verb = match decision_of(table)? {
        Decision::Allow => "Allows",
        Decision::Ask => "Asks before",
        Decision::Deny => "Refuses",
    };
    let tools = if texts("toolName") == ["*"] { "any tool".to_owned() } else { code_list(texts("toolName"), "or") };
    let prefixes = texts("commandPrefix");
    let calls = match (texts("commandRegex").first(), texts("argsPattern").first()) {
        _ if !prefixes.is_empty() => commands_with(&prefixes),
        (Some(regex), _) => format!("a command whose start matches {}, in which `^` never matches", code(regex)),
        (None, Some(regex)) => format!("a call of {tools} whose arguments, as JSON, hold a match of {}", code(regex)),
        (None, None) => format!("every call of {tools}"),
    };
    let mut sentences = format!("{verb} {calls}.");
    for (key, words) in [("mcpName", "on the server"), ("subagent", "to the agent"), ("modes", "in the mode")] {
        if !texts(key).is_empty() {
            sentences += &format!(" It applies only {words} {}.", code_list(texts(key), "or"));
        }
    }
    Some(sentences + " A matching rule of higher priority goes first.")
}
