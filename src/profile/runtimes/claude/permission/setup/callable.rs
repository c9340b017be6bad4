//! The names by which the model can start an agent or a skill.

use super::super::nodes::place_of;
use super::definitions::Definitions;
use crate::permission::{Because, Call};
use crate::profile::{Activation, Applied, Kind, Owner};
use rustc_hash::{FxHashMap, FxHashSet};

/// Built in, but of no use to list as actors.
const MINOR_AGENTS: &[&str] = &["claude", "statusline-setup"];
const BUNDLED_SKILLS: &[&str] = &["code-review", "init", "review", "simplify"];
const BUNDLED_SKILLS_THAT_ASK: &[&str] = &["loop", "security-review"];

pub struct Callable {
    agents: FxHashSet<String>,
    agents_by_folded_name: FxHashMap<String, String>,
    /// Also under the `name` of their frontmatter.
    skills: FxHashMap<String, Skill>,
}

#[derive(Clone, Default)]
pub struct Skill {
    pub name: String,
    pub is_hidden: Option<Because>,
    pub needs_approval: Option<Because>,
}

impl Callable {
    pub fn of(definitions: &Definitions) -> Self {
        let agents = || MINOR_AGENTS.iter().map(|name| (*name).to_owned()).chain(definitions.agents.keys().cloned());
        let mut skills = FxHashMap::default();
        for name in BUNDLED_SKILLS.iter().chain(BUNDLED_SKILLS_THAT_ASK) {
            let mut skill = Skill { name: (*name).to_owned(), ..Skill::default() };
            if BUNDLED_SKILLS_THAT_ASK.contains(name) {
                skill.needs_approval = Some(Because { place: None, why: "this bundled skill needs approval" });
            }
            skills.insert(skill.name.clone(), skill);
        }
        for (name, file) in &definitions.skills {
            let skill = defined_skill(name, file);
            if file.profile.kind == Kind::Skill {
                skills.entry(second_name(file)).or_insert_with(|| skill.clone());
            }
            skills.insert(name.clone(), skill);
        }
        let agents_by_folded_name = agents().map(|name| (folded(&name), name)).collect();
        Self { agents: agents().collect(), agents_by_folded_name, skills }
    }

    /// A call may spell an agent's name in any case, and with other separators.
    pub fn agent(&self, called: &str) -> Option<&String> {
        self.agents.get(called).or_else(|| self.agents_by_folded_name.get(&folded(called)))
    }

    pub fn skill(&self, called: &str) -> Option<&Skill> {
        self.skills.get(called)
    }

    /// In the order of their names. A made-up name is refused whatever the rules, so only these show what a rule does.
    pub fn skills_starting_with(&self, start: &str) -> Vec<Call> {
        let mut names: Vec<&String> = self.skills.keys().filter(|name| name.starts_with(start)).collect();
        names.sort();
        names.into_iter().cloned().map(Call::Skill).collect()
    }

    /// One skill of each sort shows what a rule on the whole tool does.
    pub fn sample_skills() -> [Call; 2] {
        [BUNDLED_SKILLS[0], BUNDLED_SKILLS_THAT_ASK[0]].map(|name| Call::Skill(name.to_owned()))
    }
}

fn folded(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_'], "")
}

fn second_name(file: &Applied) -> String {
    let name = file.settings.text("name");
    match file.owner {
        Owner::Plugin { name: plugin, .. } => format!("{plugin}:{name}"),
        _ => name.to_owned(),
    }
}

fn defined_skill(name: &str, file: &Applied) -> Skill {
    let value = |key| file.settings.value(key);
    let because = |key, why| Some(Because { place: place_of(file, key), why });
    let mut skill = Skill { name: name.to_owned(), ..Skill::default() };
    if value("disable-model-invocation").is_true() {
        skill.is_hidden = because("disable-model-invocation", "only the user may start it");
    } else if file.grants.activation == Some(Activation::OnMatch) {
        skill.is_hidden = because("paths", "it cannot be called until a matching file has been read");
    }
    if let Some(key) = ["allowed-tools", "disallowed-tools"].into_iter().find(|key| !value(key).items().is_empty()) {
        skill.needs_approval = because(key, "a skill that changes permissions needs approval");
    } else if value("hooks").fields().iter().any(|event| event.value.is_set()) {
        skill.needs_approval = because("hooks", "a skill with hooks needs approval");
    }
    skill
}
