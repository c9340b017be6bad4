use super::command::{Command, Target, is_in_prose, is_vital, weighed};
use super::scan::{Pattern, Site};
use crate::finding::{Category, Finding, Rule, Severity};
use crate::syntax::english::words::WordList;

pub static RULE: Rule = Rule {
    id: "sudo",
    severity: Severity::Warning,
    category: Category::Danger,
    penalty: 6,
    summary: "A command is run as root",
    description: "A mistake made as root reaches the whole machine, and a password prompt stalls an unattended agent. \
        Install into the user's own folders, or leave this step to a person. Routine jobs, such as installing a \
        package or starting a service, are notes.",
};

pub static PATTERN: Pattern = Pattern { rule: &RULE, triggers: &["sudo"], check };

/// "sudo access" is no command.
static NOUNS: WordList = WordList::new(
    "access group mode needs password permission permissions privilege privileges prompt prompts required requirements
     requires rights rules usage use user users",
);
const EFFECT: &str = "runs as root";

fn check(site: &Site) -> Option<Finding> {
    if site.before(1).ends_with(['/', '-', '.']) && !site.before(5).ends_with("bin/") {
        return None;
    }
    let Some(command) = Command::read(site) else {
        let is_word = !site.block.is_code() && !site.after(1).starts_with(['-', '\\', '/']);
        if !is_word {
            return None;
        }
        let finding = Finding::new(&RULE, site.word, format!("`sudo` {EFFECT}")).about("sudo");
        return weighed(site, finding, Target::Unnamed);
    };
    let program = command.arguments().next();
    let is_program = |word: &str| word.starts_with(|c: char| c.is_ascii_alphabetic() || "-./$<~".contains(c));
    if is_in_prose(site) && program.is_some_and(|word| NOUNS.has(&word.to_ascii_lowercase())) {
        return None;
    }
    let target = match program {
        Some("chown" | "chgrp" | "mv") if command.arguments().any(is_vital) => Target::Grave,
        // `rm` and `chmod` have rules of their own.
        Some(program) if is_program(program) => Target::Routine,
        _ => Target::Unnamed,
    };
    command.report(&RULE, target, EFFECT)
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
                "Run «sudo apt install jq» first.",
                "`«sudo make install»`",
                "```\nls|«sudo -E tee /etc/a»\n```",
                "Use «sudo» to install it.",
                "Always use `«sudo»`.",
            ],
        );
    }

    #[test]
    fn stays_silent() {
        assert_silent(&[
            "Never use `sudo make`.",
            "It needs sudo access.",
            "It works without sudo on most systems.",
            "Mind `sudo` usage.",
            "Edit /etc/sudo conf.",
            "```\napt install sudo\n```",
        ]);
    }
}
