//! What the recordings of decisions cannot show: places, launches, commands and findings.

use super::super::testing::{actor, answer, described, launches, rule};
use crate::testing::{Case, OPENCODE};

fn config(text: &str) -> Case {
    Case::new("opencode.json", text)
}

fn with_rules(name: &str, rules: &str) -> Case {
    config(&format!(r#"{{"permission": {{"{name}": {{{rules}}}}}}}"#))
}

#[test]
fn an_answer_points_at_the_strictest_commands_rule() {
    let case = with_rules("bash", r#""*": "ask", "rm *": "deny""#);
    assert_eq!(answer(&case, "explore", "ls && rm a"), r#"deny rm *": "deny""#);
    assert_eq!(answer(&case, "", "Read(.env)"), "ask");
}

#[test]
fn a_nested_projects_paths_count_from_the_repository() {
    let case = Case::new("web/opencode.json", r#"{"permission": {"edit": {"web/a": "deny"}}}"#);
    assert!(answer(&case, "", "Edit(a)").starts_with("deny"));
    assert_eq!(answer(&case, "", "Edit(../a)"), "allow");
    assert_eq!(answer(&case, "", "Edit(../../a)"), "ask");
}

#[test]
fn only_a_file_of_its_name_overrides_a_built_in_agent() {
    let text = "---\npermission:\n  bash: deny\n---\nWork.\n";
    assert_eq!(answer(&Case::new(".opencode/agents/build.md", text), "", "ls"), "deny bash: deny");
    assert_eq!(answer(&Case::new(".opencode/agents/builder.md", text), "", "ls"), "allow");
    assert!(!actor(&Case::new(".opencode/agents/plan.md", text), "plan").tools.unwrap().holds("bash"));
}

#[test]
fn a_command_runs_as_its_agent() {
    let case = Case::new(".opencode/commands/a.md", "---\nagent: plan\n---\nSee !`git diff`.\n");
    assert_eq!(answer(&case, "a", "Edit(b)"), "deny");
    assert_eq!(launches(&case, "a"), [": git diff"]);
}

#[test]
fn servers_plugins_and_formatters_are_launches() {
    let case = config(
        r#"{"mcp": {"a": {"type": "local", "command": ["x", "y"]}, "b": {"type": "remote", "url": "u", "enabled": false}},
            "plugin": ["@p/q@2"], "formatter": {"f": {"command": ["fmt"]}}}"#,
    );
    assert_eq!(launches(&case, ""), ["a: x y", "@p/q: @p/q@2", "formatter.f: fmt"]);
}

#[test]
fn a_refused_file_stops_every_call() {
    assert_eq!(answer(&config(r#"{"agent": {"a": {"permissions": {}}}}"#), "", "ls"), "deny");
    assert_eq!(answer(&config(r#"{"mcp": {"a": {"command": ["x"]}}}"#), "", "ls"), "deny");
}

#[test]
fn a_faulty_server_with_a_switch_loses_only_itself() {
    let case = config(r#"{"mcp": {"a": {"command": ["x"], "enabled": true}}}"#);
    assert_eq!(answer(&case, "", "ls"), "allow");
    assert!(answer(&case, "", "mcp__a__b").starts_with("deny"));
    case.finds(rule("server-never-starts")).warning("a", "`type`").fixed_unsafely(r#""type": "local""#);
    config(r#"{"mcp": {"a": {"enabled": true}}}"#).lacks(rule("server-never-starts"));
}

#[test]
fn a_catch_all_is_moved_above_its_exceptions() {
    let cancelled = rule("overridden-permission");
    let case = with_rules("bash", r#""ls": "allow", "pwd": "allow", "*": "deny""#);
    case.finds(cancelled).fixed_unsafely(r#"{"*": "deny", "ls": "allow", "pwd": "allow"}"#);
    let agent = OPENCODE.with("permission:\n  bash:\n    \"rm *\": deny\n  \"*\": allow");
    agent.finds(cancelled).fixed_unsafely("  \"*\": allow\n  bash:\n    \"rm *\": deny\n");
}

#[test]
fn patterns_in_other_runtimes_styles_are_dead() {
    let dead = rule("dead-rule");
    with_rules("bash", r#""rm:*": "deny""#).finds(dead).error("rm:*", "`rm x` gets `allow`").fixed_unsafely("rm *");
    with_rules("bash", r#""curl * | sh": "deny""#).finds(dead).warning("curl * | sh", "matched alone");
    with_rules("bash", r#""rm -rf": "deny""#).finds(dead).warning("rm -rf", "no further arguments");
    with_rules("edit", r#""**/*.pyc": "deny""#).finds(dead).info("**/*.pyc", "top folder");
    with_rules("read", r#""**/*.pem": "deny""#).finds(dead).warning("**/*.pem", "top folder").fixed_unsafely("\"*.pem");
    with_rules("edit", r#""./a/*": "deny""#).finds(dead).error("./a/*", "root").fixed_unsafely("\"a/*");
    config(r#"{"tools": {"mcp__a__b": false}}"#).finds(dead).error("mcp__a__b", "`a_b`").fixed_unsafely("\"a_b\"");
}

#[test]
fn patterns_that_work_are_silent() {
    let rules = r#""npm run test:*": "deny", "rake db:*": "ask", "rm": "deny", "rm *": "deny", "rm -rf /": "deny""#;
    with_rules("bash", rules).lacks(rule("dead-rule"));
    with_rules("read", r#""**/*.pem": "deny", "*.pem": "deny", "app/[id]/*": "ask""#).lacks(rule("dead-rule"));
}

#[test]
fn rules_in_the_wrong_place_are_moved() {
    let misplaced = rule("misplaced-key");
    let case = config(r#"{"agent": {"a": {"bash": "deny"}}}"#);
    case.finds(misplaced).error("bash", "under `permission`").fixed_unsafely(r#""permission": { "bash": "deny" }"#);
    let plural = config(r#"{"agents": {"a": {"permission": "deny"}}}"#);
    plural.finds(misplaced).error("permission", "drops").fixed_unsafely(r#"{"agent": "#);
}

#[test]
fn a_pattern_is_described() {
    assert!(described(&with_rules("bash", r#""git *": "allow""#), "git").starts_with("Matches `git`, alone or"));
}

#[test]
fn a_dead_denial_in_the_home_folder_may_hold_anyway() {
    let outside = |action| {
        let rules =
            format!(r#"{{"permission": {{"read": {{"~/.ssh/**": "deny"}}, "external_directory": "{action}"}}}}"#);
        config(&rules).finds(rule("dead-rule"))
    };
    outside("deny").info("~/.ssh/**", "never matches");
    outside("ask").warning("~/.ssh/**", "never matches");
}
