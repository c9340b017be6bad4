//! `agentmd context`, and its agreement with what real runtimes sent to a model.

use crate::common::{Project, agent};
use serde_json::{Value, json};

fn paths(context: &Value, list: &str) -> Vec<String> {
    context[list].as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap().to_owned()).collect()
}

fn only_context(project: &Project, arguments: &[&str]) -> Value {
    let answer = project.json(&[&["context"], arguments].concat());
    assert_eq!(answer["contexts"].as_array().unwrap().len(), 1, "{answer}");
    answer["contexts"][0].clone()
}

#[test]
fn files_come_in_load_order_with_their_sizes_and_the_rest_with_reasons() {
    let project = Project::new(&[
        ("CLAUDE.md", "@docs/style.md\n"),
        ("docs/style.md", &"abc\n".repeat(100)),
        ("AGENTS.md", "Text\n"),
        (".claude/rules/rust.md", "---\npaths: '*.rs'\n---\nabc\n"),
        (".claude/rules/web.md", "---\npaths: '*.ts'\n---\nabc\n"),
        (".claude/skills/lint/SKILL.md", "---\ndescription: Lints it all.\n---\nText\n"),
        ("web/CLAUDE.md", "Text\n"),
    ]);
    let context = only_context(&project, &["src/new.rs"]);
    let files = json!([
        {"path": "CLAUDE.md", "when": "start", "via": null, "bytes": 15, "tokens": 4, "cut": false},
        {"path": "docs/style.md", "when": "start", "via": "CLAUDE.md", "bytes": 400, "tokens": 100, "cut": false},
        {"path": ".claude/rules/rust.md", "when": "on-read", "via": null, "bytes": 4, "tokens": 1, "cut": false},
    ]);
    assert_eq!(context["files"], files);
    assert_eq!((&context["listings"], &context["tokens"]), (&json!({"skills": 6, "agents": 0}), &json!(111)));
    let not_loaded = json!([
        {"path": ".claude/rules/web.md", "reason": "it loads on reading a file that matches `*.ts`"},
        {"path": "AGENTS.md", "reason": "`CLAUDE.md` takes its place"},
        {"path": "web/CLAUDE.md", "reason": "it loads on reading a file in `web/`"},
    ]);
    assert_eq!(context["not_loaded"], not_loaded);

    let text = project.run(&["context"]).stdout;
    assert!(text.contains("    └ docs/style.md      100  ████████████████████\n"), "{text}");
    assert!(project.run(&["check"]).stdout.contains("Tokens always loaded: Claude Code 110 "));
}

#[test]
fn a_cut_file_counts_with_what_is_left_of_it() {
    let project = Project::new(&[("AGENTS.md", &"abc\n".repeat(9000)), ("pkg/AGENTS.md", "Text\n")]);
    let context = only_context(&project, &["--runtime", "codex", "--cwd", "pkg"]);
    assert_eq!((&context["files"][0]["bytes"], &context["files"][0]["cut"]), (&json!(32_768), &json!(true)));
    assert_eq!(paths(&context, "not_loaded"), ["pkg/AGENTS.md"]);
}

#[test]
fn nothing_that_a_runtime_loads_is_pruned_or_excluded() {
    let project = Project::new(&[
        (".agentmd.yaml", "exclude: [docs]\n"),
        ("CLAUDE.md", "@docs/a.md @node_modules/y/guide.md\n"),
        ("docs/a.md", "Text\n"),
        ("node_modules/y/guide.md", "Text\n"),
        ("node_modules/x/.claude/rules/r.md", "Text\n"),
    ]);
    let expected = ["CLAUDE.md", "docs/a.md", "node_modules/y/guide.md", "node_modules/x/.claude/rules/r.md"];
    assert_eq!(paths(&only_context(&project, &["node_modules/x/a.js"]), "files"), expected);
    assert_eq!(project.problems(&[]), [""; 0]);
}

#[test]
fn the_users_own_files_count_only_when_asked_for() {
    let project = Project::new(&[("CLAUDE.md", "Text\n"), ("AGENTS.md", "Text\n")]);
    let both =
        r#"{"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}}}"#;
    let home = Project::new(&[
        (".claude/CLAUDE.md", "@mine.md\n"),
        (".claude/mine.md", "Text\n"),
        (".claude/settings.json", both),
        (".claude/agents/a.md", &agent("a", "tools: Read")),
    ]);
    assert_eq!(paths(&only_context(&project, &[]), "files"), ["CLAUDE.md"]);
    let context = only_context(&project, &["--home", home.root.to_str().unwrap()]);
    assert_eq!(paths(&context, "files"), ["~/.claude/CLAUDE.md", "~/.claude/mine.md", "CLAUDE.md", "AGENTS.md"]);
    assert_eq!(context["listings"]["agents"], 7);
}

