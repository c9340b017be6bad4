//! Lowers findings where less is at stake than their rule supposes, or where less is certain.

use super::policy::Policy;
use crate::finding::{Category, Finding, Severity};
use crate::model::{File, Tree};
use crate::profile::{Fallback, Kind, Runtime, Sample, plain, runtimes};
use crate::rules::frontmatter::{
    always_applies, byte_order_mark, duplicate_key, ignored_restriction, ineffective_key, invalid_yaml,
    misplaced_fence, missing_frontmatter, portability, unknown_key, unsupported_key,
};
use crate::rules::{input::not_utf8, installed, workspace::unread_file};
use crate::text::path::file_name;

pub fn weigh(findings: &mut [Finding], file: &File, tree: &Tree, policy: &Policy) {
    if findings.is_empty() {
        return;
    }
    if file.effective().settings.placement.is_guess {
        findings.iter_mut().for_each(|finding| weigh_as_guess(finding, file));
    }
    if may_be_for_any_runtime(file) {
        weigh_by_use(findings, file, tree);
    }
    lower(findings, is_for_the_original, || installed::why_not_edited(file, tree));
    lower(findings, is_small_fault, || installed::why_likely_kept_elsewhere(file, tree));
    lower(findings, |finding| is_about_attaching(finding, file), || why_read_on_demand(file, tree));
    lower(findings, may_suit_another_reader, || why_shared(file, tree));
    lower(findings, |finding| is_about_the_specification(finding, file), || why_loaded_anyway(file, tree));
    // A plan or a record that cannot be decoded is no part of any prompt.
    if file.claim.is_material {
        for finding in findings.iter_mut().filter(|finding| finding.rule.id == not_utf8::RULE.id) {
            finding.severity = Severity::Info;
        }
    }
    if let Some(why) = why_only_notes(file, policy) {
        for finding in findings.iter_mut() {
            if finding.severity != Severity::Info {
                finding.severity = Severity::Info;
                finding.add_sentence(why);
            }
            finding.withdraw_safe_fixes();
        }
    }
}

/// Makes notes of the findings at stake, if there is a reason. That is looked for only when there are any.
fn lower(findings: &mut [Finding], is_at_stake: impl Fn(&Finding) -> bool, why: impl FnOnce() -> Option<&'static str>) {
    if !findings.iter().any(&is_at_stake) {
        return;
    }
    let Some(why) = why() else { return };
    for finding in findings.iter_mut().filter(|finding| is_at_stake(finding)) {
        finding.severity = Severity::Info;
        finding.add_sentence(&format!("This is only a note, since {why}"));
        finding.withdraw_safe_fixes();
    }
}

fn why_read_on_demand(file: &File, tree: &Tree) -> Option<&'static str> {
    if tree.is_named_by_another(file) { Some("another file sends the agent to this one") } else { None }
}

/// Whether it says that a text without frontmatter does not load by itself.
fn is_about_attaching(finding: &Finding, file: &File) -> bool {
    let is_left_out = file.kind() == Kind::Rule || file.effective().loads == Some(false);
    let is_bare = file.head.meant.fences.is_none() && !file.first_line().of(&file.text).contains("+++");
    let is_on_scope = [missing_frontmatter::RULE.id, always_applies::RULE.id].contains(&finding.rule.id);
    is_left_out && is_bare && is_on_scope && finding.severity != Severity::Info
}

fn may_suit_another_reader(finding: &Finding) -> bool {
    let rules = [
        &ignored_restriction::RULE,
        &ineffective_key::RULE,
        &missing_frontmatter::RULE,
        &unknown_key::RULE,
        &unsupported_key::RULE,
    ];
    finding.severity == Severity::Warning && rules.iter().any(|rule| rule.id == finding.rule.id)
}

/// A link's text may have its keys, or lack them, for another runtime that loads it too.
fn why_shared(file: &File, tree: &Tree) -> Option<&'static str> {
    let is_other = |alias: &File| alias.profile().runtime.id != file.profile().runtime.id;
    let mut readers = tree.aliases(file.link.as_ref()?).filter(|alias| alias.effective().loads == Some(true));
    if readers.any(|alias| is_other(alias)) { Some("another runtime reads the same text") } else { None }
}

