//! What the recordings of decisions cannot show: places, launches, guards, levels and findings.

use super::super::testing::{answer, described, guarded_tools, launches, levels, rule};
use crate::testing::Case;

const SETTINGS: &str = ".gemini/settings.json";

fn settings(text: &str) -> Case {
    Case::new(SETTINGS, text)
}

fn policy(decision: &str, condition: &str) -> Case {
    let text =
        format!("[[rule]]\ntoolName = 'run_shell_command'\ndecision = '{decision}'\npriority = 9\n{condition}\n");
    Case::new(".gemini/policies/a.toml", &text).and(SETTINGS, r#"{"policyPaths": [".gemini/policies"]}"#)
}

#[test]
fn an_answer_points_at_one_entry() {
    let case = settings(r#"{"tools": {"allowed": ["replace", "run_shell_command(git)"]}}"#);
    assert_eq!(answer(&case, "generalist", "Edit(a)"), r#"allow "replace""#);
    assert_eq!(answer(&case, "", "ls"), r#"deny "run_shell_command(git)""#);
    assert_eq!(answer(&case, "codebase_investigator", "Edit(a)"), "deny");
    assert_eq!(answer(&policy("deny", "commandPrefix = ['a', 'b']"), "", "b c"), "deny 'b'");
}

#[test]
fn ignore_files_are_read_as_people_save_them() {
    let case = settings("{}").and(".geminiignore", "\u{feff}*.pem\r\n!ok.pem\r\n");
    assert_eq!(answer(&case, "", "Read(a/b.pem)"), "deny");
    assert_eq!(answer(&case, "", "Read(ok.pem)"), "allow");
}

#[test]
fn what_cannot_be_evaluated_is_unknown() {
    assert!(answer(&policy("allow", "commandRegex = 'git (?!push)'"), "", "git log").starts_with("unknown"));
    let elsewhere = settings(r#"{"policyPaths": ["rules"]}"#).and("rules/a.toml", "");
    assert_eq!(answer(&elsewhere, "", "ls"), r#"unknown "rules""#);
}

#[test]
fn an_expression_is_also_a_level() {
    let levels = levels(&policy("deny", "commandRegex = 'a|b'"), "");
    assert_eq!(levels[1], "rule commandRegex: a|b, priority: 9, toolName: run_shell_command -2");
}

#[test]
fn servers_helpers_and_hooks_are_launches() {
    let case = settings(
        r#"{"mcpServers": {"a": {"httpUrl": "u"}, "b": {"command": "x"}}, "mcp": {"excluded": ["b"]},
            "tools": {"discoveryCommand": "list"},
            "hooks": {"BeforeTool": [{"matcher": "write_file|replace", "hooks": [{"type": "command", "command": "c"}]}]}}"#,
    );
    assert_eq!(launches(&case, ""), ["a: u", "tools.discoveryCommand: list", "BeforeTool write_file|replace: c"]);
    assert_eq!(guarded_tools(&case), ["Edit", "Write"]);
}

#[test]
fn hooks_copied_from_claude_code_are_reported() {
    let case = settings(
        r#"{"hooks": {"BeforeTool": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "c", "timeout": 30}]}]}}"#,
    );
    case.finds(rule("hook-never-fires")).warning("\"Bash\"", "`run_shell_command`");
    case.finds(rule("ineffective-value")).warning("30", "milliseconds").fixed_unsafely("30000");
}

#[test]
fn a_key_of_earlier_versions_is_moved() {
    let found = settings(r#"{"excludeTools": ["replace"]}"#).finds(rule("misplaced-key"));
    found.error("excludeTools", "`tools.exclude`").fixed_safely(r#"{"tools": { "exclude": ["replace"] }}"#);
    let beside = settings(r#"{"excludeTools": ["replace"], "tools": {"sandbox": true}}"#);
    beside.finds(rule("misplaced-key")).fixed_safely(r#"{"tools": {"exclude": ["replace"],"sandbox": true}}"#);
}

#[test]
fn entries_that_match_other_calls_than_they_name_are_reported() {
    let with = |list: &str, entry: &str| settings(&format!(r#"{{"tools": {{"{list}": ["{entry}"]}}}}"#));
    let dead = rule("dead-rule");
    with("exclude", "run_shell_command(rm)").finds(dead).error("\"run_shell_command(rm)\"", "exact tool names");
    with("allowed", "replace(docs/*)").finds(dead).error("\"replace(docs/*)\"", "every call of `replace`");
    with("allowed", "run_shell_command(make *)").finds(dead).fixed_unsafely("(make)");
    with("exclude", "Bash").finds(dead).fixed_safely("\"run_shell_command\"");
    with("allowed", "ShellTool(git)").lacks(dead);
}

#[test]
fn a_policys_mistakes_are_reported() {
    policy("deny", "commandRegex = '^rm'").finds(rule("dead-rule")).error("'^rm'", "`^`").fixed_safely("'rm'");
    policy("allow", "command_prefix = 'ls'").finds(rule("misspelt-key")).error("command_prefix", "every call");
    policy("deny", "").and(SETTINGS, "{}").finds(rule("misplaced-key")).warning("rule", "`policyPaths`");
    let allowed = r#"{"policyPaths": [".gemini/policies"], "tools": {"allowed": ["run_shell_command(git)"]}}"#;
    let outranked = policy("deny", "commandPrefix = 'git push'").and(SETTINGS, allowed);
    outranked.finds(rule("overridden-rule")).error("9", "priority 300");
}

#[test]
fn a_rule_is_described() {
    let sentence = described(&policy("deny", "commandPrefix = 'rm'"), "priority");
    assert!(sentence.starts_with("Refuses a command that starts with `rm`"), "{sentence}");
}

#[test]
fn a_hook_that_cannot_stop_its_call_is_reported() {
    let never_blocks = rule("hook-never-blocks");
    let on = |event: &str, command: &str| {
        let group = serde_json::json!({ "hooks": [{ "type": "command", "command": command }] });
        settings(&serde_json::json!({ "hooks": { event: [group] } }).to_string())
    };
    let guard = |command: &str| on("BeforeTool", command);
    guard("echo Blocked >&2; exit 1").finds(never_blocks).says("status 1").fixed_unsafely("exit 2");
    guard("sh g.sh").and("g.sh", "echo Blocked; exit 1").finds(never_blocks).says("status 1");
    guard("grep -q rm && exit 2").finds(never_blocks).says("prints none");
    guard("jq -n '{permissionDecision: \"deny\"}'").finds(never_blocks).says("ignores `permissionDecision`");
    guard("echo $TOOL_INPUT | grep rm && exit 2").finds(never_blocks).says("never set");
    for command in ["echo No >&2; exit 2", "lint || exit 2", "jq -n '{decision: \"deny\"}'; exit 1", "lint || exit 1"] {
        guard(command).lacks(never_blocks);
    }
    on("AfterTool", "echo Blocked; exit 1").lacks(never_blocks);
}
