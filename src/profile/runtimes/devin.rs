//! Devin's command line. Not run.

use super::agent_skill::{self, COMPATIBILITY, LICENSE, METADATA};
use super::prelude::*;

static RUNTIME: Runtime = Runtime::new("devin", "Devin");
const DOCUMENTED: &Evidence =
    &Evidence::new(Basis::Documented, "https://docs.devin.ai/cli/extensibility/skills/creating-skills");

const PERMISSIONS: Record = Record::closed(
    &[
        Key::new("allow", STRINGS, "Calls that run without approval.").permission(Breadth::MoreEntries),
        Key::new("ask", STRINGS, "Calls that need approval.").permission(Breadth::FewerEntries),
        Key::new("deny", STRINGS, "Calls that are refused.").permission(Breadth::FewerEntries),
    ],
    Fact::UNKNOWN,
);

const TRIGGERS: Choices =
    Choices::exact(&[Choice::new("user", "`/name` starts it."), Choice::new("model", "The model may start it.")]);

pub static SKILL: Profile = Profile {
    locations: &[Location::home(&[".devin/skills"], agent_skill::NESTED)],
    keys: &[
        NAME.shape(Shape::Scalar).default(Fallback::FolderName),
        DESCRIPTION.shape(Shape::Scalar),
        note("argument-hint", "Is shown after its name."),
        model(&[]),
        Key::new("subagent", BOOL, "Runs it in a subagent.").default(Fallback::Bool(false)),
        Key::new("agent", Shape::Text, "The subagent's profile."),
        Key::new(
            "allowed-tools",
            Shape::Words(&Words::list_or(Split::CommasAndSpacesOutsideParentheses, Refers::Nothing)),
            "Tools that it uses without approval.",
        )
        .permission(Breadth::MoreEntries)
        .mistaken_as(synonyms::ALLOWED_TOOLS),
        Key::new("permissions", Shape::Record(&PERMISSIONS), "Rules that are added to the session's while it runs.")
            .permission(Breadth::Granted),
        Key::new("triggers", Shape::ListOf(&Shape::Choice(&TRIGGERS)), "Who may start it.")
            .default(Fallback::Unset("the user and the model"))
            .permission(Breadth::AllowList),
        LICENSE,
        COMPATIBILITY,
        METADATA,
    ],
    grants: |settings, _| {
        let triggers = settings.value("triggers");
        let is_for_the_model = !triggers.is_set() || triggers.texts().any(|trigger| trigger == "model");
        Grants::activated(if is_for_the_model { Activation::ByModel } else { Activation::Manual })
    },
    ..Profile::new("devin-skill", &RUNTIME, Kind::Skill, DOCUMENTED).unobserved()
};