/// Whether it says that a skill in the folder that runtimes share departs from what all of them accept.
fn is_about_the_specification(finding: &Finding, file: &File) -> bool {
    let is_shared_skill = file.kind() == Kind::Skill && !file.profile().runtime.is_product;
    let is_refused = file.effective().loads == Some(false) && finding.rule.category == Category::Frontmatter;
    is_shared_skill && finding.severity != Severity::Info && (is_refused || finding.rule.id == portability::RULE.id)
}

/// Runtimes are more lenient than the specification, each in its own way.
fn why_loaded_anyway(file: &File, tree: &Tree) -> Option<&'static str> {
    let readers = file.claim.readers.iter().zip(file.readers());
    let in_use = readers.filter(|(reader, _)| tree.hints_at_use_of(reader.profile.runtime, file));
    let mut outcomes: Vec<Option<bool>> = in_use.map(|(_, reading)| reading.loads).collect();
    let links = tree.aliases(file.source()).filter(|alias| alias.profile().runtime.is_product);
    outcomes.extend(links.map(|link| link.effective().loads));
    let all_load_it = !outcomes.is_empty() && outcomes.iter().all(|loads| *loads == Some(true));
    if all_load_it { Some("every runtime that is in use here loads it") } else { None }
}

/// A secret or a dangerous command does harm in a copy too.
fn is_for_the_original(finding: &Finding) -> bool {
    finding.severity != Severity::Info && !matches!(finding.rule.category, Category::Secret | Category::Danger)
}

/// Whether the file still does its work, with the frontmatter that it was given.
fn is_small_fault(finding: &Finding) -> bool {
    let on_loading =
        [&byte_order_mark::RULE, &duplicate_key::RULE, &invalid_yaml::RULE, &misplaced_fence::RULE, &unread_file::RULE];
    let is_on_loading = on_loading.iter().any(|rule| rule.id == finding.rule.id);
    finding.severity == Severity::Warning && is_for_the_original(finding) && !is_on_loading
}

fn why_only_notes(file: &File, policy: &Policy) -> Option<&'static str> {
    match file.effective().settings.placement.sample {
        Some(Sample::Exhibit) => Some("This is only a note, since the file lies among fixtures or samples"),
        Some(Sample::Form) => Some("This is only a note, since the file is named as a template"),
        None if is_for_another_runtime(file, policy) => {
            Some("This is only a note, since `runtimes` lists none of the file's readers")
        }
        None => None,
    }
}

fn is_for_another_runtime(file: &File, policy: &Policy) -> bool {
    if policy.runtimes.is_empty() {
        return false;
    }
    let is_listed = |runtime: &Runtime| policy.runtimes.contains(&runtime.id);
    // Nearly every runtime reads `AGENTS.md`, also those that are not known to.
    if file.kind() == Kind::Instructions && file_name(&file.path) != "AGENTS.md" {
        let readers: Vec<&Runtime> = plain::readers(&file.path).collect();
        return !readers.is_empty() && !readers.into_iter().any(is_listed);
    }
    let home = file.profile().runtime;
    let has_listed_reader = file.claim.readers.iter().any(|reader| is_listed(reader.profile.runtime));
    // A specification stands for no one product, so `runtimes` cannot leave it out.
    let is_a_vendors = home.is_product || file.profile().has_unknown_keys();
    is_a_vendors && !is_listed(home) && !has_listed_reader
}

fn holds_in_any_runtime(finding: &Finding) -> bool {
    matches!(finding.rule.category, Category::Secret | Category::Danger | Category::Dead | Category::Quality)
}

/// Whether neither the file's place nor its keys say which runtime it was written for.
fn may_be_for_any_runtime(file: &File) -> bool {
    let (placement, meant) = (&file.effective().settings.placement, &file.head.meant);
    if !file.profile().runtime.is_product || placement.in_plugin || !file.head.is_read {
        return false;
    }
    let is_common_place = matches!(placement.folder, ".agents/rules" | ".agent/rules")
        || (file_name(&file.path) == ".mcp.json" && placement.unread.is_none());
    let mut telling_keys =
        file.profile().keys.iter().filter(|key| matches!(key.default, Fallback::Required) || key.permission.is_some());
    let has_telling_key = telling_keys.any(|key| meant.entry(key.name).is_some());
    placement.is_guess || (is_common_place && meant.errors.is_empty() && !has_telling_key)
}

