//! Copilot's hooks. These were not observed.

use super::super::prelude::*;
use super::super::unobserved;
use super::RUNTIME;

const REFERENCE: &Evidence = &Evidence::new(
    Basis::Documented,
    "https://docs.github.com/en/copilot/reference/copilot-cli-reference/cli-hooks-reference",
);

/// Each event also has the name that VS Code gives it.
const EVENTS: [Key; 13] = {
    const NAMES: [(&str, &str); 13] = [
        ("preToolUse", "PreToolUse"),
        ("permissionRequest", "PermissionRequest"),
        ("postToolUse", "PostToolUse"),
        ("postToolUseFailure", "PostToolUseFailure"),
        ("sessionStart", "SessionStart"),
        ("sessionEnd", "SessionEnd"),
        ("userPromptSubmitted", "UserPromptSubmit"),
        ("agentStop", "Stop"),
        ("subagentStart", "SubagentStart"),
        ("subagentStop", "SubagentStop"),
        ("preCompact", "PreCompact"),
        ("errorOccurred", "ErrorOccurred"),
        ("notification", "Notification"),
    ];
    let mut keys = unobserved::events([""; NAMES.len()]);
    let mut index = 0;
    while index < NAMES.len() {
        let (name, also) = NAMES[index];
        keys[index] = Key { name, ..keys[index].also(also) };
        index += 1;
    }
    keys
};

pub static HOOKS: Profile = Profile {
    locations: &[Location::home(&[".github/hooks"], Files::Custom(direct_json))],
    claims: |keys| keys.entry("hooks").is_some() || !keys.errors.is_empty(),
    keys: &[
        number("version", "The format's version, which is 1."),
        unobserved::hooks(&Record::closed(&EVENTS, Fact::UNKNOWN)),
        note("description", "What the hooks are for."),
    ],
    standing: |file, permissions| {
        unobserved::add_hooks(file, &[("preToolUse", "*"), ("permissionRequest", "*")], permissions);
    },
    review: Some(unobserved::review_hooks),
    ..unobserved::json("copilot-hooks", &RUNTIME, REFERENCE)
};

/// Subfolders hold the hooks' own scripts and data.
fn direct_json(below: &str) -> Option<Result<(), Unread>> {
    if below.ends_with(".json") && !below.contains('/') { Some(Ok(())) } else { None }
}
