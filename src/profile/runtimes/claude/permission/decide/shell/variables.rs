//! The variables that a line sets, whose values Claude Code fills in before it tries rules.

use crate::syntax::command_line::{Construct, SimpleCommand, Word};

const LONGEST_VALUE: usize = 200;

/// Names with their values.
#[derive(Default)]
pub struct Variables<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Variables<'a> {
    pub fn learn(&mut self, command: &'a SimpleCommand) {
        self.0.extend(command.assignments.iter().map(|one| (one.name.as_str(), one.value.text.as_str())));
        if command.words.first().is_some_and(|program| program.text == "export") {
            self.0.extend(command.words.iter().filter_map(|word| word.text.split_once('=')));
        }
    }

    /// The word without quotes. A variable that the line has not set stays as it is.
    pub fn fill_in(&self, word: &Word) -> String {
        if !word.uses.has(Construct::Variable) {
            return word.text.clone();
        }
        let mut pieces = word.text.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let braced = piece.strip_prefix('{').and_then(|rest| rest.split_once('}'));
            let name_length = piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(piece.len());
            let (name, rest) = braced.unwrap_or(piece.split_at(name_length));
            match self.0.iter().rfind(|(known, _)| *known == name) {
                Some(&(_, value)) if value.len() <= LONGEST_VALUE => text.extend([value, rest]),
                _ => text.extend(["$", piece]),
            }
        }
        text
    }

    pub fn leave_open(&self, word: &Word) -> bool {
        word.uses.has(Construct::Variable) && self.fill_in(word).contains('$')
    }
}
