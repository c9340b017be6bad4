//! Reads a tree for one question: what a runtime loads. Nothing that it would load is pruned or excluded.

use super::disk::Disk;
use super::error::Unsafe;
use super::project::{Options, Project};
use super::source::{Content, Listing, Source};
use crate::analysis::policy::Policy;
use crate::model::{Session, Tree};
use crate::profile::Runtime;
use crate::profile::loading::Reads;
use rustc_hash::FxHashSet;

struct Unpruned<'a> {
    disk: &'a Disk,
    destinations: &'a [String],
}

/// Nothing on the way to the `destinations` is pruned. A file that cannot be read is left for the runtime to skip.
pub fn scan(disk: &Disk, policy: &Policy, destinations: &[String]) -> Tree {
    let policy = Policy { exclude: Vec::new(), ..policy.clone() };
    Project::scan(&Unpruned { disk, destinations }, &policy, &Options::default(), None).tree
}

/// One runtime, where it starts and what it reads.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub runtime: &'static Runtime,
    pub start: &'a str,
    pub reads: Reads<'a>,
}

impl Question<'_> {
    /// Adds the texts that the answer needs, wherever in the root or the home folder they lie.
    pub fn read_texts(self, tree: &mut Tree, disk: &Disk, home: Option<&Disk>) {
        let mut tried = FxHashSet::default();
        loop {
            let mut wanted = Session { tree, runtime: self.runtime, project: self.start }.wanted(self.reads);
            wanted.retain(|path| tried.insert(path.clone()));
            if wanted.is_empty() {
                return;
            }
            for path in wanted {
                let (content, holder) = match (path.strip_prefix("~/"), home, &mut tree.home) {
                    (Some(inside), Some(home), Some(holder)) => (home.read_unlisted(inside), holder.as_mut()),
                    (Some(_), ..) => continue,
                    (None, ..) => (disk.read_unlisted(&path), &mut *tree),
                };
                if let Ok(Content { text: Ok(text), .. }) = content {
                    holder.add_companion(path, text);
                }
            }
        }
    }
}

impl Source for Unpruned<'_> {
    fn location(&self) -> String {
        self.disk.location()
    }

    fn list(&self, policy: &Policy) -> Listing {
        self.disk.list_towards(policy, self.destinations)
    }

    fn read(&self, path: &str) -> Result<Content, Unsafe> {
        self.disk.read(path)
    }

    fn manifests_above(&self) -> Vec<String> {
        self.disk.manifests_above()
    }
}
