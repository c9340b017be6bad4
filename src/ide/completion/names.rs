//! The tools, servers, agents and skills that an entry of a list can name.

use super::item::{Completion, CompletionKind};
use crate::ide::View;
use crate::ide::names::kind_called_by;
use crate::model::Session;
use crate::permission::LaunchKind;
use crate::profile::{Kind, PROFILES, Patterns, Refers, Vocabulary};
use crate::syntax::amend::flow_item;
use crate::text::{Span, line_around};

/// More names than this are narrowed down by what is typed.
pub const MAX_NAMES: usize = 500;

pub fn entries(view: View, refers: &Refers, word: Span) -> Vec<Completion> {
    if let Some(tool) = enclosing_tool(&view.file.text, word) {
        // Inside `Bash(...)` the words are a command's.
        return kind_called_by(tool).map(|kind| defined(view, kind, word)).unwrap_or_default();
    }
    match *refers {
        Refers::Tools(list) => {
            let mut offered = tools(view, word);
            if list.patterns != Patterns::Unsupported {
                offered.extend(server_tools(view, word));
            }
            offered
        }
        Refers::Rules(_) => {
            let mut offered = tools(view, word);
            offered.extend(server_tools(view, word));
            offered.extend(calls(view, word));
            offered
        }
        Refers::Servers => {
            let offer = |name: &String| Completion::new(CompletionKind::Name, name, word).detail("MCP server");
            servers(view).iter().map(offer).collect()
        }
        Refers::Named { kind, built_in, .. } => {
            let built_in = built_in.iter().filter(|name| **name != "*");
            let built_in = built_in.map(|name| Completion::new(CompletionKind::Name, name, word).detail("built in"));
            built_in.chain(defined(view, kind, word)).collect()
        }
        _ => Vec::new(),
    }
}

/// The `Agent` of `Agent(rev`.
fn enclosing_tool(text: &str, word: Span) -> Option<&str> {
    let typed = &text[line_around(text, word.start).start..word.start];
    let (before, inside) = typed.rsplit_once('(')?;
    if inside.contains(')') {
        return None;
    }
    before.rsplit(|c: char| !c.is_alphanumeric()).next()
}

/// A settings file has no tools of its own, so it goes by its runtime's agents.
pub fn vocabulary_of(view: View) -> Option<&'static Vocabulary> {
    let profile = view.file.profile();
    let mut of_runtime = PROFILES.iter().filter(|other| other.runtime.id == profile.runtime.id);
    profile.vocabulary.or_else(|| of_runtime.find_map(|other| other.vocabulary))
}

fn tools(view: View, word: Span) -> Vec<Completion> {
    let Some(vocabulary) = vocabulary_of(view) else { return Vec::new() };
    // Where a runtime's documented names are aliases, they are the lower-case ones.
    let aliases = vocabulary.aliases.iter().map(|(alias, _)| *alias);
    let mut names: Vec<&str> = aliases.filter(|alias| alias.bytes().all(|byte| byte.is_ascii_lowercase())).collect();
    for tool in vocabulary.tools {
        if !names.contains(&tool.name) {
            names.push(tool.name);
        }
    }
    let offer = |name: &str, detail: &str| Completion::new(CompletionKind::Tool, name, word).detail(detail);
    let mut offered = Vec::new();
    for name in names {
        if let Some(tool) = vocabulary.resolve(name).find(|tool| tool.can_be_held()) {
            offered.push(offer(name, tool.job.describe()));
        }
    }
    offered.extend(view.policy.accepted.tools.iter().map(|name| offer(name, "from the configuration")));
    offered
}

fn servers(view: View) -> Vec<String> {
    let roster = Session::of(view.file, view.tree).roster_with(view.file);
    let launches = roster.actors.iter().flat_map(|actor| &actor.permissions.launches);
    let launched = launches.filter(|launch| launch.kind == LaunchKind::Server);
    let mut names: Vec<String> = launched.map(|launch| launch.name.clone()).collect();
    names.sort();
    names.dedup();
    names
}

/// `mcp__server__*` for each of the tree's servers, if the runtime spells their tools so.
fn server_tools(view: View, word: Span) -> Vec<Completion> {
    let is_understood = |name: &String| vocabulary_of(view).is_some_and(|vocabulary| (vocabulary.is_external)(name));
    let names = servers(view).into_iter().map(|server| format!("mcp__{server}__*")).filter(is_understood);
    names.map(|name| Completion::new(CompletionKind::Tool, &name, word).detail("every tool of the server")).collect()
}

/// `Agent(name)` and `Skill(name)` for the tree's own, if the runtime has those tools.
fn calls(view: View, word: Span) -> Vec<Completion> {
    let mut offered = Vec::new();
    for (tool, kind) in [("Agent", Kind::Agent), ("Skill", Kind::Skill)] {
        if !vocabulary_of(view).is_some_and(|vocabulary| vocabulary.knows(tool)) {
            continue;
        }
        for named in defined(view, kind, Span::at(word.start, 0)) {
            let call = format!("{tool}({})", named.label);
            offered.push(Completion::new(CompletionKind::Name, &call, word).detail(&named.detail));
        }
    }
    offered
}

/// The skills or agents that this file's session loads.
fn defined(view: View, kind: Kind, word: Span) -> Vec<Completion> {
    let session = Session::of(view.file, view.tree);
    let is_many = view.tree.names(kind).nth(MAX_NAMES).is_some();
    let typed = if is_many { word.of(&view.file.text) } else { "" };
    let names = view.tree.names(kind).filter(|name| name.starts_with(typed) && flow_item(name) == *name);
    let offer = |name: &str| {
        let definition = session.resolve_for(Some(view.file), kind, name)?.file;
        let label = match &definition.claim.plugin {
            Some(plugin) if view.file.claim.plugin.as_ref() != Some(plugin) => format!("{}:{name}", plugin.name),
            _ if definition.path == view.file.path && !definition.is_data() => return None,
            _ => name.to_owned(),
        };
        Some(Completion::new(CompletionKind::Name, &label, word).detail(&definition.path))
    };
    names.filter_map(offer).take(MAX_NAMES).collect()
}