#[test]
fn a_runtime_that_was_never_watched_is_marked() {
    let project = Project::new(&[
        (".cursor/rules/always.mdc", "---\nalwaysApply: true\n---\nText\n"),
        (".cursor/rules/ts.mdc", "---\nglobs: *.ts\n---\nText\n"),
        (".cursor/rules/chosen.mdc", "---\ndescription: For tests\n---\nText\n"),
    ]);
    let context = only_context(&project, &["src/a.ts"]);
    assert_eq!(paths(&context, "files"), [".cursor/rules/always.mdc", ".cursor/rules/ts.mdc"]);
    assert_eq!(context["observed"], false);
    assert!(project.run(&["context"]).stdout.contains("unobserved"));
}

#[test]
fn a_place_outside_the_root_is_refused() {
    let project = Project::new(&[("CLAUDE.md", "Text\n")]);
    for arguments in [["context", "--cwd", ".."], ["context", "--", "../a.ts"]] {
        let run = project.run(&arguments);
        assert!(run.status == 2 && run.stderr.contains("outside the root"), "{}", run.stderr);
    }
}

#[cfg(unix)]
mod on_unix {
    use super::*;
    use std::collections::BTreeMap;
    use std::path::{Path, PathBuf};

    #[derive(serde::Deserialize)]
    struct Recording {
        id: String,
        files: BTreeMap<String, String>,
        links: BTreeMap<String, String>,
        cwd: String,
        file: Option<String>,
        loaded: Vec<String>,
        not_loaded: Vec<String>,
    }

    fn disagreements(runtime: &str, recording: &Recording) -> Vec<String> {
        let (project, home) = (Project::new(&[]), Project::new(&[]));
        let place = |path: &str| match path.strip_prefix("~/") {
            Some(inside) => home.root.join(inside),
            None => project.root.join(path),
        };
        recording.files.iter().for_each(|(path, text)| project.write(place(path).to_str().unwrap(), text));
        recording.links.iter().for_each(|(path, target)| project.link(path, target));
        std::fs::create_dir_all(project.root.join(&recording.cwd)).unwrap();
        let mut arguments = vec!["--runtime", runtime, "--cwd", &recording.cwd, "--home", home.root.to_str().unwrap()];
        arguments.extend(recording.file.as_deref());

        let real = |path: &String| place(path).canonicalize().unwrap();
        let predicted: Vec<PathBuf> = paths(&only_context(&project, &arguments), "files").iter().map(real).collect();
        let missed = recording.loaded.iter().filter(|path| !predicted.contains(&real(path)));
        let invented = recording.not_loaded.iter().filter(|path| predicted.contains(&real(path)));
        missed.chain(invented).map(|path| format!("{runtime} {}: {path}", recording.id)).collect()
    }

    #[test]
    fn each_recording_of_a_real_runtime_is_reproduced() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recordings/context");
        let mut wrong = Vec::new();
        for name in ["claude-code", "codex", "copilot-cli", "gemini-cli", "opencode"] {
            let lines = std::fs::read_to_string(folder.join(format!("{name}.jsonl"))).unwrap();
            assert!(lines.lines().count() > 10, "{name}");
            let runtime = name.split('-').next().unwrap();
            wrong.extend(lines.lines().flat_map(|line| disagreements(runtime, &serde_json::from_str(line).unwrap())));
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }

    #[test]
    fn a_link_that_leads_nowhere_or_outside_is_listed_and_not_opened() {
        let (project, outside) = (Project::new(&[("AGENTS.md", "@docs/a.md\n")]), Project::new(&[("a.md", "Text\n")]));
        project.link("CLAUDE.md", "gone.md");
        project.link("docs", outside.root.to_str().unwrap());
        let context = only_context(&project, &["--runtime", "claude"]);
        assert_eq!(paths(&context, "files"), ["AGENTS.md"]);
        assert_eq!(paths(&context, "not_loaded"), ["CLAUDE.md", "docs/a.md"]);
    }
}

#[test]
fn only_claude_code_looks_above_the_submodule_in_which_it_starts() {
    let project = Project::new(&[
        ("AGENTS.md", "Outer\n"),
        ("GEMINI.md", "Outer too\n"),
        (".codex/config.toml", "project_doc_max_bytes = 0\n"),
        ("lib/.git", "gitdir: ../.git/modules/lib\n"),
        ("lib/AGENTS.md", "Inner\n"),
        ("lib/.github/instructions/a.instructions.md", "---\napplyTo: src/*.rs\n---\nText\n"),
        ("lib/src/a.rs", ""),
    ]);
    for (runtime, loaded) in [
        ("claude", &["AGENTS.md", "lib/AGENTS.md"][..]),
        ("codex", &["lib/AGENTS.md"]),
        ("opencode", &["lib/AGENTS.md"]),
        ("gemini", &[]),
        ("copilot", &["lib/AGENTS.md", "lib/.github/instructions/a.instructions.md"]),
    ] {
        let context = only_context(&project, &["lib/src/a.rs", "--cwd", "lib/src", "--runtime", runtime]);
        assert_eq!(paths(&context, "files"), loaded, "{runtime}");
    }
}
