use super::super::prelude::*;
use super::hooks::{self, HOOKS};
use super::permission::SHARED_MEMORY;
use super::tools::{self, ALL_MCP, MCP, VOCABULARY};
use super::{DIALECT, EFFORT, MODEL, OBSERVED, RUNTIME};
use crate::permission::{Level, Permissions};
use crate::syntax::words::tool_and_pattern;

const DOCUMENTED: &Evidence = &Evidence::new(Basis::Documented, "https://code.claude.com/docs/en/sub-agents");
const DROPPED: Fact<Outcome> = OBSERVED.shows(Outcome::Dropped);

const OFF: &[&str] = &["false", "none", "off", "no"];

const ALLOW: ToolList = ToolList {
    purpose: Purpose::Allow,
    patterns: Patterns::WholeTool { except_as_main: &["Agent", "Task"] },
    star: Star::Everything,
    allows_wildcard: tools::is_whole_server,
};

const DENY: ToolList = ToolList {
    purpose: Purpose::Deny,
    star: Star::VoidsTheList,
    allows_wildcard: |name| tools::is_whole_server(name) || name == ALL_MCP,
    ..ALLOW
};

const MODES: Choices = Choices {
    unset_rank: 2,
    ..Choices::exact(&[
        Choice::ranked(1, "default", "Edits and commands need approval."),
        Choice::ranked(1, "manual", "The same as `default`."),
        Choice::ranked(0, "plan", "It plans. Edits need approval even if a rule allows them."),
        Choice::ranked(0, "dontAsk", "Whatever would need approval is refused."),
        Choice::ranked(3, "acceptEdits", "Edits and simple file commands run without approval."),
        Choice::ranked(4, "auto", "A classifier approves calls."),
        Choice::ranked(5, "bypassPermissions", "Nothing needs approval, if the parent allows this mode."),
    ])
};

const MEMORIES: Choices = Choices::exact(&[
    Choice::new("user", "Shared by all projects."),
    Choice::new("project", "Kept with the project."),
    Choice::new("local", "Kept with the project, outside version control."),
]);

const ISOLATIONS: Choices = Choices {
    unset_rank: 1,
    ..Choices::exact(&[
        Choice::new("worktree", "A Git worktree of its own."),
        Choice::new("remote", "Another machine."),
    ])
};

const TOOLS: Key = Key::new("tools", Shape::Words(&tools::words(ALLOW)), "The tools that it holds.")
    .default(Fallback::Unset("every tool, MCP included"))
    .on_invalid(OBSERVED.shows(Outcome::ReadAsNothing))
    .rejects_null()
    .permission(Breadth::Granted)
    .mistaken_as(synonyms::ALLOWED_TOOLS);

const DISALLOWED_TOOLS: Key =
    Key::new("disallowedTools", Shape::Words(&tools::words(DENY)), "Tools taken away from it.")
        .default(Fallback::EmptyList)
        .permission(Breadth::Granted)
        .mistaken_as(synonyms::DENIED_TOOLS);

const PERMISSION_MODE: Key = Key::new(
    "permissionMode",
    Shape::Choice(&MODES),
    "What needs approval. A parent in `acceptEdits`, `auto` or `bypassPermissions` overrides it.",
)
.default(Fallback::Unset("the parent's mode"))
.off(&["inherit"])
.lax(&["default", "manual"])
.permission(Breadth::Ranked)
.mistaken_as(synonyms::APPROVAL);

const MCP_SERVERS: Key =
    Key::new("mcpServers", Shape::ListOf(&Shape::Any), "MCP servers whose tools it gets, on top of `tools`.")
        .default(Fallback::EmptyList)
        .permission(Breadth::MoreEntries)
        .mistaken_as(synonyms::MCP_SERVERS);

const INITIAL_PROMPT: Key =
    Key::new("initialPrompt", Shape::Text, "The first message, when it is run through `--agent`.")
        .role(Role::Instruction);

