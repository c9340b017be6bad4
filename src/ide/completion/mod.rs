//! What can be typed at the cursor: the keys and values that the profile accepts, and in the body paths and commands.

mod body;
mod item;
mod names;

pub use item::{Completion, CompletionKind};
pub use names::{MAX_NAMES, vocabulary_of};

use super::View;
use super::cursor::{self, KeySlot, ValueSlot};
use crate::profile::{Key, Profile, Shape};
use crate::syntax::yaml::quote;
use crate::text::Span;

pub fn completions(view: View, offset: usize) -> Vec<Completion> {
    let Some(cursor) = cursor::in_file(view.file, offset) else { return body::completions(view, offset) };
    let profile = view.file.profile();
    let shape = shape_at(profile, &cursor.path);
    let keys = match shape.map(container) {
        None if cursor.path.is_empty() => Some(profile.keys),
        Some(Shape::Record(record)) => Some(record.keys),
        _ => None,
    };
    if let (Some(keys), Some(slot)) = (keys, &cursor.as_key) {
        return missing_keys(keys, slot);
    }
    let (Some(shape), Some(slot)) = (shape, &cursor.as_value) else { return Vec::new() };
    let mut offered = values(view, shape, cursor.word, slot);
    offered.retain(|value| value.kind == CompletionKind::Value || !slot.listed.contains(&value.label));
    offered
}

fn shape_at(profile: &Profile, path: &[String]) -> Option<&'static Shape> {
    let (first, rest) = path.split_first()?;
    rest.iter().try_fold(&profile.key(first)?.shape, |shape, key| child(shape, key))
}

