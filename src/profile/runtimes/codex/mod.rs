//! Codex.

mod actors;
mod agent;
mod config;
mod context;
mod hooks;
mod prefix_rule;
mod review;
mod review_rules;
mod rules;
mod sandbox;
mod standing;
mod steps;
#[cfg(test)]
mod tests;

pub use agent::AGENT;
pub use config::CONFIG;
pub use hooks::HOOKS_FILE;
pub use rules::RULES;

use super::agent_skill::{self, ALLOWED_TOOLS, COMPATIBILITY, LICENSE, MANUAL_ONLY, METADATA};
use super::prelude::*;

const OBSERVED: &Evidence = &Evidence::new(Basis::Observed, "Codex 0.177.3");
const SOURCE: &Evidence = &Evidence::new(Basis::Source, "@openai/codex 0.177.3");

static RUNTIME: Runtime = Runtime {
    plain_files: &[PlainFile::own("AGENTS.md"), PlainFile::own("AGENTS.override.md")],
    declaring_settings: &[agent::DECLARATIONS],
    loading: &context::LOADING,
    in_home: &[
        ".codex/config.toml",
        ".codex/AGENTS.md",
        ".codex/AGENTS.override.md",
        ".codex/agents",
        ".codex/rules",
        ".codex/hooks.json",
    ],
    actors: Some(actors::actors),
    interactive: "`codex exec` exits on an error in a rules file, where an interactive start carries on without rules.",
    ..Runtime::new("codex", "Codex")
};

const SKILL_NAME: Shape =
    Shape::Custom("text of at most 64 characters", |node| text_if(node, |name| name.chars().count() <= 64));

pub static SKILL: Profile = Profile {
    locations: &[
        Location::home(&[".codex/skills"], agent_skill::NESTED),
        Location::shared(agent_skill::SHARED_FOLDER, agent_skill::NESTED),
    ],
    dialect: Dialect {
        bom: Bom::Hides(OBSERVED),
        allows_duplicate_keys: true,
        null_is_absent: true,
        repair: Repair::Rewrite(QUOTE_COLONS, None),
        ..Dialect::STRICT
    },
    keys: &[
        NAME.shape(SKILL_NAME).default(Fallback::FolderName).on_invalid(OBSERVED.shows(Outcome::Dropped)),
        DESCRIPTION.shape(NON_EMPTY_TEXT).required(),
        MANUAL_ONLY.unsupported("the skill is still listed to the model"),
        ALLOWED_TOOLS.advisory().evidence(&Evidence::NONE),
        LICENSE,
        COMPATIBILITY,
        METADATA,
    ],
    needs_frontmatter: true,
    grants: agent_skill::grants,
    ..Profile::new("codex-skill", &RUNTIME, Kind::Skill, OBSERVED)
};
