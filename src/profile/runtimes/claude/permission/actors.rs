//! Makes the actors of a session: the main one, each agent, and each skill and command.

use super::super::tools::{self, MCP, VOCABULARY};
use super::decide::{Offer, Role, needed_by};
use super::nodes::{entry_at, listed, place_of};
use super::rule_set::RuleSet;
use super::setup::Setup;
use super::setup::definitions::{Agent, Definitions};
use super::setup::mode::{Mode, ModeInForce};
use super::setup::scopes::{Scopes, data_files};
use super::setup::servers;
use super::standing::hooks::{self, Hook};
use super::standing::{launches, levels};
use crate::permission::{Decision, Launch, Level, Permissions, Place, wildcard_matches};
use crate::profile::{Activation, Actor, ActorKind, Applied, Origin, Owner, Scene, ToolSet};
use crate::syntax::words::tool_and_pattern;
use crate::text::Span;
use crate::text::path::{file_name, parent};
use std::sync::Arc;

/// Each actor gets its own copy of the denied tools, so that list is cut.
const MOST_DENIED_TOOLS: usize = 100;

pub fn actors(scene: &Scene) -> Vec<Actor> {
    let scopes = Scopes::of(scene);
    let definitions = Definitions::of(scene);
    let setup = Arc::new(Setup::new(scene, &scopes, &definitions));
    let cast = Cast {
        main_agent: scopes.strongest("agent").and_then(|found| definitions.main_agent(found.node.string()?)),
        denied_tools: denied_tools(&setup),
        runs_hooks: scopes.says("disableAllHooks", "true").is_none(),
        runs_load_time: scopes.says("disableSkillShellExecution", "true").is_none(),
        definitions: &definitions,
        setup,
    };
    let mut actors = vec![cast.main(scene, &scopes)];
    actors.extend(definitions.agents.iter().map(|(name, agent)| cast.agent(name, *agent)));
    actors.extend(definitions.skills.iter().map(|(name, file)| cast.skill(name, file)));
    actors
}

/// What all actors of a session are made from.
struct Cast<'a> {
    setup: Arc<Setup>,
    definitions: &'a Definitions<'a>,
    /// The one that the `agent` setting names.
    main_agent: Option<Agent<'a>>,
    denied_tools: Vec<String>,
    runs_hooks: bool,
    runs_load_time: bool,
}

impl<'a> Cast<'a> {
    fn main(&self, scene: &'a Scene, scopes: &Scopes<'a>) -> Actor {
        let mut actor = self.actor(ActorKind::Main, "", self.main_role());
        let is_plugins = |file: &&Applied| matches!(file.owner, Owner::Plugin { .. });
        let of_plugins = data_files(scene).filter(is_plugins).filter(|file| file_name(&file.path) != "settings.json");
        for file in scopes.files().chain(of_plugins) {
            self.add_hooks(&mut actor, file);
        }
        if let Some(Agent::Defined(file)) = self.main_agent {
            self.add_guards(&mut actor, file);
        }
        let permissions = &mut actor.permissions;
        permissions.launches.extend(self.setup.servers.started.values().cloned());
        permissions.launches.extend(launches::of_settings(scopes));
        permissions.levels = levels::of_settings(scopes);
        actor
    }

    fn agent(&self, name: &str, agent: Agent<'a>) -> Actor {
        let mut actor = self.actor(ActorKind::Agent, name, self.subagent_role(Some(agent)));
        if let Agent::Defined(file) = agent {
            actor.place = Some(place_of_definition(file));
            actor.permissions.launches = own_servers(file);
            self.add_hooks(&mut actor, file);
        }
        actor
    }

    fn skill(&self, name: &str, file: &'a Applied<'a>) -> Actor {
        let forks = file.settings.text("context") == "fork";
        let agent_name = file.settings.value("agent").texts().next().unwrap_or("general-purpose");
        let agent = self.definitions.agents.get(agent_name).copied();
        let mut role = if forks { self.subagent_role(agent) } else { self.main_role() };
        role.own_rules = skill_rules(file);
        if forks && role.offer.listed_at.is_none() {
            role.offer.listed_at = place_of(file, "agent");
        }
        let mut actor = self.actor(ActorKind::Skill, name, role);
        actor.place = Some(place_of_definition(file));
        self.add_hooks(&mut actor, file);
        if forks && let Some(Agent::Defined(agent)) = agent {
            self.add_guards(&mut actor, agent);
        }
        if self.runs_load_time {
            actor.permissions.launches.extend(launches::at_load_time(file));
        }
        actor.permissions.levels.extend(limit_by_paths(file));
        actor
    }

    fn main_role(&self) -> Role {
        let mut offer = offer_of(self.main_agent);
        if let Some(Agent::Defined(file)) = self.main_agent {
            offer.delegates = delegates(file);
        }
        let mode = self.setup.modes.session.clone();
        Role { setup: self.setup.clone(), is_subagent: false, mode, offer, own_rules: RuleSet::default() }
    }

    /// A subagent that is not known gets every tool.
    fn subagent_role(&self, agent: Option<Agent>) -> Role {
        let requested = match agent {
            Some(Agent::Defined(file)) => requested_mode(file),
            _ => None,
        };
        let mode = self.setup.modes.of_subagent(requested.as_ref());
        Role {
            setup: self.setup.clone(),
            is_subagent: true,
            mode,
            offer: offer_of(agent),
            own_rules: RuleSet::default(),
        }
    }