/// The shape of what stands inside a key's list or map.
fn container(shape: &'static Shape) -> &'static Shape {
    match shape {
        Shape::ListOf(inner) | Shape::Either(_, inner) => container(inner),
        shape => shape,
    }
}

fn child(shape: &'static Shape, key: &str) -> Option<&'static Shape> {
    match container(shape) {
        Shape::Record(record) => Key::named(record.keys, key).map(|key| &key.shape).or(record.others.as_ref()),
        Shape::MapOf(inner) => Some(inner),
        _ => None,
    }
}

fn missing_keys(keys: &[Key], slot: &KeySlot) -> Vec<Completion> {
    let is_present = |key: &Key| slot.has(key.name) || key.also.is_some_and(|also| slot.has(also));
    let offer = |key: &Key| {
        let default = format!("default: {}", key.default.describe().replace('`', ""));
        let mut completion = Completion::of_key(key.name, slot).detail(&default).doc(key.doc);
        completion.goes_on &= has_values(&key.shape);
        completion
    };
    keys.iter().filter(|key| key.is_supported() && !is_present(key)).map(offer).collect()
}

/// Whether there is anything to offer after the key. If not, an editor would fill the menu with the text's own words.
fn has_values(shape: &Shape) -> bool {
    use crate::profile::Refers;
    match shape {
        Shape::Bool(_) | Shape::Choice(_) => true,
        Shape::Model(names) | Shape::Suggested(names) => !names.is_empty(),
        Shape::Words(words) => !matches!(words.refers, Refers::Nothing | Refers::Paths | Refers::Globs(_)),
        Shape::Either(first, second) => has_values(first) || has_values(second),
        _ => false,
    }
}

fn values(view: View, shape: &Shape, word: Span, slot: &ValueSlot) -> Vec<Completion> {
    let value = |name: &str| Completion::new(CompletionKind::Value, name, word);
    let as_text = |mut completion: Completion| {
        if slot.needs_quotes {
            completion.text = quote(&completion.text);
        }
        completion
    };
    let as_item = |item: Completion| Some(Completion { text: slot.spell_item(&item.text)?, ..item });
    match shape {
        Shape::Bool(_) if !slot.is_quoted => vec![value("true"), value("false")],
        Shape::Choice(choices) => {
            choices.values.iter().map(|choice| as_text(value(choice.name).doc(choice.doc))).collect()
        }
        Shape::Model(names) | Shape::Suggested(names) => names.iter().map(|name| as_text(value(name))).collect(),
        Shape::Either(first, second) => [first, second].iter().flat_map(|it| values(view, it, word, slot)).collect(),
        Shape::ListOf(item) if slot.is_in_list => {
            values(view, item, word, &ValueSlot { needs_dash: false, ..slot.clone() })
                .into_iter()
                .filter_map(as_item)
                .collect()
        }
        Shape::Words(words) => {
            let entries = names::entries(view, &words.refers, word).into_iter().map(as_text);
            let is_string = !slot.is_in_list && words.string.is_some();
            if is_string { entries.collect() } else { entries.filter_map(as_item).collect() }
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use crate::finding::Severity;
    use crate::ide::at_cursor;
    use crate::testing::{ANTIGRAVITY, CLAUDE, COPILOT, Case, GEMINI, OPENCODE, PLUGIN, SKILL};
    use crate::text::{Edit, apply_edits};

    fn labels(case: Case) -> Vec<String> {
        at_cursor(case, super::completions).into_iter().map(|completion| completion.label).collect()
    }

    #[track_caller]
    fn offers(case: Case, offered: &[&str], withheld: &[&str]) {
        let labels = labels(case);
        let has = |label: &&str| labels.iter().any(|offered| offered == label);
        assert!(offered.iter().all(has) && !withheld.iter().any(has), "{labels:?}");
    }

    #[test]
    fn keys_leave_out_the_present_and_the_unsupported() {
        offers(CLAUDE.with("per$0\ntools:\n- Read"), &["permissionMode", "hooks"], &["name", "tools"]);
        offers(PLUGIN.with("$0"), &["tools"], &["permissionMode", "hooks", "mcpServers", "initialPrompt"]);
        offers(Case::new(".claude/agents/a.md", "---\nname: a\nto$0"), &["tools"], &["name"]);
    }

    #[test]
    fn nested_keys_and_hook_events() {
        offers(CLAUDE.with("hooks:\n  Stop: []\n  $0"), &["PreToolUse"], &["Stop", "tools"]);
        offers(CLAUDE.with("hooks:\n  PreToolUse:\n  - matcher: Bash\n    $0"), &["hooks"], &["matcher"]);
        offers(CLAUDE.with("hooks:\n  Stop:\n    - hooks:\n        - type: $0"), &["command", "prompt"], &[]);
        offers(OPENCODE.with("permission:\n  bash: $0"), &["allow", "ask", "deny"], &[]);
    }

    #[test]
    fn tools_in_strings_and_lists() {
        for written in ["tools: Read, $0", "tools: [Read, B$0]", "tools:\n  - Read\n  - $0", "tools: [\"Read\", \"$0"] {
            offers(CLAUDE.with(written), &["Bash"], &["Read", "MultiEdit", "AskUserQuestion"]);
        }
        assert!(labels(SKILL.with("allowed-tools: Bash(git $0")).is_empty());
    }

    #[test]
    fn the_workspaces_skills_and_agents() {
        let other = "---\nname: helper\ndescription: d\n---\nText\n";
        offers(
            CLAUDE
                .with("skills: [$0]")
                .and(".claude/skills/helper/SKILL.md", other)
                .and(".gemini/skills/g/SKILL.md", "x"),
            &["helper"],
            &["g"],
        );
        offers(SKILL.with("agent: $0").and(".claude/agents/h.md", other), &["helper", "Explore"], &[]);
    }

    /// The text after accepting the completion with this label.
    #[track_caller]
    fn accepted(path: &str, text: &str, label: &str) -> String {
        let offered = at_cursor(Case::new(path, text), super::completions);
        let chosen = offered.iter().find(|completion| completion.label == label).expect(text);
        apply_edits(&text.replace("$0", ""), [&Edit::replace(chosen.replaces, &chosen.text)])
    }

    #[test]
    fn keys_and_values_are_spelt_as_json_needs() {
        for (text, label, expected) in [
            (r#"{"permissions": {"de$0"}}"#, "deny", r#"{"permissions": {"deny": }}"#),
            (r#"{"permissions": {$0 "ask": []}}"#, "deny", r#"{"permissions": {"deny":  "ask": []}}"#),
            (r#"{"perm$0": {}}"#, "permissions", r#"{"permissions": {}}"#),
            ("{\"hooks\": {\n\"Pre$0\n}}", "PreToolUse", "{\"hooks\": {\n\"PreToolUse\": \n}}"),
            (r#"{"hooks": {"Stop": [{"hooks": [{"type": $0}]}]}}"#, "command", r#""type": "command"}"#),
            (r#"{"hooks": {"PreToolUse": [{"matcher": "Edit|Wr$0"}]}}"#, "Write", r#""Edit|Write"}"#),
        ] {
            let result = accepted(".claude/settings.json", text, label);
            assert!(result.contains(expected), "{result}");
        }
    }

    #[test]
    fn an_item_brings_its_dash_unless_it_stands_in_brackets() {
        for (written, expected) in [
            ("tools:\n  gl$0", "tools:\n  - glob"),
            ("tools: # few\n  - read_file\n  $0", "tools: # few\n  - read_file\n  - glob"),
            ("tools:\n  - $0", "tools:\n  - glob"),
            ("tools: [\n  $0\n  ]", "tools: [\n  glob\n  ]"),
        ] {
            let agent = |keys: &str| format!("---\nname: a\ndescription: d\n{keys}\n---\n");
            assert_eq!(accepted(".gemini/agents/a.md", &agent(written), "glob"), agent(expected));
        }
    }

    #[test]
    fn nothing_is_offered_that_would_spoil_the_value() {
        for case in [
            GEMINI.with("tools: \"$0\""),
            CLAUDE.with("tools: [Read]$0"),
            CLAUDE.with("tools:\n  -$0"),
            Case::new(".claude/settings.json", r#"{"permissions": {"deny": "$0"}}"#),
            Case::new(".claude/settings.json", r#"{"disableAllHooks": "$0"}"#),
        ] {
            assert!(labels(case.clone()).is_empty(), "{}", case.text());
        }
    }

    #[test]
    fn no_key_is_offered_in_the_body() {
        assert!(labels(Case::new(".claude/agents/a.md", "---\nname: a\n---\nto$0")).is_empty());
    }

    #[test]
    fn no_offered_value_is_then_rejected() {
        let keys = ["tools: $0", "model: $0"];
        for case in
            [CLAUDE, GEMINI, ANTIGRAVITY, COPILOT].iter().flat_map(|template| keys.map(|key| template.with(key)))
        {
            for completion in at_cursor(case.clone(), super::completions) {
                let text =
                    apply_edits(&case.text().replace("$0", ""), [&Edit::replace(completion.replaces, completion.text)]);
                let findings =
                    at_cursor(case.clone().and(&case.path, &text), |view, _| view.file.head.findings.clone());
                assert!(findings.iter().all(|finding| finding.severity == Severity::Info), "{text}");
            }
        }
    }
}
