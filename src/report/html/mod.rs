//! One page that needs no script, font or network.

mod matrix;

use super::changes::{Row, rows};
use super::comparison::SETTINGS_NOTICE;
use super::presentation::{Shown, noun, offered_fix, pieces, place};
use super::snippet::Snippets;
use super::text::inert;
use super::{Places, Presentation, SCORE_NOTICE, TOOL, inventory};
use crate::analysis::compare::Comparison;
use crate::analysis::{Located, Report};
use crate::finding::Severity;
use crate::model::File;
use crate::permission::Direction;
use crate::profile::Kind;
use crate::rules::change::Risk;
use std::io::{self, Write};

pub(super) const STYLE: &str = include_str!("style.css");
pub(super) const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"#;

pub fn write(out: &mut dyn Write, presentation: Presentation) -> io::Result<()> {
    let (report, verdict) = (presentation.report, presentation.verdict());
    writeln!(out, "{HEAD}\n<title>agentmd · {verdict}</title>\n<style>\n{STYLE}</style>")?;
    let (grade, points) = (report.score.grade, report.score.points);
    // A good grade beside "Failed" would say two things at once.
    let badge = if presentation.passed() {
        format!(r#"<div class="grade {grade}"><b>{grade}</b>{points}</div>"#)
    } else {
        String::new()
    };
    let against =
        presentation.comparison.map_or(String::new(), |(_, name)| format!("<p>Compared with {}</p>", escape(name)));
    writeln!(
        out,
        r#"<header class="{}">{badge}
<div><p class="tool">agentmd</p><h1>{verdict}</h1><p>{}</p>{against}</div></header><main>"#,
        if presentation.passed() { "passed" } else { "failed" },
        presentation.figures(),
    )?;
    let (agents, others) = report.files.split_at(report.files.partition_point(|file| file.kind() == Kind::Agent));
    match presentation.comparison {
        Some((comparison, _)) => {
            changes(out, comparison)?;
            matrix::write(out, agents, report, &comparison.plan)?;
            findings(out, "Allowed for this run", Shown::Folded, report, &comparison.allowed_findings)?;
            findings(out, "Resolved", Shown::Folded, &comparison.base, &comparison.resolved_findings)?;
            findings(out, "All findings of the head", Shown::Folded, report, &report.findings)?;
            table(out, "Moved", Shown::Folded, ["From", "To"], &comparison.moves, |(from, to)| [code(from), code(to)])?;
        }
        None => {
            sessions(out, report)?;
            matrix::write(out, agents, report, &[])?;
            let notes = report.findings.partition_point(|located| located.finding.severity != Severity::Info);
            findings(out, "Findings", Shown::Open, report, &report.findings[..notes])?;
            findings(out, "Notes", Shown::Folded, report, &report.findings[notes..])?;
        }
    }
    deductions(out, report)?;
    let has_nothing_else = agents.is_empty() && presentation.comparison.is_none();
    other_files(out, if has_nothing_else { Shown::Open } else { Shown::Folded }, report, others)?;
    suppressed(out, report)?;
    writeln!(out, "</main><footer><p>{SCORE_NOTICE}</p><p>{TOOL}</p></footer>\n</html>")
}

fn sessions(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let columns = ["Runtime", "What it may do"];
    table(out, "Main sessions", Shown::Open, columns, &report.inventory.sessions, |session| {
        let clauses = inventory::describe(session).iter().map(|clause| format!("<p>{}</p>", escape(clause))).collect();
        [escape(&inventory::title(session)), clauses]
    })
}

fn deductions(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let columns = ["Category", "Findings", "Points", "At most"];
    table(out, "Deductions", Shown::Open, columns, &report.score.deductions, |one| {
        [format!("{:?}", one.category), one.findings.to_string(), format!("−{}", one.applied), one.cap.to_string()]
    })
}

fn other_files(out: &mut dyn Write, shown: Shown, report: &Report, files: &[&File]) -> io::Result<()> {
    table(out, "Other files", shown, ["File", "Profile", "Effect"], files, |file| {
        let effect = sentence(&report.inventory.summary(file).headline());
        [code(&file.path), inventory::profile_of(file).to_owned(), effect]
    })
}

fn suppressed(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let columns = ["Where", "Rule", "Reason", "Until"];
    table(out, "Suppressed", Shown::Folded, columns, &report.suppressed, |(located, why)| {
        let until = why.expires.clone().unwrap_or_default();
        [code(located.path().unwrap_or("(tree)")), why.rule.to_owned(), escape(&why.reason), until]
    })
}

fn entry(out: &mut dyn Write, row: &Row) -> io::Result<()> {
    let class = match (row.entry.direction, row.entry.risk) {
        (Direction::Wider, Risk::High) if !row.entry.is_allowed => "wider",
        (Direction::Wider, _) => "warning",
        (direction, _) => direction.name(),
    };
    let origin = row.origin.as_ref().map_or(String::new(), |origin| format!("<small>{}</small>", sentence(origin)));
    write!(out, r#"<article><p class="lead">{} {}{origin}</p><dl>"#, tag(class, row.label()), code(&row.place))?;
    write!(out, "<dt>Who<dd>{}<dt>Change", sentence(&row.who))?;
    row.effects.iter().try_for_each(|effect| write!(out, "<dd>{}", sentence(effect)))?;
    if let Some(cause) = &row.cause {
        write!(out, "<dt>Cause<dd>{}", sentence(cause))?;
    }
    if let Some(flag) = row.acceptance() {
        write!(out, "<dt>Accept<dd>{}", code(&flag))?;
    }
    writeln!(out, "</dl></article>")
}

fn changes(out: &mut dyn Write, comparison: &Comparison) -> io::Result<()> {
    let rows = rows(comparison);
    let entries = |out: &mut dyn Write, rows: &[Row]| rows.iter().try_for_each(|row| entry(out, row));
    section(out, "More is permitted", Shown::Open, rows.widenings.len(), |out| entries(out, &rows.widenings))?;
    let new_findings: Vec<Located> = comparison.other_new_findings().into_iter().cloned().collect();
    findings(out, "New findings", Shown::Open, &comparison.head, &new_findings)?;
    section(out, "Other permission changes", Shown::Folded, rows.others.len(), |out| entries(out, &rows.others))?;
    table(out, "Always loaded", Shown::Folded, ["Change"], &comparison.context, |change| [change.to_string()])?;
    table(out, "Configuration changes", Shown::Open, ["Change", "Setting", "Value"], &comparison.settings, |change| {
        let verb = if change.is_added { "added" } else { "removed" };
        [tag(verb, verb), code(change.setting), escape(&change.value)]
    })?;
    if comparison.settings.is_empty() { Ok(()) } else { writeln!(out, r#"<p class="aside">{SETTINGS_NOTICE}</p>"#) }
}

fn findings(out: &mut dyn Write, title: &str, shown: Shown, report: &Report, all: &[Located]) -> io::Result<()> {
    let (mut places, mut snippets) = (Places::new(report.tree), Snippets::new(report.tree));
    section(out, title, shown, all.len(), |out| {
        for located in all {
            let (finding, severity) = (&located.finding, noun(located.finding.severity));
            let (rule, place) = (finding.rule.id, code(&place(located, &mut places)));
            write!(out, r#"<article><p class="lead">{} <b>{rule}</b> {place}</p>"#, tag(severity, severity))?;
            write!(out, "<p>{}</p>", sentence(&finding.message))?;
            if let (Some(file), Some(span)) = (&located.file, finding.span)
                && !span.is_empty()
            {
                let line = snippets.line(file, span);
                write!(
                    out,
                    "<pre>{}<mark>{}</mark>{}</pre>",
                    escape(&line.before),
                    escape(&line.marked),
                    escape(&line.after)
                )?;
            }
            if let Some((fix, flag)) = offered_fix(finding) {
                write!(out, r#"<p class="aside">{} (<code>{flag}</code>)</p>"#, sentence(&fix.title))?;
            }
            writeln!(out, "</article>")?;
        }
        Ok(())
    })
}

/// Nothing, if there are no items.
fn section(
    out: &mut dyn Write,
    title: &str,
    shown: Shown,
    items: usize,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if items == 0 {
        return Ok(());
    }
    let open = if shown == Shown::Open { " open" } else { "" };
    writeln!(out, r#"<details{open}><summary><h2>{title}</h2><span>{items}</span></summary><div class="card">"#)?;
    content(out)?;
    writeln!(out, "</div></details>")
}

fn table<T, const COLUMNS: usize>(
    out: &mut dyn Write,
    title: &str,
    shown: Shown,
    columns: [&str; COLUMNS],
    items: &[T],
    cells: impl Fn(&T) -> [String; COLUMNS],
) -> io::Result<()> {
    section(out, title, shown, items.len(), |out| {
        writeln!(out, "<table><thead><tr><th>{}<tbody>", columns.join("<th>"))?;
        items.iter().try_for_each(|item| {
            let labelled =
                columns.iter().zip(cells(item)).map(|(column, cell)| format!(r#"<td data-label="{column}">{cell}"#));
            writeln!(out, "<tr>{}", labelled.collect::<String>())
        })?;
        writeln!(out, "</table>")
    })
}

fn tag(class: &str, label: &str) -> String {
    format!(r#"<span class="tag {class}">{label}</span>"#)
}

pub(super) fn escape(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;")];
    entities.iter().fold(inert(text), |text, (active, entity)| text.replace(*active, entity))
}

fn code(text: &str) -> String {
    format!("<code>{}</code>", escape(text))
}

pub(super) fn sentence(message: &str) -> String {
    pieces(message).map(|(text, is_code)| if is_code { code(text) } else { escape(text) }).collect()
}
