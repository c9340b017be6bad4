//! OpenCode.

mod actors;
mod calls;
mod config;
mod context;
mod describe;
mod launches;
mod merged;
mod permissions;
mod review;
mod review_rules;
mod rules;
mod ruleset;
mod steps;
#[cfg(test)]
mod tests;
mod version_two;

pub use config::CONFIG;

use super::agent_skill::{self, ALLOWED_TOOLS, COMPATIBILITY, LICENSE, MANUAL_ONLY, METADATA};
use super::prelude::*;
use crate::profile::PluginFiles;
use crate::syntax::rewrite::Rewrite;

const OBSERVED: &Evidence = &Evidence::new(Basis::Observed, "OpenCode 1.19.5");
const DOCUMENTED: &Evidence = &Evidence::new(Basis::Documented, "https://opencode.ai/docs/skills");

static RUNTIME: Runtime = Runtime {
    plain_files: &[PlainFile::borrowed("AGENTS.md"), PlainFile::borrowed("CLAUDE.md")],
    loading: &context::LOADING,
    // A custom tool's file is run at the start too.
    plugin_files: Some(PluginFiles {
        folders: &[".opencode/plugin", ".opencode/plugins", ".opencode/tool", ".opencode/tools"],
        endings: &[".js", ".ts"],
        guard_events: &["tool.execute.before", "permission.ask"],
    }),
    in_home: &[".config/opencode"],
    actors: Some(actors::actors),
    ..Runtime::new("opencode", "OpenCode")
};

const REPAIR: Rewrite = Rewrite {
    quotes: |key, value| !key.contains(['-', '.']) && value.contains(':') && !value.starts_with(['"', '\'']),
    as_block: true,
    tab: None,
};

const DIALECT: Dialect = Dialect {
    closer: Closer::LineStart,
    allows_language_after_opener: true,
    allows_no_closer: true,
    repair: Repair::Rewrite(REPAIR, Some(OBSERVED.shows(Outcome::Dropped))),
    // Its parser takes a line that starts with a tab for an unindented one.
    bare_values: Some(Rewrite { quotes: |_, _| false, as_block: false, tab: Some("") }),
    ..Dialect::STRICT
};

const MODES: Choices = Choices::exact(&[
    Choice::new("subagent", "Only other agents start it."),
    Choice::new("primary", "Only the user chooses it."),
    Choice::new("all", "Both."),
]);

const COLOR: Shape = Shape::Custom(
    "a quoted `#RRGGBB` value or a theme colour (primary, secondary, accent, success, warning, error, info)",
    |node| {
        const THEME: [&str; 7] = ["primary", "secondary", "accent", "success", "warning", "error", "info"];
        let is_hex = |digits: &str| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        text_if(node, |color| THEME.contains(&color) || color.strip_prefix('#').is_some_and(is_hex))
    },
);

/// Its parser takes a bare `2024-01-01` for a date.
const NO_DATE: Shape = Shape::Custom("text", |node| {
    let is_date = |text: &str| {
        text.len() == 10 && text.bytes().zip(b"0000-00-00").all(|(a, &b)| a == b || (b == b'0' && a.is_ascii_digit()))
    };
    text_if(node, |_| !node.plain().is_some_and(is_date))
});

const MODEL: Key = model(&[]).default(Fallback::Unset("the session's model"));
const VARIANT: Key = Key::new("variant", Shape::Text, "The model's variant.");
const OPTIONAL_NAME: Key = NAME.default(Fallback::FileName).mistaken_as(&[]);

/// One invalid value makes OpenCode refuse the project's whole configuration.
const CONFIGURED: Profile = Profile {
    dialect: DIALECT,
    on_invalid: OBSERVED.shows(Outcome::ConfigRejected),
    on_broken: OBSERVED.shows(Outcome::FieldsLost),
    ..Profile::new("opencode-agent", &RUNTIME, Kind::Agent, OBSERVED)
};

const BUILT_IN_AGENTS: &[&str] = &["build", "plan", "general", "explore"];
const MODE_FOLDERS: [&str; 2] = [".opencode/modes", ".opencode/mode"];

