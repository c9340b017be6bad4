use super::prelude::*;
use crate::finding::Category;

pub static RULE: Rule = Rule {
    id: "no-config",
    severity: Severity::Error,
    category: Category::Coverage,
    penalty: 30,
    summary: "There are no instruction files",
    description: "An agent has to guess how to build, test and change the project. Add an `AGENTS.md` that says so. If \
        there are such files, check the path and the ignore patterns.",
};

pub fn check(tree: &Tree) -> Vec<Finding> {
    if tree.files().any(|file| !file.is_data()) {
        return Vec::new();
    }
    vec![Finding::new(&RULE, None, "No instruction files were found")]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Case;

    #[test]
    fn any_instruction_file_is_enough() {
        Case::new("README.md", "x").finds(&RULE).says("No instruction files");
        Case::new("skills/s/SKILL.md", "x").lacks(&RULE);
    }
}
