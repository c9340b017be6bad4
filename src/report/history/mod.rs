//! What happened to permissions and the score, commit by commit.

mod chart;
mod effects;
pub mod html;
pub mod text;

pub use effects::MAIN_SESSION;

use super::json::SCHEMA_VERSION;
use super::{Build, TOOL};
use crate::analysis::Located;
use crate::analysis::score::{Score, cost};
use crate::finding::{Finding, Severity};
use crate::rules::change;
use crate::rules::prose::redact;
use crate::text::path::is_within;
use crate::text::{code, count, prefix};
use crate::workspace::git::Step;
use effects::{Effect, Effects};
use serde::Serialize;
use std::collections::BTreeMap;

/// Which commits and changes are wanted.
pub struct Selection<'a> {
    /// Files and folders. Empty for the whole repository.
    pub only: &'a [String],
    pub agent: Option<&'a str>,
    /// Whether to list a commit that touched the files but changed neither permissions nor the score.
    pub lists_quiet_commits: bool,
}

/// Why no older commit is shown.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum End {
    FirstCommit,
    Limit,
    ShallowClone,
}

#[derive(Serialize)]
pub struct Timeline {
    schema_version: u32,
    tool: Build,
    agent: Option<String>,
    /// Newest first.
    commits: Vec<CommitRow>,
    trend: Trend,
    pub end: End,
    /// Every score, newest first, whether or not its commit is listed.
    #[serde(skip)]
    scores: Vec<Point>,
}

type RuleCounts = BTreeMap<&'static str, usize>;

#[derive(Serialize)]
struct CommitRow {
    commit: String,
    date: String,
    author: String,
    subject: String,
    /// `None` without instruction files.
    score: Option<u32>,
    grade: Option<char>,
    /// `None` if the commit or its parent has no score.
    delta: Option<i64>,
    /// The rules whose findings moved the score.
    new_rule_counts: RuleCounts,
    resolved_rule_counts: RuleCounts,
    permission_changes: Vec<serde_json::Value>,
    #[serde(skip)]
    effects: Vec<Effect>,
}

#[derive(Default, Serialize)]
struct Trend {
    /// The oldest score that was seen.
    from: Option<u32>,
    /// The score of `HEAD`.
    to: Option<u32>,
    delta: Option<i64>,
    /// Numbers of commits.
    widened: usize,
    narrowed: usize,
    /// Those that touched the files, and changed nothing that is wanted.
    quiet: usize,
}

struct Point {
    time: i64,
    day: String,
    commit: String,
    score: Option<u32>,
    is_widening: bool,
}

impl Timeline {
    pub fn new(score_at_head: Option<&Score>, selection: &Selection) -> Self {
        let points = score_at_head.map(|score| score.points);
        Self {
            schema_version: SCHEMA_VERSION,
            tool: TOOL,
            agent: selection.agent.map(str::to_owned),
            commits: Vec::new(),
            trend: Trend { from: points, to: points, delta: difference(points, points), ..Trend::default() },
            end: End::FirstCommit,
            scores: Vec::new(),
        }
    }

    pub fn listed(&self) -> usize {
        self.commits.len()
    }

    /// Takes the steps newest first.
    pub fn add(&mut self, step: &Step, selection: &Selection) {
        let before = step.before.score.as_ref().map(|score| score.points);
        let after = step.after.score.as_ref().map(|score| score.points);
        let comparison = step.comparison();
        let Effects { json, effects } = Effects::of(&comparison, selection);
        let is_quiet = effects.is_empty() && (before == after || selection.agent.is_some());
        let is_touched = step.touches(selection.only);
        if is_quiet && before == after && !is_touched {
            return;
        }

        let commit = &step.commit;
        let is_widening = effects.iter().any(Effect::is_widening);
        let day = day(&commit.date).to_owned();
        self.scores.push(Point {
            time: commit.time,
            day,
            commit: short(&commit.id).to_owned(),
            score: after,
            is_widening,
        });
        self.trend.from = before.or(after).or(self.trend.from);
        self.trend.delta = difference(self.trend.from, self.trend.to);
        self.trend.widened += usize::from(is_widening);
        self.trend.narrowed += usize::from(effects.iter().any(Effect::is_narrowing));
        self.trend.quiet += usize::from(is_quiet);
        if is_quiet && !selection.lists_quiet_commits {
            return;
        }
        self.commits.push(CommitRow {
            commit: commit.id.clone(),
            date: commit.date.clone(),
            author: redact(&commit.author).into_owned(),
            subject: redact(&commit.subject).into_owned(),
            score: after,
            grade: step.after.score.as_ref().map(|score| score.grade),
            delta: difference(before, after),
            new_rule_counts: scored_rules(&comparison.new_findings, selection),
            resolved_rule_counts: scored_rules(&comparison.resolved_findings, selection),
            permission_changes: json,
            effects,
        });
    }

