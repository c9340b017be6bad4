//! `agentmd hook`, given the events that runtimes send.

use crate::common::{BINARY, Project, agent};
use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Stdio};

const AGENT: &str = ".claude/agents/reviewer.md";

fn reviewer() -> Project {
    Project::new(&[(AGENT, &agent("reviewer", "tools: Read"))])
}

/// What it prints. Its status has to be 0.
fn hook(project: &Project, arguments: &[&str], input: &str) -> Value {
    let mut command = Command::new(BINARY);
    command.arg("hook").args(arguments).current_dir(&project.root);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // It may be gone before it reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    if output.stdout.is_empty() { Value::Null } else { serde_json::from_slice(&output.stdout).unwrap() }
}

fn claude(project: &Project, name: &str, tool: &str, mut call: Value, more: Value) -> Value {
    call["file_path"] = json!(project.root.join(call["file_path"].as_str().unwrap()));
    let mut event = json!({ "cwd": project.root, "hook_event_name": name, "tool_name": tool, "tool_input": call });
    event.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    hook(project, &["claude"], &event.to_string())["hookSpecificOutput"].clone()
}

fn before_write(project: &Project, path: &str, content: &str) -> Value {
    claude(project, "PreToolUse", "Write", json!({ "file_path": path, "content": content }), Value::Null)
}

#[test]
fn a_widening_asks_with_its_witness_and_writes_nothing() {
    let project = reviewer();
    let edit = json!({ "file_path": AGENT, "old_string": "tools: Read", "new_string": "tools: Read, Bash" });
    let answer = claude(&project, "PreToolUse", "Edit", edit.clone(), Value::Null);
    assert_eq!(answer["permissionDecision"], "ask");
    assert!(answer["permissionDecisionReason"].as_str().unwrap().ends_with("Witness: Bash(./xyz)"), "{answer}");
    assert_eq!(project.read(AGENT), agent("reviewer", "tools: Read"));
    let bypassing = json!({ "permission_mode": "bypassPermissions" });
    assert_eq!(claude(&project, "PreToolUse", "Edit", edit, bypassing)["permissionDecision"], "deny");
}

#[test]
fn a_new_file_in_a_new_folder_is_judged_too() {
    let (project, path) = (reviewer(), "app/.claude/skills/ship/SKILL.md");
    assert_eq!(before_write(&project, path, &agent("ship", "allowed-tools: Bash"))["permissionDecision"], "ask");
    assert_eq!(before_write(&project, path, &agent("ship", "")), Value::Null);
}

#[test]
fn breaking_the_policy_is_refused_and_editing_it_asks() {
    let project = reviewer();
    project.write(".agentmd.yaml", "policy:\n  - call: Bash(git push *)\n    at_most: ask\n");
    let allows = r#"{"permissions": {"allow": ["Bash(git *)"]}}"#;
    assert_eq!(before_write(&project, ".claude/settings.json", allows)["permissionDecision"], "deny");
    assert_eq!(before_write(&project, ".agentmd.yaml", "version: 1\n")["permissionDecision"], "ask");
    assert_eq!(before_write(&project, ".agentmd.yaml", "policy: [")["permissionDecision"], "ask");
}

#[test]
fn after_a_write_the_model_gets_only_that_edits_findings() {
    let (project, old) = (reviewer(), agent("reviewer", "tools: Read\nmodel: sonet"));
    project.write(AGENT, old.replace("tools", "allowedTools"));
    let call = json!({ "file_path": AGENT, "old_string": "tools", "new_string": "allowedTools" });
    for response in [json!({ "tool_response": { "originalFile": old } }), Value::Null] {
        let answer = claude(&project, "PostToolUse", "Edit", call.clone(), response);
        let told = answer["additionalContext"].as_str().unwrap();
        assert!(
            told.contains("reviewer.md:4: error misspelt-key") && told.contains("Fix: Rename to `tools`"),
            "{told}"
        );
        assert!(!told.contains("sonet") && !told.contains("permission-widened"), "{told}");
    }
}

#[test]
fn other_files_bad_input_and_bad_arguments_get_silence() {
    let project = reviewer();
    for path in ["src/b.ts", "README.md", "package.json", "docs/notes.md"] {
        assert_eq!(before_write(&project, path, "Run rm -rf ~\n"), Value::Null);
    }
    for input in ["", "{", "[]", r#"{"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": 7}"#] {
        assert_eq!(hook(&project, &["claude"], input), Value::Null);
    }
    for arguments in [&[][..], &["nobody"], &["claude", "--what"]] {
        assert_eq!(hook(&project, arguments, "{}"), Value::Null);
    }
}

