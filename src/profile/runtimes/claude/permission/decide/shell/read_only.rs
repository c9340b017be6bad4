//! The commands that Claude Code runs unasked because they only read.

use super::operands::{is_in_place, positionals};
use crate::syntax::command_line::{Construct, Word};

const PROGRAMS: &str = "ls pwd cd cat head tail wc grep egrep fgrep echo printf which type whoami id groups locale \
    uname uptime nproc free ps pgrep df du stat file diff cmp comm cut paste tr nl tac rev column fold fmt od hexdump \
    strings base64 md5sum sha1sum sha256sum basename dirname realpath readlink seq expr sleep test true false";
const GIT_COMMANDS: &str = "status log diff show blame grep ls-files rev-parse rev-list describe shortlog merge-base \
    cat-file for-each-ref";
const FIND_ACTIONS: &str = "-exec -execdir -ok -okdir -delete -fprint -fprint0 -fprintf -fls";
/// With one of these, a further word is a pattern or a commit, and not a name to create.
const GIT_FILTERS: &str = "-l --list --contains --no-contains --merged --no-merged --points-at";
const GIT_LISTING_FLAGS: &str = "-a --all -r --remotes -v -vv --verbose --show-current --sort --format --no-color -n";

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn is_read_only(words: &[Word]) -> bool {
    let Some((program, rest)) = words.split_first() else { return false };
    let program = program.text.as_str();
    let arguments: Vec<&str> = rest.iter().map(|word| word.text.as_str()).collect();
    // A glob could expand to an option that writes.
    let has_glob = rest.iter().any(|word| word.uses.has(Construct::Glob));
    let lacks = |options: &str| !arguments.iter().any(|word| is_among(word.split('=').next().unwrap_or(word), options));
    match program {
        _ if rest.iter().any(|word| word.written == "{}") => false,
        "find" | "sort" | "sed" | "git" if has_glob => false,
        "find" => !find_acts(rest),
        "sort" => !arguments.iter().any(|word| word.starts_with("-o") || word.starts_with("--output")),
        "uniq" | "hostname" => positionals(program, rest).is_empty(),
        "date" => lacks("-s --set"),
        "tree" => lacks("-o"),
        "rg" => lacks("--pre"),
        "fd" => lacks("-x -X --exec --exec-batch"),
        "jq" => lacks("-f --from-file"),
        "xargs" => matches!(arguments[..], ["echo" | "wc" | "grep" | "head" | "tail", ..]),
        "sed" => sed_only_prints(rest),
        "git" => git_only_reads(&arguments),
        "node" => matches!(arguments[..], ["-v" | "--version"]),
        "python" | "python3" => arguments == ["--version"],
        "docker" => matches!(arguments[..], ["ps" | "images" | "logs" | "inspect", ..]),
        _ => is_among(program, PROGRAMS),
    }
}

pub fn find_acts(arguments: &[Word]) -> bool {
    arguments.iter().any(|word| is_among(&word.text, FIND_ACTIONS))
}

/// A substitution on any input, or `-n` with lines to print.
pub fn is_simple_sed(arguments: &[Word]) -> bool {
    let Some(script) = sed_script(arguments) else { return false };
    let flags = script.rsplit(|c: char| script[1..].starts_with(c)).next().unwrap_or_default();
    let substitutes = script.starts_with('s') && flags.chars().all(|c| "gpiImM".contains(c) || c.is_ascii_digit());
    substitutes || sed_prints_lines(arguments)
}

fn sed_script(arguments: &[Word]) -> Option<&str> {
    let script = arguments.iter().find(|word| !word.text.is_empty() && !word.text.starts_with('-'))?;
    if script.text.is_char_boundary(1) { Some(&script.text) } else { None }
}

fn sed_prints_lines(arguments: &[Word]) -> bool {
    let is_print = |step: &str| step.trim().trim_start_matches(|c: char| c.is_ascii_digit() || c == ',') == "p";
    arguments.iter().any(|word| word.text == "-n")
        && sed_script(arguments).is_some_and(|script| script.split(';').all(is_print))
}

fn sed_only_prints(arguments: &[Word]) -> bool {
    if arguments.iter().any(|word| is_in_place(&word.text) || word.text == "-f") {
        return false;
    }
    let has_no_file = arguments.iter().filter(|word| !word.text.starts_with('-')).count() == 1;
    sed_prints_lines(arguments) || (has_no_file && is_simple_sed(arguments))
}

fn git_only_reads(arguments: &[&str]) -> bool {
    if arguments.iter().any(|word| word.starts_with("--output")) {
        return false;
    }
    match arguments {
        ["stash", "list" | "show", ..] | ["worktree", "list", ..] | ["ls-remote"] | ["config", "--get", ..] => true,
        ["reflog", rest @ ..] => !matches!(rest, ["expire" | "delete", ..]),
        ["branch" | "tag" | "remote", rest @ ..] => only_lists(rest),
        [command, ..] => is_among(command, GIT_COMMANDS),
        [] => false,
    }
}

fn only_lists(arguments: &[&str]) -> bool {
    let has_filter = arguments.iter().any(|word| is_among(word, GIT_FILTERS));
    arguments.iter().all(|word| {
        let flag = word.split('=').next().unwrap_or(word);
        if word.starts_with('-') {
            is_among(flag, GIT_FILTERS) || is_among(flag, GIT_LISTING_FLAGS)
        } else {
            has_filter
        }
    })
}
