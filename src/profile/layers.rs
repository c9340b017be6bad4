//! Several settings files laid over each other. Maps merge key by key, and any other value is replaced whole.

use super::servers::{is_list_of_values, word_lengths};
use super::{Applied, Value, masked};
use crate::permission::{Launch, LaunchKind, Level, Place};
use crate::syntax::node::{Entry, Node};
use rustc_hash::FxHashMap;

/// A key keeps the position at which it was first written.
#[derive(Default)]
pub struct Layers<'a> {
    entries: Vec<Layered<'a>>,
    positions: FxHashMap<&'a str, usize>,
}

pub struct Layered<'a> {
    pub key: &'a str,
    /// The entry and its value in the strongest file that has the key.
    pub place: Place,
    pub node: &'a Node,
    /// The text of that file.
    source: &'a str,
    /// The merged entries, if the value is a map.
    pub inner: Layers<'a>,
}

/// One string of a list.
pub struct Listed<'a> {
    pub text: &'a str,
    pub place: Place,
}

impl<'a> Layers<'a> {
    /// The weakest file comes first.
    pub fn of<'b>(files: impl IntoIterator<Item = &'b Applied<'a>>) -> Self
    where
        'a: 'b,
    {
        let mut layers = Self::default();
        for file in files {
            layers.lay(file, file.entries);
        }
        layers
    }

    fn lay(&mut self, file: &Applied<'a>, entries: &'a [Entry]) {
        // Of a key that one map has twice, only the last value counts.
        let mut unlaid: FxHashMap<&str, &Entry> = entries.iter().map(|entry| (entry.key.as_str(), entry)).collect();
        for entry in entries {
            if let Some(entry) = unlaid.remove(entry.key.as_str()) {
                self.lay_entry(file, entry);
            }
        }
    }

    fn lay_entry(&mut self, file: &Applied<'a>, entry: &'a Entry) {
        let position = *self.positions.entry(&entry.key).or_insert(self.entries.len());
        let mut layered = Layered {
            key: &entry.key,
            place: file.place(entry.span()),
            node: &entry.value,
            source: file.text,
            inner: Self::default(),
        };
        if let Some(entries) = entry.value.map() {
            if let Some(weaker) = self.entries.get_mut(position) {
                layered.inner = std::mem::take(&mut weaker.inner);
            }
            layered.inner.lay(file, entries);
        }
        match self.entries.get_mut(position) {
            Some(weaker) => *weaker = layered,
            None => self.entries.push(layered),
        }
    }

    pub fn entries(&self) -> &[Layered<'a>] {
        &self.entries
    }

    /// `path` is keys joined with dots, such as `tools.allowed`.
    pub fn get(&self, path: &str) -> Option<&Layered<'a>> {
        match path.split_once('.') {
            Some((key, rest)) => self.named(key)?.inner.get(rest),
            None => self.named(path),
        }
    }

    /// One key, which may have dots in it.
    pub fn named(&self, key: &str) -> Option<&Layered<'a>> {
        self.positions.get(key).map(|&position| &self.entries[position])
    }

    /// The entries of the map at `path`.
    pub fn under(&self, path: &str) -> &[Layered<'a>] {
        self.get(path).map_or(&[], |map| map.inner.entries())
    }

    pub fn text(&self, path: &str) -> Option<&'a str> {
        self.get(path)?.node.string()
    }

    /// The entry at `path`, if it is this boolean.
    pub fn set_to(&self, path: &str, value: Switch) -> Option<&Layered<'a>> {
        self.get(path).filter(|entry| entry.node.boolean() == Some(value == Switch::On))
    }

    /// The strings of the list at `path`.
    pub fn listed(&self, path: &str) -> Vec<Listed<'a>> {
        self.get(path).map(Layered::listed).unwrap_or_default()
    }

    /// The values of some keys as one text, which does not depend on the order of any map.
    pub fn spelling(&self, keys: &[&str]) -> String {
        let sets_nothing = |entry: &Layered| {
            is_list_of_values(entry.key) && entry.node.map().is_some() && entry.inner.entries.is_empty()
        };
        let written = keys.iter().filter_map(|key| self.named(key));
        let values = written.filter(|entry| !sets_nothing(entry)).map(Layered::spelling);
        values.collect::<Vec<_>>().join(" ")
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Switch {
    On,
    Off,
}

impl<'a> Layered<'a> {
    pub fn listed(&self) -> Vec<Listed<'a>> {
        let listed = |item: &'a Node| Some(Listed { text: item.string()?, place: self.place_of(item) });
        self.node.items().iter().filter_map(listed).collect()
    }

    /// Where a part of its value is written.
    pub fn place_of(&self, part: &Node) -> Place {
        Place { path: self.place.path.clone(), span: part.span }
    }

    /// A string, or the strings of a list, as one line.
    pub fn line(&self) -> String {
        match self.node.scalar() {
            Some(text) => text.to_owned(),
            None => self.node.items().iter().filter_map(Node::scalar).collect::<Vec<_>>().join(" "),
        }
    }

    pub fn spelling(&self) -> String {
        if self.node.map().is_none() {
            return format!("{}={}", self.key, Value::of(self.node));
        }
        let mut parts: Vec<String> = self.inner.entries.iter().map(Self::spelling).collect();
        parts.sort();
        format!("{}={{{}}}", self.key, parts.join(", "))
    }

    /// A digest of the credentials in the merged value, whichever file each comes from.
    pub fn credentials(&self) -> u64 {
        if self.node.map().is_none() {
            return masked::digest(self.node, self.source);
        }
        masked::combined(self.inner.entries.iter().map(|entry| (entry.key, entry.credentials())))
    }

    pub fn level(&self, subject: impl Into<String>, rank: i8) -> Level {
        Level { subject: subject.into(), rank, shown: self.line(), place: self.place.clone() }
    }

    /// The command that this entry names.
    pub fn helper(&self, name: impl Into<String>) -> Launch {
        let (kind, place) = (LaunchKind::Helper, self.place.clone());
        Launch::new(kind, name.into(), self.line(), place)
    }

    /// The MCP server that this entry defines. `runs` and `details` are the keys of the launch's two parts.
    pub fn server(&self, runs: &[&str], details: &[&str]) -> Launch {
        let parts: Vec<String> = runs.iter().filter_map(|key| self.inner.named(key)).map(Self::line).collect();
        let words = runs.iter().filter_map(|key| self.inner.named(key)).flat_map(|part| part.node.items());
        Launch {
            details: self.inner.spelling(details) + &word_lengths(words.filter_map(Node::scalar)),
            credentials: Some(self.credentials()),
            ..Launch::new(
                LaunchKind::Server,
                self.key.to_owned(),
                parts.join(" ").trim_end().to_owned(),
                self.place.clone(),
            )
        }
    }
}

impl Listed<'_> {
    /// One more thing that the list `key` permits or, with a negative rank, withholds.
    pub fn level(&self, key: &str, rank: i8) -> Level {
        Level { subject: format!("{key} {}", self.text), rank, shown: self.text.to_owned(), place: self.place.clone() }
    }
}
