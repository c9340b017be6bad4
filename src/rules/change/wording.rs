//! A plan's entry in words. Text from the tree stands in backticks.

use super::entry::{Affected, Line, PlanEntry};
use super::quoted;
use crate::model::File;
use crate::permission::change::{NONE, UNKNOWN};
use crate::permission::{Call, Change, Direction, LaunchKind, Matter};
use crate::profile::contrast::EVERY_TOOL;
use crate::profile::{ActorKind, Origin};
use crate::rules::prose::redact;
use crate::syntax::trail::trail_to;
use crate::text::{Span, code_list, count};

/// The state of a script or a plugin whose text differs.
pub const CHANGED: &str = "changed";
const LISTED_CHANGES: usize = 3;
const LISTED_AGENTS: usize = 3;

/// "Claude Code's main session and 4 agents".
pub fn who(entry: &PlanEntry) -> String {
    let first = &entry.affected[0];
    let is_with_first = |other: &&Affected| other.runtime.id == first.runtime.id;
    let of_kind = |kind: ActorKind| -> Vec<String> {
        let actors = entry.affected.iter().filter(is_with_first).filter(|actor| actor.kind == kind);
        actors.map(|actor| redact(&actor.name).into_owned()).collect()
    };
    let mut parts = Vec::new();
    if first.kind == ActorKind::Main {
        parts.push("the main session".to_owned());
    }
    for (kind, noun) in [(ActorKind::Agent, "agent"), (ActorKind::Skill, "skill")] {
        let names = of_kind(kind);
        // Skills run in the main session, so they go without saying.
        if names.is_empty() || (kind == ActorKind::Skill && first.kind == ActorKind::Main) {
            continue;
        }
        parts.push(match names.len() {
            1 if entry.is_against_main => format!("the new {noun} {}", code_list(names, "and")),
            1 => format!("the {noun} {}", code_list(names, "and")),
            2..=LISTED_AGENTS if first.kind != ActorKind::Main => format!("the {noun}s {}", code_list(names, "and")),
            many => count(many, noun),
        });
    }
    let mut runtimes: Vec<&str> = entry.affected.iter().map(|actor| actor.runtime.name).collect();
    runtimes.dedup();
    let mut who = parts.join(" and ");
    if first.runtime.is_product {
        who += &format!(" of {}", runtimes.join(" and "));
    }
    if !first.project.is_empty() {
        who += &format!(" in {}", quoted(&first.project));
    }
    who
}

/// What was possible before and is now, a clause for each change. Tools gained or lost make one.
pub fn effects(entry: &PlanEntry) -> Vec<String> {
    let (tools, mut others): (Vec<&Change>, Vec<&Change>) =
        entry.changes.iter().partition(|change| !change.tools.is_empty());
    others.sort_by_key(|change| change.call().and_then(kind_stood_for).is_none());
    let mut clauses = Vec::new();
    if let Some(first) = tools.first() {
        let names = code_list(tools.iter().flat_map(|change| &change.tools).map(|tool| redact(tool)), "and");
        let gist = match (entry.direction, first.subject == EVERY_TOOL) {
            (Direction::Wider, true) => format!("now holds every tool, among them {names}"),
            (Direction::Wider, false) => format!("gains {names}"),
            _ => format!("loses {names}"),
        };
        clauses.push(gist);
        if entry.direction == Direction::Wider && !matches!(first.call(), Some(Call::Tool(_)) | None) {
            clauses.push(effect(first, entry));
        }
    }
    clauses.extend(others.iter().take(LISTED_CHANGES).map(|change| effect(change, entry)));
    if others.len() > LISTED_CHANGES {
        clauses.push(format!("and {} more", others.len() - LISTED_CHANGES));
    }
    clauses
}

