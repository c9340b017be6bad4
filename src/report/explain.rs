//! `agentmd explain` for a terminal.

use super::text::{self, BOLD, DIM, RESET, inert};
use crate::analysis::{Located, summary};
use crate::model::{File, Tree};
use crate::profile::{Evidence, Setting};
use crate::text::{LineIndex, shorten};
use std::io::{self, Write};

pub fn write(out: &mut dyn Write, file: &File, tree: &Tree, findings: &[Located]) -> io::Result<()> {
    let (effective, profile) = (file.effective(), file.profile());
    writeln!(out, "{BOLD}{}{RESET}", inert(&file.path))?;
    let summary = summary::Summary::of(file, tree);
    if file.head.is_claimed {
        writeln!(out, "Profile {}, because {}.", profile.id, effective.settings.placement.reason)?;
        writeln!(out, "{BOLD}{}{RESET}", inert(&summary.headline()))?;
    }
    if let Some(place) = &summary.abilities.approval_place {
        writeln!(out, "Approval of commands is decided at {}.", inert(&super::Places::new(tree).label(place)))?;
    }
    if let Some(tools) = &summary.abilities.tools {
        writeln!(out, "Tools: {}", inert(&tools.describe()))?;
    }
    let pre_approval =
        effective.settings.all().find(|setting| setting.key.pre_approves() && setting.key.is_supported());
    if let Some(setting) = pre_approval {
        writeln!(out, "`{}`: {}", setting.key.name, setting.key.doc)?;
    }
    for note in summary::notes(file, tree) {
        writeln!(out, "{}", inert(&note))?;
    }
    writeln!(out)?;
    if !effective.profile.keys.is_empty() {
        settings(out, file)?;
    }
    text::findings(out, tree, findings.iter())
}

fn settings(out: &mut dyn Write, file: &File) -> io::Result<()> {
    let lines = LineIndex::new(&file.text[..file.head.reach]);
    let mut sources: Vec<&Evidence> = Vec::new();
    let mut rows =
        vec![["Key", "Applied", "Why", "Support", "Evidence"].map(|title| format!("{DIM}{title}{RESET}")).to_vec()];
    // A settings file has a great many keys, and most of them are preferences.
    let is_shown = |setting: &&Setting| !file.is_data() || setting.span.is_some() || setting.key.permission.is_some();
    for setting in file.effective().settings.all().filter(is_shown) {
        let evidence = file.profile().evidence_for(setting.key);
        let number = sources.iter().position(|known| *known == evidence).unwrap_or_else(|| {
            sources.push(evidence);
            sources.len() - 1
        });
        let line = setting.span.map_or(String::new(), |span| format!(", line {}", lines.position(span.start).line));
        let value =
            if setting.value.is_set() { inert(&setting.value.to_string()) } else { format!("({})", setting.applied()) };
        let why = format!("{}{line}", setting.origin.describe());
        rows.push(vec![
            setting.key.name.into(),
            shorten(&value, 48).into(),
            why,
            setting.key.support.name().into(),
            format!("[{}]", number + 1),
        ]);
    }
    text::table(out, &rows)?;
    let left_out = file.profile().keys.len() - file.effective().settings.all().filter(is_shown).count();
    if left_out > 0 {
        writeln!(out, "{DIM}Other keys, none of them set: {left_out}. `--format json` lists them.{RESET}")?;
    }
    writeln!(out)?;
    sources.iter().enumerate().try_for_each(|(index, evidence)| writeln!(out, "[{}] {evidence}", index + 1))?;
    writeln!(out)
}
