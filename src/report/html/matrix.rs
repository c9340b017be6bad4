//! Agents by capabilities.

use super::{code, escape, section, tag};
use crate::analysis::compare::FileChanges;
use crate::analysis::summary;
use crate::model::File;
use crate::profile::{Approval, Capabilities};
use crate::rules::prose::redact;
use crate::text::shorten;
use rustc_hash::FxHashMap;
use std::io::{self, Write};

const TOOL_CHARACTERS: usize = 160;

pub fn write(out: &mut dyn Write, agents: &[&File], changes: &[FileChanges]) -> io::Result<()> {
    // Reversed, so that a file's widest change is the one that stays.
    let changed: FxHashMap<&str, &FileChanges> =
        changes.iter().rev().map(|one| (one.file.path.as_str(), one)).collect();
    section(out, "Agents, riskiest first", true, agents.len(), |out| {
        let classes = Capabilities::default().named().map(|(name, _)| format!(r#"<th class="cell">{name}"#));
        writeln!(out, r#"<table class="matrix"><thead><tr><th>Agent{}<th>Approval<tbody>"#, classes.concat())?;
        agents.iter().try_for_each(|file| row(out, file, changed.get(file.path.as_str()).copied()))?;
        let gained = if changes.is_empty() { "" } else { " A ring marks what this change gained." };
        writeln!(out, r#"</table><p class="aside">● holds a tool of the class, – holds none, ? unknown.{gained}</p>"#)
    })
}

fn row(out: &mut dyn Write, file: &File, change: Option<&FileChanges>) -> io::Result<()> {
    let (effective, grants) = (file.effective(), &file.effective().grants);
    let direction = change.map(|one| one.changes[0].direction.name());
    let label = direction.map_or(String::new(), |direction| format!(" {}", tag(direction, direction)));
    let tools = grants.tools.as_ref().map(|tools| escape(&shorten(&redact(&tools.describe()), TOOL_CHARACTERS)));
    let tools = tools.map_or(String::new(), |tools| format!(" · {tools}"));
    write!(out, r#"<tr><th scope="row">{}{label}<small>{}{tools}</small>"#, code(&file.path), file.profile().id)?;
    let Some(capabilities) = grants.capabilities else {
        return writeln!(out, r#"<td colspan="7" class="idle">{}"#, summary::verdict(effective));
    };
    let earlier = change.and_then(|one| one.before?.effective().grants.capabilities).unwrap_or(capabilities);
    for ((name, is), (_, was)) in capabilities.named().into_iter().zip(earlier.named()) {
        let (state, mark) = is.map_or(("unknown", "?"), |is| if is { ("yes", "●") } else { ("no", "–") });
        let gained = if is == Some(true) && was != is { " gained" } else { "" };
        write!(out, r#"<td class="cell {name} {state}{gained}"><span role="img" aria-label="{state}">{mark}</span>"#)?;
    }
    let class = match grants.approval {
        Some(Approval::None) => "error",
        Some(Approval::Partial) => "warning",
        _ => "plain",
    };
    writeln!(out, "<td>{}", tag(class, grants.approval.map_or("unknown", Approval::describe)))
}
