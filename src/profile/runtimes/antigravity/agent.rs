use super::super::prelude::*;
use super::{BOOLEAN, DIALECT, RUNTIME, SOURCE};
use Job::{Delegate, Edit, Fetch, Find, Other, Read, Search, Shell, WebSearch, Write};
use Standing::{Fatal, Retired};

const REPORTED: &Evidence = &Evidence::new(Basis::Reported, "tests on agy 1.1.25 to 1.5.17 and desktop 2.19.1");
const DOCUMENTED: &Evidence = &Evidence::new(Basis::Documented, "https://antigravity.google/docs/subagents");

static VOCABULARY: Vocabulary = Vocabulary {
    tools: &[
        Tool::usual("view_file", Read),
        Tool::usual("read_file", Read),
        Tool::usual("find_by_name", Find),
        Tool::usual("write_to_file", Write),
        Tool::usual("write_file", Write),
        Tool::usual("replace_file_content", Edit),
        Tool::usual("edit_file", Edit),
        Tool::usual("run_command", Shell),
        Tool::usual("read_url_content", Fetch),
        Tool::usual("search_web", WebSearch),
        Tool::usual("invoke_subagent", Delegate),
        Tool::usual("swarm", Other),
        Tool::usual("define_subagent", Other),
        Tool::usual("manage_subagents", Other),
        Tool::usual("manage_task", Other),
        Tool::usual("ask_question", Other),
        Tool::usual("send_message", Other),
        Tool::usual("schedule", Other),
        Tool::usual("generate_image", Other),
        Tool::usual("run_workflow", Other),
        Tool::usual("update_steps", Other),
        Tool::usual("list_resources", Other),
        Tool::usual("read_resource", Other),
        Tool::with(Retired, "grep_search", Search),
        Tool::with(Retired, "list_dir", Find),
        Tool::with(Retired, "multi_replace_file_content", Edit),
        Tool::with(Fatal, "call_mcp_tool", Other),
    ],
    aliases: &[],
    any_case: false,
    is_external: |_| false,
    on_unknown: REPORTED.shows(Outcome::FailsAtStart),
    unfamiliar: Severity::Warning,
    retired: Severity::Warning,
};

const DEFAULT_TOOLS: [&str; 5] = ["view_file", "read_url_content", "search_web", "schedule", "generate_image"];
const ALWAYS_ADDED: [&str; 4] = ["manage_task", "send_message", "list_resources", "read_resource"];

const TOOLS: Words = Words::list(Refers::Tools(ToolList {
    purpose: Purpose::Allow,
    patterns: Patterns::Unsupported,
    star: Star::Nothing,
    allows_wildcard: |_| false,
}));

const POLICIES: Choices = Choices::any_case(&[
    Choice::ranked(0, "off", "Commands need approval. It does not remove the shell."),
    Choice::ranked(1, "sandbox", "Commands run unasked inside the terminal sandbox."),
    Choice::ranked(2, "auto", "Built-in lists decide, then the model."),
    Choice::ranked(3, "eager", "Everything outside the deny lists runs unasked."),
]);

const MODELS: Choices = Choices::any_case(&[
    Choice::new("inherit", "The parent's model."),
    Choice::new("flash_lite", "The smallest tier."),
    Choice::new("flash", "The fast tier."),
    Choice::new("pro", "The strongest tier."),
]);

const SERVER: Record = Record::open(
    &[
        Key::new("name", Shape::Scalar, "The server's name."),
        Key::new("command", Shape::Scalar, "The program to start.").role(Role::Instruction),
        Key::new("args", Shape::ListOf(&Shape::Scalar), "The program's arguments."),
        Key::new("disabled", BOOLEAN, "Switches the server off.")
            .default(Fallback::Bool(false))
            .permission(Breadth::When(false)),
        Key::new("enabledTools", STRINGS, "The only tools of the server that it gets.")
            .default(Fallback::Unset("all of them"))
            .permission(Breadth::AllowList)
            // All but the first, which is `tools`.
            .mistaken_as(synonyms::ALLOWED_TOOLS.split_at(1).1),
        Key::new("disabledTools", STRINGS, "Tools of the server that it does not get.")
            .permission(Breadth::FewerEntries)
            .mistaken_as(synonyms::DENIED_TOOLS),
    ],
    SOURCE.shows(Outcome::Ignored),
    Shape::Any,
);

const fn paths(name: &'static str, doc: &'static str) -> Key {
    const PATHS: Words = Words::list(Refers::Paths);
    Key::new(name, Shape::Words(&PATHS), doc).default(Fallback::EmptyList)
}

const fn flag(name: &'static str, default: bool, doc: &'static str) -> Key {
    Key::new(name, BOOLEAN, doc).default(Fallback::Bool(default))
}

const FILES: Files = Files::Custom(|below| match below.split_once('/') {
    None => Files::MARKDOWN.read(below),
    Some((_, "agent.md")) => Some(Ok(())),
    Some(_) if below.ends_with("/agent.md") => Some(Err(Unread::SUBFOLDER)),
    Some(_) => None,
});

