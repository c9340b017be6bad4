use super::prelude::*;
use crate::profile::Basis;
use crate::syntax::fence::BOM;
use crate::text::path::file_name;

pub static RULE: Rule = Rule::frontmatter(
    "duplicate-name",
    Severity::Error,
    "Two agents in one folder have the same name.",
    "The runtime keeps one of them without a word, and which one is not specified. Their permissions may differ. \
     Rename one. It is a note for an exact copy that is a page long or has the same file name, and where one lies \
     deeper than the other and the runtime is known only from its documentation.",
);

const RIVALS_TRIED: usize = 8;

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    let mut rivals = tree.rivals(file).filter(|other| other.source() != file.source()).take(RIVALS_TRIED).peekable();
    let Some(&first) = rivals.peek() else { return Vec::new() };
    let unlike = rivals.find(|other| !says_the_same(file, other));
    let other = unlike.unwrap_or(first);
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
    if unlike.is_none() {
        finding.make_note("the two say the same");
    } else if is_one_deeper && profile.runtime.is_product && profile.evidence.basis == Basis::Documented {
        finding.make_note("it is unknown whether the runtime reads subfolders");
    }
    vec![finding.related(Some(&other.path), other.name_span(), "the other agent")]
}

fn says_the_same(one: &File, other: &File) -> bool {
    // A short copy under another name was just begun, and is still to be renamed.
    let is_finished = one.fills_a_page() || file_name(&one.path) == file_name(&other.path);
    let [ours, theirs] = [one, other].map(|file| file.text.trim_start_matches(BOM).lines());
    is_finished && (one.text == other.text || ours.eq(theirs))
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
        let with =
            |other| Case::new(".cursor/agents/x.md", text).and(other, &text.replace("Text", "Other")).finds(&RULE);
        with(".cursor/agents/y.md").warning("a", "y.md");
        with(".cursor/agents/playbooks/x.md").info("a", "unknown");
    }

    #[test]
    fn a_copy_loses_nothing_unless_it_differs() {
        let prompt: String = (0..100).map(|step| format!("Step {step}\n")).collect();
        let text = format!("---\nname: a\ndescription: d\n---\n{prompt}");
        let with = |other: String| Case::new(".claude/agents/x.md", &text).and(".claude/agents/y.md", &other);
        with(text.replace('\n', "\r\n")).finds(&RULE).info("a", "say the same");
        with(format!("\u{feff}{text}")).finds(&RULE).info("a", "say the same");
        with(text.replace("Step 99", "Never push")).finds(&RULE).error("a", "y.md");
        let wider = text.replace("description: d", "description: d\ntools: Bash");
        with(wider.clone()).finds(&RULE).error("a", "y.md");
        with(text.clone()).and(".claude/agents/z.md", &wider).finds(&RULE).error("a", "z.md");
    }
}
