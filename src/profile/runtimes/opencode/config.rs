//! `opencode.json` and `opencode.jsonc`.

use super::super::prelude::*;
use super::launches::fault_of_server;
use super::permissions::{PERMISSION, TOOLS};
use super::{AGENT_KEYS, BUILT_IN_AGENTS, COMMAND_AGENT, OBSERVED, RUNTIME};
use crate::syntax::node::Entry;

const SCHEMA: &Evidence = &Evidence::new(Basis::Source, "@opencode-ai/sdk 1.19.5");
const IGNORED: Fact<Outcome> = OBSERVED.shows(Outcome::Ignored);
const REJECTED: Fact<Outcome> = OBSERVED.shows(Outcome::ConfigRejected);
const TEXTS: Shape = Shape::MapOf(&Shape::Text);

const fn listed(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    Key::new(name, shape, doc).evidence(SCHEMA)
}

const TRANSPORTS: Choices = Choices::exact(&[
    Choice::new("local", "A program that OpenCode starts."),
    Choice::new("remote", "A server at an address."),
]);

const SERVER_KEYS: Record = Record::closed(
    &[
        Key::new("type", Shape::Choice(&TRANSPORTS), "How the server is reached.").required().translations(&[
            Translation::new("type", "stdio", "local"),
            Translation::new("type", "http", "remote"),
            Translation::new("type", "sse", "remote"),
        ]),
        Key::new("command", STRINGS, "The program and its arguments, as one list."),
        listed("cwd", Shape::Text, "The program's folder."),
        Key::new("environment", TEXTS, "The program's environment."),
        listed("url", Shape::Text, "The server's address.").mistaken_as(&["http-url", "server-url"]),
        listed("headers", TEXTS, "Headers for each request.").mistaken_as(&["http-headers"]),
        listed("oauth", Shape::Any, "How it signs in, or `false`."),
        Key::new("enabled", BOOL, "Whether it is started.").default(Fallback::Bool(true)),
        Key::new("disabled", BOOL, "Switches it off.").default(Fallback::Bool(false)),
        listed("timeout", Shape::Any, "Milliseconds to wait for it."),
    ],
    IGNORED,
);

const SERVER: Record = Record {
    also_needs: |server| Some(if server.field("type").text()? == "local" { "command" } else { "url" }),
    ..SERVER_KEYS
};

/// `mcp.servers` holds servers as `mcp` itself does. And of a faulty server with `enabled`, only that key is kept.
const NO_SERVER: Shape = Shape::Custom("a map with `enabled`", |node| {
    let is_server = |entry: &Entry| entry.value.map().is_some() && Key::named(SERVER.keys, &entry.key).is_none();
    let is_a_switch = node.get("enabled").and_then(Node::boolean).is_some() && fault_of_server(node).is_some();
    if is_a_switch || node.map()?.iter().all(is_server) { Some(Value::of(node)) } else { None }
});

fn is_plural_permissions(entry: &Entry) -> bool {
    entry.key == "permissions"
}

const AGENT: Record = Record {
    is_fatal_key: is_plural_permissions,
    ..Record::open(AGENT_KEYS, OBSERVED.shows(Outcome::Forwarded), Shape::Any)
};

const COMMAND: Record = Record::closed(
    &[
        Key::new("template", Shape::Text, "Its prompt.").required().mistaken_as(&["prompt"]),
        Key::new("description", Shape::Text, "What it does.").advisory(),
        Key::new("agent", Shape::Words(&COMMAND_AGENT), "The agent that runs it, and whose permissions apply."),
        Key::new("model", Shape::Text, "The model that it runs on."),
        Key::new("variant", Shape::Text, "The model's variant."),
        Key::new("subtask", BOOL, "Runs it in a subagent."),
    ],
    SCHEMA.shows(Outcome::Ignored),
);

const DEFAULT_AGENT: Words = Words::string(
    Split::Never,
    Refers::Named { kind: Kind::Agent, built_in: BUILT_IN_AGENTS, if_missing: "no session starts" },
);

const SHARING: Choices = Choices::exact(&[
    Choice::ranked(0, "disabled", "No conversation can be shared."),
    Choice::ranked(1, "manual", "A conversation is shared on request."),
    Choice::ranked(2, "auto", "Every conversation is published."),
]);

const NAMES: &[&str] = &["opencode.json", "opencode.jsonc"];
const NOT_READ: Unread = Unread::because("OpenCode reads only `opencode.json` and `opencode.jsonc`");

