//! What the files of a tree say of paths that they do not own. Few findings ask, so each index is made on first use.

use super::body::{Expectation, Reference, ReferenceKind};
use super::file::File;
use super::paths::Paths;
use super::tree::Tree;
use crate::text::path::{file_name, parent};
use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::OnceLock;

const LONGEST_NAME: usize = 200;

#[derive(Default)]
pub struct Mentioned {
    /// For the name of a Markdown file, up to two of the files that hold it: one may be that file itself.
    documents: OnceLock<FxHashMap<String, Vec<String>>>,
    excused: OnceLock<FxHashSet<String>>,
    absent_documents: OnceLock<FxHashSet<String>>,
}

impl Tree {
    /// Whether another file that is loaded names this one, so that an agent can be sent to read it.
    pub fn is_named_by_another(&self, file: &File) -> bool {
        self.named_documents()
            .get(telling_name(&file.path))
            .is_some_and(|by| by.iter().any(|path| path != file.source()))
    }

    /// Whether a loaded file gives the pattern of this one's path, as in `skills/<name>.md` or `stacks/<name>/SKILL.md`.
    pub fn is_named_by_pattern(&self, file: &File) -> bool {
        let varying = file.path.strip_suffix("/SKILL.md").unwrap_or(&file.path);
        let is_folder = varying != file.path;
        self.named_documents().contains_key(&pattern_in(parent(varying), is_folder))
    }

    fn named_documents(&self) -> &FxHashMap<String, Vec<String>> {
        self.mentioned.documents.get_or_init(|| index_documents(self))
    }

    /// Whether some file says that this path is optional, or that a file of its name is written later.
    /// What is said of an existing path does not count, since a check does not read the words around those.
    pub fn excuses(&self, path: &str, exists: fn(&Reference, from: &str, &Paths) -> bool) -> bool {
        let excused = self.mentioned.excused.get_or_init(|| {
            let mut excused = FxHashSet::default();
            for file in self.files() {
                for reference in &file.body.references {
                    if let Some(name) = excuse(reference)
                        && !exists(reference, file.source(), self.listed())
                    {
                        excused.insert(name.to_owned());
                    }
                }
            }
            excused
        });
        excused.contains(path) || excused.contains(telling_name(path))
    }

    /// How many different names `absent` gives for this file and for the project's own instructions together.
    pub fn count_absent_documents(&self, file: &File, absent: for<'a> fn(&'a File, &Tree) -> Vec<&'a str>) -> usize {
        let of_project = self.mentioned.absent_documents.get_or_init(|| {
            let instructions = self.files().filter(|other| other.describes_project() && is_loaded(other));
            instructions.flat_map(|other| absent(other, self)).map(|path| telling_name(path).to_owned()).collect()
        });
        let own = absent(file, self).into_iter().map(telling_name).filter(|name| !of_project.contains(*name));
        of_project.len() + own.collect::<FxHashSet<_>>().len()
    }
}

fn excuse(reference: &Reference) -> Option<&str> {
    match reference.expectation {
        Expectation::Created => Some(telling_name(&reference.path)),
        // A name alone, or a link, may stand for another file in each place.
        Expectation::Doubtful if matches!(reference.kind, ReferenceKind::File | ReferenceKind::Folder) => {
            Some(&reference.path)
        }
        _ => None,
    }
}

fn index_documents(tree: &Tree) -> FxHashMap<String, Vec<String>> {
    let ending = Finder::new(".md");
    let mut documents: FxHashMap<String, Vec<String>> = FxHashMap::default();
    for file in tree.files().filter(|file| is_loaded(file)) {
        for dot in ending.find_iter(file.text.as_bytes()) {
            let skills_folder = file.text[..dot].strip_suffix("/SKILL");
            let name = match folder_of_pattern(skills_folder.unwrap_or(&file.text[..dot])) {
                Some(folder) => pattern_in(folder, skills_folder.is_some()),
                None => telling_name(path_around(&file.text, dot)).to_owned(),
            };
            let by = documents.entry(name).or_default();
            if by.len() < 2 && by.iter().all(|path| path != file.source()) {
                by.push(file.source().to_owned());
            }
        }
    }
    documents
}

fn pattern_in(folder: &str, of_folders: bool) -> String {
    format!("{}/*{}", file_name(folder), if of_folders { "/" } else { "" })
}

/// The folder, if the text ends in a path whose last name is a placeholder.
fn folder_of_pattern(text: &str) -> Option<&str> {
    if !text.ends_with(['>', '}', ']']) {
        return None;
    }
    let slash = text.len() - 1 - text.bytes().rev().take(LONGEST_NAME).position(|byte| byte == b'/')?;
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-';
    let length = text[..slash].bytes().rev().take(LONGEST_NAME).take_while(is_part).count();
    if text[slash + 1..].starts_with(['<', '{', '[']) { Some(&text[slash - length..slash]) } else { None }
}

fn is_loaded(file: &File) -> bool {
    let effective = file.effective();
    let is_refused = effective.loads == Some(false) || effective.settings.placement.unread.is_some();
    !is_refused && !file.claim.is_material && !file.is_data()
}

/// The path whose ending starts at `dot`.
fn path_around(text: &str, dot: usize) -> &str {
    let is_part = |c: &char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '/');
    let before: usize = text[..dot].chars().rev().take(LONGEST_NAME).take_while(is_part).map(char::len_utf8).sum();
    let after = text[dot + 1..].bytes().take(LONGEST_NAME).take_while(u8::is_ascii_alphanumeric).count();
    &text[dot - before..dot + 1 + after]
}

/// A file's name, with its folder's if many files have that name.
pub fn telling_name(path: &str) -> &str {
    const COMMON: [&str; 6] = ["SKILL.md", "README.md", "AGENTS.md", "CLAUDE.md", "agent.md", "index.md"];
    let (path, name) = (path.trim_end_matches('/'), file_name(path.trim_end_matches('/')));
    let has_folder = !matches!(file_name(parent(path)), "" | "." | "..");
    if !has_folder || !COMMON.iter().any(|common| common.eq_ignore_ascii_case(name)) {
        return name;
    }
    &path[parent(path).len() - file_name(parent(path)).len()..]
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    fn is_named(path: &str, own: &str, instructions: &str) -> bool {
        let (project, _) = Case::new(path, own).and("AGENTS.md", instructions).load();
        project.tree.is_named_by_another(project.tree.get(path).unwrap())
    }

    #[test]
    fn a_file_is_named_by_its_whole_name_in_another_file() {
        assert!(is_named(".cursor/rules/café.mdc", "x", "For forms, see @café.mdc."));
        assert!(!is_named(".cursor/rules/forms.mdc", "I am forms.mdc", "See web-forms.mdc and forms.md."));
        assert!(is_named(".claude/skills/web/a/SKILL.md", "x", "Read `skills/web/a/SKILL.md`."));
        assert!(!is_named(".claude/skills/web/a/SKILL.md", "x", "Read each `SKILL.md`, and `b/SKILL.md`."));
    }
}
