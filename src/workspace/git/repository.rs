//! Finding a repository, and its revisions.

use super::blobs::Blobs;
use super::command::{Complaint, git, output};
use crate::workspace::{Disk, Error, Unsafe};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

/// The first that exists is the default branch. A remote's goes first, since a local copy may be stale or ahead.
const DEFAULT_BRANCHES: [&str; 7] = [
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/remotes/origin/trunk",
    "refs/heads/main",
    "refs/heads/master",
    "refs/heads/trunk",
];
const DEEPEN: &str = "Run `git fetch --unshallow`, or set `fetch-depth: 0` for actions/checkout";

pub struct Repository {
    pub disk: Disk,
    blobs: Mutex<Blobs>,
    lacks_objects: AtomicBool,
}

/// A commit to compare with.
pub struct Revision {
    pub id: String,
    /// For people.
    pub label: String,
}

impl Repository {
    pub fn around(folder: &Path) -> Result<Self, Error> {
        let top = output(git(folder).args(["rev-parse", "--show-toplevel"])).map_err(no_work_tree)?;
        let top = Path::new(top.trim_end_matches(['\r', '\n']));
        let root = top.canonicalize().map_err(|_| Unsafe::Unlistable.at(""))?;
        let blobs = Blobs::open(&root).map_err(|error| no_work_tree(error.into()))?;
        let disk = Disk { root, max_entries: None };
        Ok(Self { disk, blobs: Mutex::new(blobs), lacks_objects: AtomicBool::new(false) })
    }

    /// The commit that `name` stands for. Without a name, the one where `HEAD` left the default branch.
    pub fn revision(&self, name: Option<&str>) -> Result<Revision, Error> {
        let (id, name) = match name {
            Some(name) => (self.resolve(name).ok_or_else(|| self.unknown(name))?, name.to_owned()),
            None => self.merge_base()?,
        };
        Ok(Revision { label: format!("{name} ({})", crate::text::prefix(&id, 12)), id })
    }

    pub fn head(&self) -> Result<String, Error> {
        self.resolve("HEAD").ok_or_else(|| Error::Other("there is no commit yet. Use `agentmd check`".into()))
    }

    pub fn is_shallow(&self) -> bool {
        self.line(&["rev-parse", "--is-shallow-repository"]).is_some_and(|answer| answer == "true")
    }

    /// Fails if something that was asked for is not in this clone, even if the scan could do without it.
    pub fn was_complete(&self) -> Result<(), Error> {
        if !self.lacks_objects.load(Ordering::Relaxed) {
            return Ok(());
        }
        let advice = "this clone lacks files of earlier commits, and agentmd never fetches. In a partial clone, run \
                      `git fetch --refetch --no-filter` first";
        Err(Error::Other(advice.into()))
    }

    /// `None` if it is too large.
    pub(super) fn blob(&self, id: &str) -> Result<Option<Vec<u8>>, Unsafe> {
        let result = self.blobs.lock().unwrap_or_else(PoisonError::into_inner).read(id);
        if result.is_err() {
            self.lacks_objects.store(true, Ordering::Relaxed);
        }
        result.map_err(|_| Unsafe::Unreadable)
    }

    pub(super) fn run(&self, arguments: &[&str]) -> Result<String, Error> {
        let failed = |why: Complaint| Error::Other(format!("`git {}` failed: {}", arguments[0], why.first_line()));
        output(git(&self.disk.root).args(arguments)).map_err(failed)
    }

    pub(super) fn line(&self, arguments: &[&str]) -> Option<String> {
        Some(self.run(arguments).ok()?.trim_end().to_owned())
    }

    /// Its id, and what to call it.
    fn merge_base(&self) -> Result<(String, String), Error> {
        if self.is_shallow() {
            let problem = "this clone is shallow, so the merge base cannot be found";
            return Err(Error::Other(format!("{problem}. {DEEPEN}, or name the base: `agentmd diff REF`")));
        }
        let head = self.head()?;
        let ask = |problem: &str| Error::Other(format!("{problem}. Name the base: `agentmd diff REF`"));
        let Some(branch) = self.default_branch() else {
            return Err(ask("found no default branch: none of origin/HEAD, main, master and trunk exists"));
        };
        let name = self.line(&["rev-parse", "--abbrev-ref", &branch]).unwrap_or_else(|| branch.clone());
        let Some(id) = self.line(&["merge-base", &head, &branch]) else {
            return Err(ask(&format!("HEAD shares no history with {name}")));
        };
        Ok((id, format!("the merge base with {name}")))
    }

    fn default_branch(&self) -> Option<String> {
        if let Some(branch) = DEFAULT_BRANCHES.into_iter().find(|name| self.resolve(name).is_some()) {
            return Some(branch.to_owned());
        }
        let upstream = self.line(&["rev-parse", "--symbolic-full-name", "@{upstream}"]);
        upstream.filter(|name| ["/main", "/master", "/trunk"].iter().any(|end| name.ends_with(end)))
    }

    fn resolve(&self, name: &str) -> Option<String> {
        let id = self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")]);
        id.filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
    }

    fn unknown(&self, name: &str) -> Error {
        let name = crate::text::code(name);
        Error::Other(if self.is_shallow() {
            format!("the revision {name} is not in this shallow clone. {DEEPEN}")
        } else {
            format!("unknown revision {name}. Check its spelling, or `git fetch` it first: agentmd never fetches")
        })
    }
}

fn no_work_tree(complaint: Complaint) -> Error {
    // Git's words are translated, but the command that it proposes is not.
    if let Some(remedy) = complaint.0.lines().find(|line| line.contains("--add safe.directory")) {
        let problem = "Git distrusts this repository, because another user owns it";
        return Error::Other(format!("{problem}. If you trust it, run `{}`", remedy.trim()));
    }
    let why = complaint.first_line();
    Error::Other(format!("no Git work tree to read here ({why}). `agentmd compare BASE HEAD` takes two folders"))
}
