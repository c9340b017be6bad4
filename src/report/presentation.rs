//! What the formats for reviews show, whether it comes from one tree or from two.

use super::Places;
use crate::analysis::compare::Comparison;
use crate::analysis::score::Score;
use crate::analysis::{Located, Report};
use crate::finding::{Finding, Fix, Severity};
use crate::text::count;

#[derive(Clone, Copy)]
pub struct Presentation<'a> {
    /// In a comparison, the head's.
    pub report: &'a Report<'a>,
    /// A comparison, and what its base is called.
    pub comparison: Option<(&'a Comparison<'a>, &'a str)>,
    /// The root's path in its repository, ending with `/` unless it is empty. Code hosts count from there.
    pub folder: &'a str,
}

impl<'a> Presentation<'a> {
    /// In a comparison, the new ones.
    pub fn findings(&self) -> &'a [Located] {
        self.comparison.map_or(&self.report.findings, |(comparison, _)| &comparison.new_findings)
    }

    pub fn passed(&self) -> bool {
        self.comparison.map_or(self.report.count(Severity::Error) == 0, |(comparison, _)| comparison.passed())
    }

    /// "Passed", or "Failed: " and why. It holds no text from the tree.
    pub fn verdict(&self) -> String {
        match self.comparison {
            _ if self.passed() => "Passed".into(),
            Some((comparison, _)) => format!("Failed: {}", comparison.failures.join(", ")),
            None => format!("Failed: {}", count(self.report.count(Severity::Error), "error")),
        }
    }

    /// The score and the numbers of findings. It holds no text from the tree.
    pub fn figures(&self) -> String {
        let score = &self.report.score;
        let Some((comparison, _)) = self.comparison else {
            let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Info]
                .map(|severity| count(self.report.count(severity), noun(severity)));
            let files = count(self.report.files.len(), "file");
            return format!("Grade {} {} · {errors}, {warnings}, {notes} in {files}", score.grade, score.points);
        };
        // A good grade beside "Failed" would say two things at once.
        let passed = self.passed();
        let title = if passed { "Grade" } else { "Score" };
        let shown =
            |score: &Score| if passed { format!("{} {}", score.grade, score.points) } else { score.points.to_string() };
        let moved = match comparison.delta() {
            0 => format!("{title} {} (unchanged)", shown(score)),
            delta => format!("{title} {} → {} ({delta:+})", shown(&comparison.base.score), shown(score)),
        };
        let problems = |all: &[Located]| all.iter().filter(|one| one.finding.severity != Severity::Info).count();
        let (new, resolved) = (problems(&comparison.new_findings), problems(&comparison.resolved_findings));
        format!("{moved} · {}, {resolved} resolved", count(new, "new finding"))
    }
}

/// Whether a section of a page starts open.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    Open,
    Folded,
}

pub fn noun(severity: Severity) -> &'static str {
    if severity == Severity::Info { "note" } else { severity.name() }
}

/// The fix that `check` would apply, and the flag that asks for it.
pub fn offered_fix(finding: &Finding) -> Option<(&Fix, &'static str)> {
    let fix = finding.fixes.first().filter(|fix| !fix.is_option)?;
    Some((fix, if fix.safe { "--fix" } else { "--unsafe-fixes" }))
}

/// "path:line". It still has to be made inert.
pub fn place<'a>(located: &'a Located, places: &mut Places<'a>) -> String {
    let line = places.of(located).map_or(String::new(), |range| format!(":{}", range.start.line));
    format!("{}{line}", located.path().unwrap_or("(tree)"))
}

/// A message in pieces, each with whether it stands in backticks.
pub fn pieces(message: &str) -> impl Iterator<Item = (&str, bool)> {
    message.split('`').zip([false, true].into_iter().cycle()).filter(|(piece, _)| !piece.is_empty())
}
