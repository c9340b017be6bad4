//! Programs that run the rest of their line, and the spellings under which rules see a command.

use super::variables::Variables;
use crate::syntax::command_line::{Assignment, CommandLine, SimpleCommand, Word};
use crate::text::path::file_name;

/// Allow rules see through these.
pub const SAFE_WRAPPERS: &[&str] = &["timeout", "time", "nice", "nohup", "stdbuf", "command"];
/// Path rules see through these.
pub const PATH_WRAPPERS: &[&str] = &["timeout", "time", "nice", "nohup", "stdbuf", "command", "env"];
/// The list of read-only commands sees through these.
pub const READ_ONLY_WRAPPERS: &[&str] = &["timeout", "command"];
/// Deny and ask rules see through these, and through the safe ones.
const OTHER_WRAPPERS: &[&str] = &["env", "sudo", "exec", "watch", "setsid", "xargs", "ionice", "flock"];
const MOST_WRAPPERS: usize = 8;

const SAFE_VARIABLES: &str = "NODE_ENV CI TZ TERM NO_COLOR FORCE_COLOR RUST_LOG RUST_BACKTRACE GOOS GOARCH CGO_ENABLED \
    GO111MODULE PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE";

fn options_with_values(wrapper: &str) -> &'static [&'static str] {
    match wrapper {
        "timeout" => &["-s", "-k", "--signal", "--kill-after"],
        "nice" | "watch" => &["-n"],
        "ionice" => &["-c", "-n"],
        "stdbuf" => &["-i", "-o", "-e"],
        "env" => &["-u", "-C"],
        "sudo" => &["-u", "-g", "-h", "-p", "-C", "-D", "-R", "-T", "-U"],
        "exec" => &["-a"],
        "xargs" => &["-n", "-I", "-P", "-L", "-d", "-s", "-E", "-a"],
        _ => &[],
    }
}

/// The command that the first word runs, if that is one of `wrappers`.
fn unwrapped<'a>(words: &'a [Word], wrappers: &[&str]) -> Option<&'a [Word]> {
    let (first, mut rest) = words.split_first()?;
    let wrapper = if wrappers == OTHER_WRAPPERS { file_name(&first.text) } else { &first.text };
    if !wrappers.contains(&wrapper) {
        return None;
    }
    loop {
        let word = rest.first()?.text.as_str();
        let skipped = match word {
            "-v" | "-V" if wrapper == "command" => return None,
            _ if options_with_values(wrapper).contains(&word) => 2,
            _ if word.starts_with('-') || (word.contains('=') && matches!(wrapper, "env" | "sudo")) => 1,
            _ if matches!(wrapper, "timeout" | "flock") && rest.len() > 1 => return Some(&rest[1..]),
            _ => return Some(rest),
        };
        rest = rest.get(skipped..)?;
    }
}

pub fn without<'a>(wrappers: &[&str], words: &'a [Word]) -> &'a [Word] {
    let layers = std::iter::successors(Some(words), |words| unwrapped(words, wrappers));
    layers.take(MOST_WRAPPERS).last().unwrap_or(words)
}

/// The words, then what is left of them as each wrapper is taken off.
pub fn layers(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    let inner = |words| unwrapped(words, SAFE_WRAPPERS).or_else(|| unwrapped(words, OTHER_WRAPPERS));
    std::iter::successors(Some(words), move |&words| inner(words)).take(MOST_WRAPPERS)
}

pub fn is_safe(assignment: &Assignment) -> bool {
    let (name, value) = (assignment.name.as_str(), assignment.value.text.as_str());
    let is_locale = matches!(name, "LANG" | "LC_ALL") && (matches!(value, "C" | "POSIX") || value.ends_with(".UTF-8"));
    is_locale || SAFE_VARIABLES.split(' ').any(|safe| safe == name)
}

/// With its quotes, and one space between words.
pub fn spelt(assignments: &[Assignment], words: &[Word]) -> String {
    let assignments = assignments.iter().map(|one| format!("{}={}", one.name, one.value.written));
    assignments.chain(words.iter().map(|word| word.written.clone())).collect::<Vec<_>>().join(" ")
}

/// Every text that deny and ask rules are tried on.
pub fn spellings_to_restrict(line: &CommandLine) -> Vec<String> {
    let mut spellings = vec![line.spaced.clone()];
    let mut variables = Variables::default();
    for command in &line.commands {
        spellings.push(spelt(&command.assignments, &command.words));
        for words in layers(&command.words) {
            let text = words.iter().map(|word| variables.fill_in(word)).collect::<Vec<_>>().join(" ");
            let program = text.split(' ').next().unwrap_or_default();
            spellings.push(text[program.len() - file_name(program).len()..].to_owned());
            spellings.push(text);
        }
        variables.learn(command);
    }
    spellings.dedup();
    spellings.retain(|text| !text.is_empty());
    spellings
}

/// The script that a command hands to `sh -c` or `bash -c`.
pub fn inner_script(command: &SimpleCommand) -> Option<&str> {
    let (program, arguments) = layers(&command.words).last()?.split_first()?;
    if !matches!(file_name(&program.text), "sh" | "bash" | "zsh") {
        return None;
    }
    let takes_script = |option: &str| option.starts_with('-') && !option.starts_with("--") && option.contains('c');
    let position = arguments.iter().position(|word| takes_script(&word.text))?;
    Some(&arguments.get(position + 1)?.text)
}
