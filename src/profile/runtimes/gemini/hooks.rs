//! Gemini CLI's hooks, in settings and in an extension's `hooks/hooks.json`. Their keys were read from its source.

use super::super::prelude::*;
use super::agent::VOCABULARY;
use super::{RUNTIME, SOURCE};
use crate::finding::Fix;
use crate::permission::Permissions;
use crate::profile::hook_code::{exit_with_two, has_any, refuses_with_one, unset_variable, with_scripts};
use crate::profile::hook_groups::{Hook, ToolName, hooks_in, without_repeats};
use crate::profile::layers::{Layers, Switch};
use crate::syntax::command_line;
use crate::text::Edit;

const IGNORED: Fact<Outcome> = SOURCE.shows(Outcome::Ignored);
/// No shell starts a script in less.
const TOO_FEW_MILLISECONDS: f64 = 100.0;

const PROJECT_VARIABLES: [&str; 2] = ["GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR"];
/// Without spaces. A text that has one of these may end with a status above 1, or run code that was not read.
const OTHER_STATUSES: [&str; 11] =
    ["exit2", "exit(2", "exit3", "exit(3", "exit$", "exit\"$", "return2", "=2", "source", "exec", "continue"];

const TOOLS: [ToolName; 8] = [
    ToolName::new("run_shell_command", "Bash"),
    ToolName::new("read_file", "Read"),
    ToolName::new("replace", "Edit"),
    ToolName::new("write_file", "Write"),
    ToolName::new("web_fetch", "WebFetch"),
    ToolName::new("google_web_search", "WebSearch"),
    ToolName::new("activate_skill", "Skill"),
    ToolName::new("invoke_agent", "Agent"),
];

const HANDLER: Record = Record::open(
    &[
        Key::new("type", Shape::Suggested(&["command"]), "What kind of handler it is.").required(),
        text("command", "The command line that runs.").required(),
        text("name", "The name by which it can be switched off.").advisory(),
        text("description", "What it is for.").advisory(),
        number("timeout", "Milliseconds to wait for it.").default(Fallback::Number(60_000.0)),
        Key::new("env", ANY_MAP, "More variables for the command."),
    ],
    IGNORED,
    Shape::Any,
);

const GROUP: Record = Record::open(
    &[
        text("matcher", "A regular expression for the tools that it runs on, or one other cause.")
            .default(Fallback::Unset("all of them")),
        Key::new("hooks", Shape::ListOf(&Shape::Record(&HANDLER)), "The handlers.")
            .required()
            .skips_bad_entries(SOURCE),
        flag("sequential", "Runs the handlers one after another.").default(Fallback::Bool(false)),
    ],
    IGNORED,
    Shape::Any,
);

const fn event(name: &'static str, doc: &'static str) -> Key {
    Key::new(name, Shape::ListOf(&Shape::Record(&GROUP)), doc).on_invalid(IGNORED).skips_bad_entries(SOURCE)
}

const EVENTS: Record = Record::open(
    &[
        event("BeforeTool", "Before a call, which it can stop.").mistaken_as(&["pre-tool-use"]),
        event("AfterTool", "After a call.").mistaken_as(&["post-tool-use"]),
        event("BeforeAgent", "When the user sends a message.").mistaken_as(&["user-prompt-submit"]),
        event("AfterAgent", "When a turn ends."),
        event("BeforeModel", "Before each request to the model."),
        event("AfterModel", "After each answer of the model."),
        event("BeforeToolSelection", "Before the model chooses its tools."),
        event("SessionStart", "When a session starts or resumes."),
        event("SessionEnd", "When a session ends."),
        event("PreCompress", "Before the conversation is summarised.").mistaken_as(&["pre-compact"]),
        event("Notification", "When the user is notified."),
    ],
    IGNORED,
    Shape::Any,
);

pub const HOOKS: Key = Key::new("hooks", Shape::Record(&EVENTS), "Commands that run on events.").evidence(SOURCE);

/// Claude Code's plugins have a file of the same name.
pub static EXTENSION_HOOKS: Profile = Profile {
    locations: &[Location::plugin(&["hooks"], Files::Named(&["hooks.json"]))],
    keys: &[HOOKS, note("description", "What the hooks are for.")],
    claims: |keys| keys.entry("hooks").is_some_and(|hooks| hooks.value.entries().iter().any(|it| is_event(&it.key))),
    review: Some(review),
    ..Profile::data("gemini-hooks", &RUNTIME, Format::JSON, SOURCE)
};

