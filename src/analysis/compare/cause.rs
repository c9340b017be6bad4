//! The line behind a change. Each answer carries the place that decides it; this picks the one that the edit touched.

use super::pairing::Pairing;
use super::sides::Sides;
use crate::analysis::unchecked;
use crate::effective::Effective;
use crate::finding::Severity;
use crate::model::{File, Tree};
use crate::permission::{Change, Direction, Matter, Place};
use crate::profile::contrast::TOOL;
use crate::profile::{Breadth, Origin, Setting, Value};
use crate::rules::change::{Cause, Line};
use crate::syntax::node::{Entry, Node};
use crate::syntax::trail::{entries_at, trail_to};
use crate::syntax::words::tool_and_pattern;
use crate::text::{Span, line_around};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Each key with the value of one that is gone costs a search of both files.
const TWINS_TRIED: usize = 64;

/// A file on both sides of the change, or on one.
pub type Versions<'a> = Sides<Option<&'a Arc<File>>>;

pub struct Blame<'a> {
    trees: Sides<&'a Tree>,
    /// Only files that differ, by their path on each side.
    edited: Sides<FxHashMap<&'a str, Versions<'a>>>,
}

impl<'a> Blame<'a> {
    pub fn new(trees: Sides<&'a Tree>, pairing: &Pairing<'a>) -> Self {
        let mut edited = Sides { before: FxHashMap::default(), after: FxHashMap::default() };
        for versions in pairing.edited() {
            edited.before.extend(versions.before.map(|file| (file.path.as_str(), versions)));
            edited.after.extend(versions.after.map(|file| (file.path.as_str(), versions)));
        }
        Self { trees, edited }
    }

    /// `suspect` is the file to blame if neither deciding place was touched.
    pub fn cause(&self, change: &Change, suspect: Versions<'a>) -> Option<Cause> {
        let mut places = [&change.before.place, &change.after.place].into_iter().flatten();
        if let Some(cause) = places.find_map(|place| of_companion(&place.path, self.trees)) {
            return Some(cause);
        }
        let was = change.before.place.as_ref().and_then(|place| Some((place, *self.edited.before.get(&*place.path)?)));
        let is = change.after.place.as_ref().and_then(|place| Some((place, *self.edited.after.get(&*place.path)?)));
        if let Some((versions, line)) = self.touched(change, was, is, suspect) {
            return self.at(versions, line);
        }
        let versions = is.or(was).map_or(suspect, |(_, versions)| versions);
        let line = changed_key(versions, change).or(is.map(|(place, _)| Line::Written(place.span)));
        self.at(versions, line.unwrap_or_else(|| first_difference(versions)))
    }

    /// For two different files, of which the head's stands in for the base's.
    pub fn within(&self, change: &Change, versions: Versions<'a>) -> Option<Cause> {
        let line = listed_tool(versions, change).map(Line::Written).or_else(|| changed_key(versions, change));
        self.at(versions, line.unwrap_or(Line::Whole))
    }

    pub fn is_edited(&self, file: &File) -> bool {
        self.edited.after.contains_key(file.path.as_str())
    }

