//! The commits of a branch with the paths that each changed, read from Git as they are needed.

use super::command::git;
use super::index::Mode;
use super::repository::Repository;
use crate::workspace::Error;
use std::io::{self, BufRead, BufReader, ErrorKind, Split};
use std::iter::Peekable;
use std::process::{Child, ChildStdout, Stdio};

/// Besides the format, each of these overrides a setting that would change the output or start a program.
const LOG: [&str; 14] = [
    "log",
    "-z",
    "--format=%H%n%P%n%ct%n%cI%n%an%n%s",
    "--first-parent",
    "--diff-merges=first-parent",
    "--raw",
    "--root",
    "--no-renames",
    "--no-color",
    "--no-notes",
    "--no-ext-diff",
    "--no-textconv",
    "--no-show-signature",
    "--encoding=UTF-8",
];
const NO_MODE: &str = "000000";

pub struct Commit {
    pub id: String,
    /// The first one.
    pub parent: Option<String>,
    /// When it was committed, in seconds from the epoch.
    pub time: i64,
    /// The same in ISO 8601, in the committer's time zone.
    pub date: String,
    pub author: String,
    pub subject: String,
    pub changed: Vec<ChangedPath>,
}

pub struct ChangedPath {
    pub path: String,
    pub is_added_or_deleted: bool,
    /// On either side.
    pub is_link: bool,
}

pub struct Log {
    process: Child,
    fields: Peekable<Split<BufReader<ChildStdout>>>,
}

impl Log {
    /// Follows first parents, so that a merged branch is one change.
    pub fn open(repository: &Repository, newest: &str) -> Result<Self, Error> {
        let mut command = git(&repository.disk.root);
        command.args(LOG).args([newest, "--"]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().map_err(failed)?;
        let output = process.stdout.take().ok_or_else(|| failed(ErrorKind::BrokenPipe.into()))?;
        Ok(Self { process, fields: BufReader::new(output).split(b'\0').peekable() })
    }

    pub fn next_commit(&mut self) -> Result<Option<Commit>, Error> {
        let Some(header) = self.next_field()? else {
            if self.process.wait().map_err(failed)?.success() {
                return Ok(None);
            }
            let advice = "`git log` failed. It needs Git 2.31 or later, and a partial clone needs \
                          `git fetch --refetch --no-filter` first";
            return Err(Error::Other(advice.into()));
        };
        let mut commit = parse_header(&header).ok_or_else(|| failed(ErrorKind::InvalidData.into()))?;
        while self.is_at_change() {
            let (modes, path) = (self.next_field()?.unwrap_or_default(), self.next_field()?.unwrap_or_default());
            // `:OLD-MODE NEW-MODE OLD-ID NEW-ID STATUS`
            let modes = || modes.trim_start_matches(['\n', ':']).split(' ').take(2);
            commit.changed.push(ChangedPath {
                path,
                is_added_or_deleted: modes().any(|mode| mode == NO_MODE),
                is_link: modes().any(|mode| Mode::parse(mode) == Mode::Link),
            });
        }
        Ok(Some(commit))
    }

    fn is_at_change(&mut self) -> bool {
        matches!(self.fields.peek(), Some(Ok(field)) if field.trim_ascii_start().starts_with(b":"))
    }

    fn next_field(&mut self) -> Result<Option<String>, Error> {
        let field = self.fields.next().transpose().map_err(failed)?;
        Ok(field.map(|field| String::from_utf8_lossy(&field).into_owned()))
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        // With a limit, the older commits are never asked for.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn parse_header(header: &str) -> Option<Commit> {
    let mut lines = header.trim_start().splitn(6, '\n');
    Some(Commit {
        id: lines.next()?.to_owned(),
        parent: lines.next()?.split_whitespace().next().map(str::to_owned),
        time: lines.next()?.parse().unwrap_or_default(),
        date: lines.next()?.to_owned(),
        author: lines.next()?.to_owned(),
        subject: lines.next()?.to_owned(),
        changed: Vec::new(),
    })
}

fn failed(error: io::Error) -> Error {
    Error::Other(format!("cannot read `git log`: {error}"))
}
