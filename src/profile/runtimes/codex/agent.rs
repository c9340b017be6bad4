//! Codex's agents, which are TOML files.

use super::super::prelude::*;
use super::{OBSERVED, RUNTIME};

const SOURCE: &Evidence = &Evidence::new(Basis::Source, "openai/codex config_toml.rs at 00e9f06");
const DROPPED: Fact<Outcome> = OBSERVED.shows(Outcome::Dropped);
const INHERITED: &str = "the agent keeps its parent's, whether this one is narrower or wider";

const FEATURES: Record = Record::open(
    &[flag("shell_tool", "Whether it can run commands.").default(Fallback::Bool(true)).permission(Breadth::Granted)],
    OBSERVED.shows(Outcome::Ignored),
    Shape::Any,
);

const OWN: &[Key] = &[
    NAME.shape(NON_EMPTY_TEXT).required(),
    DESCRIPTION.shape(NON_EMPTY_TEXT).required(),
    Key::new("developer_instructions", NON_EMPTY_TEXT, "What it is told to do.")
        .required()
        .role(Role::Instruction)
        .mistaken_as(&["prompt", "system-prompt"]),
    strings("nickname_candidates", "Names under which it is shown.").advisory(),
    model(&[]).shape(Shape::Text),
    Key::new("model_reasoning_effort", Shape::Suggested(&["low", "medium", "high", "xhigh"]), "How hard it thinks.")
        .advisory()
        .mistaken_as(synonyms::EFFORT),
    Key::new("features", Shape::Record(&FEATURES), "Switches. `shell_tool = false` takes its shell away.")
        .permission(Breadth::Granted),
    text("sandbox_mode", "What commands may write.").default(Fallback::Text("workspace-write")).unsupported(INHERITED),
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

const FROM_CONFIG: [Key; CONFIG_NAMES.len()] = {
    let key = note("", "As in `config.toml`. Whether it affects an agent is unknown.").evidence(SOURCE);
    let mut keys = [key; CONFIG_NAMES.len()];
    let mut index = 0;
    while index < keys.len() {
        keys[index].name = CONFIG_NAMES[index];
        index += 1;
    }
    keys
};

static KEYS: [Key; OWN.len() + FROM_CONFIG.len()] = Key::joined(&[OWN, &FROM_CONFIG]);

pub static AGENT: Profile = Profile {
    kind: Kind::Agent,
    locations: &[Location::home(&[".codex/agents"], Files::Nested(&[".toml"]))],
    keys: &KEYS,
    on_unknown_key: DROPPED,
    on_invalid: DROPPED,
    grants,
    ..Profile::data("codex-agent", &RUNTIME, Format::Toml, OBSERVED)
};

fn grants(settings: &mut Settings, _path: &str) -> Grants {
    let has_shell = !matches!(settings.value("features").field("shell_tool"), Value::Bool(false));
    // It reads files only through its shell.
    let capabilities =
        Capabilities { read: Some(has_shell), write: Some(true), shell: Some(has_shell), ..Capabilities::default() };
    let approval = if has_shell { Approval::Inherited } else { Approval::Refused };
    Grants { capabilities: Some(capabilities), approval: Some(approval), ..Grants::default() }
}