pub static AGENT: Profile = Profile {
    // Several independent reports agree with the loader's code.
    errors_need: Basis::Reported,
    locations: &[
        Location::home(
            &[".agents/agents", ".agent/agents", "_agents/agents", "_agent/agents", ".gemini/config/agents"],
            FILES,
        ),
        Location::plugin(&["agents"], FILES),
    ],
    dialect: DIALECT,
    keys: &[
        NAME.shape(Shape::Scalar).required(),
        DESCRIPTION.shape(NON_EMPTY_TEXT).required(),
        Key::new("tools", Shape::Words(&TOOLS), "The tools that it holds. The list cannot restrict MCP.")
            .default(Fallback::Unset("a small set, without shell or editing"))
            .permission(Breadth::Granted)
            .mistaken_as(synonyms::ALLOWED_TOOLS),
        Key::new(
            "commandExecutionPolicy",
            Shape::Choice(&POLICIES),
            "Whether commands need approval, if it has `run_command`.",
        )
        .default(Fallback::Text("sandbox"))
        .evidence(DOCUMENTED)
        .no_shell("deny")
        .permission(Breadth::Ranked)
        .mistaken_as(synonyms::APPROVAL)
        .translations(&[
            Translation::new("commandExecutionPolicy", "ask", "off"),
            Translation::new("commandExecutionPolicy", "allow", "eager"),
            Translation::new("commandExecutionPolicy", "allowAll", "eager"),
            Translation::new("commandExecutionPolicy", "deny", "off"),
            Translation::new("commandExecutionPolicy", "false", "off"),
        ]),
        flag(
            "inheritMcp",
            true,
            "Whether it gets the parent's MCP tools. The default is false if `mcpServers` has an entry.",
        )
        .permission(Breadth::When(true))
        .mistaken_as(synonyms::INHERIT_MCP),
        Key::new("mcpServers", Shape::ListOf(&Shape::Record(&SERVER)), "MCP servers of its own.")
            .default(Fallback::EmptyList)
            .permission(Breadth::MoreEntries)
            .mistaken_as(synonyms::MCP_SERVERS),
        flag(
            "inheritCustomizations",
            true,
            "Whether it gets the user's skills, rules, plugins, agents and guard hooks. MCP is apart.",
        )
        .permission(Breadth::When(true)),
        flag("excludeDefaultComponents", false, "Removes the default tools and prompt sections.")
            .permission(Breadth::When(false)),
        flag("mainAgent", true, "Whether it can be chosen as the main agent.").mistaken_as(synonyms::MAIN_AGENT),
        flag("subagent", true, "Whether other agents can start it.")
            .mistaken_as(synonyms::SUBAGENT)
            .translations(&[Translation::new("mode", "subagent", "true")]),
        model(&[]).shape(Shape::Choice(&MODELS)),
        flag("hidden", false, "Its exact effect is unknown.").mistaken_as(synonyms::HIDDEN),
        flag("disabled", false, "Its exact effect is unknown."),
        paths("skills", "Paths of skills, from this file."),
        paths("plugins", "Paths of plugins, from this file."),
        paths("rules", "Paths of rules, from this file."),
        paths("agents", "Paths of agents, from this file."),
        paths("hooks", "Paths of hook files, from this file.").permission(Breadth::FewerEntries),
        Key::new("preloadSkills", STRINGS, "Skills whose text is preloaded.").default(Fallback::EmptyList),
        note("inheritScopes", "In newer builds; its values are unknown.").evidence(REPORTED).default(Fallback::Unknown),
        note("icon", "In newer builds.").evidence(REPORTED),
        note("logo", "In newer builds.").evidence(REPORTED),
    ],
    on_invalid: SOURCE.shows(Outcome::Dropped),
    needs_frontmatter: true,
    vocabulary: Some(&VOCABULARY),
    marks: &["inheritCustomizations", "excludeDefaultComponents", "preloadSkills"],
    unapproved_mcp: &[UnapprovedMcp {
        holds: |settings, grants| grants.approval == Some(Approval::None) && settings.value("inheritMcp").is_true(),
        waiver: "commandExecutionPolicy",
        opening: "inheritMcp",
        severity: Severity::Error,
        consequence: "`run_command` runs without approval in an agent that inherits MCP tools",
    }],
    grants,
    standing,
    ..Profile::new("antigravity-agent", &RUNTIME, Kind::Agent, SOURCE)
};

fn grants(settings: &mut Settings, _path: &str) -> Grants {
    let has_servers = !settings.value("mcpServers").items().is_empty();
    settings.set_default("inheritMcp", Value::Bool(!has_servers));
    let (listed, inherits_mcp) = (settings.value("tools"), settings.value("inheritMcp").is_true());
    let mut names: Vec<&str> = listed.texts().filter(|name| VOCABULARY.resolve(name).any(Tool::can_be_held)).collect();
    if !listed.is_set() && !settings.value("excludeDefaultComponents").is_true() {
        names.extend(DEFAULT_TOOLS);
    }
    names.extend(ALWAYS_ADDED);
    if inherits_mcp {
        names.push("call_mcp_tool");
    }
    let approval = match settings.text("commandExecutionPolicy") {
        "off" => Approval::Required,
        "eager" => Approval::None,
        _ => Approval::Partial,
    };
    Grants::agent(&VOCABULARY, Holdings { tools: ToolSet::of(names), has_mcp: inherits_mcp || has_servers, approval })
}

/// Leaving out the user's customizations also leaves out the user's guard hooks.
fn standing(file: &Applied, permissions: &mut crate::permission::Permissions) {
    let Some(setting) = file.settings.get("inheritCustomizations") else { return };
    if let (Some(span), false) = (setting.span, setting.value.is_true()) {
        let (subject, shown) = ("the user's guard hooks".into(), "left out".into());
        permissions.levels.push(crate::permission::Level { subject, rank: 1, shown, place: file.place(span) });
    }
}
