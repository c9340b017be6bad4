//! Compares actors: `permission::Comparer`, told which tools each side holds and who is there to be called.

use super::{Actor, ActorKind, Class, Job, Runtime, ToolSet, Vocabulary};
use crate::permission::{Call, Candidate, Change, Comparer, Direction, LaunchKind, Matter, Permissions, State};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The subject of a change starts so if a tool was gained or lost.
pub const TOOL: &str = "tool ";
/// The subject of a change from a list of tools to every tool, or back.
pub const EVERY_TOOL: &str = "tools";
/// The subject of the list of agents that an agent may start.
pub const DELEGATES: &str = "calls of Agent";
/// A few names stand for every agent or skill that no rule names.
const SAMPLE_NAMES: usize = 2;

/// Two casts of one runtime, each with its main session first.
pub struct Contrast<'a> {
    comparer: Arc<Comparer>,
    vocabulary: Option<&'static Vocabulary>,
    main_after: &'a Actor,
    /// That a new agent or skill can be called is no widening: what it can do is compared instead.
    lasting: FxHashMap<(ActorKind, &'a str), &'a Actor>,
    new_agents: FxHashSet<&'a str>,
    samples: Vec<Candidate>,
}

impl<'a> Contrast<'a> {
    pub fn new(runtime: &Runtime, before: &'a [Actor], after: &'a [Actor]) -> Self {
        Self::using(Arc::new(Comparer::new(&before[0].permissions, &after[0].permissions)), runtime, before, after)
    }

    /// `comparer` has to know the patterns of both main sessions.
    pub fn using(comparer: Arc<Comparer>, runtime: &Runtime, before: &'a [Actor], after: &'a [Actor]) -> Self {
        let earlier: FxHashSet<_> = before.iter().map(Actor::identity).collect();
        let lasting: Vec<_> = after.iter().filter(|actor| earlier.contains(&actor.identity())).collect();
        let new_agents =
            after.iter().filter(|actor| actor.kind == ActorKind::Agent && !earlier.contains(&actor.identity()));
        let sample = |kind: ActorKind, call: fn(String) -> Call| {
            let names = lasting.iter().filter(move |actor| actor.kind == kind).take(SAMPLE_NAMES);
            names
                .map(move |actor| call(actor.name.clone()))
                .map(|call| Candidate { subject: format!("calls of {}", call.tool()), call })
        };
        let samples = sample(ActorKind::Agent, Call::Agent).chain(sample(ActorKind::Skill, Call::Skill)).collect();
        let mut profiles = super::PROFILES.iter().filter(|profile| profile.runtime.id == runtime.id);
        Self {
            comparer,
            vocabulary: profiles.find_map(|profile| profile.vocabulary),
            main_after: &after[0],
            lasting: lasting.into_iter().map(|actor| (actor.identity(), actor)).collect(),
            new_agents: new_agents.map(|actor| actor.name.as_str()).collect(),
            samples,
        }
    }

    pub fn changes(&self, before: &Actor, after: &Actor) -> Vec<Change> {
        let tools = self.tool_candidates(before, after);
        let mut changes =
            self.comparer
                .compare(&before.permissions, &after.permissions, &tools, &self.samples, &|call| self.counts(call));
        changes.retain(|change| !self.is_the_callees_own(change) && !self.is_idle_limit(change, after));
        for change in &mut changes {
            change.tools.extend(change.subject.strip_prefix(TOOL).map(str::to_owned));
        }
        fold_calls(&mut changes);
        match (&before.tools, &after.tools) {
            (Some(old), Some(new)) if old.all != new.all => fold_every_tool(changes, new),
            _ => changes,
        }
    }

    /// Whether a list of delegates only gains a new agent, or goes together with the tool itself.
    fn is_idle_limit(&self, change: &Change, after: &Actor) -> bool {
        match change.matter {
            _ if change.subject != DELEGATES => false,
            Matter::Entry => self.new_agents.contains(change.after.shown.as_str()),
            Matter::Level => after.tools.as_ref().is_some_and(|tools| !tools.holds("Agent")),
            _ => false,
        }
    }

