//! One file's permissions with no session around it, for grading fixes and severities.

use super::Effective;
use crate::permission::{Change, Comparer, Direction};
use crate::profile::contrast::Contrast;
use crate::profile::memo::Memo;
use crate::profile::{Actor, Applied, Kind, Owner, Runtime, Scene};
use crate::syntax::frontmatter::Frontmatter;
use std::sync::{Arc, LazyLock};

/// The actors that one file makes, the main session first.
pub struct Alone {
    runtime: &'static Runtime,
    /// Only settings bear on the main session and on built-in agents.
    is_settings: bool,
    pub actors: Vec<Actor>,
}

impl Alone {
    pub fn new(effective: &Effective, path: &str, text: &str, meant: &Frontmatter) -> Self {
        let runtime = effective.profile.runtime;
        let is_settings = effective.profile.kind == Kind::Settings;
        let mut file = effective.applied(path, text, meant);
        // Some files, such as `hooks/hooks.json`, start things only in a plugin. Which plugin makes no difference.
        if is_settings && effective.settings.placement.in_plugin {
            file.owner = Owner::Plugin { name: "plugin", folder: "" };
        }
        Self { runtime, is_settings, actors: actors_of(vec![file], runtime) }
    }

    /// What `after` permits beyond this. An actor that only `after` has is held against the main session.
    pub fn widenings(&self, after: &Self) -> Vec<Change> {
        let contrast = Contrast::using(self.comparer(after), after.runtime, &self.actors, &after.actors);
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

    fn comparer(&self, after: &Self) -> Arc<Comparer> {
        let (main_before, main_after) = (&self.actors[0].permissions, &after.actors[0].permissions);
        if !self.is_settings && self.runtime.id == after.runtime.id {
            let usual = comparer_without_settings(after.runtime);
            if usual.covers(main_before) && usual.covers(main_after) {
                return usual;
            }
        }
        Arc::new(Comparer::for_small_edit(main_before, main_after))
    }

    /// A comparison puts the calls of each of these patterns to all of them.
    pub fn count_patterns(&self) -> usize {
        self.actors[0].permissions.steps.shared_patterns().len()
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

fn actors_of(files: Vec<Applied>, runtime: &'static Runtime) -> Vec<Actor> {
    Scene { project: "", files, sees_home: false, exists: &|_| None, text_of: &|_| None }.actors(runtime)
}

/// Making one is half the cost of grading a fix.
fn comparer_without_settings(runtime: &'static Runtime) -> Arc<Comparer> {
    static BY_RUNTIME: LazyLock<Memo<&str, Arc<Comparer>>> = LazyLock::new(Memo::default);
    BY_RUNTIME.get_or(runtime.id, || {
        let main = &actors_of(Vec::new(), runtime)[0].permissions;
        Arc::new(Comparer::new(main, main))
    })
}
