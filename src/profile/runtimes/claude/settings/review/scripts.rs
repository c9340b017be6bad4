//! The scripts that hooks, helpers and servers run.

use crate::finding::Fix;
use crate::profile::MistakeKind::MissingScript;
use crate::profile::runtimes::claude::HELPERS;
use crate::profile::scripts::{Bases, Script};
use crate::profile::{Applied, Mistake, Owner, Scene};
use crate::syntax::node::Node;
use crate::text::{Edit, code};

const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";

/// How a map's `command` is started.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// Through a shell, unless it has `args`.
    Hook,
    Server,
}

/// The scripts of a hook or server. In a plugin, relative paths are taken as meant: from the plugin's folder.
pub fn of(definition: &Node, start: Start, file: &Applied, project: &str) -> Vec<Script> {
    let Some(command) = definition.get("command").unwrap_or(definition).string() else { return Vec::new() };
    let (working, variable) = match file.owner {
        Owner::User => return Vec::new(),
        Owner::Project => (project, "CLAUDE_PROJECT_DIR"),
        Owner::Plugin { folder, .. } => (folder, PLUGIN_ROOT),
    };
    let bases = Bases { working: Some(working), variables: &[(variable, working)] };
    match definition.get("args") {
        None if start == Start::Hook => bases.scripts_in(command),
        _ => Vec::from_iter(bases.script_of_server(definition)),
    }
}

/// `consequence` is a clause such as "the hook fails each time".
pub fn check(definition: &Node, start: Start, file: &Applied, scene: &Scene, consequence: &str) -> Option<Mistake> {
    for script in of(definition, start, file, scene.project) {
        let node = script.holder_in(definition);
        let is_relative = !script.written.starts_with('$');
        let Owner::Plugin { folder, .. } = file.owner else {
            if script.is_missing(scene) {
                return Some(script.missing(node.span, consequence, scene));
            }
            continue;
        };
        if !is_relative && script.is_missing(scene) {
            return Some(script.missing(node.span, consequence, scene));
        }
        // Servers at the root of a plugin's own repository may be meant for those who work on it.
        let may_serve_the_project =
            start == Start::Server && (folder == scene.project || definition.get("cwd").is_some());
        if is_relative && !may_serve_the_project && (scene.exists)(&script.path) == Some(true) {
            return Some(outside_the_plugin(&script, node, file.text, consequence));
        }
    }
    None
}

fn outside_the_plugin(script: &Script, node: &Node, text: &str, consequence: &str) -> Mistake {
    let written = &script.written;
    let message = format!("{} is looked for in the user's project, not in the plugin, so {consequence}", code(written));
    let anchored = format!("${{{PLUGIN_ROOT}}}/{}", written.trim_start_matches("./"));
    let edit = Edit::replace(node.span, node.span.of(text).replacen(written, &anchored, 1));
    MissingScript.at(node.span, message).fixes([Fix::guess(format!("Start it with `${{{PLUGIN_ROOT}}}`"), edit)])
}

pub fn of_helpers(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let failing = |key: &str| check(file.get(key)?, Start::Hook, file, scene, &format!("`{key}` fails each time"));
    HELPERS.iter().map(|path| path.trim_end_matches(".command")).filter_map(failing).collect()
}
