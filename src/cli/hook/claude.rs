//! Claude Code's hooks, as observed in 2.1.358.

use super::event::{Edit, Event, Moment, Protocol, Verdict, Write};
use super::parts::{Parts, Replacement};
use serde_json::{Value as Json, json};

pub static PROTOCOL: Protocol = Protocol { runtime: "claude", read, write };

pub fn moment(input: &Json) -> Option<Moment> {
    match input["hook_event_name"].as_str()? {
        "PreToolUse" => Some(Moment::Before),
        "PostToolUse" => Some(Moment::After),
        _ => None,
    }
}

fn read(input: &Json) -> Option<Event> {
    let (moment, call) = (moment(input)?, &input["tool_input"]);
    let original = input["tool_response"]["originalFile"].as_str();
    let edit = match (input["tool_name"].as_str()?, original) {
        ("Write" | "Edit" | "MultiEdit", Some(old)) => Edit::replacing(old),
        ("Write", None) => Edit::content(&call["content"])?,
        ("Edit", None) => Edit::Parts(Parts::single(replacement(call)?)),
        ("MultiEdit", None) => {
            let replacements = call["edits"].as_array()?.iter().map(replacement).collect::<Option<_>>()?;
            Edit::Parts(Parts::Replacements(replacements))
        }
        _ => return None,
    };
    Some(Event::new(moment, input, vec![Write::new(&call["file_path"], edit)?]))
}

fn replacement(edit: &Json) -> Option<Replacement> {
    let is_everywhere = edit["replace_all"] == true;
    Some(Replacement { is_everywhere, ..Replacement::new(&edit["old_string"], &edit["new_string"])? })
}

fn write(verdict: &Verdict, input: &Json) -> Json {
    match verdict {
        Verdict::Tell(text) => context(text),
        Verdict::Ask(reason) if holds_ask(input) => decision("ask", reason),
        Verdict::Ask(reason) => refusal_in_place_of_asking(reason),
        Verdict::Deny(reason) => decision("deny", reason),
    }
}

/// Under `bypassPermissions`, a write below `.claude/` goes ahead although a hook asks.
fn holds_ask(input: &Json) -> bool {
    let path = input["tool_input"]["file_path"].as_str().unwrap_or_default();
    let is_in_own_folder = path.split(['/', '\\']).any(|name| name.eq_ignore_ascii_case(".claude"));
    !(input["permission_mode"] == "bypassPermissions" && is_in_own_folder)
}

pub fn context(text: &str) -> Json {
    json!({ "hookSpecificOutput": { "hookEventName": "PostToolUse", "additionalContext": text } })
}

pub fn decision(decision: &str, reason: &str) -> Json {
    json!({ "hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": decision,
        "permissionDecisionReason": reason,
    } })
}

pub fn refusal_in_place_of_asking(reason: &str) -> Json {
    decision("deny", &super::judge::with_nobody_to_ask(reason))
}
