//! Changes to permissions in a form that only a later, unobserved version of a runtime reads.

use super::cause::{Blame, Versions, first_difference};
use super::matchups::is_exhibit;
use super::sides::Sides;
use crate::model::{File, Tree, project_of};
use crate::permission::change::UNKNOWN;
use crate::permission::{Change, Direction, Matter, State};
use crate::profile::Kind;
use crate::rules::change::{Affected, PlanEntry};
use crate::syntax::node::Entry;
use std::sync::Arc;

pub fn entries<'a>(versions: Versions<'a>, trees: Sides<&Tree>, blame: &Blame<'a>) -> Vec<PlanEntry> {
    let widening = in_the_file(versions, trees).or_else(|| of_an_agent_that_stays(versions.before?, trees));
    let Some(Widening { affected, keys }) = widening else { return Vec::new() };
    let line = first_difference(versions);
    let entry = |key: String| {
        let change =
            Change::new(key, State::nowhere(UNKNOWN), State::nowhere(UNKNOWN), Direction::Wider, Matter::Level);
        Some(PlanEntry::new(blame.at(versions, line)?, affected.clone(), change))
    };
    keys.into_iter().filter_map(entry).collect()
}

struct Widening {
    affected: Affected,
    keys: Vec<String>,
}

impl Widening {
    /// `file` is one of the two versions, and lies in `tree`.
    fn between(versions: Sides<Option<&Arc<File>>>, file: &File, tree: &Tree) -> Option<Self> {
        let keys = (file.profile().widened_for_later_version)(written(versions.before), written(versions.after));
        if keys.is_empty() || is_exhibit(file) {
            return None;
        }
        Some(Self { affected: Affected::by_file(file, tree), keys })
    }
}

fn in_the_file(versions: Versions, trees: Sides<&Tree>) -> Option<Widening> {
    match (versions.after, versions.before) {
        (Some(file), Some(before)) if is_broken(file) && !is_broken(before) => {
            Widening::between(Sides { after: None, ..versions }, file, trees.after)
                .or_else(|| Widening::between(versions, file, trees.after))
        }
        (Some(file), _) => Widening::between(versions, file, trees.after),
        // Deleted settings take their rules along, and leave the agents.
        (None, Some(file)) if file.kind() == Kind::Settings => Widening::between(versions, file, trees.before),
        _ => None,
    }
}

/// An agent outlives its file if the runtime, the settings or another file define it too.
fn of_an_agent_that_stays(file: &Arc<File>, trees: Sides<&Tree>) -> Option<Widening> {
    let name = agent_of(file)?;
    let is_read_with_it = |other: &&Arc<File>| {
        other.profile().runtime.id == file.profile().runtime.id && project_of(other) == project_of(file)
    };
    let namesakes: Vec<&Arc<File>> = trees.after.named(Kind::Agent, name).filter(is_read_with_it).collect();
    let heir = namesakes.iter().copied().find(|other| agent_of(other) == Some(name));
    let is_in_settings = namesakes.iter().any(|other| other.kind() == Kind::Settings);
    if heir.is_none() && !is_in_settings && !file.profile().amends.contains(&name) {
        return None;
    }
    Widening::between(Sides { before: Some(file), after: heir }, file, trees.before)
}

/// `None` in a group, whose name becomes part of the agent's unless the file gives one.
fn agent_of(file: &File) -> Option<&str> {
    let is_qualified = file.is_in_a_group() && file.head.meant.entry("name").is_none();
    file.name().filter(|_| file.kind() == Kind::Agent && !is_qualified)
}

/// Whether its keys may not apply as they were meant.
fn is_broken(file: &File) -> bool {
    file.effective().broken_at.is_some()
}

fn written(file: Option<&Arc<File>>) -> &[Entry] {
    file.map_or(&[], |file| &file.head.meant.entries)
}
