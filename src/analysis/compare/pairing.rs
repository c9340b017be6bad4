//! Which file of the head is which file of the base.

use super::sides::Sides;
use crate::model::{File, Tree};
use crate::profile::Kind;
use crate::text::lines;
use crate::text::path::{below, file_name, join, parent};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::Arc;

/// A line in more files than this says nothing about which of them was renamed.
const COMMON_LINE: usize = 8;
/// How much of two files has to be the same for one to count as the other renamed. Git's default is the same.
const SIMILAR: f64 = 0.5;

pub type Pair<'a> = (&'a Arc<File>, &'a Arc<File>);

pub struct Pairing<'a> {
    pub pairs: Vec<Pair<'a>>,
    pub removed: Vec<&'a Arc<File>>,
    pub added: Vec<&'a Arc<File>>,
}

impl<'a> Pairing<'a> {
    /// The surest signs go first.
    pub fn new(base: &'a Tree, head: &'a Tree) -> Self {
        let mut pairing = Self { pairs: Vec::new(), removed: base.files().collect(), added: head.files().collect() };
        pairing.by(|file| Some((&file.path, file.name())));
        pairing.by(|file| Some((Family::of(file), home(file), name(file)?)));
        pairing.by(|file| Some(&file.path));
        pairing.by(|file| Some((Family::of(file), name(file), content(&file.text)?)));
        pairing.by(|file| content(&file.text));
        pairing.by(|file| Some((Family::of(file), file.profile().runtime.id, name(file)?)));
        pairing.by(|file| Some((Family::of(file), content(file.body_text())?)));
        pairing.by(|file| Some((Family::of(file), name(file)?)));
        pairing.by_similarity();
        pairing.pairs.sort_by_key(|(_, after)| &after.path);
        pairing
    }

    /// Each file that was added, removed or changed, or that a runtime now reads differently.
    pub fn edited(&self) -> impl Iterator<Item = Sides<Option<&'a Arc<File>>>> {
        let pairs = self.pairs.iter().filter(|(before, after)| is_edited(before, after));
        let changed = pairs.map(|&(before, after)| Sides { before: Some(before), after: Some(after) });
        let removed = self.removed.iter().map(|&file| Sides { before: Some(file), after: None });
        changed.chain(removed).chain(self.added.iter().map(|&file| Sides { before: None, after: Some(file) }))
    }

    pub fn unedited(&self) -> impl Iterator<Item = Sides<Option<&'a Arc<File>>>> {
        let pairs = self.pairs.iter().filter(|(before, after)| !is_edited(before, after));
        pairs.map(|&(before, after)| Sides { before: Some(before), after: Some(after) })
    }

    /// The removed files that are gone for good. A skill's texts may move with it to where they are not checked.
    pub fn deleted(&self, head: &Tree) -> Vec<&'a Arc<File>> {
        let skills =
            self.pairs.iter().filter(|(before, after)| before.kind() == Kind::Skill && before.path != after.path);
        let new_folders: FxHashMap<&str, &str> =
            skills.map(|(before, after)| (parent(&before.path), parent(&after.path))).collect();
        let has_moved = |file: &File| {
            let mut folders = crate::text::path::ancestors(&file.path);
            let moved_to = folders.find_map(|folder| join(new_folders.get(folder)?, below(&file.path, folder)?));
            moved_to.zip(head.paths()).is_some_and(|(path, paths)| paths.is_file(&path))
        };
        // A text that is no longer imported, or that a link led to, is still there.
        let is_still_there = |file: &File| {
            head.paths().is_some_and(|paths| paths.is_file(&file.path)) && file.kind() == Kind::Instructions
        };
        let is_instructions = |file: &File| file.kind() != Kind::Settings;
        self.removed
            .iter()
            .copied()
            .filter(|file| is_instructions(file) && !has_moved(file) && !is_still_there(file))
            .collect()
    }

    fn by<K: Hash + Eq>(&mut self, key: impl Fn(&'a File) -> Option<K>) {
        if self.removed.is_empty() || self.added.is_empty() {
            return;
        }
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for (index, key) in self.removed.iter().enumerate().filter_map(|(index, file)| Some((index, key(file)?))) {
            waiting.entry(key).or_default().push_back(index);
        }
        let added = self.added.iter().enumerate();
        let matches = added.filter_map(|(new, file)| Some((waiting.get_mut(&key(file)?)?.pop_front()?, new)));
        self.join(matches.collect());
    }

    fn by_similarity(&mut self) {
        if self.removed.is_empty() || self.added.is_empty() {
            return;
        }
        let mut holders: FxHashMap<(Family, &str), Vec<usize>> = FxHashMap::default();
        let mut sizes = Vec::new();
        for (index, file) in self.removed.iter().enumerate() {
            let lines = telling_lines(file);
            sizes.push(lines.iter().map(|line| line.len()).sum::<usize>());
            lines.into_iter().for_each(|line| holders.entry((Family::of(file), line)).or_default().push(index));
        }
        let mut candidates = Vec::new();
        for (new, file) in self.added.iter().enumerate() {
            let (mut shared, mut size) = (FxHashMap::<usize, usize>::default(), 0);
            for line in telling_lines(file) {
                size += line.len();
                let olds = holders.get(&(Family::of(file), line)).filter(|olds| olds.len() <= COMMON_LINE);
                olds.into_iter().flatten().for_each(|&old| *shared.entry(old).or_default() += line.len());
            }
            let shares = shared.into_iter().map(|(old, bytes)| (2.0 * bytes as f64 / (size + sizes[old]) as f64, old));
            candidates.extend(shares.filter(|(share, _)| *share >= SIMILAR).map(|(share, old)| (share, (old, new))));
        }
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        self.join(candidates.into_iter().map(|(_, indices)| indices).collect());
    }

    /// Takes indices into `removed` and `added`. A file goes to the first match that names it.
    fn join(&mut self, matches: Vec<(usize, usize)>) {
        let mut removed: Vec<_> = self.removed.drain(..).map(Some).collect();
        let mut added: Vec<_> = self.added.drain(..).map(Some).collect();
        for (old, new) in matches {
            if let Some(pair) = removed[old].zip(added[new]) {
                self.pairs.push(pair);
                (removed[old], added[new]) = (None, None);
            }
        }
        self.removed.extend(removed.into_iter().flatten());
        self.added.extend(added.into_iter().flatten());
    }
}

