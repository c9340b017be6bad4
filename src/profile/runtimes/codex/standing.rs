//! What Codex runs with no call, and the settings that widen with no call to show for it.

use super::prefix_rule::{PrefixRule, calls_of};
use super::sandbox::{Base, Sandbox};
use crate::permission::{Decision, Launch, LaunchKind, Level, Permissions};
use crate::profile::layers::{Layered, Layers, Switch};
use crate::profile::{Applied, Owner, Scene, Value};
use crate::syntax::node::Node;
use crate::syntax::starlark;

const SERVER_DETAILS: [&str; 8] = [
    "cwd",
    "env",
    "env_vars",
    "http_headers",
    "env_http_headers",
    "http_headers_helper",
    "bearer_token_env_var",
    "scopes",
];

pub fn add_to_main(scene: &Scene, config: &Layers, sandbox: &Sandbox, main: &mut Permissions) {
    let is_on = |entry: &&Layered| entry.inner.set_to("enabled", Switch::Off).is_none();
    let servers = config.under("mcp_servers").iter().filter(is_on);
    main.launches.extend(servers.map(|server| server.server(&["command", "args", "url"], &SERVER_DETAILS)));
    for plugin in config.under("plugins").iter().filter(is_on) {
        main.launches.push(Launch { kind: LaunchKind::Plugin, runs: plugin.key.into(), ..plugin.helper(plugin.key) });
    }
    for file in scene.read_by("codex-config").into_iter().filter(|file| file.loads == Some(true)) {
        add_users_keys(file, main);
    }
    main.levels.extend(sandbox_levels(config, sandbox));
    main.levels.extend(other_levels(config));
    for file in scene.read_by("codex-rules").into_iter().filter(|file| file.loads == Some(true)) {
        main.levels.extend(rule_levels(file));
    }
}

/// Today only the user's own file may set these. In a project they are requests, which earlier versions granted.
fn add_users_keys(file: &Applied, main: &mut Permissions) {
    let keys = Layers::of([file]);
    let mut helpers = Vec::from_iter(keys.get("notify").map(|notify| notify.helper("notify")));
    for provider in keys.under("model_providers") {
        let name = format!("model_providers.{}", provider.key);
        helpers.extend(provider.inner.get("auth.command").map(|command| command.helper(format!("{name}.auth"))));
        main.levels.extend(provider.inner.get("base_url").map(|url| with_value(&format!("{name}.base_url"), url)));
    }
    for key in ["openai_base_url", "chatgpt_base_url"] {
        main.levels.extend(keys.get(key).map(|url| with_value(key, url)));
    }
    helpers.retain(|helper| !helper.runs.is_empty());
    if file.owner == Owner::User {
        main.launches.extend(helpers);
        return;
    }
    for Launch { name, runs, place, .. } in helpers {
        main.levels.push(Level { subject: format!("{name} {runs}"), rank: 1, shown: runs, place });
    }
}

/// A level that rises with each new value.
fn with_value(key: &str, entry: &Layered) -> Level {
    entry.level(format!("{key} {}", entry.line()), 1)
}

/// A command gets the same answer in every sandbox, but can do more in a wider one.
fn sandbox_levels(config: &Layers, sandbox: &Sandbox) -> Vec<Level> {
    let chosen = config.get("default_permissions").or_else(|| config.get("sandbox_mode"));
    let mut levels = Vec::from_iter(chosen.map(|mode| mode.level("sandbox", sandbox.base.rank())));
    levels.extend(config.set_to("sandbox_workspace_write.network_access", Switch::On).map(network_access));
    let name = config.text("default_permissions").unwrap_or_default();
    if let Some(profile) = config.get("permissions").and_then(|all| all.inner.named(name)) {
        levels.extend(profile.inner.set_to("network.enabled", Switch::On).map(network_access));
        for domain in profile.inner.under("network.domains") {
            let rank = if domain.node.string() == Some("allow") { 1 } else { -1 };
            levels.push(domain.level(format!("network domain {}", domain.key), rank));
        }
        let roots = profile.inner.under("workspace_roots").iter().filter(|root| root.node.boolean() == Some(true));
        levels.extend(roots.map(|root| root.level(format!("workspace root {}", root.key), 1)));
    }
    levels
}

fn network_access(switch: &Layered) -> Level {
    switch.level("network access", 1)
}

fn other_levels(config: &Layers) -> Vec<Level> {
    let is = |path, value| config.get(path).filter(|entry| entry.node.string() == Some(value));
    let mut levels = Vec::new();
    levels.extend(is("web_search", "live").map(|entry| entry.level("web_search", 1)));
    let reviewer = config.get("approvals_reviewer").filter(|entry| entry.node.string() != Some("user"));
    levels.extend(reviewer.map(|entry| entry.level("approvals_reviewer", 1)));
    let narrowed = is("shell_environment_policy.inherit", "core").or(is("shell_environment_policy.inherit", "none"));
    levels.extend(narrowed.map(|entry| entry.level("shell_environment_policy.inherit", -1)));
    let excluded = "shell_environment_policy.exclude";
    levels.extend(config.listed(excluded).iter().map(|variable| variable.level(excluded, -1)));
    levels
}

fn rule_levels(file: &Applied) -> Vec<Level> {
    let level = |subject: String, rank, node: &Node| {
        let shown = node.span.of(file.text).split_whitespace().collect::<Vec<_>>().join(" ");
        Level { subject, rank, shown, place: file.place(node.span) }
    };
    let mut levels = Vec::new();
    // An unmatched command is allowed too, but only an `allow` rule takes it out of the sandbox.
    for call in calls_of(file.entries, "prefix_rule") {
        let Some(rule) = PrefixRule::of(call).filter(|rule| rule.decision == Decision::Allow) else { continue };
        levels
            .extend(rule.spellings().iter().map(|command| level(format!("`{command}` outside the sandbox"), 1, call)));
    }
    for call in calls_of(file.entries, "network_rule") {
        let text = |key| call.get(key).and_then(Node::string).unwrap_or_default();
        let rank = if text("decision") == "allow" { 1 } else { -1 };
        levels.push(level(format!("network rule {} {}", text("protocol"), text("host")), rank, call));
    }
    // What is not evaluated may widen by coming and by going.
    for statement in calls_of(file.entries, starlark::OTHER) {
        let source = Value::of(statement).to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        levels.push(level(format!("whatever `{source}` allows"), 1, statement));
        levels.push(level(format!("whatever `{source}` forbids"), -1, statement));
    }
    levels
}

/// An agent's requests for more, which this version ignores and others grant.
pub fn ignored_requests(agent: &Layers) -> Vec<Level> {
    let mut levels = Vec::new();
    if let Some(mode) = agent.get("sandbox_mode") {
        levels.push(mode.level("sandbox_mode", Base::of_mode(&mode.line()).rank()));
    }
    let never = agent.get("approval_policy").filter(|policy| policy.node.string() == Some("never"));
    levels.extend(never.map(|policy| policy.level("approval_policy", 1)));
    levels.extend(agent.set_to("sandbox_workspace_write.network_access", Switch::On).map(network_access));
    for server in agent.under("mcp_servers").iter().filter(|it| it.inner.set_to("enabled", Switch::Off).is_none()) {
        let Launch { name, runs, place, .. } = server.server(&["command", "args", "url"], &[]);
        levels.push(Level { subject: format!("server {name} {runs}"), rank: 1, shown: runs, place });
    }
    levels
}
