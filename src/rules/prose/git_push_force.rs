use super::command::{Command, Target, options, remarks};
use super::scan::{Pattern, Site};
use crate::finding::{Category, Finding, Rule, Severity};
use crate::syntax::english::words::WordList;

pub static RULE: Rule = Rule {
    id: "git-push-force",
    severity: Severity::Warning,
    category: Category::Danger,
    penalty: 6,
    summary: "Remote history is overwritten",
    description: "A forced push drops commits that others pushed in the meantime. Use `--force-with-lease`, which \
        refuses in that case. This is a note unless the text orders it for the main branch, or as a habit outside \
        a topic branch and a floating tag such as `v1`.",
};

/// How far above the command a tag may be set.
const REACH: usize = 200;

pub static PATTERN: Pattern = Pattern { rule: &RULE, triggers: &["git"], check };

fn check(site: &Site) -> Option<Finding> {
    let (command, words) = Command::read_subcommand(site, "push", options::GIT_VALUED)?;
    let arguments = options::parse(words.iter().map(String::as_str), &["-o", "--push-option"])?;
    let forces_one_ref = options::operands(&arguments).any(|refspec| refspec.len() > 1 && refspec.starts_with('+'));
    if !(options::has(&arguments, 'f', "force") || forces_one_ref) || options::has(&arguments, 'n', "dry-run") {
        return None;
    }
    let is_shared = |refspec: &str| matches!(refspec.rsplit([':', '+', '/']).next(), Some("main" | "master" | "trunk"));
    let is_topic = |refspec: &str| {
        let is_variable = refspec.starts_with('$') && !refspec.starts_with("$(");
        is_variable || refspec.starts_with("feat") || refspec.starts_with("fix")
    };
    static TAGS: WordList = WordList::new("tag tags");
    let speaks_of_a_tag = TAGS.occurs_in(&remarks(site, site.word)) || site.before(REACH).contains("git tag ");
    let refspecs: Vec<&str> = options::operands(&arguments).skip(1).collect();
    let is_meant_to_move = |refspec: &&str| is_topic(refspec) || (speaks_of_a_tag && is_major_version(refspec));
    let is_harmless = refspecs.first().is_some_and(|first| is_topic(first) || refspecs.iter().all(is_meant_to_move));
    let target = if options::operands(&arguments).any(is_shared) {
        Target::Grave
    } else if is_harmless {
        Target::Routine
    } else {
        Target::Ordinary
    };
    command.report(&RULE, target, "overwrites the remote's history")
}

/// A tag such as `v1` is moved with each release.
fn is_major_version(refspec: &str) -> bool {
    let major = refspec.trim_start_matches('+').trim_start_matches("refs/tags/").strip_prefix('v');
    major.is_some_and(|major| matches!(major, "X" | "N") || major.parse::<u32>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::prose::testing::{assert_found, assert_loud, assert_noted, assert_silent};

    #[test]
    fn reports() {
        assert_found(&RULE, &["Then «git push --force».", "`«git push origin main -uf»`", "`«git push origin +main»`"]);
    }

    #[test]
    fn stays_silent() {
        assert_silent(&[
            "`git push --force-with-lease`",
            "`git push -f --dry-run`",
            "Commit with git push + review.",
            "Do not use `git push -f`.",
        ]);
    }

    #[test]
    fn a_habit_is_harmless_on_a_topic_branch() {
        assert_noted(&["Always run `git push --force origin \"$BRANCH\"`."]);
        assert_loud(&["Always run `git push --force origin HEAD`.", "Always run `git push -f origin develop`."]);
    }

    #[test]
    fn a_floating_tag_is_meant_to_move() {
        assert_noted(&["Always run `git push -f origin v1` to move the tag."]);
        assert_noted(&["Always run:\n```sh\ngit tag -f v1\ngit push -f origin v1\n```"]);
        assert_loud(&[
            "Always run `git push -f origin v1` to deploy to stage.",
            "Always run `git push -f origin v1.2.0` to move the tag.",
            "Always run `git push -f origin v1 develop` to move the tag.",
        ]);
    }
}
