//! What the recordings of decisions cannot show: places, launches, guards, levels and findings.

use super::super::testing::{actor, answer, described, guarded_tools, launches, levels, rule};
use crate::testing::Case;

fn config(text: &str) -> Case {
    Case::new(".codex/config.toml", text)
}

fn rules(text: &str) -> Case {
    Case::new(".codex/rules/a.rules", text)
}

#[test]
fn an_answer_points_at_one_call() {
    let case = rules("GIT = ['git']\nprefix_rule(GIT)\nprefix_rule(GIT + ['push'], 'forbidden')\n");
    assert_eq!(answer(&case, "worker", "git push"), "deny prefix_rule(GIT + ['push'], 'forbidden')");
    assert_eq!(levels(&case, ""), ["`git` outside the sandbox +1"]);
}

#[test]
fn other_starlark_leaves_all_but_refusals_unknown() {
    let case = rules("prefix_rule(['a'], 'forbidden')\n[prefix_rule([x], 'prompt') for x in ['b']]\n");
    assert!(answer(&case, "", "a").starts_with("deny"));
    assert!(answer(&case, "", "b").starts_with("unknown [prefix_rule"));
}

#[test]
fn an_example_that_fails_drops_every_rule() {
    let case = rules("prefix_rule(['git', 'push'], 'forbidden', match = ['git push a', 'git pull'])\n");
    case.finds(rule("invalid-syntax")).error("'git pull'", "every rule of every other file");
    assert_eq!(answer(&case, "", "git push"), "allow");
}

#[test]
fn a_refused_configuration_stops_every_call() {
    let case = config("approval_policy = 'untrusted'\n");
    assert_eq!(answer(&case, "", "ls"), "deny");
    case.finds(rule("ineffective-value")).error("'untrusted'", "exits at start");
}

#[test]
fn what_widens_with_no_call_is_a_level() {
    let case =
        config("sandbox_mode = 'read-only'\nnotify = ['say']\n[sandbox_workspace_write]\nnetwork_access = true\n");
    assert_eq!(levels(&case, ""), ["notify say +1", "sandbox -1", "network access +1"]);
    let text = "name = 'a'\ndescription = 'd'\ndeveloper_instructions = 'i'\nsandbox_mode = 'danger-full-access'\n";
    assert_eq!(levels(&Case::new(".codex/agents/a.toml", text), "a"), ["sandbox_mode +1"]);
}

#[test]
fn hooks_are_launches_and_guards_unless_switched_off() {
    let hooks = r#"{"hooks": {"PreToolUse": [{"matcher": "^Bash$|mcp__db__.*", "hooks": [{"command": "check"}]}]}}"#;
    let case = config("[mcp_servers.a]\ncommand = 'x'\nargs = ['y']\n").and(".codex/hooks.json", hooks);
    assert_eq!(launches(&case, ""), ["a: x y", "PreToolUse ^Bash$|mcp__db__.*: check"]);
    assert_eq!(guarded_tools(&case), ["Bash", "mcp__db__*"]);
    assert!(guarded_tools(&case.and(".codex/config.toml", "features.hooks = false")).is_empty());
}

#[test]
fn a_key_that_slid_under_a_table_is_moved_up() {
    let case = config("model = 'm'\n\n[mcp_servers.a]\ncommand = 'x'\nsandbox_mode = 'read-only'\n");
    let found = case.finds(rule("misplaced-key"));
    found.error("sandbox_mode", "`[mcp_servers.a]`").fixed_safely("model = 'm'\nsandbox_mode = 'read-only'\n");
    config("[features]\nhooks = true\npersonality = true\n[tools]\nweb_search = true\n").lacks(rule("misplaced-key"));
}

#[test]
fn keys_for_the_user_are_right_in_dotfiles() {
    let case = config("notify = ['say']\n");
    case.finds(rule("misplaced-key")).warning("notify", "`~/.codex/config.toml`");
    case.and(".zshrc", "").lacks(rule("misplaced-key"));
}

