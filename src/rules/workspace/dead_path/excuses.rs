//! Why a path that looks stale may be as its author wants it.

use super::evidence::may_be_produced;
use super::resolve::exists;
use super::source::Referrer;
use super::standpoint::{Standpoint, is_third_party};
use super::untracked::{has_untracked_name, is_ignored};
use crate::model::{Expectation, File, Reference, ReferenceKind, Tree, telling_name};
use crate::profile::Kind;
use crate::profile::detect::is_runtime_folder;
use crate::syntax::english::language::is_another_language;
use crate::syntax::english::words::WordList;
use crate::text::path::{ancestors, file_name, join, parent};
use rustc_hash::FxHashSet;
use std::cell::OnceCell;

/// A page with this many links to nowhere, and far fewer that work, was copied from a manual.
const LINKS_OF_A_COPIED_PAGE: usize = 4;
const COPIES_TRIED: usize = 8;
const LEAD_CHARACTERS: usize = 80;
/// Documents are deleted one at a time. This many are kept out of the repository, or are still to be written.
const DOCUMENTS_OF_A_SET: usize = 3;

pub struct Excuses<'a> {
    file: &'a File,
    tree: &'a Tree,
    source: &'a Referrer<'a>,
    /// The folders that hold an existing folder which the file names.
    mapped_folders: FxHashSet<&'a str>,
    is_copied_page: bool,
    is_foreign: OnceCell<bool>,
    absent_documents: OnceCell<usize>,
}

