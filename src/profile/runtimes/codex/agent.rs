//! Codex's agents, which are TOML files.

use super::super::prelude::*;
use super::{OBSERVED, RUNTIME};
use crate::profile::matcher::meant_key;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::node::Entry;
use crate::text::path::file_name;
use crate::text::{Span, line_around};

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

const REQUIRED: &[Key] =
    &[NAME.shape(NON_EMPTY_TEXT).required(), DESCRIPTION.shape(NON_EMPTY_TEXT).required(), INSTRUCTIONS.required()];

const OPTIONAL: &[Key] = &[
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

const AGENT_GROUPS: &[&[Key]] = &[REQUIRED, OPTIONAL, &FROM_CONFIG];
static AGENT_KEYS: [Key; Key::count(AGENT_GROUPS)] = Key::joined(AGENT_GROUPS);
const LAYER_GROUPS: &[&[Key]] = &[&[INSTRUCTIONS], OPTIONAL, &FROM_CONFIG];
static LAYER_KEYS: [Key; Key::count(LAYER_GROUPS)] = Key::joined(LAYER_GROUPS);

const EITHER: Profile = Profile {
    locations: &[Location::home(&[".codex/agents"], Files::Nested(&[".toml"]))],
    on_unknown_key: DROPPED,
    on_invalid: DROPPED,
    ..Profile::data("codex-agent", &RUNTIME, Format::Toml, OBSERVED)
};

pub static AGENT: Profile = Profile {
    kind: Kind::Agent,
    keys: &AGENT_KEYS,
    variant: |keys| if is_layer(keys) { Some(&LAYER) } else { None },
    grants,
    review: Some(review_agent),
    ..EITHER
};

/// The settings of an agent that `config.toml` names and describes, and points to with `config_file`.
static LAYER: Profile = Profile { keys: &LAYER_KEYS, review: Some(review_layer), ..EITHER };

fn is_layer(keys: &Frontmatter) -> bool {
    let identifies = |entry: &Entry| meant_key(&REQUIRED[..2], entry, &keys.entries).is_some();
    keys.errors.is_empty() && !keys.entries.iter().take(256).any(identifies)
}

/// The table under `[agents]` whose `config_file` points to the file.
fn declaration<'a>(file: &Applied, scene: &Scene<'a>) -> Option<&'a Entry> {
    let points_to_it = |agent: &&Entry| {
        let written = agent.value.get("config_file").and_then(Node::string);
        written.is_some_and(|path| file_name(path) == file_name(&file.path))
    };
    scene.files.iter().filter_map(|config| config.get("agents")).flat_map(Node::entries).find(points_to_it)
}

/// Takes the place of the error for a key that the file lacks and `config.toml` supplies.
fn review_agent(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let (Some(declared), Some(first)) = (declaration(file, scene), file.entries.first()) else { return Vec::new() };
    let key = if file.settings.is_absent("name") {
        "name"
    } else if file.settings.is_absent("description") && declared.value.get("description").is_some() {
        "description"
    } else {
        return Vec::new();
    };
    let message = format!("This file has no `{key}`, so it is an agent only through `config_file` in `config.toml`");
    let mistake = MistakeKind::MissingKey.at(first.key_span, message).severity(Severity::Info);
    vec![mistake.replacing(Span::new(0, first.key_span.end))]
}

fn review_layer(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    if declaration(file, scene).is_some() {
        return Vec::new();
    }
    let message = "`name` and `description` are missing, and no `config_file` in `config.toml` points here. Codex does \
        not load this agent";
    let mistake = MistakeKind::MissingKey.at(line_around(file.text, 0), message);
    vec![mistake.severity(Severity::Error).replacing(Span::default())]
}

fn grants(settings: &mut Settings, _path: &str) -> Grants {
    let has_shell = !matches!(settings.value("features").field("shell_tool"), Value::Bool(false));
    // It reads files only through its shell.
    let capabilities =
        Capabilities { read: Some(has_shell), write: Some(true), shell: Some(has_shell), ..Capabilities::default() };
    let approval = if has_shell { Approval::Inherited } else { Approval::Refused };
    Grants { capabilities: Some(capabilities), approval: Some(approval), ..Grants::default() }
}
