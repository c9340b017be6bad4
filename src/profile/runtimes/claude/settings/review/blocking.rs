//! Hooks that are written to stop a call, or to act on it, and cannot.

use super::scripts::{self, Start};
use crate::finding::{Fix, Severity};
use crate::profile::MistakeKind::{HookNeverBlocks, IneffectiveValue};
use crate::profile::runtimes::claude::hooks::TOOL_EVENTS;
use crate::profile::{Applied, Mistake, Scene};
use crate::syntax::node::Node;
use crate::text::{Edit, prefix};

/// People expect the call in these, and none is ever set.
const UNSET_VARIABLES: [&str; 3] = ["CLAUDE_TOOL_INPUT", "TOOL_INPUT", "CLAUDE_FILE_PATH"];
/// Without spaces. A text that has one of these may end with status 2, or answer in JSON.
const WAYS_TO_BLOCK: [&str; 11] =
    ["exit2", "exit(2", "exit$", "exit\"$", "return2", "=2", "decision", "\"continue\"", "\"deny\"", "source", "exec"];
const REFUSALS: [&str; 7] = ["block", "denied", "forbid", "not allowed", "refus", "prohibit", "reject"];
/// How far before `exit 1` the words are looked for that announce a refusal.
const ANNOUNCEMENT_BYTES: usize = 300;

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
    let mut code = command.to_owned();
    for script in &scripts {
        code.push('\n');
        code.push_str((scene.text_of)(&script.path)?);
    }
    if let Some(background) = handler.entry("async").filter(|entry| entry.value.boolean() == Some(true)) {
        let message = "No call waits for a hook with `async`, so this one stops nothing";
        let fix = Fix::guess("Change to `false`", Edit::replace(background.value.span, "false"));
        let mistake = HookNeverBlocks.at(background.key_span, message).severity(Severity::Error).fixes([fix]);
        return if blocks(&code) { Some(mistake) } else { None };
    }
    if may_block(&code) || !refuses_with_one(&code) {
        return None;
    }
    let message = "This hook refuses with exit status 1, after which the call goes ahead. Only status 2 stops it";
    let mistake = HookNeverBlocks.at(node.span, message).severity(Severity::Error);
    let source = node.span.of(file.text);
    if !source.contains("exit 1") {
        return Some(mistake);
    }
    Some(mistake.fixes([Fix::guess("Exit with 2", Edit::replace(node.span, source.replace("exit 1", "exit 2")))]))
}

/// One that an inline command reads without setting it, and with no other source for the call.
fn unset_variable(command: &str) -> Option<&'static str> {
    let reads = |name: &&str| command.contains(&format!("${name}")) || command.contains(&format!("${{{name}"));
    let variable = UNSET_VARIABLES.into_iter().find(reads)?;
    let has_other_source =
        [&format!("{variable}="), "$(cat", "stdin", ".tool_input"].iter().any(|way| command.contains(way));
    if has_other_source { None } else { Some(variable) }
}

fn blind(event: &str, node: &Node, command: &str, variable: &str) -> Mistake {
    let problem = format!("`${variable}` is never set: the call arrives as JSON on standard input");
    if event == "PreToolUse" && (blocks(command) || refuses_with_one(command)) {
        return HookNeverBlocks.at(node.span, format!("{problem}. The hook stops nothing")).severity(Severity::Error);
    }
    IneffectiveValue.at(node.span, format!("{problem}. The hook works on empty text"))
}

fn without_spaces(code: &str) -> String {
    code.replace(' ', "").to_ascii_lowercase()
}

fn blocks(code: &str) -> bool {
    let code = without_spaces(code);
    ["exit2", "exit(2", "permissiondecision"].iter().any(|way| code.contains(way))
}

fn may_block(code: &str) -> bool {
    let code = without_spaces(code);
    WAYS_TO_BLOCK.iter().any(|way| code.contains(way))
}

/// Whether status 1 follows words of refusal, and so is no report of the hook's own failure.
fn refuses_with_one(code: &str) -> bool {
    let code = code.to_ascii_lowercase();
    let is_whole_status =
        |&(at, exit): &(usize, &str)| !code[at + exit.len()..].starts_with(|c: char| c.is_ascii_digit());
    let exits = code.match_indices("exit 1").filter(is_whole_status).chain(code.match_indices("exit(1)"));
    exits.take(64).any(|(at, _)| {
        let before = &code[prefix(&code, at.saturating_sub(ANNOUNCEMENT_BYTES)).len()..at];
        let before = before.replace("non-block", "").replace("not block", "").replace("n't block", "");
        REFUSALS.iter().any(|word| before.contains(word))
    })
}

#[cfg(test)]
mod tests {
    use super::refuses_with_one;

    #[test]
    fn a_longer_status_is_not_status_one() {
        assert!(refuses_with_one("echo Blocked; exit 1"));
        assert!(!refuses_with_one("echo 'Permission denied'; exit 126"));
    }
}
