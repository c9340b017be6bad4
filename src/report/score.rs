//! `agentmd score` for a terminal.

use super::text::{BOLD, DIM, RESET, inert, suppressed};
use super::{Places, SCORE_NOTICE, TOOL, place};
use crate::analysis::{Located, Report};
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
        let mut places = Places::new(report.tree);
        let costs = |located: &&Located| {
            located.finding.rule.category == deduction.category
                && crate::analysis::score::cost(located.finding.rule, located.finding.severity) > 0
        };
        for located in report.findings.iter().filter(costs) {
            let (rule, place) = (located.finding.rule, inert(&place(located, &mut places)));
            writeln!(out, "  {:>3}  {place}  {}: {}", rule.penalty, rule.id, inert(&located.finding.message))?;
        }
        writeln!(out)?;
    }
    if report.count(Severity::Error) > 0 {
        writeln!(out, "While any error is active, the grade stays below A.\n")?;
    }
    suppressed(out, report)?;
    writeln!(out, "{SCORE_NOTICE}\n{DIM}{TOOL}{RESET}")
}
