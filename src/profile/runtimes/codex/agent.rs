//! Codex's agents, which are TOML files.

use super::super::prelude::*;
use super::{OBSERVED, RUNTIME};
use crate::profile::Supplied;

const SOURCE: &Evidence = &Evidence::new(Basis::Source, "openai/codex config_toml.rs at 00e9f06");
const DROPPED: Fact<Outcome> = OBSERVED.shows(Outcome::Dropped);
const INHERITED: &str = "the agent keeps its parent's, whether this one is narrower or wider";

const FEATURES: Record = Record::open(
    &[flag("shell_tool", "Whether it can run commands.").default(Fallback::Bool(true)).permission(Breadth::Granted)],
    OBSERVED.shows(Outcome::Ignored),
    Shape::Any,
);

const INSTRUCTIONS: Key = Key::new("developer_instructions", NON_EMPTY_TEXT, "What it is told to do.")
    .role(Role::Instruction)
    .mistaken_as(&["prompt", "system-prompt"]);

const OWN_NAME: Key = NAME.shape(NON_EMPTY_TEXT);
const OWN_DESCRIPTION: Key = DESCRIPTION.shape(NON_EMPTY_TEXT);
const AS_DECLARED: Fallback = Fallback::Unset("as in its table under `[agents]` in `config.toml`");

const OPTIONAL: &[Key] = &[
    strings("nickname_candidates", "Names under which it is shown.").advisory(),
    model(&[]).shape(Shape::Text),
    Key::new("model_reasoning_effort", Shape::Suggested(&["low", "medium", "high", "xhigh"]), "How hard it thinks.")
        .advisory()
        .mistaken_as(synonyms::EFFORT),
    Key::new("features", Shape::Record(&FEATURES), "Switches. `shell_tool = false` takes its shell away.")
        .permission(Breadth::Granted),
    text("sandbox_mode", "What commands may write.")
        .default(Fallback::Text("workspace-write"))
        .lax(&["danger-full-access"])
        .unsupported(INHERITED),
    Key::new("approval_policy", Shape::Any, "When the user is asked.")
        .default(Fallback::Text("on-request"))
        .unsupported(INHERITED),
    Key::new("mcp_servers", ANY_MAP, "MCP servers.").unsupported("the agent gets its parent's servers, and no others"),
    Key::new("tools", ANY_MAP, "Options of the built-in tools. An agent has no list of tools."),
];

/// The other keys of `config.toml`. An agent's file may hold them, and any key beyond them drops it.
const CONFIG_NAMES: &[&str] = &[
    "agents",
    "allow_login_shell",
    "analytics",
    "approvals_reviewer",
    "apps",
    "auto_review",
    "background_terminal_max_timeout",
    "chatgpt_base_url",
    "check_for_update_on_startup",
    "compact_prompt",
    "default_permissions",
    "experimental_compact_prompt_file",
    "experimental_use_unified_exec_tool",
    "feedback",
    "file_opener",
    "hide_agent_reasoning",
    "history",
    "hooks",
    "include_apps_instructions",
    "include_collaboration_mode_instructions",
    "include_environment_context",
    "include_permissions_instructions",
    "instructions",
    "log_dir",
    "marketplaces",
    "memories",
    "model_auto_compact_token_limit",
    "model_auto_compact_token_limit_scope",
    "model_catalog_json",
    "model_context_window",
    "model_instructions_file",
    "model_provider",
    "model_providers",
    "model_reasoning_summary",
    "model_supports_reasoning_summaries",
    "model_verbosity",
    "notice",
    "notify",
    "openai_base_url",
    "oss_provider",
    "otel",
    "permissions",
    "personality",
    "plan_mode_reasoning_effort",
    "plugins",
    "profile",
    "profiles",
    "project_doc_fallback_filenames",
    "project_doc_max_bytes",
    "project_root_markers",
    "projects",
    "review_model",
    "sandbox_workspace_write",
    "service_tier",
    "shell_environment_policy",
    "show_raw_agent_reasoning",
    "skills",
    "suppress_unstable_features_warning",
    "tool_output_token_limit",
    "tool_suggest",
    "tui",
    "web_search",
    "windows",
];

const fn from_config() -> [Key; CONFIG_NAMES.len()] {
    let key = note("", "As in `config.toml`. Whether it affects an agent is unknown.").evidence(SOURCE);
    let mut keys = [key; CONFIG_NAMES.len()];
    let mut index = 0;
    while index < keys.len() {
        keys[index].name = CONFIG_NAMES[index];
        index += 1;
    }
    keys
}

const KEY_COUNT: usize = 3 + OPTIONAL.len() + CONFIG_NAMES.len();

const fn keys(name: Key, description: Key, instructions: Key) -> [Key; KEY_COUNT] {
    Key::joined(&[&[name, description, instructions], OPTIONAL, &from_config()])
}

const UNDECLARED: Profile = Profile {
    kind: Kind::Agent,
    locations: &[Location::home(&[".codex/agents"], Files::Nested(&[".toml"]))],
    keys: &keys(OWN_NAME.required(), OWN_DESCRIPTION.required(), INSTRUCTIONS.required()),
    on_unknown_key: DROPPED,
    on_invalid: DROPPED,
    grants,
    ..Profile::data("codex-agent", &RUNTIME, Format::Toml, OBSERVED)
};

pub static AGENT: Profile = Profile {
    variant: |_, placement| match placement.supplied? {
        Supplied::Name => Some(&NAMED),
        Supplied::NameAndDescription => Some(&DESCRIBED),
    },
    ..UNDECLARED
};

static NAMED: Profile =
    Profile { keys: &keys(OWN_NAME.default(AS_DECLARED), OWN_DESCRIPTION.required(), INSTRUCTIONS), ..UNDECLARED };

static DESCRIBED: Profile = Profile {
    keys: &keys(OWN_NAME.default(AS_DECLARED), OWN_DESCRIPTION.default(AS_DECLARED), INSTRUCTIONS),
    ..UNDECLARED
};

/// Each table under `[agents]` that points to a file with `config_file`.
pub const DECLARATIONS: Manifest = Manifest {
    path: ".codex/config.toml",
    declares: |_, config| {
        let tables = config["agents"].as_object().into_iter().flat_map(|agents| agents.values());
        tables.filter_map(declared).collect()
    },
};

fn declared(table: &serde_json::Value) -> Option<Declared> {
    let supplied = if table["description"].is_string() { Supplied::NameAndDescription } else { Supplied::Name };
    Some(Declared::Agent(format!(".codex/{}", from_own_folder(table["config_file"].as_str()?)?), supplied))
}

/// A `config_file` as a path from `.codex/`. A collection of dotfiles spells it from the home folder.
pub fn from_own_folder(written: &str) -> Option<&str> {
    if written.starts_with(['/', '~']) { Some(written.rsplit_once("/.codex/")?.1) } else { Some(written) }
}

fn grants(settings: &mut Settings, _path: &str) -> Grants {
    let has_shell = !matches!(settings.value("features").field("shell_tool"), Value::Bool(false));
    // It reads files only through its shell.
    let capabilities =
        Capabilities { read: Some(has_shell), write: Some(true), shell: Some(has_shell), ..Capabilities::default() };
    let approval = if has_shell { Approval::Inherited } else { Approval::Refused };
    Grants { capabilities: Some(capabilities), approval: Some(approval), ..Grants::default() }
}
