//! Agents by capabilities.

use super::{code, escape, section, tag};
use crate::analysis::Report;
use crate::model::File;
use crate::profile::{Approval, Capabilities};
use crate::report::presentation::Shown;
use crate::rules::change::PlanEntry;
use crate::rules::prose::redact;
use crate::text::shorten;
use rustc_hash::FxHashMap;
use std::io::{self, Write};

const TOOL_CHARACTERS: usize = 160;

pub fn write(out: &mut dyn Write, agents: &[&File], report: &Report, plan: &[PlanEntry]) -> io::Result<()> {
    // Reversed, so that a file's riskiest change is the one that stays.
    let changed: FxHashMap<&str, &PlanEntry> =
        plan.iter().rev().map(|entry| (entry.cause.file.path.as_str(), entry)).collect();
    let shown = if plan.is_empty() { Shown::Open } else { Shown::Folded };
    section(out, "Agents, riskiest first", shown, agents.len(), |out| {
        let classes = Capabilities::default().named().map(|(name, _)| format!(r#"<th class="cell">{name}"#));
        writeln!(out, r#"<table class="matrix"><thead><tr><th>Agent{}<th>Approval<tbody>"#, classes.concat())?;
        agents.iter().try_for_each(|file| row(out, file, report, changed.get(file.path.as_str()).copied()))?;
        let gained = if plan.is_empty() { "" } else { " A ring marks what this change gained." };
        writeln!(out, r#"</table><p class="aside">● holds a tool of the class, – holds none, ? unknown.{gained}</p>"#)
    })
}

fn row(out: &mut dyn Write, file: &File, report: &Report, entry: Option<&PlanEntry>) -> io::Result<()> {
    let summary = report.inventory.summary(file);
    let abilities = &summary.abilities;
    let direction = entry.map(|entry| entry.direction.name());
    let label = direction.map_or(String::new(), |direction| format!(" {}", tag(direction, direction)));
    let tools = abilities.tools.as_ref().map(|tools| escape(&shorten(&redact(&tools.describe()), TOOL_CHARACTERS)));
    let tools = tools.map_or(String::new(), |tools| format!(" · {tools}"));
    let profile = summary.effective.profile.id;
    write!(out, r#"<tr><th scope="row">{}{label}<small>{profile}{tools}</small>"#, code(&file.path))?;
    let Some(capabilities) = abilities.capabilities else {
        return writeln!(out, r#"<td colspan="7" class="idle">{}"#, summary.verdict());
    };
    let earlier = entry.and_then(|entry| entry.cause.before.as_ref()?.effective().grants.capabilities);
    for ((name, is), (_, was)) in capabilities.named().into_iter().zip(earlier.unwrap_or(capabilities).named()) {
        let (state, mark) = match is {
            Some(true) => ("yes", "●"),
            Some(false) => ("no", "–"),
            None => ("unknown", "?"),
        };
        let gained = if is == Some(true) && was != is { " gained" } else { "" };
        let mark = format!(r#"<span role="img" aria-label="{state}">{mark}</span>"#);
        write!(out, r#"<td data-label="{name}" class="cell {name} {state}{gained}">{mark}"#)?;
    }
    let class = match abilities.approval {
        Some(Approval::None) => "error",
        Some(Approval::Partial) => "warning",
        _ => "plain",
    };
    writeln!(out, "<td>{}", tag(class, abilities.approval.map_or("unknown", Approval::describe)))
}
