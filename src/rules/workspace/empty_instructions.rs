use super::prelude::*;
use crate::finding::Category;

pub static RULE: Rule = Rule {
    id: "empty-instructions",
    severity: Severity::Error,
    category: Category::Coverage,
    penalty: 30,
    summary: "A file holds no instructions",
    description: "The file looks like guidance, yet the agent gets none from it. Write the instructions, or delete the \
        file. It is an error if no other file has instructions, and otherwise a note.",
};

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    if !file.body.blank {
        return Vec::new();
    }
    let message =
        if file.body_start == 0 { "The file is empty" } else { "There are no instructions after the frontmatter" };
    // A placeholder beside real instructions leaves no agent without guidance.
    let is_harmless = works_by_its_keys(file) || tree.files().any(|other| !other.body.blank && !other.is_data());
    let severity = if is_harmless { Severity::Info } else { Severity::Error };
    vec![Finding::new(&RULE, file.first_line(), message).severity(severity)]
}

/// A command that hands over to an agent, or an agent that only configures a built-in one or names its prompt.
fn works_by_its_keys(file: &File) -> bool {
    let settings = &file.effective().settings;
    let is_written = |key: &str| !settings.is_absent(key);
    let only_configures = file.kind() == Kind::Agent && file.body_start > 0 && !is_written("description");
    file.effective().grants.disabled || is_written("agent") || is_written("prompt") || only_configures
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Case;

    #[test]
    fn white_space_and_frontmatter_are_no_instructions() {
        Case::new("AGENTS.md", "\u{feff} \r\n").finds(&RULE).says("is empty");
        Case::new(".cursor/rules/a.mdc", "---\nalwaysApply: true\n---")
            .finds(&RULE)
            .error("---", "after the frontmatter");
        Case::new(".github/prompts/a.prompt.md", "---\nagent: plan\n---\n").finds(&RULE).info("---", "after");
        Case::new("AGENTS.md", "").and("CLAUDE.md", "Use tabs.").finds(&RULE).info("", "is empty");
        Case::new("CLAUDE.md", "@AGENTS.md").lacks(&RULE);
    }
}
