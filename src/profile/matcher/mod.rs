//! Which key an unknown one was meant to be. docs/accuracy.md has its measurement.

use super::{Fallback, Fit, Key, Role, synonyms};
use crate::syntax::node::Entry;
use crate::text::spelling::{Letters, fold, folds_to, slips, words};

/// How many slips a name may hold: one up to `long` letters, two above.
#[derive(Clone, Copy)]
pub struct Thresholds {
    pub short_slips: usize,
    pub long_slips: usize,
    pub long: usize,
}

pub const THRESHOLDS: Thresholds = Thresholds { short_slips: 1, long_slips: 2, long: 8 };
/// Ordinary words lie a slip away from names of at most this many letters, so those need the value's support.
const SHORT: usize = 7;
const MAX_KEY_BYTES: usize = 48;
const MAX_SIBLINGS: usize = 256;
/// Leaving one of these out reverses a key's meaning.
const NEGATIONS: [&str; 4] = ["disable", "disallowed", "exclude", "omit"];

#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub key: &'static Key,
    /// Whether only the spelling differs. Otherwise the written name is another word, which may be there on purpose.
    pub is_respelling: bool,
}

/// The key of `keys` that `entry` was meant to set. `siblings` are the entries of the same map.
pub fn meant_key(keys: &'static [Key], entry: &Entry, siblings: &[Entry]) -> Option<Match> {
    meant_key_within(THRESHOLDS, keys, entry, siblings)
}

pub fn meant_key_within(limits: Thresholds, keys: &'static [Key], entry: &Entry, siblings: &[Entry]) -> Option<Match> {
    let written = fold(&entry.key);
    // A key with a `*` is a pattern.
    if written.is_empty() || written.len() > MAX_KEY_BYTES || entry.key.contains('*') {
        return None;
    }
    let found = |key, is_respelling| Some(Match { key, is_respelling });
    if let Some(key) = keys.iter().find(|key| folds_to(key.name, &written)) {
        return found(key, true);
    }
    if synonyms::NOTES.contains(&written.as_str()) {
        return None;
    }
    let value = entry.value.scalar().unwrap_or_default();

    if let Some(key) = keys.iter().find(|key| key.translate(&entry.key, value).is_some() && !is_among(key, siblings)) {
        return found(key, false);
    }
    let candidate = Candidate { entry, siblings, letters: Letters::of(&written), written, limits };
    // A second word for a key that is there too is the author's own note, unless permissions are at stake.
    let mut ranked: Vec<(Likeness, &Key)> = keys
        .iter()
        .filter_map(|key| Some((candidate.likeness(key)?, key)))
        .filter(|(likeness, key)| likeness.is_respelling() || key.permission.is_some() || !is_among(key, siblings))
        .collect();
    ranked.sort_by_key(|(likeness, _)| *likeness);
    match ranked[..] {
        [(best, _), (next, _), ..] if best == next => None,
        [(likeness, key), ..] => found(key, likeness.is_respelling()),
        [] => None,
    }
}

fn is_among(key: &Key, entries: &[Entry]) -> bool {
    entries.iter().take(MAX_SIBLINGS).any(|entry| entry.key == key.name)
}

/// Ordered strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Synonym,
    Slips(usize, Original),
    Shortened,
}

/// What a written name is some slips away from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Original {
    OwnName,
    Synonym,
}

impl Likeness {
    fn is_respelling(self) -> bool {
        matches!(self, Self::Slips(_, Original::OwnName))
    }
}

struct Candidate<'a> {
    entry: &'a Entry,
    siblings: &'a [Entry],
    written: String,
    letters: Letters,
    limits: Thresholds,
}

