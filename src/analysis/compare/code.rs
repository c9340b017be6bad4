//! Changes to code of the tree that runs unasked: the scripts of hooks, and plugins that are single files.

use super::cause::first_difference;
use super::sides::Sides;
use crate::analysis::unchecked;
use crate::model::{File, PluginFile, Session, Tree};
use crate::permission::change::NONE;
use crate::permission::{Change, Direction, LaunchKind, Matter, State};
use crate::profile::{ActorKind, Kind};
use crate::rules::change::wording::CHANGED;
use crate::rules::change::{Affected, Cause, PlanEntry};
use crate::text::path::file_name;
use std::collections::BTreeMap;
use std::sync::Arc;

const UNCHANGED: &str = "as it was";

/// `hooks` is the file of the head whose hook runs it.
pub fn script_entry(path: &str, hooks: &File, trees: Sides<&Tree>) -> Option<PlanEntry> {
    let texts = texts_at(path, trees);
    let change = Change::new(
        format!("script of a hook in {}", hooks.path),
        State::nowhere(if texts.before.is_some() { UNCHANGED } else { "missing" }),
        State::nowhere(if texts.after.is_some() { CHANGED } else { "deleted" }),
        Direction::Wider,
        Matter::Launch(LaunchKind::Script),
    );
    let session = Session::of(hooks, trees.after);
    let name = hooks.name().unwrap_or_default().to_owned();
    let kind = match hooks.kind() {
        Kind::Agent => ActorKind::Agent,
        Kind::Skill | Kind::Command => ActorKind::Skill,
        _ => ActorKind::Main,
    };
    let affected = Affected { runtime: session.runtime, project: session.project.to_owned(), kind, name };
    Some(PlanEntry::new(cause(path, texts)?, affected, change))
}

pub fn plugin_entries(trees: Sides<&Tree>) -> Vec<PlanEntry> {
    let on_either_side = trees.before.plugin_files().into_iter().chain(trees.after.plugin_files());
    let plugins: BTreeMap<&str, PluginFile> = on_either_side.map(|plugin| (plugin.path, plugin)).collect();
    plugins.values().filter_map(|plugin| plugin_entry(plugin, texts_at(plugin.path, trees))).collect()
}

fn plugin_entry(plugin: &PluginFile, texts: Sides<Option<&str>>) -> Option<PlanEntry> {
    let name = file_name(plugin.path);
    let launch = |before, after, direction| {
        let (before, after) = (State::nowhere(before), State::nowhere(after));
        Change::new(format!("plugin {name}"), before, after, direction, Matter::Launch(LaunchKind::Plugin))
    };
    let guard_events = plugin.runtime.plugin_files.as_ref()?.guard_events;
    let change = match (texts.before, texts.after) {
        (None, _) => launch(NONE, name, Direction::Wider),
        (Some(_), Some(_)) => launch(UNCHANGED, CHANGED, Direction::Wider),
        (Some(old), None) if guard_events.iter().any(|event| old.contains(event)) => Change::new(
            "guard of a plugin",
            State::nowhere(name),
            State::nowhere(NONE),
            Direction::Wider,
            Matter::Guard,
        ),
        (Some(_), None) => launch(name, NONE, Direction::Narrower),
    };
    let project = plugin.project.to_owned();
    let affected = Affected { runtime: plugin.runtime, project, kind: ActorKind::Main, name: String::new() };
    Some(PlanEntry::new(cause(plugin.path, texts)?, affected, change))
}

/// `None` for a side that has no such file. One whose text was not read counts as empty.
fn texts_at<'a>(path: &str, trees: Sides<&'a Tree>) -> Sides<Option<&'a str>> {
    let text_in = |tree: &'a Tree| match tree.companions.get(path) {
        Some(text) => Some(&**text),
        None if tree.listed().is_file(path) => Some(""),
        None => None,
    };
    Sides { before: text_in(trees.before), after: text_in(trees.after) }
}

/// `None` if the texts have the same lines.
fn cause(path: &str, texts: Sides<Option<&str>>) -> Option<Cause> {
    if let (Some(before), Some(after)) = (texts.before, texts.after)
        && before.lines().eq(after.lines())
    {
        return None;
    }
    let as_file = |text: &str| Arc::new(unchecked(path.to_owned(), text.to_owned()));
    let (before, after) = (texts.before.map(as_file), texts.after.map(as_file));
    let line = first_difference(Sides { before: before.as_ref(), after: after.as_ref() });
    Some(Cause { file: after.or(before.clone())?, before, line })
}
