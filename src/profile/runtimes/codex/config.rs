//! `.codex/config.toml`.

use super::super::prelude::*;
use super::hooks::HOOKS;
use super::{OBSERVED, RUNTIME, SOURCE};

const IGNORED: Fact<Outcome> = OBSERVED.shows(Outcome::Ignored);
const REJECTED: Fact<Outcome> = OBSERVED.shows(Outcome::ConfigRejected);
const TEXTS: Shape = Shape::MapOf(&Shape::Text);

/// A key that the program lists, and whose value is not judged.
const fn listed(name: &'static str, doc: &'static str) -> Key {
    Key::new(name, Shape::Any, doc).evidence(SOURCE)
}

const fn governing(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    Key::new(name, shape, doc).permission(Breadth::Granted)
}

const SANDBOXES: Choices = Choices::exact(&[
    Choice::ranked(0, "read-only", "Commands cannot write, and each edit needs approval."),
    Choice::ranked(1, "workspace-write", "Commands and edits can write in the project."),
    Choice::ranked(2, "danger-full-access", "There is no sandbox."),
]);

const POLICIES: Choices = Choices::exact(&[
    Choice::new("on-request", "The user is asked before anything leaves the sandbox."),
    Choice::new("on-failure", "The same as `on-request`."),
    Choice::new("never", "Nobody is asked, and what needs approval is refused."),
]);

const GRANULAR: Record = Record::closed(
    &[
        Key::new("sandbox_approval", BOOL, "Whether it may ask to leave the sandbox.").required(),
        Key::new("rules", BOOL, "Whether a `prompt` rule asks. If not, it refuses."),
        Key::new("mcp_elicitations", BOOL, "Whether a server may ask the user."),
        Key::new("request_permissions", BOOL, "Whether it may ask for more permissions."),
        Key::new("skill_approval", BOOL, "Whether it may ask to run a skill's script."),
    ],
    IGNORED,
);

const POLICY_TABLE: Record = Record::closed(
    &[Key::new("granular", Shape::Record(&GRANULAR), "Which kinds of question may be asked.")],
    SOURCE.shows(Outcome::ConfigRejected),
);

const WORKSPACE_WRITE: Record = Record::closed(
    &[
        governing("writable_roots", STRINGS, "More writable folders. A relative path starts at `.codex/`."),
        governing("network_access", BOOL, "Lets commands reach the network.").default(Fallback::Bool(false)),
        Key::new("exclude_slash_tmp", BOOL, "Keeps `/tmp` read-only.").default(Fallback::Bool(false)),
        Key::new("exclude_tmpdir_env_var", BOOL, "Keeps `$TMPDIR` read-only.").default(Fallback::Bool(false)),
    ],
    IGNORED,
);

const APPROVAL_MODE: Shape = Shape::Choice(&Choices::exact(&[
    Choice::new("auto", "A tool needs approval unless its server calls it read-only."),
    Choice::new("writes", "The same."),
    Choice::new("prompt", "Each call needs approval."),
    Choice::new("approve", "Calls run unasked."),
]));

const TOOL: Record = Record::open(
    &[governing("approval_mode", APPROVAL_MODE, "Whether this tool needs approval.")],
    IGNORED,
    Shape::Any,
);

const SERVER: Record = Record::closed(
    &[
        Key::new("command", Shape::Text, "The program to start, without its arguments."),
        Key::new("args", STRINGS, "The program's arguments."),
        Key::new("env", TEXTS, "The program's environment.").mistaken_as(&["environment"]),
        listed("env_vars", "Variables that the program gets from Codex's own environment."),
        Key::new("cwd", Shape::Text, "The program's folder."),
        Key::new("url", Shape::Text, "The server's address.").mistaken_as(&["http-url", "server-url"]),
        Key::new("http_headers", TEXTS, "Headers for each request."),
        Key::new("env_http_headers", TEXTS, "Headers whose values are read from these variables."),
        Key::new("bearer_token_env_var", Shape::Text, "The variable that holds the token."),
        Key::new("enabled", BOOL, "Whether it is started.")
            .default(Fallback::Bool(true))
            .translations(&[Translation::new("disabled", "true", "false")]),
        Key::new("required", BOOL, "Whether Codex fails without it.").default(Fallback::Bool(false)),
        governing("enabled_tools", STRINGS, "The only tools that are offered, by exact name.")
            .default(Fallback::Unset("every tool of the server"))
            .mistaken_as(&["allowed-tools", "include-tools"]),
        governing("disabled_tools", STRINGS, "Tools that are not offered, by exact name.").mistaken_as(&[
            "disallowed-tools",
            "denied-tools",
            "exclude-tools",
        ]),
        governing("default_tools_approval_mode", APPROVAL_MODE, "Whether its tools need approval.")
            .default(Fallback::Text("auto")),
        Key::new("tools", Shape::MapOf(&Shape::Record(&TOOL)), "Settings for single tools."),
        Key::new("startup_timeout_sec", Shape::Number, "Seconds to wait for it to start."),
        Key::new("startup_timeout_ms", Shape::Number, "The same in milliseconds."),
        Key::new("tool_timeout_sec", Shape::Number, "Seconds to wait for a call."),
        listed("auth", "How it signs in."),
        listed("bearer_token", "A token written in the file."),
        listed("environment_id", "Where the server is started."),
        listed("http_headers_helper", "A command that prints headers."),
        listed("http_headers_helper_env_vars", "Variables that this command gets."),
        listed("name", "No longer used."),
        listed("oauth", "The client that it signs in as."),
        listed("oauth_resource", "The resource that it signs in for."),
        listed("omit_tools_from", "Where its tools are not listed."),
        listed("scopes", "The scopes that it signs in for."),
        listed("startup_readiness", "When it counts as started."),
        listed("supports_parallel_tool_calls", "Whether its tools may run at the same time."),
        listed("tool_input_schema_max_bytes", "The size limit of a tool's schema."),
    ],
    IGNORED,
);

