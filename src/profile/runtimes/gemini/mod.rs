//! Gemini CLI.

mod actors;
mod agent;
mod command;
mod context;
mod describe;
mod engine;
mod heuristics;
mod hooks;
mod paths;
mod policy;
mod ranking;
mod review;
mod rule;
mod servers;
mod settings;
mod standing;
mod steps;
#[cfg(test)]
mod tests;

pub use agent::AGENT;
pub use command::COMMAND;
pub use hooks::EXTENSION_HOOKS;
pub use policy::POLICY;
pub use settings::{EXTENSION, SETTINGS};

use super::agent_skill::{self, ALLOWED_TOOLS, COMPATIBILITY, LICENSE, MANUAL_ONLY, METADATA};
use super::prelude::*;

const OBSERVED: &Evidence = &Evidence::new(Basis::Observed, "Gemini CLI 0.61.0");
const SOURCE: &Evidence = &Evidence::new(Basis::Source, "@google/gemini-cli-core 0.61.0");

static RUNTIME: Runtime = Runtime {
    manifests: &[Manifest { path: "gemini-extension.json", declares: |_, _| vec![Declared::Plugin(".".into())] }],
    plain_files: &[PlainFile::own("GEMINI.md")],
    loading: &context::LOADING,
    in_home: &[".gemini/settings.json", ".gemini/GEMINI.md", ".gemini/agents", ".gemini/policies"],
    actors: Some(actors::actors),
    companions: &[".geminiignore", ".gitignore"],
    interactive: "These are the answers of an interactive start. In a script, what needs approval is refused.",
    ..Runtime::new("gemini", "Gemini CLI")
};

const DIALECT: Dialect = Dialect {
    bom: Bom::Hides(OBSERVED),
    allows_space_after_opener: false,
    closer: Closer::LineStartOrEmptyBody,
    ..Dialect::STRICT
};

pub static SKILL: Profile = Profile {
    locations: &[
        Location::home(&[".gemini/skills"], agent_skill::FLAT),
        Location::plugin(&["skills"], agent_skill::FLAT),
        Location::shared(agent_skill::SHARED_FOLDER, agent_skill::FLAT),
    ],
    dialect: Dialect { allows_duplicate_keys: true, repair: Repair::Scan(&["name", "description"]), ..DIALECT },
    keys: &[
        NAME.shape(Shape::Scalar).required(),
        DESCRIPTION.shape(Shape::Scalar).required(),
        MANUAL_ONLY.unsupported("the model can still start the skill"),
        ALLOWED_TOOLS.unsupported("nothing is pre-approved; the user's policies decide").evidence(SOURCE),
        LICENSE,
        COMPATIBILITY,
        METADATA,
    ],
    needs_frontmatter: true,
    grants: agent_skill::grants,
    ..Profile::new("gemini-skill", &RUNTIME, Kind::Skill, OBSERVED)
};
