//! Whole outputs, pinned. Renew them with `INSTA_UPDATE=always cargo test --test cli snapshots`, and read the diff.

use crate::common::{Project, agent};

const SKILL: &str = "---\nname: deploy\ndescription: Deploys the site.\nallowed-tools: Bash(npm test:*)\n---\nGo on.\n";
const OPENCODE: &str =
    "---\ndescription: Reviews.\npermission:\n  bash:\n    \"*\": ask\n    \"git push *\": deny\n---\nGo.\n";

/// Files of four runtimes, committed.
pub fn mixed() -> Project {
    let project = Project::new(&[
        ("AGENTS.md", "# Notes\n\nNever push to main. See [the guide](docs/guide.md).\n"),
        (".claude/agents/reviewer.md", &agent("reviewer", "tools: Read, Grep")),
        (".claude/agents/writer.md", &agent("writer", "allowedTools: Read, Edit")),
        (".claude/skills/deploy/SKILL.md", SKILL),
        (".opencode/agents/review.md", OPENCODE),
        (".gemini/agents/scout.md", &agent("scout", "tools: [read_file]")),
        (".github/agents/plan.agent.md", &agent("plan", "tools: [read, search]")),
    ]);
    project.commit();
    project
}

pub fn widened() -> Project {
    let project = mixed();
    project.write(".claude/agents/reviewer.md", agent("reviewer", "tools: Read, Grep, Bash"));
    project.write(".claude/skills/deploy/SKILL.md", SKILL.replace("npm test", "npm"));
    project.write(".opencode/agents/review.md", OPENCODE.replace("deny", "allow"));
    project.write(".github/agents/plan.agent.md", agent("plan", "tools: [read]"));
    project
}

/// The text and the JSON of a command, without what differs from run to run or from build to build.
fn pin(name: &str, project: &Project, arguments: &[&str]) {
    let duration = regex::Regex::new(r"\d+(\.\d+)? m?s\b").unwrap();
    let digest = regex::Regex::new(r#"("sha256": ")\w+"#).unwrap();
    let text = project.run(arguments).stdout;
    let json = serde_json::to_string_pretty(&project.json(arguments)).unwrap();
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(format!("{name}-text"), duration.replace_all(&text, "[time]"));
        insta::assert_snapshot!(format!("{name}-json"), digest.replace_all(&json, "${1}[digest]"));
    });
}

#[test]
fn check() {
    pin("check-seven-agents", &Project::seven_agents(), &["check", "--verbose"]);
    pin("check-mixed", &mixed(), &["check", "--verbose"]);
}

#[test]
fn explain() {
    pin("explain-triage", &Project::seven_agents(), &["explain", "agents/triage.md"]);
    pin("explain-writer", &mixed(), &["explain", ".claude/agents/writer.md"]);
}

#[test]
fn diff() {
    pin("diff-widened", &widened(), &["diff", "main"]);
}