#[test]
fn rules_that_never_decide_are_reported() {
    let dead = rule("dead-rule");
    let joined = rules("prefix_rule(['git push'], 'forbidden')");
    joined.finds(dead).error("'git push'", "one word").fixed_safely("[\"git\", \"push\"]");
    rules("prefix_rule(['rm -rf', 'sudo rm'], 'prompt')").finds(dead).has_no_automatic_fix();
    rules("prefix_rule(['make', '*'], 'prompt')").finds(dead).fixed_unsafely("['make']");
    rules("prefix_rule(['bash', '-lc', 'make all'])").lacks(dead);
    let exception = rules("prefix_rule(['git'], 'prompt')\nprefix_rule(['git', 'log'])");
    exception.finds(rule("overridden-rule")).warning("['git', 'log']", "the strictest wins");
}

#[test]
fn a_rule_is_described() {
    let case = rules("prefix_rule(['git', ['push', 'fetch']], 'prompt')");
    assert!(
        described(&case, "git").starts_with("Asks before each command whose first words are `git push` or `git fetch`")
    );
}

#[test]
fn the_configuration_may_supply_an_agents_name() {
    let agent = Case::new(".codex/agents/a.toml", "description = 'd'\ndeveloper_instructions = 'i'\n");
    agent.finds(rule("missing-key")).says("`name` is missing");
    let declared = agent.and(".codex/config.toml", "[agents.a]\nconfig_file = 'agents/a.toml'\n");
    declared.lacks(rule("missing-key"));
    assert_eq!(declared.load().0.tree.get(&declared.path).unwrap().effective().loads, Some(true));
    assert_eq!(&*actor(&declared, "a").place.unwrap().path, ".codex/agents/a.toml");
    let undescribed = declared.and(".codex/agents/a.toml", "developer_instructions = 'i'\n");
    undescribed.finds(rule("missing-key")).says("`description` is missing");
}

#[test]
fn a_server_needs_a_transport() {
    let (path, never_starts) = (".codex/config.toml", rule("server-never-starts"));
    Case::new(path, "[mcp_servers.db]\nargs = ['x']\n").finds(never_starts).error("db", "Codex does not start");
    Case::new(path, "[mcp_servers.db]\nenabled = false\n").finds(never_starts).info("db", "user's own");
    Case::new(path, "[mcp_servers.db]\nurl = 'https://db.test'\n").lacks(never_starts);
}

fn guard(matcher: &str, command: &str) -> Case {
    let group = format!(r#"{{"matcher": "{matcher}", "hooks": [{{"command": "{command}"}}]}}"#);
    Case::new(".codex/hooks.json", &format!(r#"{{"hooks": {{"PreToolUse": [{group}]}}}}"#))
}

#[test]
fn a_hook_on_tools_that_codex_lacks_never_fires() {
    guard("Read|Grep", "check").finds(rule("hook-never-fires")).warning("\"Read|Grep\"", "`Bash`");
    guard("Read|Bash", "check").lacks(rule("hook-never-fires"));
    guard("", "check").lacks(rule("hook-never-fires"));
}

#[test]
fn a_hook_that_only_asks_never_blocks() {
    let answering = |decision: &str| guard("Bash", &format!("jq -n '{{permissionDecision: \\\"{decision}\\\"}}'"));
    answering("ask").finds(rule("hook-never-blocks")).says("goes ahead");
    answering("deny").lacks(rule("hook-never-blocks"));
}

#[test]
fn a_file_to_be_copied_to_the_home_folder_may_hold_the_users_keys() {
    let misplaced = rule("misplaced-key");
    config("notify = ['say']\n").finds(misplaced).warning("notify", "only in");
    config("# Copy this to ~/.codex/config.toml\nnotify = ['say']\n").finds(misplaced).info("notify", "only in");
}

#[test]
fn a_table_under_another_name_is_lost_unless_it_is_empty() {
    let server = |headers| config(&format!("[mcp_servers.db]\nurl = \"https://db.test\"\nheaders = {headers}\n"));
    server("{ X-Team = \"a\" }").finds(rule("misplaced-key")).warning("headers", "`http_headers`");
    server("{}").lacks(rule("misplaced-key"));
}

#[test]
fn without_a_sandbox_a_misplaced_network_switch_loses_nothing() {
    let with = |mode| config(&format!("sandbox_mode = '{mode}'\nnetwork_access = true\n")).finds(rule("misplaced-key"));
    with("danger-full-access").info("network_access", "counts only under");
    with("workspace-write").warning("network_access", "counts only under");
}
