//! Real keys in a map or file where they do nothing.

use super::super::keys::{ALL, MANAGED_ONLY, NOT_SHARED, USER_ONLY};
use super::super::permissions;
use super::super::servers::MCP;
use crate::finding::{Fix, Severity};
use crate::profile::MistakeKind::{IneffectiveValue, MisplacedKey};
use crate::profile::runtimes::claude::hooks::{self, GUARD_EVENTS};
use crate::profile::servers::{is_server, under_another_key};
use crate::profile::{Applied, Key, Mistake, Owner, Scene};
use crate::syntax::amend;
use crate::syntax::node::{Entry, Node};
use crate::text::{Edit, Span, code, code_list};
use rustc_hash::FxHashSet;

/// Keys of older versions and of flags, and the key of `permissions` that does their work.
const RENAMED: [(&str, &str); 4] = [
    ("allowedTools", "allow"),
    ("disallowedTools", "deny"),
    ("deniedTools", "deny"),
    ("permissionMode", "defaultMode"),
];

pub fn in_settings(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let mut mistakes = Vec::from_iter(events(file));
    for entry in file.entries {
        mistakes.extend(at_the_top(file, entry, scene));
        mistakes.extend(out_of_scope(file, entry));
    }
    for entry in file.get("permissions").map(|map| map.entries()).unwrap_or_default() {
        mistakes.extend(in_permissions(file, entry));
    }
    mistakes
}

/// A key that says nothing is a note, whatever `severity` is.
fn on_key(entry: &Entry, severity: Severity, message: String) -> Mistake {
    let is_empty = entry.value.scalar().is_none() && entry.value.items().is_empty() && entry.value.entries().is_empty();
    let severity = if is_empty { Severity::Info } else { severity };
    MisplacedKey.at(entry.key_span, message).severity(severity)
}

fn at_the_top(file: &Applied, entry: &Entry, scene: &Scene) -> Option<Mistake> {
    let key = entry.key.as_str();
    if Key::named(&ALL, key).is_some() {
        return None;
    }
    if key == "mcpServers" {
        return Some(unread_servers(entry, scene));
    }
    if key == "ignorePatterns" {
        let message = "Claude Code ignores `ignorePatterns`, so these files can still be read. Write a `Read(…)` rule \
            for each in `permissions.deny`";
        return Some(on_key(entry, Severity::Warning, message.to_owned()));
    }
    let renamed = RENAMED.iter().find(|(old, _)| *old == key).map(|(_, new)| *new);
    let meant = Key::named(permissions::KEYS, renamed.unwrap_or(key))?.name;
    let restricts = !matches!(meant, "allow" | "additionalDirectories" | "defaultMode");
    let message = format!("Claude Code ignores {} at the top of the file. It reads `permissions.{meant}`", code(key));
    let working = file.get("permissions").and_then(|permissions| permissions.get(meant));
    let severity = match working {
        Some(working) if repeats(&entry.value, working) => Severity::Info,
        _ if restricts => Severity::Error,
        _ => Severity::Warning,
    };
    Some(on_key(entry, severity, message).fixes(move_into(file, entry, "permissions", meant)))
}

/// Whether a list holds only rules that the working one has too.
fn repeats(list: &Node, working: &Node) -> bool {
    let known: FxHashSet<&str> = working.items().iter().filter_map(Node::string).collect();
    list.list().is_some_and(|rules| rules.iter().all(|rule| rule.string().is_some_and(|rule| known.contains(rule))))
}

fn unread_servers(entry: &Entry, scene: &Scene) -> Mistake {
    const IGNORED: &str = "Claude Code ignores `mcpServers` in a settings file";
    let read = scene.files.iter().filter(|other| other.profile.id == MCP.id && other.loads == Some(true));
    let tables = read.filter(|other| other.owner == Owner::Project).filter_map(|other| other.get("mcpServers"));
    let started: FxHashSet<&str> = tables.flat_map(Node::entries).map(|server| server.key.as_str()).collect();
    if entry.value.map().is_some() && entry.value.entries().iter().all(|server| started.contains(&*server.key)) {
        return on_key(entry, Severity::Info, format!("{IGNORED}, and reads servers from `.mcp.json`"));
    }
    on_key(entry, Severity::Warning, format!("{IGNORED}, so these servers never start. They belong in `.mcp.json`"))
}

/// Moves a top-level entry into the map `holder`, under the key `name`.
fn move_into(file: &Applied, entry: &Entry, holder: &str, name: &str) -> Option<Fix> {
    let (text, title) = (file.text, format!("Move it to `{holder}.{name}`"));
    let source = amend::source_of(text, entry);
    let Some(map) = file.get(holder) else {
        let wrapping = amend::wrap(text, source, &format!("\"{holder}\": {{"), "}");
        return Some(Fix::certain(title, Edit::replace(entry.key_span, name)).and(wrapping));
    };
    if map.map().is_none() || map.entry(name).is_some() {
        return None;
    }
    let moved = format!("\"{name}\": {}", entry.value.span.of(text).replace('\n', "\n  "));
    Some(Fix::certain(title, amend::insert_first(text, map.span, &moved)?).and([amend::remove_member(text, source)]))
}

