use super::prelude::*;
use crate::model::Session;

pub static RULE: Rule = Rule::frontmatter(
    "skipped-preload",
    Severity::Warning,
    "An agent lists a skill that cannot be preloaded.",
    "Claude Code preloads only skills that the model is offered from the start. One with `disable-model-invocation: \
     true` or with `paths` is skipped without a word, so the agent works without it. Remove that key from the skill, \
     or put the text into the agent.",
);

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    if !file.profile().preloads_only_offered_skills || file.effective().loads != Some(true) {
        return Vec::new();
    }
    let session = Session::of(file, tree);
    let mut findings = Vec::new();
    for mention in file.mentions().into_iter().filter(|mention| mention.kind == Kind::Skill) {
        let Some(skill) = session.resolve_for(Some(file), Kind::Skill, mention.name) else { continue };
        let effective = skill.file.effective();
        let key = if effective.settings.value("disable-model-invocation").is_true() {
            "disable-model-invocation"
        } else if effective.grants.globs.is_some() {
            "paths"
        } else {
            continue;
        };
        let cause = effective.settings.get(key).and_then(|setting| setting.span).unwrap_or(skill.span);
        let message = format!(
            "{} does not preload {}, because that skill sets `{key}`",
            session.runtime.name,
            code(mention.name)
        );
        let finding = Finding::new(&RULE, mention.span, message).about(mention.name);
        findings.push(finding.related(Some(&skill.file.path), cause, "this keeps it from the model"));
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::CLAUDE;

    #[test]
    fn only_a_skill_that_the_model_is_offered_is_preloaded() {
        let beside = |keys: &str| {
            CLAUDE.with("skills: [lint]").and(".claude/skills/lint/SKILL.md", &format!("---\n{keys}\n---\nText\n"))
        };
        beside("disable-model-invocation: true").finds(&RULE).warning("lint", "`disable-model-invocation`");
        beside("paths: docs/**").finds(&RULE).warning("lint", "`paths`");
        beside("user-invocable: false").lacks(&RULE);
    }
}