/// What only a runtime minds of which there is no other sign is no error, and is a note where another is in use.
fn weigh_by_use(findings: &mut [Finding], file: &File, tree: &Tree) {
    let home = file.profile().runtime;
    let is_at_stake = |finding: &Finding| finding.severity != Severity::Info && !holds_in_any_runtime(finding);
    if !findings.iter().any(is_at_stake) || tree.shows_use_of(home, file) {
        return;
    }
    let uses_another = runtimes().any(|runtime| runtime.is_product && tree.shows_use_of(runtime, file));
    let most = if uses_another { Severity::Info } else { Severity::Warning };
    for finding in findings.iter_mut().filter(|finding| is_at_stake(finding) && finding.severity < most) {
        finding.severity = most;
        finding.add_sentence(&format!("Nothing else shows that {} is in use here", home.name));
        finding.withdraw_safe_fixes();
    }
}

/// What rests on a guessed profile falls by a step, or to a note if the guess looks wrong.
fn weigh_as_guess(finding: &mut Finding, file: &File) {
    finding.withdraw_safe_fixes();
    // Where no runtime is known to look, the file may be a copy whose links count from elsewhere.
    if holds_in_any_runtime(finding) && finding.rule.category != Category::Dead {
        return;
    }
    let is_worth_a_warning = finding.severity == Severity::Error && is_plausible_guess(file);
    finding.severity = if is_worth_a_warning { Severity::Warning } else { Severity::Info };
    let id = file.profile().id;
    finding
        .add_sentence(&format!("The profile `{id}` is a guess: set the right one under `profiles` in `.agentmd.yaml`"));
}

/// A well-formed file that the guessed runtime would refuse was most likely written for another.
fn is_plausible_guess(file: &File) -> bool {
    let meant = &file.head.meant;
    // Each tool has its own idea of what is well formed.
    let is_for_any_tool = file.path.starts_with('.') || !file.profile().runtime.is_product;
    let loads_or_is_malformed = file.effective().loads == Some(true) || (!meant.errors.is_empty() && !is_for_any_tool);
    // GitHub's agentic workflows are named like agents, and have keys of their own.
    let is_workflow = file.path.starts_with(".github/workflows/");
    !is_workflow && meant.entry("description").is_some() && loads_or_is_malformed
}

#[cfg(test)]
mod tests {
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
        found(&agent(".acme/team/agents/a.md", "disalowedTools: Bash"), "misspelt-key")
            .warning("disalowedTools", "guess");
    }

    #[test]
    fn a_key_of_the_profiles_own_or_a_setting_ends_the_guess() {
        found(&agent("agents/a.md", "disalowedTools: Bash"), "misspelt-key").error("disalowedTools", "typo");
        let named = agent("agents/a.md", "allowed-tools: Read").configured("profiles:\n  agents/*.md: claude-agent");
        found(&named, "misspelt-key").error("allowed-tools", "every tool").fixed_safely("\ntools: Read");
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
        found(&fixture.configured("profiles:\n  tests/**/a.md: claude-agent"), "misspelt-key")
            .error("allowed-tools", "");
    }

    #[test]
    fn a_file_for_an_unlisted_runtime_gets_notes() {
        let agent = GEMINI.with("version: 1");
        found(&agent.clone().configured("runtimes: [claude]"), "unknown-key").info("version", "`runtimes`");
        found(&agent.configured("runtimes: [claude, gemini]"), "unknown-key").error("version", "does not load");
        found(&Case::new("GEMINI.md", "").configured("runtimes: [claude]"), "empty-instructions")
            .info("", "`runtimes`");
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
        let copy =
            |keys| agent("old/.claude/agents/a.md", "allowed-tools: Read").and(".claude/agents/a.md", &root(keys));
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
    }

    #[test]
    fn a_guess_in_a_place_of_its_own_gives_notes() {
        let copy = Case::new("kit/agents/a.md", "---\nname: a\ndescription: d\n---\nSee [it](../a.md).\n");
        found(&copy, "dead-path").info("../a.md", "is a guess");
        found(&agent(".acme/kit/agents/a.md", "<example>"), "invalid-yaml").info("<example>", "is a guess");
    }
}
