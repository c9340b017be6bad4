//! What Git's index says about the work tree.

use super::command::{git, output_for};
use super::repository::Repository;
use crate::workspace::Error;
use rustc_hash::FxHashSet;
use std::fs::{self, Metadata};
use std::time::{Duration, UNIX_EPOCH};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Also a submodule.
    Folder,
    File,
    Link,
}

impl Mode {
    pub fn parse(octal: &str) -> Self {
        match octal {
            "040000" | "160000" => Self::Folder,
            "120000" => Self::Link,
            _ => Self::File,
        }
    }
}

/// A tracked file, or an untracked one that is not ignored.
pub struct ListedFile {
    pub path: String,
    pub tracked: Option<Tracked>,
    /// Whether a sparse checkout may leave it out.
    pub is_sparse: bool,
}

pub struct Tracked {
    pub mode: Mode,
    pub id: String,
    /// The file as Git last saw it. `None` in a conflict.
    pub stat: Option<Stat>,
}

/// Times count from the epoch.
#[derive(Clone, Copy)]
pub struct Stat {
    pub modified: Duration,
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has this time"))]
    changed: Duration,
    length: u64,
}

impl Stat {
    /// Reads what `ls-files --debug` prints after an entry. If that format changes, files are read and compared.
    fn parse(text: &str) -> Option<Self> {
        let field = |name: &str| text.split_once(name)?.1.split_ascii_whitespace().next();
        let time = |name: &str| {
            let (seconds, nanoseconds) = field(name)?.split_once(':')?;
            Some(Duration::new(seconds.parse::<u32>().ok()?.into(), nanoseconds.parse().ok()?))
        };
        Some(Self { modified: time("mtime:")?, changed: time("ctime:")?, length: field("size:")?.parse().ok()? })
    }

    pub fn describes(&self, metadata: &Metadata) -> bool {
        // Unlike the time of modification, this one cannot be set back.
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            let changed = (i64::try_from(self.changed.as_secs()), i64::from(self.changed.subsec_nanos()));
            if changed != (Ok(metadata.ctime()), metadata.ctime_nsec()) {
                return false;
            }
        }
        metadata.len() == self.length && modified(metadata) == Some(self.modified)
    }
}

fn modified(metadata: &Metadata) -> Option<Duration> {
    metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()
}

pub struct Index {
    pub files: Vec<ListedFile>,
    /// When the index was written.
    pub written: Duration,
    /// `core.ignoreCase`.
    pub ignores_case: bool,
    /// `core.symlinks`. Without them, a link is checked out as a file that holds its target.
    pub has_links: bool,
    /// The files that a program of the user's turns into what Git stores.
    pub filtered: FxHashSet<String>,
}

impl Index {
    pub fn read(repository: &Repository) -> Result<Self, Error> {
        // Taken first: a later time would vouch for entries that it does not cover.
        let place = repository.line(&["rev-parse", "--git-path", "index"]).unwrap_or_default();
        let written = fs::metadata(repository.disk.root.join(place)).ok().as_ref().and_then(modified);
        let arguments = ["ls-files", "-z", "-t", "--stage", "--debug", "--cached", "--others", "--exclude-standard"];
        let files = parse_listing(&repository.run(&arguments)?);
        let configuration = Configuration::read(repository);
        Ok(Self {
            filtered: filtered(repository, &files, &configuration.filters)?,
            files,
            written: written.unwrap_or_default(),
            ignores_case: configuration.ignores_case,
            has_links: configuration.has_links,
        })
    }
}

/// Each entry ends with NUL, and the indented lines of its stat follow, before the next entry.
fn parse_listing(listing: &str) -> Vec<ListedFile> {
    let mut files = Vec::new();
    let mut rest = listing;
    while let Some((entry, after)) = rest.split_once('\0') {
        let stat_length = after.split_inclusive('\n').take_while(|line| line.starts_with("  ")).map(str::len).sum();
        let (stat, next) = after.split_at(stat_length);
        files.extend(parse_entry(entry, stat));
        rest = next;
    }
    files
}

