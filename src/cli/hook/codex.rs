//! Codex's hooks, as observed in 0.177.3.
//!
//! They answer as Claude Code's do, but a hook that asks counts as failed, and the call goes ahead.

use super::claude;
use super::event::{Edit, Event, Protocol, Verdict, Write};
use super::parts::{Hunk, Parts};
use serde_json::Value as Json;

pub static PROTOCOL: Protocol = Protocol { runtime: "codex", read, write };

fn read(input: &Json) -> Option<Event> {
    if input["tool_name"] != "apply_patch" {
        return None;
    }
    Some(Event::new(claude::moment(input)?, input, writes_of_patch(input["tool_input"]["command"].as_str()?)))
}

fn write(verdict: &Verdict, _: &Json) -> Json {
    match verdict {
        Verdict::Tell(text) => claude::context(text),
        Verdict::Ask(reason) => claude::refusal_in_place_of_asking(reason),
        Verdict::Deny(reason) => claude::decision("deny", reason),
    }
}

/// The files of a patch in the format of `apply_patch`.
pub fn writes_of_patch(patch: &str) -> Vec<Write> {
    let mut writes: Vec<Write> = Vec::new();
    for line in patch.lines().take_while(|line| line.trim_end() != "*** End Patch") {
        let header = line.trim_start().strip_prefix("*** ").and_then(|header| header.split_once(": "));
        let mut start = |path: &str, edit| writes.push(Write { path: path.trim().into(), edit });
        match header {
            Some(("Add File", path)) => start(path, Edit::Whole { old: None, new: Some(String::new()) }),
            Some(("Delete File", path)) => start(path, Edit::Whole { old: None, new: None }),
            Some(("Update File", path)) => start(path, Edit::Parts(Parts::Hunks(Vec::new()))),
            Some(("Move to", path)) => {
                let Some(source) = writes.last_mut() else { continue };
                source.edit = Edit::Whole { old: None, new: None };
                let edit = Edit::Moved { from: source.path.clone(), parts: Parts::Hunks(Vec::new()) };
                writes.push(Write { path: path.trim().into(), edit });
            }
            _ if line.starts_with("*** ") => {}
            _ => add_line(line, writes.last_mut()),
        }
    }
    writes
}

fn add_line(line: &str, write: Option<&mut Write>) {
    let hunks = match write.map(|write| &mut write.edit) {
        Some(Edit::Whole { new: Some(text), .. }) => {
            return text.extend([line.strip_prefix('+').unwrap_or(line), "\n"]);
        }
        Some(Edit::Parts(Parts::Hunks(hunks)) | Edit::Moved { parts: Parts::Hunks(hunks), .. }) => hunks,
        _ => return,
    };
    if let Some(anchor) = line.strip_prefix("@@") {
        return hunks.push(Hunk { anchor: anchor.trim().to_owned(), ..Hunk::default() });
    }
    if hunks.is_empty() {
        hunks.push(Hunk::default());
    }
    let Some(hunk) = hunks.last_mut() else { return };
    match line.split_at_checked(1).unwrap_or((" ", "")) {
        ("+", added) => hunk.new.extend([added, "\n"]),
        ("-", removed) => hunk.old.extend([removed, "\n"]),
        (" ", kept) => {
            hunk.old.extend([kept, "\n"]);
            hunk.new.extend([kept, "\n"]);
        }
        _ => {}
    }
}
