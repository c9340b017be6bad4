//! One `prefix_rule`, and the commands that it matches.

use crate::permission::{Call, Decision};
use crate::syntax::node::{Entry, Node};
use crate::text::path::file_name;
use crate::text::{code, code_list};

/// Choices multiply, so only so many of a rule's commands are spelt out.
const MAX_SPELLINGS: usize = 512;

pub fn calls_of<'a>(entries: &'a [Entry], function: &str) -> &'a [Node] {
    entries.iter().find(|entry| entry.key == function).map_or(&[], |entry| entry.value.items())
}

pub struct PrefixRule {
    /// For each position, the words that may stand there.
    pub words: Vec<Vec<String>>,
    pub decision: Decision,
}

impl PrefixRule {
    pub fn of(call: &Node) -> Option<Self> {
        let choices = |word: &Node| -> Vec<String> {
            let choices = word.list().unwrap_or(std::slice::from_ref(word));
            choices.iter().filter_map(Node::string).map(str::to_owned).collect()
        };
        let words: Vec<Vec<String>> = call.get("pattern")?.items().iter().map(choices).collect();
        let decision = match call.get("decision").and_then(Node::string) {
            None | Some("allow") => Decision::Allow,
            Some("prompt") => Decision::Ask,
            Some(_) => Decision::Deny,
        };
        if words.is_empty() { None } else { Some(Self { words, decision }) }
    }

    pub fn matches(&self, program: &str, arguments: &[String]) -> bool {
        self.words[0].iter().any(|word| word == program)
            && arguments.len() + 1 >= self.words.len()
            && self.words[1..].iter().zip(arguments).all(|(choices, argument)| choices.contains(argument))
    }

    /// With the program as it is written, or by its base name.
    pub fn matches_somehow(&self, command: &[String]) -> bool {
        let [program, arguments @ ..] = command else { return false };
        self.matches(program, arguments) || self.matches(file_name(program), arguments)
    }

    /// Whether it matches every command that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        let includes = |(own, theirs): (&Vec<String>, &Vec<String>)| theirs.iter().all(|word| own.contains(word));
        self.words.len() <= other.words.len() && self.words.iter().zip(&other.words).all(includes)
    }

    /// Each command that it starts, as a shell would have it.
    pub fn spellings(&self) -> Vec<String> {
        let mut spellings = vec![String::new()];
        for choices in &self.words {
            let longer = spellings.iter().flat_map(|start| choices.iter().map(move |word| followed_by(start, word)));
            spellings = longer.take(MAX_SPELLINGS).collect();
        }
        spellings
    }

    pub fn patterns(&self) -> impl Iterator<Item = Call> + use<> {
        // No program is called `git push`, so mending such a rule takes nothing away.
        let can_be_run = |command: &String| !command.starts_with('\'') || command.contains('/');
        self.spellings().into_iter().filter(can_be_run).map(|command| Call::Shell(format!("{command} *")))
    }
}

fn followed_by(start: &str, word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:,@%+=".contains(c));
    let word = if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', "'\"'\"'")) };
    if start.is_empty() { word } else { format!("{start} {word}") }
}

pub fn rule_at(entries: &[Entry], offset: usize) -> Option<String> {
    let rule = PrefixRule::of(calls_of(entries, "prefix_rule").iter().find(|call| call.span.touches(offset))?)?;
    let spellings = rule.spellings();
    let first = spellings.first()?;
    let verb = match rule.decision {
        Decision::Allow => "Runs unasked",
        Decision::Ask => "Asks before",
        Decision::Deny => "Refuses",
    };
    Some(format!(
        "{verb} each command whose first words are {}. It does not match with another word in between, behind `env` \
         or `bash -c`, or in a line with a redirection, a variable or a wildcard, such as {}.",
        code_list(&spellings, "or"),
        code(&format!("{first} 2>&1"))
    ))
}
