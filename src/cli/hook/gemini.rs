//! Gemini CLI's hooks, as observed in 0.61.0.

use super::event::{Edit, Event, Moment, Protocol, Verdict, Write};
use super::judge::with_nobody_to_ask;
use super::parts::{Parts, Replacement};
use serde_json::{Value as Json, json};

pub static PROTOCOL: Protocol = Protocol { runtime: "gemini", read, write };

fn read(input: &Json) -> Option<Event> {
    let moment = match input["hook_event_name"].as_str()? {
        "BeforeTool" => Moment::Before,
        "AfterTool" => Moment::After,
        _ => return None,
    };
    let call = &input["tool_input"];
    let original = input["tool_response"]["returnDisplay"]["originalContent"].as_str();
    let edit = match (input["tool_name"].as_str()?, original) {
        ("write_file" | "replace", Some(old)) if !is_new_file(input) => Edit::replacing(old),
        ("write_file", _) => Edit::content(&call["content"])?,
        ("replace", _) => {
            let is_everywhere = call["allow_multiple"] == true || call["expected_replacements"].as_u64() > Some(1);
            let replacement = Replacement::new(&call["old_string"], &call["new_string"])?;
            Edit::Parts(Parts::single(Replacement { is_everywhere, ..replacement }))
        }
        _ => return None,
    };
    Some(Event::new(moment, input, vec![Write::new(&call["file_path"], edit)?]))
}

fn is_new_file(input: &Json) -> bool {
    input["tool_response"]["returnDisplay"]["isNewFile"] == true
}

fn write(verdict: &Verdict, _: &Json) -> Json {
    match verdict {
        Verdict::Tell(text) => {
            json!({ "hookSpecificOutput": { "hookEventName": "AfterTool", "additionalContext": text } })
        }
        Verdict::Ask(reason) => json!({ "decision": "deny", "reason": with_nobody_to_ask(reason) }),
        Verdict::Deny(reason) => json!({ "decision": "deny", "reason": reason }),
    }
}
