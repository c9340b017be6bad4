//! Finds every fault in a configuration, each at its own place.

use super::keys::{Key, MAX_REASON_CHARACTERS, Shape, VERSION};
use super::names::{meant, unknown};
use crate::finding::Fix;
use crate::syntax::node::{Entry, Node, Style, duplicates};
use crate::syntax::{amend, yaml};
use crate::text::{Edit, Span, code};

const MAX_BRACE_GROUPS: usize = 4;

#[derive(Clone, Debug)]
pub struct ConfigFault {
    pub span: Span,
    /// A sentence in lower case.
    pub message: String,
    pub fix: Option<Fix>,
}

impl ConfigFault {
    pub fn new(span: Span, message: String) -> Self {
        Self { span, message, fix: None }
    }
}

/// In the order of the text.
pub fn faults(root: &Node, shape: &Shape) -> Vec<ConfigFault> {
    let mut checker = Checker::default();
    let entries = root.map().unwrap_or_default();
    // The other keys of another version mean nothing to this one.
    if let Some(version) = entries.iter().find(|entry| entry.key == "version") {
        checker.value("`version`", &Shape::Version, &version.value, version.value_or_key_span());
    }
    if checker.found.is_empty() {
        checker.value("the configuration", shape, root, root.span);
    }
    for (_, later) in duplicates(entries) {
        checker.found.push(ConfigFault::new(later.key_span, format!("{} is written twice", code(&later.key))));
    }
    checker.found.sort_by_key(|fault| fault.span);
    checker.found
}

#[derive(Default)]
struct Checker {
    found: Vec<ConfigFault>,
}

impl Checker {
    /// `subject` is what a message calls the value, and `span` is where it points.
    fn value(&mut self, subject: &str, shape: &Shape, node: &Node, span: Span) {
        match (shape, node.list(), node.map()) {
            (Shape::FilledList(_), Some([]), _) => {
                self.found
                    .push(ConfigFault::new(span, format!("{subject} cannot be empty; leave it out to cover all")));
            }
            (Shape::List(item_shape) | Shape::FilledList(item_shape), Some(items), _) => {
                for item in items {
                    self.value(&format!("an item of {subject}"), item_shape, item, item.span);
                }
            }
            (Shape::Map { key, value }, _, Some(entries)) => {
                for entry in entries {
                    self.scalar(&format!("a key of {subject}"), key, &entry.key, entry.key_span);
                    self.value(&code(&entry.key), value, &entry.value, entry.value_or_key_span());
                }
            }
            (Shape::Record { noun, keys }, _, Some(entries)) => self.record(noun, keys, entries, span),
            (Shape::List(_) | Shape::FilledList(_) | Shape::Map { .. } | Shape::Record { .. }, ..) => {
                self.wrong_type(subject, shape, node, span);
            }
            (Shape::Flag | Shape::Number { .. }, ..) if node.style != Style::Plain => {
                self.wrong_type(subject, shape, node, span);
            }
            _ => match node.scalar() {
                Some(text) => self.scalar(subject, shape, text, span),
                None => self.wrong_type(subject, shape, node, span),
            },
        }
    }

    fn record(&mut self, noun: &str, keys: &[Key], entries: &[Entry], span: Span) {
        let names: Vec<&'static str> = keys.iter().map(|key| key.name).collect();
        let is_written = |name: &str| entries.iter().any(|entry| entry.key == name);
        let mut misspelt = Vec::new();
        for entry in entries {
            let Some(key) = keys.iter().find(|key| key.name == entry.key) else {
                let free_name = meant(&entry.key, &names).filter(|name| !is_written(name));
                misspelt.extend(free_name);
                let fix = free_name.map(|name| change_to(entry.key_span, name));
                self.found.push(ConfigFault { span: entry.key_span, message: unknown("key", &entry.key, &names), fix });
                continue;
            };
            if key.is_required || !entry.value.is_null() {
                self.value(&code(key.name), &key.shape, &entry.value, entry.value_or_key_span());
            }
        }
        for key in keys {
            if key.is_required && !is_written(key.name) && !misspelt.contains(&key.name) {
                let first_entry = entries.first().map_or(span, Entry::span);
                self.found.push(ConfigFault::new(first_entry, format!("{noun} needs `{}`", key.name)));
            }
        }
    }

    fn scalar(&mut self, subject: &str, shape: &Shape, text: &str, span: Span) {
        let Err(message) = check_scalar(subject, shape, text) else { return };
        let replacement = match (shape, text.to_ascii_lowercase().as_str()) {
            (Shape::Name(names), _) => meant(text, &names.all()),
            (Shape::Flag, "yes" | "on") => Some("true"),
            (Shape::Flag, "no" | "off") => Some("false"),
            _ => None,
        };
        self.found.push(ConfigFault { span, message, fix: replacement.map(|name| change_to(span, name)) });
    }

    fn wrong_type(&mut self, subject: &str, shape: &Shape, node: &Node, span: Span) {
        let message = format!("{subject} has to be {}, but it is {}", shape.expects(), node.type_name());
        self.found.push(ConfigFault { span, message, fix: retyped(shape, node) });
    }
}

