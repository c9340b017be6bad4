//! Git's ignore rules, which discovery and some runtimes obey.

use crate::text::path::{ancestors, below, join};
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// The rules of each folder's ignore file, compiled when they are first needed.
pub struct Ignores<R> {
    name: &'static str,
    /// The text at a path from the root.
    read: R,
    by_folder: rustc_hash::FxHashMap<String, Gitignore>,
}

impl<R: Fn(&str) -> Option<String>> Ignores<R> {
    /// `name` is that of the ignore files, such as `.gitignore`.
    pub fn new(name: &'static str, read: R) -> Self {
        Self { name, read, by_folder: Default::default() }
    }

    pub fn has_file(&mut self, path: &str) -> bool {
        self.decide(path, Leaf::File) || self.has_folder_above(path)
    }

    pub fn has_folder(&mut self, path: &str) -> bool {
        self.decide(path, Leaf::Folder) || self.has_folder_above(path)
    }

    /// Nothing can be taken back in from a folder that is ignored.
    fn has_folder_above(&mut self, path: &str) -> bool {
        ancestors(path).any(|folder| !folder.is_empty() && self.decide(folder, Leaf::Folder))
    }

    /// The nearest file with a matching line decides.
    fn decide(&mut self, path: &str, leaf: Leaf) -> bool {
        for folder in ancestors(path) {
            if !self.by_folder.contains_key(folder) {
                let text = join(folder, self.name).and_then(|path| (self.read)(&path)).unwrap_or_default();
                self.by_folder.insert(folder.to_owned(), compile(GitignoreBuilder::new(""), text.lines()));
            }
            match self.by_folder[folder].matched(below(path, folder).unwrap_or(path), leaf == Leaf::Folder) {
                Match::None => {}
                decided => return decided.is_ignore(),
            }
        }
        false
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Leaf {
    File,
    Folder,
}

/// A line that is no pattern matches nothing, as in Git.
pub fn compile<'a>(mut builder: GitignoreBuilder, lines: impl Iterator<Item = &'a str>) -> Gitignore {
    for line in lines {
        let _ = builder.add_line(None, line.trim_start_matches('\u{feff}'));
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_file_decides_but_cannot_reopen_a_folder() {
        let read = |path: &str| match path {
            ".gitignore" => Some("\u{feff}build/\r\n*.log\r\n".to_owned()),
            "app/.gitignore" | "build/.gitignore" => Some("!*.log\n".to_owned()),
            _ => None,
        };
        let mut ignores = Ignores::new(".gitignore", read);
        assert!(ignores.has_folder("app/build") && !ignores.has_file("app/build"));
        assert!(ignores.has_file("a.log") && !ignores.has_file("app/a.log") && ignores.has_file("build/a.log"));
    }
}
