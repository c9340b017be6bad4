//! The names of all files and folders under the root.

use super::glob_search::GlobSearch;
use super::landmarks::Landmarks;
use crate::text::path::{ancestors, file_name, parent};
use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::OnceLock;

/// A suggestion is not worth a scan of a huge folder.
const SIBLINGS_COMPARED: usize = 100;
const NEIGHBOURS_COMPARED: usize = 8;
/// A file of such a name in another folder is another file.
const COMMON_NAMES: [&str; 5] = ["readme.md", "agents.md", "claude.md", "gemini.md", "package.json"];
const COMMON_STEMS: [&str; 9] = ["", "__init__", "config", "constants", "index", "main", "mod", "types", "utils"];

/// Paths are relative to the root and joined with `/`.
#[derive(Debug, Default)]
pub struct Paths {
    /// Each path and whether it is a folder, sorted.
    entries: Vec<(String, bool)>,
    pub landmarks: Landmarks,
    search: OnceLock<GlobSearch>,
    /// The `Ending` of each entry and its index, sorted, so that paths with one ending are adjacent.
    by_ending: OnceLock<Vec<(Ending, usize)>>,
}

/// Hashes of the last two names of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Ending {
    name: u32,
    folder: u32,
}

impl Ending {
    fn of(path: &str) -> Self {
        let hash = |name: &str| FxBuildHasher.hash_one(name) as u32;
        Self { name: hash(file_name(path)), folder: hash(file_name(parent(path))) }
    }
}

impl PartialEq for Paths {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries && self.landmarks == other.landmarks
    }
}

impl std::hash::Hash for Paths {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.entries.hash(hasher);
        self.landmarks.hash(hasher);
    }
}

impl Paths {
    /// Takes each path with whether it is a folder.
    pub fn new(mut entries: Vec<(String, bool)>) -> Self {
        entries.sort_unstable();
        entries.dedup_by(|a, b| a.0 == b.0);
        Self { entries, ..Self::default() }
    }

    pub fn exists(&self, path: &str) -> bool {
        path.is_empty() || self.entry(path).is_some()
    }

    pub fn is_file(&self, path: &str) -> bool {
        self.entry(path).is_some_and(|(_, is_folder)| !is_folder)
    }

    /// macOS may store `é` as `e` and an accent, and finds the file under either spelling.
    pub fn with_other_accents(&self, path: &str) -> Option<&str> {
        if path.is_ascii() {
            return None;
        }
        let composed = ComposingNormalizerBorrowed::new_nfc().normalize(path);
        let other = if composed == path { DecomposingNormalizerBorrowed::new_nfd().normalize(path) } else { composed };
        self.entry(&other).map(|(stored, _)| stored.as_str())
    }

    pub fn search(&self) -> &GlobSearch {
        self.search.get_or_init(|| GlobSearch::new(self.files()))
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter(|(_, is_folder)| !is_folder).map(|(path, _)| path.as_str())
    }

    /// The paths that are `suffix`, or end with `/` and `suffix`.
    pub fn ending_with(&self, suffix: &str) -> impl Iterator<Item = &str> {
        let order = self.by_ending.get_or_init(|| {
            let mut order: Vec<_> = self.entries.iter().map(|(path, _)| Ending::of(path)).zip(0..).collect();
            order.sort_unstable();
            order
        });
        let (mut first, mut last) = (Ending::of(suffix), Ending::of(suffix));
        if !suffix.contains('/') {
            (first.folder, last.folder) = (u32::MIN, u32::MAX);
        }
        let alike = order[order.partition_point(|(ending, _)| *ending < first)..].iter();
        let alike = alike.take_while(move |(ending, _)| *ending <= last).map(|&(_, at)| self.entries[at].0.as_str());
        alike.filter(move |path| path.strip_suffix(suffix).is_some_and(|rest| rest.is_empty() || rest.ends_with('/')))
    }

    /// Whether a file has this path and an extension, as a module does. A numbered one may have a title in between.
    pub fn has_file_with_stem(&self, stem: &str) -> bool {
        let is_numbered = stem.ends_with(|c: char| c.is_ascii_digit());
        let joints: &[char] = if is_numbered { &['.', '-', '_'] } else { &['.'] };
        joints.iter().map(|joint| format!("{stem}{joint}")).any(|start| {
            let next = self.entries.get(self.place_of(&start));
            next.is_some_and(|(path, _)| path.starts_with(&start))
        })
    }

