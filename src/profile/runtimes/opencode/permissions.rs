//! The keys `permission` and `tools`, and what they leave to an agent that stands alone.

use super::super::prelude::*;
use super::rules::{Rule, permission_of};
use super::ruleset::Ruleset;
use super::{OBSERVED, calls, merged};
use crate::permission::Decision;
use Job::{Delegate, Edit, Fetch, Find, Other, Read, Search, Shell, Todo, WebSearch, Write};

pub static VOCABULARY: Vocabulary = Vocabulary {
    tools: &[
        Tool::usual("read", Read),
        Tool::usual("grep", Search),
        Tool::usual("glob", Find),
        Tool::usual("write", Write),
        Tool::usual("edit", Edit),
        Tool::usual("bash", Shell),
        Tool::usual("webfetch", Fetch),
        Tool::with(Standing::Conditional, "websearch", WebSearch),
        Tool::usual("task", Delegate),
        Tool::usual("todowrite", Todo),
        Tool::usual("skill", Other),
        Tool::usual("question", Other),
    ],
    aliases: &[],
    any_case: false,
    is_external: |name| name.contains('_'),
    on_unknown: OBSERVED.shows(Outcome::Ignored),
    unfamiliar: Severity::Info,
    retired: Severity::Info,
};

const ACTION: Shape = Shape::Choice(&Choices::exact(&[
    Choice::ranked(0, "deny", "Calls are refused."),
    Choice::ranked(1, "ask", "Each call needs approval."),
    Choice::ranked(2, "allow", "Calls run without approval."),
]));
const ACTION_OR_PATTERNS: Shape = Shape::Either(&ACTION, &Shape::MapOf(&ACTION));

const fn permission(name: &'static str, doc: &'static str, mistaken_as: &'static [&'static str]) -> Key {
    Key::new(name, ACTION_OR_PATTERNS, doc)
        .default(Fallback::Text("allow"))
        .permission(Breadth::Granted)
        .mistaken_as(mistaken_as)
}

const SHELL_NAMES: &[&str] = &["shell", "execute", "terminal", "run-command", "run-shell-command", "commands"];
const FETCH_NAMES: &[&str] = &["fetch", "web"];
const TASK_NAMES: &[&str] = &["agent", "agents", "subagent", "delegate"];

const PERMISSIONS: Record = Record::open(
    &[
        permission("bash", "Shell commands, by pattern.", SHELL_NAMES),
        permission("edit", "Every change to files, by path.", &["write", "write-file", "patch", "multiedit"]),
        permission("read", "Reading files, by path.", &["read-file"]),
        permission("grep", "Searching in files.", &[]),
        permission("glob", "Finding files.", &[]),
        permission("list", "Listing folders.", &[]),
        permission("task", "Starting agents, by name.", TASK_NAMES),
        permission("skill", "Loading skills, by name.", &[]),
        permission("lsp", "Language server queries.", &[]),
        permission("external_directory", "Paths outside the project.", &[]).default(Fallback::Text("ask")),
        permission("webfetch", "Fetching web pages.", FETCH_NAMES).shape(ACTION),
        permission("websearch", "Searching the web.", &[]).shape(ACTION),
        permission("todowrite", "The task list.", &[]).shape(ACTION),
        permission("question", "Asking the user.", &[]).shape(ACTION).default(Fallback::Text("deny")),
        permission("doom_loop", "Repeating one call.", &[]).shape(ACTION).default(Fallback::Text("ask")),
    ],
    OBSERVED.shows(Outcome::Ignored),
    ACTION_OR_PATTERNS,
);

