use super::prelude::*;
use crate::profile::{GlobStyle, KeyMistakeKind, Origin, Refers};

pub static RULE: Rule = Rule::frontmatter(
    "portability",
    Severity::Warning,
    "A value works here, but not in a runtime that may read the file too.",
    "A skill departs from the Agent Skills specification, or a value is valid in this profile only, or \
     VS Code reads `applyTo` otherwise than Copilot CLI. It is a \
     warning where some runtime is known to drop the file, and information otherwise.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let mut findings = cx.mistakes(&RULE, KeyMistakeKind::OutsideSpecification, |key, why| {
        format!("`{key}` departs from the specification: {why}")
    });
    let written = cx
        .effective()
        .settings
        .all()
        .filter(|setting| setting.origin == Origin::Written && setting.key.permission.is_some());
    findings.extend(written.filter_map(|setting| {
        let (caveat, entry) = (setting.key.caveat?, cx.source.meant.entry(setting.key.name)?);
        let message = format!("{} is valid in this schema, but {caveat}", setting.applied());
        Some(Finding::new(&RULE, entry.value.span, message).severity(Severity::Info).about(setting.key.name))
    }));
    findings.extend(globs_of_two_clients(cx));
    findings
}

fn globs_of_two_clients(cx: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for item in &cx.effective().items {
        let Refers::Globs(GlobStyle::RootedOrVsCode) = item.words.refers else { continue };
        let note = |span, message: &str| Finding::new(&RULE, span, message).severity(Severity::Info).about(&item.text);
        if let Some(list) = cx.source.meant.entry(item.key.name).filter(|entry| entry.value.list().is_some()) {
            return vec![note(
                list.key_span,
                "VS Code reads this only as one comma-separated string, and not as a list",
            )];
        }
        if item.text.starts_with("./") {
            findings.push(note(item.span, "In VS Code a pattern that starts with `./` matches no file"));
        } else if item.text.starts_with('!') {
            findings.push(note(item.span, "VS Code has no negation, so this pattern leaves no file out there"));
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{AGENT_MD, Case};

    #[test]
    fn a_valid_policy_carries_a_note() {
        AGENT_MD.with("commandExecutionPolicy: ask").finds(&RULE).info("ask", "`off`, `sandbox`, `auto` or `eager`");
    }

    #[test]
    fn vs_code_reads_apply_to_its_own_way() {
        let rule = |globs: &str| {
            Case::new(".github/instructions/a.instructions.md", &format!("---\napplyTo: {globs}\n---\nText\n"))
        };
        rule("['**/*.ts']").finds(&RULE).info("applyTo", "not as a list");
        rule("./pkg/**").finds(&RULE).info("./pkg/**", "matches no file");
        rule("'**/*.ts,!pkg/**'").finds(&RULE).info("!pkg/**", "no negation");
        rule("src/**").lacks(&RULE);
    }

    #[test]
    fn a_skill_is_held_to_the_specification() {
        let skill =
            |name: &str| Case::new("skills/a/SKILL.md", &format!("---\nname: {name}\ndescription: d\n---\nText\n"));
        skill("b").finds(&RULE).info("name", "folder");
        skill("é").finds(&RULE).warning("name", "Copilot drops");
        skill("a").lacks(&RULE);
    }
}
