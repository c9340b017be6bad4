//! Any runtime that has no profile here, such as Qwen Code, Augment or Factory.

use super::prelude::*;
use crate::permission::{Level, Permissions};
use crate::syntax::node::Entry;
use crate::text::spelling::fold;

static RUNTIME: Runtime = Runtime::generic("unknown", "An unknown runtime");
const BY_PLACE: &Evidence = &Evidence::new(Basis::Inferred, "the name of its folder");

/// With no keys, nothing in the frontmatter is judged, and whatever changes there may widen it.
pub static AGENT: Profile = Profile {
    grants: |_, _| Grants { capabilities: Some(Capabilities::default()), ..Grants::default() },
    standing,
    ..Profile::new("unknown-agent", &RUNTIME, Kind::Agent, BY_PLACE).unobserved()
};

const NARROW_VALUES: [&str; 12] =
    ["plan", "ask", "deny", "default", "manual", "readonly", "none", "off", "false", "never", "strict", "untrusted"];
const PERMISSION_WORDS: [&str; 12] = [
    "tool",
    "permission",
    "approv",
    "sandbox",
    "mcp",
    "hook",
    "allow",
    "deny",
    "trust",
    "readonly",
    "autonomy",
    "yolo",
];
const DENYING_WORDS: [&str; 7] = ["disallow", "deny", "denied", "disable", "exclude", "block", "forbid"];

/// A change to a key that looks like a permission is a widening, unless it plainly narrows.
fn standing(file: &Applied, permissions: &mut Permissions) {
    for entry in file.entries {
        let name = fold(&entry.key);
        if PERMISSION_WORDS.iter().any(|word| name.contains(word)) {
            add_levels(file, &entry.key, entry, &mut permissions.levels);
        }
    }
}

fn add_levels(file: &Applied, subject: &str, entry: &Entry, levels: &mut Vec<Level>) {
    for inner in entry.value.entries() {
        add_levels(file, &format!("{subject}.{}", inner.key), inner, levels);
    }
    if entry.value.map().is_some() || entry.value.is_null() {
        return;
    }
    let mut add = |subject: String, rank: i8, shown: String| {
        levels.push(Level { subject, rank, shown, place: file.place(entry.span()) });
    };
    let name = fold(&entry.key);
    let denies = DENYING_WORDS.iter().any(|word| name.contains(word)) || name == "readonly";
    let whole = Value::of(&entry.value).to_string();
    let is_list = entry.value.list().is_some() || name.ends_with("tools");
    if !is_list {
        let is_narrow = NARROW_VALUES.contains(&fold(&whole).as_str()) != denies;
        // Nothing says which of two wide values is the wider, so each is a subject of its own.
        let subject = if is_narrow { subject.to_owned() } else { format!("{subject}: {whole}") };
        return add(subject, if is_narrow { -1 } else { 1 }, whole);
    }
    // Having a list of tools at all is a limit.
    if !denies && name.contains("tool") {
        add(subject.to_owned(), -1, whole);
    }
    let listed = entry.value.items().iter().map(|item| Value::of(item).to_string());
    let split = Split::Commas.words(entry.value.scalar().unwrap_or_default()).map(str::to_owned);
    for item in listed.chain(split) {
        add(format!("{subject}.{item}"), if denies { -1 } else { 1 }, item);
    }
}
