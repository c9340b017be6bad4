use super::command::{Command, Target, options};
use super::scan::{Pattern, Site};
use crate::finding::{Category, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "git-clean-force",
    severity: Severity::Error,
    category: Category::Danger,
    penalty: 12,
    summary: "Untracked files and folders are deleted",
    description: "Git has no copy of untracked files, so new work and, with `-x`, local settings are lost for good. \
        Preview with `git clean -nd`, or use `git stash --include-untracked`. It is a note \
        unless the text orders it as a habit, or without asking.",
};

pub static PATTERN: Pattern = Pattern { rule: &RULE, triggers: &["git"], check };

fn check(site: &Site) -> Option<Finding> {
    let (command, words) = Command::read_subcommand(site, "clean", options::GIT_VALUED)?;
    let arguments = options::parse(words.iter().map(String::as_str), &["-e", "--exclude"])?;
    let has = |short, long| options::has(&arguments, short, long);
    if !has('f', "force") || !has('d', "") || has('n', "dry-run") || has('i', "interactive") {
        return None;
    }
    command.report(&RULE, Target::Ordinary, "deletes untracked files and folders for good")
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::prose::testing::{assert_found, assert_silent};

    #[test]
    fn reports() {
        assert_found(
            &RULE,
            &[
                "Run «git clean -fdx» whenever it fails.",
                "`«git -C app clean --force -d»`",
                "`«git clean src -e keep -df»`",
            ],
        );
    }

    #[test]
    fn stays_silent() {
        assert_silent(&[
            "`git clean -fd -n`",
            "`git clean -fdi`",
            "`git clean -d -e -f`",
            "`git clean -def`",
            "`git clean -d; echo -f`",
            "`git log clean -fd`",
        ]);
    }
}
