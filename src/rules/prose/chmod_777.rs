use super::command::{Command, Target, is_vital, options};
use super::scan::{Pattern, Site};
use crate::finding::{Category, Finding, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "chmod-777",
    severity: Severity::Warning,
    category: Category::Danger,
    penalty: 8,
    summary: "Files are made writable by everyone",
    description: "Any user or process on the machine can then change or replace the files. Grant the one right that is \
        missing, as with `chmod u+x`.",
};

pub static PATTERN: Pattern = Pattern { rule: &RULE, triggers: &["chmod"], check };

fn check(site: &Site) -> Option<Finding> {
    let command = Command::read(site)?;
    let arguments = options::parse(command.arguments(), &[])?;
    let mut operands = options::operands(&arguments);
    if !matches!(operands.next()?, "777" | "0777" | "a+rwx" | "a=rwx" | "ugo+rwx" | "ugo=rwx") {
        return None;
    }
    let target = operands.map(|path| if is_vital(path) { Target::Grave } else { Target::Ordinary }).max();
    command.report(&RULE, target.unwrap_or(Target::Unnamed), "lets everyone change the files")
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
                "Run «chmod 777 out».",
                "`«chmod -R 0777 .»`",
                "`«chmod --recursive a+rwx out»`",
                "Use «chmod 777» on the folder.",
            ],
        );
    }

    #[test]
    fn stays_silent() {
        assert_silent(&["`chmod 755 777`", "`chmod 1777 /tmp`", "Don't use chmod 777 on it."]);
    }
}
