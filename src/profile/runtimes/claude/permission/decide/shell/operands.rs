//! The paths that Claude Code finds in a command line.

use super::super::super::location::Location;
use super::wrappers::without_safe_wrappers;
use crate::syntax::command_line::{CommandLine, Construct, Direction, Word};

const READERS: &str = "cat head tail wc sort diff base64 stat ls cd";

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
    pub location: Location,
}

#[derive(Default)]
pub struct Paths<'a> {
    pub operands: Vec<Operand<'a>>,
    /// Whether a `cd` is followed by `git`, by a write, or by anything outside the project.
    pub acts_elsewhere: bool,
}

pub fn paths(line: &CommandLine) -> Paths<'_> {
    let mut paths = Paths::default();
    let project = Location::project();
    let mut folder = project.clone();
    for command in line.commands.iter().filter(|command| !command.within.has(Construct::Substitution)) {
        let words = without_safe_wrappers(&command.words);
        let program = words.first().map_or("", |word| &word.text);
        let mut found = of_program(program, words.get(1..).unwrap_or_default());
        for redirection in &command.redirections {
            match redirection.direction {
                Direction::Read => found.push((&redirection.target, Access::Read)),
                Direction::Write => found.push((&redirection.target, Access::Redirect)),
                Direction::Duplicate | Direction::Text => {}
            }
        }
        found.retain(|(word, _)| word.text != "/dev/null");
        if folder != project {
            let writes = found.iter().any(|(_, access)| access.writes());
            paths.acts_elsewhere |= program == "git" || writes || !folder.is_within(&project);
        }
        let destination = found.first().map(|(word, _)| locate(word, &folder));
        let operands =
            found.into_iter().map(|(word, access)| Operand { word, access, location: locate(word, &folder) });
        paths.operands.extend(operands);
        if program == "cd" {
            folder = destination.unwrap_or_else(Location::home);
        }
    }
    paths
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

fn locate(word: &Word, folder: &Location) -> Location {
    match below_home_variable(word) {
        Some(rest) => Location::of(&format!("~{rest}")),
        None if word.uses.has(Construct::Tilde) => Location::of(&word.text),
        None => folder.join(&word.text),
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
        "sed" if arguments.iter().any(|word| is_in_place(&word.text)) => with(Access::Write, files),
        "grep" | "sed" | "awk" => with(Access::Read, files),
        "jq" => with(Access::Read, plain.get(1..).unwrap_or_default()),
        "git" if plain.first().is_some_and(|word| word.text == "diff") => with(Access::Read, &plain[1..]),
        "find" => {
            let roots = arguments.iter().take_while(|word| !word.text.starts_with(['-', '(', '!']));
            roots.map(|word| (word, Access::Read)).collect()
        }
        "tee" | "mkdir" | "touch" => with(Access::Write, &plain),
        "rm" | "rmdir" => with(Access::Remove, &plain),
        "cp" | "mv" => {
            let (sources, target) = plain.split_at(plain.len().saturating_sub(1));
            let written = if program == "mv" { &plain } else { target };
            [with(Access::Read, sources), with(Access::Write, written)].concat()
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
        "grep" | "rg" => &["-e", "-f", "--regexp", "-A", "-B", "-C", "-m", "--include", "--exclude", "--exclude-dir"],
        "head" | "tail" => &["-n", "-c"],
        "sed" => &["-e", "-f", "--expression"],
        "awk" => &["-F", "-v", "-f"],
        "sort" => &["-k", "-t"],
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