    fn touched(
        &self,
        change: &Change,
        was: Option<(&Place, Versions<'a>)>,
        is: Option<(&Place, Versions<'a>)>,
        suspect: Versions<'a>,
    ) -> Option<(Versions<'a>, Line)> {
        if let Some((_, versions)) = was
            && let Some(fault) = new_fault(versions)
        {
            return Some((versions, Line::Written(fault)));
        }
        let versions = is.or(was).map_or(suspect, |(_, versions)| versions);
        if let Some(item) = listed_tool(versions, change) {
            return Some((versions, Line::Written(item)));
        }
        let is_altered_launch = matches!(change.matter, Matter::Launch(_)) && was.is_some();
        if let Some((place, versions)) = is
            && (is_altered_launch || !is_in_both(place.span, versions.after, versions.before))
        {
            return Some((versions, Line::Written(place.span)));
        }
        let (old, versions) = was?;
        if !is_in_both(old.span, versions.before, versions.after) {
            return Some((versions, what_became_of(old.span, versions)));
        }
        // Two rules of one file that are both as they were have changed places.
        let (new, _) = is?;
        let (before, after) = (versions.before?, versions.after?);
        let is_one_file = new.path == old.path && *new.path == after.path;
        if is_one_file && new.span.of(&after.text) != old.span.of(&before.text) {
            return Some((versions, Line::Written(new.span)));
        }
        None
    }

    /// A text that several paths lead to is blamed where it lives.
    pub fn at(&self, versions: Versions<'a>, line: Line) -> Option<Cause> {
        let home = |file: &'a Arc<File>, tree: &'a Tree| tree.get(file.source()).unwrap_or(file).clone();
        let before = versions.before.map(|file| home(file, self.trees.before));
        let after = versions.after.map(|file| home(file, self.trees.after));
        Some(Cause { file: after.or_else(|| before.clone())?, before, line })
    }
}

/// What makes a file lose its keys, if it did not before.
fn new_fault(versions: Versions) -> Option<Span> {
    let (before, after) = (versions.before?.effective(), versions.after?.effective());
    if after.broken_at.is_some() && before.broken_at.is_none() {
        return after.broken_at;
    }
    if before.loads != Some(true) || after.loads == Some(true) {
        return None;
    }
    let errors = versions.after?.head.findings.iter().filter(|finding| finding.severity == Severity::Error);
    errors.filter_map(|finding| finding.span).next()
}

/// The entry of a tool list that newly names the tool of a change.
fn listed_tool(versions: Versions, change: &Change) -> Option<Span> {
    if change.tools.is_empty() {
        return None;
    }
    let tool = change.subject.strip_prefix(TOOL).unwrap_or("*").trim_end_matches("__*");
    let after = versions.after?.effective();
    let old_items = versions.before.map_or(&[][..], |file| &file.effective().items);
    let names_it = |written: &str| {
        let written = tool_and_pattern(written).0;
        let mut resolved = after.profile.vocabulary.into_iter().flat_map(|known| known.resolve(written));
        written.trim_end_matches("__*") == tool || resolved.any(|known| known.name == tool)
    };
    let is_old = |key: &str, text: &str| old_items.iter().any(|item| item.key.name == key && item.text == text);
    let new_items = after.items.iter().filter(|item| !is_old(item.key.name, &item.text));
    let mut telling = new_items.filter(|item| after.settings.value(item.key.name).is_set());
    telling
        .find(|item| names_it(&item.text) || (item.text == "*" && change.direction == Direction::Wider))
        .map(|item| item.span)
}

/// Whether what `file` has at `span` stands under the same keys in `other`.
fn is_in_both(span: Span, file: Option<&Arc<File>>, other: Option<&Arc<File>>) -> bool {
    let (Some(file), Some(other)) = (file, other) else { return false };
    let written = span.of(&file.text).trim();
    let trail = trail_to(&file.head.meant.entries, span);
    let Some((innermost, _)) = trail.split_last() else { return other.text.contains(written) };
    let keys: Vec<&str> = trail.iter().map(|entry| entry.key.as_str()).collect();
    let twins = entries_at(&other.head.meant.entries, &keys);
    if span.start <= innermost.key_span.start {
        return twins.iter().any(|twin| Value::of(&twin.value) == Value::of(&innermost.value));
    }
    twins.iter().any(|twin| twin.value.span.of(&other.text).contains(written))
}

/// For something of the base that the head lacks: the key that now stands in its place, or else its deletion.
fn what_became_of(span: Span, versions: Versions) -> Line {
    let (Some(before), Some(after)) = (versions.before, versions.after) else { return Line::Deleted(span) };
    let trail = trail_to(&before.head.meant.entries, span);
    let keys: Vec<&str> = trail.iter().map(|entry| entry.key.as_str()).collect();
    for depth in 0..keys.len() {
        if !entries_at(&after.head.meant.entries, &keys[..=depth]).is_empty() {
            continue;
        }
        let twin = renamed(trail[depth], before, after);
        let is_whole_key = depth == 0 && !before.is_data();
        return twin.map_or(Line::Deleted(if is_whole_key { trail[0].span() } else { span }), Line::Written);
    }
    let is_whole_entry = trail.last().is_some_and(|entry| span.start <= entry.key_span.start);
    match entries_at(&after.head.meant.entries, &keys)[..] {
        [rewritten] if is_whole_entry => Line::Written(rewritten.span()),
        _ => Line::Deleted(span),
    }
}

/// A misspelt or moved key holds the same value under another name.
fn renamed(gone: &Entry, before: &File, after: &File) -> Option<Span> {
    let mut entries = Vec::new();
    for entry in &after.head.meant.entries {
        entries.push(entry);
        entry.value.walk(&mut |node| entries.extend(node.entries()));
    }
    let value = Value::of(&gone.value);
    let size = |node: &Node| node.items().len() + node.entries().len();
    let holds_it = |entry: &&Entry| size(&entry.value) == size(&gone.value) && Value::of(&entry.value) == value;
    let is_new = |entry: &&Entry| entries_at(&before.head.meant.entries, &keys_to(after, entry)).is_empty();
    entries.into_iter().filter(holds_it).take(TWINS_TRIED).find(is_new).map(Entry::span)
}

fn keys_to<'f>(file: &'f File, entry: &Entry) -> Vec<&'f str> {
    trail_to(&file.head.meant.entries, entry.span()).iter().map(|entry| entry.key.as_str()).collect()
}

