//! The answer of `can`, for a terminal and as JSON.

use super::Places;
use super::json::{SCHEMA_VERSION, project_path};
use super::text::{BOLD, DIM, RED, RESET, inert, table};
use crate::analysis::inquiry::{Inquiry, Reply};
use crate::model::Tree;
use crate::permission::{Because, Decision, Guard};
use crate::rules::prose::redact;
use crate::text::shorten;
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, Write};

const NAMES_SHOWN: usize = 3;
const QUOTED_CHARACTERS: usize = 50;
const ASSUMPTIONS: &str = "Assumes a trusted folder, each runtime's default mode for scripted use, and that the tree's \
                           plugins are installed.";

pub fn write(out: &mut dyn Write, inquiry: &Inquiry, tree: &Tree) -> io::Result<()> {
    writeln!(out, "{BOLD}Who can {}?{RESET}\n", inert(&inquiry.call.to_string()))?;
    if inquiry.replies.is_empty() {
        return writeln!(out, "No runtime has agents or settings here. Name one with `--runtime claude`.");
    }
    let mut places = Places::new(tree);
    let header = ["Decision", "Runtime", "Who", "Decided by"].map(|title| format!("{DIM}{title}{RESET}"));
    let mut rows = vec![header.to_vec()];
    for fold in folded(inquiry, &mut places) {
        let first = fold.replies[0];
        let runtime = match first.project {
            "" => first.runtime.id.to_owned(),
            project => format!("{} in {}", first.runtime.id, inert(project)),
        };
        let names: Vec<&str> =
            fold.replies.iter().map(|reply| reply.agent.as_deref().unwrap_or("main session")).collect();
        rows.push(vec![coloured(first.answer.decision), runtime, inert(&some_of(&names)), fold.reason(&mut places)]);
        let remarks = fold.remarks.iter().map(|remark| format!("{DIM}{}{RESET}", inert(remark)));
        rows.extend(remarks.map(|remark| vec![String::new(), String::new(), String::new(), remark]));
    }
    table(out, &rows)?;
    let own_settings = if tree.home.is_some() { "" } else { " Your own settings count only with `--home ~`." };
    writeln!(out, "\n{DIM}{ASSUMPTIONS}{own_settings}{RESET}")?;
    for runtime in crate::profile::runtimes() {
        let has_replied = inquiry.replies.iter().any(|reply| reply.runtime.id == runtime.id);
        if has_replied && !runtime.interactive.is_empty() {
            writeln!(out, "{DIM}{}{RESET}", runtime.interactive)?;
        }
    }
    Ok(())
}

/// Replies of one session that say the same.
struct Fold<'a> {
    replies: Vec<&'a Reply<'a>>,
    /// Guards, and what is reached by delegating.
    remarks: Vec<String>,
}

fn folded<'a>(inquiry: &'a Inquiry, places: &mut Places) -> Vec<Fold<'a>> {
    let mut folds: Vec<Fold> = Vec::new();
    let mut positions = rustc_hash::FxHashMap::default();
    for reply in &inquiry.replies {
        let remarks = remarks(reply, places);
        // Agents that each decide in their own file, for the same reason, say the same.
        let shared_line = if is_decided_in_own_file(reply) { None } else { reply.answer.because.place.as_ref() };
        let answer = (reply.answer.decision, reply.answer.because.why, shared_line);
        let position =
            *positions.entry((reply.runtime.id, reply.project, answer, remarks.clone())).or_insert(folds.len());
        if position == folds.len() {
            folds.push(Fold { replies: Vec::new(), remarks });
        }
        folds[position].replies.push(reply);
    }
    folds
}

fn is_decided_in_own_file(reply: &Reply) -> bool {
    let (Some(defined), Some(decided)) = (&reply.defined_at, &reply.answer.because.place) else { return false };
    defined.path == decided.path
}

