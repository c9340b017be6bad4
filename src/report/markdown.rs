//! Markdown for a job summary or a comment: the verdict, then what needs a look, with the rest folded away.

use super::changes::{Row, rows};
use super::comparison::SETTINGS_NOTICE;
use super::presentation::{Shown, noun, pieces, place};
use super::text::inert;
use super::{Places, Presentation, SCORE_NOTICE, TOOL, inventory};
use crate::analysis::compare::Comparison;
use crate::analysis::{Located, Report};
use crate::finding::Severity;
use crate::model::File;
use crate::profile::Kind;
use crate::rules::change::permission_widened;
use crate::text::shorten;
use std::io::{self, Write};

/// Keeps a report within what GitHub accepts as a job summary.
const MAX_ROWS: usize = 50;
const CELL_CHARACTERS: usize = 200;

pub fn write(out: &mut dyn Write, presentation: Presentation) -> io::Result<()> {
    writeln!(out, "## {} agentmd · {}\n", if presentation.passed() { "✅" } else { "❌" }, presentation.verdict())?;
    let against = presentation.comparison.map_or(String::new(), |(_, name)| format!(" · compared with {}", code(name)));
    if presentation.comparison.is_none() {
        writeln!(out, "{}\n", presentation.figures())?;
    }
    let report = presentation.report;
    match presentation.comparison {
        Some((comparison, _)) => changes(out, comparison)?,
        None => {
            let (notes, others): (Vec<_>, Vec<_>) =
                report.findings.iter().partition(|located| located.finding.severity == Severity::Info);
            findings(out, "Findings", Shown::Open, report, others)?;
            let sessions = report.inventory.sessions.iter().collect();
            table(out, "Main sessions", Shown::Open, ["Runtime", "What it may do"], sessions, |session| {
                [sentence(&inventory::title(session)), sentence(&inventory::describe(session).join("; "))]
            })?;
            let agents = report.files.iter().copied().filter(|file| file.kind() == Kind::Agent);
            let columns = ["Agent", "Read", "Write", "Shell", "Network", "MCP", "Delegate", "Approval"];
            table(out, "Agents, riskiest first", Shown::Open, columns, agents.collect(), |file| agent(file, report))?;
            findings(out, "Notes", Shown::Folded, report, notes)?;
        }
    }
    let columns = ["Where", "Rule", "Reason", "Until"];
    table(out, "Suppressed", Shown::Folded, columns, report.suppressed.iter().collect(), |(located, suppression)| {
        let [path, rule, reason] =
            [located.path().unwrap_or("(tree)"), suppression.rule, &suppression.reason].map(code);
        [path, rule, reason, suppression.expires.clone().unwrap_or_default()]
    })?;
    if presentation.comparison.is_some() {
        writeln!(out, "{}{against}\n", presentation.figures())?;
    }
    writeln!(out, "<sub>{SCORE_NOTICE} {TOOL}</sub>")
}

fn changes(out: &mut dyn Write, comparison: &Comparison) -> io::Result<()> {
    let rows = rows(comparison);
    if !rows.widenings.is_empty() {
        writeln!(out, "### More is permitted\n")?;
    }
    rows.widenings.iter().take(MAX_ROWS).try_for_each(|row| entry(out, row))?;
    left_out(out, rows.widenings.len())?;
    let (base, head) = (&comparison.base, &comparison.head);
    findings(out, "New findings", Shown::Open, head, comparison.other_new_findings())?;
    let allowed =
        comparison.allowed_findings.iter().filter(|located| located.finding.rule.id != permission_widened::RULE.id);
    findings(out, "Allowed for this run", Shown::Open, head, allowed.collect())?;
    let settings = comparison.settings.iter().collect();
    table(out, "Configuration changes", Shown::Open, ["Change", "Setting", "Value"], settings, |change| {
        [if change.is_added { "added" } else { "removed" }.to_owned(), code(change.setting), code(&change.value)]
    })?;
    if !comparison.settings.is_empty() {
        writeln!(out, "{SETTINGS_NOTICE}\n")?;
    }
    let columns = ["Change", "Where", "Who", "Effect"];
    table(out, "Other permission changes", Shown::Folded, columns, rows.others, |row| {
        [row.label().into(), code(&row.place), sentence(&row.who), sentence(&row.effects.join("; "))]
    })?;
    table(out, "Always loaded", Shown::Folded, ["Change"], comparison.context.iter().collect(), |change| {
        [change.to_string()]
    })?;
    table(out, "Moved", Shown::Folded, ["From", "To"], comparison.moves.clone(), |(from, to)| [from, to].map(code))?;
    findings(out, "Resolved", Shown::Folded, base, comparison.resolved_findings.iter().collect())
}

