//! What the JSON files of runtimes that were never run have in common: servers, lists of hooks, and approvals.

use super::prelude::*;
use crate::permission::{Guard, Launch, LaunchKind, Level, Permissions};
use crate::profile::scripts::Bases;
use crate::profile::servers;
use crate::syntax::node::Entry;

const UNPARSABLE: &Evidence = &Evidence::new(Basis::Inferred, "a file that does not parse cannot be applied");
/// The keys under which a hook says what it runs.
const ACTIONS: [&str; 8] = ["command", "bash", "powershell", "linux", "osx", "windows", "url", "prompt"];

/// Comments and trailing commas pass, since it is not known that they do not.
pub const fn json(id: &'static str, runtime: &'static Runtime, evidence: &'static Evidence) -> Profile {
    let profile = Profile::data(id, runtime, Format::JSONC, evidence).unobserved();
    Profile { on_broken: UNPARSABLE.shows(Outcome::Dropped), ..profile }
}

const SERVER: Record = Record::open(
    &[
        text("command", "The program to start, without its arguments."),
        strings("args", "The program's arguments.").mistaken_as(&["arguments"]),
        Key::new("env", ANY_MAP, "Variables for the program.").mistaken_as(&["environment"]),
        text("url", "Where the server is, if it is not started."),
        Key::new("headers", ANY_MAP, "Headers for each request."),
    ],
    Fact::UNKNOWN,
    Shape::Any,
);

pub const SERVERS: Key = Key::new("mcpServers", Shape::MapOf(&Shape::Record(&SERVER)), "The MCP servers, by name.")
    .permission(Breadth::Granted)
    .skips_bad_entries(&Evidence::NONE);

/// A key for each event, whose value is a list of hooks.
pub const fn events<const COUNT: usize>(names: [&'static str; COUNT]) -> [Key; COUNT] {
    let event = Key::new("", Shape::ListOf(&ANY_MAP), "Hooks that run on this event.");
    let mut keys = [event.default(Fallback::Unset("no hook runs")); COUNT];
    let mut index = 0;
    while index < COUNT {
        keys[index].name = names[index];
        index += 1;
    }
    keys
}

pub const fn hooks(events: &'static Record) -> Key {
    Key::new("hooks", Shape::Record(events), "Commands that run on events.").permission(Breadth::Granted)
}

pub fn entries<'a>(file: &Applied<'a>, key: &str) -> &'a [Entry] {
    file.get(key).map(Node::entries).unwrap_or_default()
}

/// The servers under `key`, and what each approves in advance.
pub fn add_servers(file: &Applied, key: &str, permissions: &mut Permissions) {
    for server in entries(file, key).iter().filter(|server| server.value.map().is_some()) {
        let is_on = |key| server.value.get(key).and_then(Node::boolean) == Some(true);
        if is_on("disabled") {
            continue;
        }
        permissions.launches.push(servers::launch(server, file));
        for (list, rank) in [("autoApprove", 1), ("disabledTools", -1)] {
            add_entries(file, &format!("{key}.{}.{list}", server.key), server.value.get(list), rank, permissions);
        }
    }
}

/// A level for each item of a list: of rank 1 for approvals, and -1 for refusals.
pub fn add_entries(file: &Applied, key: &str, list: Option<&Node>, rank: i8, permissions: &mut Permissions) {
    for item in list.map(Node::items).unwrap_or_default() {
        let Some(text) = item.scalar() else { continue };
        let (subject, shown) = (format!("{key} {text}"), "listed".to_owned());
        permissions.levels.push(Level { subject, rank, shown, place: file.place(item.span) });
    }
}

/// `guards` pairs each event that can stop a call with the tool that it sees.
pub fn add_hooks(file: &Applied, guards: &[(&str, &str)], permissions: &mut Permissions) {
    for event in entries(file, "hooks") {
        let guarded = guards.iter().find(|(name, _)| name.eq_ignore_ascii_case(&event.key));
        // `preToolUse` and `PreToolUse` are one event.
        let mut name = event.key.clone();
        if let Some(initial) = name.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        for (group, hook) in hooks_of(event) {
            let Some(runs) = ACTIONS.iter().find_map(|key| hook.get(key)?.string()) else { continue };
            let matcher = group.get("matcher").and_then(Node::string).unwrap_or_default();
            let place = file.place(hook.span);
            permissions.guards.extend(guarded.map(|(_, tool)| Guard {
                tool: (*tool).to_owned(),
                check: format!("{name} hook {runs}"),
                only_if: matcher.to_owned(),
                is_once: false,
                timeout: ["timeout", "timeoutSec"].iter().find_map(|key| hook.get(key)?.number()),
                place: place.clone(),
            }));
            permissions.launches.push(Launch {
                details: servers::details(hook, &["timeout", "timeoutSec", "timeout_ms", "comment", "description"]),
                ..Launch::new(
                    LaunchKind::Hook,
                    format!("{name} {matcher}").trim_end().to_owned(),
                    runs.to_owned(),
                    place,
                )
            });
        }
    }
}

/// Each hook after the map that holds its matcher. That is the hook itself, unless it is nested as Claude Code's are.
fn hooks_of(event: &Entry) -> impl Iterator<Item = (&Node, &Node)> {
    event.value.items().iter().flat_map(|group| {
        let nested = group.get("hooks").and_then(Node::list);
        nested.unwrap_or(std::slice::from_ref(group)).iter().map(move |hook| (group, hook))
    })
}

/// Only paths that start with a variable are judged, since where servers are started is not documented.
pub fn review_servers(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let Some(key) = file.profile.keys.iter().find(|key| key.permission.is_some()) else { return Vec::new() };
    let bases = Bases { working: None, variables: &[("workspaceFolder", scene.project)] };
    let servers = entries(file, key.name).iter();
    let mut mistakes: Vec<Mistake> =
        servers.filter_map(|server| servers::missing_script(server, bases, scene)).collect();
    mistakes.extend(servers::under_another_key(file, key.name).map(|mistake| mistake.severity(Severity::Warning)));
    mistakes
}

pub fn review_hooks(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let beside_the_file = Bases { working: Some(crate::text::path::parent(&file.path)), variables: &[] };
    let mut mistakes = Vec::new();
    for (_, hook) in entries(file, "hooks").iter().flat_map(hooks_of) {
        let Some(node) = hook.get("command").or_else(|| hook.get("bash")) else { continue };
        let Some(command) = node.string() else { continue };
        let folder = hook.get("cwd").and_then(Node::string).unwrap_or(".");
        let working = if folder.contains(['$', '~']) { None } else { crate::text::path::join(scene.project, folder) };
        let bases = Bases { working: working.as_deref(), variables: &[("CURSOR_PROJECT_DIR", scene.project)] };
        let missing = bases.scripts_in(command).into_iter().find(|script| script.is_missing(scene));
        // Older versions of Cursor count from the file's own folder.
        let is_beside = beside_the_file.scripts_in(command).iter().any(|script| !script.is_missing(scene));
        if let Some(script) = missing
            && !is_beside
        {
            mistakes.push(script.missing(node.span, "the hook fails each time", scene));
        }
    }
    mistakes
}
