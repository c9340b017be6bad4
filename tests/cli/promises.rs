//! What programs were written against stays. data/released.json lists the interface of each release so far.

use crate::common::Project;
use crate::snapshots::{mixed, widened};
use serde_json::Value;
use std::collections::BTreeSet;

fn released() -> Value {
    serde_json::from_str(include_str!("../data/released.json")).unwrap()
}

fn names(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|name| name.as_str().unwrap())
}

#[test]
fn every_released_command_flag_and_id_is_still_there() {
    let (project, released) = (Project::new(&[]), released());
    for (command, flags) in released["flags"].as_object().unwrap() {
        let help = project.run(&[command, "--help"]);
        assert_eq!(help.status, 0, "{command}");
        names(flags).for_each(|flag| assert!(help.stdout.contains(flag), "{command} {flag}"));
    }
    for catalogue in ["rules", "profiles"] {
        let listed = project.json(&[catalogue]);
        let ids: BTreeSet<&str> =
            listed.as_array().unwrap().iter().map(|entry| entry["id"].as_str().unwrap()).collect();
        names(&released[catalogue]).for_each(|id| assert!(ids.contains(id), "{id}"));
    }
    let manifest = include_str!("../../editors/vscode/package.json");
    names(&released["editor_settings"]).for_each(|setting| assert!(manifest.contains(&format!("\"{setting}\""))));
}

/// Whether a path such as `/files/settings/*/line` leads somewhere. A list has a field if any item does.
fn has_field(value: &Value, path: &[&str]) -> bool {
    match (value, path) {
        (_, []) => true,
        (Value::Array(items), _) => items.iter().any(|item| has_field(item, path)),
        (Value::Object(fields), ["*", rest @ ..]) => fields.values().any(|field| has_field(field, rest)),
        (_, [name, rest @ ..]) => value.get(name).is_some_and(|field| has_field(field, rest)),
    }
}

#[test]
fn every_released_json_field_is_still_there() {
    let outputs = [
        ("check", mixed().json(&["check"])),
        ("explain", mixed().json(&["explain", ".claude/agents/writer.md"])),
        ("diff", widened().json(&["diff", "main"])),
    ];
    assert_eq!(outputs[0].1["schema_version"], 1);
    for (command, output) in outputs {
        for field in names(&released()["fields"][command]) {
            assert!(has_field(&output, &Vec::from_iter(field.split('/').skip(1))), "{command}: {field}");
        }
    }
}

#[test]
fn pre_approved_calls_are_spelt_as_released() {
    let skill = "---\ndescription: d\nallowed-tools: Task, Bash(git:*), Read(./src/**)\n---\nText\n";
    let project = Project::new(&[(".claude/skills/a/SKILL.md", skill)]);
    let listed = &project.json(&["check"])["files"][0]["pre_approved"];
    assert_eq!(*listed, serde_json::json!(["Agent", "Bash(git *)", "Read(src/**)"]));
}
