//! What one file's keys say, in terms that hold across runtimes. A runtime's steps start from this.

use super::{Class, GlobStyle, KeyMistake, Standing, Tool, Vocabulary};
use serde::Serialize;

#[derive(Clone, Debug, Default)]
pub struct Grants {
    /// Set if the file switches itself off.
    pub disabled: bool,
    pub tools: Option<ToolSet>,
    /// Tools that a key adds beyond the tool list, with that key.
    pub implied: Vec<(&'static str, &'static str)>,
    /// Where the runtime keeps what the agent remembers, from the project.
    pub memory_folder: Option<String>,
    /// Whether its rules deny every edit but those that they name.
    pub edits_are_confined: bool,
    /// What the file's own keys ask for. `Abilities` has what a session makes of it.
    pub capabilities: Option<Capabilities>,
    pub approval: Option<Approval>,
    pub activation: Option<Activation>,
    /// For `OnMatch`: the patterns, and how they are matched.
    pub globs: Option<(GlobStyle, Vec<String>)>,
    pub mistakes: Vec<KeyMistake>,
}

/// What an agent's keys give it.
pub struct Holdings {
    pub tools: ToolSet,
    pub has_mcp: bool,
    /// It counts only with a shell. Without one, commands are refused.
    pub approval: Approval,
}

impl Grants {
    pub fn activated(activation: Activation) -> Self {
        Self { activation: Some(activation), ..Self::default() }
    }

    pub fn on_match<'a>(style: GlobStyle, globs: impl Iterator<Item = &'a str>) -> Self {
        Self { globs: Some((style, globs.map(str::to_owned).collect())), ..Self::activated(Activation::OnMatch) }
    }

    pub fn agent(vocabulary: &Vocabulary, Holdings { mut tools, has_mcp, approval }: Holdings) -> Self {
        for names in [&mut tools.names, &mut tools.except] {
            names.sort();
            names.dedup();
        }
        let capabilities = Capabilities { mcp: Some(has_mcp), ..Capabilities::of(&tools, vocabulary) };
        let approval = if capabilities.shell == Some(true) { approval } else { Approval::Refused };
        Self { tools: Some(tools), capabilities: Some(capabilities), approval: Some(approval), ..Self::default() }
    }

    pub fn with(mut self, mistakes: impl IntoIterator<Item = KeyMistake>) -> Self {
        self.mistakes.extend(mistakes);
        self
    }

    pub fn can(&self, capability: fn(&Capabilities) -> Option<bool>) -> bool {
        self.capabilities.as_ref().and_then(capability) == Some(true)
    }
}

/// A tool is held if it is in `names`, or if `all` is set and it is not in `except`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ToolSet {
    pub all: bool,
    pub except: Vec<String>,
    pub names: Vec<String>,
}

impl ToolSet {
    pub fn everything() -> Self {
        Self { all: true, ..Self::default() }
    }

    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self { names: names.into_iter().map(str::to_owned).collect(), ..Self::default() }
    }

    fn lists(&self, name: &str) -> bool {
        self.names.iter().any(|listed| listed == name)
    }

    /// A trailing `*` in either list covers a server's tools.
    pub fn holds(&self, name: &str) -> bool {
        let covers = |listed: &String| listed == name || listed.strip_suffix('*').is_some_and(|p| name.starts_with(p));
        self.lists(name) || ((self.all || self.names.iter().any(covers)) && !self.except.iter().any(covers))
    }

    pub fn describe(&self) -> String {
        let listed = match (self.all, self.names.is_empty()) {
            (true, _) => "every tool".to_owned(),
            (false, true) => "no tools".to_owned(),
            (false, false) => self.names.join(", "),
        };
        if self.except.is_empty() { listed } else { format!("{listed} except {}", self.except.join(", ")) }
    }
}

/// Whether an agent directly holds a tool of each class. `None` is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Capabilities {
    pub read: Option<bool>,
    pub write: Option<bool>,
    pub shell: Option<bool>,
    pub network: Option<bool>,
    pub mcp: Option<bool>,
    pub delegate: Option<bool>,
}

impl Capabilities {
    /// Every class but `mcp`, which no vocabulary lists.
    pub fn of(tools: &ToolSet, vocabulary: &Vocabulary) -> Self {
        let is_held =
            |tool: &Tool| tools.lists(tool.name) || (tool.standing == Standing::Usual && tools.holds(tool.name));
        let holds = |class| Some(vocabulary.tools.iter().any(|tool| tool.job.class() == Some(class) && is_held(tool)));
        Self {
            read: holds(Class::Read),
            write: holds(Class::Write),
            shell: holds(Class::Shell),
            network: holds(Class::Network),
            mcp: None,
            delegate: holds(Class::Delegate),
        }
    }

    pub fn named(&self) -> [(&'static str, Option<bool>); 6] {
        let Self { read, write, shell, network, mcp, delegate } = *self;
        [("read", read), ("write", write), ("shell", shell), ("network", network), ("mcp", mcp), ("delegate", delegate)]
    }

    /// Whether it can change files, itself or through an agent that it starts.
    pub fn mutates(&self) -> Option<bool> {
        let ways = [self.write, self.shell, self.delegate];
        if ways.contains(&Some(true)) {
            return Some(true);
        }
        if ways.contains(&None) { None } else { Some(false) }
    }
}

/// Whether commands need approval, narrow to wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Approval {
    Refused,
    Required,
    Inherited,
    Partial,
    None,
}

impl Approval {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Refused => "no commands",
            Self::Required => "commands need approval",
            Self::Inherited => "approval as in the parent",
            Self::Partial => "some commands run unasked",
            Self::None => "commands run unasked",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Activation {
    Always,
    OnMatch,
    ByModel,
    Manual,
}
