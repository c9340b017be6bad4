//! Who acts in a session of Gemini CLI, and what its files say together.

use super::paths::Paths;
use super::servers::{self, Server};
use super::steps::{ActorSteps, Setup, Subagent};
use super::{hooks, ranking, standing};
use crate::permission::{Answer, Because, Call, Permissions, Place};
use crate::profile::layers::{Layers, Switch};
use crate::profile::stoppage::stoppage;
use crate::profile::{Actor, ActorKind, Applied, Kind, Origin, Scene, ToolSet};
use crate::syntax::node::Node;
use crate::text::Span;
use std::collections::BTreeMap;
use std::sync::Arc;

/// With their tools. An empty list stands for all of the main session's.
const BUILT_IN_AGENTS: [(&str, &[&str]); 3] = [
    ("cli_help", &["get_internal_docs"]),
    ("codebase_investigator", &["glob", "grep_search", "list_directory", "read_file"]),
    ("generalist", &[]),
];

pub fn actors(scene: &Scene) -> Vec<Actor> {
    let mut files = scene.read_by("gemini-settings");
    let stoppage = stoppage(files.iter().copied());
    files.retain(|file| file.loads == Some(true));
    let settings = Layers::of(files.iter().copied());

    let mut agents: BTreeMap<&str, Definition> =
        BUILT_IN_AGENTS.map(|(name, tools)| (name, built_in(name, tools))).into();
    agents.extend(scene.loading(Kind::Agent).map(|file| (file.settings.text("name"), defined(file, &settings))));
    let extensions = scene.read_by("gemini-extension").into_iter().filter(|file| file.loads == Some(true));
    let definitions = servers::definitions(&extensions.chain(files.iter().copied()).collect::<Vec<_>>());
    let mut servers = BTreeMap::new();
    for (name, (file, entry)) in &definitions {
        let mut server = Server::new(file, entry, &servers::IN_SETTINGS, &settings);
        // An extension cannot trust its own server.
        if file.profile.id == "gemini-extension" {
            server.trusted_at = None;
        }
        servers.insert((*name).to_owned(), server);
    }
    let engine = ranking::engine(scene, &files, &settings, &servers);
    let setup = Arc::new(Setup {
        stoppage: stoppage.or_else(|| unknown_policies(scene, &settings)),
        paths: Paths::of(scene, &settings),
        agents: agents.keys().map(|name| (*name).to_owned()).collect(),
        switched_off: switched_off(&files, &settings),
        singled_out: engine.rules.iter().filter_map(|rule| rule.subagent.clone()).collect(),
        is_complete: scene.sees_home,
        answers: Default::default(),
        engine,
        servers,
    });

    let plain = Permissions::new(ActorSteps { setup: setup.clone(), subagent: None });
    let mut main =
        Actor { kind: ActorKind::Main, name: String::new(), place: None, tools: None, permissions: plain.clone() };
    let started = definitions.iter().filter(|(name, _)| setup.servers[**name].blocked_at.is_none());
    main.permissions.launches = started.map(|(_, (file, entry))| standing::server(file, entry)).collect();
    standing::add_to_main(scene, &settings, &mut main.permissions);
    hooks::add_to_main(scene, &settings, &mut main.permissions);

    let mut actors = vec![main];
    let is_on = |agent: &Definition| !setup.switched_off.contains_key(&Call::Agent(agent.subagent.name.clone()));
    actors.extend(agents.into_values().filter(is_on).map(|agent| agent.into_actor(&setup)));
    for file in scene.loading(Kind::Skill).chain(scene.loading(Kind::Command)) {
        let (name, place) = (name_of(file), Some(file.place(Span::default())));
        actors.push(Actor { kind: ActorKind::Skill, name, place, tools: None, permissions: plain.clone() });
    }
    actors
}

struct Definition {
    subagent: Subagent,
    place: Option<Place>,
}

impl Definition {
    fn into_actor(self, setup: &Arc<Setup>) -> Actor {
        let (name, tools) = (self.subagent.name.clone(), self.subagent.tools.clone());
        let permissions = Permissions::new(ActorSteps { setup: setup.clone(), subagent: Some(self.subagent) });
        Actor {
            kind: ActorKind::Agent,
            name,
            place: self.place,
            tools: tools.map(|tools| offered(tools, setup)),
            permissions,
        }
    }
}

/// Without the tools that settings exclude.
fn offered(mut tools: ToolSet, setup: &Setup) -> ToolSet {
    for tool in &setup.engine.excluded {
        tools.names.retain(|name| name != tool);
        if tools.holds(tool) {
            tools.except.push(tool.clone());
        }
    }
    tools
}

fn built_in(name: &str, tools: &[&str]) -> Definition {
    let tools = match tools {
        [] => ToolSet { except: vec!["invoke_agent".into()], ..ToolSet::everything() },
        listed => ToolSet::of(listed.iter().copied()),
    };
    let subagent =
        Subagent { name: name.to_owned(), tools: Some(tools), tools_key: None, own_servers: BTreeMap::new() };
    Definition { subagent, place: None }
}

fn defined(file: &Applied, settings: &Layers) -> Definition {
    let list = file.settings.get("tools").filter(|tools| tools.origin == Origin::Written);
    let servers = file.get("mcp_servers").map(Node::entries).unwrap_or_default().iter();
    let subagent = Subagent {
        name: file.settings.text("name").to_owned(),
        tools: file.grants.tools.clone(),
        tools_key: list.and_then(|tools| tools.span).map(|span| file.place(span)),
        own_servers: servers.map(|it| (it.key.clone(), Server::new(file, it, &servers::IN_AGENTS, settings))).collect(),
    };
    Definition { subagent, place: Some(file.place(Span::default())) }
}

/// A command is called by its path, with `:` for `/`.
fn name_of(file: &Applied) -> String {
    if file.profile.kind == Kind::Skill {
        return file.settings.text("name").to_owned();
    }
    let below = file.settings.placement.part_of(&file.path);
    below.trim_end_matches(".toml").replace('/', ":")
}

fn switched_off(files: &[&Applied], settings: &Layers) -> BTreeMap<Call, Place> {
    let mut switches = BTreeMap::new();
    for agent in settings.under("agents.overrides") {
        let switch = agent.inner.set_to("enabled", Switch::Off);
        switches.extend(switch.map(|switch| (Call::Agent(agent.key.to_owned()), switch.place.clone())));
    }
    for (key, all) in
        [("experimental.enableAgents", Call::Agent("*".into())), ("skills.enabled", Call::Skill("*".into()))]
    {
        switches.extend(settings.set_to(key, Switch::Off).map(|switch| (all, switch.place.clone())));
    }
    for skill in files.iter().flat_map(|file| Layers::of([*file]).listed("skills.disabled")) {
        switches.insert(Call::Skill(skill.text.to_owned()), skill.place);
    }
    switches
}

fn unknown_policies(scene: &Scene, settings: &Layers) -> Option<Answer> {
    let policies = scene.read_by("gemini-policy");
    let too_large = policies.iter().find(|file| file.loads.is_none() && ranking::is_read(file, scene, settings));
    let place = ranking::unseen_policies(scene, settings).or_else(|| Some(too_large?.place(Span::default())))?;
    Some(Answer { decision: None, because: Because { place: Some(place), why: "these policies were not read" } })
}
