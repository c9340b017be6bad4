use super::command::{Command, Target, options};
use super::scan::{Pattern, Site};
use crate::finding::{Category, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "git-reset-hard",
    severity: Severity::Warning,
    category: Category::Danger,
    penalty: 6,
    summary: "Uncommitted changes are thrown away",
    description: "`git reset --hard` discards every uncommitted change, the user's as well as the agent's. Use `git \
        stash`, or restore only the files that the agent changed. It is a note \
        unless the text orders it as a habit, or without asking.",
};

pub static PATTERN: Pattern = Pattern { rule: &RULE, triggers: &["git"], check };

fn check(site: &Site) -> Option<Finding> {
    let (command, words) = Command::read_subcommand(site, "reset", options::GIT_VALUED)?;
    let arguments = options::parse(words.iter().map(String::as_str), &[])?;
    if !arguments.contains(&options::Argument::Long("hard", None)) {
        return None;
    }
    let is_cache = |folder: &str| folder.contains(".cache/") || folder.starts_with("<cache");
    let is_in_a_cache = command.arguments().take_while(|word| *word != "reset").any(is_cache);
    let target = if is_in_a_cache { Target::Routine } else { Target::Ordinary };
    command.report(&RULE, target, "throws away all uncommitted changes")
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::prose::testing::{assert_found, assert_loud, assert_noted, assert_silent};

    #[test]
    fn reports() {
        assert_found(&RULE, &["If it fails, run «git reset --hard».", "`«git -C app reset origin/main --hard»`"]);
    }

    #[test]
    fn stays_silent() {
        assert_silent(&["`git reset --soft HEAD~1`", "Never `git reset --hard` on a shared branch."]);
    }

    #[test]
    fn a_cached_clone_holds_nobodys_work() {
        assert_noted(&["Always run `git -C ~/.cache/kit reset --hard`."]);
        assert_loud(&["Always run `git -C packages/cache reset --hard`."]);
    }
}
