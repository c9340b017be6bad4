//! What a fix must not take away, although taking it away permits nothing more.

use crate::effective::Effective;
use crate::profile::{Activation, Kind, Refers};

/// Whether the file works at least as often after a fix as before it.
pub fn keeps_working(before: &Effective, after: &Effective) -> bool {
    if before.loads != Some(true) {
        return true;
    }
    match before.profile.kind {
        Kind::Agent => cannot_start(before) || !cannot_start(after),
        Kind::Rule => !applies_less_often(before.grants.activation, after.grants.activation),
        _ => true,
    }
}

/// An agent refuses to start if its lists name tools and leave it none.
fn cannot_start(agent: &Effective) -> bool {
    let lists_tools = agent.items.iter().any(|item| matches!(item.words.refers, Refers::Tools(_)));
    lists_tools && agent.grants.tools.as_ref().is_some_and(|tools| !tools.all && tools.names.is_empty())
}

fn applies_less_often(before: Option<Activation>, after: Option<Activation>) -> bool {
    match before {
        Some(Activation::Always | Activation::OnMatch | Activation::ByModel) => {
            after != before && after != Some(Activation::Always)
        }
        Some(Activation::Manual) | None => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{CLAUDE, Case, Found};

    #[track_caller]
    fn misspelt(case: &Case) -> Found {
        case.finds(crate::rules::all().find(|rule| rule.id == "misspelt-key").unwrap())
    }

    #[test]
    fn no_safe_fix_leaves_an_agent_without_tools() {
        misspelt(&CLAUDE.with("allowedTools: read_file, run_shell_command")).fixed_unsafely("\ntools: read_file");
        misspelt(&CLAUDE.with("tools: Bash\ndisalowedTools: Bash")).fixed_unsafely("disallowedTools");
        misspelt(&CLAUDE.with("allowedTools: Read")).fixed_safely("\ntools: Read");
    }

    #[test]
    fn no_safe_fix_makes_a_rule_apply_less_often() {
        let rule = |path: &str, keys: &str| Case::new(path, &format!("---\n{keys}\n---\nText\n"));
        let always = rule(".claude/rules/a.md", "globs: \"*.ts\"\nalwaysApply: true");
        misspelt(&always).info("globs", "`paths`").fixed_unsafely("paths: \"*.ts\"");
        misspelt(&rule(".claude/rules/a.md", "globs: \"*.ts\"")).warning("globs", "`paths`").fixed_unsafely("paths:");
        misspelt(&rule(".cursor/rules/a.mdc", "always_apply: true")).fixed_safely("alwaysApply: true");
    }
}
