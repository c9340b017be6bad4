//! The actors of one session, and what can be asked of them.

use crate::model::File;
use crate::permission::{Answer, Call, Decision};
use crate::profile::{Abilities, Actor, ActorKind, Runtime, telling_commands};
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// Trying every agent for every other would be quadratic.
const TRIED_DELEGATES: usize = 64;

pub struct Roster {
    pub runtime: &'static Runtime,
    /// The main session comes first.
    pub actors: Vec<Actor>,
    by_path: OnceLock<FxHashMap<Arc<str>, usize>>,
    by_name: OnceLock<FxHashMap<(ActorKind, String), usize>>,
    commands: OnceLock<Vec<Call>>,
}

impl Roster {
    pub(super) fn new(runtime: &'static Runtime, actors: Vec<Actor>) -> Self {
        Self { runtime, actors, by_path: OnceLock::new(), by_name: OnceLock::new(), commands: OnceLock::new() }
    }

    pub fn main(&self) -> &Actor {
        &self.actors[0]
    }

    /// The main session and each agent.
    pub fn callers(&self) -> impl Iterator<Item = &Actor> {
        self.actors.iter().filter(|actor| actor.kind != ActorKind::Skill)
    }

    pub fn named(&self, kind: ActorKind, name: &str) -> Option<&Actor> {
        let positions = self.by_name.get_or_init(|| {
            self.actors
                .iter()
                .enumerate()
                .map(|(position, actor)| ((actor.kind, actor.name.clone()), position))
                .collect()
        });
        Some(&self.actors[*positions.get(&(kind, name.to_owned()))?])
    }

    /// The actor that a file defines, unless another file has taken its name.
    pub fn defined_by(&self, file: &File) -> Option<&Actor> {
        let positions = self.by_path.get_or_init(|| {
            let actors = self.actors.iter().enumerate();
            actors.filter_map(|(position, actor)| Some((actor.place.as_ref()?.path.clone(), position))).collect()
        });
        Some(&self.actors[*positions.get(file.path.as_str())?])
    }

    /// What an actor may do, at a glance. `file` defines it, if any does.
    pub fn abilities(&self, actor: &Actor, file: Option<&File>) -> Abilities {
        let commands = self.commands.get_or_init(|| telling_commands(self.main()));
        match file.and_then(|file| file.reading_by(self.runtime)) {
            Some(reading) if actor.kind == ActorKind::Skill => Abilities::as_written(&reading.grants),
            Some(reading) => Abilities::of(actor, &reading.grants, reading.profile.vocabulary, commands),
            None => Abilities::of(actor, &Default::default(), None, commands),
        }
    }
}

/// The callers of a roster with their answers to one call, widest first.
pub struct Answers<'a>(pub Vec<(&'a Actor, Answer)>);

/// An agent that another can start, and that gets a wider answer than that other.
pub struct Delegate<'a> {
    pub agent: &'a Actor,
    pub answer: &'a Answer,
}

impl<'a> Answers<'a> {
    pub fn new(roster: &'a Roster, call: &Call) -> Self {
        let mut all: Vec<_> = roster.callers().map(|actor| (actor, actor.permissions.decide(call))).collect();
        all.sort_by_key(|(_, answer)| std::cmp::Reverse(answer.breadth()));
        Self(all)
    }

    /// The agents that `actor` can start and that get a wider answer than its `own`, widest first.
    pub fn through<'b>(&'b self, actor: &'b Actor, own: &'b Answer) -> impl Iterator<Item = Delegate<'b>> {
        let wider = self.0.iter().take_while(|(_, answer)| answer.breadth() > own.breadth());
        let agents = wider.filter(|(other, _)| other.kind == ActorKind::Agent).take(delegates_worth_trying(actor));
        agents.filter(|(agent, _)| can_start(actor, agent)).map(|(agent, answer)| Delegate { agent, answer })
    }
}

pub fn can_start(actor: &Actor, agent: &Actor) -> bool {
    actor.permissions.decide(&Call::Agent(agent.name.clone())).decision != Some(Decision::Deny)
}

/// An agent that is refused the first few has no such tool, unless its own rules name whom it may start.
pub fn delegates_worth_trying(actor: &Actor) -> usize {
    let is_named = |pattern: &Call| matches!(pattern, Call::Agent(name) if name != "*");
    let has_a_list = actor.kind == ActorKind::Main || actor.permissions.steps.own_patterns().iter().any(is_named);
    if has_a_list { usize::MAX } else { TRIED_DELEGATES }
}