impl Candidate<'_> {
    fn likeness(&self, key: &Key) -> Option<Likeness> {
        let is_expected = key.default == Fallback::Required || key.role == Role::Description;
        let fit = || match key.shape.fit(&self.entry.value) {
            Fit::Weak if is_expected && !is_among(key, self.siblings) => Fit::Strong,
            fit => fit,
        };
        let is_one_word = || words(&self.entry.key).len() == 1;
        if key.mistaken_as.iter().any(|synonym| folds_to(synonym, &self.written)) {
            let needs = match key.role {
                // `summary` beside no description is evidence only where one is needed.
                Role::Name | Role::Description if key.default != Fallback::Required => return None,
                _ if matches!(self.written.as_str(), "tools" | "globs" | "paths") => Fit::Weak,
                _ if is_one_word() => Fit::Strong,
                _ => Fit::No,
            };
            return if fit() >= needs { Some(Likeness::Synonym) } else { None };
        }
        let own = self.slips_from(key.name, &fit).map(|count| Likeness::Slips(count, Original::OwnName));
        let synonyms = key.mistaken_as.iter().filter(|synonym| synonym.len() > SHORT || key.role == Role::Scope);
        let borrowed = match synonyms.filter_map(|synonym| self.slips_from(synonym, &fit)).min() {
            Some(count) if fit() == Fit::Strong => Some(Likeness::Slips(count, Original::Synonym)),
            _ => None,
        };
        if let Some(nearest) = own.into_iter().chain(borrowed).min() {
            return Some(nearest);
        }
        if self.is_shortened(key, &fit) { Some(Likeness::Shortened) } else { None }
    }

    fn slips_from(&self, known: &str, fit: &dyn Fn() -> Fit) -> Option<usize> {
        let Thresholds { short_slips, long_slips, long } = self.limits;
        let written = &self.written;
        if !self.letters.may_be_within(long_slips, Letters::of(known)) {
            return None;
        }
        let known = &fold(known);
        let count = slips(written, known, if known.len() > long { long_slips } else { short_slips })?;
        // `description-en` and `model2` stand beside the real key on purpose.
        let is_suffixed = written.strip_prefix(known.as_str()).is_some_and(|rest| {
            rest.starts_with(|c: char| c.is_ascii_digit())
                || words(&self.entry.key).last().is_some_and(|last| last == rest)
        });
        let is_plural = written.strip_suffix('s') == Some(known.as_str());
        let swaps_a_letter = written.len() == known.len() && strsim::hamming(written, known) == Ok(1);
        let needs = match known.len() {
            length if length > SHORT && count == 1 && !is_plural => Fit::No,
            _ if swaps_a_letter || written.get(..1) != known.get(..1) => Fit::Strong,
            length if length > SHORT + 4 => Fit::No,
            _ => Fit::Weak,
        };
        let is_opposite = ["no", "un", "dis"]
            .iter()
            .any(|not| known.strip_prefix(not) == Some(written) || written.strip_prefix(not) == Some(known));
        if !is_suffixed && !is_opposite && fit() >= needs { Some(count) } else { None }
    }

    /// Whether the written words are the key's, with some dropped or abbreviated (`cmdExecPolicy`, `desc`), or with
    /// the last of three or more exchanged (`commandExecutionMode`).
    fn is_shortened(&self, key: &Key, fit: &dyn Fn() -> Fit) -> bool {
        // A plural adds at most the letters of "ies".
        let has_its_letters = self.letters.missing_from(Letters::of(key.name).with(Letters::of("ies"))) == 0;
        if !has_its_letters && self.written.get(..3) != key.name.get(..3) {
            return false;
        }
        let (written, full) = (words(&self.entry.key), words(key.name));
        let mut left = written.iter().peekable();
        for word in &full {
            if left.next_if(|short| abbreviates(short, word)).is_none() && NEGATIONS.contains(&word.as_str()) {
                return false;
            }
        }
        let is_last_exchanged = full.len() > 2 && written.len() == full.len() && left.len() == 1;
        // `agent: true` keeps only a word that says nothing by itself.
        let is_vague = written
            .iter()
            .all(|word| matches!(word.as_str(), "agent" | "agents" | "max" | "user" | "default" | "when"));
        let needs = match key.permission {
            _ if written.len() == 1 || is_last_exchanged => Fit::Strong,
            Some(_) => Fit::No,
            None => Fit::Weak,
        };
        (left.len() == 0 || is_last_exchanged) && !is_vague && fit() >= needs
    }
}

/// Whether `short` is the word, its plural, its start or its consonants.
fn abbreviates(short: &str, word: &str) -> bool {
    let stem = short.strip_suffix("ies").or(short.strip_suffix('s')).unwrap_or(short);
    let mut letters = word.chars();
    let is_skeleton = !short.contains(['a', 'e', 'i', 'o', 'u'])
        && short.get(..1) == word.get(..1)
        && short.chars().all(|c| letters.any(|l| l == c));
    short == word || (stem.len() >= 3 && (word.starts_with(stem) || is_skeleton))
}

#[cfg(test)]
mod tests;
