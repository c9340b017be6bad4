//! Who acts in a session, with settings, agent and parent merged.

use super::Session;
use super::members::Group;
use crate::effective::Effective;
use crate::model::File;
use crate::permission::{Answer, Call, Decision};
use crate::profile::{Actor, ActorKind, Applied, Kind, Mistake, Owner, Review, Scene};
use crate::text::path::parent;
use std::sync::Arc;

/// Trying every agent for every other would be quadratic.
const TRIED_DELEGATES: usize = 64;

/// The actors of one session.
pub struct Roster {
    /// The main session comes first.
    pub actors: Vec<Actor>,
}

/// An agent that another can start, and that gets a wider answer than that other.
pub struct Delegate<'a> {
    pub agent: &'a Actor,
    pub answer: &'a Answer,
}

impl<'a> Session<'a> {
    /// Every actor. It takes time in proportion to the session's files.
    pub fn roster(&self) -> Roster {
        let groups = self.groups();
        let members = groups.iter().flat_map(|group| group.settings.iter().chain(&group.others));
        self.roster_of(members.map(|member| member.0.as_ref()))
    }

    /// The actors that the settings and one file make, which is enough to say what that file may do itself.
    pub fn roster_with(&self, file: &'a File) -> Roster {
        let groups = self.groups();
        let settings = groups.iter().flat_map(|group| &group.settings).map(|member| member.0.as_ref());
        self.roster_of(settings.filter(|other| other.path != file.path).chain([file]))
    }

    /// What a file's profile finds in it, beside the settings of the user, the project and its own plugin.
    pub fn review(&self, file: &'a File, review: Review) -> Vec<Mistake> {
        let groups = self.groups();
        let settings = groups.iter().flat_map(|group| &group.settings).map(|member| member.0.as_ref());
        let is_near = |other: &&File| other.claim.plugin.is_none() || other.claim.plugin == file.claim.plugin;
        let others = settings.filter(is_near).filter(|other| other.path != file.path);
        let Some(own) = self.applied(file) else { return Vec::new() };
        self.in_scene(others.chain([file]), |scene| review(&own, scene))
    }

    /// The user's own files come first.
    pub(super) fn groups(&self) -> Vec<&'a Group> {
        let home = self.tree.home.iter().flat_map(|home| home.members.groups(HOME, self.runtime));
        home.chain(self.tree.members.groups(self.project, self.runtime)).collect()
    }

    fn roster_of(&self, files: impl Iterator<Item = &'a File>) -> Roster {
        Roster { actors: self.in_scene(files, |scene| scene.actors(self.runtime)) }
    }

    fn in_scene<T>(&self, files: impl Iterator<Item = &'a File>, ask: impl FnOnce(&Scene) -> T) -> T {
        let tree = self.tree;
        let mut files: Vec<Applied> = files.filter_map(|file| self.applied(file)).collect();
        files.sort_by(|a, b| (a.owner, &a.path).cmp(&(b.owner, &b.path)));
        let scene = Scene {
            project: self.project,
            files,
            sees_home: tree.home.is_some(),
            exists: &|path| Some(tree.paths()?.exists(path)),
            text_of: &|path| tree.companions.get(path).map(Arc::as_ref),
        };
        ask(&scene)
    }

    fn applied(&self, file: &'a File) -> Option<Applied<'a>> {
        let mut readings = std::iter::once(file.effective()).chain(&file.head.readers);
        let reading: &Effective = readings.find(|reading| reading.profile.runtime.id == self.runtime.id)?;
        if reading.profile.kind == Kind::Rule {
            return None;
        }
        let owner = match &file.claim.plugin {
            _ if is_in_home(&file.path) => Owner::User,
            Some(plugin) => Owner::Plugin { name: &plugin.name, folder: &plugin.folder },
            None => Owner::Project,
        };
        Some(Applied { owner, ..reading.applied(&file.path, &file.text, &file.head.meant) })
    }
}

/// The folder under which the user's own files are known.
const HOME: &str = "~";

fn is_in_home(path: &str) -> bool {
    crate::text::path::below(parent(path), HOME).is_some() || parent(path) == HOME
}

impl Roster {
    pub fn main(&self) -> &Actor {
        &self.actors[0]
    }

    /// The main session and each agent.
    pub fn callers(&self) -> impl Iterator<Item = &Actor> {
        self.actors.iter().filter(|actor| actor.kind != ActorKind::Skill)
    }
}

/// The callers of a roster with their answers to one call, widest first.
pub struct Answers<'a>(pub Vec<(&'a Actor, Answer)>);

impl<'a> Answers<'a> {
    pub fn new(roster: &'a Roster, call: &Call) -> Self {
        let mut all: Vec<_> = roster.callers().map(|actor| (actor, actor.permissions.decide(call))).collect();
        all.sort_by_key(|(_, answer)| std::cmp::Reverse(answer.breadth()));
        Self(all)
    }

    /// The agents that `actor` can start and that get a wider answer than its `own`, widest first.
    pub fn through<'b>(&'b self, actor: &'b Actor, own: &'b Answer) -> impl Iterator<Item = Delegate<'b>> {
        let wider = self.0.iter().take_while(|(_, answer)| answer.breadth() > own.breadth());
        let agents = wider.filter(|(other, _)| other.kind == ActorKind::Agent);
        // An actor that is refused the first few has no such tool, or a list that its own rules spell out.
        let listed: Vec<Call> = actor.permissions.steps.own_patterns();
        let names_any = listed.iter().any(|pattern| matches!(pattern, Call::Agent(name) if name != "*"));
        let tried = if names_any { usize::MAX } else { TRIED_DELEGATES };
        agents.take(tried).filter_map(|(agent, answer)| {
            let start = actor.permissions.decide(&Call::Agent(agent.name.clone()));
            if start.decision == Some(Decision::Deny) { None } else { Some(Delegate { agent, answer }) }
        })
    }
}
