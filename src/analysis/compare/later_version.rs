//! Changes to permissions in a form that only a later, unobserved version of a runtime reads.

use super::cause::{Blame, Versions, first_difference};
use super::matchups::is_exhibit;
use super::sides::Sides;
use crate::model::{File, Tree};
use crate::permission::change::UNKNOWN;
use crate::permission::{Change, Direction, Matter, State};
use crate::profile::Kind;
use crate::rules::change::{Affected, PlanEntry};
use crate::syntax::node::Entry;
use std::sync::Arc;

pub fn entries<'a>(versions: Versions<'a>, trees: Sides<&Tree>, blame: &Blame<'a>) -> Vec<PlanEntry> {
    let (file, tree) = match (versions.after, versions.before) {
        (Some(file), _) => (file, trees.after),
        // Such files take their rules along, and leave the agents.
        (None, Some(file)) if file.kind() == Kind::Settings || amended_by(file).is_some() => (file, trees.before),
        _ => return Vec::new(),
    };
    let widened = file.profile().widened_for_later_version;
    let mut keys = widened(written(versions.before), written(versions.after));
    if keys.is_empty() && frees_a_built_in_agent(versions) {
        keys = widened(written(versions.before), &[]);
    }
    if keys.is_empty() || is_exhibit(file) {
        return Vec::new();
    }
    let affected = Affected::by_file(file, tree);
    let line = first_difference(versions);
    let entry = |key: String| {
        let change =
            Change::new(key, State::nowhere(UNKNOWN), State::nowhere(UNKNOWN), Direction::Wider, Matter::Level);
        Some(PlanEntry::new(blame.at(versions, line)?, affected.clone(), change))
    };
    keys.into_iter().filter_map(entry).collect()
}

/// The runtime's own agent that the file's keys apply to.
fn amended_by(file: &File) -> Option<&str> {
    file.name().filter(|name| file.profile().amends.contains(name))
}

fn frees_a_built_in_agent(versions: Versions) -> bool {
    let Some(amended) = versions.before.and_then(|file| amended_by(file)) else { return false };
    versions.after.and_then(|file| amended_by(file)) != Some(amended)
}

fn written(file: Option<&Arc<File>>) -> &[Entry] {
    file.map_or(&[], |file| &file.head.meant.entries)
}
