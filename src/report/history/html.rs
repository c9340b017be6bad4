//! A timeline as one page that needs no script, font or network.

use super::effects::Effect;
use super::{CommitRow, Timeline, chart, day, short};
use crate::permission::Direction;
use crate::report::html::{HEAD, STYLE, escape, sentence};
use crate::report::{SCORE_NOTICE, TOOL};
use std::io::{self, Write};

/// The others are folded.
const OPEN_EFFECTS: usize = 6;

pub fn write(out: &mut dyn Write, timeline: &Timeline) -> io::Result<()> {
    writeln!(out, "{HEAD}\n<title>agentmd · History</title>\n<style>\n{STYLE}{}</style>", include_str!("style.css"))?;
    writeln!(
        out,
        r#"<div class="history"><p class="tool">agentmd history</p><h1>{}</h1>"#,
        escape(&timeline.score_trend())
    )?;
    for remark in timeline.remarks() {
        writeln!(out, r#"<p class="remark">{}</p>"#, sentence(&remark))?;
    }
    writeln!(out, "<main>")?;
    chart::write(out, timeline)?;
    if !timeline.commits.is_empty() {
        writeln!(out, r#"<ol class="commits">"#)?;
        timeline.commits.iter().try_for_each(|entry| commit(out, entry))?;
        writeln!(out, "</ol>")?;
    }
    writeln!(out, "</main></div><footer><p>{SCORE_NOTICE}</p><p>{TOOL}</p></footer>\n</html>")
}

fn commit(out: &mut dyn Write, entry: &CommitRow) -> io::Result<()> {
    let movement = match entry.delta {
        Some(..=-1) => "fell",
        Some(1..) => "rose",
        _ => "",
    };
    let (subject, author, day) = (escape(&entry.subject), escape(&entry.author), escape(day(&entry.date)));
    writeln!(out, r#"<li><p class="title"><b>{subject}</b><span class="{movement}">{}</span></p>"#, entry.standing())?;
    writeln!(out, "<small><code>{}</code> · {day} · {author}</small>", short(&entry.commit))?;
    if let Some(reasons) = entry.score_reasons() {
        writeln!(out, r#"<div class="effect"><span class="tag">score</span><p>{}</p></div>"#, sentence(&reasons))?;
    }
    let (open, folded) = entry.effects.split_at(entry.effects.len().min(OPEN_EFFECTS));
    effects(out, open)?;
    if !folded.is_empty() {
        writeln!(out, "<details><summary>{} more</summary>", folded.len())?;
        effects(out, folded)?;
        writeln!(out, "</details>")?;
    }
    writeln!(out, "</li>")
}

fn effects(out: &mut dyn Write, effects: &[Effect]) -> io::Result<()> {
    for effect in effects {
        let class = if effect.is_widening() {
            "wider"
        } else if effect.direction == Direction::Wider {
            "note"
        } else {
            effect.direction.name()
        };
        let (who, place) = (sentence(&effect.who), escape(&effect.place));
        write!(out, r#"<div class="effect"><span class="tag {class}">{}</span><div><p>{who}</p>"#, effect.label)?;
        effect.what.iter().try_for_each(|what| write!(out, "<p>{}</p>", sentence(what)))?;
        writeln!(out, "<small>{place}</small></div></div>")?;
    }
    Ok(())
}
