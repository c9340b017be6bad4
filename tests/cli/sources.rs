use crate::common::Project;

#[test]
fn a_file_that_cannot_be_checked_is_an_error_and_the_rest_are_checked() {
    let project = Project::new(&[("AGENTS.md", "Run sudo chown -R me /etc.\n")]);
    project.write("a/AGENTS.md", b"caf\xe9");
    project.write("b/AGENTS.md", "Text".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    project.write("c/AGENTS.md", "x".repeat(8 * 1024 * 1024 + 1));
    let expected = [
        "error not-utf8 a/AGENTS.md:1",
        "error not-utf8 b/AGENTS.md:1",
        "error limit-exceeded c/AGENTS.md:1",
        "warning sudo AGENTS.md:1",
    ];
    assert_eq!(project.problems(&[]), expected);
    assert_eq!(project.run(&["check"]).status, 1);
}

#[cfg(unix)]
mod on_unix {
    use super::*;
    use std::os::unix::fs::symlink;

    #[test]
    fn an_unsafe_source_is_status_2_without_its_target() {
        let outside = Project::new(&[("private.md", "Text")]);
        for target in [
            outside.root.join("private.md"),
            "private-gone".into(),
            "AGENTS.md".into(),
            "private-folder".into(),
            "/dev/null".into(),
        ] {
            let project = Project::new(&[("private-folder/x", "")]);
            symlink(&target, project.root.join("AGENTS.md")).unwrap();
            for command in ["check", "score"] {
                let run = project.run(&[command]);
                assert!(run.status == 2 && run.stdout.is_empty(), "{target:?}");
                assert!(run.stderr.contains("AGENTS.md") && !run.stderr.contains("private"), "{}", run.stderr);
            }
        }
    }

    #[test]
    fn a_pipe_is_not_opened() {
        let project = Project::new(&[]);
        assert!(std::process::Command::new("mkfifo").arg(project.root.join("CLAUDE.md")).status().unwrap().success());
        assert!(project.run(&["check"]).stderr.contains("CLAUDE.md is not a regular file"));
    }

    #[test]
    fn a_link_inside_is_checked_at_its_target_and_other_linked_folders_are_not_entered() {
        let (project, outside) = (
            Project::new(&[("texts/a.txt", "Run sudo chown -R me /etc.\n")]),
            Project::new(&[("AGENTS.md", "Run rm -rf /\n")]),
        );
        symlink("texts/a.txt", project.root.join("AGENTS.md")).unwrap();
        symlink(&outside.root, project.root.join("elsewhere")).unwrap();
        symlink(".", project.root.join("again")).unwrap();
        assert_eq!(project.problems(&[]), ["warning sudo texts/a.txt:1"]);
    }

    #[test]
    fn a_key_for_one_of_two_linked_readers_is_no_problem() {
        let skill = "---\nname: ship\ndescription: d\ndisable-model-invocation: true\n---\nText\n";
        let project = Project::new(&[(".claude/skills/ship/SKILL.md", skill), (".opencode/skills/.keep", "")]);
        symlink("../../.claude/skills/ship", project.root.join(".opencode/skills/ship")).unwrap();
        assert_eq!(project.problems(&[]), [""; 0]);
        assert!(project.run(&["check", "--verbose"]).stdout.contains("another runtime reads the same text"));
    }
}
