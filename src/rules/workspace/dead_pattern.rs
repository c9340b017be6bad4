use super::prelude::*;
use crate::profile::loading::DeadPattern;
use crate::syntax::node::Node;

pub static RULE: Rule = Rule::unscored(
    "dead-pattern",
    Severity::Warning,
    "An exclude, or a pattern that chooses instructions, can never match.",
    "Claude Code matches `claudeMdExcludes` against absolute paths, so each needs a leading `**/`. Copilot's \
     `applyTo` needs `src/**` for a folder, and no leading `/`. Codex finds no fallback name that has a folder in \
     it. An OpenCode `instructions` entry whose files may only be missing so far is a note.",
);

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    if !matches!(file.kind(), Kind::Settings | Kind::Rule) {
        return Vec::new();
    }
    let dead = tree.surveys().iter().flat_map(|survey| &survey.loaded.dead_patterns);
    let certain = dead.filter(|dead| dead.path == file.path && (dead.is_hopeless || tree.paths().is_some()));
    certain.filter_map(|dead| finding(dead, file)).collect()
}

fn finding(dead: &DeadPattern, file: &File) -> Option<Finding> {
    let span = span_of(&dead.pattern, file)?;
    let severity = if dead.is_hopeless { Severity::Warning } else { Severity::Info };
    let mut finding = Finding::new(&RULE, span, format!("{} {}", code(&dead.pattern), dead.problem));
    if let Some(meant) = &dead.meant
        && span.of(&file.text) == dead.pattern
    {
        finding.fixes.push(Fix::guess(format!("Change to {}", code(meant)), Edit::replace(span, meant)));
    }
    Some(finding.severity(severity).about(&dead.pattern))
}

/// A rule's globs may share one string, while each pattern of a settings file has its own.
fn span_of(pattern: &str, file: &File) -> Option<Span> {
    if let Some(item) = file.effective().items.iter().find(|item| item.text == pattern) {
        return Some(item.span);
    }
    let mut listed = file.head.meant.entries.iter().flat_map(|entry| entry.value.items());
    listed.find(|node| node.string() == Some(pattern)).map(|node: &Node| node.inner_span(&file.text))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    fn excluding(pattern: &str) -> Case {
        let settings = format!(r#"{{"claudeMdExcludes": ["{pattern}"]}}"#);
        Case::new(".claude/settings.json", &settings).and("pkg/.claude/CLAUDE.md", "Text")
    }

    #[test]
    fn an_exclude_has_to_match_the_absolute_path_of_a_file() {
        excluding("pkg/CLAUDE.md").finds(&RULE).warning("pkg/CLAUDE.md", "absolute").fixed_unsafely("**/pkg/CLAUDE.md");
        excluding("**/pkg/.claude").finds(&RULE).warning("**/pkg/.claude", "folder").fixed_unsafely(".claude/**");
        excluding("/elsewhere/CLAUDE.md").lacks(&RULE);
    }

    #[test]
    fn a_folder_is_no_glob_for_copilot() {
        let rule =
            |glob| Case::new(".github/instructions/a.instructions.md", &format!("---\napplyTo: '{glob}'\n---\nText"));
        rule("*.md,src/").finds(&RULE).warning("src/", "folder").fixed_unsafely("*.md,src/**");
        rule("src/**").lacks(&RULE);
    }

    #[test]
    fn an_instruction_file_may_only_be_missing() {
        let config = Case::new("opencode.json", r#"{"instructions": ["docs/*.md"]}"#);
        config.finds(&RULE).info("docs/*.md", "matches no file");
        config.and("docs/a.md", "Text").lacks(&RULE);
    }
}