/// The keys of both scopes, around the six that differ.
const fn keys([name, description, mode, servers, hooks, prompt]: [Key; 6]) -> [Key; 21] {
    const TURNS: Shape = Shape::Custom("a positive whole number", |node| {
        let digits = node.string().map(|text| text.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default());
        let leading = digits.and_then(|digits| digits.parse().ok()).filter(|turns| *turns >= 1.0);
        Shape::Count.read_whole(node).or(leading.map(Value::Number))
    });
    const WINDOW: Shape = Shape::Custom("a whole number of at least 100000", |node| {
        if node.number()? >= 100_000.0 { Shape::Count.read_whole(node) } else { None }
    });
    const SKILLS: Words =
        Words::list_or(Split::Commas, Refers::Named { kind: Kind::Skill, built_in: &[], if_missing: "it is skipped" });
    const COLORS: Shape = Shape::Suggested(&["red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan"]);
    const MEMORY: Shape = Shape::Choice(&MEMORIES);
    const ISOLATION: Shape = Shape::Choice(&ISOLATIONS);
    const AS_WORKTREE: &[Translation] =
        &[Translation::new("worktree", "true", "worktree"), Translation::new("isolation", "true", "worktree")];
    const BOOLEAN: Shape = Shape::Bool(Booleans::OrQuoted);
    [
        name,
        description,
        TOOLS,
        DISALLOWED_TOOLS,
        MODEL,
        mode,
        Key::new("maxTurns", TURNS, "How many turns it may take.")
            .default(Fallback::Unset("no limit"))
            .mistaken_as(synonyms::TURNS),
        EFFORT,
        Key::new("background", BOOLEAN, "Always runs it in the background.")
            .default(Fallback::Unset("the caller decides"))
            .mistaken_as(synonyms::BACKGROUND),
        Key::new("memory", MEMORY, "Gives it a lasting memory, and with it Read, Write and Edit on any file.")
            .default(Fallback::Unset("off"))
            .off(OFF)
            .permission(Breadth::Granted),
        Key::new("isolation", ISOLATION, "Keeps its changes out of the main checkout.")
            .default(Fallback::Unset("it works in the main checkout"))
            .off(OFF)
            .permission(Breadth::Ranked)
            .translations(AS_WORKTREE),
        Key::new("skills", Shape::Words(&SKILLS), "Skills whose text is preloaded.")
            .default(Fallback::EmptyList)
            .mistaken_as(&["preload-skills"]),
        servers,
        hooks,
        prompt,
        Key::new("omitClaudeMd", BOOLEAN, "Keeps CLAUDE.md out of its context.").default(Fallback::Bool(false)),
        Key::new("autoCompactWindow", WINDOW, "The context size, in tokens, at which it compacts.")
            .default(Fallback::Unknown),
        Key::new("color", COLORS, "Its colour in the interface.")
            .role(Role::Appearance)
            .advisory()
            .evidence(DOCUMENTED),
        note("experimental", "Accepted; what it does is unknown.").default(Fallback::Unknown),
        note("observer", "Accepted; what it does is unknown.").default(Fallback::Unknown),
        note("observerMessage", "Accepted; what it does is unknown.").default(Fallback::Unknown),
    ]
}

const AGENT_NAME: Shape = Shape::Custom("text without `:` that does not start with `-`", |node| {
    text_if(node, |name| !(name.is_empty() || name.contains(':') || name.starts_with('-')))
});

const EITHER_SCOPE: Profile = Profile {
    dialect: DIALECT,
    needs_frontmatter: true,
    on_same_name: DROPPED,
    preloads_only_offered_skills: true,
    vocabulary: Some(&VOCABULARY),
    grants,
    standing: limit_on_delegates,
    ..Profile::new("", &RUNTIME, Kind::Agent, OBSERVED)
};

pub static AGENT: Profile = Profile {
    id: "claude-agent",
    locations: &[Location::home(&[".claude/agents"], Files::MARKDOWN)],
    keys: &keys([
        NAME.shape(AGENT_NAME).required(),
        DESCRIPTION
            .shape(Shape::Custom("text that is not empty", |node| text_if(node, |text| !text.is_empty())))
            .required(),
        PERMISSION_MODE,
        MCP_SERVERS,
        HOOKS.on_invalid(DROPPED),
        INITIAL_PROMPT,
    ]),
    is_fatal_key: hooks::is_stray_guard,
    marks: &["disallowedTools", "permissionMode", "maxTurns", "initialPrompt", "isolation", "memory"],
    unapproved_mcp: &[UnapprovedMcp {
        holds: |_, grants| grants.approval == Some(Approval::None) && grants.can(|can| can.mcp),
        waiver: "permissionMode",
        opening: "tools",
        severity: Severity::Warning,
        consequence: "commands and MCP tools run without approval if the parent allows that mode",
    }],
    ..EITHER_SCOPE
};