#[test]
fn each_runtime_gets_the_answer_that_holds_there() {
    let project = reviewer();
    let patch = format!(
        "*** Begin Patch\n*** Update File: {AGENT}\n@@\n description: Does one thing.\n-tools: Read\n*** End Patch"
    );
    let codex =
        json!({ "hook_event_name": "PreToolUse", "tool_name": "apply_patch", "tool_input": { "command": patch } });
    assert_eq!(hook(&project, &["codex"], &codex.to_string())["hookSpecificOutput"]["permissionDecision"], "deny");

    let call = json!({ "file_path": AGENT, "old_string": "tools: Read\n", "new_string": "" });
    let gemini = json!({ "hook_event_name": "BeforeTool", "tool_name": "replace", "tool_input": call });
    assert_eq!(hook(&project, &["gemini"], &gemini.to_string())["decision"], "deny");

    let arguments = json!({ "path": AGENT, "old_str": "tools: Read\n", "new_str": "" }).to_string();
    let copilot = json!({ "toolName": "edit", "toolArgs": arguments });
    assert_eq!(hook(&project, &["copilot"], &copilot.to_string())["permissionDecision"], "ask");
}

#[test]
fn the_products_own_plugin_has_no_finding() {
    let editors = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("editors/claude-code");
    let report = reviewer().json(&["check", editors.to_str().unwrap()]);
    assert_eq!(report["files"].as_array().unwrap().len(), 3);
    assert!(report["findings"].as_array().unwrap().iter().all(|finding| finding["severity"] == "info"), "{report}");
}

#[test]
fn a_patch_is_followed_although_it_misquotes_the_file() {
    let project = reviewer();
    project.write(AGENT, agent("reviewer", "tools: Read  "));
    let patch = format!("*** Begin Patch\n*** Update File: {AGENT}\n@@ name: reviewer\n-tools: Read\n*** End Patch");
    let event =
        json!({ "hook_event_name": "PreToolUse", "tool_name": "apply_patch", "tool_input": { "command": patch } });
    assert_eq!(hook(&project, &["codex"], &event.to_string())["hookSpecificOutput"]["permissionDecision"], "deny");
}

#[test]
fn after_gemini_rewrites_a_file_its_old_mistakes_are_not_repeated() {
    let (project, old) = (reviewer(), agent("reviewer", "tools: Read\nmax_turns: 3"));
    let new = format!("{old}Be brief.\n");
    project.write(AGENT, &new);
    let mut event = json!({
        "hook_event_name": "AfterTool",
        "tool_name": "write_file",
        "tool_input": { "file_path": AGENT, "content": new },
    });
    assert_ne!(hook(&project, &["gemini"], &event.to_string()), Value::Null);
    event["tool_response"] = json!({ "returnDisplay": { "originalContent": old, "isNewFile": false } });
    assert_eq!(hook(&project, &["gemini"], &event.to_string()), Value::Null);
}

#[test]
fn a_bad_flag_before_the_command_blocks_no_write() {
    let status = |arguments: &[&str]| reviewer().run(arguments).status;
    assert_eq!(status(&["--bad", "hook", "claude"]), 0);
    assert_eq!(status(&["--format", "json", "hook", "claude"]), 0);
    assert_eq!(status(&["--bad", "check", "hook"]), 2);
    assert_eq!(status(&["chek", "hook"]), 2);
}

#[test]
fn blank_lines_around_the_end_of_a_patch_hide_no_widening() {
    let patch = format!("*** Begin Patch\n*** Update File: {AGENT}\n@@\n-tools: Read\n ---\n\n*** End Patch\n\n");
    let event =
        json!({ "hook_event_name": "PreToolUse", "tool_name": "apply_patch", "tool_input": { "command": patch } });
    assert_eq!(hook(&reviewer(), &["codex"], &event.to_string())["hookSpecificOutput"]["permissionDecision"], "deny");
}

#[test]
fn the_model_hears_of_a_mistake_that_a_deletion_made() {
    let project = reviewer();
    project.write(AGENT, agent("reviewer", "tools: Read").replace("name: reviewer\n", ""));
    let arguments = json!({ "path": AGENT, "old_str": "name: reviewer\n", "new_str": "" });
    let event = json!({ "toolName": "edit", "toolArgs": arguments, "toolResult": {} });
    let answer = hook(&project, &["copilot"], &event.to_string());
    assert!(answer["additionalContext"].as_str().is_some_and(|told| told.contains("`name`")), "{answer}");
}

#[test]
fn replacing_a_configuration_that_cannot_be_read_asks() {
    let project = reviewer();
    project.write(".agentmd.yaml", "policy:\n  - call: Bash(git push *)\n    at_most: ask\nfail_undr: 80\n");
    assert_eq!(before_write(&project, ".agentmd.yaml", "version: 1\n")["permissionDecision"], "ask");
}

#[cfg(unix)]
#[test]
fn a_write_through_a_link_is_judged() {
    for (link, target, stored) in [
        (".claude/settings.json", "../shared/claude.json", "shared/claude.json"),
        (".claude/settings.json", "../shared/claude.txt", "shared/claude.txt"),
        (".claude", "shared", "shared/settings.json"),
    ] {
        let project = Project::new(&[(stored, "{}")]);
        let link = project.root.join(link);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, link).unwrap();
        for path in [".claude/settings.json", ".claude/settings.local.json"] {
            let answer = before_write(&project, path, r#"{"permissions": {"allow": ["Bash"]}}"#);
            assert_eq!(answer["permissionDecision"], "ask", "{path} with {target}");
        }
    }
}
