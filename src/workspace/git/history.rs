//! Walks back from `HEAD`, and stops at each commit that may have changed permissions or the score.

use super::log::{ChangedPath, Commit, Log};
use super::repository::Repository;
use super::snapshot::Snapshot;
use crate::analysis::Report;
use crate::analysis::compare::{Comparison, Gate, Sides};
use crate::analysis::policy::Policy;
use crate::analysis::score::Score;
use crate::profile::detect::manifest_at;
use crate::text::path::is_within;
use crate::workspace::{Cache, Error, Options, Project, config};
use std::collections::VecDeque;
use std::rc::Rc;

/// The tree of one commit, under that commit's configuration.
#[derive(Default)]
pub struct State {
    pub project: Project,
    policy: Policy,
    /// `None` where there is nothing to score.
    pub score: Option<Score>,
}

impl State {
    fn points(&self) -> Option<u32> {
        self.score.as_ref().map(|score| score.points)
    }

    /// An instruction file, a runtime's settings or the configuration.
    fn has_file(&self, path: &str) -> bool {
        self.project.tree.get(path).is_some() || config::FILES.contains(&path)
    }

    fn may_depend_on(&self, changed: &ChangedPath) -> bool {
        let path = changed.path.as_str();
        // A deleted file is not in this tree, so its path has to tell.
        let may_have_had_file = changed.is_added_or_deleted && self.project.claim(path, &self.policy).is_some();
        self.has_file(path)
            || may_have_had_file
            || changed.is_link
            || self.project.tree.companions.contains_key(path)
            || manifest_at(path).is_some()
    }
}

/// One commit, between the tree before it and its own.
pub struct Step {
    pub commit: Commit,
    pub before: Rc<State>,
    pub after: Rc<State>,
    /// If the commit changes the configuration: its tree under the old one, which is how the gate reads it.
    judged: Option<Project>,
}

impl Step {
    /// Whether it changed one of the checked files at or below the paths of `only`.
    pub fn touches(&self, only: &[String]) -> bool {
        let paths = self.commit.changed.iter().map(|changed| changed.path.as_str());
        let mut paths = paths.filter(|path| is_within(path, only));
        paths.any(|path| self.before.has_file(path) || self.after.has_file(path))
    }

    pub fn comparison(&self) -> Comparison<'_> {
        let head = self.judged.as_ref().unwrap_or(&self.after.project);
        Comparison::new(
            Sides { before: &self.before.project.tree, after: &head.tree },
            &self.before.policy,
            &self.after.policy,
            &Gate::default(),
        )
    }
}

pub struct History<'a> {
    reader: Reader<'a>,
    log: Log,
    /// Commits that were taken from the log but are not walked yet, newest first.
    waiting: VecDeque<Commit>,
    /// The state at the newest commit that is not walked yet.
    pub state: Rc<State>,
    /// How many commits were taken from the log.
    commits_read: usize,
    /// Whether the oldest commit has parents that this clone lacks.
    pub is_shallow: bool,
}

impl<'a> History<'a> {
    /// The score covers the files at or below the paths of `only`, or the whole tree if there are none.
    pub fn open(repository: &'a Repository, only: &'a [String]) -> Result<Self, Error> {
        let head = repository.head()?;
        let (cache, cached_under) = Default::default();
        let mut reader = Reader { repository, only, today: config::today(), cache, cached_under };
        Ok(Self {
            state: reader.state(&head)?,
            reader,
            log: Log::open(repository, &head)?,
            waiting: VecDeque::new(),
            commits_read: 0,
            is_shallow: repository.is_shallow(),
        })
    }

    /// How many commits there are to read.
    pub fn length(&self) -> usize {
        let count = self.reader.repository.line(&["rev-list", "--count", "--first-parent", "HEAD", "--"]);
        count.and_then(|count| count.parse().ok()).unwrap_or_default()
    }

