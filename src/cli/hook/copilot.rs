//! Copilot's hooks. An event's fields are spelt as its name is: `preToolUse` has `toolName`, `PreToolUse` `tool_name`.

use super::event::{Edit, Event, Moment, Protocol, Verdict, Write};
use super::parts::{Parts, Replacement};
use serde_json::{Value as Json, json};

pub static PROTOCOL: Protocol = Protocol { runtime: "copilot", read, write };

fn read(input: &Json) -> Option<Event> {
    let has_result = !either(input, &["toolResult", "tool_result"]).is_null();
    let is_named_after = input["hook_event_name"].as_str().is_some_and(|name| name.eq_ignore_ascii_case("PostToolUse"));
    let moment = if has_result || is_named_after { Moment::After } else { Moment::Before };
    // The arguments come as an object, as JSON in a string, or as the bare text of a patch.
    let written = either(input, &["toolArgs", "tool_input"]);
    let parsed = written.as_str().and_then(|text| serde_json::from_str(text).ok());
    let call: &Json = parsed.as_ref().unwrap_or(written);
    let patch = call.as_str().or_else(|| either(call, &["input", "patch", "command"]).as_str());

    let tool = either(input, &["toolName", "tool_name"]).as_str()?.to_ascii_lowercase();
    let edit = match (tool.as_str(), patch) {
        ("apply_patch" | "edit", Some(patch)) if patch.contains("*** Begin Patch") => {
            return Some(Event::new(moment, input, super::codex::writes_of_patch(patch)));
        }
        ("create" | "write", _) => Edit::content(either(call, &["file_text", "content"]))?,
        ("edit", _) => {
            let (old, new) = (either(call, &["old_str", "old_string"]), either(call, &["new_str", "new_string"]));
            Edit::Parts(Parts::single(Replacement::new(old, new)?))
        }
        _ => return None,
    };
    Some(Event::new(moment, input, vec![Write::new(either(call, &["path", "file_path"]), edit)?]))
}

fn either<'a>(object: &'a Json, names: &[&str]) -> &'a Json {
    names.iter().find_map(|name| object.get(name)).unwrap_or(&Json::Null)
}

fn write(verdict: &Verdict, _: &Json) -> Json {
    match verdict {
        Verdict::Tell(text) => json!({ "additionalContext": text }),
        Verdict::Ask(reason) => json!({ "permissionDecision": "ask", "permissionDecisionReason": reason }),
        Verdict::Deny(reason) => json!({ "permissionDecision": "deny", "permissionDecisionReason": reason }),
    }
}
