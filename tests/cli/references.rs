use crate::common::Project;

#[test]
fn the_generated_references_are_current() {
    for (command, stored) in
        [("rules", include_str!("../../docs/rules.md")), ("profiles", include_str!("../../docs/profiles.md"))]
    {
        let generated = Project::new(&[]).run(&[command, "--format", "markdown"]).stdout;
        assert!(
            generated == stored.replace("\r\n", "\n"),
            "run `cargo run -- {command} --format markdown > docs/{command}.md`"
        );
    }
}

#[test]
fn the_stored_schema_is_current() {
    let stored = include_str!("../../docs/agentmd.schema.json").replace("\r\n", "\n");
    assert!(
        Project::new(&[]).run(&["schema"]).stdout == stored,
        "run `cargo run -- schema > docs/agentmd.schema.json`"
    );
}

#[test]
fn every_rule_has_its_own_id_and_can_be_looked_up() {
    let project = Project::new(&[]);
    let rules = project.json(&["rules"]);
    let ids: std::collections::BTreeSet<&str> =
        rules.as_array().unwrap().iter().map(|rule| rule["id"].as_str().unwrap()).collect();
    assert_eq!(ids.len(), rules.as_array().unwrap().len());
    assert_eq!(project.json(&["rules", "rm-rf"])["penalty"], 10);
    assert_eq!(project.run(&["rules", "no-such-rule"]).status, 2);
}
