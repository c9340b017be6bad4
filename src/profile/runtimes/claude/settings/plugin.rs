//! The JSON files of a plugin.

use super::super::tools::VOCABULARY;
use super::super::{OBSERVED, RUNTIME, hooks};
use super::keys::{AGENT, SUBAGENT_STATUS_LINE};
use super::permissions::PERMISSIONS;
use super::review;
use crate::profile::runtimes::prelude::*;

const REFERENCE: &Evidence = &Evidence::new(Basis::Documented, "https://code.claude.com/docs/en/plugins-reference");
const DROPPED: Fact<Outcome> = OBSERVED.shows(Outcome::Dropped);

const NOT_IN_SETTINGS: Unread = Unread::because("a project's hooks are read from `hooks` in `.claude/settings.json`");
const NOT_IN_HOOKS: Unread = Unread::because("a plugin's hooks are read from `hooks/hooks.json` in its own folder");

pub static PLUGIN_HOOKS: Profile = Profile {
    locations: &[
        Location::plugin(&["hooks"], Files::Named(&["hooks.json"])),
        Location::plugin(&[".claude-plugin"], Files::Stray(&["hooks.json", "hooks/hooks.json"], NOT_IN_HOOKS)),
        Location::home(&[".claude"], Files::Stray(&["hooks.json", "hooks/hooks.json"], NOT_IN_SETTINGS)),
    ],
    keys: &[hooks::IN_SETTINGS, note("description", "What the hooks are for.")],
    on_invalid: DROPPED,
    vocabulary: Some(&VOCABULARY),
    review: Some(review::plugin_hooks),
    ..Profile::data("claude-hooks", &RUNTIME, Format::JSON, OBSERVED)
};

const PLUGIN_KEYS: &[Key] = &[
    AGENT,
    SUBAGENT_STATUS_LINE,
    PERMISSIONS.unsupported("only the user's and the project's settings hold rules"),
    hooks::IN_SETTINGS.unsupported("a plugin's hooks are read from `hooks/hooks.json`").evidence(REFERENCE),
];

pub static PLUGIN_SETTINGS: Profile = Profile {
    locations: &[Location::plugin(&[Location::HERE], Files::Named(&["settings.json"]))],
    claims: |keys| PLUGIN_KEYS.iter().any(|key| keys.entry(key.name).is_some()),
    keys: PLUGIN_KEYS,
    ..Profile::data("claude-plugin-settings", &RUNTIME, Format::JSON, OBSERVED)
};

fn is_path(node: &Node) -> bool {
    node.string().is_some_and(|path| path.starts_with("./") || path == ".")
}

/// One path, a list of them, or a map that stands in for the file.
fn read_paths(node: &Node) -> Option<Value> {
    let is_valid = |node: &Node| is_path(node) || node.map().is_some();
    let items = node.list().unwrap_or(std::slice::from_ref(node));
    if items.iter().all(is_valid) { Some(Value::of(node)) } else { None }
}

const PATHS: Shape = Shape::Custom("a path that starts with `./`, or a list of such paths", read_paths);
const PLUGIN_NAME: Shape =
    Shape::Custom("text without spaces", |node| text_if(node, |name| !name.is_empty() && !name.contains(' ')));

pub static MANIFEST: Profile = Profile {
    locations: &[Location::plugin(&[".claude-plugin"], Files::Named(&["plugin.json"]))],
    keys: &[
        Key::new("name", PLUGIN_NAME, "What comes before the names of its agents, skills and servers.").required(),
        text("version", "Users get an update only when this changes."),
        Key::new("agents", PATHS, "Its agents' files, in place of `agents/`."),
        Key::new("commands", PATHS, "Its commands' files or folders, in place of `commands/`."),
        Key::new("skills", PATHS, "Folders of skills, beside `skills/`."),
        Key::new("hooks", PATHS, "Hooks by event, or files that hold them, beside `hooks/hooks.json`."),
        Key::new("mcpServers", PATHS, "MCP servers by name, or files that hold them, beside `.mcp.json`."),
        Key::new("dependencies", Shape::ListOf(&Shape::Any), "Plugins that are installed with it."),
        Key::new("lspServers", Shape::Any, "Language servers that it starts.").evidence(REFERENCE),
        Key::new("defaultEnabled", Shape::Any, "Whether it is on once installed.").evidence(REFERENCE),
        Key::new("userConfig", Shape::Any, "Options that the user is asked for.").evidence(REFERENCE),
        Key::new("channels", Shape::Any, "Servers that push messages into sessions.").evidence(REFERENCE),
        Key::new("workflows", Shape::Any, "Its workflows, in place of `workflows/`.").evidence(REFERENCE),
        Key::new("outputStyles", Shape::Any, "Its output styles, in place of `output-styles/`.").evidence(REFERENCE),
        Key::new("experimental", Shape::Any, "Its themes and monitors.").evidence(REFERENCE),
        note("displayName", "Its name in lists."),
        note("description", "What it is for."),
        note("author", "Who made it."),
        note("homepage", "Its web page."),
        note("repository", "Where its source is."),
        note("license", "Its licence."),
        note("keywords", "Words by which it is found."),
        note("metadata", "Anything else."),
    ],
    // Marketplaces and other tools keep their own keys here.
    has_other_keys: true,
    on_invalid: DROPPED,
    lost_with_it: Some("the whole plugin"),
    review: Some(review::manifest),
    ..Profile::data("claude-plugin", &RUNTIME, Format::JSON, OBSERVED)
};