    /// Whether a skill can be started differently because of its own keys, which are compared for themselves.
    fn is_the_callees_own(&self, change: &Change) -> bool {
        let Some(Call::Skill(name)) = change.call() else { return false };
        let Some(skill) = self.lasting.get(&(ActorKind::Skill, name)).and_then(|skill| skill.place.as_ref()) else {
            return false;
        };
        [&change.before.place, &change.after.place].into_iter().flatten().any(|place| place.path == skill.path)
    }

    /// Two runtimes share no tool names, keys or defaults, so only what the two files themselves decide is compared.
    pub fn across_runtimes(&self, before: &Actor, after: &Actor) -> Vec<Change> {
        let bare = |actor: &Actor| Actor {
            tools: None,
            permissions: Permissions { key_levels: Vec::new(), ..actor.permissions.clone() },
            ..actor.clone()
        };
        let is_own = |state: &State, actor: &Actor| {
            state.place.as_ref().zip(actor.place.as_ref()).is_some_and(|(a, b)| a.path == b.path)
        };
        let mut changes = self.changes(&bare(before), &bare(after));
        changes.retain(|change| match change.call() {
            None => true,
            Some(Call::Tool(_) | Call::Skill(_)) => false,
            Some(_) if change.before.shown == "deny" => is_own(&change.before, before),
            Some(_) => change.after.shown == "allow" && change.witness().is_some() && is_own(&change.after, after),
        });
        changes
    }

    /// What a new agent or skill can do that the main session cannot.
    pub fn beyond_main(&self, actor: &Actor, runtime: &Runtime) -> Vec<Change> {
        let mut main = self.main_after.clone();
        main.permissions = Permissions { launches: Vec::new(), guards: Vec::new(), ..main.permissions };
        main.permissions.levels.retain(|level| actor.permissions.levels.iter().any(|own| own.subject == level.subject));
        // Where the runtime's steps are known, they say what the keys come to.
        main.permissions.key_levels =
            if runtime.actors.is_some() { actor.permissions.key_levels.clone() } else { Vec::new() };
        let mut changes = self.changes(&main, actor);
        changes.retain(|change| change.direction == Direction::Wider);
        changes
    }

    fn counts(&self, call: &Call) -> bool {
        match call {
            Call::Agent(name) => name == "*" || self.lasting.contains_key(&(ActorKind::Agent, name)),
            Call::Skill(name) => name == "*" || self.lasting.contains_key(&(ActorKind::Skill, name)),
            _ => true,
        }
    }

    /// One call of each tool that only one side holds.
    fn tool_candidates(&self, before: &Actor, after: &Actor) -> Vec<Candidate> {
        let (Some(old), Some(new)) = (&before.tools, &after.tools) else { return Vec::new() };
        if old == new {
            return Vec::new();
        }
        let known = self.vocabulary.into_iter().flat_map(|vocabulary| vocabulary.tools);
        let classed = known.filter(|tool| tool.can_be_held() && tool.job.class().is_some()).map(|tool| tool.name);
        let mentioned = |set: &'_ ToolSet| set.names.iter().chain(&set.except).cloned().collect::<Vec<_>>();
        let names: BTreeSet<String> = classed.map(String::from).chain(mentioned(old)).chain(mentioned(new)).collect();
        let differing = names.iter().filter(|name| old.holds(name) != new.holds(name));
        let candidate =
            |name: &String| Candidate { subject: format!("{TOOL}{name}"), call: self.call_of(name, before, after) };
        let mut candidates: Vec<Candidate> = differing.map(candidate).collect();
        candidates.sort_by(|a, b| a.call.cmp(&b.call));
        candidates
    }

    /// The everyday call of a tool's job if the two sides differ on it, and otherwise the tool by name.
    fn call_of(&self, name: &str, before: &Actor, after: &Actor) -> Call {
        let by_name = match Call::parse(&name.replace('*', "xyz")) {
            call @ Call::Mcp { .. } => call,
            _ => Call::Tool(name.to_owned()),
        };
        let everyday = match self.job_of(name) {
            Some(Job::Delegate) => {
                let sample = self.samples.iter().find(|sample| matches!(sample.call, Call::Agent(_)));
                Some(sample.map_or(Call::Agent("*".into()), |sample| sample.call.clone()))
            }
            job => job.and_then(Job::sample_call),
        };
        let Some(everyday) = everyday else { return by_name };
        let breadth = |actor: &Actor| actor.permissions.decide(&everyday).breadth();
        if breadth(before) == breadth(after) { by_name } else { everyday }
    }

