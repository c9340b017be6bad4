use super::prelude::*;
use crate::profile::Basis;

pub static RULE: Rule = Rule::frontmatter(
    "duplicate-name",
    Severity::Error,
    "Two agents in one folder have the same name.",
    "The runtime keeps one of them without a word, and which one is not specified. Their permissions may differ. \
     Rename one. It is a note where one lies deeper than the other, and the runtime is known only from its documentation.",
);

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    let Some(other) = tree.rivals(file).find(|other| other.source() != file.source()) else { return Vec::new() };
    let (profile, name) = (file.profile(), file.name().unwrap_or_default());
    let outcome = profile.on_same_name;
    // Loose files are often alternatives, of which one gets installed.
    let is_loaded_together = outcome.value.stops_loading() && !file.effective().settings.placement.folder.is_empty();
    let (consequence, severity) = if is_loaded_together {
        (format!("{} keeps only one of them", profile.runtime.name), profile.capped(Severity::Error, outcome.evidence))
    } else {
        ("Only one of them can answer to it".to_owned(), Severity::Warning)
    };
    let message = format!("{} is also the name of {}. {consequence}", code(name), code(&other.path));
    let mut finding = Finding::new(&RULE, file.name_span(), message).severity(severity).about(name);
    let is_one_deeper = file.path.matches('/').count() != other.path.matches('/').count();
    if is_one_deeper && profile.runtime.is_product && profile.evidence.basis == Basis::Documented {
        finding.make_note("it is unknown whether the runtime reads subfolders");
    }
    vec![finding.related(Some(&other.path), other.name_span(), "the other agent")]
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    #[test]
    fn one_folder_cannot_hold_both() {
        let text = "---\nname: a\ndescription: d\n---\nText\n";
        Case::new(".claude/agents/x.md", text)
            .and(".claude/agents/team/y.md", text)
            .finds(&RULE)
            .error("a", "team/y.md");
        Case::new(".claude/agents/x.md", text)
            .and("app/.claude/agents/x.md", text)
            .and(".gemini/agents/x.md", text)
            .lacks(&RULE);
    }

    #[test]
    fn a_subfolder_of_an_unobserved_runtime_may_not_be_read() {
        let text = "---\nname: a\ndescription: d\n---\nText\n";
        let with = |other| Case::new(".cursor/agents/x.md", text).and(other, text).finds(&RULE);
        with(".cursor/agents/y.md").warning("a", "y.md");
        with(".cursor/agents/playbooks/x.md").info("a", "unknown");
    }
}