impl<'a> Excuses<'a> {
    /// `present` are the file's references that exist.
    pub fn new(file: &'a File, tree: &'a Tree, source: &'a Referrer<'a>, present: &[&'a Reference]) -> Self {
        let folders = present.iter().filter(|reference| reference.kind == ReferenceKind::Folder);
        let mapped_folders = folders.map(|reference| folder_above(reference)).collect();
        let links = file.body.references.iter().filter(|reference| reference.kind == ReferenceKind::Link);
        let targets: FxHashSet<&str> = links.map(|link| link.path.as_str()).collect();
        let working = present.iter().filter(|reference| reference.kind.is_link());
        let working: FxHashSet<&str> = working.map(|link| link.path.as_str()).collect();
        let dead = targets.difference(&working).count();
        let is_copied_page = !source.is_main && dead >= LINKS_OF_A_COPIED_PAGE.max(2 * working.len());
        Self {
            file,
            tree,
            source,
            mapped_folders,
            is_copied_page,
            is_foreign: OnceCell::new(),
            absent_documents: OnceCell::new(),
        }
    }

    /// `meant` is the existing path that was likely meant.
    pub fn cover(&self, reference: &Reference, meant: Option<&str>) -> bool {
        if self.is_in_a_folder_above(reference) || self.is_produced(reference) || self.holds_in_a_copy(reference) {
            return true;
        }
        if self.may_be_explained_abroad(reference, meant) || self.is_in_the_base_skill(reference) {
            return true;
        }
        match meant {
            Some(meant) => {
                self.is_named_beside(meant, reference)
                    || is_compiled_from(meant, reference)
                    || self.is_imported_from(meant, reference)
            }
            None if reference.kind == ReferenceKind::Link => self.is_copied_page,
            None => self.may_be_empty(reference) || self.is_of_an_absent_set(reference),
        }
    }

    /// Words that cannot be read may say that it is planned, or where it used to be.
    fn may_be_explained_abroad(&self, reference: &Reference, meant: Option<&str>) -> bool {
        if reference.kind.is_link() || !self.is_foreign.get_or_init(|| is_another_language(self.file.body_text())) {
            return false;
        }
        let after = self.file.body_text()[reference.span.end..].trim_start_matches(['`', '*', ' ']);
        let may_be_plan = meant.is_none() && !self.source.has_few_gaps();
        may_be_plan || reference.expectation == Expectation::Unread || after.starts_with(['(', '（'])
    }

    /// A link is made to a file that its author has at hand, and a file whose every path is dead is simply out of date.
    fn is_of_an_absent_set(&self, reference: &Reference) -> bool {
        let is_projects_document = reference.path.ends_with(".md") && !self.source.is_bundled(reference);
        if !is_projects_document || reference.kind.is_link() || self.source.present == 0 {
            return false;
        }
        let absent =
            *self.absent_documents.get_or_init(|| self.tree.count_absent_documents(self.file, absent_documents));
        absent >= DOCUMENTS_OF_A_SET || (absent > 1 && !self.source.has_parent(reference))
    }

    /// An agent looks there too, so only a person who clicks on such a link is let down.
    fn is_in_a_folder_above(&self, reference: &Reference) -> bool {
        let mut places = ancestors(self.source.from).filter_map(|base| join(base, &reference.path));
        !reference.path.starts_with("../") && places.any(|path| self.source.paths.exists(&path))
    }

    /// A skill that is copied to several places can have its links right for only one depth.
    fn holds_in_a_copy(&self, reference: &Reference) -> bool {
        if file_name(self.source.from) != "SKILL.md" {
            return false;
        }
        let mut copies = self.tree.named(Kind::Skill, file_name(parent(self.source.from))).take(COPIES_TRIED);
        reference.path.starts_with("../") && copies.any(|copy| exists(reference, copy.source(), self.source.paths))
    }

    /// A variant that no runtime loads may hold only the pages in which it differs from the skill of its name.
    fn is_in_the_base_skill(&self, reference: &Reference) -> bool {
        let Some((above, inside)) = self.source.from.rsplit_once("/skills/") else { return false };
        if reference.kind != ReferenceKind::Link || is_runtime_folder(file_name(above)) {
            return false;
        }
        let mut bases = ancestors(above).filter(|base| is_runtime_folder(file_name(base)));
        bases.any(|base| exists(reference, &format!("{base}/skills/{inside}"), self.source.paths))
    }

    fn is_produced(&self, reference: &Reference) -> bool {
        !reference.kind.is_link() && may_be_produced(&reference.path) && self.tree.excuses(&reference.path, exists)
    }

    /// TypeScript imports a module by the name that it gets when compiled.
    fn is_imported_from(&self, source: &str, reference: &Reference) -> bool {
        static IMPORTING: WordList = WordList::new("import imports imported");
        let is_its_module =
            reference.path.strip_suffix(".js").is_some_and(|module| source.ends_with(&format!("{module}.ts")));
        if !is_its_module {
            return false;
        }
        let before = self.file.body_text()[..reference.span.start].chars().rev().take(LEAD_CHARACTERS);
        let lead: usize = before.take_while(|c| *c != '\n').map(char::len_utf8).sum();
        IMPORTING.occurs_in(&self.file.body_text()[reference.span.start - lead..reference.span.start])
    }

    /// Whoever names both on one line means both.
    fn is_named_beside(&self, path: &str, reference: &Reference) -> bool {
        const NEIGHBOURS: usize = 2;
        let all = &self.file.body.references;
        let at = all.partition_point(|other| other.span < reference.span);
        let mut near = all[at.saturating_sub(NEIGHBOURS)..].iter().take(2 * NEIGHBOURS + 1);
        near.any(|other| {
            let between = other.span.start.min(reference.span.start)..other.span.start.max(reference.span.start);
            other.path == path && !self.file.body_text()[between].contains('\n')
        })
    }

    /// Git keeps no empty folder, so a missing one says little unless it has a named neighbour, or is the
    /// only gap in the project's main instructions.
    fn may_be_empty(&self, reference: &Reference) -> bool {
        let is_only_gap = self.source.missing == 1 && self.source.is_main && self.file.is_always_loaded();
        let stands_out = is_only_gap || self.mapped_folders.contains(folder_above(reference));
        reference.kind == ReferenceKind::Folder && !stands_out
    }
}

/// The documents that a file names without a link, which ought to be in the tree and are nowhere in it.
fn absent_documents<'a>(file: &'a File, tree: &Tree) -> Vec<&'a str> {
    let paths = tree.listed();
    let named =
        file.body.references.iter().filter(|it| it.kind == ReferenceKind::File && it.expectation.should_exist());
    let documents = named.map(|reference| reference.path.as_str()).filter(|path| path.ends_with(".md"));
    let mut absent: Vec<&str> =
        documents.filter(|path| paths.ending_with(telling_name(path)).next().is_none()).collect();
    absent.retain(|path| !has_untracked_name(path, paths) && !is_ignored(path, tree));
    let speaks_of_this_tree = || Standpoint::of(file, paths) != Standpoint::Template && !is_third_party(&file.path);
    if absent.is_empty() || speaks_of_this_tree() { absent } else { Vec::new() }
}

fn is_compiled_from(source: &str, reference: &Reference) -> bool {
    reference.path.ends_with(".css") && [".scss", ".sass", ".less"].iter().any(|ending| source.ends_with(ending))
}

fn folder_above(reference: &Reference) -> &str {
    parent(reference.path.trim_end_matches('/'))
}
