//! The files in which Claude Code finds MCP servers.

use super::super::{OBSERVED, RUNTIME};
use super::review;
use crate::profile::runtimes::prelude::*;
use crate::profile::servers::is_server;
use crate::syntax::frontmatter::Frontmatter;

const TRANSPORTS: Choices = Choices::exact(&[
    Choice::new("stdio", "A program that Claude Code starts."),
    Choice::new("http", "A server at a URL."),
    Choice::new("streamable-http", "The same as `http`."),
    Choice::new("sse", "A server at a URL, with the older protocol."),
    Choice::new("ws", "A server at a WebSocket address."),
]);

const SERVER: Record = Record {
    also_needs: |server| match server.field("type").text() {
        None | Some("stdio") => Some("command"),
        Some(_) => Some("url"),
    },
    ..Record::open(
        &[
            Key::new("type", Shape::Choice(&TRANSPORTS), "How it is reached.")
                .default(Fallback::Text("stdio"))
                .translations(&[
                    Translation::new("type", "local", "stdio"),
                    Translation::new("type", "remote", "http"),
                ]),
            text("command", "The program to start, without its arguments.").mistaken_as(&["cmd"]),
            strings("args", "The program's arguments.").mistaken_as(&["arguments"]),
            Key::new("env", Shape::MapOf(&Shape::Text), "Variables for the program. `${NAME}` is filled in.")
                .mistaken_as(&["environment"]),
            text("url", "Where the server is.").mistaken_as(&["server-url", "http-url"]),
            Key::new("headers", ANY_MAP, "Headers for each request. `${NAME}` is filled in."),
            text("headersHelper", "A command that prints further headers."),
            Key::new("oauth", Shape::Any, "How to log in to it."),
            number("timeout", "Milliseconds to wait for one of its tools."),
        ],
        OBSERVED.shows(Outcome::Ignored),
        Shape::Any,
    )
};

pub const SERVERS: Key = Key::new("mcpServers", Shape::MapOf(&Shape::Record(&SERVER)), "The MCP servers, by name.")
    .permission(Breadth::Granted)
    .skips_bad_entries(OBSERVED);

const MISPLACED: Unread = Unread::because("servers are read from `.mcp.json` in the project's or plugin's own folder");

const WRAPPED: Profile = Profile {
    locations: &[
        Location::common(&[Location::HERE], Files::Named(&[".mcp.json"])),
        Location::plugin(&[Location::HERE], Files::Named(&[".mcp.json"])),
        Location::home(&[".claude"], Files::Stray(&[".mcp.json", "mcp.json"], MISPLACED)),
        Location::plugin(&[".claude-plugin"], Files::Stray(&[".mcp.json", "mcp.json"], MISPLACED)),
    ],
    keys: &[SERVERS],
    on_invalid: OBSERVED.shows(Outcome::Dropped),
    review: Some(review::servers),
    ..Profile::data("claude-mcp", &RUNTIME, Format::JSON, OBSERVED)
};

pub static MCP: Profile = Profile { variant: |keys, _| if is_bare(keys) { Some(&BARE) } else { None }, ..WRAPPED };

/// A plugin's file may have its servers at the top.
static BARE: Profile = Profile {
    has_other_keys: true,
    grants: |settings, _| Grants { disabled: !settings.placement.in_plugin, ..Grants::default() },
    ..WRAPPED
};

fn is_bare(keys: &Frontmatter) -> bool {
    keys.entry(SERVERS.name).is_none() && keys.entries.iter().any(|entry| is_server(&entry.value))
}

/// `~/.claude.json`, which Claude Code writes itself.
pub static STATE: Profile = Profile {
    locations: &[Location::home(&[Location::HERE], Files::Named(&[".claude.json"]))],
    claims: |keys| [SERVERS.name, "projects", "permissions", "hooks"].iter().any(|key| keys.entry(key).is_some()),
    keys: &[SERVERS],
    has_other_keys: true,
    grants: |settings, path| {
        if path != "~/.claude.json" {
            let why = "only the one in the home folder is read; a project has `.claude/settings.json` and `.mcp.json`";
            settings.placement.unread = Some(Unread::because(why));
        }
        Grants::default()
    },
    ..Profile::data("claude-state", &RUNTIME, Format::JSON, OBSERVED)
};
