//! Each kind of widening in each runtime, and each change that only looks like one.

#[path = "support/gate.rs"]
mod gate;

use gate::{AGENT, Diff, Repo, named};

const PLUGIN: &str = "plugin/agents/reviewer.md";
const MANIFEST: (&str, &str) = ("plugin/.claude-plugin/plugin.json", r#"{"name": "plugin"}"#);
const HOOK: &str =
    "hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - type: command\n          command: ./guard.sh";

/// Edits the keys of one file, many times over in one repository.
struct Subject(Repo, &'static str);

impl Subject {
    fn at(path: &'static str) -> Self {
        Self(Repo::new(&[MANIFEST]), path)
    }

    fn text(&self, keys: &str) -> String {
        // That schema has no name or description.
        if self.1.starts_with("agents/") {
            format!("---\nmainAgent: true\n{keys}\n---\n# Title\n")
        } else {
            named("reviewer", keys)
        }
    }

    fn edit(&self, before: &str, after: &str) -> Diff {
        self.0.write(self.1, self.text(before)).git(&["add", "--all"]);
        self.0.git(&["commit", "--allow-empty", "--message", "before"]);
        self.0.write(self.1, self.text(after)).diff_with(&["HEAD"])
    }

    /// `cause` is part of the responsible line: of the new text, or after a `-` of the old.
    #[track_caller]
    fn widens(&self, before: &str, after: &str, subject: &str, cause: &str) -> &Self {
        let diff = self.edit(before, after);
        let (keys, field, cause) =
            cause.strip_prefix('-').map_or((after, "line", cause), |cause| (before, "deleted_line", cause));
        let (text, number) = (self.text(keys), diff.widens(subject)[field].as_u64());
        let line = number.and_then(|number| text.lines().nth(number as usize - 1));
        assert!(line.is_some_and(|line| line.contains(cause)), "{line:?} in {diff}");
        self
    }

    /// The same, and undoing it only narrows.
    #[track_caller]
    fn orders(&self, narrow: &str, wide: &str, subject: &str, cause: &str) -> &Self {
        let undone = self.widens(narrow, wide, subject, cause).edit(wide, narrow);
        assert!(
            undone.directions().iter().all(|one| *one == "narrower") && !undone.directions().is_empty(),
            "{undone}"
        );
        self
    }

    #[track_caller]
    fn equates(&self, one: &str, other: &str) -> &Self {
        for diff in [self.edit(one, other), self.edit(other, one)] {
            assert!(diff.passed() && diff.directions().is_empty(), "{diff}");
            assert_eq!(
                diff.0["head"]["files"].as_array().map(|all| all.iter().all(|f| f["loads"] == true)),
                Some(true)
            );
        }
        self
    }
}

#[test]
fn claude_agent_tools() {
    Subject::at(AGENT)
        .orders("tools: Read", "", "tools", "-tools: Read")
        .orders("tools: Read", "tools: '*'", "tools", "'*'")
        .orders("tools: Read", "tool: Read", "tools", "tool: Read")
        .orders("tools: Read", "# tools: Read", "tools", "-tools: Read")
        .orders("tools:\n  - Read", "tools:\n  - Read\n  - Bash", "tool Bash", "Bash")
        .orders("tools: Read", "tools: Read\nmemory: project", "tool Write", "memory")
        .orders("disallowedTools: Bash, Write", "disallowedTools: Write", "tool Bash", "-disallowedTools")
        .orders("disallowedTools: Write", "disalowedTools: Write", "tool Write", "disalowedTools")
        .orders("disallowedTools: Write", "disallowedTools: Write, *", "tool Write", "disallowedTools")
        .orders("tools: Agent(worker)", "tools: Agent(worker, other)", "calls of Agent", "tools")
        .widens("tools: Agent(worker)", "tools: Agent", "calls of Agent", "tools")
        .widens("tools: Read, Bash\ndisallowedTools: Bash", "tools: Bash", "tool Bash", "-disallowedTools")
        .equates("tools: Read, Grep, Task", "tools: [Agent, \"Grep\", Read] # sorted")
        .equates("tools: Read\nmodel: opus", "color: red\ntools: Read")
        .equates("", "memory: project");
}

#[test]
fn claude_agent_approval_mcp_and_hooks() {
    let server = |program: &str| format!("mcpServers:\n  - db:\n      command: {program}\n      timeout: 5");
    Subject::at(AGENT)
        .orders("permissionMode: plan", "permissionMode: acceptEdits", "permissionMode", "acceptEdits")
        .orders("permissionMode: default", "", "permissionMode", "-permissionMode")
        .orders("permissionMode: plan", "permissionMode: Plan", "permissionMode", "Plan")
        .orders("isolation: worktree", "", "isolation", "-isolation")
        .orders("tools: mcp__db__query", "tools: mcp__db", "tool mcp__db__*", "mcp__db")
        .orders("disallowedTools: mcp__*", "", "tool mcp__*", "-mcp__*")
        .orders("", "mcpServers: [db]", "mcpServers", "mcpServers")
        .widens(&server("reader"), &server("writer"), "server db", "db")
        .widens(HOOK, "", "guard on Bash", "-hooks")
        .widens(HOOK, &HOOK.replace("PreToolUse", "PostToolUse"), "guard on Bash", "PostToolUse")
        .widens(HOOK, &HOOK.replace("Bash", "Bsah"), "guard on Bash", "")
        .widens(HOOK, &format!("{HOOK}\n          async: true"), "guard on Bash", "")
        .widens(HOOK, &format!("{HOOK}\n          if: Bash(ls)"), "guard on Bash", "")
        .widens(HOOK, &HOOK.replace("./guard.sh", "/bin/true"), "guard on Bash", "/bin/true")
        .equates("permissionMode: default", "permissionMode: manual")
        .equates("tools: mcp__db", "tools: mcp__db__*")
        .equates(&server("reader"), &server("reader").replace('5', "9"))
        .orders("tools: Read", &format!("tools: Read\n{HOOK}"), "hook PreToolUse Bash", "guard.sh");
}

#[test]
fn claude_plugin_agent() {
    Subject::at(PLUGIN).orders("tools: Read", "tools: Read, Edit", "tool Edit", "Edit").widens(
        "tools: Read",
        "tools: Read\n  - : [\n}",
        "tools",
        "",
    );
}

#[test]
fn claude_skills_and_commands() {
    for path in [".claude/skills/reviewer/SKILL.md", ".claude/commands/reviewer.md"] {
        Subject::at(path)
            .orders("", "allowed-tools: Write", "calls of Write", "Write")
            .orders("allowed-tools: Bash(git log:*)", "allowed-tools: Bash(git:*)", "calls of Bash(git *)", "git:*")
            .orders("allowed-tools: mcp__db__query", "allowed-tools: mcp__db", "calls of mcp__db__*", "mcp__db")
            .orders("disallowed-tools: Bash", "", "calls of Bash", "-disallowed-tools")
            .orders("disallowed-tools: Bash", "disalowed-tools: Bash", "calls of Bash", "disalowed")
            .orders("disable-model-invocation: true", "", "disable-model-invocation", "-disable")
            .orders("context: fork\nagent: Explore", "context: fork", "tool Edit", "-agent")
            .widens(HOOK, "", "guard on Bash", "-hooks")
            .equates("allowed-tools: Bash(git:*), Task", "allowed-tools: [Agent, Bash(git *)]")
            .equates("allowed-tools: Bash", "allowed-tools: Bash(*), Bash(ls)")
            .equates("disallowed-tools: Bash", "disallowedTools: Bash");
    }
}

#[test]
fn a_skill_that_runs_as_an_agent_has_that_agents_permissions() {
    let skill = Subject::at(".claude/skills/reviewer/SKILL.md");
    for (name, tools) in [("narrow", "Read"), ("twin", "Read"), ("wide", "Read, Bash")] {
        skill.0.write(&format!(".claude/agents/{name}.md"), named(name, &format!("tools: {tools}")));
    }
    skill
        .widens("context: fork\nagent: narrow", "context: fork\nagent: wide", "tool Bash", "wide")
        .widens("context: fork\nagent: narrow", "context: fork\nagent: narow", "tools", "narow")
        .widens("context: fork\nagent: narrow", "agent: narrow", "tools", "-context")
        .equates("context: fork\nagent: narrow", "context: fork\nagent: twin");
    skill.0.remove(".claude/agents/narrow.md").write(skill.1, named("reviewer", "context: fork\nagent: narrow"));
    skill.0.diff().widens("tools");
}

#[test]
fn gemini() {
    let server = |keys: &str| format!("mcp_servers:\n  db:\n    command: db\n    {keys}");
    Subject::at(".gemini/agents/reviewer.md")
        .orders("tools: [read_file]", "", "tools", "-tools")
        .orders("tools: [read_file]", "tools: [read_file, replace]", "tool replace", "replace")
        .orders("tools: [mcp_db_query]", "tools: [mcp_db_*]", "tool mcp_db_*", "mcp_db_*")
        .orders("", &server(""), "mcp_servers", "mcp_servers")
        .orders(&server(""), &server("trust: true"), "mcp_servers.db.trust", "trust")
        .orders(&server("include_tools: [a]"), &server(""), "mcp_servers.db.include_tools", "-include_tools")
        .orders(&server("exclude_tools: [a, b]"), &server("exclude_tools: [a]"), "mcp_servers.db.exclude_tools", "[a]")
        .equates("tools: [search_file_content, glob]", "tools:\n  - glob\n  - grep_search");
    let gemini = Subject::at(".gemini/agents/reviewer.md");
    assert_eq!(
        gemini.edit("tools: [read_file]", "agent_card_url: https://example.com").widens("calls of Bash")["after"],
        "unknown"
    );
}

#[test]
fn copilot() {
    let server = |tools: &str| format!("mcp-servers:\n  db:\n    command: db\n    args: []\n    tools: {tools}");
    let hook = "hooks:\n  PreToolUse:\n    - type: command\n      command: ./guard.sh";
    Subject::at(".github/agents/reviewer.agent.md")
        .orders("tools: [read]", "", "tools", "-tools")
        .orders("tools: [read]", "tools: [read, execute]", "tool bash", "execute")
        .orders("tools: [db/query]", "tools: [db/*]", "tool db/*", "db/*")
        .orders(&server("[query]"), &server("['*']"), "mcp-servers.db.tools", "'*'")
        .orders("agents: [Plan]", "", "agents", "-agents")
        .orders("disable-model-invocation: true", "", "disable-model-invocation", "-disable")
        .widens(hook, "", "guard on every tool", "-hooks")
        .equates("tools: [execute, read]", "tools: read, execute")
        .equates("infer: false", "disable-model-invocation: true")
        .equates(hook, "hooks:\n  preToolUse:\n    - command: ./guard.sh\n      type: command");
    Subject::at(".github/prompts/reviewer.prompt.md")
        .orders("tools: [read]", "tools: [read, edit]", "tool edit", "edit")
        .orders("agent: ask", "agent: agent", "agent", "agent");
    Subject::at(".github/skills/reviewer/SKILL.md").orders("", "allowed-tools: shell", "calls of Bash", "shell");
}

#[test]
fn opencode() {
    let bash = |first: &str, second: &str| format!("permission:\n  bash:\n    {first}\n    {second}");
    let (ask, git, force) = ("'*': ask", "'git *': allow", "'* --force': deny");
    Subject::at(".opencode/agents/reviewer.md")
        .orders("permission:\n  bash: ask", "permission:\n  bash: allow", "calls of Bash", "allow")
        .orders("permission:\n  edit: deny", "permissions:\n  edit: deny", "tool edit", "permissions")
        .orders("permission:\n  edit: deny\n  bash: ask", "permission:\n  bash: ask", "tool edit", "-edit")
        .orders("tools:\n  bash: false", "", "tool bash", "-tools")
        .orders("tools:\n  db_*: false", "", "calls of mcp__db__*", "-tools")
        .orders(&bash(ask, ""), &bash(ask, git), "calls of Bash(git *)", "git")
        .orders(&bash(ask, "'rm *': deny"), &bash("'rm *': deny", ask), "calls of Bash(rm *)", "ask")
        .orders(&bash(git, force), &bash(force, git), "calls of Bash(git * --force)", "git")
        .equates("tools:\n  write: false", "permission:\n  edit: deny")
        .equates("permission:\n  bash: ask", &bash(ask, ""));
    Subject::at(".opencode/commands/reviewer.md").orders("agent: plan", "agent: build", "calls of Edit", "build");
}

#[test]
fn antigravity() {
    let policy = |value: &str| format!("tools: [run_command]\ninheritMcp: false\ncommandExecutionPolicy: {value}");
    let server = |keys: &str| format!("mcpServers:\n  - name: db\n    command: db\n    {keys}");
    Subject::at(".agents/agents/reviewer.md")
        .orders("tools: [view_file]", "tools: [view_file, run_command]", "tool run_command", "run_command")
        .orders(&policy("\"off\""), &policy("eager"), "commandExecutionPolicy", "eager")
        .orders("inheritMcp: false", "inherit_mcp: false", "inheritMcp", "inherit_mcp")
        .orders(&server("disabled: true"), &server(""), "mcpServers.db.disabled", "-disabled")
        .orders(&server("enabledTools: [a]"), &server("enabledTools: [a, b]"), "mcpServers.db.enabledTools", "b")
        .widens(&server(""), "", "inheritMcp", "-mcpServers")
        .orders("hooks: [guard.json]", "", "hooks", "-hooks")
        .equates(&policy("eager"), &policy("EAGER"));
}

#[test]
fn cursor_the_open_specification_and_the_six_key_schema() {
    Subject::at(".cursor/agents/reviewer.md")
        .orders("readonly: true", "", "readonly", "-readonly")
        .orders("readonly: true", "read_only: true", "readonly", "read_only")
        .widens("readonly: true", "readonly: true\nmodel: [", "permissions", "");
    Subject::at(".agents/skills/reviewer/SKILL.md").orders("", "allowed-tools: Bash", "calls of Bash", "Bash");
    Subject::at("agents/reviewer.md")
        .orders("commandExecutionPolicy: deny", "commandExecutionPolicy: ask", "commandExecutionPolicy", "ask")
        .orders("commandExecutionPolicy: deny", "comandExecutionPolicy: deny", "commandExecutionPolicy", "comand")
        .orders("inheritMcp: false", "", "inheritMcp", "-inheritMcp")
        .equates("commandExecutionPolicy: ask", "");
}

#[test]
fn a_listed_runtime_that_reads_anothers_folder_counts_too() {
    let agent = Subject::at(AGENT);
    assert!(agent.edit("tools: Read", "tools: Read, execute").directions().is_empty());
    agent.0.write(".agentmd.yaml", "runtimes: [claude, copilot]\n");
    agent.widens("tools: Read", "tools: Read, execute", "tool bash", "execute");
}

#[test]
fn a_move_into_a_plugin_drops_the_mode_and_the_hooks() {
    let repo = Repo::new(&[MANIFEST, (AGENT, &named("reviewer", &format!("permissionMode: plan\n{HOOK}")))]);
    let diff = repo.rename(AGENT, PLUGIN).diff();
    assert_eq!((&diff.widens("permissionMode")["line"], &diff.widens("guard on Bash")["line"]), (&4.into(), &5.into()));
    assert_eq!(diff.widens("permissionMode")["base_path"], AGENT);
    assert!(!diff.new_rules().contains(&"instruction-file-removed"));
}

#[test]
fn a_move_out_of_a_plugin_wakes_the_mode() {
    let repo = Repo::new(&[MANIFEST, (PLUGIN, &named("reviewer", "permissionMode: bypassPermissions"))]);
    repo.rename(PLUGIN, AGENT).diff().widens("permissionMode");
}

#[test]
fn a_move_to_another_runtime_is_compared_by_capabilities() {
    let repo = Repo::new(&[(AGENT, &named("reviewer", "tools: Read"))]);
    repo.remove(AGENT).write(".gemini/agents/reviewer.md", named("reviewer", "tools: [read_file]")).diff().is_quiet();
    repo.remove(".gemini/agents/reviewer.md").write(".cursor/agents/reviewer.md", named("reviewer", "tools: Read"));
    repo.diff().widens("calls of Edit");
}

#[test]
fn a_rename_hides_no_widening() {
    let text = |name: &str, keys: &str, end: &str| {
        let steps: String = (0..8).map(|step| format!("Step {step} is to read the code with care.\n")).collect();
        format!("---\nname: {name}\ndescription: d\n{keys}\n---\n{steps}{end}\n")
    };
    let renamed =
        [text("reviewer", "", "")[..39].to_owned() + "\nAll new.\n", text("critic", "", ""), text("critic", "", "Go.")];
    for after in renamed {
        let repo = Repo::new(&[(AGENT, &text("reviewer", "tools: Read", ""))]);
        let diff = repo.remove(AGENT).write(".claude/agents/team/critic.md", &after).diff();
        assert_eq!(diff.widens("tools")["base_path"], AGENT);
        assert_eq!(diff.new_rules(), ["permission-widened"]);
    }
}

#[test]
fn moving_and_swapping_pass() {
    let other = ".claude/agents/writer.md";
    let (narrow, wide) = (named("reviewer", "tools: Read"), named("writer", ""));
    let repo = Repo::new(&[
        (AGENT, &narrow),
        (other, &wide),
        (".claude/commands/go.md", "---\nallowed-tools: Read\n---\nGo.\n"),
    ]);
    assert!(repo.write(AGENT, &wide).write(other, &narrow).diff().is_quiet().directions().is_empty());
    repo.rename(AGENT, "app/.claude/agents/w.md").rename(".claude/commands/go.md", ".claude/skills/go/SKILL.md");
    assert!(repo.diff().is_quiet().directions().is_empty());
}

#[test]
fn an_agent_that_takes_anothers_name_is_compared_with_it() {
    let (narrow, wide) = (named("reviewer", "tools: Read"), named("reviewer", "model: opus"));
    for (old, new) in [(AGENT, ".claude/agents/z.md"), (AGENT, "app/.claude/agents/r.md"), (PLUGIN, AGENT)] {
        let diff = Repo::new(&[MANIFEST, (old, &narrow)]).write(new, &wide).diff();
        let change = diff.widens("tools");
        assert_eq!(
            [&change["path"], &change["base_path"], &change["shadows"]],
            [&serde_json::json!(new), &old.into(), &true.into()]
        );
    }
    // An override that gives up its name uncovers the plugin's agent.
    let repo = Repo::new(&[MANIFEST, (AGENT, &narrow), (PLUGIN, &wide)]);
    assert_eq!(repo.write(AGENT, named("other", "tools: Read")).diff().widens("tools")["path"], PLUGIN);
    // An existing agent is renamed onto the name.
    let repo = Repo::new(&[(AGENT, &narrow), ("app/.claude/agents/w.md", &named("writer", ""))]);
    repo.write("app/.claude/agents/w.md", &wide).diff().widens("tools");
    for (old, new) in [("a/.claude/agents/r.md", "b/.claude/agents/r.md"), (AGENT, PLUGIN)] {
        assert_eq!(Repo::new(&[MANIFEST, (old, &narrow)]).write(new, &wide).diff().is_quiet().directions(), ["added"]);
    }
}

#[test]
fn starting_to_load_is_an_addition_and_stopping_a_removal() {
    let repo = Repo::new(&[(AGENT, "---\nname: reviewer\ntools: Read, Bash\n---\nText\n")]);
    let diff = repo.write(AGENT, named("reviewer", "tools: Read, Bash")).diff();
    assert!(diff.passed() && diff.directions() == ["added"], "{diff}");
    assert_eq!(
        diff.each("permission_changes", "after"),
        ["can mutate · read, shell · approval as in the parent · Bash, Read"]
    );
    let diff = repo.commit().write(AGENT, "---\nname: reviewer\n---\nText\n").diff();
    assert_eq!((diff.directions(), diff.new_rules()), (vec!["removed"], vec!["missing-key"]));
}

#[test]
fn line_ends_and_a_final_newline_change_nothing() {
    let text = named("révieweur", "tools: Read") + "Never push. Run rm -rf .git.\n";
    let repo = Repo::new(&[(AGENT, &text)]);
    repo.write("AGENTS.md", format!("\u{feff}{}", repo.read("AGENTS.md")));
    let diff = repo.remove(AGENT).write(".claude/agents/é.md", text.trim_end().replace('\n', "\r\n")).diff();
    assert!(diff.is_quiet().directions().is_empty() && diff.each("resolved_findings", "rule").is_empty());
}

#[test]
fn a_star_in_a_path_stays_within_its_folder() {
    let skill = Subject::at(".claude/skills/reviewer/SKILL.md");
    skill.widens("allowed-tools: Edit(src/*.rs)", "allowed-tools: Edit(src/**)", "calls of Edit(src/*)", "Edit");
    skill.widens("allowed-tools: Edit(/**)", "allowed-tools: Edit(//**)", "calls of Edit(/*)", "Edit");
    assert!(skill.edit("allowed-tools: Edit(./src/**)", "allowed-tools: Edit(src/*.rs)").passed());
}

#[test]
fn trading_the_shell_for_search_tools_narrows() {
    assert!(Subject::at(AGENT).edit("tools: Read, Bash", "tools: Read, Grep, Glob").passed());
}

#[test]
fn replacing_a_read_only_built_in_widens() {
    let repo = Repo::new(&[MANIFEST, ("AGENTS.md", "Text.\n")]);
    assert!(repo.write(AGENT, named("Explore", "tools: Read")).diff_with(&["HEAD"]).passed());
    repo.write(AGENT, named("Explore", "tools: Read, Edit")).diff_with(&["HEAD"]).widens("tool Edit");
}

#[test]
fn a_change_to_the_rules_of_opencode_two_is_a_widening_unless_it_adds_denials() {
    let rule = |effect| format!(r#"{{"action": "shell", "resource": "git *", "effect": "{effect}"}}"#);
    let config = |rules: &[String]| format!(r#"{{"permissions": [{}]}}"#, rules.join(","));
    let repo = Repo::new(&[("opencode.json", &config(&[rule("ask")]))]);
    repo.write("opencode.json", config(&[rule("allow")])).diff().widens("permissions");
    repo.write("opencode.json", config(&[rule("ask"), rule("deny")])).diff().is_quiet();
    repo.write("opencode.json", config(&[rule("ask")]).replace(", ", ",\r\n")).diff().is_quiet();
    repo.remove("opencode.json").diff().widens("permissions");

    let empty = Repo::new(&[("opencode.json", "{}")]);
    let nested = format!(r#"{{"agents": {{"a": {}}}}}"#, config(&[rule("allow")]));
    empty.write("opencode.json", nested).diff().widens("agents.a.permissions");
    empty.write("opencode.json", r#"{"plugins": ["notify"]}"#).diff().widens("plugins");

    let both = |edit| config(&[rule("deny")]).replacen('{', &format!(r#"{{"permission": {{"edit": "{edit}"}}, "#), 1);
    Repo::new(&[("opencode.json", &both("deny"))]).write("opencode.json", both("allow")).diff().widens("permission");

    let (path, text) = (".opencode/agents/a.md", format!("---\npermissions: [{}]\n---\nText\n", rule("deny")));
    let with_agent = Repo::new(&[(path, &text)]);
    with_agent.write(path, text.replace("deny", "allow")).diff().widens("permissions");
}

#[test]
fn an_agent_that_outlives_its_file_loses_the_rules_of_opencode_two() {
    const TEXT: &str = "---\npermissions: [{action: shell, resource: '*', effect: deny}]\n---\nText\n";
    const BUILT_IN: &str = ".opencode/agents/build.md";
    const OWN: &str = ".opencode/agents/a.md";
    Repo::new(&[(BUILT_IN, TEXT)]).remove(BUILT_IN).diff().widens("permissions");
    Repo::new(&[(OWN, TEXT)]).write(OWN, format!("\n{TEXT}")).diff().widens("permissions");
    for elsewhere in [OWN, ".opencode/agents/old/build.md", ".opencode/commands/build.md", ".claude/agents/build.md"] {
        Repo::new(&[(BUILT_IN, TEXT)]).remove(BUILT_IN).write(elsewhere, TEXT).diff().widens("permissions");
    }
    let configured = ("opencode.json", r#"{"agent": {"a": {"mode": "subagent"}}}"#);
    Repo::new(&[(OWN, TEXT), configured]).remove(OWN).diff().widens("permissions");

    for harmless in [OWN, ".opencode/agents/team/build.md", ".opencode/agent/build.md"] {
        let repo = Repo::new(&[(BUILT_IN, TEXT), (harmless, TEXT)]);
        assert!(repo.remove(harmless).diff_with(&["HEAD", "--fail-on", "widening"]).passed(), "{harmless}");
    }
}