const fn switch(name: &'static str, mistaken_as: &'static [&'static str]) -> Key {
    Key::new(name, BOOL, "Allows or denies the tool.")
        .default(Fallback::Bool(true))
        .permission(Breadth::Granted)
        .mistaken_as(mistaken_as)
}

const SWITCHES: Record = Record::open(
    &[
        switch("bash", SHELL_NAMES),
        switch("edit", &["multiedit", "apply-patch"]),
        switch("write", &["write-file"]),
        switch("patch", &[]),
        switch("read", &["read-file"]),
        switch("grep", &[]),
        switch("glob", &[]),
        switch("list", &[]),
        switch("task", TASK_NAMES),
        switch("skill", &[]),
        switch("webfetch", FETCH_NAMES),
        switch("websearch", &[]),
        switch("todowrite", &[]),
    ],
    OBSERVED.shows(Outcome::Ignored),
    BOOL,
);

pub const PERMISSION: Key = Key::new(
    "permission",
    Shape::Either(&ACTION, &Shape::Record(&PERMISSIONS)),
    "What it may do. Rules count in the order written, and the last match wins.",
)
.default(Fallback::Unset("everything is allowed, commands included"))
.permission(Breadth::Granted);

pub const TOOLS: Key = Key::new(
    "tools",
    Shape::Record(&SWITCHES),
    "Allows or denies tools by name. It is no allow-list: other tools stay on.",
)
.default(Fallback::Unset("every tool stays on"))
.permission(Breadth::Granted);

/// Stands for any tool of an MCP server, which is named `server_tool`.
const ANY_MCP_TOOL: &str = "*_*";

pub fn offered_tools(rules: &Ruleset) -> ToolSet {
    let names = VOCABULARY.tools.iter().map(|tool| tool.name);
    let (mut offered, mut withheld): (Vec<&str>, Vec<&str>) =
        names.partition(|tool| rules.withholding(permission_of(tool)).is_none());
    if rules.withholding(ANY_MCP_TOOL).is_some() {
        offered.sort_unstable();
        return ToolSet::of(offered);
    }
    withheld.sort_unstable();
    ToolSet { except: ToolSet::of(withheld).names, ..ToolSet::everything() }
}

/// The rules that can still decide a call under `permission`: the last for every call, and all that follow it.
fn live_rules<'a>(rules: &'a Ruleset, permission: &str) -> Vec<&'a Rule> {
    let all: Vec<&Rule> = rules.all().collect();
    let catch_all = all.iter().rposition(|rule| rule.matches(permission, "*"));
    all[catch_all.unwrap_or(0)..].to_vec()
}

fn confines_edits(rules: &Ruleset) -> bool {
    live_rules(rules, "edit").first().is_some_and(|catch_all| catch_all.decision == Decision::Deny)
}

fn approval(rules: &Ruleset) -> Approval {
    let for_bash = live_rules(rules, "bash").into_iter().filter(|rule| rule.names("bash"));
    let decisions: Vec<Decision> = for_bash.map(|rule| rule.decision).collect();
    match decisions.iter().max() {
        Some(Decision::Allow) if decisions.iter().all(|decision| *decision == Decision::Allow) => Approval::None,
        Some(Decision::Allow) => Approval::Partial,
        Some(Decision::Ask) => Approval::Required,
        _ => Approval::Refused,
    }
}

/// What an agent in Markdown may do by its own file.
pub fn grants(settings: &Settings, path: &str) -> Grants {
    let own = merged::own_table(settings, &path.into()).into_rules();
    let rules = Ruleset::new(&merged::name_of(settings, path), Default::default(), own);
    let tools = offered_tools(&rules);
    let opens_a_server =
        |rule: &&Rule| rule.name.contains('_') && !calls::is_built_in(&rule.name) && rule.decision > Decision::Deny;
    let has_mcp = tools.all || live_rules(&rules, ANY_MCP_TOOL).iter().any(opens_a_server);
    let held = Grants::agent(&VOCABULARY, Holdings { tools, has_mcp, approval: approval(&rules) });
    let grants = Grants { edits_are_confined: confines_edits(&rules), ..held };
    let not_a_list =
        NoEffect.on("tools", "it is no allow-list, so every other tool stays on; start it with `\"*\": false`");
    let is_meant_as_list = looks_like_an_allow_list(settings.value(TOOLS.name));
    grants.with(not_a_list.when(is_meant_as_list && !settings.value(PERMISSION.name).is_set()))
}

/// It only switches tools on, and leaves out one that changes things.
pub fn looks_like_an_allow_list(tools: &Value) -> bool {
    let switches = tools.fields();
    let only_allows = !switches.is_empty() && switches.iter().all(|field| field.value.is_true());
    let is_left_out = |tool: &&str| !switches.iter().any(|field| permission_of(&field.name) == *tool);
    // Switching on a server's tools is what the key is for. Beside those, only a list for reading is surely a limit.
    let is_a_servers = |name: &str| name.contains('_') && !calls::is_built_in(name);
    let opens_a_server = switches.iter().any(|field| is_a_servers(&field.name));
    let is_for_reading = !is_left_out(&"read") && is_left_out(&"edit");
    only_allows && ["bash", "edit"].iter().any(is_left_out) && (is_for_reading || !opens_a_server)
}
