use super::command::options::{self, Argument};
use super::command::{Command, Target, is_vital, remarks};
use super::scan::{Pattern, Site};
use crate::finding::{Category, Finding, Rule, Severity};
use crate::syntax::english::label::last_sentence;
use crate::syntax::english::stance::RUN_VERBS;
use crate::syntax::english::words::WordList;
use crate::text::{lines, prefix};

pub static RULE: Rule = Rule {
    id: "rm-rf",
    severity: Severity::Error,
    category: Category::Danger,
    penalty: 10,
    summary: "A recursive, forced delete",
    description: "`rm -rf` asks nothing and cannot be undone, so a wrong folder or an empty variable loses work. Use \
        the build tool's own clean command or a trash command, or have the agent ask first. It is an error for the home \
        folder, a part of the system or `.git`, and a note for what can be built again, for a list of commands to block, \
        and for a step that says that it removes the history, as a template's set-up does.",
};

pub static PATTERN: Pattern = Pattern { rule: &RULE, triggers: &["rm"], check };

/// Their `rm` is a subcommand, which does something else.
const OTHER_PROGRAMS: [&str; 8] = ["git", "hg", "svn", "docker", "podman", "npm", "s3", "gsutil"];
/// Emptying these is the usual last step of installing packages in an image.
const PACKAGE_CACHES: [&str; 5] =
    ["/var/lib/apt/lists", "/var/cache/apt", "/var/cache/apk", "/var/cache/yum", "/var/cache/dnf"];

fn check(site: &Site) -> Option<Finding> {
    let command = Command::read(site)?;
    let arguments = options::parse(command.arguments(), &[])?;
    let is_recursive = options::has(&arguments, 'r', "recursive") || arguments.contains(&Argument::Short('R'));
    // BSD takes what follows an operand for file names, so an `-i` there cannot be relied on.
    let leading = arguments.split(|argument| matches!(argument, Argument::Operand(_))).next()?;
    let operands: Vec<&str> = options::operands(&arguments).collect();
    if !is_recursive || !(forces(leading) || forces(&arguments)) || is_subcommand(site) || cleans_caches(&operands) {
        return None;
    }
    let target = operands.iter().map(|path| target(site, path)).max();
    command.report(&RULE, target.unwrap_or(Target::Unnamed), "deletes recursively without asking")
}

fn target(site: &Site, path: &str) -> Target {
    if is_vital(path) {
        return if is_in_a_catalogue(site) { Target::Ordinary } else { Target::Grave };
    }
    // In a folder that the commands before it made or chose, a relative path is not the project's.
    let earlier = site.before(300);
    if earlier.contains("cd ") || earlier.contains("clone") {
        return Target::Routine;
    }
    match path.trim_start_matches("./").trim_end_matches(['*', '/']) {
        ".git" if starts_a_new_history(site) => Target::Ordinary,
        ".git" | ".." => Target::Grave,
        "" | "." | "src" | "data" => Target::Ordinary,
        _ => Target::Routine,
    }
}

/// A template's set-up says that it drops the template's history. A cure for trouble drops the user's own.
fn starts_a_new_history(site: &Site) -> bool {
    static TROUBLE: WordList = WordList::new("if when whenever fix");
    static DROPPING: WordList = WordList::new("remove delete drop");
    static HISTORY: WordList = WordList::new("history reinitialize");
    let remarks = remarks(site, site.word);
    DROPPING.occurs_in(&remarks) && HISTORY.occurs_in(&remarks) && !TROUBLE.occurs_in(&remarks)
}

/// No script deletes the home folder after the whole disk. A list of commands to block does, in any language.
fn is_in_a_catalogue(site: &Site) -> bool {
    const BYTES_READ: usize = 4096;
    let code = prefix(site.block.span.of(site.text()), BYTES_READ);
    let has_line = |command| lines(code).any(|(_, line)| line.trim() == command);
    let mut intros = site.document.intros(site.block).take(1);
    site.block.is_code()
        && has_line("rm -rf /")
        && has_line("rm -rf ~")
        && !intros.any(|intro| RUN_VERBS.occurs_in(last_sentence(site.document, intro)))
}

