//! Keys of `config.toml` that are valid where they stand, and do nothing there.

use super::hooks;
use crate::finding::{Fix, Severity};
use crate::profile::scripts::Bases;
use crate::profile::{Applied, Key, Mistake, MistakeKind, Owner, Scene};
use crate::syntax::amend;
use crate::syntax::fence::BOM;
use crate::syntax::node::{Entry, Node, Style};
use crate::text::{Edit, code, newline_of};

const ONLY_FOR_THE_USER: [&str; 8] = [
    "profile",
    "profiles",
    "model_provider",
    "model_providers",
    "openai_base_url",
    "chatgpt_base_url",
    "notify",
    "otel",
];
/// Tables whose own keys are known, or are all switches, so that a top-level key in one is out of place.
const TABLES: [&str; 8] =
    ["features", "sandbox_workspace_write", "agents", "tools", "tui", "history", "shell_environment_policy", "windows"];
/// Top-level keys that such a table has too.
const ALSO_IN_TABLES: [&str; 9] = [
    "web_search",
    "personality",
    "hooks",
    "apps",
    "plugins",
    "memories",
    "tools",
    "disable_paste_burst",
    "experimental_use_unified_exec_tool",
];

/// Keys of a server that belong beside a `command` or a `url`, or that people write in place of one.
const STARTING_KEYS: [&str; 9] =
    ["args", "cwd", "type", "transport", "cmd", "serverUrl", "httpUrl", "server_url", "http_url"];

pub fn review(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let mut mistakes = hooks::review(file, scene);
    let is_a_projects = file.owner != Owner::User && !scene.mirrors_a_home();
    for entry in file.entries {
        if is_a_projects && ONLY_FOR_THE_USER.contains(&entry.key.as_str()) {
            mistakes.extend(ignored_in_a_project(file, entry));
        }
        if TABLES.contains(&entry.key.as_str()) {
            mistakes.extend(entry.value.entries().iter().filter_map(|inner| slid(file, &entry.key, inner)));
        }
        mistakes.extend(belongs_in_a_table(file, entry));
    }
    for server in file.get("mcp_servers").map(Node::entries).unwrap_or_default() {
        let table = format!("mcp_servers.{}", server.key);
        mistakes.extend(server.value.entries().iter().filter_map(|inner| slid(file, &table, inner)));
        mistakes.extend(review_server(file, scene, server));
    }
    mistakes.extend(overridden_sandbox(file));
    mistakes.extend(retired_policy(file));
    mistakes.extend(roots_in_its_own_folder(file));
    mistakes
}

fn ignored_in_a_project(file: &Applied, entry: &Entry) -> Option<Mistake> {
    let key = entry.key.as_str();
    let is_reported_with_its_choice = match key {
        "profiles" => file.get("profile").is_some(),
        "model_providers" => file.get("model_provider").is_some(),
        _ => false,
    };
    if is_reported_with_its_choice {
        return None;
    }
    let chosen = entry.value.string().and_then(|name| file.get("profiles")?.get(name));
    let restricts = key == "profile" && chosen.and_then(|it| it.get("sandbox_mode")?.string()) == Some("read-only");
    let is_the_default = key == "model_provider" && entry.value.string() == Some("openai");
    let is_to_be_copied = file.text.lines().any(|line| line.starts_with("# Copy ") && line.contains("~/.codex/"));
    let severity = if restricts {
        Severity::Error
    } else if is_the_default || is_to_be_copied {
        Severity::Info
    } else {
        Severity::Warning
    };
    let lost = if restricts { ", so the sandbox is not read-only" } else { "" };
    let message = format!("Codex ignores `{key}` in a project's file{lost}. It counts only in `~/.codex/config.toml`");
    Some(MistakeKind::MisplacedKey.at(entry.key_span, message).severity(severity))
}

