//! Codex's hooks, in `hooks.json` and under `[hooks]`. They are documented, and were not observed.

use super::super::prelude::*;
use super::{RUNTIME, SOURCE};
use crate::permission::Permissions;
use crate::profile::hook_code::with_scripts;
use crate::profile::hook_groups::{Hook, ToolName, hooks_in, without_repeats};
use crate::profile::layers::{Layers, Switch};

const DOCUMENTED: &Evidence = &Evidence::new(Basis::Documented, "https://developers.openai.com/codex/hooks");
const IGNORED: Fact<Outcome> = SOURCE.shows(Outcome::Ignored);

const TOOLS: [ToolName; 7] = [
    ToolName::new("Bash", "Bash"),
    ToolName::new("apply_patch", "Edit"),
    ToolName::new("apply_patch", "Write"),
    ToolName::new("Edit", "Edit"),
    ToolName::new("Write", "Write"),
    ToolName::new("spawn_agent", "Agent"),
    ToolName::new("Agent", "Agent"),
];

/// Claude Code's tools for what Codex does with commands.
const ABSENT_TOOLS: [&str; 4] = ["Read", "Grep", "Glob", "WebFetch"];

const HANDLER: Record = Record::open(
    &[
        Key::new("type", Shape::Suggested(&["command"]), "What kind of handler it is."),
        Key::new("command", Shape::Text, "The command line that runs."),
        Key::new("commandWindows", Shape::Text, "The command line on Windows.").also("command_windows"),
        Key::new("timeout", Shape::Number, "Seconds to wait for it.").default(Fallback::Number(600.0)),
        Key::new("async", BOOL, "Runs it without waiting, so that it stops nothing.").default(Fallback::Bool(false)),
        Key::new("statusMessage", Shape::Text, "What is shown while it runs.").advisory(),
    ],
    IGNORED,
    Shape::Any,
);

const GROUP: Record = Record::closed(
    &[
        Key::new("matcher", Shape::Any, "A regular expression for the tools, or other causes, that it runs on.")
            .default(Fallback::Unset("all of them")),
        Key::new("hooks", Shape::ListOf(&Shape::Record(&HANDLER)), "The handlers."),
    ],
    IGNORED,
);

const fn event(name: &'static str, doc: &'static str) -> Key {
    Key::new(name, Shape::ListOf(&Shape::Record(&GROUP)), doc).evidence(SOURCE)
}

const EVENTS: Record = Record::open(
    &[
        event("PreToolUse", "Before a call, which it can stop.").mistaken_as(&["before-tool"]),
        event("PermissionRequest", "Before the user is asked. It can answer instead."),
        event("PostToolUse", "After a call.").mistaken_as(&["after-tool"]),
        event("UserPromptSubmit", "When the user sends a message."),
        event("SessionStart", "When a session starts or resumes."),
        event("SessionEnd", "When a session ends."),
        event("SubagentStart", "When an agent starts."),
        event("SubagentStop", "When an agent ends."),
        event("PreCompact", "Before the conversation is summarised."),
        event("PostCompact", "After the conversation is summarised."),
        event("PreModelRequest", "Before each request to the model."),
        event("PostModelRequest", "After each request to the model."),
        event("Interrupt", "When the user interrupts a turn."),
        event("Stop", "When a turn ends."),
    ],
    IGNORED,
    Shape::Any,
);

pub const HOOKS: Key = Key::new("hooks", Shape::Record(&EVENTS), "Commands that run on events.").evidence(DOCUMENTED);

pub static HOOKS_FILE: Profile = Profile {
    locations: &[Location::home(&[".codex"], Files::Named(&["hooks.json"]))],
    keys: &[HOOKS, note("description", "What the hooks are for.")],
    on_unknown_key: Fact::UNKNOWN,
    on_invalid: SOURCE.shows(Outcome::Dropped),
    on_broken: SOURCE.shows(Outcome::Dropped),
    review: Some(review),
    ..Profile::data("codex-hooks", &RUNTIME, Format::JSON, DOCUMENTED)
};

fn is_event(name: &str) -> bool {
    Key::named(EVENTS.keys, name).is_some()
}

fn is_waited_for(hook: &Hook) -> bool {
    hook.handler.get("async").and_then(Node::boolean) != Some(true)
}

pub fn add_to_main(scene: &Scene, config: &Layers, main: &mut Permissions) {
    if ["features.hooks", "features.codex_hooks"].iter().any(|switch| config.set_to(switch, Switch::Off).is_some()) {
        return;
    }
    for hook in scene.loading(Kind::Settings).flat_map(|file| hooks_in(file, is_event)) {
        main.launches.push(hook.launch());
        if hook.event == "PreToolUse" && is_waited_for(&hook) {
            main.guards.extend(hook.guards(&TOOLS, hook.handler.get("timeout").and_then(Node::number)));
        }
    }
}

pub fn review(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for entry in file.entries.iter().filter(|entry| is_event(&entry.key)) {
        let message = format!("`{}` belongs under `hooks`, so these hooks never run", entry.key);
        mistakes.push(MistakeKind::MisplacedKey.at(entry.key_span, message));
    }
    for hook in hooks_in(file, is_event) {
        mistakes.extend(hook.missing_scripts(file, scene, &[]));
        mistakes.extend(only_asks(&hook, file, scene));
        if matches!(hook.event, "PreToolUse" | "PostToolUse") && hook.names_only(&ABSENT_TOOLS) {
            mistakes.extend(hook.never_fires("Codex reads, searches and fetches with commands, which `Bash` matches"));
        }
    }
    without_repeats(mistakes)
}

/// A guard that answers `ask` and has no way to refuse.
fn only_asks(hook: &Hook, file: &Applied, scene: &Scene) -> Option<Mistake> {
    if hook.event != "PreToolUse" {
        return None;
    }
    let code = with_scripts(hook.text("command")?, &hook.scripts(file, scene, &[]), scene)?;
    let code = code.replace([' ', '"', '\'', '\\'], "");
    let may_refuse = ["deny", "block", "exit2", "exit(2"].iter().any(|way| code.contains(way));
    if may_refuse || !code.contains("permissionDecision:ask") {
        return None;
    }
    let message = "Codex does not support the decision `ask`: the hook fails, and the call goes ahead. `deny` stops it";
    Some(MistakeKind::HookNeverBlocks.at(hook.place.span, message))
}
