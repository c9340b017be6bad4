//! One use of a tool, spelt the same for every runtime.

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
            Self::Shell(command) => write!(f, "Bash({command})"),
            Self::Edit(path) => write!(f, "Edit({path})"),
            Self::Write(path) => write!(f, "Write({path})"),
            Self::Read(path) => write!(f, "Read({path})"),
            Self::Fetch(url) => write!(f, "WebFetch({url})"),
            Self::Mcp { server, tool } => write!(f, "mcp__{server}__{tool}"),
            Self::Agent(name) => write!(f, "Agent({name})"),
            Self::Skill(name) => write!(f, "Skill({name})"),
            Self::Tool(name) if Self::parse(name) == *self => f.write_str(name),
            // A name such as `websearch` would be read back as a command.
            Self::Tool(name) => write!(f, "Tool({name})"),
        }
    }
}