/// The same in Markdown and in JSON.
const AGENT_KEYS: &[Key] = &[
    OPTIONAL_NAME,
    DESCRIPTION.shape(NO_DATE),
    Key::new("mode", Shape::Choice(&MODES), "Who starts it.").default(Fallback::Text("all")).translations(&[
        Translation::new("subagent", "true", "subagent"),
        Translation::new("mainAgent", "true", "primary"),
    ]),
    permissions::PERMISSION,
    permissions::TOOLS,
    MODEL,
    Key::new("temperature", Shape::Number, "The sampling temperature."),
    Key::new("top_p", Shape::Number, "The nucleus sampling limit."),
    Key::new("steps", Shape::Count, "How many steps it may take.")
        .also("maxSteps")
        .default(Fallback::Unset("no limit"))
        .mistaken_as(synonyms::TURNS),
    Key::new("hidden", BOOL, "Keeps it out of the `@` menu.")
        .default(Fallback::Bool(false))
        .mistaken_as(synonyms::HIDDEN),
    Key::new("disable", BOOL, "Switches it off.")
        .default(Fallback::Bool(false))
        .permission(Breadth::Granted)
        .translations(&[Translation::new("enabled", "false", "true")]),
    Key::new("color", COLOR, "Its colour in the interface.").role(Role::Appearance).advisory(),
    Key::new("prompt", Shape::Any, "Its prompt. The body wins.")
        .default(Fallback::Unset("the body"))
        .role(Role::Instruction),
    VARIANT,
    Key::new("options", ANY_MAP, "Options for the model's API."),
];

pub static AGENT: Profile = Profile {
    locations: &[
        Location::home(
            &[".opencode/agents", ".opencode/agent", ".config/opencode/agents", ".config/opencode/agent"],
            Files::MARKDOWN,
        ),
        Location::home(&MODE_FOLDERS, Files::MARKDOWN),
    ],
    keys: AGENT_KEYS,
    on_unknown_key: OBSERVED.shows(Outcome::Forwarded),
    why_for_later_version: version_two::of_agent,
    widened_for_later_version: version_two::widened_in_agent,
    subfolders_qualify_names: true,
    amends: BUILT_IN_AGENTS,
    vocabulary: Some(&permissions::VOCABULARY),
    review: Some(review::of_agent),
    rule_at: describe::rule_at,
    marks: &["permission", "mode", "steps", "maxSteps", "top_p"],
    grants: |settings, path| {
        if MODE_FOLDERS.contains(&settings.placement.folder) {
            settings.set_default("mode", Value::Text("primary".into()));
        }
        let model = settings.text("model");
        let unrouted = NoEffect.on("model", "it has to be `provider/id`; this is read as a provider with no model");
        let grants = Grants { disabled: settings.value("disable").is_true(), ..permissions::grants(settings, path) };
        grants.with(unrouted.when(!model.is_empty() && !model.contains('/')))
    },
    ..CONFIGURED
};

const COMMAND_AGENT: Words = Words::string(
    Split::Never,
    Refers::Named { kind: Kind::Agent, built_in: BUILT_IN_AGENTS, if_missing: "what runs is unknown" },
);

pub static COMMAND: Profile = Profile {
    id: "opencode-command",
    kind: Kind::Command,
    locations: &[Location::home(
        &[".opencode/commands", ".opencode/command", ".config/opencode/commands", ".config/opencode/command"],
        Files::MARKDOWN,
    )],
    keys: &[
        OPTIONAL_NAME,
        DESCRIPTION.shape(NO_DATE),
        Key::new("agent", Shape::Words(&COMMAND_AGENT), "The agent that runs it, and whose permissions apply.")
            .default(Fallback::Unset("the current agent")),
        MODEL,
        VARIANT,
        Key::new("subtask", BOOL, "Runs it in a subagent.").default(Fallback::Unset("the agent's mode decides")),
        note("template", "Its prompt. The body wins."),
    ],
    why_for_later_version: version_two::of_command,
    grants: |_, _| Grants::activated(Activation::Manual),
    ..CONFIGURED
};

pub static SKILL: Profile = Profile {
    locations: &[
        Location::home(&[".opencode/skills", ".opencode/skill", ".config/opencode/skills"], agent_skill::NESTED),
        Location::shared(&[".agents/skills", ".claude/skills"], agent_skill::NESTED),
    ],
    dialect: DIALECT,
    keys: &[
        NAME.required(),
        DESCRIPTION.shape(NO_DATE),
        MANUAL_ONLY.unsupported("only an agent's `permission.skill` hides a skill").evidence(DOCUMENTED),
        ALLOWED_TOOLS.unsupported("nothing is pre-approved; the agent's `permission` decides").evidence(DOCUMENTED),
        LICENSE,
        COMPATIBILITY,
        METADATA,
    ],
    on_invalid: OBSERVED.shows(Outcome::Dropped),
    needs_frontmatter: true,
    grants: agent_skill::grants,
    ..Profile::new("opencode-skill", &RUNTIME, Kind::Skill, OBSERVED)
};
