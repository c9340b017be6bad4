//! The answers to `agentmd/can` and `agentmd/instructions`, which the editors' commands are built on.

use super::open::{locate, uri_of};
use crate::analysis::inquiry::{Inquiry, Reply};
use crate::ide::lenses::describe_sending;
use crate::lsp::root::Root;
use crate::lsp::state::State;
use crate::lsp::uri;
use crate::permission::{Call, Decision};
use crate::rules::prose::redact;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use tower_lsp::lsp_types::{Location, Url};

#[derive(Deserialize)]
pub struct CanParams {
    /// As `agentmd can` takes it.
    call: String,
}

#[derive(Serialize)]
pub struct Can {
    /// As it was understood.
    call: String,
    indexing: bool,
    /// Widest first.
    answers: Vec<ActorRow>,
}

#[derive(Serialize)]
struct ActorRow {
    runtime: &'static str,
    project: String,
    /// `None` for the main session.
    agent: Option<String>,
    decision: Option<Decision>,
    why: &'static str,
    /// The deciding line as `path:line`. `None` for a default.
    place: Option<String>,
    /// That line, or else the agent's definition.
    location: Option<Location>,
    guards: usize,
    /// The agents that it can start and that get a wider answer.
    through: Vec<String>,
    #[serde(skip)]
    breadth: u8,
}

pub fn can(state: &State, params: &CanParams) -> Can {
    let call = Call::parse(&params.call);
    let mut answers = Vec::new();
    for root in state.listed_roots() {
        let mut sessions = root.view().tree.sessions();
        sessions.retain(|session| !state.is_in_inner_folder(root, session.project));
        let inquiry = Inquiry::new(call.clone(), &sessions, None);
        answers.extend(inquiry.replies.into_iter().map(|reply| ActorRow::of(root, reply)));
    }
    answers.sort_by_key(|answer| Reverse(answer.breadth));
    let indexing = state.listed_roots().any(|root| !root.is_indexed);
    Can { call: redact(&call.to_string()).into_owned(), indexing, answers }
}

impl ActorRow {
    fn of(root: &Root, reply: Reply) -> Self {
        let deciding = reply.answer.because.place.as_ref();
        let location = deciding.or(reply.defined_at.as_ref()).map(|place| locate(root, &place.path, place.span));
        let place =
            deciding.zip(location.as_ref()).map(|(place, at)| format!("{}:{}", place.path, at.range.start.line + 1));
        Self {
            runtime: reply.runtime.name,
            project: reply.project.to_owned(),
            agent: reply.agent.map(|name| redact(&name).into_owned()),
            decision: reply.answer.decision,
            why: reply.answer.because.why,
            place,
            location,
            guards: reply.guards.len(),
            through: reply.through.iter().map(|(name, _)| redact(name).into_owned()).collect(),
            breadth: reply.answer.breadth(),
        }
    }
}

#[derive(Default, Serialize)]
pub struct Instructions {
    indexing: bool,
    /// By runtime, in the order in which that sends them.
    files: Vec<Instruction>,
}

#[derive(Serialize)]
struct Instruction {
    runtime: &'static str,
    uri: Url,
    path: String,
    /// When it loads and how large it is, in words.
    summary: String,
}

/// The instructions that apply to any file of the workspace.
pub fn instructions(state: &State, file: &Url) -> Instructions {
    let (Some(root), Some(full)) = (state.root_of(file), uri::path_of(file)) else { return Instructions::default() };
    let mut files = Vec::new();
    for loaded in root.view().tree.instructions_for(root.relative(&full).unwrap_or_default()) {
        for sent in &loaded.sent {
            let (uri, path) = (uri_of(root, &sent.real), sent.path.clone());
            files.push(Instruction { runtime: loaded.runtime.name, uri, path, summary: describe_sending(sent) });
        }
    }
    Instructions { indexing: root.is_swept() && !root.is_indexed, files }
}