    fn job_of(&self, name: &str) -> Option<Job> {
        Some(self.vocabulary?.resolve(name).next()?.job)
    }

    /// A task list, another way to read for an agent that reads, and a skill that pre-approves reading.
    pub fn is_low_risk(&self, change: &Change, before: &Actor, after: &Actor) -> bool {
        let Some(call) = change.call() else { return false };
        if change.subject == EVERY_TOOL {
            return false;
        }
        let job = match (change.subject.strip_prefix(TOOL), call) {
            (Some(name), _) => self.job_of(name),
            (None, Call::Tool(name)) => self.job_of(name).or_else(|| job_anywhere(name)),
            (None, Call::Read(_)) if after.kind == ActorKind::Skill && change.before.shown != "deny" => return true,
            (None, _) => None,
        };
        let is_open = |call: Call| before.permissions.decide(&call).breadth() > 0;
        match job {
            Some(Job::Todo) => true,
            Some(job) if job.class() == Some(Class::Read) => {
                let searches = self.vocabulary.into_iter().flat_map(|known| known.tools);
                let mut readers = searches.filter(|tool| tool.job.class() == Some(Class::Read));
                let holds = |name: &str| before.tools.as_ref().is_some_and(|tools| tools.holds(name));
                is_open(Call::Read("xyz.txt".into()))
                    || is_open(Call::Shell("ls".into()))
                    || readers.any(|tool| holds(tool.name))
            }
            _ => false,
        }
    }
}

/// A skill of the open specification names the tools of whichever runtime its author uses.
fn job_anywhere(name: &str) -> Option<Job> {
    super::vocabularies().find_map(|vocabulary| Some(vocabulary.resolve(name).next()?.job))
}

/// Going from a list of tools to every tool, or back, is one change.
fn fold_every_tool(changes: Vec<Change>, now: &ToolSet) -> Vec<Change> {
    let direction = if now.all { Direction::Wider } else { Direction::Narrower };
    let goes_with_it = |change: &Change| {
        let is_of_an_unlisted_tool = matches!(change.call(), Some(Call::Mcp { .. } | Call::Skill(_)));
        let was_or_is_refused = change.before.shown == "deny" || change.after.shown == "deny";
        change.direction == direction
            && (change.subject.starts_with(TOOL) || is_of_an_unlisted_tool && was_or_is_refused)
    };
    let (together, mut apart): (Vec<Change>, Vec<Change>) = changes.into_iter().partition(goes_with_it);
    if let Some(first) = together.first() {
        let mut tools: Vec<String> = together.iter().flat_map(|change| change.tools.clone()).collect();
        tools.sort();
        apart.insert(0, Change { subject: EVERY_TOOL.into(), tools, ..first.clone() });
    }
    apart
}

/// The calls of a tool that was gained or lost go without saying, and so do those of a server that came or went.
fn fold_calls(changes: &mut Vec<Change>) {
    let is_tool = |change: &&Change| change.subject.starts_with(TOOL);
    let family = |call: &Call| if matches!(call, Call::Write(_)) { "Edit" } else { call.tool() };
    let whole_tools: Vec<_> =
        changes.iter().filter(is_tool).filter_map(|change| Some((family(change.call()?), change.direction))).collect();
    let tool_names: Vec<String> = changes.iter().flat_map(|change| change.tools.clone()).collect();
    let is_server = |change: &&Change| change.matter == Matter::Launch(LaunchKind::Server);
    let server_name = |change: &Change| change.subject.trim_start_matches("server ").replace(['.', ':'], "_");
    let servers: Vec<String> = changes.iter().filter(is_server).map(server_name).collect();
    changes.retain(|change| match change.call() {
        None => true,
        Some(Call::Mcp { server, .. }) if servers.iter().any(|name| server.replace('.', "_").ends_with(name)) => {
            change.after.shown == "allow" && change.after.place.is_some()
        }
        Some(_) if change.subject.starts_with(TOOL) => true,
        Some(Call::Tool(name)) => !tool_names.contains(name),
        Some(call) => {
            let is_refused_on_one_side = change.before.shown == "deny" || change.after.shown == "deny";
            !(is_refused_on_one_side && whole_tools.contains(&(family(call), change.direction)))
        }
    });
}
