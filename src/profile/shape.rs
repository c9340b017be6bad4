//! The forms that a key's value may take.

use super::{Fact, GlobStyle, Key, Kind, Outcome, ToolList, Value, vocabularies};
use crate::syntax::node::{Entry, Node};
use crate::syntax::words::{Split, tool_and_pattern};
use crate::text::code_list;
use crate::text::spelling::near_miss;

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Any,
    Bool(Booleans),
    /// A string: numbers and booleans are of the wrong type.
    Text,
    /// Any scalar, taken as text.
    Scalar,
    /// A positive integer.
    Count,
    Number,
    Choice(&'static Choices),
    /// Any text. The names are the usual ones.
    Suggested(&'static [&'static str]),
    /// Any model id. The names are the ones known today.
    Model(&'static [&'static str]),
    /// What is expected, in words, and how to read it.
    Custom(&'static str, fn(&Node) -> Option<Value>),
    Words(&'static Words),
    ListOf(&'static Shape),
    MapOf(&'static Shape),
    Record(&'static Record),
    /// The first if it can read the value, else the second.
    Either(&'static Shape, &'static Shape),
}

#[derive(Clone, Copy, Debug)]
pub enum Booleans {
    Strict,
    OrQuoted,
    /// Also `yes`, `no`, `on` and `off`, unquoted.
    Yaml11,
    /// Also those words and `1` and `0`, quoted or not, in any case.
    Loose,
}

#[derive(Debug)]
pub struct Choices {
    pub values: &'static [Choice],
    pub any_case: bool,
    /// Where having no value ranks.
    pub unset_rank: u8,
}

#[derive(Debug)]
pub struct Choice {
    pub name: &'static str,
    /// For a permission key, narrow to wide.
    pub rank: u8,
    pub doc: &'static str,
}

impl Choice {
    pub const fn new(name: &'static str, doc: &'static str) -> Self {
        Self::ranked(0, name, doc)
    }

    pub const fn ranked(rank: u8, name: &'static str, doc: &'static str) -> Self {
        Self { name, rank, doc }
    }
}

impl Choices {
    pub const fn exact(values: &'static [Choice]) -> Self {
        Self { values, any_case: false, unset_rank: 0 }
    }

    pub const fn any_case(values: &'static [Choice]) -> Self {
        Self { any_case: true, ..Self::exact(values) }
    }

    pub fn find(&self, text: &str) -> Option<&'static Choice> {
        self.values.iter().find(|c| c.name == text || (self.any_case && c.name.eq_ignore_ascii_case(text.trim())))
    }

    /// What is none of the choices ranks as no value.
    pub fn rank_of(&self, text: Option<&str>) -> u8 {
        text.and_then(|text| self.find(text)).map_or(self.unset_rank, |choice| choice.rank)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.values.iter().map(|choice| choice.name)
    }
}

/// A list of short strings that each name something.
#[derive(Debug)]
pub struct Words {
    pub refers: Refers,
    /// How one string is split, if one is accepted.
    pub string: Option<Split>,
    /// How each item of a list is split, if a list is accepted.
    pub list: Option<Split>,
}

impl Words {
    pub const fn list(refers: Refers) -> Self {
        Self { refers, string: None, list: Some(Split::Never) }
    }

    pub const fn list_or(split: Split, refers: Refers) -> Self {
        Self { string: Some(split), ..Self::list(refers) }
    }

    pub const fn string(split: Split, refers: Refers) -> Self {
        Self { refers, string: Some(split), list: None }
    }
}

#[derive(Debug)]
pub enum Refers {
    Nothing,
    Tools(ToolList),
    /// Skills or agents by name, the names that are built in, and what a missing one leads to.
    Named {
        kind: Kind,
        built_in: &'static [&'static str],
        if_missing: &'static str,
    },
    /// Permission rules, and how to say in Markdown what one matches. The profile's `review` judges them.
    Rules(fn(rule: &str) -> Option<String>),
    /// MCP servers by name.
    Servers,
    Paths,
    Globs(GlobStyle),
}

/// A map with known keys.
#[derive(Debug)]
pub struct Record {
    pub keys: &'static [Key],
    pub on_unknown: Fact<Outcome>,
    /// The shape of other keys' values, if the runtime keeps them.
    pub others: Option<Shape>,
    /// A key that the map needs because of its other values.
    pub also_needs: fn(&Value) -> Option<&'static str>,
    /// Whether this unknown key makes the map invalid, although others do not.
    pub is_fatal_key: fn(&Entry) -> bool,
}

impl Record {
    /// Other keys are ignored, or whatever `on_unknown` says.
    pub const fn closed(keys: &'static [Key], on_unknown: Fact<Outcome>) -> Self {
        Self { keys, on_unknown, others: None, also_needs: |_| None, is_fatal_key: |_| false }
    }

    /// Other keys are expected, so `on_unknown` is only about misspellings of the known ones.
    pub const fn open(keys: &'static [Key], on_unknown: Fact<Outcome>, others: Shape) -> Self {
        Self { others: Some(others), ..Self::closed(keys, on_unknown) }
    }
}

/// How well a value suits a shape, as evidence for which key was meant.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Fit {
    No,
    Weak,
    Strong,
}

impl Shape {
    /// The shape that reads `node`.
    pub fn for_node(&self, node: &Node) -> &Self {
        match self {
            Self::Either(first, _) if first.read_whole(node).is_some() => first,
            Self::Either(first @ (Self::Choice(_) | Self::Model(_)), _) if node.scalar().is_some() => first,
            Self::Either(_, second) => second,
            shape => shape,
        }
    }

    /// Reads a node of a shape that has no parts. `None` if it is invalid.
    pub fn read_whole(&self, node: &Node) -> Option<Value> {
        match self {
            Self::Any | Self::Suggested(_) => Some(Value::of(node)),
            Self::Bool(booleans) => booleans.read(node).map(Value::Bool),
            Self::Text | Self::Model(_) => node.string().map(Value::from_text),
            Self::Scalar if node.is_null() => None,
            Self::Scalar => node.scalar().map(Value::from_text),
            Self::Count => node.number().filter(|number| *number >= 1.0 && number.fract() == 0.0).map(Value::Number),
            Self::Number => node.number().map(Value::Number),
            Self::Choice(choices) => choices.find(node.string()?).map(|choice| Value::Text(choice.name.into())),
            Self::Custom(_, read) => read(node),
            Self::Words(_) | Self::ListOf(_) | Self::MapOf(_) | Self::Record(_) | Self::Either(..) => None,
        }
    }

    pub fn expects(&self) -> String {
        match self {
            Self::Any => "anything".into(),
            Self::Bool(_) => "`true` or `false`".into(),
            Self::Text | Self::Scalar => "text".into(),
            Self::Count => "a positive whole number".into(),
            Self::Number => "a number".into(),
            Self::Choice(choices) => code_list(choices.names(), "or"),
            Self::Suggested(usual) => code_list(*usual, "or"),
            Self::Model([]) => "a model id".into(),
            Self::Model(known) => format!("a model id, or {}", code_list(*known, "or")),
            Self::Custom(expects, _) => (*expects).into(),
            Self::Words(Words { string: None, .. }) => "a list of strings".into(),
            Self::Words(Words { list: None, string: Some(Split::Never), .. }) => "text".into(),
            Self::Words(Words { list: None, .. }) => "one comma-separated string".into(),
            Self::Words(_) => "a list or a string".into(),
            Self::ListOf(Self::Record(_) | Self::MapOf(_)) => "a list of maps".into(),
            Self::ListOf(_) => "a list".into(),
            Self::MapOf(_) | Self::Record(_) => "a map".into(),
            Self::Either(first, second) => format!("{}, or {}", first.expects(), second.expects()),
        }
    }

    pub fn fit(&self, node: &Node) -> Fit {
        let shape = self.for_node(node);
        if node.is_null() {
            Fit::Weak
        } else if shape.is_evident_in(node) {
            Fit::Strong
        } else if shape.could_take(node) {
            Fit::Weak
        } else {
            Fit::No
        }
    }

    /// Whether the value is one that few other shapes would take.
    fn is_evident_in(&self, node: &Node) -> bool {
        match self {
            Self::Any | Self::Text | Self::Scalar | Self::ListOf(_) | Self::MapOf(_) => false,
            Self::Bool(_) => Booleans::Loose.read(node).is_some() && node.number().is_none(),
            Self::Choice(choices) => node.string().and_then(|text| near_miss(text, choices.names())).is_some(),
            Self::Suggested(usual) => node.string().is_some_and(|text| usual.contains(&text)),
            Self::Model(known) => node.string().is_some_and(|text| looks_like_a_model(text, known)),
            Self::Words(words) => {
                let mut named = false;
                node.walk(&mut |part| named |= part.string().is_some_and(|text| words.refers.is_evident_in(text)));
                named
            }
            Self::Record(record) => node.entries().iter().any(|entry| Key::named(record.keys, &entry.key).is_some()),
            Self::Custom(_, read) => matches!(read(node), Some(Value::Number(_))),
            shape => shape.read_whole(node).is_some(),
        }
    }

    fn could_take(&self, node: &Node) -> bool {
        match self {
            Self::Any => true,
            Self::Text | Self::Scalar | Self::Suggested(_) => node.string().is_some(),
            Self::Words(_) => node.list().is_some() || node.string().is_some(),
            Self::Record(_) => node.map().is_some(),
            Self::ListOf(_) | Self::MapOf(_) => node.scalar().is_none(),
            Self::Custom(_, read) => read(node).is_some(),
            _ => false,
        }
    }
}

fn looks_like_a_model(text: &str, known: &[&str]) -> bool {
    const FAMILIES: [&str; 9] = ["claude", "opus", "sonnet", "haiku", "gpt", "gemini", "flash", "llama", "inherit"];
    known.contains(&text) || (text.len() < 60 && FAMILIES.iter().any(|family| text.to_lowercase().contains(family)))
}

impl Refers {
    fn is_evident_in(&self, text: &str) -> bool {
        match self {
            Self::Tools(_) => Split::Commas.words(text).take(8).any(|word| {
                let name = tool_and_pattern(word).0;
                vocabularies().any(|v| v.resolve(name).next().is_some())
            }),
            Self::Globs(_) => text.contains('*'),
            Self::Rules(describe) => describe(text).is_some(),
            Self::Nothing | Self::Named { .. } | Self::Servers | Self::Paths => false,
        }
    }
}

impl Booleans {
    pub fn read(self, node: &Node) -> Option<bool> {
        let word = match self {
            _ if node.boolean().is_some() => return node.boolean(),
            Self::Strict => return None,
            Self::OrQuoted => return node.scalar()?.parse().ok(),
            Self::Yaml11 if node.number().is_some() => return None,
            Self::Yaml11 => node.plain()?,
            Self::Loose => node.scalar()?,
        };
        match word.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }
}
