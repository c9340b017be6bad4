//! Paths on a model disk. Where the project and the home folder really lie is not known, so they lie apart, under
//! names that no rule spells.

use crate::syntax::english::words::WordList;
use crate::text::path::{below, parent};

const PROJECT: &str = "\u{1}/\u{1}/\u{1}/\u{1}/\u{1}/\u{2}";
const HOME: &str = "\u{3}/\u{3}";

const PROTECTED_FOLDERS: &[&str] =
    &[".git", ".claude", ".vscode", ".idea", ".husky", ".devcontainer", ".cargo", ".yarn", ".mvn"];
pub const SHARED_MEMORY: &str = ".claude/agent-memory";
const MEMORY_FOLDERS: &[&str] = &[SHARED_MEMORY, ".claude/agent-memory-local", "~/.claude/agent-memory"];
static PROTECTED_FILES: WordList = WordList::new(
    ".mcp.json .claude.json .gitconfig .gitmodules .bashrc .bash_profile .bash_login \
    .bash_aliases .bash_logout .zshrc .zprofile .zshenv .zlogin .zlogout .profile .envrc .npmrc .yarnrc .yarnrc.yml \
    .pnp.cjs .pnp.loader.mjs .pnpmfile.cjs bunfig.toml .bunfig.toml .bazelrc .bazelversion .bazeliskrc .ripgreprc \
    .pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml .lefthook.yaml pyrightconfig.json \
    gradle-wrapper.properties maven-wrapper.properties .devcontainer.json",
);

/// From the root, and in lower case, since rules match in any case.
#[derive(Clone, Debug, PartialEq)]
pub struct DiskPath(String);

impl DiskPath {
    pub fn root() -> Self {
        Self(String::new())
    }

    pub fn project() -> Self {
        Self(PROJECT.to_owned())
    }

    pub fn home() -> Self {
        Self(HOME.to_owned())
    }

    /// A path as calls and settings spell it.
    pub fn of(path: &str) -> Self {
        match path.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => Self::home().join(rest.trim_start_matches('/')),
            _ => Self::project().join(path),
        }
    }

    pub fn join(&self, path: &str) -> Self {
        let mut joined = String::with_capacity(self.0.len() + 1 + path.len());
        if !path.starts_with('/') {
            joined.push_str(&self.0);
        }
        for name in path.to_lowercase().split('/') {
            match name {
                "" | "." => {}
                ".." => joined.truncate(parent(&joined).len()),
                _ if joined.is_empty() => joined.push_str(name),
                _ => joined.extend(["/", name]),
            }
        }
        Self(joined)
    }

    /// The path from `folder`, which is empty for the folder itself.
    pub fn below(&self, folder: &Self) -> Option<&str> {
        if self == folder { Some("") } else { below(&self.0, &folder.0) }
    }

    pub fn is_within(&self, folder: &Self) -> bool {
        self.below(folder).is_some()
    }

    pub fn depth(&self) -> usize {
        self.0.split_terminator('/').count()
    }

    /// Whether it is a note in the memory of some agent, which every actor may read and write.
    pub fn is_memory_note(&self) -> bool {
        self.0.ends_with(".md") && self.is_in_memory()
    }

    fn is_in_memory(&self) -> bool {
        self.0.contains("/.claude/agent-memory")
            && MEMORY_FOLDERS.iter().any(|folder| self.is_within(&Self::of(folder)))
    }

    /// Whether a change to it needs approval whatever the allow rules say.
    pub fn is_protected(&self) -> bool {
        if self.is_in_memory() {
            return false;
        }
        let mut names = self.0.split('/').peekable();
        while let Some(name) = names.next() {
            let is_protected = match (name, names.peek()) {
                (".claude", Some(next)) => *next != "worktrees",
                (".config", Some(next)) => *next == "git",
                (_, None) if PROTECTED_FILES.has(name) => true,
                _ => PROTECTED_FOLDERS.contains(&name),
            };
            if is_protected {
                return true;
            }
        }
        false
    }
}
