//! The names of all files and folders under the root.

use crate::text::path::{file_name, parent};
use std::sync::OnceLock;

/// A suggestion is not worth a scan of a huge folder.
const SIBLINGS_COMPARED: usize = 256;
/// A file of such a name in another folder is another file.
const COMMON_NAMES: [&str; 5] = ["readme.md", "agents.md", "claude.md", "gemini.md", "package.json"];

/// Paths are relative to the root and joined with `/`.
#[derive(Debug, Default)]
pub struct Paths {
    /// Each path and whether it is a folder, sorted.
    entries: Vec<(String, bool)>,
    /// Indexes into `entries`, sorted by the path read backwards, so that paths with one ending are adjacent.
    by_ending: OnceLock<Vec<usize>>,
}

impl PartialEq for Paths {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

impl std::hash::Hash for Paths {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.entries.hash(hasher);
    }
}

impl Paths {
    /// Takes each path with whether it is a folder.
    pub fn new(mut entries: Vec<(String, bool)>) -> Self {
        entries.sort_unstable();
        entries.dedup_by(|a, b| a.0 == b.0);
        Self { entries, by_ending: OnceLock::new() }
    }

    pub fn exists(&self, path: &str) -> bool {
        path.is_empty() || self.entry(path).is_some()
    }

    pub fn is_file(&self, path: &str) -> bool {
        self.entry(path).is_some_and(|(_, is_folder)| !is_folder)
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter(|(_, is_folder)| !is_folder).map(|(path, _)| path.as_str())
    }

    /// The paths that are `suffix`, or end with `/` and `suffix`.
    pub fn ending_with(&self, suffix: &str) -> impl Iterator<Item = &str> {
        let backwards = |at: usize| self.entries[at].0.bytes().rev();
        let order = self.by_ending.get_or_init(|| {
            let mut order: Vec<usize> = (0..self.entries.len()).collect();
            order.sort_unstable_by(|&a, &b| backwards(a).cmp(backwards(b)));
            order
        });
        let ending = format!("/{suffix}");
        let first = order.partition_point(|&at| backwards(at).lt(ending.bytes().rev()));
        let nested = order[first..].iter().map(|&at| self.entries[at].0.as_str());
        let whole = self.entry(suffix).map(|(path, _)| path.as_str());
        whole.into_iter().chain(nested.take_while(move |path| path.ends_with(&ending)))
    }

    /// What lies directly in `folder`.
    pub fn children(&self, folder: &str) -> impl Iterator<Item = &str> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut rest = &self.entries[self.entries.partition_point(|(path, _)| *path < prefix)..];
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

    /// The one existing path that a missing one most likely means: a near name in its folder, or the file moved.
    pub fn likely_meant(&self, missing: &str) -> Option<&str> {
        let name = file_name(missing).to_lowercase();
        let stem = |name: &str| name.rsplit_once('.').map_or(0, |(stem, _)| stem.len());
        let is_near = |path: &&str| {
            let other = file_name(path).to_lowercase();
            let slips = if stem(&name) > 8 { 2 } else { usize::from(stem(&name) > 3) };
            (stem(&name) > 0 && name[..stem(&name)] == other[..stem(&other)])
                || (name.len().abs_diff(other.len()) <= slips && strsim::osa_distance(&name, &other) <= slips)
        };
        let suffixes = std::iter::successors(Some(missing), |suffix| Some(suffix.split_once('/')?.1));
        let moved = || {
            suffixes.map(|suffix| self.ending_with(suffix).take(2).collect::<Vec<_>>()).find(|found| !found.is_empty())
        };
        let near: Vec<&str> = self.children(parent(missing)).take(SIBLINGS_COMPARED).filter(is_near).take(2).collect();
        let candidates = if near.is_empty() { moved()? } else { near };
        let depth = |path: &str| path.matches('/').count();
        let is_plausible = |path: &&str| {
            depth(path).abs_diff(depth(missing)) <= 2 && !(COMMON_NAMES.contains(&name.as_str()) && depth(missing) == 0)
        };
        (candidates.len() == 1).then(|| candidates[0]).filter(is_plausible)
    }

    fn entry(&self, path: &str) -> Option<&(String, bool)> {
        self.entries.binary_search_by(|(entry, _)| entry.as_str().cmp(path)).ok().map(|at| &self.entries[at])
    }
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
        assert_eq!(paths.ending_with("index.ts").collect::<Vec<_>>(), ["b/index.ts", "a/x/index.ts"]);
        assert_eq!(paths.ending_with("y.md").collect::<Vec<_>>(), ["y.md", "a/y.md"]);
        assert_eq!(paths.children("").collect::<Vec<_>>(), ["a", "a-b", "b", "y.md"]);
        assert_eq!(paths.children("a").collect::<Vec<_>>(), ["a/guide.md", "a/x", "a/y.md"]);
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
}