    /// What lies directly in `folder`.
    pub fn children(&self, folder: &str) -> impl Iterator<Item = &str> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut rest = &self.entries[self.place_of(&prefix)..];
        std::iter::from_fn(move || {
            loop {
                let path = &rest.first()?.0;
                let Some(slash) = path.strip_prefix(&prefix)?.find('/') else {
                    rest = &rest[1..];
                    return Some(path.as_str());
                };
                let subtree = &path[..=prefix.len() + slash];
                rest = &rest[rest.partition_point(|(path, _)| path.starts_with(subtree))..];
            }
        })
    }

    /// Whether the path lies below a folder whose content is not known: a link, or a submodule.
    pub fn is_unlisted(&self, path: &str) -> bool {
        let nearest = ancestors(path).find(|folder| self.exists(folder));
        nearest.is_some_and(|folder| !folder.is_empty() && self.children(folder).next().is_none())
    }

    /// `None` if it may lie in a submodule that is not checked out.
    pub fn existence(&self, path: &str) -> Option<bool> {
        let is_unknown = self.is_file(".gitmodules") && self.is_unlisted(path);
        if is_unknown { None } else { Some(self.exists(path)) }
    }

    /// The one existing path that a missing one most likely means: a near name, or the file moved or split.
    pub fn likely_meant(&self, missing: &str) -> Option<&str> {
        if let Some(grown) = self.module_split_from(missing).or_else(|| self.titled(missing)) {
            return Some(grown);
        }
        let name = file_name(missing);
        let siblings = self.siblings(missing).into_iter();
        let mut candidates: Vec<&str> = siblings.filter(|path| is_near(name, file_name(path))).take(2).collect();
        let mut suffix = Some(missing);
        while let Some(ending) = suffix
            && candidates.is_empty()
        {
            candidates.extend(self.ending_with(ending).take(2));
            suffix = ending.split_once('/').map(|(_, shorter)| shorter);
        }
        let [only] = candidates[..] else { return None };
        if self.is_mere_namesake(only, missing) { None } else { Some(only) }
    }

    /// Whether a file of a like name is another file, and not the missing one in a new place.
    fn is_mere_namesake(&self, found: &str, missing: &str) -> bool {
        let name = file_name(missing);
        let depth = |path: &str| path.matches('/').count();
        let is_folder_renamed = parent(parent(found)) == parent(parent(missing))
            && depth(found) == depth(missing)
            && !self.exists(parent(missing));
        let has_common_stem = name.split_once('.').is_some_and(|(stem, _)| COMMON_STEMS.contains(&stem))
            && file_name(parent(found)) != file_name(parent(missing))
            && !is_folder_renamed;
        let is_common = has_common_stem || COMMON_NAMES.iter().any(|common| common.eq_ignore_ascii_case(name));
        // Its folder is still there, deep in another part of the tree, and the two share only their name.
        let top = |path| parent(path).split('/').next().filter(|top| !top.is_empty());
        let is_in_another_part = top(found).zip(top(missing)).is_some_and(|(theirs, ours)| theirs != ours);
        let is_unrelated = is_in_another_part
            && file_name(parent(found)) != file_name(parent(missing))
            && depth(missing) > 2
            && self.exists(parent(missing));
        let is_for_tests = |path: &str| path.split('/').any(|folder| matches!(folder, "fixtures" | "mocks"));
        let stands_in_for_it = is_in_another_part && is_for_tests(found) != is_for_tests(missing);
        is_unrelated
            || stands_in_for_it
            || depth(found).abs_diff(depth(missing)) > 2
            || (is_common && parent(found) != parent(missing))
    }

    /// A source that has grown becomes a folder: `server.rs` is now `server/mod.rs`.
    fn module_split_from(&self, missing: &str) -> Option<&str> {
        let (folder, ending) = missing.rsplit_once('.')?;
        let entry =
            ["mod", "index", "__init__"].iter().find_map(|stem| self.entry(&format!("{folder}/{stem}.{ending}")));
        entry.map(|(path, _)| path.as_str())
    }

    /// A numbered record is named by its number alone: `ADR-003.md` is `ADR-003-caching.md`.
    fn titled(&self, missing: &str) -> Option<&str> {
        const DIGITS: usize = 3;
        let is_numbered = |stem: &&str| stem.bytes().rev().take_while(u8::is_ascii_digit).count() >= DIGITS;
        let number = missing.strip_suffix(".md").filter(is_numbered)?;
        let start = format!("{number}-");
        let from_start = &self.entries[self.place_of(&start)..];
        let mut titled = from_start.iter().map(|(path, _)| path.as_str()).take_while(|path| path.starts_with(&start));
        titled.next().filter(|only| only.ends_with(".md") && titled.next().is_none())
    }

    /// What lies in the folder of a path. Of a huge folder, only the names that sort next to it.
    fn siblings(&self, path: &str) -> Vec<&str> {
        let all: Vec<&str> = self.children(parent(path)).take(SIBLINGS_COMPARED + 1).collect();
        if all.len() <= SIBLINGS_COMPARED {
            return all;
        }
        let place = self.place_of(path);
        let around = self.entries[place.saturating_sub(NEIGHBOURS_COMPARED)..].iter().take(2 * NEIGHBOURS_COMPARED);
        around.map(|(entry, _)| entry.as_str()).filter(|entry| parent(entry) == parent(path)).collect()
    }

    /// The index of the first entry that does not sort before `path`.
    fn place_of(&self, path: &str) -> usize {
        self.entries.partition_point(|(entry, _)| entry.as_str() < path)
    }

    /// A path through a link to a folder exists too, even where discovery does not go that way.
    fn entry(&self, path: &str) -> Option<&(String, bool)> {
        let position = |path: &str| self.entries.binary_search_by(|(entry, _)| entry.as_str().cmp(path)).ok();
        let at = position(path).or_else(|| position(&self.landmarks.follow(path)?))?;
        Some(&self.entries[at])
    }
}

