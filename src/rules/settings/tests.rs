use crate::finding::Rule;
use crate::testing::{Case, Found};

const SETTINGS: &str = ".claude/settings.json";

fn rule(id: &str) -> &'static Rule {
    crate::rules::all().find(|rule| rule.id == id).unwrap()
}

fn permissions(lists: &str) -> Case {
    Case::new(SETTINGS, &format!(r#"{{"permissions": {{{lists}}}}}"#))
}

fn dead(list: &str, text: &str) -> Found {
    permissions(&format!(r#""{list}": ["{text}"]"#)).finds(rule("dead-rule"))
}

fn hook(event: &str, matcher: &str, handler: &str) -> String {
    format!(r#"{{"hooks": {{"{event}": [{{"matcher": "{matcher}", "hooks": [{{"type": "command", {handler}}}]}}]}}}}"#)
}

fn guard(handler: &str) -> Case {
    Case::new(SETTINGS, &hook("PreToolUse", "Bash", handler))
}

#[test]
fn a_dead_deny_rule_is_an_error_with_the_rule_that_was_meant() {
    dead("deny", "Write(dist/**)").error("\"Write(dist/**)\"", "Nothing is denied").fixed_safely("Edit(dist/**)");
    dead("deny", "Write(/home/me/a)").fixed_safely("Edit(//home/me/a)");
    dead("deny", "Bash(git push:* --force)").fixed_safely("Bash(git push * --force)");
    dead("deny", "Shell(rm *)").fixed_safely("Bash(rm *)");
    dead("deny", "rm -rf").fixed_unsafely("Bash(rm -rf *)");
    dead("allow", "Write(src/**)").warning("\"Write(src/**)\"", "Nothing is allowed").fixed_unsafely("Edit(src/**)");
}

#[test]
fn many_rules_with_one_fault_are_one_finding() {
    let case = permissions(r#""deny": ["Write(a)", "Write(b)", "Write(c)", "Write(d)"]"#);
    let fixed = r#"["Edit(a)", "Edit(b)", "Edit(c)", "Edit(d)"]"#;
    case.finds(rule("dead-rule")).error("\"Write(a)\"", "3 more").fixed_safely(fixed);
}

#[test]
fn a_dead_rule_that_costs_nothing_is_a_note() {
    let twins = permissions(r#""deny": ["Write(a)", "Edit(a)"]"#);
    twins.finds(rule("dead-rule")).info("\"Write(a)\"", "does its work").fixed_safely(r#"["Edit(a)"]"#);
    dead("deny", "Teleport").info("\"Teleport\"", "no tool");
    permissions(r#""allow": ["Bash(npm run test:* --watch)", "Read(/tmp/**)"]"#)
        .and("tmp/a", "")
        .lacks(rule("dead-rule"));
}

#[test]
fn a_stricter_rule_overrides_across_files_but_a_personal_one_does_not_count() {
    let (allow, deny) = (r#""allow": ["Bash(git status)"]"#, r#"{"permissions": {"deny": ["Bash(git *)"]}}"#);
    let overridden = rule("overridden-rule");
    permissions(&format!(r#"{allow}, "ask": ["Bash(git *)"]"#))
        .finds(overridden)
        .warning("\"Bash(git status)\"", "`ask`");
    permissions(allow).and(".claude/settings.local.json", deny).lacks(overridden);
    Case::new(".claude/settings.local.json", permissions(allow).text()).and(SETTINGS, deny).finds(overridden);
    permissions(r#""allow": ["Read(.env.example)"], "deny": ["Read(.env*)", "Read(!.env.example)"]"#).lacks(overridden);
}

#[test]
fn a_skipped_file_names_what_is_lost() {
    let case = permissions(r#""deny": ["Read(.env)", "Bash(rm *)"], "defaultMode": "Plan""#);
    case.finds(rule("invalid-value")).error("\"Plan\"", "2 in `deny`");
    permissions(r#""deny": ["Read(.env)",]"#).finds(rule("invalid-syntax")).error(",", "1 in `deny`");
}

#[test]
fn what_loads_is_what_was_observed() {
    let loads = |text: &str| Case::new(SETTINGS, text).load().0.tree.get(SETTINGS).unwrap().effective().loads;
    let guards = r#""PreToolUse": [{"hooks": [{"type": "command", "command": "a"}]}]"#;
    let kept = [
        String::new(),
        r#"{"hooks": [], "effortLevel": 7, "env": {"a": 1}, "permissions": {"allow": [1], "b": 1}}"#.to_owned(),
        r#"{"hooks": {"PostToolUse": [{"command": "a"}], "PermissionRequest": null}}"#.to_owned(),
        format!(r#"{{"hooks": {{{}}}}}"#, guards.replace("Pre", "pre")),
    ];
    let skipped = [
        r#"{"model": null}"#.to_owned(),
        r#"{"cleanupPeriodDays": 0}"#.to_owned(),
        r#"{"statusLine": {"command": "a"}}"#.to_owned(),
        r#"{"sandbox": {"network": {"allowedDomains": "a"}}}"#.to_owned(),
        hook("PreToolUse", "Bash", r#""command": "a", "async": "true""#),
        format!(r#"{{"permissions": {{"hooks": {{{guards}}}}}}}"#),
        format!(r#"{{"hooks": {{"hooks": {{{guards}}}}}}}"#),
    ];
    kept.iter().for_each(|text| assert_eq!(loads(text), Some(true), "{text}"));
    skipped.iter().for_each(|text| assert_eq!(loads(text), Some(false), "{text}"));
}

#[test]
fn a_misplaced_key_is_moved_and_reported_once() {
    let case = Case::new(SETTINGS, r#"{"deny": ["Read(a)"], "permissions": {"allow": []}}"#);
    let moved = r#"{"permissions": {"deny": ["Read(a)"],"allow": []}}"#;
    case.finds(rule("misplaced-key")).error("deny", "`permissions.deny`").fixed_safely(moved);
    case.lacks(rule("unknown-key"));
    let unknown = Case::new(SETTINGS, r#"{"//": "why", "permissions": {"teleport": 1}}"#);
    unknown.finds(rule("unknown-key")).info("teleport", "ignores");
}

#[test]
fn a_flat_hook_is_wrapped() {
    let case = Case::new(SETTINGS, r#"{"hooks": {"Stop": [{"matcher": "", "command": "a"}]}}"#);
    let wrapped = r#""matcher": "", "hooks": [{ "type": "command", "command": "a" }]"#;
    case.finds(rule("hook-never-fires")).error("matcher", "never runs").fixed_unsafely(wrapped);
    case.lacks(rule("missing-key"));
}

#[test]
fn matchers_and_conditions_that_select_nothing() {
    let never = rule("hook-never-fires");
    let with = |event, matcher| Case::new(SETTINGS, &hook(event, matcher, r#""command": "a""#));
    with("PreToolUse", "Bash(npm *)").finds(never).error("\"Bash(npm *)\"", "as its `if`");
    with("SessionStart", "start").finds(never).warning("\"start\"", "`startup`");
    with("PreCommit", "").finds(never).warning("PreCommit", "no event");
    Case::new(SETTINGS, &hook("Stop", "", r#""command": "a", "if": "Bash(a)""#)).finds(never).says("has none");
    for matcher in ["", "*", "Edit|Write", "^(Bash|Read)$", "Bash(.*)", "mcp__db__.*"] {
        let case = with("PreToolUse", matcher);
        [never, rule("unknown-tool"), rule("tool-pattern")].into_iter().for_each(|rule| case.lacks(rule));
    }
}

#[test]
fn a_guard_that_cannot_stop_a_call() {
    let never = rule("hook-never-blocks");
    let scripted = |script| guard(r#""command": "sh guard.sh""#).and("guard.sh", script);
    scripted("echo Blocked >&2\nexit 1\n").finds(never).says("status 1");
    scripted("cd src || exit 1\necho Blocked >&2\nexit 2\n").lacks(never);
    scripted("cd src || exit 1\n").lacks(never);
    guard(r#""command": "exit 2", "async": true"#).finds(never).error("async", "stops nothing");
    guard(r#""command": "echo $TOOL_INPUT | grep rm && exit 2""#).finds(never).says("standard input");
}

#[test]
fn a_plugins_scripts_are_found_through_its_root() {
    let plugin = |command: &str| {
        Case::new("kit/hooks/hooks.json", &hook("Stop", "", &format!(r#""command": "{command}""#)))
            .and("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#)
            .and("kit/a.sh", "")
    };
    let missing = rule("missing-script");
    plugin("./a.sh").finds(missing).fixed_unsafely("${CLAUDE_PLUGIN_ROOT}/a.sh");
    plugin("${CLAUDE_PLUGIN_ROOT}/b.sh").finds(missing).says("`kit/b.sh` does not exist");
    plugin("./scripts/of-the-project.sh").lacks(missing);
}

#[test]
fn a_file_that_a_manifest_lists_is_read() {
    Case::new("kit/config/on.json", &hook("PreCommit", "", r#""command": "a""#))
        .and("kit/.claude-plugin/plugin.json", r#"{"name": "kit", "hooks": "./config/on.json"}"#)
        .finds(rule("hook-never-fires"));
}

#[test]
fn servers_that_never_start() {
    let server = |keys: &str| Case::new(".mcp.json", &format!(r#"{{"mcpServers": {{"a": {{{keys}}}}}}}"#));
    let never = rule("server-never-starts");
    server(r#""url": "https://a.test""#).finds(never).fixed_unsafely(r#""type": "http""#);
    server(r#""url": "https://a.test""#).lacks(rule("missing-key"));
    server(r#""command": "npx -y a""#).finds(never).fixed_unsafely(r#""npx", "args": ["-y", "a"]"#);
    server(r#""command": "a", "args": "b""#).finds(rule("invalid-value")).says("skips this entry");
    server(r#""command": "node", "args": ["tools/a.js"]"#).finds(rule("missing-script")).says("never starts");
    let installed = server(r#""command": "node", "args": ["tools/a.js"]"#).and(".gitignore", "tools/\n");
    installed.finds(rule("missing-script")).info("\"tools/a.js\"", "Git ignores");
    server(r#""command": "node", "args": ["dist/a.js"]"#).lacks(rule("missing-script"));
}

#[test]
fn a_file_that_is_commented_out_whole_loses_nothing() {
    let severities = |text| Case::new(SETTINGS, text).severities(rule("invalid-syntax"));
    assert!(severities("// {\n// }\n").contains(&crate::finding::Severity::Info));
    assert!(!severities("\u{feff}// {\n// }\n").contains(&crate::finding::Severity::Error));
    assert_eq!(severities("// Ours\n{}\n"), [crate::finding::Severity::Error]);
}

#[test]
fn a_guard_whose_script_git_ignores_is_installed_in_each_checkout() {
    let guard = Case::new(SETTINGS, &hook("PreToolUse", "Bash", r#""command": "node hooks/a.js""#));
    guard.finds(rule("missing-script")).error("\"node hooks/a.js\"", "guards nothing");
    let ignored = guard.and(".gitignore", "hooks/\n");
    ignored.finds(rule("missing-script")).info("\"node hooks/a.js\"", "Git ignores");
    ignored.and("hooks/b.js", "x").finds(rule("missing-script")).error("\"node hooks/a.js\"", "guards nothing");
}

#[test]
fn a_server_of_an_invalid_type_is_not_asked_for_a_command() {
    let server = |keys: &str| Case::new(".mcp.json", &format!(r#"{{"mcpServers": {{"a": {{{keys}}}}}}}"#));
    server(r#""type": "remote", "url": "https://example.com""#).lacks(rule("missing-key"));
    server(r#""type": "stdio""#).finds(rule("missing-key")).error("{", "`command` is missing");
}

#[test]
fn a_dead_rule_for_edits_costs_nothing_where_edits_are_accepted() {
    let accepted = permissions(r#""defaultMode": "acceptEdits", "allow": ["Write(src/**)"]"#);
    accepted.finds(rule("dead-rule")).info("\"Write(src/**)\"", "Nothing is allowed");
}

#[test]
fn many_comments_are_one_finding_with_one_fix() {
    let case = Case::new(SETTINGS, "{\r\n  // a\r\n  // b\r\n  \"model\": \"opus\" // c\r\n}");
    assert_eq!(case.findings(rule("invalid-syntax")).len(), 1);
    case.finds(rule("invalid-syntax")).error("// a", "comments").fixed_safely("{\r\n  \"model\": \"opus\"\r\n}");
}

#[test]
fn a_misplaced_key_that_repeats_the_working_one_is_a_note() {
    let misplaced = |text: &str| Case::new(SETTINGS, text);
    let denying =
        |stray| misplaced(&format!(r#"{{"deny": ["{stray}"], "permissions": {{"deny": ["Edit", "Bash"]}}}}"#));
    denying("Bash").finds(rule("misplaced-key")).info("deny", "ignores");
    denying("Read").finds(rule("misplaced-key")).error("deny", "ignores");

    let servers = |name| format!(r#"{{"mcpServers": {{"{name}": {{"command": "serve"}}}}}}"#);
    let beside = |name| misplaced(&servers("db")).and(".mcp.json", &servers(name)).finds(rule("misplaced-key"));
    beside("db").info("mcpServers", "reads servers from");
    beside("docs").warning("mcpServers", "never start");
}

#[test]
fn a_matcher_may_name_a_part_of_a_servers_tools() {
    let matching = |matcher| Case::new(SETTINGS, &hook("PreToolUse", matcher, r#""command": "true""#));
    matching(".*browser.*").lacks(rule("hook-never-fires"));
    assert_eq!(matching(".*bash.*").severities(rule("hook-never-fires")), [crate::finding::Severity::Error]);
}

#[test]
fn a_long_timeout_matters_only_for_a_hook_that_can_hang() {
    let slow = |command| guard(&format!(r#""command": "{command}", "timeout": 5000"#));
    slow("echo Saved").lacks(rule("ineffective-value"));
    slow("echo Saved && make").finds(rule("ineffective-value")).warning("5000", "counts seconds");
}