fn entry(out: &mut dyn Write, row: &Row) -> io::Result<()> {
    let mark = if row.entry.is_allowed { "🟡 accepted" } else { "🔴 **wider**" };
    let origin = row.origin.as_ref().map_or(String::new(), |origin| format!(" ({})", sentence(origin)));
    writeln!(out, "{mark} {}{origin}\n", code(&row.place))?;
    writeln!(out, "- **Who:** {}", sentence(&row.who))?;
    writeln!(out, "- **Change:** {}", sentence(&row.effects.join("; ")))?;
    if let Some(cause) = &row.cause {
        writeln!(out, "- **Cause:** {}", sentence(cause))?;
    }
    if let Some(flag) = row.acceptance() {
        writeln!(out, "- **To accept it:** {}", code(&flag))?;
    }
    writeln!(out)
}

fn left_out(out: &mut dyn Write, total: usize) -> io::Result<()> {
    if total <= MAX_ROWS {
        return Ok(());
    }
    writeln!(out, "\nAnd {} more. `--format html` and `--format json` list them all.\n", total - MAX_ROWS)
}

fn agent(file: &File, report: &Report) -> [String; 8] {
    let summary = report.inventory.summary(file);
    let held = summary.abilities.capabilities.unwrap_or_default().named().map(|(_, held)| match held {
        Some(true) => "✔",
        None if summary.effective.loads != Some(false) => "?",
        _ => "",
    });
    let approval = summary.abilities.approval.map_or(summary.verdict(), |approval| approval.describe());
    let [read, write, shell, network, mcp, delegate] = held.map(String::from);
    [code(&file.path), read, write, shell, network, mcp, delegate, approval.into()]
}

fn findings<'a>(
    out: &mut dyn Write,
    title: &str,
    shown: Shown,
    report: &'a Report,
    all: Vec<&'a Located>,
) -> io::Result<()> {
    let mut places = Places::new(report.tree);
    table(out, title, shown, ["Severity", "Where", "Finding"], all, |located| {
        let finding = &located.finding;
        let mark = match finding.severity {
            Severity::Error => "🔴",
            Severity::Warning => "🟡",
            Severity::Info => "🔵",
        };
        let message = format!("**{}**: {}", finding.rule.id, sentence(&finding.message));
        [format!("{mark} {}", noun(finding.severity)), code(&place(located, &mut places)), message]
    })
}

fn table<T, const COLUMNS: usize>(
    out: &mut dyn Write,
    title: &str,
    shown: Shown,
    columns: [&str; COLUMNS],
    items: Vec<T>,
    cells: impl FnMut(T) -> [String; COLUMNS],
) -> io::Result<()> {
    let total = items.len();
    match shown {
        _ if total == 0 => return Ok(()),
        Shown::Open => writeln!(out, "### {title}\n")?,
        Shown::Folded => writeln!(out, "<details><summary>{title} ({total})</summary>\n")?,
    }
    writeln!(out, "| {} |\n|{}", columns.join(" | "), "---|".repeat(COLUMNS))?;
    items.into_iter().take(MAX_ROWS).map(cells).try_for_each(|cells| writeln!(out, "| {} |", cells.join(" | ")))?;
    left_out(out, total)?;
    writeln!(out, "{}", if shown == Shown::Folded { "\n</details>\n" } else { "" })
}

/// Text from the tree as code, where no link, image, mention or tag takes effect.
fn code(text: &str) -> String {
    let text = inert(text);
    let text = shorten(&text, CELL_CHARACTERS);
    // Renderers disagree on backticks and bars in a table's code span, and on none of the entities.
    if text.is_empty() || text.contains(['`', '|', '<', '\\']) || text.contains("](") {
        format!("<code>{}</code>", escaped(&text, |c| c.is_ascii_punctuation() && !"-/".contains(c)))
    } else {
        format!("`{text}`")
    }
}

/// A message. A word outside its backticks that could be taken for markup, an address or a mention is set as code too.
fn sentence(message: &str) -> String {
    let mut written = String::new();
    for (text, is_code) in pieces(&inert(message)) {
        let piece = if is_code { code(text) } else { text.split(' ').map(word).collect::<Vec<_>>().join(" ") };
        // Two code spans that touch would be read as one that never ends.
        if written.ends_with('`') && piece.starts_with('`') {
            written.push(' ');
        }
        written += &piece;
    }
    written
}

fn word(text: &str) -> String {
    let is_active = text.contains(|c: char| "\\*_~[]<>&|#@$/".contains(c)) || text.to_lowercase().contains("www.");
    if is_active { code(text) } else { text.to_owned() }
}

fn escaped(text: &str, is_active: impl Fn(char) -> bool) -> String {
    text.chars().map(|c| if is_active(c) { format!("&#{};", u32::from(c)) } else { c.to_string() }).collect()
}
