//! `init`, `doctor`, `feedback` and `completions`. tools/check_adoption.sh tries the Action and the hooks.

#[path = "support/gate.rs"]
mod gate;

use gate::{Repo, named};

const CONFIG: &str = ".agentmd.yaml";
const WORKFLOW: &str = ".github/workflows/agentmd.yml";

/// The checks that do not pass, as "status name".
fn complaints(repo: &Repo) -> Vec<String> {
    let run = repo.run(&["doctor", "--format", "json"]);
    let json = run.json();
    assert_eq!(run.status, i32::from(json["ok"] == false));
    let checks = json["checks"].as_array().into_iter().flatten().filter(|check| check["status"] != "pass");
    checks.map(|check| format!("{} {}", check["status"], check["name"]).replace('"', "")).collect()
}

#[test]
fn init_leads_to_a_healthy_setup() {
    let repo = Repo::new(&[]);
    assert_eq!(complaints(&repo), ["warning config", "warning workflow"]);
    assert!(repo.run(&["init", "--dry-run"]).out.starts_with("Would create") && !repo.path(CONFIG).exists());
    assert!(repo.run(&["init"]).out.contains("replace OWNER/agentmd@COMMIT"));
    assert_eq!(complaints(&repo), ["warning workflow"]);
    assert_eq!(repo.run(&["init"]).out.matches("Left unchanged").count(), 2);
    assert_eq!(repo.run(&["init", "--force", "--action", "our/fork@abc123"]).status, 0);
    assert!(repo.read(WORKFLOW).contains("- uses: our/fork@abc123\n") && complaints(&repo).is_empty());
    repo.diff().is_quiet();
}

#[test]
fn init_writes_nothing_if_one_target_differs() {
    let repo = Repo::new(&[(WORKFLOW, "mine")]);
    repo.run(&["init"]).refuses("--force");
    assert!(repo.read(WORKFLOW) == "mine" && !repo.path(CONFIG).exists());
    assert_eq!(repo.run(&["init", "--no-workflow"]).out, "Created .agentmd.yaml\n");
    repo.run(&["init", "--action", "a/b@c\n- run: x"]).refuses("OWNER/REPOSITORY@COMMIT");
}

#[cfg(unix)]
#[test]
fn init_never_writes_through_a_link() {
    let (repo, outside) = (Repo::new(&[]), Repo::folder());
    repo.link(".github", outside.path("").to_str().unwrap()).run(&["init", "--force"]).refuses("symbolic link");
    std::fs::hard_link(outside.write("kept", "mine").path("kept"), repo.path(CONFIG)).unwrap();
    assert_eq!(repo.run(&["init", "--force", "--no-workflow"]).status, 0);
    assert_eq!((outside.read("kept").as_str(), outside.path("").read_dir().unwrap().count()), ("mine", 1));
}

#[test]
fn doctor_names_each_problem() {
    assert_eq!(
        complaints(&Repo::folder()),
        ["warning config", "warning instructions", "warning git", "warning workflow"]
    );
    let repo = Repo::new(&[(CONFIG, "max_drop: many"), (WORKFLOW, "# agentmd diff\non: push")]);
    assert_eq!(complaints(&repo), ["error config", "error workflow"]);
    repo.write(CONFIG, "suppressions: [{rule: sudo, reason: Old, expires: 2001-01-01}]")
        .write(WORKFLOW, "run: agentmd diff");
    let shallow = repo.commit().clone(&["--depth", "1"]);
    assert_eq!(complaints(&shallow), ["warning suppressions", "warning baseline", "warning workflow"]);
    assert_eq!(repo.run(&["doctor", "missing"]).status, 1);
}

#[test]
fn feedback_holds_nothing_from_the_repository() {
    let agent = named("zebra", "zebrakey: 1\ntools: Zebra") + "Run sudo zebra, then rm -rf zebra.\n";
    let repo = Repo::new(&[
        ("zebra/.claude/agents/zebra.md", &agent),
        (CONFIG, "suppressions: [{rule: sudo, reason: zebra}]"),
    ]);
    let text = repo.run(&["feedback"]).out;
    assert!(
        ["| claude-agent | 1 |", "| rm-rf | 1 | 0 |", "| sudo | 0 | 1 |"].iter().all(|row| text.contains(row)),
        "{text}"
    );
    let folder = repo.path("").file_name().unwrap().to_string_lossy().into_owned();
    for out in [&text, &repo.run(&["feedback", "--format", "json"]).out] {
        assert!(out.contains("rm-rf") && !out.to_lowercase().contains("zebra") && !out.contains(&folder), "{out}");
    }
    assert_eq!(repo.run(&["feedback", "--output", "out/report.md"]).out, "");
    assert_eq!(repo.read("out/report.md"), text);
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let out = Repo::folder().run(&["completions", shell]).out;
        assert!(out.contains("compare") && out.contains("allow-widening"), "{shell}");
    }
}

#[test]
fn the_generated_workflow_reports_in_a_merge_queue() {
    let repo = Repo::new(&[]);
    repo.run(&["init"]);
    let workflow: serde_yaml::Value = serde_yaml::from_str(&repo.read(WORKFLOW)).unwrap();
    assert!(workflow["on"].get("merge_group").is_some());
    let approval = workflow["jobs"]["agentmd"]["env"]["APPROVED"].as_str().unwrap();
    assert!(approval.contains("github.event_name == 'merge_group'"), "{approval}");
}

#[test]
fn the_generated_configuration_is_valid_with_its_examples_too() {
    let repo = Repo::new(&[]);
    repo.run(&["init", "--action", "our/fork@abc123"]);
    let text = repo.read(CONFIG);
    assert!(text.contains("\nfail_on: [widening, error]\n") && text.contains("\n# policy:\n"));
    let examples = ["policy:", "exclude:", "suppressions:", "  "];
    repo.write(CONFIG, examples.iter().fold(text, |text, start| text.replace(&format!("# {start}"), start)));
    assert!(repo.read(CONFIG).contains("\n    at_most: ask\n") && complaints(&repo).is_empty());
}

#[test]
fn the_change_that_vendors_the_action_passes() {
    let vendor = |folder: &str| {
        let repo = Repo::new(&[]);
        repo.write(&format!("{folder}/action.yml"), include_str!("../action.yml"));
        repo.write(&format!("{folder}/examples/team/.claude/agents/a.md"), named("a", "disalowedTools: Write"));
        repo
    };
    for folder in ["tools/agentmd", ".github/actions/gate"] {
        let repo = vendor(folder);
        assert_eq!(repo.run(&["init", "--action", &format!("./{folder}")]).status, 0);
        assert_eq!(repo.diff().is_quiet().0["head"]["files"].as_array().unwrap().len(), 1);
        assert_eq!(repo.run(&["check", "--format", "json"]).json()["files"].as_array().unwrap().len(), 1);
    }
    assert_eq!(vendor(".claude/agents").diff().0["head"]["files"].as_array().unwrap().len(), 2);
}
