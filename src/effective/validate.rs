//! Reads entries against a profile's shapes, at any depth, and notes each fault.

use crate::profile::matcher::{Match, meant_key};
use crate::profile::{Fact, Fallback, Field, Key, Outcome, Profile, Record, Role, Shape, Value, Words};
use crate::syntax::format::Format;
use crate::syntax::node::{Entry, Node, Style};
use crate::syntax::words::Split;
use crate::text::Span;

/// Comparing permissions is quadratic in their number, so that number is limited.
pub const MAX_PERMISSION_ENTRIES: usize = 2_000;

/// Searching all of a huge map for each of its misspellings would be quadratic.
const TWINS_SEARCHED: usize = 256;

#[derive(Debug)]
pub struct KeyFault<'a> {
    pub kind: KeyFaultKind<'a>,
    pub span: Span,
    pub outcome: Fact<Outcome>,
    /// The enclosing key, for a fault inside a nested map.
    pub parent: Option<&'static Key>,
}

#[derive(Debug)]
pub enum KeyFaultKind<'a> {
    /// `twin` is the entry that spells the meant key correctly, if there is one too.
    UnknownKey {
        entry: &'a Entry,
        meant: Option<Match>,
        twin: Option<&'a Entry>,
    },
    /// `owner` is the key that the outcome befalls.
    Invalid {
        key: &'static Key,
        owner: &'static Key,
        node: &'a Node,
        shape: &'static Shape,
        is_part: bool,
    },
    Missing {
        key: &'static Key,
        owner: &'static Key,
    },
    Unsupported {
        key: &'static Key,
        entry: &'a Entry,
    },
}

/// One entry of a list of tools, names, paths or globs.
#[derive(Clone, Debug)]
pub struct Item {
    pub key: &'static Key,
    pub words: &'static Words,
    pub text: String,
    pub span: Span,
    /// Whether `span` holds exactly `text`. Escapes and aliases make it the whole value's span.
    pub is_exact: bool,
}

/// Names that the user vouches for, although no profile has them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Accepted {
    pub keys: Vec<String>,
    pub tools: Vec<String>,
}

pub struct Validator<'a> {
    profile: &'static Profile,
    text: &'a str,
    accepted: &'a Accepted,
    pub faults: Vec<KeyFault<'a>>,
    pub items: Vec<Item>,
    /// Values that reach the model or a shell.
    pub instructions: Vec<&'a Node>,
    pub permission_entries: usize,
}

/// Where in the frontmatter a value is being read.
#[derive(Clone, Copy)]
struct Slot {
    key: &'static Key,
    parent: Option<&'static Key>,
    owner: &'static Key,
    outcome: Fact<Outcome>,
    /// Where to point if the value is left out.
    key_span: Span,
    is_part: bool,
}

impl<'a> Validator<'a> {
    pub fn new(profile: &'static Profile, text: &'a str, accepted: &'a Accepted) -> Self {
        Self { profile, text, accepted, faults: vec![], items: vec![], instructions: vec![], permission_entries: 0 }
    }

