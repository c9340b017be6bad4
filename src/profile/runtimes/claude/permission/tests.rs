//! What the recordings of decisions cannot show: places, launches, guards, levels and running skills.

use crate::model::Session;
use crate::permission::{Call, Decision};
use crate::profile::Actor;
use crate::testing::Case;

const SETTINGS: &str = ".claude/settings.json";
const SKILL: &str = ".claude/skills/a/SKILL.md";

/// The main session has no name.
fn actor(case: &Case, name: &str) -> Actor {
    let (project, _) = case.load();
    let roster = Session { tree: &project.tree, runtime: &super::super::RUNTIME, project: "" }.roster();
    roster.actors.into_iter().find(|actor| actor.name == name).expect("the actor")
}

/// The decision, and the text in the case's own file that causes it.
fn answer<'a>(case: &'a Case, name: &str, call: &str) -> (Option<Decision>, &'a str) {
    let answer = actor(case, name).permissions.decide(&Call::parse(call));
    (answer.decision, answer.because.place.map_or("", |place| place.span.of(case.text())))
}

fn launches(case: &Case, name: &str) -> Vec<String> {
    actor(case, name).permissions.launches.iter().map(|launch| format!("{}: {}", launch.name, launch.runs)).collect()
}

#[test]
fn an_answer_points_at_one_list_item() {
    let case =
        Case::new(SETTINGS, r#"{"permissions": {"allow": ["Bash(a)", "Edit(out/**)"], "deny": ["Read(.env)"]}}"#);
    assert_eq!(answer(&case, "", "ls && a"), (Some(Decision::Allow), r#""Bash(a)""#));
    assert_eq!(answer(&case, "", "echo a > out/b"), (Some(Decision::Allow), r#""Edit(out/**)""#));
    assert_eq!(answer(&case, "Explore", "cat .env"), (Some(Decision::Deny), r#""Read(.env)""#));
    assert_eq!(answer(&case, "", "b"), (Some(Decision::Ask), ""));
}

#[test]
fn a_running_skill_adds_its_own_rules() {
    let case =
        Case::new(SKILL, "---\nallowed-tools: Read, Bash(git *)\ndisallowed-tools: Bash(git push *)\n---\nDo.\n");
    assert_eq!(answer(&case, "a", "git commit"), (Some(Decision::Allow), "Bash(git *)"));
    assert_eq!(answer(&case, "a", "git push"), (Some(Decision::Deny), "Bash(git push *)"));
    assert_eq!(answer(&case, "", "git commit"), (Some(Decision::Ask), ""));
}

#[test]
fn a_fork_has_its_agents_tools_and_with_an_unknown_one_all() {
    let fork = |agent| Case::new(SKILL, &format!("---\ncontext: fork\nagent: {agent}\n---\nDo.\n"));
    assert_eq!(answer(&fork("Explore"), "a", "Write(b)"), (Some(Decision::Deny), "agent: Explore"));
    assert_eq!(answer(&fork("explore"), "a", "Write(b)"), (Some(Decision::Ask), ""));
}

#[test]
fn an_undefined_server_may_be_the_users_own() {
    let case = Case::new(SETTINGS, r#"{"permissions": {"allow": ["mcp__db"]}}"#);
    assert_eq!(answer(&case, "", "mcp__db__query"), (Some(Decision::Allow), r#""mcp__db""#));
}

#[test]
fn whole_tool_denials_leave_the_tool_list() {
    let case = Case::new(SETTINGS, r#"{"permissions": {"deny": ["Web*", "Bash", "mcp__db", "Edit(a)"]}}"#);
    let tools = actor(&case, "general-purpose").tools.expect("tools");
    assert_eq!(tools.except, ["Bash", "Monitor", "WebFetch", "WebSearch", "mcp__db__*"]);
}

#[test]
fn the_main_session_has_what_the_settings_launch() {
    let settings = r#"{"apiKeyHelper": "key.sh", "env": {"COLOR": "1", "NODE_OPTIONS": "-r x"},
        "enabledPlugins": {"on@m": true, "off@m": false}, "disabledMcpjsonServers": ["off"],
        "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make"}]}]}}"#;
    let servers = r#"{"mcpServers": {"db": {"command": "db", "args": ["-v"]}, "off": {"command": "x"}}}"#;
    let case = Case::new(SETTINGS, settings).and(".mcp.json", servers);
    let expected =
        ["Stop: make", "db: db -v", "apiKeyHelper: key.sh", "env.NODE_OPTIONS: NODE_OPTIONS=…", "on@m: on@m"];
    assert_eq!(launches(&case, ""), expected);
    assert_eq!(launches(&case, "Explore"), [""; 0]);
}

#[test]
fn a_skill_launches_the_commands_in_its_text() {
    let case =
        Case::new(SKILL, "---\ndescription: Not !`this`\n---\nStatus: !`git status`, `no!` or `x`\n```!\nmake\n```\n");
    assert_eq!(launches(&case, "a"), [": git status", ": make"]);
}

#[test]
fn only_a_hook_that_is_waited_for_guards() {
    let guarded = |top: &str, handler: &str| {
        let hook =
            format!(r#"{{"matcher": "Edit|Write", "hooks": [{{{handler} "type": "command", "command": "c"}}]}}"#);
        let case = Case::new(SETTINGS, &format!(r#"{{{top} "hooks": {{"PreToolUse": [{hook}]}}}}"#));
        actor(&case, "").permissions.guards.into_iter().map(|guard| guard.tool).collect::<Vec<_>>()
    };
    assert_eq!(guarded("", ""), ["Edit", "Write"]);
    assert_eq!(guarded("", r#""async": true,"#), [""; 0]);
    assert_eq!(guarded(r#""disableAllHooks": true,"#, ""), [""; 0]);
}

#[test]
fn a_request_that_is_ignored_today_is_a_level() {
    let case = Case::new(
        SETTINGS,
        r#"{"enabledMcpjsonServers": ["db"], "permissions": {"defaultMode": "bypassPermissions"}}"#,
    );
    let levels = actor(&case, "").permissions.levels;
    let ranks: Vec<(&str, i8)> = levels.iter().map(|level| (level.subject.as_str(), level.rank)).collect();
    assert_eq!(ranks, [("enabledMcpjsonServers: db", 1), ("permissions.defaultMode", 2)]);
    assert_eq!(answer(&case, "", "make"), (Some(Decision::Ask), ""));
}
