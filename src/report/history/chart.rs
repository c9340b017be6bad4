//! The score over time, as SVG. Places are percentages, so the chart takes any width and its text keeps its size.

use super::{Point, Timeline};
use crate::report::html::escape;
use std::io::{self, Write};

/// The share of the width that is left after the newest commit, so that today's score is a line too.
const TAIL: f64 = 4.0;
/// The share that goes before the oldest commit, for the score that it started from.
const LEAD: f64 = 2.0;

struct Scale {
    first: i64,
    last: i64,
    /// The score at the bottom.
    floor: u32,
}

impl Scale {
    fn x(&self, time: i64) -> f64 {
        let share = (time - self.first) as f64 / (self.last - self.first).max(1) as f64;
        LEAD + share * (100.0 - LEAD - TAIL)
    }

    fn y(&self, score: u32) -> f64 {
        100.0 * f64::from(100 - score) / f64::from(100 - self.floor)
    }
}

/// Nothing, if there never was a score.
pub fn write(out: &mut dyn Write, timeline: &Timeline) -> io::Result<()> {
    let points: Vec<&Point> = timeline.scores.iter().rev().collect();
    let lowest = points.iter().filter_map(|point| point.score).chain(timeline.trend.from).min();
    let (Some(oldest), Some(newest), Some(lowest)) = (points.first(), points.last(), lowest) else { return Ok(()) };
    let times = steady_times(&points);
    let scale =
        Scale { first: times[0], last: times[times.len() - 1], floor: lowest.saturating_sub(1).min(80) / 20 * 20 };

    writeln!(out, r#"<figure><svg role="img" aria-label="{}">"#, escape(&timeline.score_trend()))?;
    let interval = if scale.floor >= 60 { 10 } else { 20 };
    for score in (scale.floor..=100).step_by(interval) {
        let y = scale.y(score);
        writeln!(out, r#"<line class="rule" x1="0" x2="100%" y1="{y:.2}%" y2="{y:.2}%"/>"#)?;
        writeln!(out, r#"<text x="-8" y="{y:.2}%" dy="4" text-anchor="end">{score}</text>"#)?;
    }
    writeln!(out, r#"<text y="100%" dy="20">{}</text>"#, escape(&oldest.day))?;
    writeln!(out, r#"<text x="100%" y="100%" dy="20" text-anchor="end">{}</text>"#, escape(&newest.day))?;

    let path = steps(&scale, timeline.trend.from, &points, &times);
    writeln!(out, r#"<svg viewBox="0 0 100 100" preserveAspectRatio="none"><path d="{path}"/></svg>"#)?;
    let mut previous = None;
    for (point, &time) in points.iter().zip(&times) {
        if let Some(score) = point.score
            && (point.is_widening || point.score != previous)
        {
            let (class, note) = if point.is_widening { ("wider", ", permissions widened") } else { ("moved", "") };
            let title = escape(&format!("{} on {}: {score}{note}", point.commit, point.day));
            let (x, y) = (scale.x(time), scale.y(score));
            writeln!(out, r#"<circle class="{class}" cx="{x:.2}%" cy="{y:.2}%"><title>{title}</title></circle>"#)?;
        }
        previous = point.score;
    }
    writeln!(
        out,
        "</svg><figcaption>The score over time. A red dot is a commit that widened permissions.</figcaption></figure>"
    )
}

/// A commit can claim an earlier time than its parent, or the same. The line still has to go forward.
fn steady_times(points: &[&Point]) -> Vec<i64> {
    let mut latest = i64::MIN;
    let advance = |point: &&Point| {
        latest = point.time.max(latest.saturating_add(1));
        latest
    };
    points.iter().map(advance).collect()
}

/// A score holds until the next commit. The line breaks where there are no instruction files.
fn steps(scale: &Scale, start: Option<u32>, points: &[&Point], times: &[i64]) -> String {
    let mut path = start.map_or(String::new(), |score| format!("M0 {:.2}", scale.y(score)));
    let mut is_drawing = start.is_some();
    for (point, &time) in points.iter().zip(times) {
        let x = scale.x(time);
        if is_drawing {
            path += &format!("H{x:.2}");
        }
        match point.score {
            Some(score) if is_drawing => path += &format!("V{:.2}", scale.y(score)),
            Some(score) => path += &format!("M{x:.2} {:.2}", scale.y(score)),
            None => {}
        }
        is_drawing = point.score.is_some();
    }
    if is_drawing {
        path += "H100";
    }
    path
}
