//! Tool names, and what lists of them mean.

use super::{Fact, Outcome};
use crate::finding::Severity;
use crate::permission::Call;

/// What a tool does, in terms that hold across runtimes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Job {
    Read,
    Search,
    Find,
    Write,
    Edit,
    Shell,
    Fetch,
    WebSearch,
    Delegate,
    Todo,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Read,
    Write,
    Shell,
    Network,
    Delegate,
}

impl Job {
    pub fn class(self) -> Option<Class> {
        match self {
            Self::Read | Self::Search | Self::Find => Some(Class::Read),
            Self::Write | Self::Edit => Some(Class::Write),
            Self::Shell => Some(Class::Shell),
            Self::Fetch | Self::WebSearch => Some(Class::Network),
            Self::Delegate => Some(Class::Delegate),
            Self::Todo | Self::Other => None,
        }
    }

    /// An everyday call that a tool with this job serves.
    pub fn sample_call(self) -> Option<Call> {
        match self {
            Self::Shell => Some(Call::Shell("./xyz".into())),
            Self::Edit => Some(Call::Edit("xyz.txt".into())),
            Self::Write => Some(Call::Write("xyz.txt".into())),
            Self::Read => Some(Call::Read("xyz.txt".into())),
            Self::Fetch => Some(Call::Fetch("https://example.com/".into())),
            Self::Search | Self::Find | Self::WebSearch | Self::Delegate | Self::Todo | Self::Other => None,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Read => "reads files",
            Self::Search => "searches in files",
            Self::Find => "finds files",
            Self::Write => "writes files",
            Self::Edit => "edits files",
            Self::Shell => "runs commands",
            Self::Fetch => "fetches web pages",
            Self::WebSearch => "searches the web",
            Self::Delegate => "starts other agents",
            Self::Todo => "keeps a task list",
            Self::Other => "built-in tool",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// Part of "every tool".
    Usual,
    /// Real, but held only when listed, or only on some builds.
    Conditional,
    /// Real, but never given to this kind of agent.
    Withheld,
    /// Once real. It resolves to nothing now.
    Retired,
    /// Listing it breaks the agent.
    Fatal,
}

#[derive(Debug)]
pub struct Tool {
    pub name: &'static str,
    pub job: Job,
    pub standing: Standing,
}

impl Tool {
    pub const fn usual(name: &'static str, job: Job) -> Self {
        Self { name, job, standing: Standing::Usual }
    }

    pub const fn with(standing: Standing, name: &'static str, job: Job) -> Self {
        Self { name, job, standing }
    }

    pub fn can_be_held(&self) -> bool {
        matches!(self.standing, Standing::Usual | Standing::Conditional)
    }
}

#[derive(Debug)]
pub struct Vocabulary {
    pub tools: &'static [Tool],
    pub aliases: &'static [(&'static str, &'static [&'static str])],
    pub any_case: bool,
    /// Whether a name has the form of a tool from an MCP server or an extension.
    pub is_external: fn(&str) -> bool,
    pub on_unknown: Fact<Outcome>,
    /// How much a name matters that resembles no known one, where it does not stop the file from loading.
    pub unfamiliar: Severity,
    pub retired: Severity,
}

impl Vocabulary {
    /// The tools that a name or alias stands for.
    pub fn resolve<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'static Tool> + 'a {
        let same = move |known: &str| if self.any_case { known.eq_ignore_ascii_case(name) } else { known == name };
        let alias = self.aliases.iter().find(|(alias, _)| same(alias)).map(|(_, targets)| targets);
        self.tools
            .iter()
            .filter(move |tool| alias.map_or_else(|| same(tool.name), |targets| targets.contains(&tool.name)))
    }

    pub fn knows(&self, name: &str) -> bool {
        self.resolve(name).next().is_some() || (self.is_external)(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.tools.iter().map(|tool| tool.name).chain(self.aliases.iter().map(|(alias, _)| *alias))
    }
}

/// What one list of tools means.
#[derive(Clone, Copy, Debug)]
pub struct ToolList {
    pub purpose: Purpose,
    pub patterns: Patterns,
    pub star: Star,
    /// Whether a longer name with a `*` in it works.
    pub allows_wildcard: fn(&str) -> bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Allow,
    Deny,
    /// Waives approval, and restricts nothing.
    PreApprove,
    /// Selects the calls that a hook sees.
    Match,
}

/// What the part in parentheses of `Bash(git *)` does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Patterns {
    /// It is part of the name, which then matches nothing.
    Unsupported,
    /// It is dropped, so the entry stands for the whole tool. On these tools it works when the agent is the main one.
    WholeTool { except_as_main: &'static [&'static str] },
    /// It works, except on these tools.
    Honoured { except: &'static [&'static str] },
}

/// What an entry `*` does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Star {
    Everything,
    Nothing,
    VoidsTheList,
}
