//! `agentmd check` for a terminal.

use super::inventory::Detail;
use super::snippet::Snippets;
use super::text::{BOLD, DIM, RESET, findings, suppressed};
use super::{SCORE_NOTICE, repeats};
use crate::analysis::{Located, Report};
use crate::finding::Severity;
use crate::text::count;
use std::io::{self, Write};
use std::time::Duration;

pub fn write(out: &mut dyn Write, report: &Report, detail: Detail, took: Duration) -> io::Result<()> {
    if detail == Detail::Verbose {
        findings(out, report.tree, report.findings.iter())?;
    } else {
        let problems: Vec<&Located> =
            report.findings.iter().filter(|located| located.finding.severity != Severity::Info).collect();
        let mut snippets = Snippets::new(report.tree);
        for repeated in repeats::grouped(&problems) {
            writeln!(out, "{}\n", snippets.render_with(repeated.first, &repeated.others))?;
        }
    }
    suppressed(out, report)?;
    super::inventory::write(out, report, detail)?;
    super::context::write_totals(out, report.tree)?;

    let [errors, warnings, infos] =
        [Severity::Error, Severity::Warning, Severity::Info].map(|severity| report.count(severity));
    let notes = match infos {
        0 => String::new(),
        _ if detail == Detail::Verbose => format!(", {}", count(infos, "note")),
        _ => format!(" ({} with --verbose)", count(infos, "note")),
    };
    let (files, milliseconds) = (count(report.files.len(), "file"), took.as_millis().max(1));
    writeln!(
        out,
        "{BOLD}{}, {}{RESET}{notes} in {files}, checked in {milliseconds} ms",
        count(errors, "error"),
        count(warnings, "warning")
    )?;
    let fixable = report.findings.iter().filter(|located| {
        located.finding.severity != Severity::Info && located.finding.fixes.first().is_some_and(|fix| fix.safe)
    });
    match fixable.count() {
        0 => {}
        fixable => writeln!(out, "{} can be fixed with `agentmd check --fix`", count(fixable, "finding"))?,
    }
    if !report.files.is_empty() && report.files.iter().all(|file| !file.head.is_claimed) {
        return Ok(());
    }
    writeln!(out, "{BOLD}Grade {} {}{RESET}. {DIM}{SCORE_NOTICE}{RESET}", report.score.grade, report.score.points)
}
