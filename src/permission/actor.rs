//! The permissions of one actor: a main session, an agent or a skill.

use super::{Answer, Call, Guard, Launch, Level};
use std::sync::Arc;

/// One runtime's way of deciding, with the rules of one actor.
pub trait Steps: Send + Sync {
    /// The runtime's own steps, in its own order.
    fn decide(&self, call: &Call) -> Answer;

    /// The calls that the session's settings tell apart, as patterns in which `*` is any text. Every actor of a session
    /// shares them. `compare` draws its candidates from them, so a rule that is left out can change unseen.
    fn shared_patterns(&self) -> Vec<Call>;

    /// The same for the actor's own rules and tool lists.
    fn own_patterns(&self) -> Vec<Call>;
}

/// The launches, guards and levels of a session's settings belong to its main actor alone.
#[derive(Clone)]
pub struct Permissions {
    pub steps: Arc<dyn Steps>,
    pub launches: Vec<Launch>,
    pub guards: Vec<Guard>,
    pub levels: Vec<Level>,
    /// The levels that follow from the breadth that a profile declares for its keys.
    pub key_levels: Vec<Level>,
    /// What a rule does in each mode. These count only for a rule that both sides of a change have.
    pub mode_levels: Vec<Level>,
}

impl Permissions {
    pub fn new(steps: impl Steps + 'static) -> Self {
        Self {
            steps: Arc::new(steps),
            launches: Vec::new(),
            guards: Vec::new(),
            levels: Vec::new(),
            key_levels: Vec::new(),
            mode_levels: Vec::new(),
        }
    }

    pub fn decide(&self, call: &Call) -> Answer {
        self.steps.decide(call)
    }
}
