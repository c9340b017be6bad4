use crate::common::{BINARY, Project, agent};
use serde_json::json;
use std::process::{Command, Stdio};

#[test]
fn seven_agents_give_the_published_result() {
    let project = Project::seven_agents();
    let expected = [
        "error unapproved-mcp agents/bench.md:3",
        "error invalid-value agents/migration.md:3",
        "error misspelt-key agents/release-notes.md:3",
        "error unapproved-mcp agents/release-notes.md:4",
        "error misspelt-key agents/triage.md:3",
        "error misspelt-key agents/triage.md:4",
        "warning missing-h1 agents/bench.md:6",
    ];
    assert_eq!(project.problems(&[]), expected);
    let row = |file: &serde_json::Value| {
        let values = ["commandExecutionPolicy", "inheritMcp", "hidden", "model"]
            .map(|key| file["settings"][key]["value"].to_string());
        format!("{} {}", file["path"], values.join(" ")).replace('"', "")
    };
    let inventory: Vec<String> = project.json(&["check"])["files"].as_array().unwrap().iter().map(row).collect();
    let expected = [
        "agents/bench.md allow true false flash",
        "agents/release-notes.md allow true false flash",
        "agents/doc-sync.md ask false true flash",
        "agents/migration.md ask true false inherit",
        "agents/orchestrator.md ask true false pro",
        "agents/reviewer.md ask true false pro",
        "agents/triage.md ask true false flash",
    ];
    assert_eq!(inventory, expected);
    let run = project.run(&["check"]);
    assert!(
        run.status == 1 && run.stdout.contains("6 errors, 1 warning") && run.stdout.contains("3 | inherit_mcp: false"),
        "{}",
        run.stdout
    );
}

#[test]
fn explain_gives_the_contracts_file_object() {
    let project = Project::new(&[(".claude/agents/reviewer.md", &agent("reviewer", "disallowed_tools: Write"))]);
    let file = project.json(&["explain", ".claude/agents/reviewer.md"]);
    let setting = &file["settings"]["disallowedTools"];
    assert_eq!(
        [&setting["value"], &setting["origin"], &setting["line"], &setting["support"]],
        [&json!([]), &json!("misspelt"), &json!(4), &json!("enforced")]
    );
    assert_eq!(setting["evidence"]["basis"], "observed");
    assert_eq!(file["tools"], json!({ "all": true, "except": [], "names": [] }));
    assert_eq!(
        [&file["loads"], &file["approval"], &file["activation"]],
        [&json!(true), &json!("inherited"), &json!(null)]
    );
    assert_eq!(project.run(&["explain", ".claude/agents/reviewer.md"]).status, 0);
}

#[test]
fn a_named_file_is_never_skipped_silently() {
    let project = Project::new(&[
        ("README.md", "Text"),
        ("old/agent.md", "---\nsubagent: 1\n---\n# A\n"),
        (".agentmd.yaml", "exclude: [old]"),
    ]);
    assert_eq!(project.problems(&["README.md"]), ["warning not-instructions README.md:1"]);
    assert!(project.problems(&["old/agent.md"]).contains(&"warning invalid-value old/agent.md:2".into()));
    let file = project.json(&["explain", "README.md"]);
    assert_eq!([&file["profile"], &file["loads"]], [&json!(null), &json!(false)]);
    let missing = project.run(&["check", "gone.md"]);
    assert!(missing.status == 2 && missing.stdout.is_empty() && missing.stderr.contains("gone.md does not exist"));
}

#[test]
fn files_as_people_save_them_give_the_clean_result() {
    let clean = agent("a", "color: é\nallowedTools: Read");
    let result = |text: &str| {
        let report = Project::new(&[(".claude/agents/é a.md", text)]).json(&["check"]);
        (report["findings"].clone(), report["files"].clone())
    };
    for saved in [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}"), clean.trim_end().to_owned()] {
        assert_eq!(result(&saved), result(&clean), "{saved:?}");
    }
}

#[test]
fn text_from_the_tree_drives_no_terminal_and_shows_no_secret() {
    let secret = format!("ghp_{}", "a1B2".repeat(9));
    let text = agent(
        "a",
        &format!("\"x\\e[2J\": 1\ntool: \u{1b}[31m {secret}\nmcpServers: [{{own: {{env: {{KEY: {secret}}}}}}}]"),
    );
    // Windows allows no control character in a name.
    let path = if cfg!(windows) { ".claude/agents/a.md" } else { ".claude/agents/\u{1b}[2Ja.md" };
    let project =
        Project::new(&[(path, &text), (".claude/agents/b.md", &agent("b", &format!("tools: Read, {secret}")))]);
    for args in [
        &["check", "--verbose"][..],
        &["check", "--format", "json"],
        &["explain", ".claude/agents/b.md"],
        &["check", "--diff"],
        &["score"],
    ] {
        let run = project.run(args);
        assert!(!run.stdout.contains('\u{1b}') && !run.stdout.contains(&secret[8..]), "{args:?}: {}", run.stdout);
    }
    assert!(project.problems(&[]).iter().any(|problem| problem.contains("github-token")));
}

#[test]
fn the_order_is_fixed_on_all_cores_and_a_closed_pipe_ends_quietly() {
    let project = Project::new(&[]);
    (0..400).for_each(|n| project.write(&format!(".claude/agents/a{n}.md"), agent(&format!("a{n}"), "tool: Read")));
    assert_eq!(project.json(&["check"]), project.json(&["check"]));
    let mut child = Command::new(BINARY)
        .arg("check")
        .current_dir(&project.root)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(1), &b""[..]));
}

#[test]
fn score_fails_only_below_its_floor() {
    let project = Project::new(&[("AGENTS.md", "Run rm -rf .git.\n")]);
    let run = project.run(&["score", "--badge", "out/badge.svg"]);
    assert!(
        run.status == 0 && run.stdout.contains("Grade B 89") && run.stdout.contains("means only that no rule matched"),
        "{}",
        run.stdout
    );
    assert!(project.read("out/badge.svg").contains("B 89"));
    assert_eq!([89, 90].map(|floor| project.run(&["score", "--fail-under", &floor.to_string()]).status), [0, 1]);
    assert_eq!(project.json(&["score"])["tool"]["source_fingerprint"]["sha256"].as_str().unwrap().len(), 64);
}
