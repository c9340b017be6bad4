//! The examples in the manual give what it says.

use crate::common::Project;

/// The text of a page's first fenced block in this language.
fn first_block<'a>(page: &'a str, language: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

/// The cells of a page's first table, without its heading and without backticks around them.
fn first_table(page: &str) -> Vec<Vec<&str>> {
    let lines = page.lines().skip_while(|line| !line.starts_with('|')).take_while(|line| line.starts_with('|'));
    lines.skip(2).map(|line| line.split('|').skip(1).map(|cell| cell.trim().trim_matches('`')).collect()).collect()
}

#[test]
fn each_example_call_gets_its_decision() {
    let page = include_str!("../../docs/permissions.md").replace("\r\n", "\n");
    let mut calls = 0;
    for example in page.split("Take this `").skip(1) {
        let (path, _) = example.split_once('`').unwrap();
        let language = if path.ends_with(".json") { "json" } else { "python" };
        let project = Project::new(&[(path, first_block(example, language))]);
        for row in first_table(example) {
            let report = project.json(&["can", row[0], "--agent", "main"]);
            assert_eq!(report["answers"][0]["decision"], row[1], "{path}: {}", row[0]);
            calls += 1;
        }
    }
    assert_eq!(calls, 21);
}

#[test]
fn the_settings_that_protect_nothing_have_two_errors_and_one_safe_fix() {
    let page = include_str!("../../docs/settings.md").replace("\r\n", "\n");
    let path = ".claude/settings.json";
    let project = Project::new(&[("AGENTS.md", "# A\n\nUse tabs.\n"), (path, first_block(&page, "json"))]);
    assert_eq!(project.problems(&[]), [format!("error dead-rule {path}:3"), format!("error invalid-value {path}:4")]);
    project.run(&["check", "--fix"]);
    assert_eq!(project.problems(&[]), [format!("error invalid-value {path}:4")]);
    project.run(&["check", "--unsafe-fixes"]);
    assert!(project.problems(&[]).is_empty());
}

#[test]
fn each_example_configuration_is_valid() {
    let pages = [
        include_str!("../../docs/configuration.md"),
        include_str!("../../docs/review-gate.md"),
        include_str!("../../docs/runtimes.md"),
        include_str!("../../docs/score.md"),
    ];
    for page in pages.map(|page| page.replace("\r\n", "\n")) {
        for (start, _) in page.match_indices("```yaml\n") {
            let configuration = first_block(&page[start..], "yaml");
            let run = Project::new(&[(".agentmd.yaml", configuration)]).run(&["check"]);
            assert_ne!(run.status, 2, "{configuration}{}", run.stderr);
        }
    }
}