fn is_event(name: &str) -> bool {
    Key::named(EVENTS.keys, name).is_some()
}

fn milliseconds(hook: &Hook) -> Option<f64> {
    hook.handler.get("timeout")?.number()
}

pub fn add_to_main(scene: &Scene, settings: &Layers, main: &mut Permissions) {
    if settings.set_to("hooksConfig.enabled", Switch::Off).is_some() {
        return;
    }
    let disabled = settings.listed("hooksConfig.disabled");
    for hook in scene.loading(Kind::Settings).flat_map(|file| hooks_in(file, is_event)) {
        let (Some("command"), Some(command)) = (hook.text("type"), hook.text("command")) else { continue };
        if disabled.iter().any(|entry| entry.text == hook.text("name").unwrap_or(command)) {
            continue;
        }
        main.launches.push(hook.launch());
        if hook.event == "BeforeTool" {
            main.guards.extend(hook.guards(&TOOLS, milliseconds(&hook).map(|timeout| timeout / 1000.0)));
        }
    }
}

pub fn review(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for hook in hooks_in(file, is_event) {
        mistakes.extend(hook.missing_scripts(file, scene, &PROJECT_VARIABLES));
        mistakes.extend(never_blocks(&hook, file, scene));
        mistakes.extend(in_seconds(&hook));
        if matches!(hook.event, "BeforeTool" | "AfterTool") && !hook.may_select(VOCABULARY.names()) {
            mistakes
                .extend(hook.never_fires("Gemini CLI's tools have names such as `run_shell_command` and `replace`"));
        }
    }
    without_repeats(mistakes)
}

/// Observed: a call is stopped by `"decision": "deny"`, or by a status above 1 together with some text.
fn never_blocks(hook: &Hook, file: &Applied, scene: &Scene) -> Option<Mistake> {
    if hook.event != "BeforeTool" {
        return None;
    }
    let (command, span) = (hook.text("command")?, hook.place.span);
    let scripts = hook.scripts(file, scene, &PROJECT_VARIABLES);
    let code = with_scripts(command, &scripts, scene)?;
    let mistake = |message: &str| MistakeKind::HookNeverBlocks.at(span, message).severity(Severity::Error);
    let has_own_answer = has_any(&code.replace("permissionDecision", ""), &["decision"]);
    let may_block = has_own_answer || has_any(&code, &OTHER_STATUSES);

    if let Some(variable) = unset_variable(command)
        && scripts.is_empty()
        && (may_block || refuses_with_one(&code))
    {
        let problem = format!("`${variable}` is never set: the call arrives as JSON on standard input");
        return Some(mistake(&format!("{problem}. The hook stops nothing")));
    }
    if !has_own_answer && has_any(command, &["exit2"]) && is_silent(command) {
        return Some(mistake("Gemini CLI heeds status 2 only together with a reason, and this hook prints none"));
    }
    if may_block {
        return None;
    }
    if code.contains("permissionDecision") && code.contains("deny") {
        return Some(mistake("Gemini CLI ignores `permissionDecision`, so the call goes ahead. It reads `decision`"));
    }
    if !refuses_with_one(&code) {
        return None;
    }
    let message = "This hook refuses with exit status 1, after which the call goes ahead. Status 2 stops it";
    Some(mistake(message).fixes(exit_with_two(span, file.text)))
}

/// Whether a command line has only tests that print nothing, and `exit`.
fn is_silent(command: &str) -> bool {
    let Some(line) = command_line::parse(command) else { return false };
    line.commands.iter().all(|command| {
        let words: Vec<&str> = command.words.iter().map(|word| word.text.as_str()).collect();
        match words[..] {
            ["grep", options, ..] => options.starts_with('-') && options.contains('q'),
            ["exit" | "true" | "false" | "test" | "[" | "[[", ..] => true,
            _ => false,
        }
    })
}

fn in_seconds(hook: &Hook) -> Option<Mistake> {
    let timeout = milliseconds(hook).filter(|timeout| *timeout > 0.0 && *timeout < TOO_FEW_MILLISECONDS)?;
    let span = hook.handler.get("timeout")?.span;
    let message = format!("`timeout` counts milliseconds, so this hook is stopped after {timeout} ms");
    let fix = Fix::guess(format!("Wait for {timeout} seconds"), Edit::replace(span, (timeout * 1000.0).to_string()));
    Some(MistakeKind::IneffectiveValue.at(span, message).fixes([fix]))
}
