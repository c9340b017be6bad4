//! Changes to code of the tree that runs unasked: the scripts of hooks, and plugins that are single files.

use super::cause::{of_texts, texts_at};
use super::sides::Sides;
use crate::model::{File, PluginFile, Tree};
use crate::permission::change::NONE;
use crate::permission::{Change, Direction, LaunchKind, Matter, State};
use crate::profile::ActorKind;
use crate::rules::change::wording::CHANGED;
use crate::rules::change::{Affected, PlanEntry};
use crate::text::path::file_name;
use std::collections::BTreeMap;

const UNCHANGED: &str = "as it was";

/// `hooks` is the file of the head whose hook or helper command runs it.
pub fn script_entry(path: &str, runner: LaunchKind, hooks: &File, trees: Sides<&Tree>) -> Option<PlanEntry> {
    let texts = texts_at(path, trees);
    let change = Change::new(
        format!("script of a {} in {}", runner.noun(), hooks.path),
        State::nowhere(if texts.before.is_some() { UNCHANGED } else { "missing" }),
        State::nowhere(if texts.after.is_some() { CHANGED } else { "deleted" }),
        Direction::Wider,
        Matter::Launch(LaunchKind::Script),
    );
    let affected = Affected::by_file(hooks, trees.after);
    Some(PlanEntry::new(of_texts(path, texts)?, affected, change))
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
    Some(PlanEntry::new(of_texts(plugin.path, texts)?, affected, change))
}
