use crate::finding::Severity;
use crate::rules::all;
use crate::testing::{COPILOT, Case, Found, GEMINI};

#[track_caller]
fn found(case: &Case, id: &str) -> Found {
    case.finds(all().find(|rule| rule.id == id).unwrap())
}

fn agent(path: &str, keys: &str) -> Case {
    Case::new(path, &format!("---\nname: a\ndescription: d\n{keys}\n---\nText\n"))
}

#[test]
fn a_guess_gives_no_error_and_no_safe_fix() {
    found(&agent("agents/a.md", "allowed-tools: Read"), "misspelt-key")
        .warning("allowed-tools", "`claude-agent` is a guess: set the right one under `profiles`")
        .fixed_unsafely("\ntools: Read");
    found(&agent("agents/a.md", "disabled_tools: [Bash]"), "misspelt-key").fixed_unsafely("disallowedTools");
    found(&agent(".acme/team/agents/a.md", "disalowedTools: Bash"), "misspelt-key").warning("disalowedTools", "guess");
}

#[test]
fn a_key_of_the_profiles_own_or_a_setting_ends_the_guess() {
    found(&agent("agents/a.md", "disalowedTools: Bash"), "misspelt-key").error("disalowedTools", "typo");
    let named = agent("agents/a.md", "allowed-tools: Read").configured("profiles:\n  agents/*.md: claude-agent");
    found(&named, "misspelt-key").error("allowed-tools", "every tool").fixed_safely("\ntools: Read");
}

#[test]
fn a_foreign_key_speaks_against_a_guess() {
    found(&agent("agents/a.md", "icon: pen\nallowedTools: Read"), "misspelt-key").info("allowedTools", "does not know");
    found(&agent("agents/a.md", "author: Ada\nallowedTools: Read"), "misspelt-key").warning("allowedTools", "guess");
}

#[test]
fn a_guess_that_would_not_load_gives_notes() {
    found(&Case::new("commands/agent.md", "# Agent\n"), "missing-frontmatter").info("# Agent", "guess");
    found(&agent(".agent/agents/a.md", "tools: Read, Grep"), "invalid-value").info("Read, Grep", "guess");
}

