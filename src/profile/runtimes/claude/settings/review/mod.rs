//! Valid values in Claude Code's JSON files that do not do what they say.

mod blocking;
mod hooks;
mod misplaced;
mod rules;
mod scripts;
mod servers;

use crate::profile::{Applied, Mistake, Scene};
use crate::syntax::node::Node;

pub fn settings(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let mut mistakes = misplaced::in_settings(file, scene);
    mistakes.extend(rules::check(file, scene));
    mistakes.extend(hooks::check(file, scene));
    mistakes.extend(scripts::of_helpers(file, scene));
    mistakes.extend(servers::switched_off(file));
    mistakes
}

pub fn plugin_hooks(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let mut mistakes = hooks::check(file, scene);
    mistakes.extend(misplaced::events(file));
    mistakes
}

pub fn manifest(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let mut mistakes = hooks::check(file, scene);
    mistakes.extend(servers::check(file.get("mcpServers").map(Node::entries).unwrap_or_default(), file, scene));
    mistakes
}

pub fn servers(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let listed = file.get("mcpServers").map_or(file.entries, Node::entries);
    let mut mistakes = servers::check(listed, file, scene);
    mistakes.extend(misplaced::servers(file));
    mistakes
}