    /// `progress` is told how many commits have been read.
    pub fn next_step(&mut self, progress: &dyn Fn(usize)) -> Result<Option<Step>, Error> {
        let mut commits = self.commits_up_to_a_likely_one(progress)?;
        self.stop_at_change_of_score(&mut commits)?;
        let Some(commit) = commits.pop() else { return Ok(None) };
        let before = match &commit.parent {
            Some(parent) => self.reader.state(parent)?,
            None if self.is_shallow => return Ok(None),
            None => Rc::default(),
        };
        let after = std::mem::replace(&mut self.state, before.clone());
        let mut judged = None;
        if before.policy != after.policy && commit.parent.is_some() {
            let snapshot = Snapshot::of_commit(self.reader.repository, &commit.id)?;
            judged = Some(self.reader.scan(&snapshot, &before.policy)?);
        }
        Ok(Some(Step { commit, before, after, judged }))
    }

    /// Newest first. Only the last may have changed a file that agentmd reads.
    fn commits_up_to_a_likely_one(&mut self, progress: &dyn Fn(usize)) -> Result<Vec<Commit>, Error> {
        let mut commits = Vec::new();
        while let Some(commit) = self.next_commit()? {
            progress(self.commits_read);
            let is_likely = commit.changed.iter().any(|changed| self.state.may_depend_on(changed));
            commits.push(commit);
            if is_likely {
                break;
            }
        }
        Ok(commits)
    }

    fn next_commit(&mut self) -> Result<Option<Commit>, Error> {
        if let Some(commit) = self.waiting.pop_front() {
            return Ok(Some(commit));
        }
        let commit = self.log.next_commit()?;
        self.commits_read += usize::from(commit.is_some());
        Ok(commit)
    }

    /// Adding or deleting any file can change the score, by a path that an instruction names. Reading every commit
    /// would be slow, so this bisects for such a one, and leaves it last. `state` becomes that of the last commit.
    fn stop_at_change_of_score(&mut self, commits: &mut Vec<Commit>) -> Result<(), Error> {
        let Some((last, others)) = commits.split_last() else { return Ok(()) };
        let changes_paths = others.iter().flat_map(|commit| &commit.changed).any(|changed| changed.is_added_or_deleted);
        if !changes_paths || self.state.project.tree.files().len() == 0 {
            return Ok(());
        }
        let oldest = self.reader.state(&last.id)?;
        if oldest.points() == self.state.points() {
            self.state = oldest;
            return Ok(());
        }
        let (mut same, mut different) = (0_usize, others.len());
        while different - same > 1 {
            let middle = same.midpoint(different);
            let state = self.reader.state(&commits[middle].id)?;
            if state.points() == self.state.points() {
                (same, self.state) = (middle, state);
            } else {
                different = middle;
            }
        }
        for commit in commits.drain(different..).rev() {
            self.waiting.push_front(commit);
        }
        Ok(())
    }
}

/// Reads commits one after another. Each shares its unchanged files with the one before.
struct Reader<'a> {
    repository: &'a Repository,
    only: &'a [String],
    today: String,
    cache: Cache,
    cached_under: Policy,
}

impl Reader<'_> {
    /// The past cannot be mended, so an invalid configuration counts as none, and an unreadable source is left out.
    fn state(&mut self, id: &str) -> Result<Rc<State>, Error> {
        let snapshot = Snapshot::of_commit(self.repository, id)?;
        let policy = config::load_even_if_expired(&snapshot, &self.today).unwrap_or_default();
        let project = self.scan(&snapshot, &policy)?;
        let report = Report::new(&project.tree, &policy, self.only);
        let score = if report.files.is_empty() { None } else { Some(report.score) };
        Ok(Rc::new(State { project, policy, score }))
    }

    fn scan(&mut self, snapshot: &Snapshot, policy: &Policy) -> Result<Project, Error> {
        if *policy != self.cached_under {
            (self.cache, self.cached_under) = (Cache::default(), policy.clone());
        }
        let project = Project::scan(snapshot, policy, &Options::default(), Some(&mut self.cache));
        self.repository.was_complete()?;
        Ok(project)
    }
}