/// Whether two names differ only in case, in their extension or by a slip.
fn is_near(name: &str, other: &str) -> bool {
    let stem = |name: &str| name.bytes().rposition(|byte| byte == b'.').unwrap_or(0);
    let (name_stem, other_stem) = (&name[..stem(name)], &other[..stem(other)]);
    if !name_stem.is_empty() && name_stem.eq_ignore_ascii_case(other_stem) {
        return true;
    }
    let slips = match name_stem.len() {
        0..=3 => 0,
        4..=8 => 1,
        _ => 2,
    };
    is_within_slips(name.as_bytes(), other.as_bytes(), slips)
}

/// Each missing path meets hundreds of names, and computing their distances would allocate for every one.
fn is_within_slips(left: &[u8], right: &[u8], slips: usize) -> bool {
    if left.len().abs_diff(right.len()) > slips {
        return false;
    }
    let common = left.iter().zip(right).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    let (left, right) = (&left[common..], &right[common..]);
    if left.is_empty() || right.is_empty() {
        return true;
    }
    if slips == 0 {
        return false;
    }
    let is_swap = matches!((left, right), ([a, b, ..], [c, d, ..]) if a == d && b == c);
    let goes_on =
        |from_left: usize, from_right: usize| is_within_slips(&left[from_left..], &right[from_right..], slips - 1);
    goes_on(1, 1) || goes_on(1, 0) || goes_on(0, 1) || (is_swap && goes_on(2, 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths() -> Paths {
        let names =
            ["a", "a-b", "a/guide.md", "a/x", "a/x/index.ts", "a/y.md", "b", "b/index.ts", "b/myindex.ts", "y.md"];
        Paths::new(names.map(|name| (name.to_owned(), !name.contains('.'))).into())
    }

    #[test]
    fn lookups_respect_whole_names() {
        let paths = paths();
        assert!(paths.exists("") && paths.exists("a/x") && !paths.is_file("a/x") && !paths.exists("a/gui"));
        let ending_with = |suffix| paths.ending_with(suffix).collect::<std::collections::BTreeSet<_>>();
        assert_eq!(ending_with("index.ts"), ["a/x/index.ts", "b/index.ts"].into());
        assert_eq!(ending_with("y.md"), ["a/y.md", "y.md"].into());
        assert_eq!(ending_with("x/index.ts"), ["a/x/index.ts"].into());
        assert!(paths.has_file_with_stem("a/guide") && !paths.has_file_with_stem("a/gui"));
        assert_eq!(paths.children("").collect::<Vec<_>>(), ["a", "a-b", "b", "y.md"]);
        assert_eq!(paths.children("a").collect::<Vec<_>>(), ["a/guide.md", "a/x", "a/y.md"]);
    }

    #[test]
    fn a_near_name_is_found_in_a_huge_folder() {
        let names = (0..500).map(|number| format!("d/{number:03}.md")).chain(["d/zebra.md".to_owned()]);
        let paths = Paths::new(names.map(|name| (name, false)).collect());
        assert_eq!(paths.likely_meant("d/zerba.md"), Some("d/zebra.md"));
    }

    #[test]
    fn only_a_single_candidate_is_suggested() {
        let paths = paths();
        for missing in ["a/giude.md", "a/Guide.txt", "docs/guide.md"] {
            assert_eq!(paths.likely_meant(missing), Some("a/guide.md"));
        }
        assert_eq!(paths.likely_meant("old/x/index.ts"), Some("a/x/index.ts"));
        assert_eq!(paths.likely_meant("c/index.ts"), None);
        assert_eq!(paths.likely_meant("a/z.md"), None);
    }

    #[test]
    fn a_fixture_is_not_the_source_that_it_is_named_after() {
        let paths = Paths::new(vec![("lib/rules/prices.ts".to_owned(), false)]);
        assert_eq!(paths.likely_meant("tests/fixtures/prices.ts"), None);
        assert_eq!(paths.likely_meant("src/shop/prices.ts"), Some("lib/rules/prices.ts"));
        let paths = Paths::new(vec![("tests/fixtures/users.json".to_owned(), false)]);
        assert_eq!(paths.likely_meant("tests/users.json"), Some("tests/fixtures/users.json"));
    }
}
