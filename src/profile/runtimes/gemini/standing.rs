//! What Gemini CLI runs with no call, and the settings that widen with no call to show for it.

use super::ranking::{decision_of, is_read, one_or_more, tables_in};
use crate::permission::{Decision, Launch, Level, Permissions};
use crate::profile::layers::{Layers, Switch};
use crate::profile::{Applied, Scene, Value, servers};
use crate::syntax::node::{Entry, Node};
use std::collections::BTreeMap;

/// Keys of a server that start nothing, or that `decide` shows.
const ASIDE: [&str; 9] =
    ["command", "args", "url", "httpUrl", "description", "timeout", "trust", "includeTools", "excludeTools"];

pub fn server(file: &Applied, entry: &Entry) -> Launch {
    let launch = servers::launch(entry, file);
    let address = entry.value.get("httpUrl").and_then(Node::string).map(str::to_owned);
    Launch {
        runs: address.unwrap_or(launch.runs),
        details: servers::details_with_arguments(&entry.value, &ASIDE),
        ..launch
    }
}

pub fn add_to_main(scene: &Scene, settings: &Layers, main: &mut Permissions) {
    for key in ["tools.discoveryCommand", "tools.callCommand", "mcp.serverCommand"] {
        main.launches.extend(settings.get(key).filter(|it| it.node.string().is_some()).map(|it| it.helper(key)));
    }
    main.levels.extend(settings_levels(settings));
    let mut by_mode: BTreeMap<String, Level> = BTreeMap::new();
    for file in scene.read_by("gemini-policy").into_iter().filter(|file| file.loads == Some(true)) {
        let is_read = is_read(file, scene, settings);
        let is_unseen = |table: &&Node| !is_read || is_beyond_patterns(table);
        let levels = tables_in(file).iter().filter(is_unseen).filter_map(|table| rule_level(file, table));
        // A policy that is not read restricts nothing, but may be a request that other versions grant.
        main.levels.extend(levels.filter(|level| is_read || level.rank > 0));
        if !is_read {
            continue;
        }
        for level in tables_in(file).iter().flat_map(|table| mode_levels(file, table)) {
            // A rule may be written once for each mode.
            if level.rank != 0 || !by_mode.contains_key(&level.subject) {
                by_mode.insert(level.subject.clone(), level);
            }
        }
    }
    main.mode_levels.extend(by_mode.into_values());
}

fn settings_levels(settings: &Layers) -> Vec<Level> {
    let mut levels = Vec::new();
    for key in ["tools.sandboxNetworkAccess", "tools.autoAccept", "security.enablePermanentToolApproval"] {
        levels.extend(settings.set_to(key, Switch::On).map(|switch| switch.level(key, 1)));
    }
    for key in ["context.fileFiltering.respectGitIgnore", "security.folderTrust.enabled"] {
        levels.extend(settings.set_to(key, Switch::Off).map(|switch| switch.level(key, 1)));
    }
    for key in [
        "security.toolSandboxing",
        "security.disableYoloMode",
        "security.disableAlwaysAllow",
        "security.environmentVariableRedaction.enabled",
    ] {
        levels.extend(settings.set_to(key, Switch::On).map(|switch| switch.level(key, -1)));
    }
    let sandbox = settings.get("tools.sandbox").filter(|it| it.node.boolean() != Some(false) && !it.node.is_null());
    levels.extend(sandbox.map(|sandbox| sandbox.level("tools.sandbox", -1)));
    let mode = "general.defaultApprovalMode";
    levels.extend(settings.get(mode).filter(|it| it.node.string() == Some("yolo")).map(|it| it.level(mode, 1)));
    let paths = "tools.sandboxAllowedPaths";
    levels.extend(settings.listed(paths).iter().map(|path| path.level(paths, 1)));
    // They replace the user's own policies, which a comparison does not see.
    levels
        .extend(settings.get("policyPaths").filter(|it| !it.listed().is_empty()).map(|it| it.level("policyPaths", 1)));
    levels
}

/// Whether some call that it decides may be none that its patterns lead to.
fn is_beyond_patterns(table: &Node) -> bool {
    let modes = one_or_more(table, "modes");
    ["commandRegex", "argsPattern", "toolAnnotations", "allowRedirection"].iter().any(|key| table.get(key).is_some())
        || table.get("interactive").and_then(Node::boolean) == Some(false)
        || (!modes.is_empty() && !modes.iter().any(|mode| mode.string() == Some("default")))
}

/// Calls are compared in one mode, and the user can switch to any other.
fn mode_levels(file: &Applied, table: &Node) -> Vec<Level> {
    let Some(rule) = rule_level(file, table) else { return Vec::new() };
    let listed = one_or_more(table, "modes");
    let conditions = servers::details(table, &["denyMessage", "deny_message", "name", "modes", "priority"]);
    let level = |mode: &str| {
        let subject = format!("rule {conditions} in the mode {mode}");
        let applies = listed.is_empty() || listed.iter().any(|listed| listed.string() == Some(mode));
        let (rank, shown) = if applies { (rule.rank, "in force") } else { (0, "not in force") };
        Level { subject, rank, shown: shown.to_owned(), place: rule.place.clone() }
    };
    ["default", "autoEdit", "plan", "yolo"].map(level).into()
}

fn rule_level(file: &Applied, table: &Node) -> Option<Level> {
    let rank = match decision_of(table)? {
        Decision::Allow => 1,
        Decision::Ask => -1,
        Decision::Deny => -2,
    };
    let subject = format!("rule {}", servers::details(table, &["decision", "denyMessage", "deny_message", "name"]));
    let shown = Value::of(table.get("decision")?).to_string();
    Some(Level { subject, rank, shown, place: file.place(table.span) })
}
