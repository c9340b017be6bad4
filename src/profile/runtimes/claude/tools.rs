use super::super::prelude::*;
use super::OBSERVED;
use crate::syntax::words::tool_and_pattern;
use Job::{Delegate, Edit, Fetch, Find, Other, Read, Search, Shell, Todo, WebSearch, Write};
use Standing::{Conditional, Retired, Withheld};

pub static VOCABULARY: Vocabulary = Vocabulary {
    tools: &[
        Tool::usual("Read", Read),
        Tool::with(Conditional, "Grep", Search),
        Tool::with(Conditional, "Glob", Find),
        Tool::usual("Write", Write),
        Tool::usual("Edit", Edit),
        Tool::usual("NotebookEdit", Edit),
        Tool::usual("Bash", Shell),
        Tool::usual("Monitor", Shell),
        Tool::with(Conditional, "PowerShell", Shell),
        Tool::usual("WebFetch", Fetch),
        Tool::usual("WebSearch", WebSearch),
        Tool::usual("Agent", Delegate),
        Tool::usual("Skill", Other),
        Tool::usual("CronCreate", Other),
        Tool::usual("CronDelete", Other),
        Tool::usual("CronList", Other),
        Tool::usual("EnterWorktree", Other),
        Tool::usual("ExitWorktree", Other),
        Tool::usual("ListAgents", Other),
        Tool::usual("ReportFindings", Other),
        Tool::usual("SendMessage", Other),
        Tool::usual("TaskStop", Other),
        Tool::usual("ToolSearch", Other),
        Tool::with(Conditional, "TodoWrite", Todo),
        Tool::with(Conditional, "TaskCreate", Todo),
        Tool::with(Conditional, "TaskGet", Todo),
        Tool::with(Conditional, "TaskList", Todo),
        Tool::with(Conditional, "TaskUpdate", Todo),
        Tool::with(Conditional, "ExitPlanMode", Other),
        Tool::with(Conditional, "Artifact", Other),
        Tool::with(Conditional, "ListMcpResourcesTool", Other),
        Tool::with(Conditional, "ReadMcpResourceTool", Other),
        Tool::with(Conditional, "LSP", Other),
        Tool::with(Conditional, "PushNotification", Other),
        Tool::with(Conditional, "RemoteTrigger", Other),
        Tool::with(Conditional, "SendUserFile", Other),
        Tool::with(Conditional, "ShareOnboardingGuide", Other),
        Tool::with(Withheld, "AskUserQuestion", Other),
        Tool::with(Withheld, "EndConversation", Other),
        Tool::with(Withheld, "EnterPlanMode", Other),
        Tool::with(Withheld, "ScheduleWakeup", Other),
        Tool::with(Withheld, "TaskOutput", Other),
        Tool::with(Withheld, "WaitForMcpServers", Other),
        Tool::with(Withheld, "Workflow", Other),
        Tool::with(Retired, "MultiEdit", Other),
        Tool::with(Retired, "LS", Other),
        Tool::with(Retired, "NotebookRead", Other),
        Tool::with(Retired, "TodoRead", Other),
        Tool::with(Retired, "BashOutput", Other),
        Tool::with(Retired, "SlashCommand", Other),
    ],
    aliases: &[("Task", &["Agent"]), ("KillShell", &["TaskStop"]), ("KillBash", &["TaskStop"])],
    any_case: false,
    is_external: |name| {
        name.strip_prefix(MCP).is_some_and(|rest| !rest.is_empty() && !rest.contains(char::is_whitespace))
    },
    on_unknown: OBSERVED.shows(Outcome::Ignored),
    unfamiliar: Severity::Warning,
    retired: Severity::Info,
};

pub const MCP: &str = "mcp__";
pub const ALL_MCP: &str = "mcp__*";

pub const fn words(list: ToolList) -> Words {
    let split = Some(Split::CommasAndSpacesOutsideParentheses);
    Words { refers: Refers::Tools(list), string: split, list: split }
}

pub fn is_whole_server(name: &str) -> bool {
    name.strip_prefix(MCP).and_then(|rest| rest.strip_suffix("__*")).is_some_and(|server| !server.contains('*'))
}

/// The name under which an entry's tool is held, with a whole server as `mcp__server__*`.
pub fn canonical(entry: &str) -> Option<String> {
    let (name, _) = tool_and_pattern(entry);
    match name.strip_prefix(MCP) {
        Some(_) if is_whole_server(name) || name == ALL_MCP => Some(name.to_owned()),
        Some(_) if name.contains('*') => None,
        Some(rest) if rest.contains("__") => Some(name.to_owned()),
        Some(_) => Some(format!("{name}__*")),
        None => VOCABULARY.resolve(name).find(|tool| tool.can_be_held()).map(|tool| tool.name.to_owned()),
    }
}