fn remarks(reply: &Reply, places: &mut Places) -> Vec<String> {
    let guard = |guard: &Guard| format!("guarded by {} ({})", shorten(&guard.check, 60), places.label(&guard.place));
    let mut remarks: Vec<String> = reply.guards.iter().map(guard).collect();
    for delegates in reply.through.chunk_by(|a, b| a.1 == b.1) {
        let names: Vec<&str> = delegates.iter().map(|(name, _)| name.as_str()).collect();
        remarks.push(format!("{} through {}", name_of(delegates[0].1), some_of(&names)));
    }
    remarks
}

impl Fold<'_> {
    fn reason(&self, places: &mut Places) -> String {
        let Because { place, why } = &self.replies[0].answer.because;
        let Some(place) = place else { return (*why).to_owned() };
        let label = inert(&places.label(place));
        if self.replies.len() > 1 && is_decided_in_own_file(self.replies[0]) {
            return format!("{why}, each in its own file {DIM}({label}, …){RESET}");
        }
        let written = inert(places.text(place));
        format!("{label} {} {DIM}({why}){RESET}", shorten(&written, QUOTED_CHARACTERS))
    }
}

/// "a, b, c and 197 more".
fn some_of(names: &[&str]) -> String {
    let (shown, rest) = names.split_at(names.len().min(NAMES_SHOWN));
    match rest {
        [] => shown.join(", "),
        [last] => format!("{}, {last}", shown.join(", ")),
        _ => format!("{} and {} more", shown.join(", "), rest.len()),
    }
}

fn name_of(decision: Option<Decision>) -> &'static str {
    decision.map_or("unknown", Decision::name)
}

fn coloured(decision: Option<Decision>) -> String {
    let colour = match decision {
        Some(Decision::Allow) => RED,
        Some(Decision::Deny) => "\x1b[32m",
        Some(Decision::Ask) | None => "\x1b[33m",
    };
    format!("{colour}{}{RESET}", name_of(decision))
}

#[derive(Serialize)]
pub struct InquiryJson<'a> {
    schema_version: u32,
    call: String,
    answers: Vec<ReplyJson<'a>>,
}

#[derive(Serialize)]
struct ReplyJson<'a> {
    runtime: &'static str,
    project: &'a str,
    agent: Option<&'a str>,
    path: Option<&'a str>,
    decision: Option<Decision>,
    because: LineJson<'a>,
    guards: Vec<LineJson<'a>>,
    through: Vec<DelegateJson<'a>>,
}

#[derive(Serialize)]
struct LineJson<'a> {
    path: Option<&'a str>,
    line: Option<usize>,
    message: Cow<'a, str>,
}

#[derive(Serialize)]
struct DelegateJson<'a> {
    agent: &'a str,
    decision: Option<Decision>,
}

impl<'a> InquiryJson<'a> {
    pub fn new(inquiry: &'a Inquiry, tree: &'a Tree) -> Self {
        let mut places = Places::new(tree);
        Self {
            schema_version: SCHEMA_VERSION,
            call: redact(&inquiry.call.to_string()).into_owned(),
            answers: inquiry.replies.iter().map(|reply| ReplyJson::new(reply, &mut places)).collect(),
        }
    }
}

impl<'a> ReplyJson<'a> {
    fn new(reply: &'a Reply, places: &mut Places) -> Self {
        let mut line_of = |place: Option<&'a crate::permission::Place>, message: &'a str| LineJson {
            path: place.map(|place| &*place.path),
            line: place.and_then(|place| places.line(place)),
            message: redact(message),
        };
        let because = &reply.answer.because;
        Self {
            runtime: reply.runtime.id,
            project: project_path(reply.project),
            agent: reply.agent.as_deref(),
            path: reply.defined_at.as_ref().map(|place| &*place.path),
            decision: reply.answer.decision,
            because: line_of(because.place.as_ref(), because.why),
            guards: reply.guards.iter().map(|guard| line_of(Some(&guard.place), &guard.check)).collect(),
            through: reply
                .through
                .iter()
                .map(|(agent, decision)| DelegateJson { agent, decision: *decision })
                .collect(),
        }
    }
}