/// A few features are tables.
const SWITCH_OR_TABLE: Shape = Shape::Custom("`true` or `false`", |node| {
    if node.boolean().is_some() || node.map().is_some() { Some(Value::of(node)) } else { None }
});

const FEATURES: Record = Record::open(
    &[governing("shell_tool", BOOL, "Whether there is a tool for commands.").default(Fallback::Bool(true))],
    IGNORED,
    SWITCH_OR_TABLE,
);

const SEARCHES: Choices = Choices::exact(&[
    Choice::new("disabled", "There is no web search."),
    Choice::new("cached", "Results come from a cache."),
    Choice::new("indexed", "Results come from an index."),
    Choice::new("live", "Pages are fetched live."),
]);

/// Any other key is an agent.
const AGENTS: Record = Record::open(
    &[governing("enabled", BOOL, "Whether agents can be started.").default(Fallback::Bool(true))],
    IGNORED,
    Shape::Any,
);

const NOT_READ: Unread = Unread::because("Codex reads only `.codex/config.toml`");

pub static CONFIG: Profile = Profile {
    locations: &[
        Location::home(&[".codex"], Files::Named(&["config.toml"])),
        Location::home(&[".codex"], Files::Stray(&["settings.toml", "codex.toml"], NOT_READ)),
    ],
    keys: KEYS,
    defines: &[(Kind::Agent, "agents")],
    on_invalid: REJECTED,
    on_broken: REJECTED,
    review: Some(super::review::review),
    ..Profile::data("codex-config", &RUNTIME, Format::Toml, OBSERVED)
};

