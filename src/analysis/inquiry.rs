//! "Who can do this?": one call, put to the main session and every agent of some sessions.

use crate::model::{Answers, Session};
use crate::permission::{Answer, Call, Decision, Guard, Place};
use crate::profile::{ActorKind, Runtime};
use std::cmp::Reverse;

/// Among thousands of agents that can all start each other, listing every way would be quadratic.
const MAX_DELEGATES: usize = 20;

pub struct Inquiry<'a> {
    pub call: Call,
    /// Widest first.
    pub replies: Vec<Reply<'a>>,
}

pub struct Reply<'a> {
    pub runtime: &'static Runtime,
    pub project: &'a str,
    /// `None` for the main session.
    pub agent: Option<String>,
    pub defined_at: Option<Place>,
    pub answer: Answer,
    /// The hooks that see the call.
    pub guards: Vec<Guard>,
    /// The widest of the agents that it can start and that get a wider answer.
    pub through: Vec<(String, Option<Decision>)>,
}

impl<'a> Inquiry<'a> {
    /// `only` is an agent's name, or `main`.
    pub fn new(call: Call, sessions: &[Session<'a>], only: Option<&str>) -> Self {
        let mut replies: Vec<Reply> = sessions.iter().flat_map(|session| replies(session, &call, only)).collect();
        replies.sort_by_key(|reply| Reverse(reply.answer.breadth()));
        Self { call, replies }
    }
}

fn replies<'a>(session: &Session<'a>, call: &Call, only: Option<&str>) -> Vec<Reply<'a>> {
    let roster = session.roster();
    let answers = Answers::new(&roster, call);
    let shared_guards: Vec<&Guard> = roster.main().permissions.guards.iter().filter(|guard| guard.sees(call)).collect();
    let mut replies = Vec::new();
    for (actor, answer) in &answers.0 {
        if only.is_some_and(|name| name != actor.label()) {
            continue;
        }
        let mut guards: Vec<Guard> = shared_guards.iter().copied().cloned().collect();
        let mut agent = None;
        if actor.kind != ActorKind::Main {
            guards.extend(actor.permissions.guards.iter().filter(|guard| guard.sees(call)).cloned());
            agent = Some(actor.name.clone());
        }
        let through = answers.through(actor, answer).take(MAX_DELEGATES);
        replies.push(Reply {
            runtime: session.runtime,
            project: session.project,
            agent,
            defined_at: actor.place.clone(),
            answer: answer.clone(),
            guards,
            through: through.map(|delegate| (delegate.agent.name.clone(), delegate.answer.decision)).collect(),
        });
    }
    replies
}
