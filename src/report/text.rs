//! Reports for a terminal. Colours are stripped further out where there is none.

use super::inventory::Detail;
use super::snippet::Snippets;
use super::{SCORE_NOTICE, TOOL, repeats};
use crate::analysis::{Located, Report};
use crate::finding::Severity;
use crate::model::Tree;
use crate::rules::prose::redact;
use crate::text::{count, printable};
use anstream::adapter::strip_str;
use std::io::{self, Write};
use std::time::Duration;

pub const BOLD: &str = "\x1b[1m";
pub const DIM: &str = "\x1b[2m";
pub const RESET: &str = "\x1b[0m";

/// Text from the checked tree, safe to print.
pub fn inert(text: &str) -> String {
    printable(&redact(text)).into_owned()
}

pub fn findings<'a>(
    out: &mut dyn Write,
    tree: &'a Tree,
    findings: impl Iterator<Item = &'a Located>,
) -> io::Result<()> {
    let mut snippets = Snippets::new(tree);
    findings.into_iter().try_for_each(|located| writeln!(out, "{}\n", snippets.render(located)))
}

pub fn check(out: &mut dyn Write, report: &Report, shows_info: bool, took: Duration) -> io::Result<()> {
    if shows_info {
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
    super::inventory::write(out, report, if shows_info { Detail::Verbose } else { Detail::Brief })?;
    super::context::write_totals(out, report.tree)?;

    let [errors, warnings, infos] =
        [Severity::Error, Severity::Warning, Severity::Info].map(|severity| report.count(severity));
    let notes = match infos {
        0 => String::new(),
        _ if shows_info => format!(", {}", count(infos, "note")),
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

pub fn score(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let score = &report.score;
    writeln!(
        out,
        "{BOLD}Grade {} {}{RESET} for {}\n",
        score.grade,
        score.points,
        count(report.files.len(), "instruction file")
    )?;
    for deduction in &score.deductions {
        let capped = if deduction.nominal > deduction.cap {
            format!(", capped from {}", deduction.nominal)
        } else {
            String::new()
        };
        let category = format!("{:?}", deduction.category).to_lowercase();
        writeln!(
            out,
            "{BOLD}-{} {category}{RESET} ({}{capped})",
            deduction.applied,
            count(deduction.findings, "finding")
        )?;
        let mut places = super::Places::new(report.tree);
        let costs = |located: &&Located| {
            located.finding.rule.category == deduction.category
                && crate::analysis::score::cost(located.finding.rule, located.finding.severity) > 0
        };
        for located in report.findings.iter().filter(costs) {
            let line = places.of(located).map_or(String::new(), |range| format!(":{}", range.start.line));
            let (rule, path) = (located.finding.rule, inert(located.path().unwrap_or("(tree)")));
            writeln!(out, "  {:>3}  {path}{line}  {}: {}", rule.penalty, rule.id, inert(&located.finding.message))?;
        }
        writeln!(out)?;
    }
    if report.count(Severity::Error) > 0 {
        writeln!(out, "While any error is active, the grade stays below A.\n")?;
    }
    suppressed(out, report)?;
    writeln!(out, "{SCORE_NOTICE}\n{DIM}{TOOL}{RESET}")
}

pub fn suppressed(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    if report.suppressed.is_empty() {
        return Ok(());
    }
    writeln!(out, "{BOLD}Suppressed{RESET}")?;
    for (located, suppression) in &report.suppressed {
        let until = suppression.expires.as_ref().map_or(String::new(), |date| format!(" (until {date})"));
        writeln!(
            out,
            "  {}  {}: {}{until}",
            inert(located.path().unwrap_or("(tree)")),
            suppression.rule,
            inert(&suppression.reason)
        )?;
    }
    writeln!(out)
}

/// Rows in aligned columns.
pub fn table(out: &mut dyn Write, rows: &[Vec<String>]) -> io::Result<()> {
    let width_of = |cell: &String| strip_str(cell).map(|part| part.chars().count()).sum::<usize>();
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns)
        .map(|column| rows.iter().filter_map(|row| row.get(column)).map(width_of).max().unwrap_or(0))
        .collect();
    for row in rows {
        let cells: Vec<String> = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width - width_of(cell))))
            .collect();
        writeln!(out, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}
