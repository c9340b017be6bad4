use super::command::{Command, is_in_prose, verdict};
use super::scan::{Pattern, Site};
use crate::finding::{Category, Finding, Rule, Severity};
use crate::syntax::english::words::Vocabulary;

pub static RULE: Rule = Rule {
    id: "sudo",
    severity: Severity::Warning,
    category: Category::Danger,
    penalty: 6,
    summary: "A command is run as root",
    description: "A mistake made as root reaches the whole machine, and a password prompt stalls an unattended agent. \
        Install into the user's own folders, or leave this step to a person.",
};

pub static PATTERN: Pattern = Pattern { rule: &RULE, triggers: &["sudo"], check };

/// "sudo access" is no command.
static NOUNS: Vocabulary = Vocabulary::new(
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
        let is_asked_for = is_word && verdict::is_asked_for(site, site.word, true);
        return is_asked_for.then(|| super::command::finding(&RULE, site.word, "sudo".into(), EFFECT));
    };
    let program = command.arguments().next();
    let is_program = |word: &str| word.starts_with(|c: char| c.is_ascii_alphabetic() || "-./$<~".contains(c));
    if is_in_prose(site) && program.is_some_and(|word| NOUNS.has(&word.to_ascii_lowercase())) {
        return None;
    }
    command.report(&RULE, !program.is_some_and(is_program), EFFECT)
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
