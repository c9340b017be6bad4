//! The paths that Claude Code finds in a command line.

use super::variables::Variables;
use super::wrappers::{PATH_WRAPPERS, without};
use crate::profile::runtimes::claude::permission::location::DiskPath;
use crate::syntax::command_line::{CommandLine, Construct, Flow, SimpleCommand, Word};
use crate::text::path::file_name;

const READERS: &str = "cat head tail wc sort uniq diff cmp comm cut paste tr nl tac rev column fold fmt od hexdump \
    strings base64 md5sum sha1sum sha256sum file stat ls cd";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Read,
    Write,
    Remove,
    /// Written through `>` or `>>`.
    Redirect,
}

impl Access {
    pub fn writes(self) -> bool {
        self != Self::Read
    }
}

pub struct Operand<'a> {
    pub word: &'a Word,
    pub access: Access,
    pub location: DiskPath,
}

#[derive(Default)]
pub struct Paths<'a> {
    /// Those that rules are tried on. A group, braces or an open variable anywhere on the line leaves none.
    pub operands: Vec<Operand<'a>>,
    /// Whether a `cd` is followed by another, by `git`, by a write, or by anything outside the project.
    pub acts_elsewhere: bool,
    /// Whether it removes the project, the home folder or all that one of them holds.
    pub removes_everything: bool,
}

pub fn paths(line: &CommandLine) -> Paths<'_> {
    let mut paths = Paths::default();
    let mut is_followed = !line.uses.has_any(&[Construct::Group, Construct::Braces, Construct::Function]);
    let mut variables = Variables::default();
    let project = DiskPath::project();
    let mut folder = project.clone();
    for command in &line.commands {
        let words = without(PATH_WRAPPERS, &command.words);
        let program = words.first().map_or("", |word| &word.text);
        let mut found = of_program(program, words.get(1..).unwrap_or_default());
        found.extend(redirected(command));
        let operand = |(word, access)| Operand { word, access, location: locate(word, &folder, &variables) };
        let operands: Vec<Operand> =
            found.into_iter().filter(|(word, _)| word.text != "/dev/null").map(operand).collect();
        paths.removes_everything |= operands.iter().any(removes_everything);
        if command.within.has(Construct::Substitution) {
            continue;
        }
        let targets = command.redirections.iter().map(|redirection| &redirection.target);
        is_followed &= !command.words.iter().chain(targets).any(|word| variables.leave_open(word));
        if folder != project {
            let writes = operands.iter().any(|operand| operand.access.writes());
            paths.acts_elsewhere |= matches!(program, "git" | "cd") || writes || !folder.is_within(&project);
        }
        if program == "cd" {
            paths.acts_elsewhere |= operands.is_empty();
            folder = operands.first().map_or_else(DiskPath::home, |operand| operand.location.clone());
        }
        paths.operands.extend(operands);
        variables.learn(command);
    }
    if !is_followed {
        paths.operands.clear();
    }
    paths
}

fn redirected(command: &SimpleCommand) -> impl Iterator<Item = (&Word, Access)> {
    command.redirections.iter().filter_map(|redirection| match redirection.direction {
        Flow::Read => Some((&redirection.target, Access::Read)),
        Flow::Write => Some((&redirection.target, Access::Redirect)),
        Flow::Duplicate | Flow::Text => None,
    })
}

fn removes_everything(operand: &Operand) -> bool {
    if operand.access != Access::Remove {
        return false;
    }
    let is_all_of_a_folder = file_name(&operand.word.text) == "*";
    let removed = operand.location.join(if is_all_of_a_folder { ".." } else { "." });
    DiskPath::project().is_within(&removed) || DiskPath::home().is_within(&removed)
}

pub fn starts_at_home(word: &Word) -> bool {
    word.uses.has(Construct::Tilde) || below_home_variable(word).is_some()
}