pub static PLUGIN_AGENT: Profile = Profile {
    id: "claude-plugin-agent",
    locations: &[Location::plugin(&["agents"], Files::MARKDOWN)],
    keys: &keys([
        NAME.shape(Shape::Scalar).default(Fallback::FileName),
        DESCRIPTION.shape(Shape::Scalar).also("when_to_use").default(Fallback::Unset("a generic line")),
        PERMISSION_MODE.unsupported("the parent's permission mode and the user's settings decide"),
        MCP_SERVERS.unsupported("only the session's servers and those of the plugin's `.mcp.json` count"),
        HOOKS.unsupported("only the plugin's `hooks/hooks.json` and hooks in the settings run"),
        INITIAL_PROMPT.unsupported("only the body and the caller's prompt reach it"),
    ]),
    on_broken: OBSERVED.shows(Outcome::FieldsLost),
    subfolders_qualify_names: true,
    override_folder: Some(".claude/agents"),
    ..EITHER_SCOPE
};

fn grants(settings: &mut Settings, _path: &str) -> Grants {
    let (allowed, denied) = (settings.value(TOOLS.name), settings.value(DISALLOWED_TOOLS.name));
    let has_star = |list: &Value| list.texts().any(|entry| entry == "*");
    let all = !allowed.is_set() || has_star(allowed);
    let mut except: Vec<String> =
        if has_star(denied) { Vec::new() } else { denied.texts().filter_map(tools::canonical).collect() };
    if except.iter().any(|name| name == "Bash") {
        except.push("Monitor".into());
    }
    let remaining = ToolSet { all: true, except, names: Vec::new() };

    let mut names: Vec<String> = allowed.texts().filter_map(tools::canonical).filter(|name| name != ALL_MCP).collect();
    let mut implied = Vec::new();
    if settings.value("memory").is_set() && !all {
        let is_new = |tool: &&str| remaining.holds(tool) && !names.iter().any(|name| name == tool);
        implied.extend(["Read", "Write", "Edit"].into_iter().filter(is_new).map(|tool| (tool, "memory")));
    }
    let servers = settings.value(MCP_SERVERS.name).items().iter();
    let servers =
        servers.filter_map(|server| server.text().or(server.fields().first().map(|field| field.name.as_str())));
    names.extend(
        implied.iter().map(|&(tool, _)| tool.to_owned()).chain(servers.map(|server| format!("{MCP}{server}__*"))),
    );
    names.retain(|name| remaining.holds(name));

    let has_mcp = (all && remaining.holds(ALL_MCP)) || names.iter().any(|name| name.starts_with(MCP));
    let mut except = remaining.except;
    except.retain(|name| all || (has_mcp && name.starts_with(MCP)));
    let approval = match settings.text(PERMISSION_MODE.name) {
        "dontAsk" => Approval::Refused,
        "default" | "manual" | "plan" => Approval::Required,
        "acceptEdits" | "auto" => Approval::Partial,
        "bypassPermissions" => Approval::None,
        _ => Approval::Inherited,
    };
    let grants = Grants::agent(&VOCABULARY, Holdings { tools: ToolSet { all, except, names }, has_mcp, approval });
    let is_shared = settings.text("memory") == "project";
    let memory_folder = is_shared.then(|| format!("{SHARED_MEMORY}/{}", settings.text(NAME.name)));
    Grants { implied, memory_folder, ..grants }
}

/// `Agent(worker)` limits whom it starts only when it is run as the main agent, which no call of a subagent shows.
fn limit_on_delegates(file: &Applied, permissions: &mut Permissions) {
    let Some(Setting { value, span: Some(span), .. }) = file.settings.get(TOOLS.name) else { return };
    let entries = value.texts().map(tool_and_pattern).filter(|(tool, _)| matches!(*tool, "Agent" | "Task"));
    let Some(lists) = entries.map(|(_, names)| names).collect::<Option<Vec<&str>>>() else { return };
    if lists.is_empty() {
        return;
    }
    let mut add = |subject: String, rank: i8, shown: &str| {
        permissions.levels.push(Level { subject, rank, shown: shown.to_owned(), place: file.place(*span) });
    };
    add(contrast::DELEGATES.to_owned(), -1, &lists.join(", "));
    for name in lists.iter().flat_map(|list| Split::Commas.words(list)) {
        add(format!("{}.{name}", contrast::DELEGATES), 1, name);
    }
}