fn effect(change: &Change, entry: &PlanEntry) -> String {
    let (subject, before, after) = (&change.subject, &change.before.shown, &change.after.shown);
    match &change.matter {
        Matter::Call(call) if entry.is_against_main => {
            format!("{} {}, while in the main session it {}", shown(call), present(after), present(before))
        }
        Matter::Call(call) => format!("{} {}, and {}", shown(call), past(before), now(after)),
        Matter::Launch(LaunchKind::Script) => {
            let (runner, path) = subject.trim_start_matches("script of ").split_once(" in ").unwrap_or_default();
            format!("{runner} in {} runs this script unasked, and it was {after}", quoted(path))
        }
        Matter::Launch(kind) => {
            let name = subject[kind.noun().len()..].trim_start();
            let launch = if name.is_empty() {
                format!("a {}", kind.noun())
            } else {
                format!("the {} {}", kind.noun(), quoted(name))
            };
            match (before.as_str(), after.as_str()) {
                (NONE, runs) if runs.is_empty() || runs == name => format!("{launch} now starts by itself"),
                (NONE, runs) => format!("{launch} now starts by itself: {}", quoted(runs)),
                (_, NONE) => format!("{launch} no longer starts"),
                (_, CHANGED) => format!("{launch} starts by itself, and its code was changed"),
                (ran, runs) if runs.starts_with(ran) && runs.ends_with("differently") => {
                    format!("{launch} has another environment, other headers or other options")
                }
                (ran, runs) => format!("{launch} ran {}, and now runs {}", quoted(ran), quoted(runs)),
            }
        }
        Matter::Guard if before == NONE => format!("a new {subject} checks calls: {}", quoted(after)),
        Matter::Guard if after == NONE => format!("the {subject} is gone: {}", quoted(before)),
        Matter::Guard => format!("the {subject} is weaker: {}", quoted(after)),
        Matter::Entry if before == NONE => format!("{} gains {}", quoted(subject), quoted(after)),
        Matter::Entry => format!("{} loses {}", quoted(subject), quoted(before)),
        Matter::Level if before == UNKNOWN && after == UNKNOWN => {
            format!("{} changed in a form that only a later version reads, to an unknown effect", quoted(subject))
        }
        Matter::Level if before == NONE => format!("{} is now set: {}", quoted(subject), quoted(after)),
        Matter::Level if after == NONE => format!("{} is no longer set: it was {}", quoted(subject), quoted(before)),
        Matter::Level => format!("{} was {}, and is now {}", quoted(subject), quoted(before), quoted(after)),
        Matter::Presence => quoted(if change.direction == Direction::Added { after } else { before }),
    }
}

/// A command is shown as one would type it. A call that stands for its whole kind says so.
fn shown(call: &Call) -> String {
    let example = if let Call::Shell(command) = call { quoted(command) } else { quoted(&call.to_string()) };
    match kind_stood_for(call) {
        Some(kind) => format!("{kind} ({example})"),
        None => example,
    }
}

fn kind_stood_for(call: &Call) -> Option<&'static str> {
    match (call, call.input().as_ref()) {
        (Call::Shell(_), "./xyz") => Some("an ordinary command"),
        (Call::Edit(_) | Call::Write(_), "xyz" | "xyz.txt") => Some("changing a file"),
        (Call::Read(_), "xyz" | "xyz.txt") => Some("reading a file"),
        (Call::Fetch(_), "https://example.com/") => Some("fetching a page"),
        (Call::Mcp { .. }, "xyz__xyz") => Some("calling an MCP tool"),
        _ => None,
    }
}

fn past(decision: &str) -> &'static str {
    match decision {
        "deny" => "was refused",
        "ask" => "needed approval",
        "allow" => "ran unasked",
        _ => "was left to the runtime",
    }
}

fn present(decision: &str) -> &'static str {
    match decision {
        "deny" => "is refused",
        "ask" => "needs approval",
        "allow" => "runs unasked",
        _ => "is left to the runtime",
    }
}

fn now(decision: &str) -> String {
    match present(decision).strip_prefix("is ") {
        Some(rest) => format!("is now {rest}"),
        None => format!("now {}", present(decision)),
    }
}

/// The other file that it was compared with, as "was `path`".
pub fn origin(entry: &PlanEntry) -> Option<String> {
    let verb = if entry.is_stand_in { "stands in for" } else { "was" };
    Some(format!("{verb} {}", quoted(entry.former_path()?)))
}

/// The responsible text, and why it does not do what it says.
pub fn cause(entry: &PlanEntry) -> Option<String> {
    let file = &entry.cause.file;
    let span = match entry.cause.line {
        Line::Written(span) => span,
        Line::Deleted(span) => return Some(deletion(entry.cause.before.as_ref()?, span)),
        Line::Whole => return None,
    };
    let effective = file.effective();
    let setting = effective.settings.all().find(|setting| setting.span == Some(span));
    let remark = match setting.map(|setting| setting.origin) {
        _ if effective.broken_at == Some(span) => " (a parse fault)".to_owned(),
        _ if file.head.is_claimed && effective.loads == Some(false) => " (the file no longer loads)".to_owned(),
        Some(Origin::Written) | None => String::new(),
        Some(origin) => format!(" ({})", origin.describe()),
    };
    Some(excerpt(file, span) + &remark)
}

fn deletion(before: &File, span: Span) -> String {
    let trail = trail_to(&before.head.meant.entries, span);
    match trail.iter().rfind(|holder| holder.key_span.end <= span.start) {
        Some(holder) => format!("{} is gone from {}", excerpt(before, span), quoted(&holder.key)),
        None => format!("{} is gone", excerpt(before, span)),
    }
}

/// A text of several lines is shown on one. A settings file's credentials are masked first.
fn excerpt(file: &File, span: Span) -> String {
    let masked = crate::rules::settings::literal_secret::redact_file(file, &file.text);
    // The span of a key leaves out the quote before it.
    let is_cut = span.of(&file.text).matches('"').count() % 2 == 1 && file.text[..span.start].ends_with('"');
    let masked = masked.get(span.start - usize::from(is_cut)..span.end).unwrap_or_default();
    quoted(&masked.split_whitespace().collect::<Vec<_>>().join(" "))
}
