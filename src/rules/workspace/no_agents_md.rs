use super::prelude::*;
use crate::finding::Category;

pub static RULE: Rule = Rule {
    id: "no-agents-md",
    severity: Severity::Info,
    category: Category::Quality,
    penalty: 3,
    summary: "There are several instruction files but no root `AGENTS.md`",
    description: "Most runtimes read `AGENTS.md`, so what all agents need can be written there once. Add one, and keep \
        in the other files only what is particular to a runtime.",
};

pub fn check(tree: &Tree) -> Vec<Finding> {
    // Agents, skills and commands are tasks, which have no place in such a file.
    let has_several = tree.files().filter(|file| file.describes_project()).nth(1).is_some();
    let is_missing =
        || tree.paths().is_some_and(|paths| !paths.children("").any(|name| name.eq_ignore_ascii_case("AGENTS.md")));
    let message = "There are several instruction files, but no `AGENTS.md` at the root for what they share";
    if has_several && is_missing() { vec![Finding::new(&RULE, None, message)] } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Case;

    #[test]
    fn only_project_instructions_call_for_one() {
        Case::new("CLAUDE.md", "x").and("GEMINI.md", "x").finds(&RULE).says("`AGENTS.md`");
        Case::new("CLAUDE.md", "x").and("AGENTS.md", "x").lacks(&RULE);
        Case::new(".claude/agents/a.md", "x").and("skills/s/SKILL.md", "x").lacks(&RULE);
    }
}
