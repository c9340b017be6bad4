//! `agentmd score` for a terminal.

use super::text::{BOLD, DIM, RESET, inert, suppressed};
use super::{SCORE_NOTICE, TOOL};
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
