use crate::common::Project;

const WRITTEN: &str =
    "\u{feff}---\r\nmodel: é # note\r\ninherit_mcp:   false\r\ncommandPolicy: allow\r\n---\r\n# Title";

#[test]
fn among_very_many_rules_only_the_first_fixes_are_graded_and_the_rest_count_as_unsafe() {
    let safety_among = |rules: usize| -> Vec<bool> {
        let deny = Vec::from_iter((0..rules).map(|number| format!("Read(secrets-{number}/**)")));
        let allow = ["Read(**)", "Grep(**)", "Glob(**)"];
        let settings = serde_json::json!({ "permissions": { "allow": allow, "deny": deny } });
        let report = Project::new(&[(".claude/settings.json", &format!("{settings:#}"))]).json(&["check"]);
        let findings = report["findings"].as_array().unwrap().iter();
        findings.filter_map(|finding| finding["fixes"][0]["safe"].as_bool()).collect()
    };
    assert_eq!(safety_among(3), [true, true]);
    assert_eq!(safety_among(300), [true, false]);
}

#[test]
fn fix_changes_only_what_widens_nothing() {
    let project = Project::new(&[("agent.md", WRITTEN)]);
    let diff = project.run(&["check", "--diff"]);
    assert!(diff.stdout.contains("-inherit_mcp:   false\r\n+inheritMcp:   false\r\n"), "{:?}", diff.stdout);
    assert_eq!(project.read("agent.md"), WRITTEN);

    assert_eq!(project.run(&["check", "--fix"]).status, 1);
    let safely = WRITTEN.replace("inherit_mcp", "inheritMcp");
    assert_eq!(project.read("agent.md"), safely);
    assert_eq!(project.run(&["check", "--fix", "--unsafe-fixes"]).status, 0);
    assert_eq!(project.read("agent.md"), safely.replace("commandPolicy", "commandExecutionPolicy"));
}

#[cfg(unix)]
mod on_unix {
    use super::*;
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    #[test]
    fn the_mode_and_a_link_are_kept() {
        let project = Project::new(&[("texts/real.txt", WRITTEN)]);
        fs::set_permissions(project.root.join("texts/real.txt"), Permissions::from_mode(0o754)).unwrap();
        symlink("texts/real.txt", project.root.join("agent.md")).unwrap();
        project.run(&["check", "--fix"]);
        assert!(project.root.join("agent.md").is_symlink() && project.read("texts/real.txt").contains("inheritMcp"));
        assert_eq!(fs::metadata(project.root.join("agent.md")).unwrap().permissions().mode() & 0o777, 0o754);
    }

    #[test]
    fn a_read_only_file_is_refused_and_the_others_are_fixed() {
        let project = Project::new(&[("a/agent.md", WRITTEN), ("b/agent.md", WRITTEN)]);
        fs::set_permissions(project.root.join("a/agent.md"), Permissions::from_mode(0o444)).unwrap();
        let run = project.run(&["check", "--fix"]);
        assert!(
            run.status == 2 && run.stderr.contains("a/agent.md was left as it is: it is read-only"),
            "{}",
            run.stderr
        );
        assert!(project.read("a/agent.md") == WRITTEN && project.read("b/agent.md").contains("inheritMcp"));
    }

    /// A limit on file size makes the write fail midway, as a full disk does.
    #[test]
    fn a_failed_write_loses_nothing() {
        let long = format!("{WRITTEN}\r\n{}", "Text. ".repeat(2000));
        let project = Project::new(&[("a/agent.md", &long)]);
        let script = "trap '' XFSZ; ulimit -f 2; exec \"$0\" check --fix";
        let output = std::process::Command::new("sh")
            .args(["-c", script, crate::common::BINARY])
            .current_dir(&project.root)
            .output()
            .unwrap();
        assert_eq!((output.status.code(), project.read("a/agent.md")), (Some(2), long));
        assert_eq!(fs::read_dir(project.root.join("a")).unwrap().count(), 1);
    }
}