/// A top-level key that was written below a table's header, and so is part of that table.
fn slid(file: &Applied, table: &str, entry: &Entry) -> Option<Mistake> {
    let key = file.profile.key(&entry.key)?;
    let is_switch = table == "features" && (entry.value.boolean().is_some() || entry.value.map().is_some());
    let is_at_home = ALSO_IN_TABLES.contains(&key.name) && (table != "features" || is_switch);
    let is_a_table = entry.value.map().is_some() && entry.value.style == Style::Block;
    if is_switch || is_at_home || is_a_table {
        return None;
    }
    let is_fatal = matches!(table, "features" | "agents");
    let consequence = if is_fatal { "Codex refuses it there and does not start" } else { "Codex ignores it there" };
    let message = format!(
        "`{}` stands below {} and so belongs to that table. {consequence}",
        key.name,
        code(&format!("[{table}]"))
    );
    let severity = if is_fatal || key.permission.is_some() { Severity::Error } else { Severity::Warning };
    let mistake = MistakeKind::MisplacedKey.at(entry.key_span, message).severity(severity);
    Some(mistake.fixes(move_to_the_top(file, key, entry)))
}

fn move_to_the_top(file: &Applied, key: &Key, entry: &Entry) -> Option<Fix> {
    if file.get(key.name).is_some() {
        return None;
    }
    let removal = amend::remove_entry(file.text, entry)?;
    let line = removal.span.of(file.text).trim().to_owned() + newline_of(file.text);
    let last_plain = file.entries.iter().take_while(|entry| entry.value.scalar().is_some()).last();
    let top = match last_plain {
        Some(last) => last.span().end + file.text[last.span().end..].find('\n')? + 1,
        None if file.text.starts_with(BOM) => BOM.len(),
        None => 0,
    };
    Some(Fix::certain("Move it above the first table", removal).and([Edit::insert(top, line)]))
}

fn belongs_in_a_table(file: &Applied, entry: &Entry) -> Option<Mistake> {
    let table = match entry.key.as_str() {
        "network_access" | "writable_roots" => "sandbox_workspace_write",
        "shell_tool" => "features",
        _ => return None,
    };
    let message = format!("`{}` counts only under `[{table}]`, so Codex ignores it here", entry.key);
    let mistake = MistakeKind::MisplacedKey.at(entry.key_span, message);
    let has_no_sandbox = file.get("sandbox_mode").and_then(Node::string) == Some("danger-full-access");
    let is_allowed_anyway = has_no_sandbox && entry.key == "network_access" && entry.value.boolean() == Some(true);
    Some(if is_allowed_anyway { mistake.severity(Severity::Info) } else { mistake })
}

fn review_server(file: &Applied, scene: &Scene, server: &Entry) -> Vec<Mistake> {
    let keys = &server.value;
    if let (Some(_), Some(url)) = (keys.get("command"), keys.entry("url")) {
        let message = "A server has either a `command` or a `url`. With both, Codex does not start";
        return vec![MistakeKind::ServerNeverStarts.at(url.key_span, message).severity(Severity::Error)];
    }
    let mut mistakes = Vec::new();
    if keys.map().is_some() && !has_transport(scene, &server.key) {
        mistakes.push(without_transport(file, scene, server));
    }
    if keys.get("enabled").and_then(Node::boolean) == Some(false) {
        return mistakes;
    }
    for (written, meant) in [("headers", "http_headers"), ("environment", "env")] {
        let Some(entry) = keys.entry(written).filter(|entry| !entry.value.entries().is_empty()) else { continue };
        let message = format!("Codex calls this `{meant}` and ignores `{written}`, so the server goes without it");
        let rename = Fix::guess(format!("Rename to `{meant}`"), Edit::replace(entry.key_span, meant));
        mistakes.push(MistakeKind::MisplacedKey.at(entry.key_span, message).fixes([rename]));
    }
    for tool in ["enabled_tools", "disabled_tools"].iter().filter_map(|key| keys.get(key)).flat_map(Node::items) {
        if let Some(name) = tool.string().filter(|name| name.contains('*')) {
            let message = format!("Codex takes tool names literally, so {} matches no tool", code(name));
            mistakes.push(MistakeKind::DeadRule.at(tool.span, message).severity(Severity::Error));
        }
    }
    if let (Some(command), Owner::Project) = (keys.get("command"), file.owner) {
        mistakes.extend(server_command(scene, keys, command));
    }
    mistakes
}