fn below_home_variable(word: &Word) -> Option<&str> {
    if !word.uses.has(Construct::HomeVariable) {
        return None;
    }
    word.text.strip_prefix("$HOME").or_else(|| word.text.strip_prefix("${HOME}"))
}

fn locate(word: &Word, folder: &DiskPath, variables: &Variables) -> DiskPath {
    match below_home_variable(word) {
        Some(rest) => DiskPath::of(&format!("~{rest}")),
        None if word.uses.has(Construct::Tilde) => DiskPath::of(&word.text),
        None => folder.join(&variables.fill_in(word)),
    }
}

fn of_program<'a>(program: &str, arguments: &'a [Word]) -> Vec<(&'a Word, Access)> {
    let with = |access, words: &[&'a Word]| words.iter().map(|word| (*word, access)).collect::<Vec<_>>();
    let has_option = |names: &[&str]| arguments.iter().any(|word| names.contains(&word.text.as_str()));
    let plain = positionals(program, arguments);
    // The first is a pattern or script, unless an option gives that.
    let files =
        if has_option(&["-e", "-f", "--regexp", "--expression"]) { &plain } else { plain.get(1..).unwrap_or_default() };
    match program {
        "sed" if arguments.iter().any(|word| is_in_place(&word.text)) => {
            [with(Access::Read, files), with(Access::Write, files)].concat()
        }
        "grep" | "egrep" | "fgrep" | "rg" | "sed" | "awk" => {
            let script_files = arguments.windows(2).filter(|pair| pair[0].text == "-f").map(|pair| &pair[1]);
            script_files.chain(files.iter().copied()).map(|word| (word, Access::Read)).collect()
        }
        "jq" => with(Access::Read, plain.get(1..).unwrap_or_default()),
        "git" if plain.first().is_some_and(|word| word.text == "diff") => with(Access::Read, &plain[1..]),
        "find" => {
            let roots = arguments.iter().take_while(|word| !word.text.starts_with(['-', '(', '!']));
            roots.map(|word| (word, Access::Read)).collect()
        }
        "tee" | "mkdir" | "touch" => with(Access::Write, &plain),
        "rm" | "rmdir" => with(Access::Remove, &plain),
        "cp" | "mv" => {
            let sources = &plain[..plain.len().saturating_sub(1)];
            [with(Access::Read, sources), with(Access::Write, &plain)].concat()
        }
        _ if READERS.split(' ').any(|reader| reader == program) => with(Access::Read, &plain),
        _ => Vec::new(),
    }
}

pub fn is_in_place(option: &str) -> bool {
    let short = option.strip_prefix('-').unwrap_or_default();
    option.starts_with("--in-place") || short.trim_start_matches(['n', 'E', 'r', 's', 'z']).starts_with('i')
}

/// The arguments that are neither options nor their values.
pub fn positionals<'a>(program: &str, arguments: &'a [Word]) -> Vec<&'a Word> {
    let with_values: &[&str] = match program {
        "rg" => &["-e", "-f", "--regexp", "-A", "-B", "-C", "-m", "-g", "--glob", "-t", "--type"],
        "grep" | "egrep" | "fgrep" => {
            &["-e", "-f", "--regexp", "-A", "-B", "-C", "-m", "--include", "--exclude", "--exclude-dir"]
        }
        "head" | "tail" => &["-n", "-c"],
        "sed" => &["-e", "-f", "--expression"],
        "awk" => &["-F", "-v", "-f"],
        "sort" => &["-k", "-t"],
        "cut" => &["-d", "-f", "-c", "-b"],
        "mkdir" => &["-m"],
        "touch" => &["-t", "-d"],
        _ => &[],
    };
    let mut found = Vec::new();
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        match word.text.as_str() {
            "--" => found.extend(&mut words),
            option if with_values.contains(&option) => _ = words.next(),
            option if option.starts_with('-') => {}
            _ => found.push(word),
        }
    }
    found
}
