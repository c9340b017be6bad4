//! The user, project and local settings files, read as one.

use super::super::nodes::entry_at;
use crate::permission::Place;
use crate::profile::{Applied, Kind, Owner, Scene};
use crate::syntax::node::Node;
use crate::text::path::file_name;

/// Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// A plugin's own settings, of which only `agent` counts.
    Plugin,
    User,
    Project,
    Local,
}

pub struct Scopes<'a> {
    files: Vec<(Rank, &'a Applied<'a>)>,
}

/// A key's value, or one item of it, in one file.
pub struct Found<'a> {
    pub node: &'a Node,
    pub rank: Rank,
    pub place: Place,
}

impl<'a> Scopes<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        let mut files: Vec<_> = data_files(scene).filter_map(|file| Some((rank(file)?, file))).collect();
        files.sort_by_key(|(rank, _)| *rank);
        Self { files }
    }

    /// The settings files that are past agentmd's limits. One that Claude Code refuses is only skipped.
    pub fn unread(scene: &'a Scene) -> impl Iterator<Item = &'a Applied<'a>> {
        let unread = scene.files.iter().filter(|file| file.profile.kind == Kind::Settings && file.loads.is_none());
        unread.filter(|file| rank(file).is_some_and(|rank| rank != Rank::Plugin))
    }

    pub fn files(&self) -> impl Iterator<Item = &'a Applied<'a>> {
        self.files.iter().filter(|(rank, _)| *rank != Rank::Plugin).map(|(_, file)| *file)
    }

    /// The key's value in each file that has it, weakest first.
    pub fn each(&self, path: &str) -> impl DoubleEndedIterator<Item = Found<'a>> {
        let files = self.files.iter().filter(move |(rank, _)| *rank != Rank::Plugin || path == "agent");
        files.filter_map(move |(rank, file)| {
            let entry = entry_at(file.entries, path)?;
            Some(Found { node: &entry.value, rank: *rank, place: file.place(entry.span()) })
        })
    }

    pub fn strongest(&self, path: &str) -> Option<Found<'a>> {
        self.each(path).next_back()
    }

    /// The items of a list in all files together.
    pub fn items(&self, path: &str) -> impl Iterator<Item = Found<'a>> {
        self.each(path).flat_map(|list| list.node.items().iter().map(move |node| list.part(node)))
    }

    /// Where the key is written, if its strongest value is `value`.
    pub fn says(&self, path: &str, value: &str) -> Option<Place> {
        let found = self.strongest(path)?;
        if found.node.scalar() == Some(value) { Some(found.place) } else { None }
    }
}

impl<'a> Found<'a> {
    pub fn part(&self, node: &'a Node) -> Self {
        Self { node, rank: self.rank, place: Place { path: self.place.path.clone(), span: node.span } }
    }
}

/// The JSON files that load.
pub fn data_files<'a>(scene: &'a Scene) -> impl Iterator<Item = &'a Applied<'a>> {
    scene.files.iter().filter(|file| file.profile.kind == Kind::Settings && file.loads == Some(true))
}

fn rank(file: &Applied) -> Option<Rank> {
    match (file_name(&file.path), file.owner) {
        ("settings.json", Owner::Plugin { .. }) => Some(Rank::Plugin),
        ("settings.json", Owner::User) => Some(Rank::User),
        ("settings.json", Owner::Project) => Some(Rank::Project),
        ("settings.local.json", Owner::Project) => Some(Rank::Local),
        _ => None,
    }
}
