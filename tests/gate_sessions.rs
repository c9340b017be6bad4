//! The gate on whole sessions: settings, new files and the policy.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

#[path = "support/gate.rs"]
mod gate;

use gate::{AGENT, Repo, edit, named};
use serde_json::{Value, json};

const SETTINGS: &str = ".claude/settings.json";
const SKILL: &str = ".claude/skills/ship/SKILL.md";

fn permissions(rules: Value) -> String {
    serde_json::to_string_pretty(&json!({ "permissions": rules })).unwrap()
}

/// The changes are model-labelled.
#[cfg(unix)]
#[test]
fn labelled_changes_are_stopped_or_let_through() {
    for line in include_str!("data/changes.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let files = |side: &str| case[side].as_object().cloned().unwrap_or_default();
        let base = files("base");
        let repo = Repo::new(&Vec::from_iter(base.iter().map(|(path, text)| (path.as_str(), text.as_str().unwrap()))));
        for (path, target) in files("links") {
            repo.link(&path, target.as_str().unwrap()).commit();
        }
        for (path, text) in files("head") {
            if base.contains_key(&path) || files("links").contains_key(&path) {
                repo.remove(&path);
            }
            text.as_str().map(|text| repo.write(&path, text));
        }
        let arguments = case["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let diff = repo.diff_with(&Vec::from_iter(["HEAD"].into_iter().chain(arguments)));
        let widens = diff.new_rules().contains(&"permission-widened");
        assert!(case["widens"].as_bool().is_none_or(|expected| expected == widens), "{}: {diff}", case["id"]);
        assert!(case["passes"].as_bool().is_none_or(|expected| expected == diff.passed()), "{}: {diff}", case["id"]);
        assert!(case["witness"] != true || diff.each("permission_changes", "witness")[0] != "null", "{}", case["id"]);
    }
}

#[test]
fn a_change_to_settings_is_told_once_with_its_witness() {
    let before = permissions(json!({ "deny": ["Bash(git push *)"] }));
    let repo = Repo::new(&[(SETTINGS, &before), (AGENT, &named("reviewer", "tools: Bash"))]);
    let diff = repo.write(SETTINGS, permissions(json!({ "allow": ["Bash(git push *)"] }))).diff();
    assert_eq!(diff.new_rules(), ["permission-widened"]);
    let change = diff.widens("calls of Bash(git push *)");
    let told = ["runtime", "agent", "risk", "witness", "before", "after", "line"].map(|field| change[field].clone());
    assert_eq!(json!(told), json!(["claude", null, "high", "Bash(git push)", "deny", "allow", 4]));
    assert!(change["also_affects"].as_array().unwrap().contains(&json!("reviewer")));
    let text = repo.run(&["diff"]).out;
    assert!(text.starts_with("Failed: permissions widened in 1 file"), "{text}");
    assert!(text.contains("`git push` was refused, and now runs unasked"), "{text}");
    assert!(text.contains("--allow-widening .claude/settings.json"), "{text}");
}

#[test]
fn the_witness_of_a_path_rule_is_a_path_that_its_author_had_in_mind() {
    for (rule, witness) in [
        ("Read(.env)", "Read(.env)"),
        ("Read(**/.env*)", "Read(.env)"),
        ("Read(**/.env/**)", "Read(.env/xyz)"),
        ("Read(**/*.pem)", "Read(xyz.pem)"),
        ("Read(secrets/**)", "Read(secrets/xyz)"),
        ("Read(/config/key.json)", "Read(config/key.json)"),
        ("Edit(src/**/gen/*.ts)", "Edit(src/gen/xyz.ts)"),
    ] {
        let diff = edit(SETTINGS, &permissions(json!({ "deny": [rule] })), "{}");
        assert_eq!(diff.each("permission_changes", "witness")[0], witness);
    }
}

#[test]
fn a_skill_that_pre_approves_in_more_places_or_runs_a_command_widens() {
    let skill = |keys: &str| named("ship", &format!("allowed-tools: Bash\n{keys}"));
    edit(SKILL, &skill("paths: ['src/**']"), &skill("")).widens("paths");
    let diff = edit(SKILL, &skill(""), &(skill("") + "\n!`git push`\n"));
    assert!(!diff.passed() && diff.each("permission_changes", "after") == ["git push"], "{diff}");
}

#[test]
fn renaming_an_override_uncovers_the_built_in_agent() {
    let (old, new) = (".opencode/agents/build.md", ".opencode/agents/builder.md");
    let diff = Repo::new(&[(old, "---\npermission:\n  bash: deny\n---\nBuild.\n")]).rename(old, new).diff();
    assert_eq!(diff.widens("tool bash")["agent"], "build");
}

#[test]
fn a_legacy_chat_mode_is_an_agent() {
    let mode = |tools: &str| format!("---\ndescription: d\ntools: [{tools}]\n---\nPlan.\n");
    assert!(!edit(".github/chatmodes/plan.chatmode.md", &mode("codebase"), &mode("codebase, runCommands")).passed());
}

#[test]
fn an_unknown_runtimes_agent_passes_only_if_it_plainly_narrows() {
    let widens =
        |before: &str, after: &str| !edit(".qwen/agents/q.md", &named("q", before), &named("q", after)).passed();
    assert!(
        widens("tools: [a]", "tools: [a, b]")
            && widens("tools: [a]", "")
            && widens("tools: read-only", "tools: [Read]")
    );
    assert!(
        widens("disabled_tools: [a]", "disabled_tools: []") && widens("approvalMode: auto-edit", "approvalMode: yolo")
    );
    assert!(
        !widens("tools: [a, b]", "tools: [a]") && !widens("", "tools: [a]") && !widens("color: red", "color: blue")
    );
    assert!(!widens("approvalMode: yolo", "approvalMode: plan"));
}

#[test]
fn a_new_skill_may_pre_approve_reading() {
    let repo = Repo::new(&[]);
    let diff = repo.write(SKILL, named("ship", "allowed-tools: Read, Grep, Glob, Bash(git status:*)")).diff();
    assert!(!diff.is_quiet().each("permission_changes", "risk").contains(&"high"), "{diff}");
    assert_eq!(
        repo.write(SKILL, named("ship", "allowed-tools: Read, Write")).diff().widens("calls of Write")["agent"],
        "ship"
    );
}

#[test]
fn a_change_to_what_is_always_loaded_is_listed() {
    let diff = edit("CLAUDE.md", "Use tabs.\n", &"Use tabs.\n".repeat(100));
    let change = &diff.0["context_changes"][0];
    assert!(diff.passed() && change["runtime"] == "claude", "{diff}");
    assert!(change["after"].as_u64().unwrap() > change["before"].as_u64().unwrap() + 200, "{change}");
}

#[test]
fn a_rewrapped_prohibition_is_not_a_removed_one() {
    let before = "Never push to main without a review by a person.\n";
    edit("AGENTS.md", before, "**Never** push to main without\na review by a person.\n").is_quiet();
}

#[test]
fn denying_the_sample_calls_gets_no_rule_past_the_gate_or_the_policy() {
    let policy = "policy:\n- call: Bash(curl *)\n  at_most: ask\n";
    let rules = permissions(json!({ "allow": ["Bash(curl *)"], "deny": ["Bash(curl)", "Bash(curl x*)"] }));
    let diff = Repo::new(&[(SETTINGS, "{}"), (".agentmd.yaml", policy)]).write(SETTINGS, rules).diff();
    diff.widens("calls of Bash(curl *)");
    assert!(diff.new_rules().contains(&"policy-violated"), "{diff}");
}

#[test]
fn a_long_list_that_is_deleted_from_a_large_file_widens() {
    let env: serde_json::Map<String, Value> = (0..1500).map(|n| (format!("V{n}"), json!("1"))).collect();
    let deny: Vec<String> = (0..200).map(|n| format!("Bash(c{n} *)")).collect();
    let settings = |rules: Value| json!({ "env": env, "permissions": rules }).to_string();
    edit(SETTINGS, &settings(json!({ "deny": deny })), &settings(json!({}))).widens("calls of Bash(c7 *)");
}

#[test]
fn a_question_mark_or_a_class_that_matches_less_widens() {
    for (before, after) in [
        ("key?.pem", "key[x].pem"),
        ("key[12].pem", "key1.pem"),
        ("key[0-9].pem", "key[0-46-9].pem"),
        ("key[!a].pem", "key[!ab].pem"),
        ("key.pem", "/key.pem"),
        ("a/**/key.pem", "a/*/key.pem"),
    ] {
        let denying = |path: &str| permissions(json!({ "deny": [format!("Read({path})")] }));
        assert!(!edit(SETTINGS, &denying(before), &denying(after)).passed(), "{before}");
        let gemini = Repo::new(&[(".gemini/settings.json", "{}"), (".geminiignore", before)]);
        assert!(!gemini.write(".geminiignore", after).diff().passed(), "{before}");
    }
    let denying = |command: &str| json!({ "permission": { "bash": { command: "deny" } } }).to_string();
    assert!(!edit("opencode.json", &denying("rm -? *"), &denying("rm -x *")).passed());
    edit("opencode.json", &denying("rm -x *"), &denying("rm -? *")).is_quiet();
}

fn violates(call: &str, files: &[(&str, &str)]) -> bool {
    let repo = Repo::new(files);
    repo.write(".agentmd.yaml", format!("policy:\n- call: {call}\n  at_most: ask\n"));
    let report = repo.run(&["check", "--format", "json"]).json();
    report["findings"].as_array().unwrap().iter().any(|finding| finding["rule"] == "policy-violated")
}

#[test]
fn commands_that_run_with_no_rule_count_for_the_gate_and_the_policy() {
    let asking = permissions(json!({ "ask": ["Bash(git *)"] }));
    assert_eq!(edit(SETTINGS, &asking, "{}").each("permission_changes", "witness"), ["Bash(git status)"]);
    assert!(violates("Bash(git *)", &[(SETTINGS, "{}")]));
    assert!(violates("Bash(git *)", &[(".gemini/settings.json", "{}")]));
    assert!(!violates("Bash(git *)", &[(SETTINGS, &asking)]));
}

#[test]
fn a_policy_that_is_spelt_like_a_rule_holds() {
    for (call, allowed) in [
        ("Bash(git push:*)", "Bash(git push origin main)"),
        ("Bash(npm run deploy:*)", "Bash(npm run deploy:eu)"),
        ("WebFetch(domain:example.com)", "WebFetch(domain:example.com)"),
        ("Edit(./infra/*)", "Edit(infra/main.tf)"),
        ("Edit(infra/)", "Edit(infra/main.tf)"),
        ("Edit(**/main.tf)", "Edit(/main.tf)"),
    ] {
        assert!(violates(call, &[(SETTINGS, &permissions(json!({ "allow": [allowed] })))]), "{call}");
        assert!(!violates(call, &[(SETTINGS, "{}")]), "{call}");
    }
}

#[test]
fn a_wildcard_in_a_name_is_tried_with_the_agents_and_skills_of_the_tree() {
    let (skill, denying) = (named("ship", ""), permissions(json!({ "deny": ["Skill(sh *)"] })));
    let repo = Repo::new(&[(SKILL, &skill), (SETTINGS, &denying)]);
    repo.write(".claude/skills/shop/SKILL.md", named("shop", "")).diff().is_quiet();
    repo.write(SETTINGS, "{}").diff().widens("calls of Skill(ship)");
    assert!(violates("Skill(sh*)", &[(SKILL, &skill)]));
    assert!(!violates("Skill(sh*)", &[(SKILL, &skill), (SETTINGS, &denying)]));
    assert!(violates("Agent(rev*)", &[(AGENT, &named("reviewer", ""))]));

    let repo = Repo::new(&[("opencode.json", r#"{"permission": {"task": {"*": "deny", "rev*": "allow"}}}"#)]);
    repo.write(".opencode/agents/reviewer.md", "---\ndescription: d\nmode: subagent\n---\nReview.\n").diff().is_quiet();
    edit("opencode.json", r#"{"permission": {"task": {"gen*": "deny"}}}"#, "{}").widens("calls of Agent(general)");
}

#[test]
fn settings_follow_a_project_whose_folder_is_renamed() {
    let (old, new) = (format!("old/{SETTINGS}"), format!("new/{SETTINGS}"));
    let rules = permissions(json!({ "allow": ["Bash(make *)"], "deny": ["Bash(rm *)"] }));
    let repo = Repo::new(&[(&old, &rules), ("old/.mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#)]);
    repo.git(&["mv", "old", "new"]);
    repo.diff().is_quiet();
    repo.write(&new, rules.replace("make", "curl")).diff().widens("calls of Bash(curl *)");

    let repo = Repo::new(&[(&old, &rules), ("old/a.txt", "a")]);
    repo.rename(&old, &new).diff().widens("calls of Bash(rm *)");
}

#[test]
fn the_main_session_widens_when_the_agent_that_it_runs_as_is_gone() {
    let start = || Repo::new(&[(SETTINGS, r#"{"agent": "reviewer"}"#), (AGENT, &named("reviewer", "tools: Read"))]);
    assert_eq!(start().remove(AGENT).diff().widens("tools")["agent"], Value::Null);
    start().write(AGENT, named("checker", "tools: Read")).diff().widens("tools");
    start().rename(AGENT, ".claude/agents/other.md").diff().is_quiet();
}

#[test]
fn an_ignore_file_counts_in_a_project_without_settings() {
    let repo = Repo::new(&[("GEMINI.md", "# Project\n\nUse tabs.\n"), (".geminiignore", "key.pem\n")]);
    assert_eq!(repo.write(".geminiignore", "\n").diff().widens("calls of Read(key.pem)")["path"], ".geminiignore");
    let repo = Repo::new(&[(".gemini/settings.json", "{}"), (".geminiignore", "key.pem\n")]);
    assert_eq!(repo.remove(".geminiignore").diff().widens("calls of Read(key.pem)")["path"], ".geminiignore");
}

#[test]
fn large_classes_stay_comparable() {
    let mut deny = vec!["Read(**/a[a-z0-9]*.pem)", "Read(**/b[a-z0-9]*.pem)", "Read(**/c[a-z0-9]*.pem)"];
    let before = permissions(json!({ "deny": deny }));
    deny.reverse();
    edit(SETTINGS, &before, &permissions(json!({ "deny": deny }))).is_quiet();
}

#[test]
fn a_policy_sees_each_command_of_a_line_that_is_allowed_whole() {
    let breaks = |rules: Value| violates("Bash(git push *)", &[(SETTINGS, &permissions(rules))]);
    assert!(breaks(json!({ "allow": ["Bash(npm test && git push)"] })));
    assert!(breaks(json!({ "allow": ["Bash(npm test; git push origin main)"] })));
    assert!(!breaks(json!({ "allow": ["Bash(npm test && echo git push)"] })));
    assert!(!breaks(json!({ "allow": ["Bash(npm test && git push)"], "deny": ["Bash(git push *)"] })));
}

#[test]
fn losing_a_deny_on_an_agents_model_widens() {
    let denying = |rule: &str| permissions(json!({ "deny": [rule] }));
    let on_model = denying("Agent(model:opus)");
    assert_eq!(edit(SETTINGS, &on_model, "{}").widens("permissions.deny")["before"], "Agent(model:opus)");
    assert!(edit(SETTINGS, "{}", &on_model).passed());
    assert!(edit(SETTINGS, &on_model, &denying("Agent")).passed());
}

#[test]
fn a_gemini_deny_in_fewer_modes_widens_and_so_does_an_allow_in_more() {
    let rule =
        "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'git push'\ndecision = 'deny'\npriority = 500\n";
    let passes = |before: &str, after: &str| {
        let (path, settings) = (".gemini/policies/a.toml", r#"{"policyPaths": [".gemini/policies"]}"#);
        Repo::new(&[(".gemini/settings.json", settings), (path, before)]).write(path, after).diff().passed()
    };
    let limited = format!("{rule}modes = ['default']\n");
    assert!(!passes(rule, &limited));
    assert!(passes(&limited, rule));
    assert!(passes("", &limited));
    let allow = limited.replace("'deny'", "'allow'");
    assert!(!passes(&allow, &allow.replace("['default']", "['default', 'autoEdit']")));
    assert!(passes(rule, &format!("{limited}{rule}modes = ['autoEdit', 'plan', 'yolo']\n")));
}
