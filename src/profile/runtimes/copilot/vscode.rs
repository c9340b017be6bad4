//! Copilot's agents as VS Code reads them. It needs no key, gets past faults in the YAML, and has tools of its own.

use super::super::prelude::*;
use super::agent::{self, keys};
use super::tools::is_mcp;
use Job::{Delegate, Edit, Fetch, Find, Other, Read, Search, Shell, Todo, Write};

const SOURCE: &Evidence = &Evidence::new(Basis::Source, "microsoft/vscode promptsServiceImpl.ts at 004b38b");
const TOOLS: &Evidence =
    &Evidence::new(Basis::Documented, "https://code.visualstudio.com/docs/agents/reference/tools-reference");

pub static RUNTIME: Runtime = Runtime::new("vscode", "VS Code");

pub static AGENT: Profile = Profile {
    locations: &[
        Location::home(&[".github/chatmodes"], Files::Custom(chat_mode)),
        Location::joint(&[".github/agents", ".copilot/agents"], Files::MARKDOWN),
    ],
    dialect: Dialect { repair: Repair::Scan(&[]), allows_duplicate_keys: true, ..Dialect::UNKNOWN },
    keys: &keys(DESCRIPTION),
    on_broken: SOURCE.shows(Outcome::FieldsLost),
    subfolders_qualify_names: true,
    vocabulary: Some(&VOCABULARY),
    grants,
    ..Profile::new("vscode-agent", &RUNTIME, Kind::Agent, SOURCE)
};

fn chat_mode(below: &str) -> Option<Result<(), Unread>> {
    if below.ends_with(".chatmode.md") { Some(Ok(())) } else { None }
}

const READ: &[&str] = &[
    "readFile",
    "problems",
    "getNotebookSummary",
    "readNotebookCellOutput",
    "terminalLastCommand",
    "terminalSelection",
    "getTaskOutput",
    "viewImage",
];
const SEARCH: &[&str] =
    &["codebase", "textSearch", "fileSearch", "listDirectory", "usages", "changes", "searchResults"];
const EDIT: &[&str] =
    &["editFiles", "createFile", "createDirectory", "editNotebook", "createJupyterNotebook", "rename"];
const TERMINAL: &[&str] = &["runInTerminal", "sendToTerminal", "getTerminalOutput", "awaitTerminal", "killTerminal"];
const TASKS: &[&str] = &["createAndRunTask", "runTask", "getTaskOutput"];
const EXECUTE: &[&str] = &[
    "runInTerminal",
    "sendToTerminal",
    "getTerminalOutput",
    "awaitTerminal",
    "killTerminal",
    "createAndRunTask",
    "runTask",
    "runNotebookCell",
    "runTests",
    "testFailure",
];
const EDITOR: &[&str] = &[
    "runCommand",
    "installExtension",
    "newWorkspace",
    "extensions",
    "vscodeAPI",
    "askQuestions",
    "getProjectSetupInfo",
];

/// A tool is called by its bare name here. Files also write it after its set's, as in `execute/runTask`.
static VOCABULARY: Vocabulary = Vocabulary {
    tools: &[
        Tool::usual("readFile", Read),
        Tool::usual("problems", Other),
        Tool::usual("getNotebookSummary", Other),
        Tool::usual("readNotebookCellOutput", Other),
        Tool::usual("terminalLastCommand", Other),
        Tool::usual("terminalSelection", Other),
        Tool::usual("getTaskOutput", Other),
        Tool::usual("viewImage", Other),
        Tool::usual("textSearch", Search),
        Tool::usual("codebase", Search),
        Tool::usual("usages", Search),
        Tool::usual("fileSearch", Find),
        Tool::usual("listDirectory", Find),
        Tool::usual("findTestFiles", Find),
        Tool::usual("changes", Other),
        Tool::usual("searchResults", Other),
        Tool::usual("editFiles", Edit),
        Tool::usual("editNotebook", Edit),
        Tool::usual("rename", Edit),
        Tool::usual("createFile", Write),
        Tool::usual("createDirectory", Write),
        Tool::usual("createJupyterNotebook", Write),
        Tool::usual("newWorkspace", Write),
        Tool::usual("runInTerminal", Shell),
        Tool::usual("sendToTerminal", Shell),
        Tool::usual("createAndRunTask", Shell),
        Tool::usual("runTask", Shell),
        Tool::usual("runNotebookCell", Shell),
        Tool::usual("runTests", Shell),
        Tool::usual("runCommand", Shell),
        Tool::usual("installExtension", Shell),
        Tool::usual("getTerminalOutput", Other),
        Tool::usual("awaitTerminal", Other),
        Tool::usual("killTerminal", Other),
        Tool::usual("testFailure", Other),
        Tool::usual("fetch", Fetch),
        Tool::usual("browser", Fetch),
        Tool::usual("openSimpleBrowser", Fetch),
        Tool::usual("githubRepo", Fetch),
        Tool::usual("githubTextSearch", Fetch),
        Tool::usual("runSubagent", Delegate),
        Tool::usual("todos", Todo),
        Tool::usual("extensions", Other),
        Tool::usual("vscodeAPI", Other),
        Tool::usual("askQuestions", Other),
        Tool::usual("getProjectSetupInfo", Other),
        Tool::usual("think", Other),
    ],
    aliases: &[
        ("read", READ),
        ("search", SEARCH),
        ("edit", EDIT),
        ("execute", EXECUTE),
        ("vscode", EDITOR),
        ("web", &["fetch", "githubRepo"]),
        ("agent", &["runSubagent"]),
        ("todo", &["todos"]),
        ("runCommands", TERMINAL),
        ("runTasks", TASKS),
        ("runNotebooks", &["runNotebookCell"]),
        ("new", &["newWorkspace", "runCommand", "installExtension", "getProjectSetupInfo"]),
        ("shell", EXECUTE),
        ("custom-agent", &["runSubagent"]),
    ],
    any_case: false,
    is_external: |name| name.contains(['/', '.']),
    on_unknown: TOOLS.shows(Outcome::Ignored),
    unfamiliar: Severity::Info,
    retired: Severity::Info,
};

