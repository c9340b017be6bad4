//! Which actors have to be compared, given the files that a change touched.

use super::cause::Versions;
use super::pairing::Pairing;
use super::sides::Sides;
use crate::model::{File, Session, Tree};
use crate::profile::detect::Detection;
use crate::profile::{Kind, Runtime, Sample};
use crate::text::path::name_by_place;
use std::sync::Arc;

pub struct Matchup<'a> {
    pub sessions: Sides<Session<'a>>,
    pub files: Versions<'a>,
    pub kind: MatchupKind,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchupKind {
    /// The files are settings, which count for the main session and every agent.
    Settings,
    /// The files define one agent, skill or command.
    Definition,
    /// The head's file answers to a name that the base's other file had.
    StandIn,
}

impl Matchup<'_> {
    /// Matchups with the same key are between the same two sessions.
    pub fn key(&self) -> Sides<(&'static str, &str)> {
        let Sides { before, after } = &self.sessions;
        Sides { before: (before.runtime.id, before.project), after: (after.runtime.id, after.project) }
    }
}

pub fn matchups<'a>(trees: Sides<&'a Tree>, pairing: &Pairing<'a>) -> Vec<Matchup<'a>> {
    let mut all = Vec::new();
    let mut has_agent_changed = false;
    for versions in pairing.edited() {
        let kinds = [versions.before, versions.after].map(|file| file.map(|file| file.kind()));
        if kinds.contains(&Some(Kind::Settings)) {
            all.extend(of_settings(trees, versions));
        } else if kinds.iter().flatten().any(|kind| matches!(kind, Kind::Agent | Kind::Skill | Kind::Command)) {
            all.extend(of_definition(trees, versions, MatchupKind::Definition));
            all.extend(
                stand_ins(trees, versions)
                    .into_iter()
                    .flat_map(|other| of_definition(trees, other, MatchupKind::StandIn)),
            );
            has_agent_changed |= kinds.contains(&Some(Kind::Agent));
        }
    }
    // A skill that runs as an agent changes with that agent.
    if has_agent_changed {
        let skills = pairing.unedited().filter(|versions| versions.after.is_some_and(|file| runs_as_an_agent(file)));
        all.extend(skills.flat_map(|versions| of_definition(trees, versions, MatchupKind::Definition)));
    }
    all.extend(of_companions(trees));
    all.sort_by(|a, b| (a.key(), a.kind).cmp(&(b.key(), b.kind)));
    all
}

fn runs_as_an_agent(file: &File) -> bool {
    matches!(file.kind(), Kind::Skill | Kind::Command) && file.effective().settings.value("agent").is_set()
}

/// Settings that move to another project change two sessions.
fn of_settings<'a>(trees: Sides<&'a Tree>, files: Versions<'a>) -> Vec<Matchup<'a>> {
    if let Some(matchups) = of_renamed_project(trees, files) {
        return matchups;
    }
    let mut all = Vec::new();
    for (file, tree) in [(files.before, trees.before), (files.after, trees.after)] {
        let Some(file) = file.filter(|file| !is_exhibit(file)) else { continue };
        for runtime in runtimes_of(file, tree, files) {
            let project = Session::reading(file, runtime, tree).project;
            all.push(Matchup { sessions: sessions(trees, runtime, project), files, kind: MatchupKind::Settings });
        }
    }
    all
}

/// A project whose folder is renamed is still one session. `None` if the settings moved in any other way.
fn of_renamed_project<'a>(trees: Sides<&'a Tree>, files: Versions<'a>) -> Option<Vec<Matchup<'a>>> {
    let (before, after) = (files.before?, files.after?);
    let (old, new) = (Session::of(before, trees.before), Session::of(after, trees.after));
    let is_gone_from = |tree: &Tree, project: &str| !project.is_empty() && !tree.listed().exists(project);
    let is_renamed = is_gone_from(trees.after, old.project) && is_gone_from(trees.before, new.project);
    if !is_renamed || old.runtime.id != new.runtime.id || is_exhibit(before) || is_exhibit(after) {
        return None;
    }
    let matchup = |runtime| {
        let sessions = Sides {
            before: Session::reading(before, runtime, trees.before),
            after: Session::reading(after, runtime, trees.after),
        };
        Matchup { sessions, files, kind: MatchupKind::Settings }
    };
    Some(runtimes_of(after, trees.after, files).into_iter().map(matchup).collect())
}

