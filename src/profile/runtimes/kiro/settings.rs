//! Kiro's servers, and its agents in JSON.

use super::super::prelude::*;
use super::super::unobserved::{self, SERVERS};
use super::RUNTIME;
use crate::permission::{Level, Permissions};

const MCP_PAGE: &Evidence = &Evidence::new(Basis::Documented, "https://kiro.dev/docs/mcp/configuration");
const AGENTS_PAGE: &Evidence =
    &Evidence::new(Basis::Reported, "https://kiro.dev/docs/custom-agents/configuration-reference/");

pub static MCP: Profile = Profile {
    locations: &[Location::home(&[".kiro/settings"], Files::Named(&["mcp.json"]))],
    keys: &[SERVERS],
    standing: |file, permissions| unobserved::add_servers(file, SERVERS.name, permissions),
    review: Some(unobserved::review_servers),
    ..unobserved::json("kiro-mcp", &RUNTIME, MCP_PAGE)
};

const EVENTS: Record = Record::closed(
    &unobserved::events(["agentSpawn", "userPromptSubmit", "preToolUse", "postToolUse", "stop"]),
    Fact::UNKNOWN,
);

pub static AGENT: Profile = Profile {
    kind: Kind::Agent,
    locations: &[Location::home(&[".kiro/agents"], Files::Flat(&[".json"]))],
    keys: &[
        NAME.default(Fallback::FileName),
        DESCRIPTION,
        note("prompt", "Its instructions, or a `file://` address of them."),
        note("model", "The model that it runs on."),
        strings("tools", "The tools that it holds.").permission(Breadth::Granted),
        strings("allowedTools", "Tools that run unasked.").permission(Breadth::Granted),
        Key::new("toolsSettings", ANY_MAP, "For each tool, the commands and paths that are allowed or denied.")
            .permission(Breadth::Granted),
        SERVERS,
        unobserved::hooks(&EVENTS),
        flag("includeMcpJson", "Gives it the servers of `mcp.json` too.").also("useLegacyMcpJson"),
        note("toolAliases", "Other names for tools."),
        note("resources", "Files and skills that it is given."),
        note("keyboardShortcut", "The keys that switch to it."),
        note("welcomeMessage", "What is shown when it starts."),
    ],
    standing,
    review: Some(unobserved::review_hooks),
    ..unobserved::json("kiro-agent", &RUNTIME, AGENTS_PAGE)
};

fn standing(file: &Applied, permissions: &mut Permissions) {
    unobserved::add_servers(file, SERVERS.name, permissions);
    unobserved::add_hooks(file, &[("preToolUse", "*")], permissions);
    for key in ["tools", "allowedTools"] {
        unobserved::add_entries(file, key, file.get(key), 1, permissions);
    }
    for tool in unobserved::entries(file, "toolsSettings") {
        for setting in tool.value.entries() {
            let subject = format!("toolsSettings.{}.{}", tool.key, setting.key);
            let rank = if setting.key.starts_with("den") { -1 } else { 1 };
            unobserved::add_entries(file, &subject, Some(&setting.value), rank, permissions);
            if setting.value.boolean() == Some(true) {
                permissions.levels.push(Level {
                    subject,
                    rank,
                    shown: "true".into(),
                    place: file.place(setting.span()),
                });
            }
        }
    }
}