/// Hook events that stand at the top of the file.
pub fn events(file: &Applied) -> Option<Mistake> {
    let stray: Vec<&Entry> = file.entries.iter().filter(|entry| hooks::event_named(&entry.key).is_some()).collect();
    let (first, last) = (stray.first()?, stray.last()?);
    let has_guard = stray.iter().any(|entry| GUARD_EVENTS.contains(&hooks::event_named(&entry.key).unwrap_or("")));
    let consequence = if stray.iter().any(|entry| (file.profile.is_fatal_key)(entry)) {
        file.profile.skipping(file.entries)
    } else {
        "These hooks never run".to_owned()
    };
    let names = code_list(stray.iter().map(|entry| &entry.key), "and");
    let all = Span::new(amend::source_of(file.text, first).start, last.span().end);
    let stand_together = file.entries.iter().filter(|entry| all.touches(entry.key_span.start)).count() == stray.len();
    let mistake = MisplacedKey.at(first.key_span, format!("{names} must stand inside `hooks`. {consequence}"));
    let is_grave = has_guard || file.get("hooks").is_none();
    let mistake = mistake.severity(if is_grave { Severity::Error } else { Severity::Warning });
    if !stand_together {
        return Some(mistake);
    }
    let fix = match &stray[..] {
        _ if file.get("hooks").is_none() => Some(wrapping(file.text, all, "hooks")),
        [only] => move_into(file, only, "hooks", &only.key).map(|fix| Fix { safe: false, ..fix }),
        _ => None,
    };
    Some(mistake.replacing(all).fixes(fix))
}

/// It starts commands that did not run, so it has to be asked for.
fn wrapping(text: &str, entries: Span, key: &str) -> Fix {
    let edits = amend::wrap(text, entries, &format!("\"{key}\": {{"), "}");
    Fix { title: format!("Put them inside `{key}`"), edits, safe: false, is_option: false }
}

fn in_permissions(file: &Applied, entry: &Entry) -> Option<Mistake> {
    let mode = entry.value.string().filter(|mode| matches!(*mode, "auto" | "bypassPermissions"));
    if let Some(mode) = mode
        && entry.key == "defaultMode"
        && file.owner != Owner::User
    {
        let message = format!("Claude Code takes the mode `{mode}` only from the user's own settings, not a project's");
        return Some(IneffectiveValue.at(entry.value.span, message).severity(Severity::Info));
    }
    if entry.key == "denyInsteadOfPrompting" && file.owner != Owner::User {
        let message = "Claude Code reads this key only in the user's own settings. A project has the mode `dontAsk`";
        return Some(MisplacedKey.at(entry.key_span, message));
    }
    if Key::named(permissions::KEYS, &entry.key).is_some() {
        return None;
    }
    let key = Key::named(&ALL, &entry.key)?;
    let is_fatal = hooks::is_stray_guard(entry);
    let consequence = if is_fatal { file.profile.skipping(file.entries) } else { "Claude Code ignores it".to_owned() };
    let message = format!("`{}` belongs at the top of the file, not in `permissions`. {consequence}", key.name);
    let severity = if key.permission.is_some() { Severity::Error } else { Severity::Warning };
    Some(on_key(entry, severity, message))
}

/// Only a note, since people keep their user settings in repositories too.
fn out_of_scope(file: &Applied, entry: &Entry) -> Option<Mistake> {
    let is_among = |keys| Key::named(keys, &entry.key).is_some();
    let is_in_project = file.owner != Owner::User;
    let home = if is_among(MANAGED_ONLY) {
        "an organisation's managed settings"
    } else if is_in_project && is_among(USER_ONLY) {
        "the user's own settings"
    } else if is_in_project && is_among(NOT_SHARED) && !file.is_local() {
        "the user's own or local settings"
    } else {
        return None;
    };
    // Whoever writes one of these believes that everything else is now shut out.
    let locks_down = entry.key.starts_with("allowManaged") && entry.value.boolean() == Some(true);
    let mistake = MisplacedKey.at(entry.key_span, format!("Claude Code reads {} only in {home}", code(&entry.key)));
    Some(mistake.severity(if locks_down { Severity::Warning } else { Severity::Info }))
}

/// The servers of a project's `.mcp.json` that are not under `mcpServers`.
pub fn servers(file: &Applied) -> Option<Mistake> {
    if file.get("mcpServers").is_some() {
        return None;
    }
    if let Some(mistake) = under_another_key(file, "mcpServers") {
        return Some(mistake);
    }
    if matches!(file.owner, Owner::Plugin { .. }) {
        return None;
    }
    let first = file.entries.iter().find(|entry| is_server(&entry.value))?;
    let all = Span::new(amend::source_of(file.text, first).start, file.entries.last()?.span().end);
    let message = "A project's servers must stand inside `mcpServers`, so none of these starts";
    Some(MisplacedKey.at(first.key_span, message).severity(Severity::Error).fixes([wrapping(
        file.text,
        all,
        "mcpServers",
    )]))
}