/// A file such as `.geminiignore` bears on decisions, and has no profile.
fn of_companions<'a>(trees: Sides<&'a Tree>) -> Vec<Matchup<'a>> {
    let has_changed = |session: &Session| {
        let names = session.runtime.companions.iter().filter(|name| **name != ".gitignore");
        let mut paths = names.filter_map(|name| crate::text::path::join(session.project, name));
        paths.any(|path| trees.before.companions.get(&path) != trees.after.companions.get(&path))
    };
    let changed = trees.after.sessions().into_iter().filter(has_changed);
    let matchup = |session: Session<'a>| {
        let settings =
            trees.after.files().find(|file| file.kind() == Kind::Settings && file.is_loaded_by(session.runtime));
        let files = Sides { before: None, after: settings };
        Matchup { sessions: sessions(trees, session.runtime, session.project), files, kind: MatchupKind::Settings }
    };
    changed.map(matchup).collect()
}

fn sessions<'a>(trees: Sides<&'a Tree>, runtime: &'static Runtime, project: &'a str) -> Sides<Session<'a>> {
    Sides {
        before: Session { tree: trees.before, runtime, project },
        after: Session { tree: trees.after, runtime, project },
    }
}

fn of_definition<'a>(trees: Sides<&'a Tree>, files: Versions<'a>, kind: MatchupKind) -> Vec<Matchup<'a>> {
    let (file, tree) = match (files.before, files.after) {
        (_, Some(after)) => (after, trees.after),
        (Some(before), None) => (before, trees.before),
        (None, None) => return Vec::new(),
    };
    let mut all = Vec::new();
    for runtime in runtimes_of(file, tree, files) {
        let mut sessions = sessions(trees, runtime, Session::reading(file, runtime, tree).project);
        if let Some(before) = files.before {
            let is_home = runtime.id == file.profile().runtime.id;
            let earlier_runtime = if is_home { before.profile().runtime } else { runtime };
            sessions.before = Session::reading(before, earlier_runtime, trees.before);
        }
        all.push(Matchup { sessions, files, kind });
    }
    all
}

/// A file's own runtime, and each other reader that is listed, that shares its folder, or that alone loads it.
fn runtimes_of(file: &File, tree: &Tree, files: Versions) -> Vec<&'static Runtime> {
    let loads_at_home =
        [files.before, files.after].into_iter().flatten().any(|file| file.effective().loads != Some(false));
    let counts = |reader: &&Detection| {
        let runtime = reader.profile.runtime;
        tree.lists(runtime) || reader.placement.is_joint || (!loads_at_home && tree.is_in_use(runtime))
    };
    let readers = file.claim.readers.iter().filter(counts).map(|reader| reader.profile.runtime);
    std::iter::once(file.profile().runtime).chain(readers).collect()
}

pub fn is_exhibit(file: &File) -> bool {
    file.effective().settings.placement.sample == Some(Sample::Exhibit)
}

/// Each file that now answers to a name, with the other file that did: a newcomer takes the name, or its holder gives
/// it up and uncovers one that it overrode.
fn stand_ins<'a>(trees: Sides<&'a Tree>, files: Versions<'a>) -> Vec<Versions<'a>> {
    let standing = |file: &'a Arc<File>| (&file.path, file.name(), file.effective().loads);
    if files.before.map(standing) == files.after.map(standing) {
        return Vec::new();
    }
    let mut found = Vec::new();
    if let Some(newcomer) = files.after
        && let Some(holder) = holder_of_name(newcomer, trees.after, trees.before)
        && (newcomer.claim.plugin.is_none() || newcomer.claim.plugin == holder.claim.plugin)
        && files.before.is_none_or(|before| before.path != holder.path)
    {
        found.push(Sides { before: Some(holder), after: Some(newcomer) });
    }
    // Between rivals in one folder, it was never known which one answered.
    if let Some(former) = files.before.filter(|file| trees.before.rivals(file).next().is_none())
        && let Some(uncovered) = holder_of_name(former, trees.before, trees.after)
        && former.claim.plugin.is_none()
        && files.after.is_none_or(|after| after.path != uncovered.path)
    {
        found.push(Sides { before: Some(former), after: Some(uncovered) });
    }
    found
}

/// What answers in `other` to the name that `file` has in its `own` tree.
fn holder_of_name<'a>(file: &'a File, own: &'a Tree, other: &'a Tree) -> Option<&'a Arc<File>> {
    if file.is_loose() || file.effective().loads != Some(true) {
        return None;
    }
    let name = match file.kind() {
        Kind::Command => name_by_place(&file.path),
        _ => file.name().unwrap_or_else(|| name_by_place(&file.path)),
    };
    let kind = if file.kind() == Kind::Agent { Kind::Agent } else { Kind::Skill };
    let holder = Session { tree: other, ..Session::of(file, own) }.resolve(kind, name)?.file;
    let is_same_text = holder.source() == file.source();
    let shares_scope =
        holder.scope() == file.scope() || !(file.profile().subfolders_qualify_names || file.kind() == Kind::Command);
    if holder.kind() == Kind::Settings || holder.is_loose() || is_same_text || !shares_scope {
        None
    } else {
        Some(holder)
    }
}