/// `? PATH`, or `TAG MODE ID STAGE<tab>PATH`.
fn parse_entry(entry: &str, stat: &str) -> Option<ListedFile> {
    let (tag, entry) = entry.split_once(' ')?;
    if tag == "?" {
        // A repository inside this one ends with a slash.
        return Some(ListedFile { path: entry.trim_end_matches('/').to_owned(), tracked: None, is_sparse: false });
    }
    let (details, path) = entry.split_once('\t')?;
    let mut details = details.split(' ');
    let (mode, id) = (Mode::parse(details.next()?), details.next()?.to_owned());
    let is_in_conflict = details.next() != Some("0");
    let stat = if is_in_conflict { None } else { Stat::parse(stat) };
    Some(ListedFile { path: path.to_owned(), tracked: Some(Tracked { mode, id, stat }), is_sparse: tag == "S" })
}

struct Configuration {
    ignores_case: bool,
    has_links: bool,
    /// The names of the filters that have a program.
    filters: Vec<String>,
}

impl Configuration {
    fn read(repository: &Repository) -> Self {
        let keys = r"^(core\.(ignorecase|symlinks)|filter\..*\.(clean|process))$";
        // Git fails if none of them is set.
        let listing = repository.run(&["config", "-z", "--get-regexp", keys]).unwrap_or_default();
        let mut configuration = Self { ignores_case: false, has_links: true, filters: Vec::new() };
        for setting in listing.split_terminator('\0') {
            let (key, value) = setting.split_once('\n').unwrap_or((setting, "true"));
            let is_on = !["false", "no", "off", "0", ""].iter().any(|off| value.eq_ignore_ascii_case(off));
            match key.rsplit_once('.') {
                Some(("core", "ignorecase")) => configuration.ignores_case = is_on,
                Some(("core", "symlinks")) => configuration.has_links = is_on,
                Some((filter, _)) if !value.is_empty() => {
                    configuration.filters.extend(filter.strip_prefix("filter.").map(str::to_owned));
                }
                _ => {}
            }
        }
        configuration
    }
}

fn filtered(repository: &Repository, files: &[ListedFile], filters: &[String]) -> Result<FxHashSet<String>, Error> {
    if filters.is_empty() {
        return Ok(FxHashSet::default());
    }
    let paths: String = files.iter().flat_map(|file| [file.path.as_str(), "\0"]).collect();
    let answers = output_for(git(&repository.disk.root).args(["check-attr", "-z", "--stdin", "filter"]), &paths)
        .map_err(|why| Error::Other(format!("`git check-attr` failed: {}", why.first_line())))?;
    let fields: Vec<&str> = answers.split_terminator('\0').collect();
    let mut filtered = FxHashSet::default();
    for [path, _attribute, filter] in fields.as_chunks().0 {
        if filters.iter().any(|name| name == filter) {
            filtered.insert((*path).to_owned());
        }
    }
    Ok(filtered)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_keeps_odd_names_apart_from_the_stat() {
        let stat = "  ctime: 5:6\n  mtime: 7:8\n  dev: 1\tino: 2\n  uid: 0\tgid: 0\n  size: 9\tflags: 0\n";
        let listing = format!("? new\n  size: 1\0? inner/\0H 100644 ab 0\t  a\tb\0{stat}M 120000 cd 2\tlink\0{stat}");
        let files = parse_listing(&listing);
        let paths: Vec<&str> = files.iter().map(|file| file.path.as_str()).collect();
        assert_eq!(paths, ["new\n  size: 1", "inner", "  a\tb", "link"]);
        let stat = files[2].tracked.as_ref().unwrap().stat.unwrap();
        assert_eq!((stat.modified, stat.length), (Duration::new(7, 8), 9));
        assert!(files[3].tracked.as_ref().unwrap().stat.is_none());
    }
}
