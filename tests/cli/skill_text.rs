//! Holds the rules on a skill's text against what Claude Code was recorded to give to the model.

use crate::common::Project;
use serde_json::Value;

const RULES: [&str; 3] = ["substituted-argument", "accidental-command", "skipped-preload"];
/// The text changes as its author wants it to.
const MEANT: [&str; 8] = [
    "slot-escaped",
    "slot-escaped-no-arguments",
    "slot-escaped-in-function",
    "slot-in-span-and-prose",
    "command-in-fence",
    "command-meant",
    "command-meant-after-span",
    "command-fenced-block",
];
/// The recorded version spares these, but older ones are reported not to.
const FRAGILE: [&str; 4] =
    ["command-after-space", "command-across-lines", "command-span-then-echo", "command-table-of-spans"];

#[test]
fn a_finding_is_given_where_the_model_got_another_text() {
    for line in include_str!("../recordings/skill-text/claude-code.jsonl").lines() {
        let probe: Value = serde_json::from_str(line).unwrap();
        let id = probe["id"].as_str().unwrap();
        let project = Project::new(&[]);
        let mut written = "";
        for (path, text) in probe["files"].as_object().unwrap() {
            let text = text.as_str().unwrap();
            project.write(path, text);
            if let Some((_, marked)) = text.split_once("MARK_START\n") {
                written = marked.trim_end_matches("\nMARK_END\n");
            }
        }
        let is_spoilt = probe["received"] != written && !MEANT.contains(&id);
        let report = project.json(&["check"]);
        let is_reported =
            report["findings"].as_array().unwrap().iter().any(|f| RULES.iter().any(|rule| f["rule"] == *rule));
        assert_eq!(is_reported, is_spoilt || FRAGILE.contains(&id), "{id}");
    }
}