/// In any configuration, since their tables are merged.
fn has_transport(scene: &Scene, name: &str) -> bool {
    let mut tables = scene.files.iter().filter_map(|file| file.get("mcp_servers")?.get(name));
    tables.any(|table| table.get("command").is_some() || table.get("url").is_some())
}

fn without_transport(file: &Applied, scene: &Scene, server: &Entry) -> Mistake {
    let problem = format!("{} has no `command` and no `url`", code(&server.key));
    let is_about_starting = |entry: &Entry| STARTING_KEYS.contains(&entry.key.as_str());
    // A table that only switches a server or its tools is meant for one that the user has.
    let may_adjust_another = !server.value.entries().iter().any(is_about_starting) && file.owner != Owner::User;
    if may_adjust_another && !scene.sees_home {
        let message = format!("{problem}, so Codex starts only if the user's own configuration defines that server");
        return MistakeKind::ServerNeverStarts.at(server.key_span, message).severity(Severity::Info);
    }
    let message = format!("{problem}, so Codex does not start");
    MistakeKind::ServerNeverStarts.at(server.key_span, message).severity(Severity::Error)
}

fn server_command(scene: &Scene, server: &Node, command: &Node) -> Option<Mistake> {
    let program = command.string()?;
    if program.split_once(' ').is_some_and(|(first, _)| !first.contains(['/', '\\'])) {
        let message = "Codex takes the whole of `command` for a program's name, so the server never starts. Put the \
                       arguments in `args`";
        return Some(MistakeKind::ServerNeverStarts.at(command.span, message));
    }
    let script = Bases { working: Some(scene.project), variables: &[] }.script_of_server(server)?;
    if script.is_missing(scene) { Some(script.missing(command.span, "the server never starts", scene)) } else { None }
}

fn retired_policy(file: &Applied) -> Option<Mistake> {
    let policy = file.get("approval_policy").filter(|policy| policy.string() == Some("untrusted"))?;
    let message = "Codex no longer supports `untrusted`, and exits at start. `on-request` is the strictest policy left";
    let fix = Fix::guess("Change to `on-request`", Edit::replace(policy.span, "\"on-request\""));
    Some(MistakeKind::IneffectiveValue.at(policy.span, message).severity(Severity::Error).fixes([fix]))
}

fn overridden_sandbox(file: &Applied) -> Option<Mistake> {
    let (mode, profile) = (file.get("sandbox_mode")?, file.get("default_permissions")?);
    let message = "`sandbox_mode` has no effect, since `default_permissions` wins over it";
    let severity = if mode.string() == Some("read-only") { Severity::Warning } else { Severity::Info };
    let mistake = MistakeKind::IneffectiveValue.at(mode.span, message).severity(severity);
    Some(mistake.related(&file.place(profile.span), "this decides"))
}

/// Relative paths that were meant from the project.
fn roots_in_its_own_folder(file: &Applied) -> Vec<Mistake> {
    let roots = file.get("sandbox_workspace_write").and_then(|table| table.get("writable_roots"));
    let mut mistakes = Vec::new();
    for root in roots.map(Node::items).unwrap_or_default() {
        let Some(path) = root.string().filter(|path| !path.starts_with(['/', '~']) && !path.contains(':')) else {
            continue;
        };
        let applied = crate::profile::call_path::normal(&format!(".codex/{path}"));
        if file.owner == Owner::Project && applied.starts_with(".codex") {
            let message = format!("A relative path starts at `.codex/`, so this makes {} writable", code(&applied));
            mistakes.push(MistakeKind::IneffectiveValue.at(root.span, message));
        }
    }
    mistakes
}
