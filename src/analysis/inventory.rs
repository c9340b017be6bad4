//! What each main session and each agent of a tree may do, with the settings merged.

use super::summary::Summary;
use crate::model::{File, Roster, Session, Tree};
use crate::permission::{Call, Decision, Launch, Place, instances};
use crate::profile::{Abilities, Kind, Runtime};
use rustc_hash::FxHashMap;

/// One runtime's main session in one project.
pub struct Overview {
    pub runtime: &'static Runtime,
    pub project: String,
    pub abilities: Abilities,
    /// The patterns of calls that the tree's settings let run unasked.
    pub unasked: Vec<(Call, Place)>,
    /// What starts by itself.
    pub launches: Vec<Launch>,
}

#[derive(Default)]
pub struct Inventory<'a> {
    pub sessions: Vec<Overview>,
    agents: FxHashMap<&'a str, Abilities>,
}

impl<'a> Inventory<'a> {
    /// `files` are the ones to report on.
    pub fn new(tree: &'a Tree, files: &[&'a File]) -> Self {
        let mut inventory = Self::default();
        let mut agents: FxHashMap<(&str, &str), Vec<&File>> = FxHashMap::default();
        for &file in files.iter().filter(|file| file.kind() == Kind::Agent && file.effective().loads == Some(true)) {
            let session = Session::of(file, tree);
            agents.entry((session.runtime.id, session.project)).or_default().push(file);
        }
        for session in tree.sessions() {
            let agents = agents.remove(&(session.runtime.id, session.project)).unwrap_or_default();
            // Without settings, an agent's own keys are all that there is to say.
            if !session.has_settings() && agents.iter().all(|file| file.effective().grants.approval.is_some()) {
                inventory.sessions.extend(Overview::new(&session, &session.roster_with_all(&[])));
                continue;
            }
            let roster = session.roster_with_all(&agents);
            inventory.sessions.extend(Overview::new(&session, &roster));
            for file in agents {
                let abilities = roster.defined_by(file).map(|actor| roster.abilities(actor, Some(file)));
                inventory.agents.insert(&file.path, abilities.unwrap_or_else(|| session.abilities(file)));
            }
        }
        inventory
    }

    /// As the file's own runtime applies it.
    pub fn abilities(&self, file: &File) -> Abilities {
        let merged = self.agents.get(file.path.as_str()).cloned();
        merged.unwrap_or_else(|| Abilities::as_written(&file.effective().grants))
    }

    /// Under the reader that permits most.
    pub fn summary<'f>(&self, file: &'f File) -> Summary<'f> {
        Summary::widest(file, self.abilities(file))
    }
}

impl Overview {
    /// `None` where there is nothing to say of a main session.
    pub fn new(session: &Session, roster: &Roster) -> Option<Self> {
        let main = roster.main();
        let is_known = session.runtime.actors.is_some() || session.has_settings();
        if !session.runtime.is_product || !is_known {
            return None;
        }
        let mut patterns = main.permissions.steps.shared_patterns();
        // A rule is told by the widest of its patterns.
        patterns.sort_by_key(|pattern| !pattern.input().contains('*'));
        let mut by_rule = std::collections::BTreeMap::new();
        for pattern in patterns {
            let Some(candidate) = instances([&pattern]).into_iter().next() else { continue };
            let answer = main.permissions.decide(&candidate.call);
            if let (Some(Decision::Allow), Some(rule)) = (answer.decision, answer.because.place) {
                by_rule.entry(rule).or_insert(pattern);
            }
        }
        let unasked = by_rule.into_iter().map(|(rule, pattern)| (pattern, rule)).collect();
        Some(Self {
            runtime: session.runtime,
            project: session.project.to_owned(),
            abilities: roster.abilities(main, None),
            unasked,
            launches: main.permissions.launches.clone(),
        })
    }
}
