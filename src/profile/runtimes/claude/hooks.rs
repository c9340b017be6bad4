use super::super::prelude::*;
use super::{OBSERVED, SHELLS};
use crate::syntax::node::Entry;
use crate::text::spelling::{fold, folds_to};

const EVENTS: [&str; 35] = [
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "PostToolUseFailure",
    "PermissionDenied",
    "PostToolBatch",
    "SessionStart",
    "SessionEnd",
    "Setup",
    "InstructionsLoaded",
    "UserPromptSubmit",
    "UserPromptExpansion",
    "MessageDisplay",
    "Notification",
    "SubagentStart",
    "SubagentStop",
    "TaskCreated",
    "TaskCompleted",
    "Stop",
    "StopFailure",
    "TeammateIdle",
    "ConfigChange",
    "CwdChanged",
    "DirectoryAdded",
    "FileChanged",
    "WorktreeCreate",
    "WorktreeRemove",
    "PreCompact",
    "PostCompact",
    "Elicitation",
    "ElicitationResult",
    "PreModelSwitch",
    "PostModelSwitch",
    "Interrupt",
    "PreSkillShellCommand",
];
/// The first events of the list can stop a tool call; the first few more also match on a tool's name.
pub const GUARD_EVENTS: &[&str] = EVENTS.split_at(2).0;
pub const TOOL_EVENTS: &[&str] = EVENTS.split_at(5).0;
const IGNORED: Fact<Outcome> = OBSERVED.shows(Outcome::Ignored);

const TYPES: Choices = Choices::exact(&[
    Choice::new("command", "Runs a shell command."),
    Choice::new("http", "Posts the event to a URL."),
    Choice::new("mcp_tool", "Calls an MCP tool."),
    Choice::new("prompt", "Asks a model."),
    Choice::new("agent", "Asks an agent."),
]);

const SECONDS: Shape =
    Shape::Custom("a number above 0", |node| node.number().filter(|seconds| *seconds > 0.0).map(Value::Number));

const HANDLER: Record = Record {
    also_needs: |handler| match handler.field("type").text()? {
        "command" => Some("command"),
        "prompt" | "agent" => Some("prompt"),
        "http" => Some("url"),
        _ => None,
    },
    ..Record::open(
        &[
            Key::new("type", Shape::Choice(&TYPES), "What kind of hook it is.").required(),
            Key::new("command", Shape::Text, "The command to run.")
                .role(Role::Instruction)
                .mistaken_as(&["cmd", "run"]),
            Key::new("prompt", Shape::Text, "What the model or agent is asked.").role(Role::Instruction),
            Key::new("url", Shape::Text, "Where the event is posted."),
            Key::new("timeout", SECONDS, "Seconds to wait for it."),
            text("if", "A permission rule, such as `Bash(git *)`, that the call has to match."),
            strings("args", "Arguments for `command`, which is then started without a shell."),
            flag("async", "Runs it in the background, where it cannot stop a call."),
            Key::new("shell", Shape::Choice(&SHELLS), "The shell that runs `command`."),
        ],
        IGNORED,
        Shape::Any,
    )
};

const HANDLERS: Key = Key::new("hooks", Shape::ListOf(&Shape::Record(&HANDLER)), "What runs.").required();

const TOOL_MATCHER: Shape = Shape::Words(&Words::string(
    Split::BarsAndCommas,
    Refers::Tools(ToolList {
        purpose: Purpose::Match,
        patterns: Patterns::Unsupported,
        star: Star::Everything,
        allows_wildcard: |_| true,
    }),
));

const MATCHER: Key = Key::new("matcher", Shape::Text, "Which occurrences of the event it sees.")
    .default(Fallback::Unset("all of them"))
    .rejects_null()
    .mistaken_as(&["match", "matches", "pattern"]);

const SKIPPED_SINGLY: Key = HANDLERS.skips_bad_entries(OBSERVED);
const GROUPS: Shape = Shape::ListOf(&Shape::Record(&Record::closed(&[MATCHER, SKIPPED_SINGLY], IGNORED)));
const TOOL_GROUPS: Shape =
    Shape::ListOf(&Shape::Record(&Record::closed(&[MATCHER.shape(TOOL_MATCHER), SKIPPED_SINGLY], IGNORED)));
const GUARD_GROUPS: Shape =
    Shape::ListOf(&Shape::Record(&Record::closed(&[MATCHER.shape(TOOL_MATCHER), HANDLERS], IGNORED)));

/// A malformed guard has the outcome of a malformed `hooks`. Any other malformed hook is only skipped.
pub const EVENT_KEYS: [Key; EVENTS.len()] = {
    let event = Key::new("", GROUPS, "Hooks that run on this event.").default(Fallback::Unset("no hook runs"));
    let mut keys = [event; EVENTS.len()];
    let mut index = 0;
    while index < EVENTS.len() {
        let key = Key { name: EVENTS[index], ..event.empty_is_absent() };
        keys[index] = if index < GUARD_EVENTS.len() {
            key.shape(GUARD_GROUPS).permission(Breadth::Granted)
        } else {
            let shape = if index < TOOL_EVENTS.len() { TOOL_GROUPS } else { GROUPS };
            key.shape(shape).on_invalid(IGNORED).skips_bad_entries(OBSERVED)
        };
        index += 1;
    }
    keys
};

pub const HOOKS: Key = Key::new(
    "hooks",
    Shape::Record(&Record::closed(&EVENT_KEYS, IGNORED)),
    "Commands that run on events. A `PreToolUse` hook can stop a tool call.",
)
.default(Fallback::Unset("no hook runs"))
.permission(Breadth::Granted);

/// In a JSON file, guards under a name that is no event are as bad as malformed ones.
pub const IN_SETTINGS: Key = HOOKS
    .shape(Shape::Record(&Record { is_fatal_key: holds_guards, ..Record::closed(&EVENT_KEYS, IGNORED) }))
    .empty_is_absent();

/// The event that a key names, whatever its case and separators.
pub fn event_named(key: &str) -> Option<&'static str> {
    let folded = fold(key);
    EVENTS.into_iter().find(|event| folds_to(event, &folded))
}

/// Claude Code refuses a file with a guard written outside `hooks`, since the guard would not run.
pub fn is_stray_guard(entry: &Entry) -> bool {
    let is_scalar_event = GUARD_EVENTS.contains(&entry.key.as_str()) && entry.value.string().is_some();
    is_scalar_event || is_guard_list(entry) || (entry.key != "metadata" && holds_guards(entry))
}

/// Whether guards stand somewhere inside the entry's value.
pub fn holds_guards(entry: &Entry) -> bool {
    let mut is_found = false;
    entry.value.walk(&mut |node| is_found |= node.entries().iter().any(is_guard_list));
    is_found
}

fn is_guard_list(entry: &Entry) -> bool {
    let has_groups = entry.value.items().iter().any(|group| group.map().is_some());
    has_groups && event_named(&entry.key).is_some_and(|event| GUARD_EVENTS.contains(&event))
}
