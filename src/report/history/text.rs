//! A timeline for a terminal.

use super::effects::Effect;
use super::{CommitRow, Timeline, day, short};
use crate::report::text::{BOLD, DIM, RED, RESET, inert};
use crate::text::shorten;
use std::io::{self, Write};

const GREEN: &str = "\x1b[32m";
const SUBJECT_CHARACTERS: usize = 72;
/// A commit that adds a hundred skills should not bury the others.
const EFFECTS_PER_COMMIT: usize = 6;

pub fn write(out: &mut dyn Write, timeline: &Timeline) -> io::Result<()> {
    for entry in &timeline.commits {
        commit(out, entry)?;
    }
    if !timeline.commits.is_empty() {
        writeln!(out)?;
    }
    writeln!(out, "{BOLD}{}{RESET}", inert(&timeline.score_trend()))?;
    timeline.remarks().iter().try_for_each(|remark| writeln!(out, "{}", inert(remark)))
}

fn commit(out: &mut dyn Write, entry: &CommitRow) -> io::Result<()> {
    let (id, day, standing) = (short(&entry.commit), inert(day(&entry.date)), entry.standing());
    let (subject, author) = (inert(&shorten(&entry.subject, SUBJECT_CHARACTERS)), inert(&entry.author));
    writeln!(out, "{BOLD}{id}{RESET}  {day}  {BOLD}{standing:11}{RESET}  {subject} {DIM}({author}){RESET}")?;
    if let Some(reasons) = entry.score_reasons() {
        writeln!(out, "  {DIM}score{RESET}     {reasons}")?;
    }
    for effect in entry.effects.iter().take(EFFECTS_PER_COMMIT) {
        write_effect(out, effect)?;
    }
    match entry.effects.len().saturating_sub(EFFECTS_PER_COMMIT) {
        0 => Ok(()),
        more => writeln!(out, "  {DIM}and {more} more, which `--format html` and `--format json` list{RESET}"),
    }
}

fn write_effect(out: &mut dyn Write, effect: &Effect) -> io::Result<()> {
    let colour = if effect.is_widening() {
        RED
    } else if effect.is_narrowing() {
        GREEN
    } else {
        DIM
    };
    let (who, place) = (inert(&effect.who), inert(&effect.place));
    writeln!(out, "  {colour}{:8}{RESET}  {who}  {DIM}{place}{RESET}", effect.label)?;
    effect.what.iter().try_for_each(|what| writeln!(out, "{:12}{}", "", inert(what)))
}
