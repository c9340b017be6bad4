use super::super::prelude::*;
use super::{DIALECT, OBSERVED, RUNTIME, SOURCE};
use crate::syntax::frontmatter::Frontmatter;
use Job::{Delegate, Edit, Fetch, Find, Other, Read, Search, Shell, Todo, WebSearch, Write};

const DROPPED: Fact<Outcome> = OBSERVED.shows(Outcome::Dropped);

pub static VOCABULARY: Vocabulary = Vocabulary {
    tools: &[
        Tool::usual("read_file", Read),
        Tool::usual("read_many_files", Read),
        Tool::usual("glob", Find),
        Tool::usual("list_directory", Find),
        Tool::usual("grep_search", Search),
        Tool::usual("write_file", Write),
        Tool::usual("replace", Edit),
        Tool::usual("run_shell_command", Shell),
        Tool::usual("web_fetch", Fetch),
        Tool::usual("google_web_search", WebSearch),
        Tool::usual("write_todos", Todo),
        // A subagent never gets agent tools.
        Tool::with(Standing::Withheld, "invoke_agent", Delegate),
        Tool::with(Standing::Fatal, "save_memory", Other),
        // These two are offered, yet cannot be listed.
        Tool::with(Standing::Fatal, "list_background_processes", Other),
        Tool::with(Standing::Fatal, "read_background_output", Other),
        Tool::usual("activate_skill", Other),
        Tool::usual("ask_user", Other),
        Tool::usual("get_internal_docs", Other),
        Tool::usual("enter_plan_mode", Other),
        Tool::usual("exit_plan_mode", Other),
        Tool::usual("update_topic", Other),
        Tool::usual("complete_task", Other),
        Tool::usual("read_mcp_resource", Other),
        Tool::usual("list_mcp_resources", Other),
        Tool::usual("tracker_create_task", Other),
        Tool::usual("tracker_update_task", Other),
        Tool::usual("tracker_get_task", Other),
        Tool::usual("tracker_list_tasks", Other),
        Tool::usual("tracker_add_dependency", Other),
        Tool::usual("tracker_visualize", Other),
    ],
    aliases: &[("search_file_content", &["grep_search"])],
    any_case: false,
    is_external: |name| is_mcp(name) || name.starts_with("discovered_tool_"),
    on_unknown: DROPPED,
    unfamiliar: Severity::Warning,
    retired: Severity::Info,
};

/// `mcp_*`, `mcp_SERVER_*` or `mcp_SERVER_TOOL`.
fn is_mcp(name: &str) -> bool {
    let is_slug =
        |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "_.:-".contains(c));
    let parts = name.strip_prefix("mcp_").and_then(|rest| rest.split_once('_'));
    name == "mcp_*" || parts.is_some_and(|(server, tool)| is_slug(server) && (tool == "*" || is_slug(tool)))
}

const TOOLS: Words = Words::list(Refers::Tools(ToolList {
    purpose: Purpose::Allow,
    patterns: Patterns::Unsupported,
    star: Star::Everything,
    allows_wildcard: is_mcp,
}));

const TRANSPORTS: Choices = Choices::exact(&[Choice::new("sse", "Server-sent events."), Choice::new("http", "HTTP.")]);

const SERVER: Record = Record::closed(
    &[
        Key::new("command", Shape::Text, "The program to start.").role(Role::Instruction),
        Key::new("args", STRINGS, "The program's arguments."),
        Key::new("env", Shape::MapOf(&Shape::Text), "The program's environment."),
        Key::new("cwd", Shape::Text, "The program's folder."),
        Key::new("url", Shape::Text, "The server's address."),
        Key::new("http_url", Shape::Text, "The server's streaming address."),
        Key::new("headers", Shape::MapOf(&Shape::Text), "Headers for each request."),
        Key::new("tcp", Shape::Text, "The server's socket."),
        Key::new("type", Shape::Choice(&TRANSPORTS), "The transport."),
        Key::new("timeout", Shape::Number, "Milliseconds to wait."),
        Key::new("trust", BOOL, "Its tools run without approval.")
            .default(Fallback::Bool(false))
            .permission(Breadth::When(true)),
        Key::new("description", Shape::Text, "What the server is for.").advisory(),
        Key::new("include_tools", STRINGS, "The only tools of the server that it gets.")
            .default(Fallback::Unset("every tool of the server"))
            .permission(Breadth::AllowList)
            .mistaken_as(synonyms::ALLOWED_TOOLS),
        Key::new("exclude_tools", STRINGS, "Tools of the server that it does not get.")
            .permission(Breadth::FewerEntries)
            .mistaken_as(synonyms::DENIED_TOOLS),
        Key::new("auth", ANY_MAP, "How it signs in."),
    ],
    OBSERVED.shows(Outcome::Ignored),
);

