//! The permission changes of a comparison: one by one for programs, and by their cause for people.

use super::json::project_path;
use crate::analysis::compare::Comparison;
use crate::permission::{Change, Direction};
use crate::rules::change::{Line, PlanEntry, Risk, wording};
use crate::rules::prose::redact;
use crate::text::{LineIndex, Span};
use serde::Serialize;
use std::borrow::Cow;

#[derive(Serialize)]
pub struct ChangeJson<'a> {
    path: &'a str,
    subject: Cow<'a, str>,
    before: Cow<'a, str>,
    after: Cow<'a, str>,
    direction: Direction,
    runtime: &'static str,
    project: &'a str,
    /// `None` for the main session.
    agent: Option<&'a str>,
    /// The other agents and skills that the same cause affects.
    also_affects: Vec<&'a str>,
    risk: Risk,
    witness: Option<String>,
    tools: Vec<Cow<'a, str>>,
    /// The line of the head that is responsible.
    line: Option<usize>,
    /// The line of the base whose deletion is responsible.
    deleted_line: Option<usize>,
    /// The file of the base that this was compared with, if its path is another.
    base_path: Option<&'a str>,
    shadows: bool,
    allowed: bool,
}

pub fn json<'a>(comparison: &'a Comparison<'a>) -> Vec<ChangeJson<'a>> {
    let of_entry = |entry: &'a PlanEntry| entry.changes.iter().map(move |change| ChangeJson::new(entry, change));
    comparison.plan.iter().flat_map(of_entry).collect()
}

impl<'a> ChangeJson<'a> {
    pub fn new(entry: &'a PlanEntry, change: &'a Change) -> Self {
        let first = &entry.affected[0];
        Self {
            path: &entry.cause.file.path,
            subject: redact(&change.subject),
            before: redact(&change.before.shown),
            after: redact(&change.after.shown),
            direction: change.direction,
            runtime: first.runtime.id,
            project: project_path(&first.project),
            agent: first.agent(),
            also_affects: entry.affected[1..].iter().filter_map(|other| other.agent()).collect(),
            risk: entry.risk,
            witness: change.witness().map(|call| redact(&call.to_string()).into_owned()),
            tools: change.tools.iter().map(|tool| redact(tool)).collect(),
            line: written_line(entry),
            deleted_line: deleted_line(entry),
            base_path: entry.former_path(),
            shadows: entry.is_stand_in,
            allowed: entry.is_allowed,
        }
    }
}

fn line_of(text: &str, span: Span) -> usize {
    LineIndex::new(&text[..span.start]).position(span.start).line
}

fn written_line(entry: &PlanEntry) -> Option<usize> {
    let Line::Written(span) = entry.cause.line else { return None };
    Some(line_of(&entry.cause.file.text, span))
}

fn deleted_line(entry: &PlanEntry) -> Option<usize> {
    let Line::Deleted(span) = entry.cause.line else { return None };
    Some(line_of(&entry.cause.before.as_ref()?.text, span))
}

/// One entry of the plan in words. In `who`, `origin`, `effects` and `cause`, text from the tree stands in backticks.
pub struct Row<'a> {
    pub entry: &'a PlanEntry,
    /// "path:line".
    pub place: String,
    pub who: String,
    /// The other file that it was compared with.
    pub origin: Option<String>,
    pub effects: Vec<String>,
    /// `None` if no one line is responsible.
    pub cause: Option<String>,
}

impl<'a> Row<'a> {
    pub fn new(entry: &'a PlanEntry) -> Self {
        let line = written_line(entry).map_or(String::new(), |line| format!(":{line}"));
        Self {
            entry,
            place: format!("{}{line}", entry.cause.file.path),
            who: wording::who(entry),
            origin: wording::origin(entry),
            effects: wording::effects(entry),
            cause: wording::cause(entry),
        }
    }

    pub fn label(&self) -> &'static str {
        match (self.entry.direction, self.entry.risk) {
            (Direction::Wider, Risk::Low) => "low risk",
            (Direction::Wider, Risk::High) if self.entry.is_allowed => "accepted",
            (direction, _) => direction.name(),
        }
    }

    /// The flag that lets it through, ready for a shell. `None` if nothing has to.
    pub fn acceptance(&self) -> Option<String> {
        if self.entry.risk == Risk::Low || self.entry.is_allowed {
            return None;
        }
        let glob = glob_of(&self.entry.cause.file.path);
        let is_plain = glob.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
        let argument = if is_plain { glob } else { format!("'{}'", glob.replace('\'', r"'\''")) };
        Some(format!("--allow-widening {argument}"))
    }
}

/// A glob that matches just this path, and that cannot be taken for a negation or a flag.
fn glob_of(path: &str) -> String {
    let glob = globset::escape(path).replace('\\', r"\\");
    match glob.chars().next() {
        Some('!') => format!(r"\{glob}"),
        Some('-') => format!("./{glob}"),
        _ => glob,
    }
}

/// The widenings that need a look, riskiest first, and the rest.
pub struct Rows<'a> {
    pub widenings: Vec<Row<'a>>,
    pub others: Vec<Row<'a>>,
}

pub fn rows<'a>(comparison: &'a Comparison) -> Rows<'a> {
    let (widenings, others) = comparison.plan.iter().map(Row::new).partition(|row| row.entry.risk == Risk::High);
    Rows { widenings, others }
}

#[cfg(test)]
mod tests {
    use super::glob_of;

    #[test]
    fn an_odd_path_gets_a_glob_that_the_flag_takes() {
        assert_eq!(glob_of("[id]/a.md"), "[[]id[]]/a.md");
        assert_eq!(glob_of("!old/a.md"), r"\!old/a.md");
        assert_eq!(glob_of("-old/a.md"), "./-old/a.md");
        assert_eq!(glob_of(r"a\b.md"), r"a\\b.md");
    }
}
