use crate::common::{Project, agent};

fn profiles(project: &Project, args: &[&str]) -> Vec<String> {
    let report = project.json(&[&["check"], args].concat());
    let mut files: Vec<String> = report["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(|file| format!("{} {}", file["path"], file["profile"]).replace('"', ""))
        .collect();
    files.sort();
    files
}

#[test]
fn places_and_manifests_decide() {
    let expected = [
        ".agents/skills/s/SKILL.md agent-skill",
        ".claude/agents/team/a.md claude-agent",
        ".claude/skills/build/SKILL.md claude-skill",
        ".cursor/commands/c.md instructions",
        "agents/a.md claude-plugin-agent",
        "app/.gemini/agents/a.md gemini-agent",
        "bots/listed.md claude-plugin-agent",
        "ext/agents/a.md gemini-agent",
        "gravity/agents/a.md antigravity-agent",
        "sold/commands/c.md claude-command",
    ];
    let project = Project::new(&[
        (".claude-plugin/plugin.json", r#"{"agents": ["./agents/a.md", "./bots/listed.md"]}"#),
        (".claude-plugin/marketplace.json", r#"{"plugins": [{"source": "./sold"}]}"#),
        ("ext/gemini-extension.json", "{}"),
        ("gravity/plugin.json", r#"{"$schema": "https://antigravity.google/schemas/v1/plugin.json"}"#),
    ]);
    let unclaimed = ["bots/other.md", "node_modules/x/AGENTS.md", "dist/AGENTS.md"];
    for path in expected.map(|row| row.split(' ').next().unwrap()).into_iter().chain(unclaimed) {
        project.write(path, agent("a", ""));
    }
    let mut found = profiles(&project, &[]);
    found.retain(|row| !row.contains(".json "));
    assert_eq!(found, expected);
    assert_eq!(profiles(&project, &[".claude/agents"]), ["team/a.md claude-agent"]);
    assert_eq!(profiles(&project, &["ext/agents"]), ["a.md gemini-agent"]);
}

#[test]
fn loose_agents_go_by_their_content() {
    let named = "name: a\ndescription: d\n";
    for (name, keys, profile) in [
        ("a.md", "commandExecutionPolicy: eager", Some("antigravity-agent")),
        ("a.md", &format!("{named}command_execution_policy: ask\ntools: [view_file]"), Some("agent-md")),
        ("a.md", "tools: [run_command]", Some("antigravity-agent")),
        ("a.md", &format!("{named}inherit_mcp: false"), Some("antigravity-agent")),
        ("a.md", "inherit_mcp: false", Some("agent-md")),
        ("a.md", &format!("{named}permission_mode: plan"), Some("claude-agent")),
        ("a.md", &format!("{named}tools: [read_file, grep_search]"), Some("gemini-agent")),
        ("a.md", "mode: subagent", Some("opencode-agent")),
        ("a.agent.md", named, Some("copilot-agent")),
        ("a.md", "hidden: true", Some("agent-md")),
        ("a.md", named, Some("claude-agent")),
        ("a.md", "title: Agents\ndescription: A page\nmode: wide", None),
    ] {
        let path = format!("agents/{name}");
        let project = Project::new(&[(&path, &format!("---\n{keys}\n---\n# Title\n"))]);
        assert_eq!(project.json(&["explain", &path])["profile"].as_str(), profile, "{keys}");
    }
}

#[test]
fn a_shared_folder_does_not_bury_another_tools_file() {
    let project = Project::new(&[
        (".agents/agents/a.md", &agent("a", "tools: Read, Grep\nmodel: sonnet")),
        (".agents/agents/b.md", &agent("b", "commandExecutionPolicy: ask")),
    ]);
    let errors: Vec<String> =
        project.problems(&[]).into_iter().filter(|problem| problem.starts_with("error")).collect();
    assert_eq!(errors, ["error invalid-value .agents/agents/b.md:4"]);
}

#[test]
fn a_named_profile_wins() {
    let project = Project::new(&[("bots/a.md", &agent("a", "")), ("bots/README.md", "Text"), ("bots/logo.png", "")]);
    assert_eq!(profiles(&project, &["--profile", "gemini-agent"]), ["bots/a.md gemini-agent"]);
    project.write(".agentmd.yaml", "profiles:\n  bots/a*: agent-md\n");
    assert_eq!(profiles(&project, &[]), ["bots/a.md agent-md"]);
    assert!(project.run(&["check", "--profile", "claude-agnet"]).stderr.contains("did you mean `claude-agent`"));
}

#[test]
fn other_readers_are_shown_always_and_judged_only_if_listed() {
    let project = Project::new(&[(".claude/agents/a.md", &agent("a", "disallowedTools: Bash"))]);
    assert_eq!(project.problems(&[]), [""; 0]);
    assert!(project.run(&["explain", ".claude/agents/a.md"]).stdout.contains("Also read by Copilot"));
    project.write(".agentmd.yaml", "runtimes: [claude-code, copilot]");
    assert_eq!(project.problems(&[]), ["error ignored-restriction .claude/agents/a.md:4"]);
}

#[test]
fn another_vendors_agent_is_listed_and_not_judged() {
    let project = Project::new(&[
        (".augment/agents/a.md", &agent("a", "disabled_tools: [launch-process]")),
        (".factory/droids/b.md", &agent("b", "tools: read-only")),
        (".kiro/agents/c.md", &agent("c", "tools: [read, shell]\nmcpServers: {}")),
    ]);
    let report = project.json(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(report["findings"], serde_json::json!([]));
    assert_eq!(project.read(".augment/agents/a.md"), agent("a", "disabled_tools: [launch-process]"));
    let expected = [".augment/agents/a.md", ".factory/droids/b.md", ".kiro/agents/c.md"];
    assert_eq!(profiles(&project, &[]), expected.map(|path| format!("{path} unknown-agent")));
    assert!(report["files"][0]["capabilities"]["shell"].is_null());
}

#[test]
fn a_collection_in_category_folders_is_found() {
    let project = Project::new(&[
        ("engineering/api-tester.md", &agent("api-tester", "tools: Read, Bash")),
        ("src/agents/data/analyst.md", &agent("analyst", "color: red")),
        ("team/ada.md", &agent("ada", "")),
    ]);
    project.write("notes/latin.md", b"caf\xe9");
    assert_eq!(project.problems(&[]), [""; 0]);
    assert_eq!(
        profiles(&project, &[]),
        ["engineering/api-tester.md claude-agent", "src/agents/data/analyst.md claude-agent"]
    );
}

#[test]
fn one_cause_in_many_files_is_shown_once() {
    let project = Project::new(&[]);
    for name in ["a", "b", "c", "d", "e"] {
        project.write(&format!(".claude/agents/{name}.md"), agent(name, "allowed-tools: Read"));
    }
    let text = project.run(&["check"]).stdout;
    assert_eq!(text.matches("[misspelt-key]").count(), 1);
    assert!(text.contains("the same 4 more times, in .claude/agents/b.md") && text.contains("5 errors"), "{text}");
    assert_eq!(project.run(&["check", "--verbose"]).stdout.matches("[misspelt-key]").count(), 5);
}

#[test]
fn devin_and_cursor_have_skills_of_their_own() {
    let project = Project::new(&[
        (".devin/skills/a/SKILL.md", "Review the change.\n"),
        (".devin/skills/b/SKILL.md", "---\ntriggers: [user]\npermissions:\n  deny: [exec]\n---\nDeploy.\n"),
        (".cursor/skills/c/SKILL.md", &agent("c", "paths: .devin/**")),
    ]);
    let report = project.json(&["check"]);
    assert_eq!(report["findings"], serde_json::json!([]));
    let files = report["files"].as_array().unwrap().iter();
    let applied: Vec<String> =
        files.map(|file| format!("{} {}", file["profile"], file["activation"]).replace('"', "")).collect();
    assert_eq!(applied, ["cursor-skill on-match", "devin-skill by-model", "devin-skill manual"]);
}
