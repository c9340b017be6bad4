//! A comparison for a terminal, and as JSON. The text is a plan: the verdict, then one entry for each cause.

use super::changes::{self, ChangeJson, Row, rows};
use super::json::{FindingJson, ReportJson};
use super::presentation::place;
use super::text::{self, BOLD, DIM, RED, RESET, inert};
use super::{Places, Presentation, SCORE_NOTICE};
use crate::analysis::compare::{Comparison, ContextChange};
use crate::analysis::{Located, Report};
use crate::finding::Severity;
use crate::rules::change::instruction_file_removed;
use crate::rules::prose::redact;
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, Write};

const GREEN: &str = "\x1b[1;32m";
/// Past this many, a widening gets one line.
const FULL_ENTRIES: usize = 6;
pub const SETTINGS_NOTICE: &str = "The base's configuration decided this run. These apply once they are merged.";

pub fn write(out: &mut dyn Write, comparison: &Comparison, base_name: &str) -> io::Result<()> {
    let (base, head) = (&comparison.base, &comparison.head);
    let presentation = Presentation { report: head, comparison: Some((comparison, base_name)), folder: "" };
    writeln!(out, "{}{}{RESET}", if presentation.passed() { GREEN } else { RED }, presentation.verdict())?;
    writeln!(out, "{DIM}Compared with {}{RESET}\n", inert(base_name))?;

    let rows = rows(comparison);
    let (first, further) = rows.widenings.split_at(rows.widenings.len().min(FULL_ENTRIES));
    first.iter().try_for_each(|row| entry(out, row))?;
    let in_one_line = |row: &Row| inert(&format!("{}  {}", row.place, row.effects.join("; ")));
    section(out, "Further widenings", further.iter().map(in_one_line))?;
    let is_serious = |located: &&Located| located.finding.severity != Severity::Info;
    let other_findings = comparison.other_new_findings();
    text::findings(out, head.tree, other_findings.iter().copied().filter(is_serious))?;
    let is_removal = |new: &&Located| new.finding.rule.id == instruction_file_removed::RULE.id;
    if !presentation.passed() && other_findings.iter().any(is_removal) {
        writeln!(out, "If a removal is intended, accept it with `--allow-removal GLOB`\n")?;
    }

    section(out, "Other permission changes", rows.others.iter().map(line))?;
    section(out, "Moved", comparison.moves.iter().map(|(from, to)| inert(&format!("{from} → {to}"))))?;
    let allowed_removals = comparison.allowed_findings.iter().filter(is_removal).collect();
    section(out, "Allowed for this run", briefly(head, allowed_removals))?;
    let resolved = comparison.resolved_findings.iter().filter(is_serious).collect();
    section(out, "Resolved", briefly(base, resolved))?;
    text::suppressed(out, head)?;
    section(out, "Always loaded", comparison.context.iter().map(ToString::to_string))?;
    let settings = comparison.settings.iter().map(|change| {
        format!("{} {}: {}", if change.is_added { '+' } else { '-' }, change.setting, inert(&change.value))
    });
    section(out, &format!("Configuration changes.{RESET} {DIM}{SETTINGS_NOTICE}"), settings)?;
    writeln!(out, "{DIM}{}. {SCORE_NOTICE}{RESET}", presentation.figures())
}

fn entry(out: &mut dyn Write, row: &Row) -> io::Result<()> {
    let colour = if row.entry.is_allowed { BOLD } else { RED };
    let origin = row.origin.as_ref().map_or(String::new(), |origin| format!(" {DIM}({}){RESET}", inert(origin)));
    writeln!(out, "{colour}{}{RESET}  {BOLD}{}{RESET}{origin}", row.label(), inert(&row.place))?;
    let mut field = |name: &str, value: &str| writeln!(out, "  {DIM}{name:6}{RESET}  {}", inert(value));
    field("Who", &row.who)?;
    for (index, effect) in row.effects.iter().enumerate() {
        field(if index == 0 { "Change" } else { "" }, effect)?;
    }
    if let Some(cause) = &row.cause {
        field("Cause", cause)?;
    }
    if let Some(flag) = row.acceptance() {
        field("Accept", &flag)?;
    }
    writeln!(out)
}

fn line(row: &Row) -> String {
    let [place, who, effects] = [&row.place, &row.who, &row.effects.join("; ")].map(|text| inert(text));
    format!("{:8}  {place}  {DIM}{who}:{RESET} {effects}", row.label())
}

fn section(out: &mut dyn Write, title: &str, lines: impl ExactSizeIterator<Item = String>) -> io::Result<()> {
    if lines.len() == 0 {
        return Ok(());
    }
    writeln!(out, "{BOLD}{title}{RESET}")?;
    lines.into_iter().try_for_each(|line| writeln!(out, "  {line}"))?;
    writeln!(out)
}

fn briefly<'a>(report: &'a Report, findings: Vec<&'a Located>) -> impl ExactSizeIterator<Item = String> {
    let mut places = Places::new(report.tree);
    findings.into_iter().map(move |located| {
        inert(&format!("{}  {}: {}", place(located, &mut places), located.finding.rule.id, located.finding.message))
    })
}

#[derive(Serialize)]
pub struct ComparisonJson<'a> {
    base: ReportJson<'a>,
    head: ReportJson<'a>,
    base_name: &'a str,
    delta: i64,
    new_findings: Vec<FindingJson<'a>>,
    resolved_findings: Vec<FindingJson<'a>>,
    allowed_findings: Vec<FindingJson<'a>>,
    permission_changes: Vec<ChangeJson<'a>>,
    context_changes: Vec<ContextJson>,
    config_changes: Vec<SettingJson<'a>>,
    moves: Vec<MoveJson<'a>>,
    failures: &'a [String],
    passed: bool,
}

#[derive(Serialize)]
struct SettingJson<'a> {
    setting: &'static str,
    value: Cow<'a, str>,
    direction: &'static str,
}

/// Estimated tokens that every session loads.
#[derive(Serialize)]
struct ContextJson {
    runtime: &'static str,
    before: usize,
    after: usize,
}

#[derive(Serialize)]
struct MoveJson<'a> {
    from: &'a str,
    to: &'a str,
}

impl<'a> ComparisonJson<'a> {
    pub fn new(comparison: &'a Comparison<'a>, base_name: &'a str) -> Self {
        let (base, head) = (&comparison.base, &comparison.head);
        let findings = |report: &'a Report, all: &'a [Located]| {
            let mut places = Places::new(report.tree);
            all.iter().map(|located| FindingJson::new(located, &mut places)).collect()
        };
        let settings = comparison.settings.iter().map(|change| SettingJson {
            setting: change.setting,
            value: redact(&change.value),
            direction: if change.is_added { "added" } else { "removed" },
        });
        let context = |change: &ContextChange| ContextJson {
            runtime: change.runtime.id,
            before: change.before,
            after: change.after,
        };
        Self {
            base: ReportJson::new(base),
            head: ReportJson::new(head),
            base_name,
            delta: comparison.delta(),
            new_findings: findings(head, &comparison.new_findings),
            resolved_findings: findings(base, &comparison.resolved_findings),
            allowed_findings: findings(head, &comparison.allowed_findings),
            permission_changes: changes::json(comparison),
            context_changes: comparison.context.iter().map(context).collect(),
            config_changes: settings.collect(),
            moves: comparison.moves.iter().map(|&(from, to)| MoveJson { from, to }).collect(),
            failures: &comparison.failures,
            passed: comparison.passed(),
        }
    }
}
