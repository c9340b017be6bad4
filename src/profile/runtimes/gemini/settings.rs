//! `.gemini/settings.json`, and an extension's manifest.

use super::super::prelude::*;
use super::describe;
use super::hooks::HOOKS;
use super::{OBSERVED, RUNTIME, SOURCE};

const IGNORED: Fact<Outcome> = OBSERVED.shows(Outcome::Ignored);
const TEXTS: Shape = Shape::MapOf(&Shape::Scalar);

/// A key of the published schema whose value is not judged.
const fn listed(name: &'static str, doc: &'static str) -> Key {
    Key::new(name, Shape::Any, doc).evidence(SOURCE)
}

/// A bad value costs only its own key.
const fn single(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    Key::new(name, shape, doc).on_invalid(IGNORED)
}

const fn governing(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    single(name, shape, doc).permission(Breadth::Granted)
}

const TRANSPORTS: Choices = Choices::exact(&[
    Choice::new("stdio", "A program that Gemini CLI starts."),
    Choice::new("sse", "Server-sent events."),
    Choice::new("http", "HTTP."),
]);

const SERVER: Record = Record::closed(
    &[
        single("command", Shape::Text, "The program to start, without its arguments."),
        single("args", STRINGS, "The program's arguments."),
        single("env", TEXTS, "The program's environment."),
        single("cwd", Shape::Text, "The program's folder."),
        single("url", Shape::Text, "The server's address.").mistaken_as(&["server-url"]),
        single("httpUrl", Shape::Text, "The server's streaming address."),
        single("headers", TEXTS, "Headers for each request."),
        single("tcp", Shape::Text, "The server's socket."),
        single("type", Shape::Choice(&TRANSPORTS), "The transport."),
        single("timeout", Shape::Number, "Milliseconds to wait."),
        governing("trust", BOOL, "Its tools run without approval.").default(Fallback::Bool(false)),
        single("description", Shape::Text, "What the server is for.").advisory(),
        governing("includeTools", STRINGS, "The only tools that are offered.")
            .default(Fallback::Unset("every tool of the server"))
            .mistaken_as(&["allowed-tools", "enabled-tools"]),
        governing("excludeTools", STRINGS, "Tools that are not offered.")
            .mistaken_as(&["disallowed-tools", "disabled-tools"]),
        listed("oauth", "How it signs in."),
        listed("authProviderType", "Where its credentials come from."),
        listed("targetAudience", "The audience of its token."),
        listed("targetServiceAccount", "The account that it acts as."),
        listed("extension", "The extension that it belongs to."),
    ],
    IGNORED,
);

const SERVERS: Key = Key::new("mcpServers", Shape::MapOf(&Shape::Record(&SERVER)), "MCP servers by name.");
const SERVER_NAMES: Shape = Shape::Words(&Words::list(Refers::Servers));
const ALLOWING: Shape = Shape::Words(&Words::list(Refers::Rules(describe::allowing_entry)));
const NAMING: Shape = Shape::Words(&Words::list(Refers::Rules(describe::naming_entry)));

const TOOLS: Record = Record::open(
    &[
        governing("allowed", ALLOWING, "Tools that run unasked. Once a command is listed, every other is refused.")
            .mistaken_as(&["allow", "allowed-tools"]),
        governing("exclude", NAMING, "Tools that are refused, by exact name.").mistaken_as(&["deny", "exclude-tools"]),
        governing("confirmationRequired", NAMING, "Tools that always need approval."),
        governing("core", ALLOWING, "The only tools that can be used. They run unasked.")
            .default(Fallback::Unset("every tool"))
            .mistaken_as(&["core-tools"]),
        listed("sandbox", "Whether and how Gemini CLI runs in a sandbox."),
        listed("sandboxAllowedPaths", "More paths that the sandbox can reach."),
        listed("sandboxNetworkAccess", "Whether the sandbox can reach the network."),
        listed("shell", "How commands are run and shown."),
        listed("discoveryCommand", "A command that lists more tools."),
        listed("callCommand", "The command that runs those tools."),
        listed("useRipgrep", "Whether searches use ripgrep."),
        listed("truncateToolOutputThreshold", "How much of a tool's output is kept."),
        listed("disableLLMCorrection", "Keeps the model from mending a failed edit."),
    ],
    IGNORED,
    Shape::Any,
);

