//! `agentmd score` for a terminal.

use super::text::{BOLD, DIM, RESET, inert, suppressed};
use super::{Places, SCORE_NOTICE, TOOL, place};
use crate::analysis::Report;
use crate::analysis::score::{Deduction, cost};
use crate::finding::Severity;
use crate::text::count;
use std::io::{self, Write};

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let score = &report.score;
    writeln!(
        out,
        "{BOLD}Grade {} {}{RESET} for {}\n",
        score.grade,
        score.points,
        count(report.files.len(), "instruction file")
    )?;
    for deduction in &score.deductions {
        write_deduction(out, report, deduction)?;
    }
    if report.count(Severity::Error) > 0 {
        writeln!(out, "While any error is active, the grade stays below A.\n")?;
    }
    suppressed(out, report)?;
    writeln!(out, "{SCORE_NOTICE}\n{DIM}{TOOL}{RESET}")
}

fn write_deduction(out: &mut dyn Write, report: &Report, deduction: &Deduction) -> io::Result<()> {
    let category = format!("{:?}", deduction.category).to_lowercase();
    let mut size = count(deduction.findings, "finding");
    if deduction.nominal > deduction.cap {
        size += &format!(", capped from {}", deduction.nominal);
    }
    writeln!(out, "{BOLD}-{} {category}{RESET} ({size})", deduction.applied)?;
    let mut places = Places::new(report.tree);
    for located in report.findings.iter().filter(|located| located.finding.rule.category == deduction.category) {
        let finding = &located.finding;
        let points = cost(finding.rule, finding.severity);
        if points > 0 {
            let place = inert(&place(located, &mut places));
            writeln!(out, "  {points:>3}  {place}  {}: {}", finding.rule.id, inert(&finding.message))?;
        }
    }
    writeln!(out)
}
