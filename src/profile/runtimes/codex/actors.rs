//! Who acts in a Codex session, and what its files say together.

use super::agent::from_own_folder;
use super::prefix_rule::{PrefixRule, calls_of};
use super::sandbox::Sandbox;
use super::steps::{ActorSteps, ApprovalPolicy, Rules, Server, Setup, UNLESS_READ_ONLY};
use super::{hooks, standing};
use crate::permission::{Decision, Permissions, Place};
use crate::profile::layers::{Layered, Layers, Switch};
use crate::profile::stoppage::stoppage;
use crate::profile::{Actor, ActorKind, Applied, Kind, Scene};
use crate::syntax::starlark;
use crate::text::Span;
use crate::text::path::{join, parent};
use std::collections::BTreeMap;
use std::sync::Arc;

const BUILT_IN_AGENTS: [&str; 3] = ["default", "explorer", "worker"];

pub fn actors(scene: &Scene) -> Vec<Actor> {
    let configs = scene.read_by("codex-config");
    let config = Layers::of(configs.iter().copied().filter(|file| file.loads == Some(true)));

    let agents = definitions(scene, &config);
    let setup = Arc::new(Setup {
        stoppage: stoppage(configs.iter().copied()),
        rules: rules(scene),
        sandbox: Sandbox::of(&config),
        approval: approval(&config),
        servers: config.under("mcp_servers").iter().map(|entry| (entry.key.to_owned(), server(entry))).collect(),
        agents: agents.keys().map(|name| (*name).to_owned()).collect(),
        no_shell: switched_off(&config, "features.shell_tool"),
        no_agents: switched_off(&config, "agents.enabled").or_else(|| no_agents_for_this_model(&config)),
        no_web_search: place_of(&config, "web_search", "disabled"),
        is_complete: scene.sees_home,
        answers: Default::default(),
    });

    let plain = Permissions::new(ActorSteps { setup: setup.clone(), no_shell: None });
    let actor =
        |kind, name: &str, place| Actor { kind, name: name.into(), place, tools: None, permissions: plain.clone() };
    let mut main = actor(ActorKind::Main, "", None);
    standing::add_to_main(scene, &config, &setup.sandbox, &mut main.permissions);
    hooks::add_to_main(scene, &config, &mut main.permissions);
    let mut actors = vec![main];
    for (name, definition) in agents {
        actors.push(match definition {
            Definition::BuiltIn => actor(ActorKind::Agent, name, None),
            Definition::Entry(place) => actor(ActorKind::Agent, name, Some(place)),
            Definition::File(file) => Actor {
                permissions: agent_permissions(file, &setup),
                ..actor(ActorKind::Agent, name, Some(file.place(Span::default())))
            },
        });
    }
    let skill = |file: &Applied| actor(ActorKind::Skill, file.settings.text("name"), Some(file.place(Span::default())));
    actors.extend(scene.loading(Kind::Skill).map(skill));
    actors
}

enum Definition<'s, 'a> {
    BuiltIn,
    /// A table under `[agents]`.
    Entry(Place),
    File(&'s Applied<'a>),
}

/// By name. A file's own `name` wins over that of the table which points to it.
fn definitions<'s, 'a>(scene: &'s Scene<'a>, config: &Layers<'a>) -> BTreeMap<&'s str, Definition<'s, 'a>> {
    let mut agents: BTreeMap<&str, Definition> = BUILT_IN_AGENTS.map(|name| (name, Definition::BuiltIn)).into();
    let mut declared_names = BTreeMap::new();
    for table in config.under("agents").iter().filter(|entry| entry.node.map().is_some()) {
        agents.insert(table.key, Definition::Entry(table.place.clone()));
        declared_names.extend(file_of(table).map(|path| (path, table.key)));
    }
    let files = || scene.files.iter().filter(|file| file.profile.kind == Kind::Agent);
    for file in files().filter(|file| file.loads.is_some()) {
        if let Some(name) = declared_names.get(&*file.path) {
            agents.remove(name);
        }
    }
    for file in files().filter(|file| file.loads == Some(true)) {
        let declared_name = declared_names.get(&*file.path).copied();
        let name = file.settings.value("name").text().or(declared_name).unwrap_or(&file.path);
        agents.insert(name, Definition::File(file));
    }
    agents
}

fn file_of(table: &Layered) -> Option<String> {
    let written = table.inner.get("config_file")?;
    join(parent(&written.place.path), from_own_folder(written.node.string()?)?)
}

fn agent_permissions(file: &Applied, setup: &Arc<Setup>) -> Permissions {
    let keys = Layers::of([file]);
    let no_shell = keys.set_to("features.shell_tool", Switch::Off).map(|entry| entry.place.clone());
    let mut permissions = Permissions::new(ActorSteps { setup: setup.clone(), no_shell });
    permissions.levels = standing::ignored_requests(&keys);
    permissions
}

/// The deprecated `multi_agent = false` stopped this model, and not the default one.
fn no_agents_for_this_model(config: &Layers) -> Option<Place> {
    if config.text("model") == Some("gpt-5.5") { switched_off(config, "features.multi_agent") } else { None }
}

fn switched_off(config: &Layers, path: &str) -> Option<Place> {
    config.set_to(path, Switch::Off).map(|entry| entry.place.clone())
}

fn place_of(config: &Layers, path: &str, value: &str) -> Option<Place> {
    config.get(path).filter(|entry| entry.node.string() == Some(value)).map(|entry| entry.place.clone())
}

fn rules(scene: &Scene) -> Rules {
    let mut rules = Rules::default();
    for file in scene.read_by("codex-rules") {
        match file.loads {
            Some(false) => return Rules { dropped_by: Some(file.place(Span::default())), ..Rules::default() },
            None => rules.unknown_at = Some(file.place(Span::default())),
            Some(true) => {
                let calls = calls_of(file.entries, "prefix_rule").iter();
                rules.known.extend(calls.filter_map(|call| Some((PrefixRule::of(call)?, file.place(call.span)))));
                if let Some(statement) = calls_of(file.entries, starlark::OTHER).first() {
                    rules.unknown_at = Some(file.place(statement.span));
                }
            }
        }
    }
    rules
}

fn approval(config: &Layers) -> ApprovalPolicy {
    ApprovalPolicy {
        never: place_of(config, "approval_policy", "never"),
        not_for_rules: switched_off(config, "approval_policy.granular.rules"),
        not_for_sandbox: switched_off(config, "approval_policy.granular.sandbox_approval"),
    }
}

fn server(entry: &Layered) -> Server {
    let keys = &entry.inner;
    let mode = |mode: &Layered| match mode.node.string() {
        Some("approve") => Decision::Allow.at(&mode.place, "the tool is approved"),
        Some("prompt") => Decision::Ask.at(&mode.place, "the tool always needs approval"),
        _ => Decision::Ask.at(&mode.place, UNLESS_READ_ONLY),
    };
    let names = |list: &Layered| list.listed().iter().map(|tool| tool.text.to_owned()).collect();
    let own_mode = |tool: &Layered| Some((tool.key.to_owned(), mode(tool.inner.get("approval_mode")?)));
    Server {
        switched_off: switched_off(keys, "enabled"),
        enabled: keys.get("enabled_tools").map(|list| (list.place.clone(), names(list))),
        disabled: keys.listed("disabled_tools").into_iter().map(|tool| (tool.text.to_owned(), tool.place)).collect(),
        modes: keys.under("tools").iter().filter_map(own_mode).collect(),
        default_mode: keys.get("default_tools_approval_mode").map(mode),
    }
}