const KINDS: Choices =
    Choices::exact(&[Choice::new("local", "Runs here."), Choice::new("remote", "Runs on a server.")]);
const KIND: Key = Key::new("kind", Shape::Choice(&KINDS), "Where it runs.").default(Fallback::Text("local"));
const DISPLAY_NAME: Key = Key::new("display_name", Shape::Text, "Its name in the interface.").advisory();
const SLUG: Key = NAME
    .shape(Shape::Custom("lower-case letters, digits, `-` and `_`", |node| {
        text_if(node, |name| {
            !name.is_empty() && name.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
        })
    }))
    .required();

const FILES: Files = Files::Custom(|below| match Files::Flat(&[".md"]).read(below)? {
    Ok(()) if below.starts_with('_') => {
        Some(Err(Unread { deliberate: true, ..Unread::because("its name starts with `_`") }))
    }
    read => Some(read),
});

const EITHER_KIND: Profile = Profile {
    locations: &[Location::home(&[".gemini/agents"], FILES), Location::plugin(&["agents"], FILES)],
    dialect: DIALECT,
    on_unknown_key: DROPPED,
    on_invalid: DROPPED,
    needs_frontmatter: true,
    follows_links: false,
    on_same_name: SOURCE.shows(Outcome::Dropped),
    ..Profile::new("gemini-agent", &RUNTIME, Kind::Agent, OBSERVED)
};

pub static AGENT: Profile = Profile {
    keys: &[
        SLUG,
        DESCRIPTION.shape(NON_EMPTY_TEXT).required(),
        KIND,
        DISPLAY_NAME,
        Key::new("tools", Shape::Words(&TOOLS), "The tools that it holds.")
            .default(Fallback::Unset("the parent's tools, MCP included"))
            .permission(Breadth::Granted)
            .mistaken_as(synonyms::ALLOWED_TOOLS),
        Key::new("mcp_servers", Shape::MapOf(&Shape::Record(&SERVER)), "MCP servers of its own, by name.")
            .permission(Breadth::MoreEntries)
            .mistaken_as(synonyms::MCP_SERVERS),
        model(&["inherit"]),
        Key::new("temperature", Shape::Number, "The sampling temperature.").default(Fallback::Number(1.0)),
        Key::new("max_turns", Shape::Count, "How many turns it may take.")
            .default(Fallback::Number(30.0))
            .mistaken_as(synonyms::TURNS),
        Key::new("timeout_mins", Shape::Count, "How many minutes it may take.")
            .default(Fallback::Number(10.0))
            .mistaken_as(&["timeout-minutes"]),
    ],
    vocabulary: Some(&VOCABULARY),
    marks: &["timeout_mins", "max_turns", "mcp_servers", "display_name", "agent_card_url"],
    template_slots: Some(SOURCE.shows(&["query", "cliVersion", "activeModel", "today"])),
    variant: |frontmatter, _| if is_remote(frontmatter) { Some(&REMOTE) } else { None },
    grants,
    ..EITHER_KIND
};

static REMOTE: Profile = Profile {
    dialect: Dialect { allows_list: true, ..DIALECT },
    keys: &[
        SLUG,
        DESCRIPTION,
        KIND.default(Fallback::Text("remote")),
        DISPLAY_NAME,
        Key::new("agent_card_url", Shape::Text, "The address of the remote agent's card."),
        Key::new("agent_card_json", Shape::Text, "The remote agent's card."),
        Key::new("auth", ANY_MAP, "How it signs in."),
    ],
    ..EITHER_KIND
};

fn is_remote(frontmatter: &Frontmatter) -> bool {
    frontmatter.other.as_ref().is_some_and(|block| block.list().is_some())
        || frontmatter.entries.iter().any(|entry| matches!(entry.key.as_str(), "agent_card_url" | "agent_card_json"))
}

fn grants(settings: &mut Settings, _path: &str) -> Grants {
    if let Some(model) = settings.get("model")
        && settings.text("model").is_empty()
    {
        settings.replace("model", model.key.default.value(""));
    }
    let listed = settings.value("tools");
    let tools = if !listed.is_set() || listed.texts().any(|name| name == "*") {
        ToolSet { except: vec!["invoke_agent".into()], ..ToolSet::everything() }
    } else {
        let own = listed.texts().flat_map(|name| VOCABULARY.resolve(name)).filter(|tool| tool.can_be_held());
        ToolSet::of(
            own.map(|tool| tool.name as &str).chain(listed.texts().filter(|name| (VOCABULARY.is_external)(name))),
        )
    };
    let has_mcp =
        tools.all || tools.names.iter().any(|name| is_mcp(name)) || !settings.value("mcp_servers").fields().is_empty();
    Grants::agent(&VOCABULARY, Holdings { tools, has_mcp, approval: Approval::Inherited })
}
