//! Gemini CLI's hooks.

use super::event::{Edit, Event, Moment, Protocol, Replacement, Verdict, Write};
use super::judge::with_nobody_to_ask;
use serde_json::{Value as Json, json};

pub static PROTOCOL: Protocol = Protocol { runtime: "gemini", read, write };

fn read(input: &Json) -> Option<Event> {
    let moment = match input["hook_event_name"].as_str()? {
        "BeforeTool" => Moment::Before,
        "AfterTool" => Moment::After,
        _ => return None,
    };
    let call = &input["tool_input"];
    let edit = match input["tool_name"].as_str()? {
        "write_file" => Edit::content(&call["content"])?,
        "replace" => {
            let is_everywhere = call["allow_multiple"] == true || call["expected_replacements"].as_u64() > Some(1);
            Edit::Parts(vec![Replacement {
                is_everywhere,
                ..Replacement::new(&call["old_string"], &call["new_string"])?
            }])
        }
        _ => return None,
    };
    Some(Event::new(moment, input, vec![Write::new(&call["file_path"], edit)?]))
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
