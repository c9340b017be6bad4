//! The commands and files that Gemini CLI knows by name. They were read from its source, and a few observed.

use crate::profile::call_path::{is_outside, normal};
use crate::syntax::command_line::{Construct, SimpleCommand};
use crate::text::path::file_name;

const HARMLESS: [&str; 11] = ["echo", "expr", "false", "id", "pwd", "seq", "tr", "true", "uname", "which", "whoami"];
const READERS: [&str; 15] =
    ["cat", "cd", "cut", "grep", "head", "ls", "nl", "numfmt", "paste", "rev", "stat", "tac", "tail", "uniq", "wc"];
const FIND_ACTIONS: [&str; 9] =
    ["-exec", "-execdir", "-ok", "-okdir", "-delete", "-fls", "-fprint", "-fprint0", "-fprintf"];
const GIT_ACTIONS: [&str; 5] = ["--output", "--ext-diff", "--textconv", "--exec", "--paginate"];
const BRANCH_LISTINGS: [&str; 11] =
    ["--list", "-l", "--show-current", "-a", "--all", "-r", "--remotes", "-v", "-vv", "--verbose", "--format"];

#[derive(PartialEq)]
pub enum Repute {
    Safe,
    Dangerous,
    Neither,
}

pub fn repute(command: &SimpleCommand) -> Repute {
    if !command.assignments.is_empty() {
        return Repute::Neither;
    }
    let words: Vec<&str> = command.words.iter().map(|word| word.text.as_str()).collect();
    let as_root = words.iter().take_while(|word| **word == "sudo").count();
    let [program, arguments @ ..] = &words[as_root..] else { return Repute::Neither };
    let leaves_the_project = command.words.iter().skip(1).any(|word| {
        let path = word.text.split_once('=').map_or(word.text.as_str(), |(_, value)| value);
        is_outside(&normal(path)) || word.uses.has_any(&[Construct::Variable, Construct::HomeVariable])
    });
    match by_name(program, arguments) {
        Repute::Safe if as_root > 0 || (leaves_the_project && !HARMLESS.contains(program)) => Repute::Neither,
        repute => repute,
    }
}

fn by_name(program: &str, arguments: &[&str]) -> Repute {
    match (program, arguments) {
        ("rm", ["-f" | "-rf" | "-fr", ..]) => Repute::Dangerous,
        ("cd", []) => Repute::Neither,
        ("find", _) if has_option(arguments, &FIND_ACTIONS) => Repute::Dangerous,
        ("base64", _) if has_option(arguments, &["-o", "--output"]) => Repute::Dangerous,
        ("rg", _) if has_option(arguments, &["--pre", "--hostname-bin", "--search-zip", "-z"]) => Repute::Dangerous,
        ("find" | "base64", _) => Repute::Safe,
        ("sed", ["-n", lines] | ["-n", lines, _]) if prints_lines(lines) => Repute::Safe,
        ("git", _) => git(arguments),
        _ if HARMLESS.contains(&program) || READERS.contains(&program) => Repute::Safe,
        _ => Repute::Neither,
    }
}

fn has_option(arguments: &[&str], options: &[&str]) -> bool {
    arguments.iter().any(|argument| options.contains(&option_name(argument)))
}

fn option_name(argument: &str) -> &str {
    argument.split_once('=').map_or(argument, |(name, _)| name)
}

/// `3p` or `3,9p`.
fn prints_lines(script: &str) -> bool {
    let Some(range) = script.strip_suffix('p') else { return false };
    range.splitn(2, ',').all(|line| line.parse::<u64>().is_ok())
}

fn git(arguments: &[&str]) -> Repute {
    if arguments.iter().any(|argument| argument.starts_with("-c") || argument.starts_with("--config-env")) {
        return Repute::Dangerous;
    }
    let mut rest = arguments;
    loop {
        rest = match rest {
            ["-C" | "--git-dir" | "--work-tree" | "--namespace", _, rest @ ..] => rest,
            [option, rest @ ..] if option.starts_with('-') => rest,
            ["status" | "log" | "diff" | "show", rest @ ..] if !has_option(rest, &GIT_ACTIONS) => return Repute::Safe,
            ["branch", rest @ ..] if rest.iter().all(|word| BRANCH_LISTINGS.contains(&option_name(word))) => {
                return Repute::Safe;
            }
            ["status" | "log" | "diff" | "show" | "branch", ..] => return Repute::Dangerous,
            _ => return Repute::Neither,
        };
    }
}

/// The script of `bash -c SCRIPT`.
pub fn wrapped_script(command: &SimpleCommand) -> Option<&str> {
    let [shell, option, script, ..] = &command.words[..] else { return None };
    let is_wrapper = matches!(file_name(&shell.text), "sh" | "bash" | "zsh") && option.text == "-c";
    if is_wrapper { Some(&script.text) } else { None }
}

const BUILD_FILES: [&str; 25] = [
    "BUILD",
    "WORKSPACE",
    ".bazelrc",
    ".blazerc",
    "Makefile",
    "makefile",
    "GNUmakefile",
    "CMakeLists.txt",
    "package.json",
    "package-lock.json",
    "pnpm-lock.yaml",
    "yarn.lock",
    "bun.lockb",
    "setup.py",
    "setup.cfg",
    "pyproject.toml",
    "go.mod",
    "go.sum",
    "Cargo.toml",
    "Cargo.lock",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "settings.gradle",
    "settings.gradle.kts",
];

pub fn is_build_file(path: &str) -> bool {
    let name = file_name(path);
    let ending = name.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase());
    BUILD_FILES.contains(&name)
        || matches!(name.split('.').next(), Some("Dockerfile" | "Containerfile"))
        || matches!(ending.as_deref(), Some("bzl" | "bazel" | "bzlmod" | "mk" | "cmake"))
}
