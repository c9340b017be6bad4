//! A shell command line as plain data. Nothing is expanded or run.

mod grammar;
#[cfg(test)]
mod tests;
mod types;
mod word;

pub use types::{Assignment, CommandLine, Construct, Constructs, Flow, SimpleCommand, Word};

const LONGEST: usize = 10_000;

/// Words that are grammar when they come first.
const RESERVED: &[&str] = &[
    "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for", "function", "if", "in", "select", "then",
    "until", "while",
];

/// `None` if the line is no valid shell, or too long or too deeply nested to read quickly.
pub fn parse(line: &str) -> Option<CommandLine> {
    if line.len() > LONGEST {
        return None;
    }
    parse_plain(line).or_else(|| grammar::parse(line))
}

/// One command of simple words, which most lines are, needs no grammar.
fn parse_plain(line: &str) -> Option<CommandLine> {
    if !line.chars().all(|c| c.is_alphanumeric() || " -_./:,@%+=".contains(c)) {
        return None;
    }
    let texts: Vec<&str> = line.split_ascii_whitespace().collect();
    let first = texts.first()?;
    if first.contains('=') || RESERVED.contains(first) {
        return None;
    }
    let written = line.trim().to_owned();
    let words = texts.iter().map(|text| Word::plain(text)).collect();
    let command = SimpleCommand { unredirected: written.clone(), written, words, ..SimpleCommand::default() };
    Some(CommandLine { commands: vec![command], uses: Constructs::default(), spaced: texts.join(" ") })
}
