//! The open Agent Skills specification, and the keys that runtimes' skills share.

use super::prelude::*;
use crate::text::path::{file_name, parent};

static RUNTIME: Runtime = Runtime::generic("agent-skills", "A conforming runtime");
const SPECIFICATION: &Evidence = &Evidence::new(Basis::Documented, "https://agentskills.io/specification");

pub const SHARED_FOLDER: &[&str] = &[".agents/skills"];
pub const FLAT: Files = Files::Skills { nested: false, any_case: false };
pub const NESTED: Files = Files::Skills { nested: true, any_case: false };

pub const LICENSE: Key = note("license", "The skill's licence.");
pub const COMPATIBILITY: Key = note("compatibility", "What the skill needs from its environment.");
pub const METADATA: Key = note("metadata", "Any further data.");

pub const ALLOWED_TOOLS: Key = Key::new(
    "allowed-tools",
    Shape::Words(&Words::list_or(Split::CommasAndSpacesOutsideParentheses, Refers::Tools(PRE_APPROVAL))),
    "Pre-approves these tools while it runs. It never restricts: other tools stay available.",
)
.default(Fallback::Unset("nothing is pre-approved"))
.permission(Breadth::Granted)
.mistaken_as(synonyms::ALLOWED_TOOLS);

pub const PRE_APPROVAL: ToolList = ToolList {
    purpose: Purpose::PreApprove,
    patterns: Patterns::Honoured { except: &[] },
    star: Star::Nothing,
    allows_wildcard: |_| true,
};

pub const MANUAL_ONLY: Key =
    Key::new("disable-model-invocation", BOOL, "Hides it from the model, so only the user starts it.")
        .default(Fallback::Bool(false))
        .permission(Breadth::When(false))
        .mistaken_as(synonyms::MANUAL_ONLY)
        .translations(&[
            Translation::new("model-invocation", "false", "true"),
            Translation::new("model-invocable", "false", "true"),
            Translation::new("model-invocation", "true", "false"),
            Translation::new("model-invocable", "true", "false"),
        ]);

pub static SKILL: Profile = Profile {
    locations: &[Location::home(SHARED_FOLDER, NESTED)],
    dialect: Dialect {
        bom: Bom::SometimesHides(&Evidence::new(Basis::Observed, "Gemini CLI 0.61.0 and Codex 0.177.3")),
        null_is_absent: true,
        ..Dialect::STRICT
    },
    keys: &[
        NAME.shape(Shape::Scalar).required(),
        DESCRIPTION.shape(NON_EMPTY_TEXT).required(),
        LICENSE,
        COMPATIBILITY,
        METADATA,
        ALLOWED_TOOLS,
        MANUAL_ONLY.shape(Shape::Bool(Booleans::Loose)).evidence(&Evidence::new(
            Basis::Observed,
            "not in the specification; Claude Code, Copilot and Antigravity honour it",
        )),
    ],
    needs_frontmatter: true,
    grants: |settings, path| grants(settings, path).with(departures(settings, path)),
    ..Profile::new("agent-skill", &RUNTIME, Kind::Skill, SPECIFICATION)
};

/// For any skill whose profile has the specification's keys.
pub fn grants(settings: &mut Settings, _path: &str) -> Grants {
    let is_manual = settings.value(MANUAL_ONLY.name).is_true();
    let activation = if is_manual { Activation::Manual } else { Activation::ByModel };
    Grants::activated(activation)
}

fn departures(settings: &Settings, path: &str) -> impl Iterator<Item = KeyMistake> + use<> {
    let outside = |key, why| KeyMistakeKind::OutsideSpecification.on(key, why);
    let length = |key| settings.text(key).chars().count();
    let (name, folder) = (settings.text("name"), file_name(parent(path)));
    let is_slug =
        name.split('-').all(|word| !word.is_empty() && word.chars().all(|c| c.is_lowercase() || c.is_numeric()));
    let name_fault = match name {
        "" => None,
        _ if length("name") > 64 => {
            Some(outside("name", "it is over 64 characters, so Copilot and Codex drop the skill"))
        }
        _ if !name.is_ascii() => Some(outside("name", "it is not ASCII, so Copilot drops the skill")),
        _ if !is_slug => {
            Some(outside("name", "it should be lower-case words joined by hyphens; runtimes load it anyway").info())
        }
        _ => outside("name", "it should equal the folder's name; runtimes load it anyway").info().when(name != folder),
    };
    let description = outside("description", "it is over 1,024 characters, so Copilot drops the skill");
    let compatibility = outside("compatibility", "it is over 500 characters; runtimes load it anyway").info();
    [name_fault, description.when(length("description") > 1024), compatibility.when(length("compatibility") > 500)]
        .into_iter()
        .flatten()
}
