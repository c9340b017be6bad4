//! One use of a tool, spelt the same for every runtime.

use std::borrow::Cow;
use std::fmt;

/// A path counts from the project, or from `~`, or is absolute. In a *pattern*, `*` stands for any text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Call {
    Shell(String),
    Edit(String),
    Write(String),
    Read(String),
    Fetch(String),
    Mcp {
        server: String,
        tool: String,
    },
    Agent(String),
    Skill(String),
    /// Any other tool, by the runtime's own name.
    Tool(String),
}

impl Call {
    /// Text that names no tool is a command.
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        if let Some((tool, input)) = text.strip_suffix(')').and_then(|text| text.split_once('('))
            && let Some(call) = Self::of_tool(tool, input)
        {
            return call;
        }
        let is_one_word = !text.contains(char::is_whitespace);
        if is_one_word && let Some(rest) = text.strip_prefix("mcp__") {
            let (server, tool) = rest.split_once("__").unwrap_or((rest, "*"));
            return Self::Mcp { server: server.to_owned(), tool: tool.to_owned() };
        }
        if let Some(call) = Self::of_tool(text, "*") {
            return call;
        }
        let is_name = text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let is_tool = is_name && (text.starts_with(|c: char| c.is_ascii_uppercase()) || text.contains('_'));
        if is_tool { Self::Tool(text.to_owned()) } else { Self::Shell(text.to_owned()) }
    }

    /// The kind of call, as it is spelt.
    pub fn tool(&self) -> &'static str {
        match self {
            Self::Shell(_) => "Bash",
            Self::Edit(_) => "Edit",
            Self::Write(_) => "Write",
            Self::Read(_) => "Read",
            Self::Fetch(_) => "WebFetch",
            Self::Mcp { .. } => "mcp",
            Self::Agent(_) => "Agent",
            Self::Skill(_) => "Skill",
            Self::Tool(_) => "Tool",
        }
    }

    pub fn is_on_path(&self) -> bool {
        matches!(self, Self::Read(_) | Self::Edit(_) | Self::Write(_))
    }

    /// What tells it from other calls of its kind.
    pub fn input(&self) -> Cow<'_, str> {
        match self {
            Self::Mcp { server, tool } => format!("{server}__{tool}").into(),
            Self::Shell(input)
            | Self::Edit(input)
            | Self::Write(input)
            | Self::Read(input)
            | Self::Fetch(input)
            | Self::Agent(input)
            | Self::Skill(input)
            | Self::Tool(input) => input.into(),
        }
    }

    /// Another call of the same kind.
    pub fn with_input(&self, input: String) -> Self {
        Self::of_tool(self.tool(), &input).unwrap_or_else(|| {
            let (server, tool) = input.split_once("__").unwrap_or((&input, "*"));
            Self::Mcp { server: server.to_owned(), tool: tool.to_owned() }
        })
    }

    fn of_tool(tool: &str, input: &str) -> Option<Self> {
        let input = input.to_owned();
        match tool {
            "Bash" => Some(Self::Shell(input)),
            "Edit" => Some(Self::Edit(input)),
            "Write" => Some(Self::Write(input)),
            "Read" => Some(Self::Read(input)),
            "WebFetch" => Some(Self::Fetch(input)),
            "Agent" => Some(Self::Agent(input)),
            "Skill" => Some(Self::Skill(input)),
            "Tool" => Some(Self::Tool(input)),
            _ => None,
        }
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mcp { server, tool } => write!(f, "mcp__{server}__{tool}"),
            // A name such as `websearch` needs `Tool(…)`, or it would be read back as a command.
            Self::Tool(name) if Self::parse(name) == *self => f.write_str(name),
            call => write!(f, "{}({})", call.tool(), call.input()),
        }
    }
}
