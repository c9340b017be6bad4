//! What a body names outside itself: paths, and the tasks of build tools.

use crate::text::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The path as written, without a fragment or a line number.
    pub span: Span,
    /// Relative, decoded, and with `/`.
    pub path: String,
    pub kind: ReferenceKind,
    pub expectation: Expectation,
    /// Whether it stands in a plan or a long paragraph.
    pub is_narrated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReferenceKind {
    /// Relative to its file.
    Link,
    /// A link that starts with `mdc:`, and counts from the project.
    ProjectLink,
    /// A file with its folder, in backticks or bare. What it is relative to is not said.
    File,
    /// Like `File`, with no extension. Branches, packages and routes look the same.
    Folder,
    /// A file's name alone.
    Name,
    /// A script or a test that a command runs.
    Script,
    /// A folder that `cd` enters.
    Workplace,
    /// A folder whose tests a command runs.
    TestFolder,
}

impl ReferenceKind {
    pub fn is_commands_folder(self) -> bool {
        matches!(self, Self::Workplace | Self::TestFolder)
    }

    pub fn is_link(self) -> bool {
        matches!(self, Self::Link | Self::ProjectLink)
    }
}

/// Whether the words around a name say that it exists, surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expectation {
    /// "Read …", "See …".
    Pointed,
    /// An entry of a list or a table.
    Listed,
    Plain,
    /// In a sentence of another language, which may as well give an example or deny it.
    Unread,
    /// An example, a pattern, or something that is optional, gone or elsewhere.
    Doubtful,
    /// Something writes it later.
    Created,
}

impl Expectation {
    pub fn should_exist(self) -> bool {
        self <= Self::Unread
    }
}

/// A command that runs a task by its name: `npm run build`, `make test`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invocation {
    /// The task's name.
    pub span: Span,
    pub name: String,
    pub runner: Runner,
    /// Whether the name may just as well be an installed program's or the runner's own command, as in `pnpm tsc`.
    pub may_be_program: bool,
    pub place: RunsIn,
    pub expectation: Expectation,
    /// As for a path, or the text tells its reader to add the task.
    pub is_narrated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runner {
    /// npm, pnpm, Yarn or Bun.
    Package,
    Make,
    Just,
}

/// Where a command runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum RunsIn {
    #[default]
    Unsaid,
    /// The command's own line names this folder.
    Folder(String),
    /// An earlier line went to this folder. Readers do not always run the lines of a block in turn.
    After(String),
    /// A package of the workspace, by its name or its folder.
    Package(String),
    /// In another checkout, or in a folder that only the shell can tell.
    Elsewhere,
}

/// A drawing of a folder and what it holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    /// The folder at the top, which is often the repository's own name. It may be empty.
    pub top: String,
    /// Their paths count from the top.
    pub entries: Vec<Reference>,
}