/// Makes a list of a lone item, or takes the quotes off a number or a flag.
fn retyped(shape: &Shape, node: &Node) -> Option<Fix> {
    if node.is_null() || node.style == Style::Block {
        return None;
    }
    let text = node.scalar()?;
    match shape {
        Shape::List(Shape::Record { .. }) => None,
        Shape::List(Shape::Glob) | Shape::FilledList(Shape::Glob) => {
            Some(change_to(node.span, &format!("[{}]", yaml::quote(text))))
        }
        Shape::List(_) | Shape::FilledList(_) => {
            let items: Vec<String> = text.split(',').map(|item| amend::flow_item(item.trim())).collect();
            Some(change_to(node.span, &format!("[{}]", items.join(", "))))
        }
        Shape::Flag | Shape::Number { .. } if check_scalar("", shape, text).is_ok() => Some(change_to(node.span, text)),
        _ => None,
    }
}

fn change_to(span: Span, text: &str) -> Fix {
    Fix::guess(format!("Change to {}", code(text)), Edit::replace(span, text))
}

/// An error is a sentence about `subject`.
pub fn check_scalar(subject: &str, shape: &Shape, text: &str) -> Result<(), String> {
    let fits = match shape {
        Shape::Version if text != VERSION => {
            return Err(format!("this agentmd reads `version: {VERSION}` only; a higher one needs a newer agentmd"));
        }
        Shape::Name(names) if !text.is_empty() => return names.look_up(text).map(drop),
        Shape::Glob if !is_usable_glob(text) => {
            let why = format!("it is empty, negated or has over {MAX_BRACE_GROUPS} groups of braces");
            return Err(format!("{} is no usable glob: {why}", code(text)));
        }
        Shape::Version | Shape::Glob | Shape::Text => true,
        Shape::Flag => matches!(text, "true" | "True" | "TRUE" | "false" | "False" | "FALSE"),
        Shape::Number { max } => whole_number(text).is_some_and(|number| number <= *max),
        Shape::Reason => (1..=MAX_REASON_CHARACTERS).contains(&text.trim().chars().count()),
        Shape::Date => is_date(text),
        Shape::Call => !text.trim().is_empty(),
        Shape::Name(_) | Shape::List(_) | Shape::FilledList(_) | Shape::Map { .. } | Shape::Record { .. } => false,
    };
    if fits {
        return Ok(());
    }
    let written = if text.is_empty() { "empty".to_owned() } else { code(text) };
    Err(format!("{subject} has to be {}, but it is {written}", shape.expects()))
}

fn is_usable_glob(pattern: &str) -> bool {
    let is_empty = pattern.trim_matches(['/', ' ']).is_empty();
    !is_empty && !pattern.starts_with('!') && pattern.matches('{').count() <= MAX_BRACE_GROUPS
}

fn is_date(text: &str) -> bool {
    let format = time::macros::format_description!("[year]-[month]-[day]");
    text.len() == "YYYY-MM-DD".len() && time::Date::parse(text, format).is_ok()
}

pub fn whole_number(text: &str) -> Option<u32> {
    let unsigned = text.strip_prefix('+').unwrap_or(text);
    match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => u32::from_str_radix(digits, 16).ok(),
        Some(("0o", digits)) => u32::from_str_radix(digits, 8).ok(),
        Some(("0b", digits)) => u32::from_str_radix(digits, 2).ok(),
        _ => unsigned.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use crate::analysis::config::parse;
    use crate::text::apply_edits;

    fn marked(text: &str) -> Vec<String> {
        let faults = parse(text, "2030-01-01").unwrap_err();
        faults.iter().map(|fault| format!("{} | {}", fault.span.of(text), fault.message)).collect()
    }

    #[test]
    fn each_fault_has_its_own_place_and_plain_words() {
        let text = "rules:\n  sudo: loud\n  rm-fr: off\nfail_under: 101\nruntimes: [claud]\nsuppressions:\n\
                    - rule: sudo\n  paths: []\npolicy:\n- {call: '', at_most: allow}\nfail_under: 1\n";
        let expected = [
            "loud | unknown severity `loud`; expected one of `error`, `warning`, `info` or `off`",
            "rm-fr | unknown rule `rm-fr`; did you mean `rm-rf`?",
            "101 | `fail_under` has to be a whole number from 0 to 100, but it is `101`",
            "claud | unknown runtime `claud`; did you mean `claude`?",
            "rule: sudo | a suppression needs `reason`",
            "[] | `paths` cannot be empty; leave it out to cover all",
            "'' | `call` has to be a call such as `Bash(git push *)`, but it is empty",
            "allow | unknown limit `allow`; expected one of `ask` or `deny`",
            "fail_under | `fail_under` is written twice",
        ];
        assert_eq!(marked(text), expected);
    }

    #[test]
    fn a_fix_mends_its_fault() {
        for (text, mended) in [
            ("excludes: [a]", "exclude: [a]"),
            ("exclude: docs/{a,b}", "exclude: [\"docs/{a,b}\"]"),
            ("fail_on: widening, error", "fail_on: [widening, error]"),
            ("rules: {sudo: warn}", "rules: {sudo: warning}"),
            ("fail_on_new_errors: no", "fail_on_new_errors: false"),
            ("max_drop: \"3\"", "max_drop: 3"),
            ("suppressions: [{rule: sudo, reasn: r}]", "suppressions: [{rule: sudo, reason: r}]"),
        ] {
            let faults = parse(text, "2030-01-01").unwrap_err();
            assert_eq!(faults.len(), 1, "{text}");
            assert_eq!(apply_edits(text, &faults[0].fix.as_ref().unwrap().edits), mended);
        }
    }
}