    /// "Score 100 → 89 (-11) since 2026-01-31".
    fn score_trend(&self) -> String {
        let since = self.scores.last().map_or(String::new(), |oldest| format!(" since {}", oldest.day));
        match (self.trend.from, self.trend.to) {
            (Some(from), Some(to)) if from != to => {
                format!("Score {from} → {to} ({:+}){since}", self.trend.delta.unwrap_or_default())
            }
            (_, Some(to)) if self.scores.iter().all(|point| point.score == Some(to)) => {
                format!("Score {to}, unchanged{since}")
            }
            (_, Some(to)) => format!("Score {to} → {to}{since}"),
            (_, None) => "No instruction files at HEAD".to_owned(),
        }
    }

    /// Sentences, with the agent's name in backticks.
    fn remarks(&self) -> Vec<String> {
        let Trend { widened, narrowed, quiet, .. } = self.trend;
        let whose = self.agent.as_ref().map_or(String::new(), |agent| format!(" of {}", code(agent)));
        let mut remarks = vec![match (widened, narrowed) {
            (0, 0) => format!("No commit widened or narrowed the permissions{whose}."),
            (0, _) => format!("No commit widened the permissions{whose}, and {narrowed} narrowed them."),
            (_, 0) => format!("{} widened the permissions{whose}, and none narrowed them.", count(widened, "commit")),
            _ => format!("{} widened the permissions{whose}, and {narrowed} narrowed them.", count(widened, "commit")),
        }];
        if quiet > 0 && self.agent.is_none() {
            remarks.push(format!("{} touched the files without such an effect.", count(quiet, "other commit")));
        }
        match self.end {
            End::FirstCommit => {}
            End::Limit => remarks.push("Older commits were not read, because of `--limit`.".to_owned()),
            End::ShallowClone => {
                remarks.push("This clone is shallow. `git fetch --unshallow` brings the older commits.".to_owned());
            }
        }
        remarks
    }
}

impl CommitRow {
    /// "new: `dead-path` (2); resolved: `sudo`". `None` unless findings moved the score.
    fn score_reasons(&self) -> Option<String> {
        if matches!(self.delta, None | Some(0)) {
            return None;
        }
        let name = |(rule, number): (&&str, &usize)| match number {
            1 => format!("`{rule}`"),
            _ => format!("`{rule}` ({number})"),
        };
        let mut reasons = Vec::new();
        for (label, counts) in [("new", &self.new_rule_counts), ("resolved", &self.resolved_rule_counts)] {
            if !counts.is_empty() {
                reasons.push(format!("{label}: {}", Vec::from_iter(counts.iter().map(name)).join(", ")));
            }
        }
        if reasons.is_empty() { None } else { Some(reasons.join("; ")) }
    }

    /// "B 89 (-11)".
    fn standing(&self) -> String {
        let Some((grade, score)) = self.grade.zip(self.score) else { return "no files".to_owned() };
        match self.delta {
            None | Some(0) => format!("{grade} {score}"),
            Some(delta) => format!("{grade} {score} ({delta:+})"),
        }
    }
}

fn scored_rules(findings: &[Located], selection: &Selection) -> RuleCounts {
    let mut counts = RuleCounts::new();
    for located in findings.iter().filter(|located| is_within(located.path().unwrap_or_default(), selection.only)) {
        let Finding { rule, severity, .. } = located.finding;
        // Any error keeps the grade below A, but one about the change itself belongs to neither tree.
        let is_scored = cost(rule, severity) > 0 || severity == Severity::Error;
        if is_scored && !change::RULES.iter().any(|of_change| of_change.id == rule.id) {
            *counts.entry(rule.id).or_default() += 1;
        }
    }
    counts
}

fn difference(before: Option<u32>, after: Option<u32>) -> Option<i64> {
    Some(i64::from(after?) - i64::from(before?))
}

fn day(date: &str) -> &str {
    prefix(date, "YYYY-MM-DD".len())
}

fn short(id: &str) -> &str {
    prefix(id, 8)
}
