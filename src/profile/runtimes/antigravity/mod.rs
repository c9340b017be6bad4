//! Google Antigravity. Only its skill loader could be run; the rest was read from the loader that its SDK ships.

mod agent;
mod manifests;

pub use agent::AGENT;

use super::agent_skill::{self, ALLOWED_TOOLS, MANUAL_ONLY, METADATA};
use super::prelude::*;
use super::windsurf::{self, TRIGGER};

const SOURCE: &Evidence = &Evidence::new(Basis::Source, "google-antigravity SDK 0.1.22");
const OBSERVED: &Evidence = &Evidence::new(Basis::Observed, "google-antigravity SDK 0.1.22");
const RULES: &Evidence = &Evidence::new(Basis::Documented, "https://antigravity.google/docs/rules");
const CHANGELOG: &Evidence = &Evidence::new(Basis::Documented, "antigravity-cli CHANGELOG.md, 1.4.1");
const WORKFLOWS: &Evidence =
    &Evidence::new(Basis::Documented, "https://antigravity.google/docs/migration/workflows-to-skills");

const BOOLEAN: Shape = Shape::Bool(Booleans::Yaml11);
const RULE_LIMIT: SizeLimit = SizeLimit { max: 24_000, counts_bytes: true, counts_frontmatter: false, evidence: RULES };

static RUNTIME: Runtime = Runtime {
    manifests: manifests::ALL,
    plain_files: &[
        PlainFile { size_limit: Some(RULE_LIMIT), ..PlainFile::borrowed("AGENTS.md") },
        PlainFile { size_limit: Some(RULE_LIMIT), ..PlainFile::borrowed("GEMINI.md") },
    ],
    ..Runtime::new("antigravity", "Antigravity")
};

const DIALECT: Dialect = Dialect {
    bom: Bom::Hides(&Evidence::new(Basis::Inferred, "google-antigravity SDK 0.1.22")),
    allows_leading_blank_lines: true,
    allows_indented_fences: true,
    null_is_absent: true,
    repair: Repair::Rewrite(QUOTE_COLONS, None),
    ..Dialect::STRICT
};

pub static RULE: Profile = Profile {
    locations: &[
        Location::common(&[".agents/rules", ".agent/rules"], Files::Flat(&[".md"])),
        Location::home(&["_agents/rules", "_agent/rules", ".gemini/config/rules"], Files::Flat(&[".md"])),
        Location::plugin(&["rules"], Files::Flat(&[".md"])),
    ],
    dialect: Dialect { bare_values: Some(QUOTE_STARS), ..DIALECT },
    keys: &[
        TRIGGER.required(),
        DESCRIPTION,
        windsurf::GLOBS
            .shape(Shape::Words(&Words::string(Split::Commas, Refers::Globs(GlobStyle::RootedOrName))))
            .also("glob")
            .evidence(SOURCE)
            .on_invalid(SOURCE.shows(Outcome::Dropped)),
    ],
    on_unknown_key: SOURCE.shows(Outcome::Ignored),
    needs_frontmatter: true,
    size_limit: Some(RULE_LIMIT),
    grants: windsurf::grants,
    ..Profile::new("antigravity-rule", &RUNTIME, Kind::Rule, RULES)
};

const SKILLS: Files = Files::Skills { nested: false, any_case: true };

pub static SKILL: Profile = Profile {
    locations: &[
        Location::home(&[".agent/skills", "_agents/skills", "_agent/skills", ".gemini/config/skills"], SKILLS),
        Location::plugin(&["skills"], SKILLS),
        Location::shared(agent_skill::SHARED_FOLDER, SKILLS),
    ],
    dialect: Dialect { bom: Bom::Harmless, closer: Closer::Anywhere, repair: Repair::None, ..DIALECT },
    keys: &[
        NAME.shape(Shape::Scalar).default(Fallback::Text("SKILL")),
        DESCRIPTION.shape(Shape::Scalar),
        MANUAL_ONLY.shape(BOOLEAN),
        Key::new("disable-slash-command", BOOLEAN, "Keeps it out of the slash commands.")
            .default(Fallback::Bool(false))
            .evidence(SOURCE),
        METADATA,
        ALLOWED_TOOLS
            .unsupported("nothing is pre-approved; the user's allow list decides")
            .evidence(&Evidence::new(Basis::Reported, "public test notes on desktop 2.19.1")),
    ],
    on_invalid: OBSERVED.shows(Outcome::Dropped),
    needs_frontmatter: true,
    size_limit: Some(SizeLimit { max: 24 * 1024, evidence: CHANGELOG, ..RULE_LIMIT }),
    grants: agent_skill::grants,
    ..Profile::new("antigravity-skill", &RUNTIME, Kind::Skill, OBSERVED)
};

pub static WORKFLOW: Profile = Profile {
    locations: &[Location::home(&[".agents/workflows", ".agent/workflows"], Files::MARKDOWN)],
    keys: &[DESCRIPTION.caveat("workflows were due to be retired on 2026-11-01 in favour of skills")],
    grants: |_, _| Grants::activated(Activation::Manual),
    ..Profile::new("antigravity-workflow", &RUNTIME, Kind::Command, WORKFLOWS).unobserved()
};
