//! Cursor. Not run.

mod settings;

pub use settings::{CLI, HOOKS, MCP};

use super::agent_skill::{self, ALLOWED_TOOLS, COMPATIBILITY, LICENSE, MANUAL_ONLY, METADATA};
use super::prelude::*;
use crate::syntax::rewrite::Rewrite;

const RULES: &Evidence = &Evidence::new(Basis::Documented, "https://cursor.com/docs/rules");
const SKILLS: &Evidence = &Evidence::new(Basis::Documented, "https://cursor.com/docs/skills");
const SUBAGENTS: &Evidence = &Evidence::new(Basis::Documented, "https://cursor.com/docs/context/subagents");

static RUNTIME: Runtime = Runtime {
    plain_files: &[PlainFile::own(".cursorrules"), PlainFile::borrowed("AGENTS.md")],
    ..Runtime::new("cursor", "Cursor")
};

/// `globs: *.ts` is the vendor's own form. Quotes may become part of the pattern, so none are ever added.
const BARE_GLOBS: Rewrite = Rewrite {
    quotes: |key, value| key == "globs" && !value.starts_with(['"', '\'']) && !is_list(value),
    ..QUOTE_STARS
};

fn is_list(value: &str) -> bool {
    crate::syntax::yaml::parse(value, &|at| at).is_ok_and(|node| node.list().is_some())
}

pub static RULE: Profile = Profile {
    locations: &[Location::home(&[".cursor/rules"], Files::Nested(&[".mdc"]))],
    dialect: Dialect { bare_values: Some(BARE_GLOBS), ..Dialect::UNKNOWN },
    keys: &[
        DESCRIPTION.shape(Shape::Scalar),
        Key::new(
            "globs",
            Shape::Words(&Words::list_or(Split::CommasOutsideBraces, Refers::Globs(GlobStyle::RootedOrName))),
            "The files that it applies to: bare and comma-separated, without quotes.",
        )
        .role(Role::Scope)
        .mistaken_as(synonyms::GLOBS),
        Key::new("alwaysApply", BOOL, "Applies it to every chat, whatever `globs` says.")
            .default(Fallback::Bool(false))
            .on_invalid(Evidence::new(Basis::Reported, "stbenjam/skillsaw").shows(Outcome::Ignored))
            .role(Role::Scope)
            .translations(&[
                Translation::new("trigger", "always_on", "true"),
                Translation::new("inclusion", "always", "true"),
            ]),
    ],
    grants: rule_grants,
    ..Profile::new("cursor-rule", &RUNTIME, Kind::Rule, RULES).unobserved()
};

fn rule_grants(settings: &mut Settings, _path: &str) -> Grants {
    let globs = settings.value("globs");
    let is_scoped = globs.texts().next().is_some();
    if settings.value("alwaysApply").is_true() {
        let ignored =
            AlwaysApplies.on("globs", "`alwaysApply: true` ignores them").remedy(Remedy::Set("alwaysApply", "false"));
        let is_narrow = is_scoped && !matches_everything(globs) && globs.texts().all(|glob| glob != "*");
        Grants::activated(Activation::Always).with(ignored.info().when(is_narrow))
    } else if is_scoped {
        Grants::on_match(GlobStyle::RootedOrName, globs.texts())
    } else if settings.text("description").trim().is_empty() {
        Grants::activated(Activation::Manual)
    } else {
        Grants::activated(Activation::ByModel)
    }
}

pub static SKILL: Profile = Profile {
    locations: &[Location::home(&[".cursor/skills"], agent_skill::NESTED)],
    dialect: Dialect { bare_values: Some(QUOTE_STARS), ..Dialect::UNKNOWN },
    keys: &[
        NAME.shape(Shape::Scalar).required(),
        DESCRIPTION.shape(NON_EMPTY_TEXT).required(),
        Key::new(
            "paths",
            Shape::Words(&Words::list_or(Split::CommasOutsideBraces, Refers::Globs(GlobStyle::RootedOrName))),
            "It is offered only while a matching file is in use.",
        )
        .default(Fallback::Unset("it is always offered"))
        .evidence(&Evidence::new(Basis::Reported, "dyoshikawa/rulesync cursor-skill.ts"))
        .role(Role::Scope),
        MANUAL_ONLY.shape(Shape::Bool(Booleans::Loose)),
        ALLOWED_TOOLS.evidence(&Evidence::new(Basis::Inferred, "https://agentskills.io/specification")),
        LICENSE,
        COMPATIBILITY,
        METADATA,
    ],
    needs_frontmatter: true,
    grants: skill_grants,
    ..Profile::new("cursor-skill", &RUNTIME, Kind::Skill, SKILLS)
};

fn skill_grants(settings: &mut Settings, path: &str) -> Grants {
    let mut grants = agent_skill::grants(settings, path);
    let paths = settings.value("paths");
    if grants.activation == Some(Activation::ByModel) && paths.texts().next().is_some() {
        let scoped = Grants::on_match(GlobStyle::RootedOrName, paths.texts());
        (grants.activation, grants.globs) = (scoped.activation, scoped.globs);
    }
    grants
}

pub static AGENT: Profile = Profile {
    locations: &[
        Location::home(&[".cursor/agents"], Files::MARKDOWN),
        Location::common(&[".codex/agents"], Files::MARKDOWN),
        Location::shared(&[".claude/agents"], Files::MARKDOWN),
    ],
    keys: &[
        NAME.default(Fallback::FileName),
        DESCRIPTION,
        model(&["inherit", "fast"]),
        Key::new("readonly", BOOL, "Takes away its write access. It is the only restriction: there is no tool list.")
            .default(Fallback::Bool(false))
            .permission(Breadth::When(false)),
        Key::new("is_background", BOOL, "Runs it in the background.")
            .default(Fallback::Bool(false))
            .mistaken_as(synonyms::BACKGROUND),
    ],
    marks: &["readonly", "is_background"],
    grants: |settings, _| {
        let writes = !settings.value("readonly").is_true();
        // Whether a read-only agent keeps its shell is not documented.
        let shell = if writes { Some(true) } else { None };
        let capabilities =
            Capabilities { read: Some(true), write: Some(writes), shell, mcp: Some(true), ..Capabilities::default() };
        Grants { capabilities: Some(capabilities), approval: Some(Approval::Inherited), ..Grants::default() }
    },
    ..Profile::new("cursor-agent", &RUNTIME, Kind::Agent, SUBAGENTS).unobserved()
};