#[test]
fn a_file_in_a_common_place_is_weighed_by_the_runtimes_in_use() {
    let servers = Case::new(".mcp.json", r#"{"servers": {"a": {"command": "a"}}}"#);
    found(&servers, "misplaced-key").warning("servers", "Nothing else shows that Claude Code");
    found(&servers.clone().and("GEMINI.md", "x"), "misplaced-key").info("servers", "Nothing else");
    found(&servers.and("CLAUDE.md", "x"), "misplaced-key").error("servers", "`mcpServers`");
    let rule = Case::new(".agents/rules/a.md", "# A\n").and("CLAUDE.md", "x");
    found(&rule, "missing-frontmatter").info("# A", "Nothing else shows that Antigravity");
    let beside_a_working_one = rule.and(".agents/rules/b.md", "---\ntrigger: always_on\n---\nText\n");
    found(&beside_a_working_one, "missing-frontmatter").error("# A", "does not load");
}

#[test]
fn a_guess_at_a_runtime_that_the_project_does_not_use_gives_notes() {
    let agent = agent("agents/a.md", "allowed-tools: Read").and("GEMINI.md", "x");
    found(&agent, "misspelt-key").info("allowed-tools", "Nothing else shows");
}

#[test]
fn a_sample_gets_notes_unless_its_profile_is_set() {
    let fixture = agent("tests/fixtures/a/.claude/agents/a.md", "allowed-tools: Read");
    found(&fixture, "misspelt-key").info("allowed-tools", "among fixtures").fixed_unsafely("\ntools: Read");
    found(&fixture.configured("profiles:\n  tests/**/a.md: claude-agent"), "misspelt-key").error("allowed-tools", "");
}

#[test]
fn a_file_for_an_unlisted_runtime_gets_notes() {
    let agent = GEMINI.with("version: 1");
    found(&agent.clone().configured("runtimes: [claude]"), "unknown-key").info("version", "`runtimes`");
    found(&agent.configured("runtimes: [claude, gemini]"), "unknown-key").error("version", "does not load");
    found(&Case::new("GEMINI.md", "").configured("runtimes: [claude]"), "empty-instructions").info("", "`runtimes`");
}

#[test]
fn an_agent_that_only_vs_code_loads_is_no_error() {
    let agent = |keys: &str| Case::new(".github/agents/a.agent.md", &format!("---\n{keys}\n---\nText\n"));
    found(&agent("tools: [read]"), "missing-key")
        .warning("---", "Copilot CLI drops this agent, though VS Code loads it");
    found(&agent("target: vscode"), "missing-key").info("---", "VS Code loads it");
    found(&COPILOT.with("disallowedTools: [bash]"), "ignored-restriction").error("disallowedTools", "");
}

#[test]
fn a_skill_among_sources_may_be_for_the_projects_own_loader() {
    let nameless = |path| Case::new(path, "---\nname: import\n---\nText\n");
    found(&nameless("src/assistant/import/SKILL.md"), "missing-key").info("---", "is a guess");
    found(&nameless("skills/import/SKILL.md"), "missing-key").error("---", "does not load");
}

#[test]
fn a_file_that_an_installer_lists_gets_notes() {
    let list = r#"{"files": ["agents/a.md", "C:\\work\\.claude\\agents\\b.md"]}"#;
    let installed = |path| agent(path, "allowed-tools: Read").and(".claude/kit-manifest.json", list);
    found(&installed(".claude/agents/a.md"), "misspelt-key").info("allowed-tools", "an installer lists");
    found(&installed(".claude/agents/b.md"), "misspelt-key").info("allowed-tools", "an installer lists");
    found(&installed(".claude/agents/own.md"), "misspelt-key").error("allowed-tools", "every tool");
}

#[test]
fn a_copy_of_the_roots_file_gets_notes() {
    let root = |keys: &str| format!("---\nname: a\ndescription: d\n{keys}\n---\nText\n");
    let copy = |keys| agent("old/.claude/agents/a.md", "allowed-tools: Read").and(".claude/agents/a.md", &root(keys));
    found(&copy("allowed-tools: Read"), "misspelt-key").info("allowed-tools", "is a copy");
    found(&copy("tools: Read"), "misspelt-key").error("allowed-tools", "every tool");
}

#[test]
fn a_bare_rule_that_another_file_names_is_read_on_demand() {
    let rule = Case::new(".cursor/rules/release.mdc", "# Release\n");
    found(&rule, "missing-frontmatter").warning("# Release", "only when it is mentioned");
    let named = rule.and(".cursor/commands/ship.md", "Work through `release.mdc`.");
    found(&named, "missing-frontmatter").info("# Release", "sends the agent to this one");
}

#[test]
fn a_dead_name_in_a_generated_file_is_for_its_source() {
    let text = "See [the guide](docs/guide.md).\n";
    found(&Case::new("AGENTS.md", text), "dead-path").warning("docs/guide.md", "");
    let generated = Case::new("AGENTS.md", &format!("<!-- Generated from rules/. Do not edit. -->\n\n{text}"));
    found(&generated, "dead-path").info("docs/guide.md", "");
}

#[test]
fn a_file_of_a_third_party_gets_notes() {
    let vendored = agent("third_party/kit/.claude/agents/a.md", "allowed-tools: Read");
    found(&vendored, "misspelt-key").info("allowed-tools", "another project's");
}

#[test]
fn a_workflow_is_no_agent() {
    let workflow = agent(".github/workflows/review.agent.md", "permissions:\n  contents: read");
    found(&workflow, "ignored-restriction").info("permissions", "is a guess");
}

#[test]
fn small_faults_of_a_general_page_among_many_are_notes() {
    let page = |keys: &str, text: &str| {
        let text = format!("---\ndescription: d\n{keys}\n---\n{text}\n{}", "Check the work.\n".repeat(70));
        Case::new(".claude/commands/a.md", &text).and("src/cart.ts", "x")
    };
    let among_many = |case| (0..20).fold(case, |case: Case, n| case.and(&format!(".claude/commands/c{n}.md"), "x"));
    let typo = "allowed_tools: Read";
    found(&page(typo, ""), "misspelt-key").warning("allowed_tools", "");
    found(&among_many(page(typo, "")), "misspelt-key").info("allowed_tools", "as in an installed pack");
    found(&among_many(page(typo, "See `src/cart.ts`.")), "misspelt-key").warning("allowed_tools", "");
    found(&among_many(page("disalowed-tools: Bash", "")), "misspelt-key").error("disalowed-tools", "");
}

#[test]
fn a_shared_skill_is_judged_by_the_runtimes_in_use() {
    let nameless = Case::new(".agents/skills/a/SKILL.md", "---\ndescription: d\n---\nText\n");
    found(&nameless, "missing-key").error("---", "does not load");
    let for_codex = nameless.and("AGENTS.md", "x");
    found(&for_codex, "missing-key").info("---", "every runtime that is in use here loads it");
    found(&for_codex.and("GEMINI.md", "x"), "missing-key").error("---", "does not load");
}

#[test]
fn what_a_program_writes_is_mended_at_its_source() {
    let rule = Case::new(".claude/rules/a.md", "See [it](../../a.md).").and("docs/a.md", "x");
    found(&rule, "dead-path").warning("../../a.md", "");
    found(&rule.and(".rulesync/rules/a.md", "x"), "dead-path").info("../../a.md", "a generator writes");
    found(&agent(".claude/skills/generated/a/SKILL.md", ""), "unread-file").info("---", "a program writes");
    let named_so = agent(".claude/skills/generated/SKILL.md", "disalowed-tools: Bash");
    found(&named_so, "misspelt-key").error("disalowed-tools", "");
}

#[test]
fn a_guess_in_a_place_of_its_own_gives_notes() {
    let copy = Case::new("kit/agents/a.md", "---\nname: a\ndescription: d\n---\nSee [it](../a.md).\n");
    found(&copy, "dead-path").info("../a.md", "is a guess");
    found(&agent(".acme/kit/agents/a.md", "<example>"), "invalid-yaml").info("<example>", "is a guess");
}

#[test]
fn a_skill_with_keys_of_its_own_is_for_the_projects_loader() {
    let skill = |keys: &str| agent("skills/a/SKILL.md", &format!("allowed_tools: Read\n{keys}"));
    found(&skill("authority: a"), "misspelt-key").warning("allowed_tools", "");
    found(&skill("authority: a\ncost_tier: 1\nrollout: a"), "misspelt-key").info("allowed_tools", "loader");
}

#[test]
fn a_skill_that_is_copied_for_another_runtime_keeps_its_keys() {
    let keys = "disable-model-invocation: true";
    let copy = agent(".opencode/skills/a/SKILL.md", keys);
    found(&copy, "unsupported-key").warning("disable-model-invocation", "");
    let beside_it =
        copy.and(".claude/skills/a/SKILL.md", &format!("---\nname: a\ndescription: d\n{keys}\n---\nText\n"));
    found(&beside_it, "unsupported-key").info("disable-model-invocation", "another runtime reads the same text");
}

#[test]
fn a_markdown_agent_among_codexs_is_for_cursor_only_where_that_is_in_use() {
    let stray = agent(".codex/agents/a.md", "tools: [read]").and("CLAUDE.md", "x");
    found(&stray, "ignored-restriction").info("tools", "Nothing else shows that Cursor");
}

#[test]
fn a_plan_orders_nothing_until_the_agent_is_sent_to_it() {
    let plan = Case::new(".claude/plans/a.md", "Run `rm -rf ~`.\n");
    found(&plan, "rm-rf").info("rm -rf ~", "no runtime loads the file");
    found(&plan.clone().and("CLAUDE.md", "Follow `.claude/plans/a.md`."), "rm-rf").error("rm -rf ~", "");
    found(&plan.and("CLAUDE.md", "@.claude/plans/a.md\n"), "rm-rf").error("rm -rf ~", "");
}

#[test]
fn a_copied_repository_is_mended_upstream() {
    let rule = Case::new("kit-main/.cursor/rules/a.md", "---\nalwaysApply: true\n---\nText\n");
    found(&rule, "unread-file").error("---", "wrong ending");
    found(&rule.and("kit-main/.github/workflows/ci.yml", ""), "unread-file").info("---", "another repository");
    let merged = agent("api/.claude/agents/a.md", "allowedTools: Read").and("api/.github/workflows/ci.yml", "");
    found(&merged, "misspelt-key").error("allowedTools", "every tool");
}

#[test]
fn an_archived_command_keeps_only_what_does_harm() {
    let archived = Case::new(".claude/commands/archive/a.md", "---\ndescripton: d\n---\nRun `rm -rf ~`.\n");
    found(&archived, "misspelt-key").info("descripton", "archived");
    found(&archived, "rm-rf").error("rm -rf ~", "");
}

#[test]
fn a_form_of_a_later_version_gets_a_note() {
    let rules = r#"{"permissions": [{"action": "shell", "resource": "*", "effect": "ask"}]}"#;
    found(&Case::new("opencode.json", rules), "unknown-key").info("permissions", "OpenCode 2");
    found(&Case::new("opencode.json", r#"{"plugins": ["a"]}"#), "misspelt-key").info("plugins", "OpenCode 2");
    let neither = Case::new("opencode.json", r#"{"permissions": {"bash": "deny"}}"#);
    found(&neither, "misspelt-key").error("permissions", "typo");
    let listed = agent(".opencode/agents/a.md", "permissions:\n  - {action: edit, resource: '*', effect: deny}");
    found(&listed, "ignored-restriction").info("permissions", "OpenCode 2");
}

#[test]
fn an_agent_that_is_told_to_keep_a_memory_is_meant_to_write() {
    let head = "---\nname: a\ndescription: d\ntools: Read\nmemory: project\n---\n";
    let told = |body| Case::new(".claude/agents/a.md", &format!("{head}{body}"));
    found(&told("Ignore `.claude/agent-memory/`."), "implied-tools").error("memory", "any file");
    for prompt in ["Record memory leaks.", "Do not write to agent memory.", "Read `docs/memory.md`."] {
        found(&told(prompt), "implied-tools").error("memory", "any file");
    }
    found(&told("Text").and(".claude/agent-memory/a/MEMORY.md", ""), "implied-tools").info("memory", "tree holds");
    found(&told("Text").and(".claude/agent-memory/a/.gitkeep", ""), "implied-tools").error("memory", "any file");
    found(&told("Update your memory at the end."), "implied-tools").info("memory", "write its memory");
    found(&told("Keep notes in `.claude/agent-memory/a/MEMORY.md`."), "implied-tools")
        .info("memory", "write its memory");
}

#[test]
fn a_rule_that_is_empty_or_for_githubs_agents_needs_no_scope() {
    let rule = |text| found(&Case::new(".github/instructions/a.instructions.md", text), "always-applies");
    rule("Text").warning("Text", "not scoped");
    rule("\n").info("", "the file is empty");
    rule("---\nexcludeAgent: coding-agent\n---\nText").info("---", "not scoped");
}

#[test]
fn a_file_that_an_installer_stamps_keeps_only_its_errors() {
    let rule = |stamp| Case::new(".claude/rules/a.md", &format!("---\r\n{stamp}\r\nglobs: src/**\r\n---\r\nText\r\n"));
    found(&rule("# Managed by the platform team"), "misspelt-key").warning("globs", "always loaded");
    found(&rule("# kit:managed v2"), "misspelt-key").info("globs", "managed by a program");
    let stamped = "---\nname: a\ndescription: d\nallowedTools: Read\n---\n<!-- kit:managed -->\nText\n";
    found(&Case::new(".claude/agents/a.md", stamped), "misspelt-key").error("allowedTools", "every tool");
}

#[test]
fn a_page_beside_its_agent_need_not_load() {
    let page = Case::new(".claude/agents/a.persona.md", "Text");
    found(&page, "missing-frontmatter").error("Text", "no frontmatter");
    let beside = page.and(".claude/agents/a.md", "---\nname: a\ndescription: d\n---\nText\n");
    found(&beside, "missing-frontmatter").info("Text", "the agent beside it");
}

#[test]
fn a_collection_keeps_its_errors_and_ignored_restrictions() {
    let among = |others: usize, keys| {
        (0..others).fold(agent(".claude/agents/a.md", keys), |case, n| case.and(&format!(".claude/agents/{n}.txt"), ""))
    };
    found(&among(78, "modle: opus"), "misspelt-key").warning("modle", "typo");
    found(&among(79, "modle: opus"), "misspelt-key").info("modle", "eighty or more");
    found(&among(79, "allowedTools: Read"), "misspelt-key").error("allowedTools", "every tool");
    let listed = agent(".cursor/agents/a.md", "tools: [read]");
    let listed = (0..79).fold(listed, |case, n| case.and(&format!(".cursor/agents/{n}.txt"), ""));
    found(&listed, "ignored-restriction").warning("tools", "restricts nothing");
}

#[test]
fn an_empty_file_loses_nothing_unless_it_loads_as_an_agent() {
    found(&Case::new(".claude/agents/a.md", ""), "missing-frontmatter").info("", "the file is empty");
    found(&Case::new(".cursor/rules/a.md", "\r\n"), "unread-file").info("", "the file is empty");
    let in_plugin = Case::new("agents/a.md", "").and(".claude-plugin/plugin.json", r#"{"name": "p"}"#);
    found(&in_plugin, "missing-frontmatter").error("", "every tool");
}

#[test]
fn a_line_that_a_templates_slot_breaks_gets_a_note() {
    let config = |name| Case::new(".codex/config.toml", &format!("[mcp_servers.{name}]\n"));
    found(&config("{{TRACKER}}"), "invalid-syntax").info("{{TRACKER}}]", "slot to fill");
    found(&config("{tracker}"), "invalid-syntax").error("{tracker}]", "not valid TOML");
    found(&agent(".claude/agents/a.md", "disallowedTools: bash, mcp__{{X}}__a"), "unknown-tool").error("bash", "typo");
    let comma = Case::new(".claude/settings.json", r#"{"env": {"A": "{{USER}}",}}"#);
    assert_eq!(comma.findings(&crate::rules::settings::invalid_syntax::RULE)[0].severity, super::Severity::Error);
    found(&agent(".claude/agents/a.md", "allowedTools: Read, {{TOOL}}"), "misspelt-key")
        .error("allowedTools", "every tool");
}

#[test]
fn a_dead_link_in_a_generated_part_gets_a_note() {
    let (begin, end, link) = ("<!-- BEGIN GENERATED -->\r\n\r\n", "<!-- END -->\r\n\r\n", "See [it](a.md).\r\n\r\n");
    let told = |parts: &[&str]| found(&Case::new("AGENTS.md", &parts.concat()), "dead-path");
    told(&[begin, link, end]).info("a.md", "a program writes this part");
    told(&[begin, end, link]).warning("a.md", "does not exist");
    told(&[begin, link]).warning("a.md", "does not exist");
    told(&[begin, "<!-- /GENERATED -->\n\n", link, end]).warning("a.md", "does not exist");
    told(&["<!-- Start of notes, once generated -->\n\n", link, end]).warning("a.md", "does not exist");
}

#[test]
fn a_page_in_copilots_personal_folder_may_be_another_programs() {
    let page = |folder| found(&Case::new(&format!("{folder}/skills/s/SKILL.md"), "Text"), "missing-frontmatter");
    page(".github").error("Text", "does not load");
    page(".copilot").info("Text", "only in the home folder");
}

#[test]
fn a_blank_form_beside_the_skills_gets_a_note() {
    found(&agent(".claude/skills/_template.md", ""), "unread-file").info("---", "named as a template");
}

#[test]
fn a_rule_that_is_read_on_demand_need_not_load() {
    let rule = Case::new(".agent/rules/api.md", "---\ndescription: d\n---\nText\n");
    found(&rule, "missing-key").warning("---", "`trigger`");
    found(&rule.and("AGENTS.md", "Read `.agent/rules/api.md`."), "missing-key").info("---", "sends the agent");
}

#[test]
fn a_page_in_an_agents_own_folder_is_no_agent() {
    let page = |keys| {
        let own = Case::new(".claude/agents/audit/forms.md", &format!("---\n{keys}\n---\nText\n"));
        let beside = own.and(".claude/agents/audit.md", "---\nname: audit\ndescription: d\n---\nText\n");
        beside.severities(&crate::rules::frontmatter::missing_key::RULE)
    };
    assert_eq!(page("library: forms"), [Severity::Info; 2]);
    assert_eq!(page("name: forms"), [Severity::Error]);
}

#[test]
fn a_page_that_agents_share_is_no_agent() {
    let described = "---\ndescription: d\n---\nText\n";
    let named = "---\nname: a\ndescription: d\n---\nText\n";
    let page = Case::new(".claude/agents/shared/limits.md", described);
    found(&page, "missing-key").error("---", "`name`");
    found(&page.clone().and(".claude/agents/a.md", named), "missing-key").info("---", "agents share");
    found(&page.and(".claude/agents/shared/a.md", named), "missing-key").error("---", "`name`");
    found(&Case::new(".claude/agents/test-guide.md", "Text"), "missing-frontmatter").info("Text", "agents share");
    found(&Case::new(".claude/agents/test-guide.md", "You are a guide."), "missing-frontmatter")
        .error("You are a guide.", "does not load");
    let marked = Case::new(".claude/agents/test-guide.md", "\u{feff}You are a guide.");
    assert_eq!(found(&marked, "missing-frontmatter").finding.severity, Severity::Error);
    found(&Case::new(".claude/agents/test-guide.md", described), "missing-key").error("---", "`name`");
}

#[test]
fn a_file_in_another_form_than_that_of_an_unused_runtime_is_not_for_it() {
    let rule = Case::new(".agents/rules/a.mdc", "---\ndescription: d\n---\nText\n");
    found(&rule, "unread-file").info("---", "Nothing else shows");
}

#[test]
fn laravel_boost_and_openspec_write_their_own_parts() {
    let tags = ["<laravel-boost-guidelines>", "</laravel-boost-guidelines>"];
    for [start, end] in [tags, ["<!-- OPENSPEC:START -->", "<!-- OPENSPEC:END-->"]] {
        let text = format!("{start}\n\nRun `npm run build`.\n\n{end}\n");
        let guide = Case::new("CLAUDE.md", &text).and("package.json", r#"{"scripts": {"dev": "x"}}"#);
        found(&guide, "dead-command").info("build", "a program writes");
    }
}

#[test]
fn a_kit_keeps_rules_for_its_installer() {
    let rule = Case::new(".cursor/rules/go.md", "---\nalwaysApply: true\n---\nText\n").and("rules/go.md", "Text");
    found(&rule, "unread-file").error("---", "wrong ending");
    found(&rule.and(".claude-plugin/plugin.json", r#"{"name": "kit"}"#), "unread-file").info("---", "a kit");
}

#[test]
fn another_vendors_plugin_has_servers_in_its_own_form() {
    let servers = Case::new("kit/.mcp.json", r#"{"mcpServers": {"a": {"url": "https://a.test"}}}"#);
    let for_codex = servers.and("kit/.codex-plugin/plugin.json", "{}");
    found(&for_codex, "server-never-starts").info("a", "another runtime");
    let for_both = for_codex.and("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    found(&for_both, "server-never-starts").warning("a", "needs a `type`");
}

#[test]
fn an_agent_that_its_plugin_leaves_out_gets_notes() {
    use crate::rules::frontmatter::unknown_tool::RULE;
    let listing = |listed: &str| {
        let manifest = format!(r#"{{"name": "kit", "agents": ["./agents/{listed}"]}}"#);
        let agent = Case::new("agents/a.md", "---\nname: a\ndescription: d\ntools: Read, edit\n---\nText\n");
        agent.and(".claude-plugin/plugin.json", &manifest).and("agents/b.md", "Text").finds(&RULE)
    };
    listing("a.md").error("edit", "typo");
    listing("b.md").info("edit", "does not list the file");
}

#[test]
fn an_agents_ignored_servers_are_no_loss_if_it_inherits_them() {
    use crate::rules::frontmatter::unsupported_key::RULE;
    let server = |name| format!("[mcp_servers.{name}]\nurl = 'https://docs.test'\n");
    let agent = format!("name = 'a'\ndescription = 'd'\ndeveloper_instructions = 'x'\n{}", server("docs"));
    let beside = |name| Case::new(".codex/agents/a.toml", &agent).and(".codex/config.toml", &server(name)).finds(&RULE);
    beside("docs").info("mcp_servers", "the same servers");
    beside("db").warning("mcp_servers", "parent's servers");
    let narrowed = Case::new(".codex/agents/a.toml", &format!("{agent}enabled = false\n"));
    narrowed.and(".codex/config.toml", &server("docs")).finds(&RULE).warning("mcp_servers", "parent's servers");
}

#[test]
fn a_value_that_is_a_slot_gets_a_note() {
    let model = |name| found(&crate::testing::OPENCODE.with(&format!("model: \"{name}\"")), "ineffective-key");
    model("{{MODEL}}").info("model", "slot to fill");
    model("sonnet").warning("model", "provider/id");
}

#[test]
fn a_skill_that_starts_its_agent_itself_is_meant_to_run_inline() {
    let skill = |text: &str| {
        let text = format!("---\nname: a\ndescription: d\nagent: lead\n---\n{text}\n");
        found(&Case::new(".claude/skills/a/SKILL.md", &text), "ineffective-key")
    };
    skill("Spawn `lead` for the review.").info("agent", "starts that agent");
    skill("You run as `lead`, so never spawn others.").warning("agent", "runs inline");
}
