//! Findings, hover and completion in `.agentmd.yaml`, all from its table of keys.

use super::completion::{Completion, CompletionKind};
use super::cursor::{self, KeySlot};
use super::suppress::ANY_DAY;
use crate::analysis::config::{ConfigFault, Key, Names, SETTINGS, Shape, parse};
use crate::finding::{Finding, Rule, Severity};
use crate::syntax::node::Node;
use crate::syntax::yaml;
use crate::text::Span;

/// On the command line such a mistake is status 2, so the rule is in no catalogue and cannot be switched off.
static INVALID: Rule =
    Rule::unscored("invalid-configuration", Severity::Error, "The configuration cannot be read.", "");

pub fn findings(text: &str) -> Vec<Finding> {
    let faults = parse(text, ANY_DAY).err().unwrap_or_default();
    let finding = |ConfigFault { span, message, fix }| Finding::new(&INVALID, span, capitalised(&message)).fixes(fix);
    faults.into_iter().map(finding).collect()
}

/// For a configuration file whose fault has no place.
pub fn unusable(message: &str) -> Finding {
    Finding::new(&INVALID, None, format!("{}. The last valid configuration applies meanwhile", capitalised(message)))
}

fn capitalised(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// In Markdown.
pub fn hover(text: &str, offset: usize) -> Option<(Span, String)> {
    hover_in(&yaml::parse(text, &|at| at).ok()?, &SETTINGS, offset)
}

fn hover_in(node: &Node, shape: &Shape, offset: usize) -> Option<(Span, String)> {
    let entry = node.entries().iter().find(|entry| entry.span().touches(offset));
    match shape {
        Shape::Name(names) => Some((node.span, describe_name(*names, node.scalar()?)?)),
        Shape::List(shape) | Shape::FilledList(shape) => {
            hover_in(node.items().iter().find(|item| item.span.touches(offset))?, shape, offset)
        }
        Shape::Map { key, value } => {
            let entry = entry?;
            match key {
                Shape::Name(names) if entry.key_span.touches(offset) => {
                    Some((entry.key_span, describe_name(*names, &entry.key)?))
                }
                _ if entry.value.span.touches(offset) => hover_in(&entry.value, value, offset),
                _ => None,
            }
        }
        Shape::Record { keys, .. } => {
            let entry = entry?;
            let key = keys.iter().find(|key| key.name == entry.key)?;
            if entry.key_span.touches(offset) {
                let text = format!("**`{}`**\n\n{}\n\nIt has to be {}.", key.name, key.doc, key.shape.expects());
                return Some((entry.key_span, text));
            }
            hover_in(&entry.value, &key.shape, offset)
        }
        _ => None,
    }
}

fn describe_name(names: Names, written: &str) -> Option<String> {
    let name = names.find(written)?;
    if names == Names::Rule {
        let rule = crate::rules::all().find(|rule| rule.id == name)?;
        return Some(format!("**`{name}`** ({})\n\n{}\n\n{}", rule.severity.name(), rule.summary, rule.description));
    }
    let choice = names.choices().into_iter().find(|choice| choice.name == name)?;
    Some(format!("**`{name}`**\n\n{}", choice.doc))
}

pub fn completions(text: &str, offset: usize) -> Vec<Completion> {
    let Some(cursor) = cursor::in_yaml(text, offset) else { return Vec::new() };
    let Some(shape) = cursor.path.iter().try_fold(&SETTINGS, |shape, key| child(shape, key)) else { return Vec::new() };
    let value = |name: &str| Completion::new(CompletionKind::Value, name, cursor.word);
    match (item_of(shape), &cursor.as_key, &cursor.as_value) {
        (Shape::Record { keys, .. }, Some(slot), _) => missing_keys(keys, slot),
        (Shape::Map { key: Shape::Name(names), .. }, Some(slot), _) => {
            let missing = names.choices().into_iter().filter(|choice| !slot.has(choice.name));
            missing.map(|choice| Completion::of_key(choice.name, slot).doc(&choice.doc)).collect()
        }
        (Shape::Name(names), _, Some(slot)) => {
            let is_list = matches!(shape, Shape::List(_) | Shape::FilledList(_));
            let mut offered = Vec::new();
            for choice in names.choices().iter().filter(|choice| !slot.listed.iter().any(|it| it == choice.name)) {
                let text = if is_list { slot.spell_item(choice.name) } else { Some(choice.name.to_owned()) };
                offered.extend(text.map(|text| Completion { text, ..value(choice.name).doc(&choice.doc) }));
            }
            offered
        }
        (Shape::Flag, ..) => vec![value("true"), value("false")],
        (Shape::Version, ..) => vec![value("1")],
        _ => Vec::new(),
    }
}

fn missing_keys(keys: &[Key], slot: &KeySlot) -> Vec<Completion> {
    let offer = |key: &Key| {
        let mut completion = Completion::of_key(key.name, slot).doc(key.doc);
        completion.goes_on &= matches!(item_of(&key.shape), Shape::Name(_) | Shape::Flag | Shape::Version);
        completion
    };
    keys.iter().filter(|key| !slot.has(key.name)).map(offer).collect()
}

/// A list stands for its items.
fn item_of(shape: &Shape) -> &Shape {
    match shape {
        Shape::List(item) | Shape::FilledList(item) => item,
        shape => shape,
    }
}

fn child<'a>(shape: &'a Shape, name: &str) -> Option<&'a Shape> {
    match item_of(shape) {
        Shape::Record { keys, .. } => keys.iter().find(|key| key.name == name).map(|key| &key.shape),
        Shape::Map { value, .. } => Some(value),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    fn at_cursor<T>(text: &str, feature: fn(&str, usize) -> T) -> T {
        feature(&text.replace("$0", ""), text.find("$0").unwrap())
    }

    #[test]
    fn keys_rule_ids_and_choices_are_offered() {
        for (text, offered, withheld) in [
            ("version: 1\n$0", "suppressions: ", "version: "),
            ("rules:\n  sudo: off\n  r$0", "rm-rf: ", "sudo: "),
            ("rules:\n  sudo: $0", "off", "sudo"),
            ("suppressions:\n  - rule: $0", "rm-rf", "off"),
            ("policy:\n  - call: Bash\n    $0", "at_most: ", "call: "),
            ("fail_on: $0", "[widening]", "widening"),
            ("runtimes:\n  $0", "- codex", "codex"),
            ("runtimes: [claude, $0]", "codex", "claude"),
        ] {
            let texts: Vec<String> = at_cursor(text, super::completions).into_iter().map(|it| it.text).collect();
            assert!(texts.contains(&offered.into()) && !texts.contains(&withheld.into()), "{text}: {texts:?}");
        }
    }

    #[test]
    fn keys_and_rule_ids_are_explained() {
        for (text, words) in [
            ("fail_$0under: 80", "from 0 to 100"),
            ("rules: {stale-sup$0pression: off}", "A suppression has expired"),
            ("suppressions:\n- rule: not-u$0tf8\n  reason: r", "A file is not UTF-8"),
        ] {
            let (_, hover) = at_cursor(text, super::hover).unwrap();
            assert!(hover.contains(words), "{hover}");
        }
    }
}
