//! How the permissions of each agent, skill and command changed.

use super::pairing::{Family, Names, Pair, Pairing};
use crate::analysis::{parallel, summary};
use crate::effective::{Cause, Change, Direction, Effective, changes};
use crate::model::{File, Tree};
use crate::profile::{Kind, Origin, Refers, SurpriseKind};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The changes of one file against one earlier file.
pub struct FileChanges<'a> {
    pub before: Option<&'a Arc<File>>,
    /// The head's file, or the base's if it is gone.
    pub file: &'a Arc<File>,
    /// Whether `before` is another file whose name this one takes.
    pub is_shadowing: bool,
    /// Whether `--allow-widening` covers the file.
    pub is_allowed: bool,
    /// By direction, widenings first, and then by cause. Never empty.
    pub changes: Vec<Change>,
}

impl FileChanges<'_> {
    pub fn by_cause(&self) -> impl Iterator<Item = &[Change]> {
        self.changes.chunk_by(|a, b| (a.direction, a.cause) == (b.direction, b.cause))
    }

    /// The base's path, if it is another.
    pub fn former_path(&self) -> Option<&str> {
        self.before.map(|before| before.path.as_str()).filter(|path| *path != self.file.path)
    }
}

/// Files with a widening come first.
pub fn compare<'a>(pairing: &Pairing<'a>, trees: [&'a Tree; 2]) -> Vec<FileChanges<'a>> {
    let of = |before, file, is_shadowing, mut changes: Vec<Change>| {
        changes.sort_by_key(|change| (change.direction, change.cause));
        (!changes.is_empty()).then_some(FileChanges { before, file, is_shadowing, is_allowed: false, changes })
    };
    let paired = parallel::map(&pairing.pairs, |&pair| of(Some(pair.0), pair.1, false, between(pair, trees)));
    let removed = pairing.removed.iter().map(|file| of(None, *file, false, Vec::from_iter(presence(file, false))));
    let added = pairing.added.iter().map(|file| of(None, *file, false, Vec::from_iter(presence(file, true))));

    let shadowing = stand_ins(pairing, trees).into_iter().map(|(before, file)| {
        let mut changes = between((before, file), trees);
        changes.retain(|change| change.direction == Direction::Wider);
        of(Some(before), file, true, changes)
    });
    let mut all: Vec<FileChanges> = paired.into_iter().chain(removed).chain(added).chain(shadowing).flatten().collect();
    all.sort_by_key(|one| (one.changes[0].direction, &one.file.path));
    all
}

/// Each file that now answers to a name, with the other file that did: a newcomer takes the name, or its holder
/// gives it up and uncovers one that it overrode.
fn stand_ins<'a>(pairing: &Pairing<'a>, trees: [&'a Tree; 2]) -> Vec<Pair<'a>> {
    let standing = |file: &'a File| (&file.path, file.name(), file.effective().loads);
    let unsettled: Vec<Pair> =
        pairing.pairs.iter().copied().filter(|(old, new)| standing(old) != standing(new)).collect();
    let [base, head] = trees.map(Names::new);
    let newcomers = unsettled.iter().map(|pair| pair.1).chain(pairing.added.iter().copied());
    let taken = newcomers.filter_map(|file| Some((base.answering_for(file)?, file)));
    // Between rivals in one folder, it was never known which one answered.
    let holders = unsettled.iter().map(|pair| pair.0).filter(|file| trees[0].rivals(file).next().is_none());
    let given_up = holders.filter_map(|file| Some((file, head.answering_for(file)?)));
    let mut seen: FxHashSet<_> = pairing.pairs.iter().map(|(old, new)| (&old.path, &new.path)).collect();
    taken.chain(given_up).filter(|(old, new)| seen.insert((&old.path, &new.path))).collect()
}

/// A file that starts or stops loading, with what it can do.
fn presence(file: &File, is_added: bool) -> Option<Change> {
    let effective = file.effective();
    if Family::of(file) == Family::Text || effective.loads == Some(false) {
        return None;
    }
    let tools = effective.grants.tools.as_ref().map_or(String::new(), |tools| format!(" · {}", tools.describe()));
    let can = (summary::headline(effective) + &tools).replace('`', "");
    // Where permissions are ordered rules, the built-in's own still hold unless the file has one for editing.
    let undoes_limit = effective.grants.can(|can| can.write)
        && (effective.grants.rules.is_empty()
            || effective.grants.decide("edit", "*").is_some_and(|rule| rule.span.is_some()));
    if is_added && undoes_limit && file.name().is_some_and(|name| file.profile().read_only_built_ins.contains(&name)) {
        let states = ["the built-in agent of this name, which cannot edit files", &can];
        return Some(Change::new(file.kind().noun(), states, Direction::Wider, Cause::Written(file.name_span())));
    }
    let (states, direction) =
        if is_added { (["none", &can], Direction::Added) } else { ([&can, "none"], Direction::Removed) };
    Some(Change::new(file.kind().noun(), states, direction, Cause::Whole))
}

fn between((before, after): Pair, trees: [&Tree; 2]) -> Vec<Change> {
    let (old, new) = (before.effective(), after.effective());
    let is_same_family = Family::of(before) == Family::of(after);
    let mut found = match (old.loads, new.loads) {
        (was, is) if was == is && before.text == after.text && before.claim == after.claim => Vec::new(),
        (Some(true), Some(true)) if is_same_family => changes(old, new),
        (Some(true), None) if is_same_family && (sets_permissions(old) || sets_permissions(new)) => {
            let cause = new.broken_at.map_or(Cause::Whole, Cause::Written);
            vec![Change::new("permissions", ["known", "unknown"], Direction::Wider, cause)]
        }
        (Some(true) | None, None) if is_same_family => Vec::new(),
        (None, Some(true)) => Vec::from_iter(presence(after, true)),
        _ => presence(before, false).into_iter().chain(presence(after, true)).collect(),
    };
    found.extend(agent_change((before, after), trees));
    for new in after.head.readers.iter().filter(|reader| trees[1].lists(reader.profile.runtime)) {
        let old = before.head.readers.iter().find(|old| old.profile == new.profile);
        let old = old.filter(|old| old.loads == Some(true) && new.loads == Some(true));
        found.extend(old.into_iter().flat_map(|old| changes(old, new)).map(|change| Change {
            subject: format!("{} in {}", change.subject, new.profile.runtime.name),
            tools: change.tools.iter().map(|tool| format!("{tool} in {}", new.profile.runtime.name)).collect(),
            ..change
        }));
    }
    found
}

fn sets_permissions(effective: &Effective) -> bool {
    summary::permission_settings(effective).any(|setting| setting.origin == Origin::Written)
}

/// A skill or command that ran as one of the project's agents, and now runs as a wider one or as none.
fn agent_change((before, after): Pair, [base, head]: [&Tree; 2]) -> Option<Change> {
    let (key, was) = agent_of(before)?;
    let is = agent_of(after).map(|(_, name)| name);
    let new = after.effective();
    let old_agent = find_agent(base, before, was).filter(|_| new.loads == Some(true))?;
    let is_wider = match is.and_then(|name| find_agent(head, after, name)) {
        // If that agent changed, it says so itself.
        Some(_) if is == Some(was) => false,
        Some(new_agent) => crate::effective::widens(old_agent, new_agent),
        None => sets_permissions(old_agent) && !new.grants.guards.iter().any(|guard| guard.key == key),
    };
    let now = match is {
        Some(name) if name == was => format!("{name}, which does not load"),
        name => name.unwrap_or("the caller's own").into(),
    };
    is_wider.then(|| Change::new(key, [was, &now], Direction::Wider, Cause::of_key(before.effective(), new, key)))
}

/// The key that names the agent which runs a skill or command, and that name.
fn agent_of(file: &File) -> Option<(&'static str, &str)> {
    let effective = Some(file.effective()).filter(|_| Family::of(file) == Family::Callable)?;
    let item =
        effective.items.iter().find(|item| matches!(item.words.refers, Refers::Named { kind: Kind::Agent, .. }))?;
    let key = item.key.name;
    let is_idle = effective.grants.surprises.iter().any(|one| one.key == key && one.kind == SurpriseKind::NoEffect);
    let name = effective.settings.value(key).texts().next().filter(|_| effective.loads == Some(true) && !is_idle)?;
    Some((key, name))
}

fn find_agent<'a>(tree: &'a Tree, caller: &File, name: &str) -> Option<&'a Effective> {
    // A plugin's agent is called `plugin:agent`.
    let mut agents = tree.named(Kind::Agent, name.rsplit(':').next().unwrap_or(name)).map(|file| file.effective());
    agents.find(|agent| agent.profile.runtime.id == caller.profile().runtime.id && agent.loads == Some(true))
}
