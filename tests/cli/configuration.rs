use crate::common::{Project, agent};

const A: &str = ".claude/agents/a.md";

/// Every setting of format version 1. It has to keep working as it stands.
const VERSION_1: &str = r#"version: 1
exclude: ["old/**"]
profiles: {"bots/*.md": claude-agent}
rules: {sudo: off, misspelt-key: warning}
extra_keys: [tool]
extra_tools: [Deploy]
runtimes: [claude]
suppressions:
  - rule: rm-rf
    paths: [AGENTS.md]
    reason: The folder is scratch space.
    expires: 2999-01-01
fail_under: 90
max_drop: 0
fail_on_new_errors: true
"#;

#[test]
fn every_setting_of_version_1_applies() {
    let keys = agent("a", "tool: x\ntools: Deploy\nTools: Read");
    let files =
        [("AGENTS.md", "Run rm -rf .git.\nRun sudo chown -R me /etc.\n"), ("old/agent.md", ""), ("bots/a.md", &keys)];
    for saved in [VERSION_1.to_owned(), format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))] {
        let project = Project::new(&files);
        project.write(".agentmd.yaml", saved);
        assert_eq!(project.problems(&[]), ["warning misspelt-key bots/a.md:6"]);
        assert_eq!(project.json(&["check"])["suppressed"][0]["reason"], "The folder is scratch space.");
        assert!(project.run(&["check"]).stdout.contains("rm-rf: The folder is scratch space. (until 2999-01-01)"));
    }
}

const RULES_OF_VERSION_1: &str = "misspelt-key unknown-key ignored-restriction unsupported-key invalid-value \
    missing-key duplicate-key missing-frontmatter misplaced-fence byte-order-mark invalid-yaml repaired-value \
    truncated-value limit-exceeded unknown-tool tool-pattern tool-wildcard implied-tools unknown-model unapproved-mcp \
    overridden-permission never-applies always-applies ineffective-key portability curl-pipe-shell wget-pipe-shell \
    powershell-download-exec rm-rf sudo chmod-777 git-clean-force git-reset-hard git-push-force docker-system-prune \
    kubectl-delete-namespace prompt-injection-override false-success-report broad-environment-upload \
    deletion-approval-bypass openai-key github-token aws-access-key private-key unread-file missing-h1 \
    read-only-claim template-slot duplicate-name missing-reference unmatched-globs size-limit broken-import \
    shadowed-instructions dead-path contradiction context-large empty-instructions duplication no-agents-md no-config \
    context-too-large high-duplication permission-widened instruction-file-removed directive-polarity-flip \
    prohibition-removed not-utf8 not-instructions unsafe-source stale-suppression";

const PROFILES_OF_VERSION_1: &str = "agent-md agent-skill antigravity-agent antigravity-rule antigravity-skill \
    antigravity-workflow claude-agent claude-plugin-agent claude-skill claude-command claude-rule cline-rule \
    codex-skill copilot-agent copilot-instructions copilot-prompt copilot-skill cursor-agent cursor-rule gemini-agent \
    gemini-skill kiro-steering opencode-agent opencode-command opencode-skill windsurf-rule instructions";

#[test]
fn every_spelling_that_version_1_accepted_still_opens() {
    let rules: Vec<String> = RULES_OF_VERSION_1.split(' ').map(|id| format!("{id}: off")).collect();
    let profiles: Vec<String> = PROFILES_OF_VERSION_1.split(' ').map(|id| format!("{id}/*.md: {id}")).collect();
    for config in [
        &format!("rules: {{{}}}", rules.join(", ")),
        &format!("profiles: {{{}}}", profiles.join(", ")),
        "",
        "# Only a comment",
        "~",
        "{}",
        "---\nversion: '1'\n...\n",
        "exclude:\nprofiles:\nrules: ~\nextra_keys: null\nsuppressions:\nfail_under:\nfail_on_new_errors:",
        "exclude: []\nprofiles: {}\nrules: {}\nruntimes: []\nsuppressions: []",
        "exclude: [2024, true, null]\nextra_keys: [1, '']\nextra_tools:\n-\n- ~",
        "runtimes: [claude-code, Claude Code, gemini-cli, github-copilot, copilot-cli, OpenCode]",
        "runtimes: [antigravity, claude, cline, codex, copilot, cursor, gemini, kiro, opencode, windsurf]",
        "fail_under: +0x10\nmax_drop: 4294967295\nfail_on_new_errors: FALSE",
        "fail_under: !!int 0b11\nmax_drop: 0o17",
        "rules: {'sudo': \"off\"}",
        "exclude: &old [old]\nsuppressions:\n- {rule: sudo, reason: 12, paths: *old, expires: '2031-03-31'}",
        "suppressions:\n- rule: sudo\n  reason: null\n  paths:\n  expires:",
        "suppressions:\n- rule: sudo\n  reason: >\n    Two\n    lines",
    ] {
        let run = Project::new(&[(".agentmd.yaml", config), ("AGENTS.md", "Text")]).run(&["check"]);
        assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{config}");
    }
}

