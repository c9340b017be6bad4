//! Where runtimes look for files.

use super::Activation;
use crate::text::path::file_name;

#[derive(Debug)]
pub struct Location {
    /// Such as `.claude/agents`, at any depth. For a plugin, the folder's name below the plugin.
    pub folders: &'static [&'static str],
    pub files: Files,
    pub in_plugin: bool,
    /// The folder is another profile's home, and this runtime reads it too.
    pub shared: bool,
    /// The shared folder is as much this runtime's own, so its reading counts even if `runtimes` does not list it.
    pub is_joint: bool,
    /// Other tools keep files of their own there, so the place alone does not say whom one is for.
    pub is_common: bool,
}

impl Location {
    /// Stands for the project's or the plugin's own folder, where `.mcp.json` lies.
    pub const HERE: &'static str = ".";

    pub const fn home(folders: &'static [&'static str], files: Files) -> Self {
        Self { folders, files, in_plugin: false, shared: false, is_joint: false, is_common: false }
    }

    pub const fn plugin(folders: &'static [&'static str], files: Files) -> Self {
        Self { in_plugin: true, ..Self::home(folders, files) }
    }

    pub const fn shared(folders: &'static [&'static str], files: Files) -> Self {
        Self { shared: true, ..Self::home(folders, files) }
    }

    pub const fn common(folders: &'static [&'static str], files: Files) -> Self {
        Self { is_common: true, ..Self::home(folders, files) }
    }

    pub const fn joint(folders: &'static [&'static str], files: Files) -> Self {
        Self { is_joint: true, ..Self::shared(folders, files) }
    }
}

/// Which files of a folder are read.
#[derive(Clone, Copy, Debug)]
pub enum Files {
    Flat(&'static [&'static str]),
    Nested(&'static [&'static str]),
    /// Single files.
    Named(&'static [&'static str]),
    /// Single files that people expect to be read here, and why they are not.
    Stray(&'static [&'static str], Unread),
    /// `NAME/SKILL.md`.
    Skills {
        nested: bool,
        any_case: bool,
    },
    Custom(fn(below: &str) -> Option<Result<(), Unread>>),
}

/// Why a file in a runtime's folder is never read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unread {
    pub why: &'static str,
    /// People do this on purpose, so it is no mistake.
    pub deliberate: bool,
}

impl Unread {
    pub const SUBFOLDER: Self = Self::because("files in subfolders are not read");
    pub const EXTENSION: Self = Self::because("its name has the wrong ending");
    pub const SKILL_CASE: Self = Self::because("on a case-sensitive disk the name has to be `SKILL.md`");
    pub const NOT_LISTED: Self =
        Self { why: "the plugin's manifest lists other paths in place of this folder", deliberate: true };

    pub const fn because(why: &'static str) -> Self {
        Self { why, deliberate: false }
    }
}

impl Files {
    pub const MARKDOWN: Self = Self::Nested(&[".md"]);

    /// `None` for a file that is not meant as one of this kind, such as a skill's reference text.
    pub fn read(self, below: &str) -> Option<Result<(), Unread>> {
        let (name, depth) = (file_name(below), below.matches('/').count());
        match self {
            Self::Flat(endings) | Self::Nested(endings) if !endings.iter().any(|ending| name.ends_with(ending)) => {
                let extension = name.rsplit_once('.')?.1.to_ascii_lowercase();
                let is_markdown = matches!(extension.as_str(), "md" | "mdc" | "markdown");
                if is_markdown && !name.eq_ignore_ascii_case("readme.md") { Some(Err(Unread::EXTENSION)) } else { None }
            }
            Self::Flat(_) if depth > 0 => Some(Err(Unread::SUBFOLDER)),
            Self::Flat(_) | Self::Nested(_) => Some(Ok(())),
            Self::Skills { .. } if depth == 0 && name != "SKILL.md" => {
                let is_note = name.trim_end_matches(".md").bytes().all(|byte| !byte.is_ascii_lowercase());
                let unread = Unread::because("a skill has to be a folder with a `SKILL.md`");
                if name.ends_with(".md") && !is_note { Some(Err(unread)) } else { None }
            }
            Self::Skills { .. } if !name.eq_ignore_ascii_case("skill.md") => None,
            Self::Skills { any_case: false, .. } if name != "SKILL.md" => Some(Err(Unread::SKILL_CASE)),
            Self::Skills { nested: false, .. } if depth != 1 => {
                Some(Err(Unread::because("a skill's folder has to lie directly in `skills/`")))
            }
            Self::Skills { .. } => Some(Ok(())),
            Self::Named(names) if names.contains(&below) => Some(Ok(())),
            Self::Stray(names, unread) if names.contains(&below) => Some(Err(unread)),
            Self::Named(_) | Self::Stray(..) => None,
            Self::Custom(read) => read(below),
        }
    }
}

/// How a file lies where its profile looks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Placement {
    /// Why the file has its profile.
    pub reason: &'static str,
    /// The matching entry of `Location::folders`.
    pub folder: &'static str,
    /// The length of the path's part below that folder.
    pub below: usize,
    pub in_plugin: bool,
    pub unread: Option<Unread>,
    /// See `Location::is_joint`.
    pub is_joint: bool,
    /// See `Location::is_common`.
    pub is_common: bool,
    /// No folder, manifest, setting or key confirms the profile.
    pub is_guess: bool,
    /// Set for a file that is not there to instruct anyone. Its findings are notes at most.
    pub sample: Option<Sample>,
    /// For plain text, when its place makes it apply.
    pub activation: Option<Activation>,
    /// Set if a settings file declares it as an agent.
    pub supplied: Option<Supplied>,
}

/// What a declaration says of an agent, so that its file need not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Supplied {
    Name,
    NameAndDescription,
}

impl Placement {
    /// Whether the plugin's manifest lists other files in place of its folder.
    pub fn is_left_out_of_plugin(&self) -> bool {
        self.unread == Some(Unread::NOT_LISTED)
    }

    /// The part of the file's path below `folder`.
    pub fn part_of<'a>(&self, path: &'a str) -> &'a str {
        path.get(path.len().saturating_sub(self.below)..).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sample {
    /// It lies among fixtures, examples, templates or documentation, where nobody starts a session.
    Exhibit,
    /// It is named as a form to copy, such as `_template.md`. If it is valid, its runtime loads it all the same.
    Form,
}
