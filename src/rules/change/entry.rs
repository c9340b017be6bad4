//! What one cause does to permissions: one entry of the gate's plan.

use crate::model::{File, Session, Tree};
use crate::permission::{Call, Change, Direction, Matter};
use crate::profile::{Actor, ActorKind, Kind, Runtime};
use crate::text::Span;
use serde::Serialize;
use std::sync::Arc;

pub struct PlanEntry {
    pub cause: Cause,
    pub direction: Direction,
    pub risk: Risk,
    /// Never empty. The changes are those of the first.
    pub affected: Vec<Affected>,
    pub changes: Vec<Change>,
    /// Whether `cause.before` is another file, whose name this one takes.
    pub is_stand_in: bool,
    /// Whether the actor is new, so that "before" is what the main session may do.
    pub is_against_main: bool,
    /// Whether `--allow-widening` covers the file.
    pub is_allowed: bool,
}

pub struct Cause {
    /// The head's file, or the base's if it is gone.
    pub file: Arc<File>,
    pub before: Option<Arc<File>>,
    pub line: Line,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Line {
    /// Something in the head's text.
    Written(Span),
    /// Something in the base's text that is gone.
    Deleted(Span),
    /// No one line.
    Whole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    /// A widening that fails the gate.
    High,
    /// It is only listed.
    Low,
}

#[derive(Clone)]
pub struct Affected {
    pub runtime: &'static Runtime,
    pub project: String,
    pub kind: ActorKind,
    pub name: String,
}

impl Affected {
    pub fn new(session: &Session, actor: &Actor) -> Self {
        Self {
            runtime: session.runtime,
            project: session.project.to_owned(),
            kind: actor.kind,
            name: actor.name.clone(),
        }
    }

    /// The agent or skill that a file defines, or else the main session.
    pub fn by_file(file: &File, tree: &Tree) -> Self {
        let session = Session::of(file, tree);
        let kind = match file.kind() {
            Kind::Agent => ActorKind::Agent,
            Kind::Skill | Kind::Command => ActorKind::Skill,
            _ => ActorKind::Main,
        };
        let name = file.name().unwrap_or_default().to_owned();
        Self { runtime: session.runtime, project: session.project.to_owned(), kind, name }
    }

    /// `None` for the main session.
    pub fn agent(&self) -> Option<&str> {
        if self.kind == ActorKind::Main { None } else { Some(&self.name) }
    }

    fn is(&self, other: &Self) -> bool {
        (self.runtime.id, &self.project, self.kind, &self.name)
            == (other.runtime.id, &other.project, other.kind, &other.name)
    }
}

impl PlanEntry {
    pub fn new(cause: Cause, affected: Affected, change: Change) -> Self {
        let direction = change.direction;
        Self {
            cause,
            direction,
            risk: if direction == Direction::Wider { Risk::High } else { Risk::Low },
            affected: vec![affected],
            changes: vec![change],
            is_stand_in: false,
            is_against_main: false,
            is_allowed: false,
        }
    }

    /// Takes in another entry with the same cause. The changes of one actor arrive together.
    pub fn absorb(&mut self, mut other: Self) {
        let actor = other.affected.remove(0);
        if actor.is(&self.affected[0]) {
            let is_told = |change: &Change| self.changes.iter().any(|told| says_the_same(told, change));
            other.changes.retain(|change| !is_told(change));
            self.changes.append(&mut other.changes);
        } else if self.affected.last().is_none_or(|last| !last.is(&actor)) {
            self.affected.push(actor);
        }
    }

    /// The base's path, if it is another.
    pub fn former_path(&self) -> Option<&str> {
        let before = self.cause.before.as_ref()?;
        if before.path == self.cause.file.path { None } else { Some(&before.path) }
    }

    /// Lower comes first: what fails, and within that what runs unasked, and commands before other calls.
    pub fn rank(&self) -> impl Ord + use<> {
        let danger = |change: &Change| match (&change.matter, change.after.shown.as_str()) {
            (Matter::Call(Call::Shell(_)), "allow") => 0,
            (Matter::Launch(_) | Matter::Guard, _) => 1,
            (Matter::Call(_), "allow") => 2,
            (Matter::Call(Call::Shell(_)), _) => 3,
            _ => 4,
        };
        // Of two rules, the one with fewer fixed words lets more through.
        let fixed_words = |change: &Change| match &change.matter {
            Matter::Call(_) if change.subject.contains('*') => change.subject.split_whitespace().count(),
            Matter::Call(_) if change.subject.contains('(') => usize::MAX,
            _ => 0,
        };
        let riskiest =
            self.changes.iter().map(|change| (danger(change), change.before.shown != "deny", fixed_words(change)));
        (self.risk, self.direction, riskiest.min())
    }
}

/// Several calls may stand for one subject, while each entry of a list is a change of its own.
fn says_the_same(one: &Change, other: &Change) -> bool {
    let is_same_entry = (&one.before.shown, &one.after.shown) == (&other.before.shown, &other.after.shown);
    one.subject == other.subject && (one.matter != Matter::Entry || is_same_entry)
}