    /// The entry that sets a key: the last with its name, or else with its second spelling.
    pub fn entry_of(key: &Key, entries: &'a [Entry]) -> Option<&'a Entry> {
        let last = |name: &str| entries.iter().rfind(|entry| entry.key == name);
        last(key.name).or_else(|| last(key.also?))
    }

    /// Notes the top-level entries that are no keys, and the required keys that nothing was meant to set.
    pub fn check_names(&mut self, entries: &'a [Entry], missing_at: Option<Span>) {
        let profile = self.profile;
        for entry in
            entries.iter().filter(|entry| profile.key(&entry.key).is_none() && !self.accepted.keys.contains(&entry.key))
        {
            let is_fatal = (profile.is_fatal_key)(entry);
            let outcome = if is_fatal { profile.evidence.shows(Outcome::Dropped) } else { profile.on_unknown_key };
            self.unknown(profile.keys, entry, entries, outcome, None);
        }
        for key in profile.keys.iter().filter(|key| key.default == Fallback::Required) {
            if self.written(key, entries).is_none() {
                self.missing(key, key, missing_at, profile.evidence.shows(Outcome::Dropped), None, 0);
            }
        }
    }

    /// The entry of a key, unless it is left empty where that means absent.
    pub fn written(&self, key: &Key, entries: &'a [Entry]) -> Option<&'a Entry> {
        Self::entry_of(key, entries).filter(|entry| !self.is_left_out(key, entry))
    }

    fn is_left_out(&self, key: &Key, entry: &Entry) -> bool {
        if key.empty_is_absent {
            return entry.value.is_null() || entry.value.list().is_some_and(<[Node]>::is_empty);
        }
        self.profile.dialect.null_is_absent && !key.rejects_null && entry.value.is_null()
    }

    /// The value of a top-level key, or the outcome of its being invalid.
    pub fn read_key(&mut self, key: &'static Key, entry: &'a Entry) -> Result<Value, Outcome> {
        let outcome = match key.on_invalid {
            Some(outcome) => outcome,
            None if key.default == Fallback::Required => self.profile.evidence.shows(Outcome::Dropped),
            None => self.profile.on_invalid,
        };
        let slot = Slot { key, parent: None, owner: key, outcome, key_span: entry.key_span, is_part: false };
        self.read(&key.shape, &entry.value, slot).ok_or(outcome.value)
    }

    pub fn unsupported(&mut self, key: &'static Key, entry: &'a Entry) {
        let outcome = self.profile.evidence_for(key).shows(Outcome::Ignored);
        self.faults.push(KeyFault {
            kind: KeyFaultKind::Unsupported { key, entry },
            span: entry.key_span,
            outcome,
            parent: None,
        });
    }

    fn unknown(
        &mut self,
        keys: &'static [Key],
        entry: &'a Entry,
        all: &'a [Entry],
        outcome: Fact<Outcome>,
        parent: Option<&'static Key>,
    ) {
        let is_harmless = !outcome.value.stops_loading();
        if is_harmless && self.is_comment(entry) {
            return;
        }
        let meant = meant_key(keys, entry, all);
        let is_expected = self.profile.has_other_keys && parent.is_none();
        if is_harmless && is_expected && !meant.is_some_and(|meant| meant.is_respelling) {
            return;
        }
        let twin = meant.and_then(|meant| Self::entry_of(meant.key, &all[..all.len().min(TWINS_SEARCHED)]));
        self.faults.push(KeyFault {
            kind: KeyFaultKind::UnknownKey { entry, meant, twin },
            span: entry.key_span,
            outcome,
            parent,
        });
    }

    /// JSON has no comments, so people write keys such as `//` and `_note`, and switch a key off in the same way.
    fn is_comment(&self, entry: &Entry) -> bool {
        let is_marked = entry.key.starts_with(['/', '_', '$', '#']) || entry.key == "comment";
        is_marked && matches!(self.profile.format, Format::Json(_))
    }

    /// A misspelling among the faults from `since` on is the better report, and takes the outcome over.
    fn missing(
        &mut self,
        key: &'static Key,
        owner: &'static Key,
        span: Option<Span>,
        outcome: Fact<Outcome>,
        parent: Option<&'static Key>,
        since: usize,
    ) {
        let misspells = |fault: &&mut KeyFault| matches!(fault.kind, KeyFaultKind::UnknownKey { meant: Some(meant), .. } if meant.key.name == key.name);
        if let Some(misspelling) = self.faults[since..].iter_mut().find(misspells) {
            misspelling.outcome = outcome;
        } else if let Some(span) = span {
            self.faults.push(KeyFault { kind: KeyFaultKind::Missing { key, owner }, span, outcome, parent });
        }
    }

    fn invalid(&mut self, shape: &'static Shape, node: &'a Node, slot: Slot) -> Option<Value> {
        // A value that is not YAML has its finding already.
        if node.style != Style::Broken {
            let Slot { key, owner, outcome, parent, is_part, .. } = slot;
            let span = if node.span.is_empty() { slot.key_span } else { node.span };
            self.faults.push(KeyFault {
                kind: KeyFaultKind::Invalid { key, owner, node, shape, is_part },
                span,
                outcome,
                parent,
            });
        }
        None
    }

    fn read(&mut self, declared: &'static Shape, node: &'a Node, slot: Slot) -> Option<Value> {
        self.permission_entries += usize::from(slot.owner.permission.is_some());
        if matches!(slot.key.role, Role::Description | Role::Instruction) && node.string().is_some() {
            self.instructions.push(node);
        }
        let own_outcome = if slot.is_part { None } else { slot.key.on_invalid_entry };
        let part = Slot { is_part: true, outcome: own_outcome.unwrap_or(slot.outcome), ..slot };
        let keeps_the_rest = own_outcome.is_some();
        match (declared.for_node(node), node.list(), node.map()) {
            (Shape::Words(words), Some(items), _) if words.list.is_some() => {
                let mut values = Vec::new();
                for item in items {
                    if self.words(words, words.list, item, slot, &mut values).is_none() {
                        self.invalid(&Shape::Text, item, part);
                    }
                }
                Some(Value::List(values))
            }
            (Shape::Words(words), ..) => {
                let mut values = Vec::new();
                match self.words(words, words.string, node, slot, &mut values) {
                    Some(()) => Some(Value::List(values)),
                    None => self.invalid(declared, node, slot),
                }
            }
            (Shape::ListOf(shape), Some(items), _) => {
                let values: Vec<Value> = items.iter().filter_map(|item| self.read(shape, item, part)).collect();
                if keeps_the_rest || values.len() == items.len() { Some(Value::List(values)) } else { None }
            }
            (Shape::MapOf(shape), _, Some(entries)) => {
                let is_note =
                    |entry: &Entry| keeps_the_rest && self.is_comment(entry) && entry.value.scalar().is_some();
                let entries: Vec<&Entry> = entries.iter().filter(|entry| !is_note(entry)).collect();
                let fields: Vec<Field> = entries.iter().filter_map(|e| self.field(&e.key, shape, e, part)).collect();
                if keeps_the_rest || fields.len() == entries.len() { Some(Value::Map(fields)) } else { None }
            }
            (Shape::Record(record), _, Some(entries)) => self.record(record, node, entries, slot),
            (shape, ..) => shape.read_whole(node).or_else(|| self.invalid(declared, node, slot)),
        }
    }

    fn field(&mut self, name: &str, shape: &'static Shape, entry: &'a Entry, slot: Slot) -> Option<Field> {
        let value = self.read(shape, &entry.value, Slot { key_span: entry.key_span, ..slot })?;
        Some(Field { name: name.to_owned(), span: entry.span(), value })
    }

    fn record(&mut self, record: &'static Record, node: &'a Node, entries: &'a [Entry], slot: Slot) -> Option<Value> {
        let (since, parent) = (self.faults.len(), Some(slot.key));
        let (mut fields, mut is_valid) = (Vec::new(), true);
        for entry in entries {
            match (Key::named(record.keys, &entry.key), &record.others) {
                (Some(key), _) if self.is_left_out(key, entry) => {}
                (Some(key), _) => {
                    let (owner, outcome) = key.on_invalid.map_or((slot.owner, slot.outcome), |outcome| (key, outcome));
                    let field = self.field(
                        key.name,
                        &key.shape,
                        entry,
                        Slot { key, parent, owner, outcome, is_part: false, ..slot },
                    );
                    is_valid &= field.is_some() || key.on_invalid.is_some();
                    fields.extend(field);
                }
                _ if (record.is_fatal_key)(entry) => {
                    self.unknown(record.keys, entry, entries, slot.outcome, parent);
                    is_valid = false;
                }
                _ if self.accepted.keys.contains(&entry.key) => {}
                (None, None) => self.unknown(record.keys, entry, entries, record.on_unknown, parent),
                (None, Some(shape)) => {
                    let is_misspelt = meant_key(record.keys, entry, entries).is_some();
                    if is_misspelt {
                        self.unknown(record.keys, entry, entries, record.on_unknown, parent);
                    }
                    let field = self.field(&entry.key, shape, entry, Slot { is_part: true, ..slot });
                    is_valid &= field.is_some();
                    if !is_misspelt {
                        fields.extend(field);
                    }
                }
            }
        }
        let value = Value::Map(fields);
        // What else a record needs follows from its values, so with an invalid one that is unknown.
        let also_needed = (record.also_needs)(&value).filter(|_| is_valid);
        for key in record.keys.iter().filter(|key| key.default == Fallback::Required || Some(key.name) == also_needed) {
            if self.written(key, entries).is_none() {
                let span = match entries.first() {
                    _ if matches!(self.profile.format, Format::Json(_)) => Span::at(node.span.start, 1),
                    Some(first) => first.key_span,
                    None => node.span,
                };
                self.missing(key, slot.owner, Some(span), slot.outcome, parent, since);
                is_valid = false;
            }
        }
        if is_valid { Some(value) } else { None }
    }

    /// `None` if the node is no string, or no string is accepted here.
    fn words(
        &mut self,
        words: &'static Words,
        split: Option<Split>,
        node: &'a Node,
        slot: Slot,
        values: &mut Vec<Value>,
    ) -> Option<()> {
        if node.style == Style::Broken {
            return None;
        }
        let (split, text) = (split?, node.string()?);
        let mut unsearched = Some(node.span);
        for word in split.words(text) {
            let found =
                unsearched.and_then(|rest| Some(Span::at(rest.start + rest.of(self.text).find(word)?, word.len())));
            unsearched = found.map(|found| Span::new(found.end, node.span.end));
            let span = found.unwrap_or(node.span);
            self.items.push(Item { key: slot.key, words, text: word.to_owned(), span, is_exact: found.is_some() });
            self.permission_entries += usize::from(slot.owner.permission.is_some());
            values.push(Value::from_text(word));
        }
        Some(())
    }
}
