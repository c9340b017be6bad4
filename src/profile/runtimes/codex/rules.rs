//! `.codex/rules/*.rules`.

use super::super::prelude::*;
use super::prefix_rule::{PrefixRule, calls_of, rule_at};
use super::{OBSERVED, RUNTIME, SOURCE};
use crate::syntax::node::{Parsed, SyntaxError};
use crate::syntax::{command_line, starlark};

const ALL_DROPPED: Fact<Outcome> = OBSERVED.shows(Outcome::Dropped);

const DECISIONS: Choices = Choices::exact(&[
    Choice::ranked(0, "forbidden", "The command is refused."),
    Choice::ranked(1, "prompt", "The command needs approval."),
    Choice::ranked(2, "allow", "The command runs unasked, and outside the sandbox."),
]);

const PATTERN: Shape = Shape::Custom("a list of words, each a string or a list of strings to choose from", |node| {
    let is_choice = |word: &Node| !word.items().is_empty() && word.items().iter().all(|one| one.string().is_some());
    let words = node.items();
    let is_valid = !words.is_empty() && words.iter().all(|word| word.string().is_some() || is_choice(word));
    if is_valid { Some(Value::of(node)) } else { None }
});

const PREFIX_RULE: Record = Record::closed(
    &[
        Key::new("pattern", PATTERN, "The words that a command starts with.").required().mistaken_as(&["prefix"]),
        Key::new("decision", Shape::Choice(&DECISIONS), "What happens. The strictest rule that matches wins.")
            .default(Fallback::Text("allow"))
            .translations(&[
                Translation::new("decision", "deny", "forbidden"),
                Translation::new("decision", "block", "forbidden"),
                Translation::new("decision", "forbid", "forbidden"),
                Translation::new("decision", "ask", "prompt"),
            ]),
        Key::new("justification", NON_EMPTY_TEXT, "Why, for whoever is asked or refused.").advisory(),
        Key::new("match", Shape::ListOf(&Shape::Any), "Commands that the rule has to match."),
        Key::new("not_match", Shape::ListOf(&Shape::Any), "Commands that the rule must not match."),
    ],
    ALL_DROPPED,
);

const FILES: Files = Files::Custom(|below| match below.rsplit_once('.')?.1 {
    "rules" if below.contains('/') => Some(Err(Unread::SUBFOLDER)),
    "rules" => Some(Ok(())),
    "rule" | "star" => Some(Err(Unread::because("its name has to end in `.rules`"))),
    _ => None,
});

const BESIDE_THE_FOLDER: Files = Files::Custom(|below| {
    let is_stray = below.ends_with(".rules") && !below.contains('/');
    if is_stray { Some(Err(Unread::because("rules have to lie in `.codex/rules/`"))) } else { None }
});

pub static RULES: Profile = Profile {
    locations: &[Location::home(&[".codex/rules"], FILES), Location::home(&[".codex"], BESIDE_THE_FOLDER)],
    dialect: Dialect::STRICT,
    keys: &[
        Key::new("prefix_rule", Shape::ListOf(&Shape::Record(&PREFIX_RULE)), "Decides commands by their first words.")
            .permission(Breadth::Granted),
        Key::new("network_rule", Shape::Any, "Decides connections to one host.").evidence(SOURCE),
        Key::new("host_executable", Shape::Any, "The paths under which a program counts as itself.").evidence(SOURCE),
        Key::new(starlark::OTHER, Shape::Any, "Starlark that agentmd does not evaluate, so its rules are unknown."),
    ],
    on_unknown_key: SOURCE.shows(Outcome::Dropped),
    on_invalid: ALL_DROPPED,
    on_broken: ALL_DROPPED,
    lost_with_it: Some("every rule of every other file, the user's own too"),
    review: Some(super::review_rules::review),
    rule_at,
    ..Profile::data("codex-rules", &RUNTIME, Format::Custom { name: "Starlark", read }, OBSERVED)
};

/// Codex tries each rule's examples as it reads the file.
fn read(text: &str) -> Parsed {
    let mut document = starlark::parse(text, |function| match function {
        "prefix_rule" => &["pattern", "decision", "match", "not_match", "justification"],
        "network_rule" => &["host", "protocol", "decision", "justification"],
        "host_executable" => &["name", "paths"],
        _ => &[],
    });
    if document.errors.is_empty() {
        let failed = calls_of(document.root.entries(), "prefix_rule").iter().find_map(failed_example);
        document.errors.extend(failed);
    }
    document
}

fn failed_example(call: &Node) -> Option<SyntaxError> {
    let rule = PrefixRule::of(call)?;
    let examples = |key| call.get(key).map(Node::items).unwrap_or_default().iter();
    let matches = |example: &Node| example_words(example).map(|words| rule.matches_somehow(&words));
    if let Some(example) = examples("match").find(|example| matches(example) == Some(false)) {
        return Some(SyntaxError::new(example.span, "the rule does not match this example of `match`"));
    }
    let example = examples("not_match").find(|example| matches(example) == Some(true))?;
    Some(SyntaxError::new(example.span, "the rule matches this example of `not_match`"))
}

/// `None` for a text that is more than one plain command.
fn example_words(example: &Node) -> Option<Vec<String>> {
    let Some(line) = example.string() else {
        return example.list()?.iter().map(|word| word.string().map(str::to_owned)).collect();
    };
    let line = command_line::parse(line)?;
    let [command] = &line.commands[..] else { return None };
    if !command.assignments.is_empty() || !command.redirections.is_empty() {
        return None;
    }
    Some(command.words.iter().map(|word| word.text.clone()).collect())
}
