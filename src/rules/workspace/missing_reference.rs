use super::prelude::*;
use crate::model::Session;
use crate::profile::{KeyMistakeKind, Refers};
use crate::syntax::amend::flow_item;
use crate::text::spelling::near_miss;

pub static RULE: Rule = Rule::frontmatter(
    "missing-reference",
    Severity::Warning,
    "A skill or agent that the frontmatter names is not in the tree.",
    "A missing skill is skipped without a word. A skill whose `agent` is unknown runs with every tool, so a near \
     miss there is an error. A name from the user's own folder or from a plugin cannot be seen. Many people keep \
     their skills there, so it is a note if nothing in the tree resembles the skill. For an agent, suppress the \
     finding with that reason.",
);

/// Looking for a near miss among more names than this would slow typing down.
const MAX_CANDIDATES: usize = 200;
const MAX_SUGGESTIONS: usize = 20;

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    let effective = file.effective();
    if effective.loads != Some(true) {
        return Vec::new();
    }
    let session = Session::of(file, tree);
    let mut findings = Vec::new();
    for item in &effective.items {
        let Refers::Named { kind, built_in, if_missing } = item.words.refers else { continue };
        // A key that does nothing has its own finding.
        if effective.grants.mistakes.iter().any(|it| it.key == item.key.name && it.kind == KeyMistakeKind::NoEffect) {
            continue;
        }
        let name = item.text.as_str();
        let is_defined = |name: &str| session.meant_by(file, kind, name).is_some();
        // `plugin:name` may be installed from elsewhere.
        if built_in.contains(&name) || name.contains(':') || is_defined(name) {
            continue;
        }
        let near_built_in = near_miss(name, built_in.iter().copied());
        if near_built_in.is_none() && tree.paths().is_none() {
            continue;
        }
        let mut meant = near_built_in;
        if meant.is_none() && findings.len() < MAX_SUGGESTIONS {
            meant = near_miss(name, tree.names(kind).take(MAX_CANDIDATES)).filter(|near| is_defined(near));
        }
        let message = format!("No {} here is called {}, so {if_missing}", kind.noun(), code(name));
        let mut finding = Finding::new(&RULE, item.span, message).about(name);
        if let Some(meant) = meant {
            finding.message += &format!(". Did you mean {}?", code(meant));
            if item.key.permission.is_some() {
                finding.severity = file.profile().capped(Severity::Error, file.profile().evidence_for(item.key));
            }
            if item.is_exact && flow_item(meant) == meant {
                let fix = if near_built_in.is_some() { Fix::certain } else { Fix::guess };
                finding.fixes.push(fix(format!("Change to {}", code(meant)), Edit::replace(item.span, meant)));
            }
        } else if kind == Kind::Skill && tree.named(kind, name).next().is_none() {
            finding.make_note("it may lie in the user's own folder");
        }
        findings.push(finding);
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{CLAUDE, SKILL};

    #[test]
    fn a_missing_skill_is_skipped() {
        let agent = CLAUDE.with("skills: [deploy, depoly]").and(".claude/skills/deploy/SKILL.md", "Text\n");
        agent.finds(&RULE).warning("depoly", "Did you mean `deploy`");
    }

    #[test]
    fn a_wrong_agent_gets_every_tool() {
        SKILL
            .with("context: fork\nagent: explore")
            .finds(&RULE)
            .error("explore", "every tool")
            .fixed_safely("agent: Explore");
    }

    #[test]
    fn another_runtimes_skill_is_missing() {
        let (agent, lint) = (CLAUDE.with("skills: [lint]"), "---\nname: lint\ndescription: d\n---\nText\n");
        agent.clone().and(".opencode/skills/lint/SKILL.md", lint).finds(&RULE).warning("lint", "it is skipped");
        agent.and("skills/lint/SKILL.md", lint).lacks(&RULE);
    }

    #[test]
    fn a_plugins_skill_is_silent() {
        CLAUDE.with("skills: other:deploy").lacks(&RULE);
    }

    #[test]
    fn an_agent_is_not_looked_for_without_a_fork() {
        SKILL.with("agent: auditor").lacks(&RULE);
    }

    #[test]
    fn a_skill_without_a_trace_may_be_the_users_own() {
        CLAUDE.with("skills: [brainstorming]").finds(&RULE).info("brainstorming", "the user's own folder");
    }

    #[test]
    fn a_plugin_for_two_runtimes_has_agents_that_its_manifest_leaves_out() {
        crate::testing::Case::new(".github/prompts/a.prompt.md", "---\nagent: Lead\n---\nText\n")
            .and("agents/Lead.agent.md", "---\nname: Lead\ndescription: d\ntools: [read]\n---\nText\n")
            .and(".claude-plugin/plugin.json", r#"{"name": "kit", "agents": ["./agents/other.md"]}"#)
            .lacks(&RULE);
    }
}
