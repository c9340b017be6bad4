//! The one walk over a folder or a commit: it prunes, and follows the links that lie where a runtime looks.

use super::error::Unsafe;
use super::links::Surroundings;
use super::prune::{self, Folder, Treatment};
use super::source::{DirEntry, EntryKind, Listing, Source};
use super::vendored;
use crate::analysis::policy::Policy;
use crate::model::Unchecked;
use crate::profile::detect::{is_runtime_folder, may_be_claimed};
use crate::profile::ignores::Ignores;
use crate::text::path::{file_name, is_at_or_below, parent};
use std::collections::VecDeque;

/// Installers put skills here and link them into each runtime's folder. Where Git ignores it, a checkout lacks them.
const INSTALLED_SKILLS: &str = ".agents/skills";
/// Links can lead to each other, so what they add to a listing has a limit.
const MAX_LINKED_ENTRIES: usize = 100_000;
const MAX_LINKS_IN_A_PATH: usize = 4;

/// What lies directly in a folder, by path from the root. `None` if it cannot be listed.
pub type Children<'a> = &'a dyn Fn(&str) -> Option<Vec<(String, EntryKind)>>;

pub struct Walk<'a> {
    pub source: &'a dyn Source,
    pub children: Children<'a>,
    pub policy: &'a Policy,
    /// False where Git has already left the ignored files out.
    pub has_ignored_files: bool,
    /// For a folder that may be no project at all: how many entries to list at most.
    pub max_entries: Option<usize>,
    /// Nothing on the way to these paths is pruned.
    pub destinations: &'a [String],
}

/// A folder that is waiting to be listed.
struct Pending {
    path: String,
    /// Another path if a link leads there.
    real: String,
    links: usize,
    /// That of the folder above it.
    treatment: Treatment,
    surroundings: Surroundings,
    is_in_project: bool,
}

type ReadIgnores<'a> = Box<dyn Fn(&str) -> Option<String> + 'a>;

struct Walker<'a> {
    walk: &'a Walk<'a>,
    location: String,
    ignores: Ignores<ReadIgnores<'a>>,
    /// Breadth first, so that a limited listing has the nearest files.
    pending: VecDeque<Pending>,
    linked_entries: usize,
    listing: Listing,
}

impl Walk<'_> {
    pub fn run(&self) -> Listing {
        let root = Pending {
            path: String::new(),
            real: String::new(),
            links: 0,
            treatment: Treatment::Check,
            surroundings: Surroundings::default(),
            is_in_project: false,
        };
        let mut walker = Walker {
            walk: self,
            location: self.source.location(),
            ignores: Ignores::new(".gitignore", Box::new(|path| self.ignore_rules(path))),
            pending: VecDeque::from([root]),
            linked_entries: 0,
            listing: Listing::default(),
        };
        while let Some(folder) = walker.pending.pop_front() {
            if self.max_entries.is_some_and(|max| walker.listing.entries.len() > max) {
                walker.listing.is_partial = true;
                break;
            }
            walker.enter(&folder);
        }
        walker.listing
    }

    fn ignore_rules(&self, path: &str) -> Option<String> {
        if !self.has_ignored_files {
            return None;
        }
        let text_of = |path: &str| self.source.read_unlisted(path).ok()?.text.ok();
        let personal = if path == ".gitignore" { text_of(".git/info/exclude") } else { None };
        Some([personal.unwrap_or_default(), text_of(path).unwrap_or_default()].join("\n"))
    }

    fn is_on_the_way(&self, folder: &str) -> bool {
        self.destinations.iter().any(|destination| is_at_or_below(destination, folder))
    }
}

