//! The permission changes between two trees, one entry for each cause.

use super::cause::{Blame, Versions};
use super::matchups::{Matchup, MatchupKind, is_exhibit, matchups};
use super::pairing::Pairing;
use super::sides::Sides;
use super::{code, later_version};
use crate::analysis::summary;
use crate::model::{File, Roster, Session, Tree};
use crate::permission::change::{NONE, UNKNOWN};
use crate::permission::{Change, Direction, LaunchKind, Matter, State};
use crate::profile::contrast::Contrast;
use crate::profile::{Actor, ActorKind, Kind, Origin, Runtime};
use crate::rules::change::{Affected, Line, PlanEntry, Risk};
use crate::text::Span;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Riskiest first.
pub fn plan<'a>(trees: Sides<&'a Tree>, pairing: &Pairing<'a>) -> Vec<PlanEntry> {
    let mut planner = Planner { blame: Blame::new(trees, pairing), entries: BTreeMap::new() };
    for matchups in matchups(trees, pairing).chunk_by(|a, b| a.key() == b.key()) {
        planner.sessions(matchups);
    }
    planner.scripts(trees, pairing);
    for entry in code::plugin_entries(trees) {
        planner.add(entry);
    }
    for versions in pairing.edited() {
        for entry in later_version::entries(versions, trees, &planner.blame) {
            planner.add(entry);
        }
    }
    let mut entries: Vec<PlanEntry> = planner.entries.into_values().collect();
    for entry in &mut entries {
        entry.changes.sort_by_key(|change| change.witness().is_none());
    }
    entries.sort_by_cached_key(PlanEntry::rank);
    entries
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EntryKey {
    path: String,
    line: Line,
    direction: Direction,
    risk: Risk,
    stands_in_for: Option<String>,
}

struct Planner<'a> {
    blame: Blame<'a>,
    entries: BTreeMap<EntryKey, PlanEntry>,
}

/// Two sessions with their actors.
struct Stage<'s> {
    sessions: Sides<Session<'s>>,
    rosters: Sides<&'s Roster>,
    contrast: Contrast<'s>,
}

