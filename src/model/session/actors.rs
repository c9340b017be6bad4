//! Who acts in a session, with settings, agent and parent merged.

use super::{Roster, Session};
use crate::model::File;
use crate::model::members::Group;
use crate::profile::{Abilities, Actor, Applied, Kind, Mistake, Owner, Review, Scene};
use crate::text::path::{is_at_or_below, parent};
use std::borrow::Cow;
use std::sync::Arc;

impl<'a> Session<'a> {
    /// Every actor. It takes time in proportion to the session's files.
    pub fn roster(&self) -> Roster {
        let groups = self.groups();
        let members = groups.iter().flat_map(|group| group.settings.iter().chain(&group.others));
        self.roster_of(members.map(|member| member.0.as_ref()))
    }

    /// The actors that the settings and one file make, which is enough to say what that file may do itself.
    pub fn roster_with(&self, file: &'a File) -> Roster {
        self.roster_with_all(&[file])
    }

    pub fn roster_with_all(&self, files: &[&'a File]) -> Roster {
        let groups = self.groups();
        let settings = groups.iter().flat_map(|group| &group.settings).map(|member| member.0.as_ref());
        let given: Vec<&str> =
            files.iter().filter(|file| file.kind() == Kind::Settings).map(|file| &*file.path).collect();
        self.roster_of(settings.filter(|other| !given.contains(&other.path.as_str())).chain(files.iter().copied()))
    }

    /// The actor that a file defines. One whose name another file has taken is worked out by itself.
    pub fn actor_of<'r>(&self, file: &'a File, roster: &'r Roster) -> Option<Cow<'r, Actor>> {
        if file.reading_by(self.runtime)?.loads != Some(true) {
            return None;
        }
        let alone = || self.roster_with(file).defined_by(file).cloned().map(Cow::Owned);
        roster.defined_by(file).map(Cow::Borrowed).or_else(alone)
    }

    /// What an agent may do, with the settings merged. It is quick enough for a keystroke.
    pub fn abilities(&self, file: &'a File) -> Abilities {
        let roster = self.roster_with(file);
        match roster.defined_by(file) {
            Some(actor) if file.kind() == Kind::Agent => roster.abilities(actor, Some(file)),
            _ => Abilities::as_written(&file.effective().grants),
        }
    }

    /// Whether some settings file of the runtime's counts here, other than a plugin's manifest.
    pub fn has_settings(&self) -> bool {
        let groups = self.groups();
        let mut settings = groups.iter().flat_map(|group| &group.settings).map(|member| &member.0);
        let is_manifest =
            |file: &File| self.runtime.manifests.iter().any(|manifest| file.path.ends_with(manifest.path));
        settings.any(|file| file.reading_by(self.runtime).is_some() && !is_manifest(file))
    }

    /// What a file's profile finds in it, beside the settings of the user, the project and its own plugin.
    pub fn review(&self, file: &'a File, review: Review) -> Vec<Mistake> {
        let members = &self.tree.members;
        let user = self.tree.home.as_ref().and_then(|home| home.members.of_project(HOME));
        let plugin = file.claim.plugin.as_ref().and_then(|plugin| members.of_plugin(&plugin.folder));
        let groups = user.into_iter().chain(plugin).chain(members.of_project(self.project));
        let settings = groups.flat_map(|group| &group.settings).map(|member| member.0.as_ref());
        let others = settings.filter(|other| other.path != file.path);
        let Some(own) = self.applied(file) else { return Vec::new() };
        self.in_scene(others.chain([file]), |scene| review(&own, scene))
    }

    /// The user's own files come first.
    pub(super) fn groups(&self) -> Vec<&'a Group> {
        let home = self.tree.home.iter().flat_map(|home| home.members.groups(HOME, self.runtime));
        home.chain(self.tree.members.groups(self.project, self.runtime)).collect()
    }

    fn roster_of(&self, files: impl Iterator<Item = &'a File>) -> Roster {
        Roster::new(self.runtime, self.in_scene(files, |scene| scene.actors(self.runtime)))
    }

    fn in_scene<T>(&self, files: impl Iterator<Item = &'a File>, ask: impl FnOnce(&Scene) -> T) -> T {
        let tree = self.tree;
        let mut files: Vec<Applied> = files.filter_map(|file| self.applied(file)).collect();
        files.sort_by(|a, b| (a.owner, &a.path).cmp(&(b.owner, &b.path)));
        let scene = Scene {
            project: self.project,
            files,
            sees_home: tree.home.is_some(),
            exists: &|path| tree.paths()?.existence(path),
            text_of: &|path| tree.companions.get(path).map(Arc::as_ref),
        };
        ask(&scene)
    }

    fn applied(&self, file: &'a File) -> Option<Applied<'a>> {
        let reading = file.reading_by(self.runtime)?;
        if reading.profile.kind == Kind::Rule {
            return None;
        }
        let owner = match &file.claim.plugin {
            _ if is_in_home(&file.path) => Owner::User,
            Some(plugin) => Owner::Plugin { name: &plugin.name, folder: &plugin.folder },
            None => Owner::Project,
        };
        Some(Applied { owner, ..reading.applied(&file.path, &file.text, &file.head.meant) })
    }
}

/// The folder under which the user's own files are known.
const HOME: &str = "~";

fn is_in_home(path: &str) -> bool {
    is_at_or_below(parent(path), HOME)
}
