//! What all reports for a terminal are made of. Colours are stripped further out where there is none.

use super::snippet::Snippets;
use crate::analysis::{Located, Report};
use crate::model::Tree;
use crate::rules::prose::redact;
use crate::text::printable;
use anstream::adapter::strip_str;
use std::io::{self, Write};

pub const BOLD: &str = "\x1b[1m";
pub const DIM: &str = "\x1b[2m";
pub const RED: &str = "\x1b[1;31m";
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
    for located in findings {
        writeln!(out, "{}\n", snippets.render(located))?;
    }
    Ok(())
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