    fn actor(&self, kind: ActorKind, name: &str, role: Role) -> Actor {
        let mut tools = role.offer.tools.clone();
        tools.names.retain(|name| !self.denied_tools.iter().any(|denied| wildcard_matches(denied, name)));
        for denied in &self.denied_tools {
            if tools.holds(denied) {
                tools.except.push(denied.clone());
            }
        }
        tools.except.sort();
        Actor { kind, name: name.to_owned(), place: None, tools: Some(tools), permissions: Permissions::new(role) }
    }

    fn hooks_of(&self, file: &Applied<'a>) -> Vec<Hook<'a>> {
        if self.runs_hooks { hooks::of(file) } else { Vec::new() }
    }

    fn add_hooks(&self, actor: &mut Actor, file: &Applied<'a>) {
        for hook in self.hooks_of(file) {
            actor.permissions.launches.push(hook.launch());
            actor.permissions.guards.extend(hook.guards());
        }
    }

    /// For an actor that runs as an agent. The launches stay with that agent.
    fn add_guards(&self, actor: &mut Actor, file: &Applied<'a>) {
        actor.permissions.guards.extend(self.hooks_of(file).iter().flat_map(Hook::guards));
    }
}

fn place_of_definition(file: &Applied) -> Place {
    place_of(file, "name").unwrap_or_else(|| file.place(Span::default()))
}

fn denied_tools(setup: &Setup) -> Vec<String> {
    let denials = setup.rules.list(Decision::Deny);
    let is_denied = |tool: &str| denials.on_whole(tool).is_some();
    let built_in = VOCABULARY.tools.iter().filter(|tool| tool.can_be_held()).map(|tool| tool.name);
    let built_in = built_in.filter(|tool| is_denied(tool) || needed_by(tool).is_some_and(is_denied));
    let of_servers = denials.whole_tools().filter_map(|name| match name {
        "*" => Some(tools::ALL_MCP),
        _ if name.starts_with(MCP) => Some(name),
        _ => None,
    });
    built_in.chain(of_servers).take(MOST_DENIED_TOOLS).map(str::to_owned).collect()
}

fn offer_of(agent: Option<Agent>) -> Offer {
    let mut offer = Offer { tools: ToolSet::everything(), ..Offer::default() };
    match agent {
        None => {}
        Some(Agent::BuiltIn(agent)) => offer.tools.except = agent.lacks.iter().map(|tool| (*tool).to_owned()).collect(),
        Some(Agent::Defined(file)) => {
            offer.tools = file.grants.tools.clone().unwrap_or(offer.tools);
            offer.listed_at = place_of(file, "tools");
            let removed = listed(file, "disallowedTools").into_iter();
            offer.removed = removed.filter_map(|(entry, place)| Some((tools::canonical(entry)?, place))).collect();
            offer.own_servers = own_servers(file).into_iter().map(|server| server.name).collect();
        }
    }
    offer
}

fn requested_mode(file: &Applied) -> Option<ModeInForce> {
    let mode = Mode::named(file.settings.text("permissionMode"))?;
    Some(ModeInForce { mode, place: place_of(file, "permissionMode") })
}

/// The servers that an agent's `mcpServers` defines, as opposed to those that it only names.
fn own_servers(file: &Applied) -> Vec<Launch> {
    if file.settings.value("mcpServers").items().is_empty() {
        return Vec::new();
    }
    let items = entry_at(file.entries, "mcpServers").map(|entry| entry.value.items()).unwrap_or_default();
    items.iter().flat_map(|item| item.entries()).filter_map(|entry| servers::launch(file, entry)).collect()
}

/// The agents in `tools: Agent(a, b)`. `None` if there is no such limit.
fn delegates(file: &Applied) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for entry in file.settings.value("tools").texts() {
        match tool_and_pattern(entry) {
            ("Agent" | "Task", Some(list)) => names.extend(list.split(',').map(|name| name.trim().to_owned())),
            ("*", _) => return None,
            _ => {}
        }
    }
    if names.is_empty() || names.iter().any(|name| name == "*") { None } else { Some(names) }
}

fn skill_rules(file: &Applied) -> RuleSet {
    let mut rules = RuleSet::default();
    // A malformed guard also cancels what the skill pre-approves.
    let has_broken_hooks = file.settings.get("hooks").is_some_and(|hooks| hooks.origin == Origin::Invalid);
    if !has_broken_hooks {
        for (entry, place) in listed(file, "allowed-tools") {
            rules.add(&with_folders(entry, file), Decision::Allow, place);
        }
    }
    for (entry, place) in listed(file, "disallowed-tools") {
        rules.add(entry, Decision::Deny, place);
    }
    rules
}

/// Fills in the folders that Claude Code substitutes, as paths from the root.
fn with_folders(entry: &str, file: &Applied) -> String {
    let entry = entry.replace("${CLAUDE_SKILL_DIR}", parent(&file.path)).replace("${CLAUDE_PROJECT_DIR}", ".");
    match file.owner {
        Owner::Plugin { folder: "", .. } => entry.replace("${CLAUDE_PLUGIN_ROOT}", "."),
        Owner::Plugin { folder, .. } => entry.replace("${CLAUDE_PLUGIN_ROOT}", folder),
        _ => entry,
    }
}

/// `paths` keeps a skill, and with it what that pre-approves, out of reach until a matching file is read.
fn limit_by_paths(file: &Applied) -> Option<Level> {
    let pre_approves = !file.settings.value("allowed-tools").items().is_empty();
    if !pre_approves || file.grants.activation != Some(Activation::OnMatch) {
        return None;
    }
    let shown = file.settings.value("paths").to_string();
    Some(Level { subject: "paths".to_owned(), rank: -1, shown, place: place_of(file, "paths")? })
}