fn is_edited(before: &Arc<File>, after: &Arc<File>) -> bool {
    let is_same = || {
        before.path == after.path
            && before.text == after.text
            && before.claim == after.claim
            && before.link == after.link
    };
    !Arc::ptr_eq(before, after) && !is_same()
}

/// Kinds of file whose permissions can be compared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Family {
    Agent,
    /// Skills and commands, which a user calls alike.
    Callable,
    Text,
    Settings,
}

impl Family {
    fn of(file: &File) -> Self {
        match file.kind() {
            Kind::Agent => Self::Agent,
            Kind::Skill | Kind::Command => Self::Callable,
            Kind::Rule | Kind::Instructions => Self::Text,
            Kind::Settings => Self::Settings,
        }
    }
}

/// What an agent, skill or command is called by.
fn name(file: &File) -> Option<&str> {
    let by_place = match file_name(&file.path) {
        "SKILL.md" | "agent.md" => file_name(parent(&file.path)),
        name => name.split('.').next().unwrap_or(name),
    };
    // A command's `name` is only a label.
    if file.kind() == Kind::Command {
        return Some(by_place);
    }
    match Family::of(file) {
        Family::Agent | Family::Callable => Some(file.name().unwrap_or(by_place)),
        Family::Text | Family::Settings => None,
    }
}

/// The project or plugin that a file belongs to. Where subfolders are part of a name, the file's own folder.
fn home(file: &File) -> &str {
    let placement = &file.effective().settings.placement;
    let below = file.path.get(file.path.len().saturating_sub(placement.below)..).unwrap_or_default();
    let is_qualified = (file.profile().subfolders_qualify_names || file.kind() == Kind::Command) && below.contains('/');
    if placement.folder.is_empty() || is_qualified {
        return parent(&file.path);
    }
    let above = file.path.len().saturating_sub(placement.below + placement.folder.len() + 2);
    file.path.get(..above).unwrap_or_default()
}

/// The same whatever the line ends and byte order mark. `None` if it is blank.
fn content(text: &str) -> Option<Vec<&str>> {
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.is_empty() {
        return None;
    }
    Some(lines(text).map(|(_, line)| line).collect())
}

fn telling_lines(file: &File) -> FxHashSet<&str> {
    let all = lines(file.text.trim_start_matches('\u{feff}')).map(|(_, line)| line.trim());
    all.filter(|line| line.contains(char::is_alphanumeric)).collect()
}
