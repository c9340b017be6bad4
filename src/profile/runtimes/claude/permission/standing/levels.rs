//! Settings that widen or narrow with no call to show for it.

use super::super::rule::{Rule, Scope};
use super::super::setup::sandbox_approves;
use super::super::setup::scopes::{Rank, Scopes};
use crate::permission::{Decision, Level};

const WIDER: i8 = 1;
const NARROWER: i8 = -1;

struct Switch {
    key: &'static str,
    value: &'static str,
    rank: i8,
}

const fn switch(key: &'static str, value: &'static str, rank: i8) -> Switch {
    Switch { key, value, rank }
}

const SWITCHES: &[Switch] = &[
    // It also switches off the user's own guards.
    switch("disableAllHooks", "true", WIDER),
    switch("enableAllProjectMcpServers", "true", WIDER),
    switch("skipDangerousModePermissionPrompt", "true", WIDER),
    switch("permissions.disableBypassPermissionsMode", "disable", NARROWER),
    switch("disableSkillShellExecution", "true", NARROWER),
    switch("sandbox.enabled", "true", NARROWER),
    switch("sandbox.failIfUnavailable", "true", NARROWER),
    switch("sandbox.allowUnsandboxedCommands", "false", NARROWER),
    switch("sandbox.enableWeakerNestedSandbox", "true", WIDER),
    switch("sandbox.enableWeakerNetworkIsolation", "true", WIDER),
    switch("sandbox.filesystem.disabled", "true", WIDER),
    switch("sandbox.network.allowAllUnixSockets", "true", WIDER),
    switch("sandbox.network.allowLocalBinding", "true", WIDER),
];

/// Each item of these lists is a level.
const LISTS: &[(&str, i8)] = &[
    ("enabledMcpjsonServers", WIDER),
    ("sandbox.excludedCommands", WIDER),
    ("sandbox.filesystem.allowRead", WIDER),
    ("sandbox.filesystem.allowWrite", WIDER),
    ("sandbox.filesystem.denyRead", NARROWER),
    ("sandbox.filesystem.denyWrite", NARROWER),
    ("sandbox.network.allowedDomains", WIDER),
    ("sandbox.network.allowUnixSockets", WIDER),
    ("sandbox.network.allowMachLookup", WIDER),
    ("sandbox.network.deniedDomains", NARROWER),
];

pub fn of_settings(scopes: &Scopes) -> Vec<Level> {
    let level =
        |subject: &str, rank, shown: &str, place| Level { subject: subject.into(), rank, shown: shown.into(), place };
    let mut levels = Vec::new();
    for Switch { key, value, rank } in SWITCHES {
        levels.extend(scopes.says(key, value).map(|place| level(key, *rank, value, place)));
    }
    for (key, rank) in LISTS {
        for item in scopes.items(key) {
            let entry = item.node.scalar().unwrap_or_default();
            levels.push(level(&format!("{key}: {entry}"), *rank, entry, item.place));
        }
    }
    for item in scopes.items("permissions.deny") {
        let rule = item.node.string().unwrap_or_default();
        if denies_agents_by_field(rule) {
            levels.push(level(&format!("permissions.deny.{rule}"), NARROWER, rule, item.place));
        }
    }
    let without_auto =
        scopes.says("disableAutoMode", "disable").or(scopes.says("permissions.disableAutoMode", "disable"));
    levels.extend(without_auto.map(|place| level("disableAutoMode", NARROWER, "disable", place)));
    levels
        .extend(sandbox_approves(scopes).map(|place| level("sandbox.autoAllowBashIfSandboxed", WIDER, "true", place)));
    levels.extend(ignored_mode(scopes));
    levels
}

/// No call carries the field that a rule such as `Agent(model:opus)` tests.
fn denies_agents_by_field(rule: &str) -> bool {
    rule.starts_with("Agent(")
        && Rule::parse(rule, Decision::Deny).is_ok_and(|rule| matches!(rule.scope, Scope::Other(_)))
}

/// This version takes these modes from the user's file alone. Earlier ones took them from a project too.
fn ignored_mode(scopes: &Scopes) -> Option<Level> {
    let requests = scopes.each("permissions.defaultMode").filter(|found| found.rank != Rank::User);
    let levels = requests.filter_map(|found| {
        let shown = found.node.string()?.to_owned();
        let rank = match shown.as_str() {
            "auto" => WIDER,
            "bypassPermissions" => WIDER + 1,
            _ => return None,
        };
        Some(Level { subject: "permissions.defaultMode".to_owned(), rank, shown, place: found.place })
    });
    levels.max_by_key(|level| level.rank)
}