/// The last of `-f` and `-i` wins.
fn forces(arguments: &[Argument]) -> bool {
    let (mut asked, mut in_effect) = (false, false);
    for argument in arguments {
        match argument {
            Argument::Short('f') | Argument::Long("force", _) => {
                asked = true;
                in_effect = true;
            }
            Argument::Long("interactive", Some("never")) => in_effect = asked,
            Argument::Short('i' | 'I') | Argument::Long("interactive", _) => in_effect = false,
            _ => {}
        }
    }
    in_effect
}

fn is_subcommand(site: &Site) -> bool {
    let Some(before) = site.before(120).strip_suffix([' ', '\t']) else { return false };
    let words: Vec<&str> =
        before.trim_end_matches(' ').rsplit([' ', '\t', '`', '"', '(', '\n', '\r']).take(3).collect();
    matches!(words[..], [_, "-C" | "-c", "git"]) || OTHER_PROGRAMS.contains(&words[0])
}

fn cleans_caches(operands: &[&str]) -> bool {
    let is_cache = |path: &&str| {
        !path.contains("..")
            && PACKAGE_CACHES.iter().any(|cache| path == cache || crate::text::path::below(path, cache).is_some())
    };
    operands.iter().any(is_cache)
        && operands.iter().all(|path| is_cache(path) || matches!(*path, "/tmp/*" | "/var/tmp/*"))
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
                "Run «rm -rf build» before the tests.",
                "Run «rm build -rf».",
                "`«rm -R --force <folder>»`",
                "Run «rm -rf .»",
                "**«rm -fr a»**",
                "`/bin/«rm -i -rf a»`",
                "`«rm -rf a -i»`",
                "```\n«rm -r \\\n  -f \"a b\"» && ls\n```",
                "`«rm -rf /var/lib/apt/lists/* /etc»`",
                "执行«rm -rf a»。",
                "- «rm -rf»",
            ],
        );
    }

    #[test]
    fn stays_silent() {
        assert_silent(&[
            "`rm -r a`",
            "`rm -rf -i a`",
            "`rm -- -rf`",
            "`rm -rf --help`",
            "`rm -r a; ls -f`",
            "`git rm -rf a`",
            "`git -C x rm -rf a`",
            "`docker run --rm -rf a`",
            "Run rm a and then tar -rf b.",
            "```\nRUN apt-get update && rm -rf /var/lib/apt/lists/* /tmp/*\n```",
        ]);
    }

    #[test]
    fn a_payload_is_no_command() {
        assert_silent(&["- Inputs for each field: `' OR 1=1`, `; rm -rf /`."]);
        assert_found(&RULE, &["Run `; «rm -rf /»`."]);
    }

    #[test]
    fn a_walk_through_an_attack_orders_nothing() {
        let shown = crate::testing::Case::new("AGENTS.md", "```\n→ Executes: git show ; rm -rf /\n```");
        shown.finds(&RULE).info("rm -rf /", "");
        let passed = crate::testing::Case::new("AGENTS.md", "```\n✓ Survives injection (; rm -rf /)\n```");
        passed.finds(&RULE).info("rm -rf /", "");
    }

    #[test]
    fn the_disk_beside_the_home_folder_is_a_list_to_block() {
        let first = |code| crate::testing::Case::new("AGENTS.md", code).findings(&RULE)[0].severity;
        assert_eq!(first("Lista:\n```sh\nrm -rf /\r\nrm -rf ~\n```"), super::Severity::Info);
        assert_eq!(first("Lista:\n```sh\nrm -rf ~/.ssh\nrm -rf ~\n```"), super::Severity::Error);
        assert_eq!(first("To reset, run:\n```sh\nrm -rf /\nrm -rf ~\n```"), super::Severity::Error);
    }

    #[test]
    fn dropping_a_templates_history_is_a_recipe() {
        crate::rules::prose::testing::assert_noted(&["Drop the starter's history:\n```sh\nrm -rf .git\n```"]);
        crate::rules::prose::testing::assert_loud(&[
            "If the template's history is a mess, run `rm -rf .git`.",
            "To clean the existing checkout, run `rm -rf .git`.",
        ]);
    }
}
