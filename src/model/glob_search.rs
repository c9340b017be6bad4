//! Finds the files that globs match without trying each glob on each path.

use crate::profile::{GlobStyle, without_braces};
use crate::text::path::below;
use rustc_hash::FxHashMap;
use std::sync::{Mutex, PoisonError};

/// Each keystroke in a glob makes a new search.
const MAX_REMEMBERED: usize = 1024;

#[derive(Debug, PartialEq, Eq, Hash)]
struct Search {
    style: GlobStyle,
    folder: String,
    globs: Vec<String>,
}

/// All paths as one text, in which a glob's literal parts can be found at memory speed.
#[derive(Debug)]
pub struct GlobSearch {
    /// Each path ends with a NUL, which no name holds.
    paths: String,
    /// The same in ASCII lower case, byte for byte.
    lowered: String,
    matches_any: Mutex<FxHashMap<Search, bool>>,
}

impl GlobSearch {
    pub fn new<'a>(files: impl Iterator<Item = &'a str>) -> Self {
        let paths: String = files.flat_map(|path| [path, "\0"]).collect();
        Self { lowered: paths.to_ascii_lowercase(), paths, matches_any: Mutex::default() }
    }

    /// The files that hold every literal part of a glob, in any case. A file may come more than once.
    pub fn candidates(&self, glob: &str) -> impl Iterator<Item = &str> + use<'_> {
        without_braces(glob).into_iter().flat_map(|glob| self.holding(literals_of(&glob)))
    }

    /// `literals` has the longest last.
    fn holding(&self, mut literals: Vec<String>) -> impl Iterator<Item = &str> {
        let longest = memchr::memmem::Finder::new(&literals.pop().unwrap_or_default()).into_owned();
        let bytes = self.lowered.as_bytes();
        let mut from = 0;
        std::iter::from_fn(move || {
            loop {
                let at = from + longest.find(&bytes[from..])?;
                let start = memchr::memrchr(0, &bytes[..at]).map_or(0, |end| end + 1);
                let end = at + memchr::memchr(0, &bytes[at..])?;
                from = end + 1;
                if literals.iter().all(|literal| self.lowered[start..end].contains(literal)) {
                    return Some(&self.paths[start..end]);
                }
            }
        })
    }

    /// The files below `folder` that the globs match. A file may come more than once. `None` past our limits.
    pub fn matching<'a>(
        &'a self,
        style: GlobStyle,
        folder: &'a str,
        globs: &'a [String],
    ) -> Option<impl Iterator<Item = &'a str>> {
        let is_match = style.matcher(globs)?;
        let candidates = globs.iter().filter(|glob| !glob.starts_with('!')).flat_map(|glob| self.candidates(glob));
        Some(candidates.filter(move |path| below(path, folder).is_some_and(&is_match)))
    }

    pub fn matches_any(&self, style: GlobStyle, folder: &str, globs: &[String]) -> Option<bool> {
        let search = Search { style, folder: folder.to_owned(), globs: globs.to_vec() };
        let remembered = || self.matches_any.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = remembered().get(&search) {
            return Some(known);
        }
        let answer = self.matching(style, folder, globs)?.next().is_some();
        let mut remembered = remembered();
        if remembered.len() >= MAX_REMEMBERED {
            remembered.clear();
        }
        remembered.insert(search, answer);
        Some(answer)
    }
}

/// The stretches of a glob that every match holds, shortest first.
fn literals_of(glob: &str) -> Vec<String> {
    // What follows a class, a group or an escape is left to the matcher.
    let plain = glob.split(['[', '{', '(', '\\', '\0']).next().unwrap_or_default();
    let parts = plain.split(|c: char| matches!(c, '*' | '?' | '/' | ' ') || !c.is_ascii());
    let mut literals: Vec<String> =
        parts.filter(|part| !matches!(*part, "" | ".")).map(str::to_ascii_lowercase).collect();
    literals.sort_by_key(String::len);
    literals
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_with_every_literal_are_tried() {
        let search = GlobSearch::new(["README.md", "src/a.ts", "src/b.go", "web/Src/é.TS"].into_iter());
        let candidates = |glob| search.candidates(glob).collect::<Vec<_>>();
        assert_eq!(candidates("./src/**/*.ts"), ["src/a.ts", "web/Src/é.TS"]);
        assert_eq!(candidates("*.{go,md}"), ["src/b.go", "README.md"]);
        assert_eq!(candidates("**/*.py"), [""; 0]);
        assert_eq!(candidates("**").len(), 4);
    }
}
