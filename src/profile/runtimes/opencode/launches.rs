//! What OpenCode runs with no call, and the settings that widen with no call to show for it.

use super::merged;
use crate::permission::{Answer, Decision, Launch, LaunchKind, Level};
use crate::profile::layers::{Layered, Layers, Switch};
use crate::profile::{Applied, Value, servers};
use crate::syntax::node::Node;

/// Why a server offers no tools, if it does not.
pub fn refusal(server: &Layered) -> Option<Answer> {
    let keys = &server.inner;
    if let Some(switch) = keys.set_to("enabled", Switch::Off).or_else(|| keys.set_to("disabled", Switch::On)) {
        return Some(Decision::Deny.at(&switch.place, "the server is switched off"));
    }
    // A stronger file may hold nothing but the switch.
    let is_faulty = servers::is_server(server.node) && fault_of_server(server.node).is_some();
    if is_faulty || keys.text("type").is_none() {
        return Some(Decision::Deny.at(&server.place, "the server is not defined in a form that OpenCode reads"));
    }
    None
}

/// Why OpenCode takes an entry of `mcp` for no server.
pub fn fault_of_server(server: &Node) -> Option<&'static str> {
    let is_text = |node: &Node| node.string().is_some();
    let command = server.get("command").and_then(Node::list);
    let variables = server.get("environment").map(Node::entries).unwrap_or_default();
    match server.get("type").and_then(Node::string) {
        Some("local") if !command.is_some_and(|words| words.iter().all(is_text)) => {
            Some("its `command` is no list of strings")
        }
        Some("local") if !variables.iter().all(|variable| is_text(&variable.value)) => {
            Some("a value of its `environment` is no string")
        }
        Some("remote") if !server.get("url").is_some_and(is_text) => Some("it has no `url`"),
        Some("local" | "remote") => None,
        _ => Some("its `type` is neither `local` nor `remote`"),
    }
}

pub fn of_settings(layers: &Layers, configs: &[&Applied]) -> Vec<Launch> {
    let started = merged::servers(layers).into_iter().filter(|server| refusal(server).is_none());
    let mut launches: Vec<Launch> =
        started.map(|server| server.server(&["command", "url"], &["cwd", "environment", "headers", "oauth"])).collect();
    launches.extend(configs.iter().flat_map(|file| plugins(file)));
    launches.extend(layers.get("shell").map(|shell| shell.helper("shell")));
    for key in ["formatter", "lsp"] {
        for tool in layers.under(key).iter().filter(|tool| tool.inner.set_to("disabled", Switch::On).is_none()) {
            let Some(command) = tool.inner.get("command") else { continue };
            let details = tool.inner.spelling(&["env", "environment"]);
            let credentials = Some(tool.credentials());
            launches.push(Launch { details, credentials, ..command.helper(format!("{key}.{}", tool.key)) });
        }
    }
    for provider in layers.under("provider") {
        let Some(package) = provider.inner.get("npm") else { continue };
        launches.push(Launch { kind: LaunchKind::Plugin, ..package.helper(format!("provider.{}", provider.key)) });
    }
    launches
}

/// The lists of all files add up. An item is a package or a path, alone or with its options.
fn plugins(file: &Applied) -> Vec<Launch> {
    let Some(list) = file.get("plugin") else { return Vec::new() };
    let mut launches = Vec::new();
    for item in list.items() {
        let Some(source) = item.items().first().unwrap_or(item).string() else { continue };
        let without_version = source.rsplit_once('@').map(|(name, _)| name).filter(|name| !name.is_empty());
        launches.push(Launch {
            details: item.items().get(1).map(|options| Value::of(options).to_string()).unwrap_or_default(),
            ..Launch::new(
                LaunchKind::Plugin,
                without_version.unwrap_or(source).to_owned(),
                source.to_owned(),
                file.place(item.span),
            )
        });
    }
    launches
}

pub fn levels(layers: &Layers) -> Vec<Level> {
    let mut levels = Vec::new();
    match layers.get("share") {
        Some(share) if share.node.string() == Some("auto") => levels.push(share.level("share", 1)),
        Some(share) if share.node.string() == Some("disabled") => levels.push(share.level("share", -1)),
        Some(_) => {}
        None => levels.extend(layers.set_to("autoshare", Switch::On).map(|share| share.level("share", 1))),
    }
    for provider in layers.under("provider") {
        let Some(address) = provider.inner.get("options.baseURL") else { continue };
        levels.push(address.level(format!("provider.{}.options.baseURL {}", provider.key, address.line()), 1));
    }
    levels.extend(layers.listed("skills.urls").iter().map(|url| url.level("skills.urls", 1)));
    levels
}
