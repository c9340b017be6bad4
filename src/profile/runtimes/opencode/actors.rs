//! Who acts in an OpenCode session: the default agent, every agent, and each command and skill.

use super::launches;
use super::merged::{self, Agent, Mode};
use super::permissions::offered_tools;
use super::ruleset::{Ruleset, TopLevel};
use super::steps::{AgentSteps, Setup};
use crate::permission::{Answer, Because, Decision, Permissions, Place};
use crate::profile::layers::Layers;
use crate::profile::load_time;
use crate::profile::stoppage::stoppage;
use crate::profile::{Actor, ActorKind, Applied, Kind, Scene};
use crate::text::Span;
use std::collections::BTreeMap;
use std::sync::Arc;

pub fn actors(scene: &Scene) -> Vec<Actor> {
    let mut configs = merged::configs(scene);
    let stoppage = stoppage(configs.iter().copied());
    configs.retain(|file| file.loads == Some(true));
    let layers = Layers::of(configs.iter().copied());
    let mut defined = merged::agents(scene, &configs);
    let setup = Arc::new(Setup { stoppage, ..setup(scene, &layers, &defined) });
    let top_level = Arc::new(TopLevel::new(merged::top_level(&configs).into_rules()));
    defined.retain(|_, agent| agent.disabled_at.is_none());

    let default_name = default_agent(&layers, &defined);
    let mut agents = BTreeMap::new();
    for (name, agent) in defined {
        let rules = Ruleset::new(&name, top_level.clone(), agent.table.into_rules());
        let steps = AgentSteps { setup: setup.clone(), rules, is_subagent: agent.mode == Mode::Subagent };
        agents.insert(name.clone(), agent_actor(name, agent.place, steps));
    }
    let default = match default_name {
        Some(name) => agents[&name].clone(),
        None => without_default_agent(scene, &layers),
    };
    let mut others = commands_in_settings(&layers, &agents, &default);
    let loading = scene.files.iter().filter(|file| file.loads == Some(true));
    others.extend(loading.filter_map(|file| command_or_skill(file, &agents, &default)));

    let mut main = Actor { kind: ActorKind::Main, name: String::new(), place: None, ..default };
    main.permissions.launches = launches::of_settings(&layers, &configs);
    main.permissions.levels = launches::levels(&layers);
    std::iter::once(main).chain(agents.into_values()).chain(others).collect()
}

fn setup(scene: &Scene, layers: &Layers, agents: &BTreeMap<String, Agent>) -> Setup {
    let refusal = |agent: &Agent| Some(Decision::Deny.at(agent.disabled_at.as_ref()?, "the agent is switched off"));
    let servers = merged::servers(layers).into_iter().map(|server| (server.key.to_owned(), launches::refusal(server)));
    let depth = layers.get("subagent_depth").and_then(|depth| depth.node.number());
    Setup {
        project: scene.project.to_owned(),
        stoppage: None,
        agents: agents.iter().map(|(name, agent)| (name.clone(), refusal(agent))).collect(),
        servers: servers.collect(),
        is_complete: scene.sees_home,
        lets_subagents_nest: depth.is_some_and(|depth| depth >= 2.0),
    }
}

/// `default_agent`, or else `build`, or else the first agent that a user can choose.
fn default_agent(layers: &Layers, agents: &BTreeMap<String, Agent>) -> Option<String> {
    let can_be_chosen = |name: &&str| agents.get(*name).is_some_and(|agent| agent.mode != Mode::Subagent);
    let name = match layers.text("default_agent") {
        Some(name) => Some(name).filter(can_be_chosen),
        None => ["build", "plan"].into_iter().chain(agents.keys().map(String::as_str)).find(can_be_chosen),
    };
    name.map(str::to_owned)
}

fn without_default_agent(scene: &Scene, layers: &Layers) -> Actor {
    let decision = if scene.sees_home { Some(Decision::Deny) } else { None };
    let place = layers.get("default_agent").map(|entry| entry.place.clone());
    let because = Because { place, why: "the default agent is none that a user can choose here" };
    let setup = Setup { stoppage: Some(Answer { decision, because }), ..Setup::default() };
    let rules = Ruleset::new("", Arc::default(), Vec::new());
    let steps = AgentSteps { setup: Arc::new(setup), rules, is_subagent: false };
    Actor { tools: None, ..agent_actor(String::new(), None, steps) }
}

fn agent_actor(name: String, place: Option<Place>, steps: AgentSteps) -> Actor {
    let mut tools = offered_tools(&steps.rules);
    if !steps.can_start_agents() {
        tools.names.retain(|tool| tool != "task");
        if tools.holds("task") {
            tools.except.push("task".to_owned());
            tools.except.sort();
        }
    }
    Actor { kind: ActorKind::Agent, name, place, tools: Some(tools), permissions: Permissions::new(steps) }
}

fn command_or_skill(file: &Applied, agents: &BTreeMap<String, Actor>, default: &Actor) -> Option<Actor> {
    let place = file.place(Span::default());
    match file.profile.kind {
        Kind::Skill => Some(running_as(default, file.settings.text("name"), place)),
        Kind::Command => {
            let agent = file.settings.value("agent").texts().find_map(|name| agents.get(name));
            let mut command = running_as(agent.unwrap_or(default), &merged::name_of(file.settings, &file.path), place);
            command.permissions.launches = load_time::in_backticks(file.text, |span| file.place(span));
            Some(command)
        }
        _ => None,
    }
}

fn commands_in_settings(layers: &Layers, agents: &BTreeMap<String, Actor>, default: &Actor) -> Vec<Actor> {
    let mut commands = Vec::new();
    for entry in layers.under("command") {
        let agent = entry.inner.text("agent").and_then(|name| agents.get(name));
        let mut command = running_as(agent.unwrap_or(default), entry.key, entry.place.clone());
        if let Some(template) = entry.inner.get("template") {
            command.permissions.launches = load_time::in_backticks(&template.line(), |_| template.place.clone());
        }
        commands.push(command);
    }
    commands
}

/// Neither a command nor a skill has rules of its own.
fn running_as(agent: &Actor, name: &str, place: Place) -> Actor {
    Actor { kind: ActorKind::Skill, name: name.to_owned(), place: Some(place), ..agent.clone() }
}
