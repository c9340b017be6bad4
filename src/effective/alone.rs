//! One file's permissions with no session around it, for grading fixes and severities.

use super::Effective;
use crate::permission::{Change, Direction};
use crate::profile::contrast::Contrast;
use crate::profile::{Actor, Kind, Runtime, Scene};
use crate::syntax::frontmatter::Frontmatter;

/// The actors that one file makes, the main session first.
pub struct Alone {
    runtime: &'static Runtime,
    /// Only settings bear on the main session and on built-in agents.
    is_settings: bool,
    pub actors: Vec<Actor>,
}

impl Alone {
    pub fn new(effective: &Effective, path: &str, text: &str, meant: &Frontmatter) -> Self {
        let files = vec![effective.applied(path, text, meant)];
        let scene = Scene { project: "", files, sees_home: false, exists: &|_| None, text_of: &|_| None };
        let runtime = effective.profile.runtime;
        Self { runtime, is_settings: effective.profile.kind == Kind::Settings, actors: scene.actors(runtime) }
    }

    /// What `after` permits beyond this. An actor that only `after` has is held against the main session.
    pub fn widenings(&self, after: &Self) -> Vec<Change> {
        let contrast = Contrast::new(after.runtime, &self.actors, &after.actors);
        let mut changes = Vec::new();
        for actor in after.actors.iter().filter(|actor| after.is_settings || actor.place.is_some()) {
            match self.counterpart(actor) {
                Some(earlier) => changes.extend(contrast.changes(earlier, actor)),
                None => changes.extend(contrast.beyond_main(actor, after.runtime)),
            }
        }
        changes.retain(|change| change.direction == Direction::Wider);
        changes
    }

    /// The actor of the same name or, since a fix may mend a name, the only one of its kind that the file defines.
    fn counterpart(&self, actor: &Actor) -> Option<&Actor> {
        let mut defined = self.actors.iter().filter(|other| other.kind == actor.kind && other.place.is_some());
        match (defined.next(), defined.next()) {
            (Some(only), None) if !self.is_settings => Some(only),
            _ => self.actors.iter().find(|other| other.identity() == actor.identity()),
        }
    }
}
