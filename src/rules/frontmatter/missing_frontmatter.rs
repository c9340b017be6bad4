use super::prelude::*;
use crate::profile::{Activation, Fact, Fallback, Key, Kind, Outcome, Role, Shape};
use crate::text::path::file_name;

pub static RULE: Rule = Rule::frontmatter(
    "missing-frontmatter",
    Severity::Error,
    "A file that needs frontmatter has none.",
    "Most runtimes drop the file. Claude Code loads any Markdown file in a plugin's `agents/` folder as an agent with \
     every tool, a `README.md` too. Cursor never attaches a rule that has none, and no runtime reads TOML between \
     `+++` lines. Add YAML frontmatter, or move the file. It is a note for a `README.md` that does not load, for a \
     text that another file sends the agent to, for `a.persona.md` beside the agent `a.md`, for a guide \
     or a subfolder of pages among agents, for an agent that VS Code \
     loads, and for a `SKILL.md` outside any runtime's folder or in `.copilot/skills`.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let profile = cx.profile();
    if cx.source.meant.fences.is_some() || profile.keys.is_empty() || !profile.format.is_frontmatter() {
        return Vec::new();
    }
    let outcome = cx
        .syntax_faults()
        .find(|fault| matches!(fault.kind, SyntaxFaultKind::NoFrontmatter))
        .and_then(|fault| fault.outcome);
    if cx.top().of(cx.text()).trim_start_matches(crate::syntax::fence::BOM).trim_end() == "+++" {
        return vec![toml(cx, outcome)];
    }
    match outcome {
        Some(outcome) => vec![needed(cx, outcome)],
        None => Vec::from_iter(never_attached(cx)),
    }
}

fn toml(cx: &Context, outcome: Option<Fact<Outcome>>) -> Finding {
    let (consequence, severity) = match outcome {
        Some(outcome) => cx.failure(outcome),
        None => (format!("{} takes it for text, so none of its keys applies", cx.runtime()), Severity::Warning),
    };
    let message = format!("This frontmatter is TOML, and has to be YAML between `---` lines. {consequence}");
    Finding::new(&RULE, cx.top(), message).severity(severity)
}

/// A rule that, for lack of keys, waits to be called by name.
fn never_attached(cx: &Context) -> Option<Finding> {
    if cx.profile().kind != Kind::Rule || cx.effective().grants.activation != Some(Activation::Manual) {
        return None;
    }
    let message = format!("The rule has no frontmatter, so {} applies it only when it is mentioned", cx.runtime());
    let switch = cx.profile().keys.iter().find(|key| key.role == Role::Scope && matches!(key.shape, Shape::Bool(_)));
    let fix = switch.and_then(|key| addition(cx, &[format!("{}: true", key.name)]));
    let severity = if is_page_for_people(cx.source.path) { Severity::Info } else { Severity::Warning };
    Some(Finding::new(&RULE, cx.top(), message).severity(severity).fixes(fix))
}

fn needed(cx: &Context, outcome: Fact<Outcome>) -> Finding {
    let (consequence, mut severity) = cx.failure(outcome);
    let required: Vec<&Key> = cx.profile().keys.iter().filter(|key| key.default == Fallback::Required).collect();
    let mut problem = "The file has no frontmatter".to_owned();
    if !required.is_empty() {
        problem += &format!(", and so no {}", code_list(required.iter().map(|key| key.name), "or"));
    }
    // Outside a runtime's folder, a `SKILL.md` may be only a text that another file points to.
    if cx.profile().kind == Kind::Skill && cx.source.detection.placement.below == 0 {
        severity = Severity::Info;
    }
    // Whoever wrote it sees it work in the other client.
    if cx.reader_that_still_loads().is_some() {
        severity = Severity::Info;
    }
    let finding = Finding::new(&RULE, cx.top(), format!("{problem}. {consequence}"));
    if is_page_for_people(cx.source.path) || is_an_agents_material(cx) {
        // Nobody wants a README to load.
        return finding.severity(if outcome.value.stops_loading() { Severity::Info } else { severity });
    }
    let line = |key: &&Key| Some(format!("{}: {}", key.name, super::missing_key::likely_value(cx, key)?));
    let lines: Option<Vec<String>> = required.iter().map(line).collect();
    finding.severity(severity).fixes(lines.and_then(|lines| addition(cx, &lines)))
}

/// A file with a name in capitals, such as `README.md`.
pub fn is_page_for_people(path: &str) -> bool {
    let stem = file_name(path).split('.').next().unwrap_or_default();
    let is_in_capitals = !stem.contains(char::is_lowercase) && stem.contains(char::is_uppercase);
    let is_readme = stem.eq_ignore_ascii_case("readme") || stem.starts_with("README") || stem.ends_with("README");
    is_readme || (is_in_capitals && stem != "SKILL")
}

/// A text in a subfolder of the agents, such as a guide that they are told to read.
fn is_an_agents_material(cx: &Context) -> bool {
    let (path, below) = (cx.source.path, cx.source.detection.placement.below);
    cx.profile().kind == Kind::Agent && below > file_name(path).len() && !path.ends_with("agent.md")
}

fn addition(cx: &Context, lines: &[String]) -> Option<Fix> {
    if lines.is_empty() {
        return None;
    }
    let edit = amend::add_entries(cx.text(), cx.source.meant, lines)?;
    Some(Fix::guess(format!("Add frontmatter with {}", code_list(lines, "and")), edit))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    #[test]
    fn a_readme_matters_only_in_a_plugin() {
        Case::new(".claude/agents/README.md", "# Agents\n").finds(&RULE).info("# Agents", "does not load");
        Case::new(".claude/agents/readme.md", "# Agents\n").finds(&RULE).info("# Agents", "does not load");
        Case::new(".github/agents/guides/style.md", "# Style\n").finds(&RULE).info("# Style", "no frontmatter");
        Case::new("p/agents/README.md", "# Agents\n")
            .and("p/.claude-plugin/plugin.json", "{}")
            .finds(&RULE)
            .error("# Agents", "every tool");
    }

    #[test]
    fn a_cursor_rule_without_it_is_never_attached() {
        let rule = Case::new(".cursor/rules/a.mdc", "# Retries\n");
        rule.finds(&RULE).warning("# Retries", "only when it is mentioned").fixed_unsafely("alwaysApply: true");
        Case::new(".cursor/rules/a.mdc", "---\nalwaysApply: false\n---\nText\n").lacks(&RULE);
    }

    #[test]
    fn toml_is_not_read() {
        let text = "+++\r\nname = \"a\"\r\n+++\r\nText\r\n";
        Case::new(".cursor/rules/a.mdc", text).finds(&RULE).warning("+++", "none of its keys applies");
        Case::new(".claude/agents/a.md", text).finds(&RULE).error("+++", "does not load");
    }

    #[test]
    fn a_claude_rule_needs_none() {
        Case::new(".claude/rules/a.md", "Text\n").lacks(&RULE);
    }

    #[test]
    fn a_skill_outside_any_runtimes_folder_may_be_only_a_text() {
        Case::new("skills/setup/SKILL.md", "# Setup\n").finds(&RULE).info("# Setup", "no frontmatter");
    }

    #[test]
    fn vs_code_needs_none() {
        Case::new(".github/agents/a.agent.md", "# Deploy\n").finds(&RULE).info("# Deploy", "VS Code loads it");
    }
}
