//! What a session hands to its runtime, and the actors that the runtime makes of it.

use super::{Grants, Kind, Profile, Settings, ToolSet};
use crate::permission::{Permissions, Place};
use crate::syntax::node::{Entry, Node};
use crate::text::Span;
use std::sync::Arc;

/// The files that one runtime reads when it starts in one project folder, weakest scope first and then by path.
///
/// A scene may be partial: one file alone, to grade a fix, or one file with the settings, to answer a keystroke.
pub struct Scene<'a> {
    /// From the root. Empty for the root itself.
    pub project: &'a str,
    /// Settings, hooks, servers, agents, skills and commands, whether they load or not.
    pub files: Vec<Applied<'a>>,
    /// Whether the user's own files were looked at. If not, they may define servers that `files` lacks.
    pub sees_home: bool,
    /// Whether a path from the root exists. `None` if that is not known.
    pub exists: &'a dyn Fn(&str) -> Option<bool>,
    /// The text of one of `Runtime::companions`, by its path from the root.
    pub text_of: &'a dyn Fn(&str) -> Option<&'a str>,
}

impl<'a> Scene<'a> {
    /// Whether the project looks like a collection of dotfiles, whose settings are installed as the user's own.
    pub fn mirrors_a_home(&self) -> bool {
        const SIGNS: [&str; 7] =
            [".zshrc", ".bashrc", ".vimrc", ".tmux.conf", ".config/nvim", ".config/fish", ".config/git"];
        let exists = |sign: &&str| crate::text::path::join(self.project, sign).and_then(|path| (self.exists)(&path));
        SIGNS.iter().any(|sign| exists(sign) == Some(true))
    }

    pub fn loading(&self, kind: Kind) -> impl Iterator<Item = &Applied<'a>> {
        self.files.iter().filter(move |file| file.profile.kind == kind && file.loads == Some(true))
    }

    /// The files of one profile that lie where they are read, whether they load or not.
    pub fn read_by(&self, profile: &str) -> Vec<&Applied<'a>> {
        let is_read = |file: &&Applied| file.profile.id == profile && file.settings.placement.unread.is_none();
        self.files.iter().filter(is_read).collect()
    }
}

/// One file as one runtime applies it.
#[derive(Clone)]
pub struct Applied<'a> {
    pub path: Arc<str>,
    /// The whole file, or as far as the frontmatter reaches if only that is at hand.
    pub text: &'a str,
    pub profile: &'static Profile,
    pub owner: Owner<'a>,
    pub loads: Option<bool>,
    /// The keys as written, with a span on each item of a list. Look at `loads` first.
    pub entries: &'a [Entry],
    /// The same keys, validated and with their defaults.
    pub settings: &'a Settings,
    pub grants: &'a Grants,
}

/// Whose file it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner<'a> {
    User,
    Plugin { name: &'a str, folder: &'a str },
    Project,
}

impl Actor {
    pub fn identity(&self) -> (ActorKind, &str) {
        (self.kind, &self.name)
    }

    /// What the policy and `--agent` call it.
    pub fn label(&self) -> &str {
        if self.kind == ActorKind::Main { "main" } else { &self.name }
    }
}

impl<'a> Applied<'a> {
    /// The value of a top-level key as it is written.
    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.entries.iter().rfind(|entry| entry.key == key).map(|entry| &entry.value)
    }

    /// Whether it is one person's file in a project, which is not meant to be committed.
    pub fn is_local(&self) -> bool {
        self.path.ends_with(".local.json")
    }

    pub fn place(&self, span: Span) -> Place {
        Place { path: self.path.clone(), span }
    }
}

#[derive(Clone)]
pub struct Actor {
    pub kind: ActorKind,
    /// What the runtime calls it, such as `plugin:reviewer`. Empty for the main session.
    pub name: String,
    /// Where it is defined. `None` for the main session, and for a built-in agent that no file changes.
    pub place: Option<Place>,
    /// The tools that it is offered, once settings have taken theirs away. `None` if they are not known by name.
    pub tools: Option<ToolSet>,
    pub permissions: Permissions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ActorKind {
    Main,
    Agent,
    /// A skill or command: the session while that runs, with what it pre-approves, or the agent that it runs as.
    Skill,
}

/// The main session, then each agent that loads (built-in ones included), then each skill and command that loads.
pub type Actors = fn(&Scene) -> Vec<Actor>;
