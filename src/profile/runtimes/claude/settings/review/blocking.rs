//! Hooks that are written to stop a call, or to act on it, and cannot.

use super::scripts::{self, Start};
use crate::finding::{Fix, Severity};
use crate::profile::MistakeKind::{HookNeverBlocks, IneffectiveValue};
use crate::profile::hook_code::{exit_with_two, has_any, refuses_with_one, unset_variable, with_scripts};
use crate::profile::runtimes::claude::hooks::TOOL_EVENTS;
use crate::profile::{Applied, Mistake, Scene};
use crate::syntax::node::Node;
use crate::text::Edit;

/// Without spaces. A text that has one of these may end with status 2, or answer in JSON.
const WAYS_TO_BLOCK: [&str; 11] =
    ["exit2", "exit(2", "exit$", "exit\"$", "return2", "=2", "decision", "\"continue\"", "\"deny\"", "source", "exec"];

pub fn check(event: &str, handler: &Node, file: &Applied, scene: &Scene) -> Option<Mistake> {
    let node = handler.get("command")?;
    let command = node.string()?;
    let scripts = scripts::of(handler, Start::Hook, file, scene.project);
    if TOOL_EVENTS.contains(&event)
        && let Some(variable) = unset_variable(command)
        && scripts.is_empty()
    {
        return Some(blind(event, node, command, variable));
    }
    if event != "PreToolUse" {
        return None;
    }
    let code = with_scripts(command, &scripts, scene)?;
    if let Some(background) = handler.entry("async").filter(|entry| entry.value.boolean() == Some(true)) {
        let message = "No call waits for a hook with `async`, so this one stops nothing";
        let fix = Fix::guess("Change to `false`", Edit::replace(background.value.span, "false"));
        let mistake = HookNeverBlocks.at(background.key_span, message).severity(Severity::Error).fixes([fix]);
        return if blocks(&code) { Some(mistake) } else { None };
    }
    if has_any(&code, &WAYS_TO_BLOCK) || !refuses_with_one(&code) {
        return None;
    }
    let message = "This hook refuses with exit status 1, after which the call goes ahead. Only status 2 stops it";
    let mistake = HookNeverBlocks.at(node.span, message).severity(Severity::Error);
    Some(mistake.fixes(exit_with_two(node.span, file.text)))
}

fn blind(event: &str, node: &Node, command: &str, variable: &str) -> Mistake {
    let problem = format!("`${variable}` is never set: the call arrives as JSON on standard input");
    if event == "PreToolUse" && (blocks(command) || refuses_with_one(command)) {
        return HookNeverBlocks.at(node.span, format!("{problem}. The hook stops nothing")).severity(Severity::Error);
    }
    IneffectiveValue.at(node.span, format!("{problem}. The hook works on empty text"))
}

fn blocks(code: &str) -> bool {
    has_any(code, &["exit2", "exit(2", "permissiondecision"])
}
