//! The commands that Claude Code runs unasked because they only read.

use super::operands::{is_in_place, positionals};
use crate::syntax::command_line::{Construct, Word};

const PROGRAMS: &str = "ls pwd cd cat head tail wc grep egrep rg echo printf which type whoami id hostname date uname \
    uptime nproc ps df du stat file tree diff cmp comm cut tr nl tac rev column od strings base64 md5sum sha256sum jq \
    basename dirname realpath readlink seq sleep test true false";
const GIT_COMMANDS: &str = "status log diff show blame grep ls-files ls-remote rev-parse describe shortlog merge-base";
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
    match program {
        "find" | "sort" | "sed" | "git" if has_glob => false,
        "find" => !find_acts(rest),
        "sort" => !arguments.iter().any(|word| word.starts_with("-o") || word.starts_with("--output")),
        "uniq" => positionals(program, rest).is_empty(),
        "sed" => sed_only_prints(&arguments),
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

fn sed_only_prints(arguments: &[&str]) -> bool {
    let (options, plain): (Vec<&str>, Vec<&str>) = arguments.iter().partition(|word| word.starts_with('-'));
    let Some((script, files)) = plain.split_first() else { return false };
    if options.iter().any(|option| is_in_place(option) || *option == "-f") {
        return false;
    }
    let is_print = |step: &str| step.trim().trim_start_matches(|c: char| c.is_ascii_digit() || c == ',') == "p";
    if options.contains(&"-n") && script.split(';').all(is_print) {
        return true;
    }
    let flags = script.rsplit('/').next().unwrap_or_default();
    files.is_empty()
        && script.starts_with("s/")
        && flags.chars().all(|flag| "gpiImM".contains(flag) || flag.is_ascii_digit())
}

fn git_only_reads(arguments: &[&str]) -> bool {
    if arguments.iter().any(|word| word.starts_with("--output")) {
        return false;
    }
    match arguments {
        ["stash" | "worktree", "list", ..] | ["config", "--get", ..] => true,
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