/// The line of a permission key whose value changed, preferring the change's own, and then one that grants tools.
fn changed_key(versions: Versions, change: &Change) -> Option<Line> {
    let (before, after) = (versions.before?.effective(), versions.after?.effective());
    if versions.after?.is_data() {
        return None;
    }
    let has_changed = |setting: &&Setting| *before.settings.value(setting.key.name) != setting.value;
    let governs = |setting: &&Setting| setting.key.permission.is_some() || setting.origin != Origin::Absent;
    let changed = after.settings.all().filter(governs).filter(has_changed);
    let lines = changed.filter_map(|setting| Some((setting, line_of(setting, before, after)?)));
    let likeliest = lines.min_by_key(|(setting, _)| {
        let is_own = change.subject.split('.').next() == Some(setting.key.name);
        (!is_own, setting.key.permission.is_none(), setting.key.permission != Some(Breadth::Granted))
    });
    likeliest.map(|(_, line)| line)
}

fn line_of(setting: &Setting, before: &Effective, after: &Effective) -> Option<Line> {
    let written = if setting.origin == Origin::Lost { after.broken_at.or(setting.span) } else { setting.span };
    let deleted = before.settings.get(setting.key.name).and_then(|setting| setting.span);
    written.map(Line::Written).or(deleted.map(Line::Deleted))
}

pub fn first_difference(versions: Versions) -> Line {
    let (Some(before), Some(after)) = (versions.before, versions.after) else { return Line::Whole };
    let bare = |line: &'_ str| line.trim().trim_end_matches(',').to_owned();
    let missing_from = |file: &File, other: &File| {
        let known: rustc_hash::FxHashSet<String> = other.text.lines().map(bare).collect();
        let (offset, _) = crate::text::lines(&file.text).find(|(_, line)| !known.contains(&bare(line)))?;
        Some(line_around(&file.text, offset).trimmed(&file.text))
    };
    missing_from(after, before)
        .map(Line::Written)
        .or(missing_from(before, after).map(Line::Deleted))
        .unwrap_or(Line::Whole)
}

/// For a file with no profile, such as `.geminiignore`. `None` if it is no such file, or has not changed.
fn of_companion(path: &str, trees: Sides<&Tree>) -> Option<Cause> {
    if trees.before.get(path).is_some() || trees.after.get(path).is_some() {
        return None;
    }
    of_texts(path, texts_at(path, trees))
}

/// `None` for a side that has no such file. One whose text was not read counts as empty.
pub fn texts_at<'a>(path: &str, trees: Sides<&'a Tree>) -> Sides<Option<&'a str>> {
    let text_in = |tree: &'a Tree| match tree.companions.get(path) {
        Some(text) => Some(&**text),
        None if tree.listed().is_file(path) => Some(""),
        None => None,
    };
    Sides { before: text_in(trees.before), after: text_in(trees.after) }
}

/// `None` if the texts have the same lines.
pub fn of_texts(path: &str, texts: Sides<Option<&str>>) -> Option<Cause> {
    if let (Some(before), Some(after)) = (texts.before, texts.after)
        && before.lines().eq(after.lines())
    {
        return None;
    }
    let as_file = |text: &str| Arc::new(unchecked(path.to_owned(), text.to_owned()));
    let (before, after) = (texts.before.map(as_file), texts.after.map(as_file));
    let line = first_difference(Sides { before: before.as_ref(), after: after.as_ref() });
    Some(Cause { file: after.or(before.clone())?, before, line })
}
