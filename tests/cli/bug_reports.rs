//! Inputs written after public bug reports. Their right results are model-labelled.

use crate::common::Project;
use serde_json::Value;

/// For each case that has a finding: its file, the finding, words of its message, and the text after fixing.
const EXPECTED: [(&str, &str, &str, Option<&str>); 7] = [
    ("log-reader.md", "error misspelt-key", "every tool", Some("\ntools: Read, Grep")),
    ("close-ticket/SKILL.md", "error invalid-value", "not a list", Some("argument-hint: \"[ticket-id]\"")),
    ("tidy-imports/SKILL.md", "warning byte-order-mark", "byte order mark", Some("---\nname")),
    ("release-lead.agent.md", "warning ineffective-key", "nothing can be delegated", Some("'search', 'agent']")),
    ("GEMINI.md", "warning broken-import", "does not exist", Some("`@deprecated`")),
    ("test-planner.md", "error invalid-value", "#RRGGBB", None),
    ("commit-style.md", "warning missing-frontmatter", "does not load", Some("---\ntrigger: always_on\n---\n# Commit")),
];

#[test]
fn each_case_gives_its_right_result() {
    for line in include_str!("../data/bug-reports.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (path, text) = (case["path"].as_str().unwrap(), case["text"].as_str().unwrap());
        let project = Project::new(&[(path, text)]);
        case["extra_files"]
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(path, text)| project.write(path, text.as_str().unwrap()));
        let (problems, findings) = (project.problems(&[]), project.json(&["check"])["findings"].take());
        project.run(&["check", "--unsafe-fixes"]);

        if case["line"].is_null() {
            assert_eq!((findings, project.read(path).as_str()), (serde_json::json!([]), text), "{path}");
            continue;
        }
        let (_, finding, words, fixed) = EXPECTED.iter().find(|(file, ..)| path.ends_with(file)).unwrap();
        assert_eq!(problems, [format!("{finding} {path}:{}", case["line"])]);
        assert!(findings[0]["message"].as_str().unwrap().contains(words), "{findings}");
        assert!(
            fixed.is_none_or(|fixed| project.read(path).contains(fixed) && project.problems(&[]).is_empty()),
            "{}",
            project.read(path)
        );
    }
}
