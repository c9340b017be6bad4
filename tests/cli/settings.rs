//! Settings, hook and server files, and the agents and commands that are written in TOML.

use crate::common::Project;
use serde_json::{Value, json};

const SETTINGS: &str = ".claude/settings.json";

fn case_project(case: &Value, save: impl Fn(&str) -> String) -> Project {
    let project = Project::new(&[]);
    for (path, text) in case["files"].as_object().unwrap() {
        let text = text.as_str().unwrap();
        project.write(path, if *path == case["path"] { save(text) } else { text.to_owned() });
    }
    project
}

/// The lines on which the errors and warnings of one file start.
fn flagged_lines(project: &Project, path: &str) -> Vec<u64> {
    let problems = project.problems(&[]);
    let lines = problems.iter().filter_map(|problem| problem.rsplit_once(&format!(" {path}:")));
    lines.map(|(_, line)| line.parse().unwrap()).collect()
}

/// A case gives the line of a mistake that was observed or reported, or `null` for a file that works.
#[test]
fn each_known_mistake_is_flagged_on_its_line_however_the_file_is_saved() {
    let mut wrong = Vec::new();
    for line in include_str!("../data/settings-faults.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let path = case["path"].as_str().unwrap();
        let flagged = flagged_lines(&case_project(&case, str::to_owned), path);
        let is_right = match case["line"].as_u64() {
            Some(expected) => flagged.iter().any(|line| line.abs_diff(expected) <= 1),
            None => flagged.is_empty(),
        };
        let on_windows = flagged_lines(&case_project(&case, |text| text.trim_end().replace('\n', "\r\n")), path);
        if !is_right || on_windows != flagged {
            wrong.push(format!("{}: {flagged:?}, and with CRLF {on_windows:?}", case["id"]));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn typos_are_fixed_in_json_and_toml() {
    let (agent, command) = (".codex/agents/a.toml", ".gemini/commands/a.toml");
    let project = Project::new(&[
        (SETTINGS, "{\n  \"permissions\": { \"denny\": [\"Read(.env)\"] }\n}\n"),
        (agent, "name = \"a\"\ndescripton = \"d\" # why\ndeveloper_instructions = \"Review.\"\n"),
        (command, "promt = \"Review.\"\n"),
    ]);
    project.run(&["check", "--unsafe-fixes"]);
    assert_eq!(project.read(SETTINGS), "{\n  \"permissions\": { \"deny\": [\"Read(.env)\"] }\n}\n");
    assert_eq!(project.read(agent), "name = \"a\"\ndescription = \"d\" # why\ndeveloper_instructions = \"Review.\"\n");
    assert_eq!(project.read(command), "prompt = \"Review.\"\n");
}

#[test]
fn a_codex_agent_may_be_named_in_the_configuration_instead() {
    let agent = "description = \"d\"\ndeveloper_instructions = \"Review.\"\n";
    let project = Project::new(&[("AGENTS.md", "# A\n\nUse tabs.\n"), (".codex/agents/a.toml", agent)]);
    assert_eq!(project.problems(&[]), ["error missing-key .codex/agents/a.toml:1"]);
    project.write(".codex/config.toml", "[agents.a]\ndescription = \"d\"\nconfig_file = \"agents/a.toml\"\n");
    assert!(project.problems(&[]).is_empty());
}

#[test]
fn settings_are_listed_but_are_no_instructions() {
    let project = Project::new(&[
        (SETTINGS, r#"{"permissions": {"deny": ["Bash(sudo rm -rf /)"]}}"#),
        (".vscode/settings.json", r#"{"editor.tabSize": 2}"#),
        ("package.json", "{}"),
    ]);
    let report = project.json(&["check"]);
    let files: Vec<_> = report["files"].as_array().unwrap().iter().map(|file| &file["profile"]).collect();
    let rules: Vec<_> = report["findings"].as_array().unwrap().iter().map(|finding| &finding["rule"]).collect();
    assert_eq!((json!(files), json!(rules)), (json!(["claude-settings"]), json!(["no-config"])));
}

#[test]
fn a_file_past_a_limit_gets_one_finding() {
    let large = format!("{{\"a\": \"{}\"}}", "x".repeat(300_000));
    let cases = [
        (SETTINGS, "[".repeat(100_000).into_bytes(), "limit-exceeded"),
        (".vscode/settings.json", large.into_bytes(), "limit-exceeded"),
        (".gemini/commands/a.toml", format!("a = {}", "[".repeat(100_000)).into_bytes(), "limit-exceeded"),
        (".mcp.json", b"{\"caf\xe9\": 1}".to_vec(), "not-utf8"),
    ];
    for (path, bytes, rule) in cases {
        let project = Project::new(&[("AGENTS.md", "# A\n\nUse tabs.\n")]);
        project.write(path, bytes);
        let problems = project.problems(&[]);
        assert!(problems.len() == 1 && problems[0].starts_with(&format!("error {rule} {path}")), "{problems:?}");
    }
}

#[test]
fn no_output_shows_a_credential() {
    let secret = "9f8a7b6c5d4e3f2a1b0c";
    let server = format!(r#"{{"command": "a", "args": ["--token", "{secret}"], "evn": {{"A_TOKEN": "{secret}"}}}}"#);
    let project = Project::new(&[
        ("base/AGENTS.md", "# A\n"),
        ("head/.mcp.json", &format!(r#"{{"mcpServers": {{"a": {server}}}}}"#)),
        ("head/.claude/settings.json", &format!(r#"{{"deny": ["Read(a)"], "env": {{"A_TOKEN": "{secret}"}}}}"#)),
    ]);
    let mut commands = vec![vec!["check", "head", "--unsafe-fixes", "--diff"]];
    for format in ["text", "json"] {
        commands.push(vec!["explain", "head/.mcp.json", "--format", format]);
        commands.push(vec!["explain", "head/.claude/settings.json", "--format", format]);
    }
    for format in ["text", "json", "sarif", "github", "markdown", "html"] {
        commands.push(vec!["check", "head", "--format", format]);
        commands.push(vec!["compare", "base", "head", "--format", format]);
    }
    for command in commands {
        let run = project.run(&command);
        assert!(run.status < 2 && !run.stdout.is_empty(), "{command:?}: {}", run.stderr);
        assert!(!run.stdout.contains(secret), "{command:?}: {}", run.stdout);
    }
}

#[test]
fn the_gate_sees_what_an_unobserved_runtime_starts_or_approves() {
    let guard = r#"{"hooks": {"beforeShellExecution": [{"command": "guard"}]}}"#;
    let kiro =
        |approved: &str| format!(r#"{{"mcpServers": {{"a": {{"command": "a", "autoApprove": [{approved}]}}}}}}"#);
    let (cautious, approving) = (kiro(""), kiro("\"drop\""));
    let widenings = [
        (".vscode/mcp.json", ["{}", r#"{"servers": {"a": {"command": "a"}}}"#]),
        (".vscode/settings.json", ["{}", r#"{"chat.tools.terminal.autoApprove": {"/.*/": true}}"#]),
        (".github/hooks/a.json", [r#"{"hooks": {}}"#, r#"{"hooks": {"sessionStart": [{"bash": "a"}]}}"#]),
        (".cursor/mcp.json", ["{}", r#"{"mcpServers": {"a": {"url": "https://a.test"}}}"#]),
        (".cursor/hooks.json", [guard, "{}"]),
        (".cursor/cli.json", [r#"{"permissions": {"deny": ["Shell(rm)"]}}"#, "{}"]),
        (".kiro/settings/mcp.json", [&cautious, &approving]),
        (".kiro/agents/a.json", ["{}", r#"{"allowedTools": ["shell"]}"#]),
    ];
    let mut missed = Vec::new();
    for (path, [base, head]) in widenings {
        let project = Project::new(&[(&format!("base/{path}"), base), (&format!("head/{path}"), head)]);
        let comparison = project.json(&["compare", "base", "head"]);
        let changes = comparison["permission_changes"].as_array().unwrap();
        if !changes.iter().any(|change| change["direction"] == "wider" || change["direction"] == "added") {
            missed.push(path);
        }
    }
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn a_hooks_script_may_lie_in_a_submodule() {
    let hook = json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "sh kit/audit.sh" }] }] } });
    let project = Project::new(&[(SETTINGS, &hook.to_string()), ("CLAUDE.md", "Text\n")]);
    std::fs::create_dir(project.root.join("kit")).unwrap();
    assert_eq!(project.problems(&[]), [format!("warning missing-script {SETTINGS}:1")]);
    project.write(".gitmodules", "[submodule \"kit\"]\n\tpath = kit\n");
    assert_eq!(project.problems(&[]), [""; 0]);
}