impl Walker<'_> {
    fn full(&self, path: &str) -> String {
        [&self.location, "/", path].concat()
    }

    fn enter(&mut self, folder: &Pending) {
        let Some(children) = (self.walk.children)(&folder.real) else { return self.refuse(folder) };
        let names = || children.iter().map(|(path, _)| file_name(path));
        let treatment = self.treatment(folder, &|wanted| names().any(|name| name == wanted));
        let is_on_the_way = self.walk.is_on_the_way(&folder.path);
        if treatment == Treatment::Skip && !is_on_the_way {
            return self.add_folder(folder, EntryKind::ClosedFolder);
        }
        self.add_folder(folder, EntryKind::Folder);
        if folder.links > 0 {
            self.linked_entries += children.len();
        }

        let surroundings = folder.surroundings.within(names());
        let is_in_project = folder.path.is_empty() || prune::is_project(names());
        // Behind a link, a skill's material is checked where it lives or not at all.
        let is_material = |name: &str| folder.links > 0 && surroundings.is_in_skill && name != "SKILL.md";
        for (real, kind) in children {
            let name = file_name(&real);
            if prune::is_litter(name) {
                continue;
            }
            let is_checked = (treatment == Treatment::Check || is_on_the_way) && !is_material(name);
            let treatment = if is_on_the_way && is_runtime_folder(name) { Treatment::Check } else { treatment };
            let path = if folder.links == 0 { real.clone() } else { [&folder.path, "/", name].concat() };
            if kind == EntryKind::File {
                self.listing.entries.push(DirEntry { path, kind, is_checked });
                continue;
            }
            let child = Pending { path, real, links: folder.links, treatment, surroundings, is_in_project };
            self.add(child, kind, is_checked);
        }
    }

    fn treatment(&mut self, folder: &Pending, holds: &dyn Fn(&str) -> bool) -> Treatment {
        let path = folder.path.as_str();
        if path.is_empty() {
            return Treatment::Check;
        }
        let full = self.full(path);
        if prune::is_skipped_by_name(&full) {
            return Treatment::Skip;
        }
        let listed = Folder { path, full: &full, holds, is_in_project: folder.is_in_project };
        let own = listed.treatment(|| self.ignores.has_folder(path));
        let is_excluded = self.walk.policy.exclude.iter().any(|pattern| pattern.covers_folder(path));
        let is_left_out = is_excluded || vendored::is_sample_folder(self.walk.source, path);
        own.max(folder.treatment).max(if is_left_out { Treatment::Index } else { Treatment::Check })
    }

    /// Anything but a plain file.
    fn add(&mut self, child: Pending, kind: EntryKind, is_checked: bool) {
        let (path, full) = (child.path.clone(), self.full(&child.path));
        let is_searched = || is_checked && !self.walk.policy.excludes(&path) && child.surroundings.is_searched(&full);
        match &kind {
            EntryKind::Folder if prune::is_skipped_by_name(&full) && !self.walk.is_on_the_way(&path) => {
                return self.add_folder(&child, EntryKind::ClosedFolder);
            }
            EntryKind::Folder => return self.pending.push_back(child),
            EntryKind::FolderLink(target) if is_searched() || self.walk.is_on_the_way(&path) => {
                self.add_folder(&child, kind.clone());
                return self.follow(child, target);
            }
            EntryKind::Unusable if may_be_claimed(file_name(&path)) => {
                let is_ignored = is_checked && self.ignores.has_file(&path);
                if is_ignored {
                    self.listing.ignored_unusable.push(path.clone());
                }
            }
            EntryKind::Unusable if is_searched() => {
                let why = "is a symbolic link that leads to nothing inside the root";
                let is_skill = [path.as_str(), parent(&path)].into_iter().any(|path| file_name(path) == "skills");
                let awaits_install = is_skill && self.ignores.has_folder(INSTALLED_SKILLS);
                let unchecked = if awaits_install { Unchecked::note } else { Unchecked::warning };
                self.listing.unchecked.push(unchecked(&path, why));
            }
            _ => {}
        }
        self.listing.entries.push(DirEntry { path, kind, is_checked });
    }

    fn follow(&mut self, link: Pending, target: &str) {
        if is_at_or_below(parent(&link.real), target) && link.links > 0 {
            return;
        }
        if link.links >= MAX_LINKS_IN_A_PATH || self.linked_entries > MAX_LINKED_ENTRIES {
            let why = "is one of too many links to folders";
            return self.listing.unchecked.push(Unchecked::warning(&link.path, why));
        }
        self.pending.push_back(Pending { real: target.to_owned(), links: link.links + 1, ..link });
    }

    fn add_folder(&mut self, folder: &Pending, kind: EntryKind) {
        if !folder.path.is_empty() {
            self.listing.entries.push(DirEntry { path: folder.path.clone(), kind, is_checked: false });
        }
    }

    /// A folder that cannot be listed could hide anything, unless it is no part of the project.
    fn refuse(&mut self, folder: &Pending) {
        self.add_folder(folder, EntryKind::ClosedFolder);
        self.listing.is_partial |= folder.path.is_empty();
        if self.walk.max_entries.is_some() || self.treatment(folder, &|_| false) != Treatment::Check {
            return;
        }
        if !folder.path.is_empty() && self.ignores.has_folder(&folder.path) {
            self.listing.unchecked.push(Unchecked::note(&folder.path, &Unsafe::Unlistable.to_string()));
        } else {
            self.listing.errors.push(Unsafe::Unlistable.at(&folder.path));
        }
    }
}