const MODES: Choices = Choices::exact(&[
    Choice::ranked(0, "plan", "Edits and commands are refused."),
    Choice::ranked(1, "default", "Edits and commands need approval."),
    Choice::ranked(2, "auto_edit", "Edits and fetches run unasked."),
]);

const GENERAL: Record = Record::open(
    &[governing("defaultApprovalMode", Shape::Choice(&MODES), "What needs approval.")
        .default(Fallback::Text("default"))
        .mistaken_as(&["approval-mode"])],
    IGNORED,
    Shape::Any,
);

const MCP: Record = Record::open(
    &[
        governing("allowed", SERVER_NAMES, "The only servers that start. Their tools run unasked.")
            .default(Fallback::Unset("every server starts")),
        governing("excluded", SERVER_NAMES, "Servers that do not start."),
        listed("serverCommand", "A command that starts one more server."),
    ],
    IGNORED,
    Shape::Any,
);

const OVERRIDE: Record = Record::open(
    &[governing("enabled", BOOL, "Whether it can be started.")
        .default(Fallback::Bool(true))
        .translations(&[Translation::new("disabled", "true", "false")])],
    IGNORED,
    Shape::Any,
);

const AGENTS: Record = Record::open(
    &[
        single("overrides", Shape::MapOf(&Shape::Record(&OVERRIDE)), "Changes to agents, by name."),
        listed("browser", "The agent that drives a browser."),
    ],
    IGNORED,
    Shape::Any,
);

pub static SETTINGS: Profile = Profile {
    locations: &[Location::home(&[".gemini"], Files::Named(&["settings.json"]))],
    keys: &[
        note("$schema", "The address of the schema, for editors."),
        governing("tools", Shape::Record(&TOOLS), "Which tools are offered, and which run unasked."),
        SERVERS,
        governing("mcp", Shape::Record(&MCP), "Which MCP servers start."),
        single("general", Shape::Record(&GENERAL), "The approval mode, updates and other general settings."),
        governing("policyPaths", STRINGS, "Policy files and folders, which are read in place of the user's own."),
        single("agents", Shape::Record(&AGENTS), "Settings of agents."),
        HOOKS,
        listed("hooksConfig", "Which hooks are switched off."),
        listed("adminPolicyPaths", "More policies of the administrator."),
        listed("context", "Which files the model is given, and which are hidden from it."),
        listed("security", "Sign-in, folder trust and what can be approved for good."),
        listed("skills", "Which skills are switched off."),
        listed("extensions", "Which extensions are switched off."),
        listed("model", "The model and the limits of a session."),
        listed("modelConfigs", "Named settings for models."),
        listed("contextManagement", "How a long conversation is shortened."),
        listed("ui", "The terminal interface."),
        listed("ide", "The connection to an editor."),
        listed("output", "The format of a scripted run's output."),
        listed("privacy", "Whether usage is reported."),
        listed("telemetry", "Where telemetry goes."),
        listed("billing", "What happens when a quota is used up."),
        listed("useWriteTodos", "Whether the model keeps a task list."),
        listed("advanced", "Rarely needed settings."),
        listed("experimental", "Features that may change."),
        listed("admin", "What an administrator enforces."),
    ],
    on_broken: OBSERVED.shows(Outcome::ConfigRejected),
    review: Some(super::review::review),
    ..Profile::data("gemini-settings", &RUNTIME, Format::JSON_WITH_COMMENTS, OBSERVED)
};

pub static EXTENSION: Profile = Profile {
    locations: &[Location::plugin(&[Location::HERE], Files::Named(&["gemini-extension.json"]))],
    keys: &[SERVERS],
    has_other_keys: true,
    ..Profile::data("gemini-extension", &RUNTIME, Format::JSON, SOURCE)
};
