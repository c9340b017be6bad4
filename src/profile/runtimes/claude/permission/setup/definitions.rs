//! The agents, skills and commands of a session, under the names that calls use.

use crate::profile::{Applied, Kind, Owner, Scene};
use crate::text::path::{file_name, parent};
use std::collections::BTreeMap;

pub struct BuiltInAgent {
    pub name: &'static str,
    pub lacks: &'static [&'static str],
}

const CHANGING_TOOLS: &[&str] = &["Agent", "Edit", "NotebookEdit", "Write"];

pub const BUILT_IN_AGENTS: &[BuiltInAgent] = &[
    BuiltInAgent { name: "Explore", lacks: CHANGING_TOOLS },
    BuiltInAgent { name: "Plan", lacks: CHANGING_TOOLS },
    BuiltInAgent { name: "general-purpose", lacks: &[] },
];

#[derive(Clone, Copy)]
pub enum Agent<'a> {
    BuiltIn(&'static BuiltInAgent),
    Defined(&'a Applied<'a>),
}

pub struct Definitions<'a> {
    pub agents: BTreeMap<String, Agent<'a>>,
    /// Commands count as skills.
    pub skills: BTreeMap<String, &'a Applied<'a>>,
}

impl<'a> Definitions<'a> {
    /// Of two with one name, the one that is inserted later wins.
    pub fn of(scene: &'a Scene) -> Self {
        let built_in = BUILT_IN_AGENTS.iter().map(|agent| (agent.name.to_owned(), Agent::BuiltIn(agent)));
        let defined = scene.loading(Kind::Agent).map(|file| (name_of(file), Agent::Defined(file)));
        let mut skills: Vec<_> = scene.loading(Kind::Command).chain(scene.loading(Kind::Skill)).collect();
        skills.sort_by_key(|file| (file.profile.kind == Kind::Skill, file.owner == Owner::User));
        Self {
            agents: built_in.chain(defined).collect(),
            skills: skills.into_iter().map(|file| (name_of(file), file)).collect(),
        }
    }

    /// The `agent` setting may leave out the plugin's name.
    pub fn main_agent(&self, name: &str) -> Option<Agent<'a>> {
        let is_meant = |full: &str| full.rsplit(':').next() == Some(name);
        let of_a_plugin = || self.agents.iter().find(|(full, _)| is_meant(full)).map(|(_, agent)| agent);
        self.agents.get(name).or_else(of_a_plugin).copied()
    }
}

fn name_of(file: &Applied) -> String {
    let path = &*file.path;
    let below_folder = file.settings.placement.part_of(path);
    let subfolders = parent(below_folder).split_terminator('/');
    let mut parts = Vec::new();
    if let Owner::Plugin { name, .. } = file.owner {
        parts.push(name);
    }
    match file.profile.kind {
        Kind::Skill => parts.push(file_name(parent(path))),
        Kind::Command => parts.extend(subfolders.chain([file_name(path).trim_end_matches(".md")])),
        _ if parts.is_empty() => parts.push(file.settings.text("name")),
        _ => parts.extend(subfolders.chain([file.settings.text("name")])),
    }
    parts.join(":")
}
