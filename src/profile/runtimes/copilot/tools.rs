use super::super::prelude::*;
use super::OBSERVED;
use Job::{Delegate, Edit, Fetch, Find, Other, Read, Search, Shell, Todo, WebSearch, Write};

const SHELL: &[&str] = &["bash", "read_bash", "stop_bash", "list_bash"];
const EDIT: &[&str] = &["create", "edit"];
const SEARCH: &[&str] = &["grep", "glob"];
const AGENT: &[&str] = &["task", "read_agent", "list_agents", "write_agent"];
const WEB: &[&str] = &["web_fetch", "web_search"];

/// VS Code's tools and tool sets that grant nothing in the CLI.
const VS_CODE_ONLY: &[&str] = &[
    "browser",
    "changes",
    "editNotebook",
    "extensions",
    "fetch",
    "findTestFiles",
    "githubRepo",
    "new",
    "openSimpleBrowser",
    "problems",
    "runNotebooks",
    "runTasks",
    "runTests",
    "searchResults",
    "terminalCommand",
    "terminalLastCommand",
    "terminalSelection",
    "testFailure",
    "think",
    "todos",
    "usages",
    "vscode",
    "vscodeAPI",
];
/// How the model sees the tools of Copilot in an editor. Agents are written with these names too, so they are no typos.
const IN_OTHER_EDITORS: &[&str] =
    &["create_directory", "create_file", "file_search", "list_dir", "read_file", "run_in_terminal", "run_subagent"];
const TOOL_SETS: &[&str] = &[
    "read",
    "search",
    "edit",
    "execute",
    "agent",
    "web",
    "vscode",
    "runCommands",
    "runTasks",
    "runNotebooks",
    "new",
    "browser",
];

pub static VOCABULARY: Vocabulary = Vocabulary {
    tools: &[
        Tool::usual("view", Read),
        Tool::usual("grep", Search),
        Tool::usual("glob", Find),
        Tool::usual("create", Write),
        Tool::usual("edit", Edit),
        Tool::usual("bash", Shell),
        Tool::usual("read_bash", Other),
        Tool::usual("stop_bash", Other),
        Tool::usual("list_bash", Other),
        Tool::usual("web_fetch", Fetch),
        Tool::usual("web_search", WebSearch),
        Tool::usual("task", Delegate),
        Tool::usual("read_agent", Other),
        Tool::usual("list_agents", Other),
        Tool::usual("write_agent", Other),
        Tool::usual("update_todo", Todo),
        Tool::usual("skill", Other),
        Tool::usual("sql", Other),
        Tool::usual("session_store_sql", Other),
        Tool::usual("tool_search_tool", Other),
        Tool::usual("fetch_copilot_cli_documentation", Other),
    ],
    aliases: &[
        ("read", &["view"]),
        ("search", SEARCH),
        ("edit", EDIT),
        ("execute", SHELL),
        ("agent", AGENT),
        ("web", WEB),
        ("todo", &["update_todo"]),
        ("NotebookRead", &["view"]),
        ("readFile", &["view"]),
        ("read/readFile", &["view"]),
        ("codebase", SEARCH),
        ("search/codebase", SEARCH),
        ("Write", EDIT),
        ("MultiEdit", EDIT),
        ("NotebookEdit", EDIT),
        ("editFiles", &["edit"]),
        ("edit/editFiles", &["edit"]),
        ("createFile", &["create"]),
        ("edit/createFile", &["create"]),
        ("createDirectory", &["create"]),
        ("edit/createDirectory", &["create"]),
        ("shell", SHELL),
        ("bash", SHELL),
        ("powershell", SHELL),
        ("runCommands", SHELL),
        ("runInTerminal", SHELL),
        ("execute/runInTerminal", SHELL),
        ("runCommands/runInTerminal", SHELL),
        ("custom-agent", AGENT),
        ("task", AGENT),
        ("runSubagent", AGENT),
        ("agent/runSubagent", AGENT),
        ("WebSearch", WEB),
        ("WebFetch", WEB),
        ("web/fetch", &["web_fetch"]),
        ("TodoWrite", &["update_todo"]),
    ],
    any_case: true,
    is_external: |name| name.contains(['/', '.']) || VS_CODE_ONLY.contains(&name) || IN_OTHER_EDITORS.contains(&name),
    on_unknown: OBSERVED.shows(Outcome::Ignored),
    // Any extension or MCP server may add a name.
    unfamiliar: Severity::Info,
    retired: Severity::Info,
};

pub const LIST: Words = Words::list_or(
    Split::Commas,
    Refers::Tools(ToolList {
        purpose: Purpose::Allow,
        patterns: Patterns::Unsupported,
        star: Star::Everything,
        allows_wildcard: |name| name.ends_with("/*"),
    }),
);

pub fn is_mcp(name: &str) -> bool {
    name.split_once('/').is_some_and(|(server, _)| !TOOL_SETS.contains(&server))
}

pub fn held(listed: &Value) -> ToolSet {
    if !listed.is_set() || listed.texts().any(|name| name == "*") {
        return ToolSet::everything();
    }
    let own = listed.texts().flat_map(|name| VOCABULARY.resolve(name)).map(|tool| tool.name as &str);
    let is_external = |name: &&str| (VOCABULARY.is_external)(name) && VOCABULARY.resolve(name).next().is_none();
    ToolSet::of(own.chain(listed.texts().filter(is_external)).chain(["skill", "sql"]))
}
