//! `can`, the inventory's merged answers, and the policy.

use crate::common::{Project, agent};
use serde_json::{Value, json};

const SETTINGS: &str = ".claude/settings.json";
const ALLOWS_GIT: &str = "{\n  \"permissions\": {\n    \"allow\": [\"Bash(git *)\"]\n  }\n}\n";

fn team() -> Project {
    Project::new(&[
        (SETTINGS, ALLOWS_GIT),
        (".claude/agents/reviewer.md", &agent("reviewer", "tools: Read")),
        (".claude/agents/lead.md", &agent("lead", "tools: Read, Agent")),
        (".claude/agents/release.md", &agent("release", "tools: Bash")),
    ])
}

fn answer_of(project: &Project, call: &str, name: &str) -> Value {
    project.json(&["can", call, "--agent", name])["answers"][0].clone()
}

#[test]
fn each_answer_has_its_deciding_line() {
    let project = team();
    let told = |name| {
        let answer = answer_of(&project, "git push", name);
        json!([answer["decision"], answer["because"]["path"], answer["because"]["line"]])
    };
    assert_eq!(told("main"), json!(["allow", SETTINGS, 3]));
    assert_eq!(told("reviewer"), json!(["deny", ".claude/agents/reviewer.md", 4]));
    assert_eq!(project.run(&["can", "git push", "--agent", "nobody"]).status, 2);
}

#[test]
fn what_an_agent_reaches_by_delegating_is_shown_apart() {
    let project = team();
    let through = |name| answer_of(&project, "Bash(git push)", name)["through"].as_array().unwrap().clone();
    assert!(through("lead").contains(&json!({ "agent": "release", "decision": "allow" })));
    assert!(through("reviewer").is_empty());
}

#[test]
fn two_hundred_agents_fit_a_screen() {
    let project = team();
    for number in 0..200 {
        let tools = if number % 2 == 0 { "tools: Read" } else { "tools: Bash" };
        project.write(&format!(".claude/agents/a{number}.md"), agent(&format!("a{number}"), tools));
    }
    let text = project.run(&["can", "git push"]).stdout;
    assert!(text.lines().count() <= 14 && text.contains("trusted folder"), "{text}");
}

#[test]
fn a_hook_that_sees_the_call_is_named() {
    let hook = json!({ "matcher": "Bash", "hooks": [{ "type": "command", "command": "check-call" }] });
    let project = Project::new(&[(SETTINGS, &json!({ "hooks": { "PreToolUse": [hook] } }).to_string())]);
    assert_eq!(answer_of(&project, "make", "main")["guards"][0]["path"], SETTINGS);
    assert_eq!(answer_of(&project, "Read(a)", "main")["guards"], json!([]));
}

#[test]
fn the_inventory_merges_the_settings() {
    let project = team();
    let report = project.json(&["check"]);
    assert_eq!(
        (&report["files"][0]["path"], &report["files"][0]["approval"]),
        (&json!(".claude/agents/release.md"), &json!("partial"))
    );
    assert_eq!(report["sessions"][0]["unasked"], json!(["Bash(git *)"]));
    project.write(SETTINGS, "{}");
    assert_eq!(project.json(&["explain", ".claude/agents/release.md"])["approval"], "inherited");
}

#[test]
fn an_agent_with_an_mcp_tool_is_not_called_read_only() {
    let project = Project::new(&[(".claude/agents/db.md", &agent("db", "tools: Read, mcp__db__execute_sql"))]);
    assert!(!project.run(&["check"]).stdout.contains("read-only"));
}

fn violations(project: &Project, entry: &str) -> Vec<String> {
    project.write(
        ".agentmd.yaml",
        format!("policy:\n  - call: Bash(git push *)\n    {}\n", entry.replace('\n', "\n    ")),
    );
    project.problems(&[])
}

#[test]
fn the_policy_is_broken_on_the_deciding_line() {
    let project = team();
    assert_eq!(violations(&project, "at_most: ask"), ["error policy-violated .claude/settings.json:3"]);
    project.write(SETTINGS, r#"{"permissions": {"allow": ["Bash(git *)"], "ask": ["Bash(git push *)"]}}"#);
    assert!(violations(&project, "at_most: ask").is_empty());
    project.write(SETTINGS, r#"{"permissions": {"allow": ["Bash(* --force)"]}}"#);
    assert_eq!(violations(&project, "at_most: ask"), ["error policy-violated .claude/settings.json:1"]);
    project.write(SETTINGS, "{}");
    assert_eq!(violations(&project, "at_most: deny"), ["error policy-violated .agentmd.yaml:2"]);
}

#[test]
fn the_policy_holds_through_delegation() {
    let project = team();
    assert!(violations(&project, "at_most: deny\nagents: [rev*]").is_empty());
    assert!(
        violations(&project, "at_most: ask\nagents: [lead]")
            .contains(&"error policy-violated .claude/settings.json:3".into())
    );
}

#[test]
fn a_skill_cannot_pre_approve_what_the_policy_rules_out_unless_it_is_excepted() {
    let project = Project::new(&[(".claude/skills/ship/SKILL.md", &agent("ship", "allowed-tools: Bash(git push:*)"))]);
    assert_eq!(violations(&project, "at_most: ask"), ["error policy-violated .claude/skills/ship/SKILL.md:4"]);
    assert!(violations(&project, "at_most: ask\nexcept: [ship]").is_empty());
}

#[test]
fn settings_past_the_limit_make_the_answer_unknown() {
    let rules: Vec<String> = (0..2001).map(|number| format!("Bash(tool{number} *)")).collect();
    let project = Project::new(&[(SETTINGS, &json!({"permissions": {"allow": rules}}).to_string())]);
    let answer = answer_of(&project, "tool1 x", "main");
    assert_eq!(json!([answer["decision"], answer["because"]["path"]]), json!([null, SETTINGS]));
}

#[test]
fn an_unknown_answer_is_a_warning() {
    let project = Project::new(&[(".cursor/rules/a.mdc", "---\nalwaysApply: true\n---\nUse tabs.\n")]);
    assert_eq!(violations(&project, "at_most: ask"), ["warning policy-violated .agentmd.yaml:2"]);
}

#[test]
fn a_fix_that_would_start_a_command_is_not_safe() {
    let hooks = "\n  Stop:\n    - hooks:\n        - type: command\n          command: git push";
    let texts = [
        agent("a", &format!("tools: Read\nhook:{hooks}")),
        agent("a", &format!("tools: Read\nhooks:{hooks}")).replace("description", "descripton"),
    ];
    for text in texts {
        let project = Project::new(&[(".claude/agents/a.md", &text)]);
        assert_eq!(project.json(&["check"])["findings"][0]["fixes"][0]["safe"], false, "{text}");
        project.run(&["check", "--fix"]);
        assert_eq!(project.read(".claude/agents/a.md"), text);
    }
}
