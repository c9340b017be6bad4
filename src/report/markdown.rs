//! Markdown for a job summary or a comment: the verdict, then what needs a look, with the rest folded away.

use super::changes::{Row, rows};
use super::comparison::SETTINGS_NOTICE;
use super::text::inert;
use super::view::{noun, pieces, place};
use super::{Places, SCORE_NOTICE, TOOL, View};
use crate::analysis::compare::Comparison;
use crate::analysis::{Located, Report};
use crate::effective::Direction;
use crate::finding::Severity;
use crate::model::File;
use crate::profile::Kind;
use crate::rules::change::permission_widened;
use crate::text::shorten;
use std::io::{self, Write};

/// Keeps a report within what GitHub accepts as a job summary.
const MAX_ROWS: usize = 50;
const CELL_CHARACTERS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Open,
    Folded,
}

pub fn write(out: &mut dyn Write, view: View) -> io::Result<()> {
    writeln!(out, "## {} agentmd · {}\n", if view.passed() { "✅" } else { "❌" }, view.verdict())?;
    let against = view.comparison.map_or(String::new(), |(_, name)| format!(" · compared with {}", code(name)));
    writeln!(out, "{}{against}\n", view.figures())?;
    let report = view.report;
    match view.comparison {
        Some((comparison, _)) => changes(out, comparison)?,
        None => {
            let (notes, others): (Vec<_>, Vec<_>) =
                report.findings.iter().partition(|located| located.finding.severity == Severity::Info);
            findings(out, ("Findings", Shown::Open), report, others)?;
            let agents = report.files.iter().copied().filter(|file| file.kind() == Kind::Agent);
            let columns = ["Agent", "Read", "Write", "Shell", "Network", "MCP", "Delegate", "Approval"];
            table(out, ("Agents, riskiest first", Shown::Open), columns, agents.collect(), agent)?;
            findings(out, ("Notes", Shown::Folded), report, notes)?;
        }
    }
    let columns = ["Where", "Rule", "Reason", "Until"];
    table(
        out,
        ("Suppressed", Shown::Folded),
        columns,
        report.suppressed.iter().collect(),
        |(located, suppression)| {
            let [path, rule, reason] =
                [located.path().unwrap_or("(tree)"), suppression.rule, &suppression.reason].map(code);
            [path, rule, reason, suppression.expires.clone().unwrap_or_default()]
        },
    )?;
    writeln!(out, "<sub>{SCORE_NOTICE} {TOOL}</sub>")
}

fn changes(out: &mut dyn Write, comparison: &Comparison) -> io::Result<()> {
    let (more, less): (Vec<Row>, Vec<Row>) =
        rows(comparison).into_iter().partition(|row| row.direction <= Direction::Added);
    let columns = ["Change", "Where", "Effect", "Cause"];
    table(out, ("More is permitted", Shown::Open), columns, more, permission)?;
    // The table above already has those.
    let is_other = |located: &&Located| located.finding.rule.id != permission_widened::RULE.id;
    let (base, head) = (&comparison.base, &comparison.head);
    findings(out, ("New findings", Shown::Open), head, comparison.new_findings.iter().filter(is_other).collect())?;
    let allowed = comparison.allowed_findings.iter().filter(is_other);
    findings(out, ("Allowed for this run", Shown::Open), head, allowed.collect())?;
    let settings = comparison.settings.iter().collect();
    table(out, ("Configuration changes", Shown::Open), ["Change", "Setting", "Value"], settings, |change| {
        [if change.is_added { "added" } else { "removed" }.to_owned(), code(change.setting), code(&change.value)]
    })?;
    if !comparison.settings.is_empty() {
        writeln!(out, "{SETTINGS_NOTICE}\n")?;
    }
    table(out, ("Less is permitted", Shown::Folded), columns, less, permission)?;
    table(out, ("Moved", Shown::Folded), ["From", "To"], comparison.moves.clone(), |(from, to)| [from, to].map(code))?;
    findings(out, ("Resolved", Shown::Folded), base, comparison.resolved_findings.iter().collect())
}

fn permission(row: Row) -> [String; 4] {
    let label = if row.direction == Direction::Wider && !row.is_allowed { "🔴 **wider**" } else { row.label() };
    let origin = if row.origin.is_empty() { String::new() } else { format!("<br>{}", sentence(&row.origin)) };
    [label.into(), code(&row.place) + &origin, sentence(&row.effect), sentence(&row.cause)]
}

fn agent(file: &File) -> [String; 8] {
    let effective = file.effective();
    let held = effective.grants.capabilities.unwrap_or_default().named().map(|(_, held)| match held {
        Some(true) => "✔",
        None if effective.loads != Some(false) => "?",
        _ => "",
    });
    let approval = effective.grants.approval.map_or(crate::analysis::summary::verdict(effective), |one| one.describe());
    let [read, write, shell, network, mcp, delegate] = held.map(String::from);
    [code(&file.path), read, write, shell, network, mcp, delegate, approval.into()]
}

fn findings<'a>(
    out: &mut dyn Write,
    title: (&str, Shown),
    report: &'a Report,
    all: Vec<&'a Located>,
) -> io::Result<()> {
    let mut places = Places::new(report.tree);
    table(out, title, ["Severity", "Where", "Finding"], all, |located| {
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
    (title, shown): (&str, Shown),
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
    if total > MAX_ROWS {
        writeln!(out, "\nAnd {} more. `--format html` and `--format json` list them all.", total - MAX_ROWS)?;
    }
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
    let word = |word: &str| {
        let is_active = word.contains(|c: char| "\\*_~[]<>&|#@$/".contains(c)) || word.to_lowercase().contains("www.");
        if is_active { code(word) } else { word.to_owned() }
    };
    let piece = |(text, is_code): (&str, bool)| {
        if is_code { code(text) } else { text.split(' ').map(word).collect::<Vec<_>>().join(" ") }
    };
    pieces(&inert(message)).map(piece).fold(String::new(), |all, next| {
        // Two code spans that touch would be read as one that never ends.
        let gap = if all.ends_with('`') && next.starts_with('`') { " " } else { "" };
        all + gap + &next
    })
}

fn escaped(text: &str, is_active: impl Fn(char) -> bool) -> String {
    text.chars().map(|c| if is_active(c) { format!("&#{};", u32::from(c)) } else { c.to_string() }).collect()
}