#[test]
fn every_mistake_is_listed_with_its_line() {
    let config = "version: 1\nrules:\n  sudo: loud\nmax_drop: some\n";
    let run = Project::new(&[(".agentmd.yaml", config)]).run(&["check"]);
    let expected = [
        "error: .agentmd.yaml:3: unknown severity `loud`; expected one of `error`, `warning`, `info` or `off`",
        "error: .agentmd.yaml:4: `max_drop` has to be a whole number of 0 or more, but it is `some`",
    ];
    assert_eq!(run.stderr.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn the_schema_has_every_key_and_rule() {
    let schema: serde_json::Value = serde_json::from_str(&Project::new(&[]).run(&["schema"]).stdout).unwrap();
    let properties = &schema["properties"];
    assert_eq!(properties["policy"]["items"]["required"], serde_json::json!(["call", "at_most"]));
    assert_eq!(properties["fail_under"]["maximum"], 100);
    assert!(properties["rules"]["propertyNames"]["enum"].as_array().unwrap().contains(&"rm-rf".into()));
}

#[test]
fn a_mistake_is_status_2_with_a_suggestion() {
    for (config, words) in [
        ("version: 1\nexcludes: []", ".agentmd.yaml:2: unknown key `excludes`; did you mean `exclude`?"),
        ("version: 2", "needs a newer agentmd"),
        ("rules: {misspelled-key: off}", "unknown rule"),
        ("rules: {sudo: loud}", "expected one of"),
        ("suppressions: [{rule: sudo}]", "reason"),
        ("suppressions: [{rule: sudo, reason: r, expires: soon}]", "has to be a date"),
        ("suppressions: [{rule: sudo, reason: r, path: [a]}]", "did you mean `paths`?"),
        (&format!("exclude: {}", "[".repeat(50_000)), "levels deep"),
    ] {
        let run = Project::new(&[(".agentmd.yaml", config), ("AGENTS.md", "Text")]).run(&["check"]);
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains(words), "{}", run.stderr);
    }
}

#[test]
fn unused_and_expired_suppressions_are_reported() {
    let config = "suppressions:\n- {rule: sudo, reason: r}\n- {rule: misspelt-key, reason: r, expires: 2020-01-01}\n";
    let project = Project::new(&[(".agentmd.yaml", config), (A, &agent("a", "tool: Read"))]);
    let expected = [
        "error misspelt-key .claude/agents/a.md:4",
        "warning stale-suppression .agentmd.yaml:2",
        "warning stale-suppression .agentmd.yaml:3",
    ];
    assert_eq!(project.problems(&[]), expected);
}

#[test]
fn agentconfigscores_files_are_honoured() {
    let policy = |expires: &str| {
        format!(
            r#"{{"version": 1, "policy": {{"fail_under": 100}}, "suppressions": [{{"rule": "rm-rf", "reason": "r", "expires": "{expires}", "paths": ["*.md"]}}]}}"#
        )
    };
    let project = Project::new(&[
        ("a/AGENTS.md", "Run rm -rf .git.\nRun sudo chown -R me /etc.\n"),
        ("old/x/CLAUDE.md", ""),
        (".agentconfigscoreignore", "# Old\nold/**\n"),
    ]);
    project.write(".agentconfigscore.json", policy("2999-01-01"));
    assert_eq!(project.problems(&[]), ["warning sudo a/AGENTS.md:2"]);
    assert_eq!(project.run(&["score"]).status, 1);
    project.write(".agentconfigscore.json", policy("2020-01-01"));
    assert_eq!(project.run(&["score"]).status, 2);
}