pub static CONFIG: Profile = Profile {
    locations: &[
        Location::home(&[".opencode"], Files::Named(NAMES)),
        Location::home(&[".config/opencode"], Files::Named(&["config.json", "opencode.json", "opencode.jsonc"])),
        Location::home(&[Location::HERE], Files::Named(NAMES)),
        Location::home(&[".opencode"], Files::Stray(&["config.json"], NOT_READ)),
        Location::home(&[Location::HERE], Files::Stray(&[".opencode.json"], NOT_READ)),
    ],
    keys: &[
        note("$schema", "The address of the schema, for editors."),
        PERMISSION,
        TOOLS,
        Key::new("agent", Shape::MapOf(&Shape::Record(&AGENT)), "Agents by name. A Markdown file is merged over each.")
            .permission(Breadth::Granted),
        Key::new("agents", ANY_MAP, "Agents by name, whose `permission` and `tools` are dropped. Use `agent`."),
        Key::new("mode", Shape::MapOf(&Shape::Record(&AGENT)), "The older form of `agent`, which it overrides.")
            .permission(Breadth::Granted),
        Key::new("default_agent", Shape::Words(&DEFAULT_AGENT), "The agent that a session starts with.")
            .default(Fallback::Unset("`build`")),
        Key::new("subagent_depth", Shape::Number, "How deeply subagents may nest.").default(Fallback::Number(1.0)),
        Key::new("mcp", Shape::MapOf(&Shape::Either(&NO_SERVER, &Shape::Record(&SERVER))), "MCP servers by name."),
        listed("command", Shape::MapOf(&Shape::Record(&COMMAND)), "Commands by name."),
        listed("plugin", Shape::ListOf(&Shape::Any), "Packages and files that run inside OpenCode."),
        listed("formatter", Shape::Any, "Programs that format a file after each edit."),
        listed("lsp", Shape::Any, "Language servers."),
        listed("shell", Shape::Text, "The shell that runs commands."),
        listed("instructions", STRINGS, "More files of instructions, as paths, globs or addresses."),
        listed("skills", Shape::Any, "More folders and addresses with skills."),
        listed("references", Shape::Any, "Other repositories and folders that the model may consult."),
        listed("reference", Shape::Any, "The older form of `references`."),
        listed("share", Shape::Choice(&SHARING), "Whether conversations are published.")
            .default(Fallback::Text("manual")),
        listed("autoshare", BOOL, "The older form of `share: auto`."),
        listed("model", Shape::Any, "The model, as `provider/id`."),
        listed("small_model", Shape::Text, "The model for titles and other small jobs."),
        listed("provider", ANY_MAP, "Model providers by name."),
        listed("enabled_providers", STRINGS, "The only providers that are loaded."),
        listed("disabled_providers", STRINGS, "Providers that are not loaded."),
        listed("autoupdate", Shape::Any, "Whether OpenCode updates itself."),
        listed("snapshot", BOOL, "Whether changes are recorded so that they can be undone."),
        listed("watcher", ANY_MAP, "Which files are watched."),
        listed("server", ANY_MAP, "The port and host of `opencode serve`."),
        listed("compaction", ANY_MAP, "When a long conversation is summarised."),
        listed("tool_output", ANY_MAP, "How much of a tool's output is kept."),
        listed("attachment", ANY_MAP, "Limits on attachments."),
        listed("enterprise", ANY_MAP, "The address of an organisation's own service."),
        listed("experimental", ANY_MAP, "Features that may change."),
        listed("logLevel", Shape::Text, "How much is logged."),
        listed("username", Shape::Text, "The user's name in conversations."),
        note("layout", "No longer used."),
        note("theme", "The colours of the interface. It has moved to `tui.json`."),
        note("keybinds", "The keys of the interface. It has moved to `tui.json`."),
        note("tui", "The interface. It has moved to `tui.json`."),
    ],
    defines: &[(Kind::Agent, "agent"), (Kind::Agent, "agents"), (Kind::Agent, "mode"), (Kind::Command, "command")],
    is_fatal_key: is_plural_permissions,
    why_for_later_version: super::version_two::of_config,
    widened_for_later_version: super::version_two::widened_in_config,
    lost_with_it: Some("every agent, so that no session starts"),
    on_invalid: REJECTED,
    on_broken: REJECTED,
    review: Some(super::review::of_config),
    rule_at: super::describe::rule_at,
    ..Profile::data("opencode-config", &RUNTIME, Format::JSONC, OBSERVED)
};
