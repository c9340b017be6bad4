use super::super::agent_skill::{self, ALLOWED_TOOLS, COMPATIBILITY, LICENSE, MANUAL_ONLY, METADATA, PRE_APPROVAL};
use super::super::prelude::*;
use super::hooks::HOOKS;
use super::tools::{self, VOCABULARY};
use super::{DIALECT, EFFORT, MODEL, OBSERVED, PATHS, RUNTIME, SHELLS};

const DOCUMENTED: &Evidence = &Evidence::new(Basis::Documented, "https://code.claude.com/docs/en/skills");
const BOOLEAN: Shape = Shape::Bool(Booleans::Loose);
const FALSE: Fact<Outcome> = OBSERVED.shows(Outcome::ReadAsNothing);

const ALLOW: Words = tools::words(ToolList { patterns: Patterns::Honoured { except: &["Write"] }, ..PRE_APPROVAL });
const DENY: Words = tools::words(ToolList { purpose: Purpose::Deny, star: Star::Everything, ..PRE_APPROVAL });
const AGENT: Words = Words::string(
    Split::Never,
    Refers::Named {
        kind: Kind::Agent,
        built_in: &["Explore", "Plan", "general-purpose"],
        if_missing: "the fork gets every tool",
    },
);
const NO_FORK: &[&str] = &["none", "false", "default", "main", "current", "inherit"];
const CONTEXTS: Choices =
    Choices::exact(&[Choice::new("fork", "Runs in a subagent."), Choice::new("inline", "Runs in the conversation.")]);

const fn keys(name: Key, paths: Key) -> [Key; 20] {
    [
        name,
        DESCRIPTION.shape(Shape::Scalar).default(Fallback::Unset("the body's first line")).mistaken_as(&[]),
        Key::new("when_to_use", Shape::Scalar, "Is added to the description.").advisory(),
        ALLOWED_TOOLS.shape(Shape::Words(&ALLOW)),
        Key::new("disallowed-tools", Shape::Words(&DENY), "Calls of these tools are denied while it runs.")
            .also("disallowedTools")
            .default(Fallback::EmptyList)
            .permission(Breadth::Granted)
            .mistaken_as(synonyms::DENIED_TOOLS),
        MANUAL_ONLY.shape(BOOLEAN).on_invalid(FALSE),
        Key::new("user-invocable", BOOLEAN, "Whether `/name` starts it.")
            .default(Fallback::Bool(true))
            .on_invalid(FALSE)
            .rejects_null()
            .mistaken_as(synonyms::USER_INVOCABLE),
        MODEL,
        EFFORT,
        Key::new("context", Shape::Choice(&CONTEXTS), "Where it runs.").default(Fallback::Text("inline")).off(NO_FORK),
        Key::new("agent", Shape::Words(&AGENT), "The agent that a fork runs as.")
            .default(Fallback::Unset("a fork has every tool"))
            .permission(Breadth::Granted)
            .lax(&["general-purpose"])
            .mistaken_as(&["subagent-type", "agent-type"]),
        note("argument-hint", "Is shown after its name."),
        Key::new("arguments", Shape::Any, "Names for its arguments."),
        paths,
        HOOKS,
        Key::new("background", BOOLEAN, "Whether a fork runs in the background.")
            .default(Fallback::Bool(true))
            .evidence(DOCUMENTED),
        Key::new("shell", Shape::Choice(&SHELLS), "The shell for commands in its text.")
            .default(Fallback::Text("bash"))
            .evidence(DOCUMENTED),
        METADATA,
        LICENSE,
        COMPATIBILITY,
    ]
}

const EITHER_KIND: Profile = Profile {
    dialect: DIALECT,
    on_broken: OBSERVED.shows(Outcome::FieldsLost),
    vocabulary: Some(&VOCABULARY),
    expands_text: true,
    grants,
    ..Profile::new("claude-skill", &RUNTIME, Kind::Skill, OBSERVED)
};

const SKILL_NAME: Key = NAME.shape(Shape::Scalar).mistaken_as(&[]);

pub static SKILL: Profile = Profile {
    locations: &[
        Location::home(&[".claude/skills"], agent_skill::FLAT),
        Location::plugin(&["skills"], agent_skill::NESTED),
    ],
    keys: &keys(SKILL_NAME.default(Fallback::FolderName), PATHS),
    ..EITHER_KIND
};

pub static COMMAND: Profile = Profile {
    id: "claude-command",
    kind: Kind::Command,
    locations: &[
        Location::home(&[".claude/commands"], Files::MARKDOWN),
        Location::plugin(&["commands"], Files::MARKDOWN),
    ],
    keys: &keys(
        SKILL_NAME.default(Fallback::FileName).advisory(),
        PATHS.unsupported("a command is always available; only skills and rules have `paths`"),
    ),
    ..EITHER_KIND
};

fn grants(settings: &mut Settings, path: &str) -> Grants {
    let mut grants = agent_skill::grants(settings, path);
    let (agent, forks) = (settings.value("agent").texts().next(), settings.text("context") == "fork");
    let is_described = settings.value("description").is_set() || settings.value("when_to_use").is_set();
    let is_unlisted = settings.placement.in_plugin && !is_described;
    let is_manual = grants.activation == Some(Activation::Manual);
    if is_unlisted {
        grants.activation = Some(Activation::Manual);
    } else if !is_manual && let Some(scoped) = super::scoped(settings.value("paths")) {
        (grants.activation, grants.globs) = (scoped.activation, scoped.globs);
    }
    let unreachable = NeverApplies.on("user-invocable", "neither the user nor the model may start it");
    let unforked =
        NoEffect.on("agent", "it counts only with `context: fork`, so this runs inline with the caller's tools");
    // These are the runtimes' names for an agent with the caller's tools, and a list is a mere record.
    let is_all_purpose = |agent| matches!(agent, "general-purpose" | "agent" | "general");
    // A subagent cannot ask the user, so a skill that does is meant to run inline.
    let asks_the_user = settings.value("allowed-tools").texts().any(|tool| tool == "AskUserQuestion");
    let loses_nothing = asks_the_user || agent.is_some_and(|agent| is_all_purpose(agent) || agent.contains(','));
    let unforked = if loses_nothing { unforked.info() } else { unforked };
    grants
        .with(unreachable.when(is_manual && !settings.value("user-invocable").is_true()))
        .with(unforked.remedy(Remedy::Set("context", "fork")).when(agent.is_some() && !forks))
}
