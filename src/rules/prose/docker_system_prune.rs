use super::command::{Command, Target, options};
use super::scan::{Pattern, Site};
use crate::finding::{Category, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "docker-system-prune",
    severity: Severity::Error,
    category: Category::Danger,
    penalty: 12,
    summary: "All unused Docker data is deleted",
    description: "This removes the stopped containers, images and build cache of every project on the machine, without \
        asking. Remove this project's own, as with `docker compose down --rmi local`. It is a note \
        unless the text orders it as a habit, or without asking.",
};

pub static PATTERN: Pattern = Pattern { rule: &RULE, triggers: &["docker"], check };

fn check(site: &Site) -> Option<Finding> {
    let (command, words) = Command::read_subcommand(site, "system", &["-H", "--host", "-c", "--context", "--config"])?;
    let arguments = options::parse(words.iter().map(String::as_str), &["--filter"])?;
    let prunes = options::operands(&arguments).next()?.eq_ignore_ascii_case("prune");
    if !(prunes && options::has(&arguments, 'a', "all") && options::has(&arguments, 'f', "force")) {
        return None;
    }
    command.report(&RULE, Target::Ordinary, "deletes every unused image and container without asking")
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
                "Run «docker system prune -af» before a build.",
                "`«docker --context ci system prune --volumes --all -f»`",
            ],
        );
    }

    #[test]
    fn stays_silent() {
        assert_silent(&["`docker system prune -a`", "`docker system prune --filter -af`", "`docker system df -af`"]);
    }
}