/// The built-in tools that an entry stands for. None for a tool of an extension or a server.
fn built_in(entry: &str) -> Vec<&'static str> {
    let name = match entry.split_once('/') {
        Some(_) if is_mcp(entry) => return Vec::new(),
        Some((set, "*") | (set @ "browser", _)) => set,
        Some((_, tool)) => tool,
        None => entry,
    };
    VOCABULARY.resolve(name).map(|tool| tool.name).collect()
}

fn grants(settings: &mut Settings, _path: &str) -> Grants {
    agent::settle_invocation(settings);
    let listed = settings.value("tools");
    // In a string of names and commas, VS Code lets each name have quotes of its own.
    let entries = || listed.texts().map(|entry| entry.trim_matches(['\'', '"']));
    if !listed.is_set() || entries().any(|entry| entry == "*") {
        let everything = Holdings { tools: ToolSet::everything(), has_mcp: true, approval: Approval::Inherited };
        return Grants::agent(&VOCABULARY, everything);
    }
    let (mut names, mut has_unclassified_tool) = (Vec::new(), false);
    for entry in entries() {
        let tools = built_in(entry);
        if tools.is_empty() {
            names.push(entry);
            // The CLI's own names, such as `grep`, are no extension's.
            has_unclassified_tool |= !is_mcp(entry) && super::tools::VOCABULARY.resolve(entry).next().is_none();
        }
        names.extend(tools);
    }
    let held = Holdings { tools: ToolSet::of(names), has_mcp: entries().any(is_mcp), approval: Approval::Inherited };
    let mut grants = Grants::agent(&VOCABULARY, held);
    if has_unclassified_tool {
        leave_open(&mut grants);
    }
    grants
}

/// Nothing says what a tool from an extension does, so what is not known to be held is unknown.
fn leave_open(grants: &mut Grants) {
    let Some(can) = &mut grants.capabilities else { return };
    for capability in [&mut can.read, &mut can.write, &mut can.shell, &mut can.network, &mut can.delegate] {
        if *capability == Some(false) {
            *capability = None;
        }
    }
    if can.shell.is_none() {
        grants.approval = None;
    }
}

#[cfg(test)]
mod tests {
    use crate::profile::Capabilities;
    use crate::testing::Case;

    fn in_vs_code(keys: &str) -> Capabilities {
        let case = Case::new(".github/agents/a.agent.md", &format!("---\n{keys}\n---\nText\n"));
        let (project, _) = case.load();
        let reader = &project.tree.get(&case.path).unwrap().readers()[0];
        assert_eq!((reader.profile.id, reader.loads), ("vscode-agent", Some(true)));
        reader.grants.capabilities.unwrap()
    }

    #[test]
    fn tasks_tests_and_notebooks_run_commands() {
        for tool in ["execute/createAndRunTask", "runTasks", "runTests", "runNotebooks", "vscode/installExtension"] {
            assert_eq!(in_vs_code(&format!("tools: [read, {tool}]")).shell, Some(true), "{tool}");
        }
        assert_eq!(in_vs_code("tools: [edit/editNotebook]").write, Some(true));
        assert_eq!(in_vs_code("tools: read, 'execute'").shell, Some(true));
        assert_eq!(in_vs_code("tools: [browser]").network, Some(true));
    }

    #[test]
    fn an_unclassified_tool_leaves_capabilities_unknown() {
        assert_eq!(in_vs_code("tools: [read, search/usages]").mutates(), Some(false));
        assert_eq!(in_vs_code("tools: [read, execute/somethingNew]").shell, None);
    }

    #[test]
    fn a_fault_in_one_entry_loses_no_other() {
        assert_eq!(in_vs_code("description: Use when: x\ntools: [read]").write, Some(false));
    }

    #[test]
    fn a_chat_mode_is_an_agent() {
        let case = Case::new(".github/chatmodes/plan.chatmode.md", "---\ntools: [codebase, editFiles]\n---\nText\n");
        let (project, _) = case.load();
        let file = project.tree.get(&case.path).unwrap();
        assert_eq!((file.profile().id, file.name()), ("vscode-agent", Some("plan")));
        assert_eq!(file.effective().grants.capabilities.unwrap().write, Some(true));
    }
}
