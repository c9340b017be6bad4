//! The user's own files, as a source whose paths start with `~/`. Only `--home` reads them.

use super::{Content, DirEntry, Disk, EntryKind, Listing, Options, Project, Source, Unsafe};
use crate::analysis::policy::Policy;
use crate::model::Tree;
use crate::profile::runtimes;

const PREFIX: &str = "~/";
/// No runtime looks deeper, and a plugin cache can be huge.
const MAX_DEPTH: usize = 4;

struct Home<'a>(&'a Disk);

pub fn read(disk: &Disk) -> Tree {
    Project::scan(&Home(disk), &Policy::default(), &Options::default(), None).tree
}

impl Source for Home<'_> {
    fn location(&self) -> String {
        String::new()
    }

    fn list(&self, _: &Policy) -> Listing {
        let places = runtimes().flat_map(|runtime| runtime.in_home);
        let found = places.flat_map(|place| walkdir::WalkDir::new(self.0.root.join(place)).max_depth(MAX_DEPTH));
        let files = found.flatten().filter(|entry| entry.path().is_file());
        let paths = files.filter_map(|entry| self.0.relative(entry.path()));
        let entries =
            paths.map(|path| DirEntry { path: format!("{PREFIX}{path}"), kind: EntryKind::File, is_checked: true });
        Listing { entries: entries.collect(), ..Listing::default() }
    }

    fn read(&self, path: &str) -> Result<Content, Unsafe> {
        let content = self.0.read(path.strip_prefix(PREFIX).ok_or(Unsafe::Missing)?)?;
        Ok(Content::new(content.text, None))
    }
}
