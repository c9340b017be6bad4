//! The inventory of `check` for a terminal: main sessions, agents, and the other files.

use super::text::{BOLD, DIM, RESET, inert, table};
use crate::analysis::Report;
use crate::analysis::inventory::Overview;
use crate::analysis::summary::{self, Summary};
use crate::model::File;
use crate::permission::LaunchKind;
use crate::profile::{Kind, Origin, Setting};
use crate::rules::prose::redact;
use crate::text::{count, shorten};
use std::collections::BTreeMap;
use std::io::{self, Write};

/// Up to this many other files are listed one by one even without `--verbose`.
const FEW_FILES: usize = 5;
const LISTED: usize = 5;
const WIDEST_PATH: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Brief,
    Verbose,
}

pub fn write(out: &mut dyn Write, report: &Report, detail: Detail) -> io::Result<()> {
    sessions(out, &report.inventory.sessions)?;
    let (agents, others) = report.files.split_at(report.files.partition_point(|file| file.kind() == Kind::Agent));
    files(out, "Agents, riskiest first", agents, report)?;
    if detail == Detail::Verbose || others.len() <= FEW_FILES {
        return files(out, "Other files", others, report);
    }
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for file in others {
        *counts.entry(profile_of(file)).or_default() += 1;
    }
    let counts: Vec<String> = counts.iter().map(|(profile, number)| format!("{number} {profile}")).collect();
    writeln!(out, "{BOLD}Other files{RESET} {DIM}(--verbose lists them){RESET}\n  {}\n", counts.join(", "))
}

fn sessions(out: &mut dyn Write, sessions: &[Overview]) -> io::Result<()> {
    if sessions.is_empty() {
        return Ok(());
    }
    writeln!(out, "{BOLD}Main sessions{RESET}")?;
    let mut rows = Vec::new();
    for session in sessions {
        let mut clauses = describe(session).into_iter().map(|clause| inert(&clause));
        rows.push(vec![format!("  {}", inert(&title(session))), clauses.next().unwrap_or_default()]);
        rows.extend(clauses.map(|clause| vec![String::new(), clause]));
    }
    table(out, &rows)?;
    writeln!(out)
}

pub fn title(session: &Overview) -> String {
    match session.project.as_str() {
        "" => session.runtime.name.to_owned(),
        project => format!("{} in {project}", session.runtime.name),
    }
}

/// Its approval, what runs unasked and what starts by itself, a clause for each.
pub fn describe(session: &Overview) -> Vec<String> {
    let approval = session.abilities.approval.map_or("approval unknown", |approval| approval.describe());
    let mut clauses = vec![approval.to_owned()];
    if !session.unasked.is_empty() {
        let patterns =
            session.unasked.iter().map(|(pattern, _)| shorten(&redact(&pattern.to_string()), 40).into_owned());
        clauses.push(format!("runs unasked: {}", first_few(patterns.collect())));
    }
    let mut by_kind: BTreeMap<LaunchKind, Vec<String>> = BTreeMap::new();
    for launch in &session.launches {
        by_kind.entry(launch.kind).or_default().push(launch.name.clone());
    }
    let launches = by_kind.into_iter().map(|(kind, mut names)| {
        let number = count(names.len(), kind.noun());
        names.sort();
        names.dedup();
        if kind == LaunchKind::Hook { number } else { format!("{number} ({})", first_few(names)) }
    });
    let launches: Vec<String> = launches.collect();
    if !launches.is_empty() {
        clauses.push(format!("starts by itself: {}", launches.join(", ")));
    }
    clauses
}

fn first_few(items: Vec<String>) -> String {
    match items.len().saturating_sub(LISTED) {
        0 => items.join(", "),
        more => format!("{} and {more} more", items[..LISTED].join(", ")),
    }
}

pub fn profile_of(file: &File) -> &'static str {
    if file.head.is_claimed { file.profile().id } else { "no profile" }
}

fn files(out: &mut dyn Write, title: &str, files: &[&File], report: &Report) -> io::Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    writeln!(out, "{BOLD}{title}{RESET}")?;
    let widths = files.iter().map(|file| file.path.chars().count());
    let width = widths.filter(|&width| width <= WIDEST_PATH).max().unwrap_or(0);
    for file in files {
        let summary = report.inventory.summary(file);
        let profile = if file.head.is_claimed { summary.effective.profile.id } else { profile_of(file) };
        let headline = inert(&summary.headline().replace('`', ""));
        writeln!(out, "  {:width$}  {DIM}{profile}{RESET}  {headline}", inert(&file.path))?;
        let applied = if file.kind() == Kind::Agent { applied(&summary) } else { String::new() };
        if summary.effective.loads == Some(true) && !applied.is_empty() {
            writeln!(out, "      {}", inert(&applied))?;
        }
    }
    writeln!(out)
}

/// An agent's tools, permission keys and model.
fn applied(summary: &Summary) -> String {
    let settings = &summary.effective.settings;
    let mut pairs = Vec::new();
    if let Some(tools) = &summary.abilities.tools {
        let origin = settings.get("tools").map_or(Origin::Absent, |setting| setting.origin);
        pairs.push(pair("tools", &tools.describe(), origin));
    }
    let is_told = |setting: &Setting| summary.abilities.tools.is_some() && setting.key.name == "tools";
    let keys = summary::permission_settings(summary.effective).filter(|setting| !is_told(setting));
    let keys = keys.chain(settings.get("model").filter(|model| model.value.is_set()));
    pairs.extend(keys.map(|setting| pair(setting.key.name, &setting.value.to_string(), setting.origin)));
    pairs.join("; ")
}

fn pair(key: &str, value: &str, origin: Origin) -> String {
    let pair = format!("{key}: {}", shorten(&redact(value), 200));
    match origin {
        Origin::Written | Origin::Absent => pair,
        origin => format!("{pair} ({})", origin.describe()),
    }
}
