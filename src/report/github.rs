//! Workflow commands, which GitHub shows as annotations on the lines of a pull request.

use super::text::inert;
use super::{Places, Presentation, Range};
use crate::finding::Severity;
use std::io::{self, Write};

pub fn write(out: &mut dyn Write, presentation: Presentation) -> io::Result<()> {
    let mut places = Places::new(presentation.report.tree);
    for located in presentation.findings() {
        let finding = &located.finding;
        let level = if finding.severity == Severity::Info { "notice" } else { finding.severity.name() };
        let file = match located.path() {
            Some(path) => format!("file={},", property(&format!("{}{path}", presentation.folder))),
            None => String::new(),
        };
        let range = places.of(located).map(range).unwrap_or_default();
        writeln!(out, "::{level} {file}{range}title={}::{}", finding.rule.id, data(&finding.message))?;
    }
    for change in presentation.comparison.iter().flat_map(|(comparison, _)| &comparison.settings) {
        let verb = if change.is_added { "Added to" } else { "Removed from" };
        writeln!(out, "::notice title=agentmd configuration::{verb} {}: {}", change.setting, data(&change.value))?;
    }
    writeln!(out, "{}. {}", presentation.verdict(), presentation.figures())
}

/// About the run, and not about a line.
pub fn warning(out: &mut dyn Write, message: &str) -> io::Result<()> {
    writeln!(out, "::warning title=agentmd::{}", data(message))
}

fn range(Range { start, end }: Range) -> String {
    let lines = format!("line={},endLine={},", start.line, end.line);
    // GitHub takes columns only within one line.
    if start.line == end.line { format!("{lines}col={},endColumn={},", start.column, end.column) } else { lines }
}

/// `inert` leaves no line end, so no text can start a command of its own.
fn data(text: &str) -> String {
    inert(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