const KEYS: &[Key] = &[
    governing("sandbox_mode", Shape::Choice(&SANDBOXES), "What commands and edits can write.")
        .default(Fallback::Text("workspace-write"))
        .mistaken_as(&["sandbox"]),
    governing(
        "approval_policy",
        Shape::Either(&Shape::Choice(&POLICIES), &Shape::Record(&POLICY_TABLE)),
        "When the user is asked. `untrusted` is no longer accepted.",
    )
    .default(Fallback::Text("on-request"))
    .mistaken_as(&["approval-mode", "ask-for-approval", "approval"]),
    governing("sandbox_workspace_write", Shape::Record(&WORKSPACE_WRITE), "What `workspace-write` permits besides."),
    governing("default_permissions", Shape::Text, "The permission profile. It wins over `sandbox_mode`."),
    governing("permissions", Shape::Any, "Permission profiles by name."),
    Key::new("approvals_reviewer", Shape::Suggested(&["user", "auto_review"]), "Who answers a request for approval."),
    Key::new("mcp_servers", Shape::MapOf(&Shape::Record(&SERVER)), "MCP servers by name."),
    Key::new("features", Shape::Record(&FEATURES), "Switches for features."),
    Key::new("agents", Shape::Record(&AGENTS), "Whether and how agents run, and agents by name."),
    HOOKS,
    Key::new("web_search", Shape::Choice(&SEARCHES), "Whether the model may search the web."),
    Key::new("model", Shape::Text, "The model."),
    listed("model_reasoning_effort", "How hard the model thinks."),
    listed("model_reasoning_summary", "How its reasoning is summarised."),
    listed("model_verbosity", "How much it writes."),
    listed("model_context_window", "The size of the context, in tokens."),
    listed("model_auto_compact_token_limit", "The size at which the conversation is summarised."),
    listed("model_auto_compact_token_limit_scope", "What counts towards that size."),
    listed("model_post_turn_compact_threshold_percent", "How full the context may be after a turn."),
    listed("model_catalog_json", "A file that describes the models."),
    listed("model_instructions_file", "A file that replaces the built-in instructions."),
    listed("plan_mode_reasoning_effort", "How hard the model thinks while it plans."),
    listed("review_model", "The model for `/review`."),
    listed("service_tier", "The tier of service."),
    listed("personality", "The style of its answers."),
    listed("instructions", "Replaces the built-in instructions."),
    listed("developer_instructions", "More instructions for the model."),
    listed("compact_prompt", "The prompt that summarises a conversation."),
    listed("project_doc_max_bytes", "How much of `AGENTS.md` is read."),
    listed("project_doc_fallback_filenames", "Files that are read where there is no `AGENTS.md`."),
    listed("project_root_markers", "Files that mark a project's root."),
    listed("shell_environment_policy", "Which variables commands get."),
    listed("allow_login_shell", "Whether commands may run in a login shell."),
    listed("tools", "Settings of the built-in tools."),
    listed("tool_output_token_limit", "How much of a tool's output is kept."),
    listed("tool_suggest", "Which tools may be suggested."),
    listed("skills", "Which skills are loaded."),
    listed("plugins", "Plugins by name."),
    listed("marketplaces", "Where plugins come from."),
    listed("apps", "Connected apps and their tools."),
    listed("auto_review", "The policy of the automatic reviewer."),
    listed("memories", "What is remembered between sessions."),
    listed("goals", "Settings of long-running goals."),
    listed("projects", "Which folders are trusted."),
    listed("profile", "The profile to use. Only the user's own file can set it."),
    listed("profiles", "Profiles by name. Only the user's own file can set them."),
    listed("model_provider", "The provider. Only the user's own file can set it."),
    listed("model_providers", "Providers by name. Only the user's own file can set them."),
    listed("oss_provider", "The provider of local models."),
    listed("openai_base_url", "The address of the API. Only the user's own file can set it."),
    listed("chatgpt_base_url", "The address of ChatGPT. Only the user's own file can set it."),
    listed("notify", "A command that runs after each turn. Only the user's own file can set it."),
    listed("otel", "Where telemetry goes. Only the user's own file can set it."),
    listed("analytics", "Whether usage is reported."),
    listed("feedback", "Whether feedback can be sent."),
    listed("history", "Whether conversations are saved."),
    listed("tui", "The terminal interface."),
    listed("desktop", "The desktop app."),
    listed("windows", "The sandbox on Windows."),
    listed("audio", "The microphone and the speaker."),
    listed("realtime", "Spoken conversations."),
    listed("browser_use", "What the browser tool may do."),
    listed("computer_use", "What the tool that drives the computer may do."),
    listed("cloud", "Tasks that run in the cloud."),
    listed("code_mode", "Calling tools from code."),
    listed("notice", "Which notices were seen."),
    listed("file_opener", "The editor that links open in."),
    listed("hide_agent_reasoning", "Hides the model's reasoning."),
    listed("show_raw_agent_reasoning", "Shows the model's raw reasoning."),
    listed("suppress_unstable_features_warning", "Hides the warning about unstable features."),
    listed("check_for_update_on_startup", "Whether it looks for updates."),
    listed("disable_paste_burst", "Turns the detection of pasted text off."),
    listed("background_terminal_max_timeout", "How long it waits for a background command."),
    listed("cli_auth_credentials_store", "Where the sign-in is kept."),
    listed("forced_login_method", "The only way to sign in."),
    listed("forced_chatgpt_workspace_id", "The only workspace to sign in to."),
    listed("mcp_oauth_credentials_store", "Where servers' sign-ins are kept."),
    listed("mcp_oauth_callback_port", "The port for servers' sign-ins."),
    listed("mcp_oauth_callback_url", "The address for servers' sign-ins."),
    listed("mcp_optional_startup_grace_ms", "How long it waits for optional servers."),
    listed("include_apps_instructions", "Whether the model is told about apps."),
    listed("include_collaboration_mode_instructions", "Whether the model is told about its mode."),
    listed("include_environment_context", "Whether the model is told about its environment."),
    listed("include_environment_context_time", "Whether the model is told the time."),
    listed("include_permissions_instructions", "Whether the model is told about its permissions."),
    listed("experimental_compact_prompt_file", "A file with the prompt that summarises a conversation."),
    listed("experimental_use_unified_exec_tool", "The older form of `features.unified_exec`."),
    listed("ghost_snapshot", "Snapshots of the project."),
    listed("log_dir", "The folder for logs."),
    listed("sqlite_home", "The folder for its database."),
];