impl<'a> Planner<'a> {
    fn sessions(&mut self, matchups: &[Matchup<'a>]) {
        let sessions = matchups[0].sessions;
        let (before, after) = (sessions.before.roster(), sessions.after.roster());
        let contrast = Contrast::new(sessions.after.runtime, &before.actors, &after.actors);
        let stage = Stage { sessions, rosters: Sides { before: &before, after: &after }, contrast };
        if matchups[0].kind == MatchupKind::Settings {
            self.settings(&stage, &matchups[0]);
        }
        for matchup in matchups.iter().filter(|matchup| matchup.kind != MatchupKind::Settings) {
            self.definition(&stage, matchup);
            if matchups[0].kind != MatchupKind::Settings {
                self.lost_main_agent(&stage, matchup);
            }
        }
    }

    /// The main session goes first, so that a cause is told as it affects that, and the agents are only named.
    fn settings(&mut self, stage: &Stage, matchup: &Matchup<'a>) {
        let tree = stage.sessions.after.tree;
        for actor in &stage.rosters.after.actors {
            let file = own_file(actor, tree);
            if file.is_some_and(|file| self.blame.is_edited(file)) {
                continue;
            }
            match stage.rosters.before.named(actor.kind, &actor.name) {
                Some(earlier) => self.compare(stage, matchup, Sides { before: earlier, after: actor }),
                None if file.is_some() => {}
                None => self.newcomer(stage, matchup, actor),
            }
        }
    }

    fn definition(&mut self, stage: &Stage, matchup: &Matchup<'a>) {
        let files = matchup.files;
        let before = files.before.and_then(|file| stage.sessions.before.actor_of(file, stage.rosters.before));
        let after = files.after.and_then(|file| stage.sessions.after.actor_of(file, stage.rosters.after));
        if let (Some(before), Some(after)) = (&before, &after)
            && before.kind == after.kind
        {
            self.compare(stage, matchup, Sides { before, after });
            if before.name == after.name || matchup.kind == MatchupKind::StandIn {
                return;
            }
        } else if matchup.kind == MatchupKind::StandIn {
            return;
        } else {
            self.presence(stage, matchup, Sides { before: before.as_deref(), after: after.as_deref() });
        }
        // A file can take the place of a built-in agent, or of one in the settings, and give it back.
        if let Some(after) = &after
            && let Some(replaced) = stage.rosters.before.named(after.kind, &after.name)
            && own_file(replaced, stage.sessions.before.tree).is_none()
        {
            self.compare(stage, matchup, Sides { before: replaced, after });
        }
        if let Some(before) = &before
            && let Some(uncovered) = stage.rosters.after.named(before.kind, &before.name)
            && own_file(uncovered, stage.sessions.after.tree).is_none()
        {
            self.compare(stage, matchup, Sides { before, after: uncovered });
        }
    }

    /// A main session that ran as an agent gets every tool back once no agent has that name.
    fn lost_main_agent(&mut self, stage: &Stage, matchup: &Matchup<'a>) {
        let mains = Sides { before: stage.rosters.before.main(), after: stage.rosters.after.main() };
        let key = matchup.key();
        if key.before != key.after || mains.before.tools == mains.after.tools {
            return;
        }
        let Some(file) = matchup.files.before else { return };
        let Some(agent) = stage.sessions.before.actor_of(file, stage.rosters.before) else { return };
        if stage.rosters.after.named(agent.kind, &agent.name).is_some() {
            return;
        }
        let mut changes = stage.contrast.changes(mains.before, mains.after);
        changes.retain(|change| change.before.place.as_ref().is_some_and(|place| *place.path == *file.path));
        self.record(stage, matchup, mains, changes);
    }

    fn compare(&mut self, stage: &Stage, matchup: &Matchup<'a>, actors: Sides<&Actor>) {
        let Sides { before, after } = actors;
        let mut changes = if stage.sessions.before.runtime.id == stage.sessions.after.runtime.id {
            stage.contrast.changes(before, after)
        } else {
            stage.contrast.across_runtimes(before, after)
        };
        if matchup.kind == MatchupKind::StandIn {
            changes.retain(|change| change.direction == Direction::Wider);
        }
        self.record(stage, matchup, actors, changes);
    }

    fn newcomer(&mut self, stage: &Stage, matchup: &Matchup<'a>, actor: &Actor) {
        let changes = stage.contrast.beyond_main(actor, stage.sessions.after.runtime);
        self.record(stage, matchup, Sides { before: stage.rosters.after.main(), after: actor }, changes);
    }

    /// A file that starts or stops loading is listed with what it can do.
    fn presence(&mut self, stage: &Stage, matchup: &Matchup<'a>, actors: Sides<Option<&Actor>>) {
        let (files, runtime) = (matchup.files, stage.sessions.after.runtime);
        if let (Some(actor), Some(change)) = (actors.before, became_unknown(files, runtime)) {
            return self.record(stage, matchup, Sides { before: actor, after: actor }, vec![change]);
        }
        if let Some((actor, file)) = actors.before.zip(files.before) {
            let can = one_line(file, actor, stage.rosters.before);
            let states = Sides { before: State::nowhere(can), after: State::nowhere(NONE) };
            self.listed(&stage.sessions.before, files, actor, presence_change(file, states, Direction::Removed));
        }
        let Some((actor, file)) = actors.after.zip(files.after) else { return };
        // A text that has moved behind a link is compared under the link's path.
        let tree = stage.sessions.after.tree;
        let is_known =
            |alias: &Arc<File>| alias.path != file.path && stage.sessions.before.tree.get(&alias.path).is_some();
        if file.link.is_none() && tree.aliases(&file.path).any(is_known) {
            return;
        }
        let can = one_line(file, actor, stage.rosters.after);
        let states = Sides { before: State::nowhere(NONE), after: State::nowhere(can) };
        self.listed(&stage.sessions.after, files, actor, presence_change(file, states, Direction::Added));
        self.newcomer(stage, matchup, actor);
    }

    fn listed(&mut self, session: &Session, files: Versions<'a>, actor: &Actor, change: Change) {
        if let Some(cause) = self.blame.at(files, Line::Whole) {
            self.add(PlanEntry::new(cause, Affected::new(session, actor), change));
        }
    }

    fn record(&mut self, stage: &Stage, matchup: &Matchup<'a>, actors: Sides<&Actor>, changes: Vec<Change>) {
        let affected = Affected::new(&stage.sessions.after, actors.after);
        for change in changes {
            let is_stand_in = matchup.kind == MatchupKind::StandIn;
            let cause = if is_stand_in {
                self.blame.within(&change, matchup.files)
            } else {
                self.blame.cause(&change, matchup.files)
            };
            let Some(cause) = cause else { continue };
            let is_low = stage.contrast.is_low_risk(&change, actors.before, actors.after) || is_exhibit(&cause.file);
            let mut entry = PlanEntry::new(cause, affected.clone(), change);
            entry.is_stand_in = is_stand_in;
            entry.is_against_main = actors.before.kind == ActorKind::Main && actors.after.kind != ActorKind::Main;
            if is_low {
                entry.risk = Risk::Low;
            }
            self.add(entry);
        }
    }

    /// A cause that has an entry already gains an actor, or a further change for its first.
    fn add(&mut self, entry: PlanEntry) {
        let key = EntryKey {
            path: entry.cause.file.path.clone(),
            line: entry.cause.line,
            direction: entry.direction,
            risk: entry.risk,
            stands_in_for: entry.former_path().map(str::to_owned),
        };
        match self.entries.get_mut(&key) {
            Some(known) => known.absorb(entry),
            None => drop(self.entries.insert(key, entry)),
        }
    }

    /// A hook that stays as it is runs something else once its script changes.
    fn scripts(&mut self, trees: Sides<&'a Tree>, pairing: &Pairing<'a>) {
        let (Some(old_paths), Some(new_paths)) = (trees.before.paths(), trees.after.paths()) else { return };
        // A script that only one side has was added or deleted under the hook.
        let named_by = |file: &File, runner: LaunchKind| match runner {
            LaunchKind::Hook => &file.hook_scripts(old_paths) | &file.hook_scripts(new_paths),
            _ => &file.helper_scripts(old_paths) | &file.helper_scripts(new_paths),
        };
        for (earlier, file) in &pairing.pairs {
            if file.effective().loads != Some(true) || is_exhibit(file) {
                continue;
            }
            for runner in [LaunchKind::Hook, LaunchKind::Helper] {
                for path in named_by(earlier, runner).intersection(&named_by(file, runner)) {
                    if let Some(entry) = code::script_entry(path, runner, file, trees) {
                        self.add(entry);
                    }
                }
            }
        }
    }
}

/// `None` for an actor that is built in, or that the settings define.
fn own_file<'t>(actor: &Actor, tree: &'t Tree) -> Option<&'t Arc<File>> {
    let file = tree.get(&actor.place.as_ref()?.path)?;
    if file.kind() == Kind::Settings { None } else { Some(file) }
}

fn one_line(file: &File, actor: &Actor, roster: &Roster) -> String {
    let effective = file.reading_by(roster.runtime).unwrap_or(file.effective());
    summary::Summary { effective, abilities: roster.abilities(actor, Some(file)) }.one_line()
}

fn presence_change(file: &File, states: Sides<State>, direction: Direction) -> Change {
    let Sides { before, after } = states;
    Change::new(file.kind().noun().to_owned(), before, after, direction, Matter::Presence)
}

/// Permissions that were known and no longer are.
fn became_unknown(files: Versions, runtime: &Runtime) -> Option<Change> {
    let (before, after) = (files.before?.reading_by(runtime)?, files.after?.reading_by(runtime)?);
    let sets_permissions = summary::permission_settings(before).any(|setting| setting.origin == Origin::Written);
    if after.loads.is_some() || !sets_permissions {
        return None;
    }
    let place = crate::permission::Place {
        path: files.after?.path.as_str().into(),
        span: after.broken_at.unwrap_or(Span::default()),
    };
    Some(Change::new(
        "permissions",
        State::nowhere("known"),
        State::at(UNKNOWN, &place),
        Direction::Wider,
        Matter::Level,
    ))
}
