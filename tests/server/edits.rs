//! Code actions and renames, applied and saved, with `check` as the judge of the result.

use crate::common::{Project, agent};
use crate::editor::Editor;
use serde_json::json;

const A: &str = ".claude/agents/a.md";
const B: &str = ".claude/agents/b.md";
const CONFIG: &str = ".agentmd.yaml";
const NONE: [&str; 0] = [];

fn two_typos() -> Project {
    Project::new(&[(A, &agent("a", "tool: Read")), (B, &agent("b", "tool: Read"))])
}

fn entry(path: &str) -> String {
    format!("  - rule: misspelt-key\n    paths: [\"{path}\"]\n    reason: Accepted in the editor. Say why here.\n")
}

#[test]
fn suppress_creates_the_configuration_and_has_it_saved() {
    let project = two_typos();
    let mut editor = Editor::start(&project);
    editor.open(A);
    let action = editor.action(A, "Suppress `misspelt-key`");
    editor.apply(&action["edit"]);
    assert_eq!(editor.text(CONFIG), format!("version: 1\nsuppressions:\n{}", entry(A)));
    editor.client.await_problems(&[format!("{B}:4 misspelt-key")]);

    // An editor that cannot save for the server is made to show the file.
    assert_eq!(action["command"]["arguments"][0]["save"], true);
    editor.client.request("workspace/executeCommand", action["command"].clone());
    let shown = editor.client.wait(|message| message["method"] == "window/showDocument")["params"].take();
    assert_eq!((&shown["uri"], &shown["selection"]["start"]["line"]), (&json!(editor.client.uri(CONFIG)), &json!(4)));
}

#[test]
fn suppressing_twice_before_saving_makes_one_list() {
    let project = two_typos();
    project.write(CONFIG, "version: 1\n");
    let mut editor = Editor::start(&project);
    for path in [A, B] {
        editor.open(path);
        let action = editor.action(path, "Suppress `misspelt-key`");
        editor.apply(&action["edit"]);
    }
    editor.client.await_problems(&NONE);
    assert_eq!(editor.text(CONFIG), format!("version: 1\nsuppressions:\n{}{}", entry(A), entry(B)));
}

#[test]
fn suppress_keeps_unsaved_lines_and_shows_them_instead_of_saving() {
    let project = two_typos();
    project.write(CONFIG, "version: 1\n");
    let mut editor = Editor::start(&project);
    editor.open(A);
    editor.set_text(CONFIG, "# One\n# Two\nversion: 1\n");
    let action = editor.action(A, "Suppress `misspelt-key`");
    editor.apply(&action["edit"]);
    assert_eq!(editor.text(CONFIG), format!("# One\n# Two\nversion: 1\nsuppressions:\n{}", entry(A)));
    let show = &action["command"]["arguments"][0];
    assert_eq!((&show["save"], &show["reveal"]), (&json!(false), &json!(true)));
}

#[test]
fn a_broken_configuration_is_shown_and_not_edited() {
    let project = two_typos();
    project.write(CONFIG, "version: 1\nexlude: []\n");
    let mut editor = Editor::start(&project);
    editor.open(A);
    let action = editor.action(A, "To suppress `misspelt-key`, first mend line 2 of .agentmd.yaml");
    assert!(action["edit"].is_null());
    assert_eq!(action["command"]["arguments"][0]["selection"]["start"], json!({ "line": 1, "character": 0 }));
}

#[test]
fn an_idle_or_expired_suppression_is_marked_and_removed() {
    let project = Project::new(&[(A, &agent("a", "tool: Read"))]);
    let expired = "  - {rule: misspelt-key, reason: r, expires: 2020-01-01}\n";
    project.write(CONFIG, format!("suppressions:\n{}{}{expired}", entry(A), entry(B)));
    let mut editor = Editor::start(&project);
    editor.open(CONFIG);
    editor.client.inventory();
    editor.client.await_problems(&[".agentmd.yaml:5 stale-suppression", ".agentmd.yaml:8 stale-suppression"]);
    let action = editor.action(CONFIG, "Remove the suppression");
    editor.apply(&action["edit"]);
    assert_eq!(editor.text(CONFIG), format!("suppressions:\n{}{expired}", entry(A)));
    editor.client.await_problems(&[".agentmd.yaml:5 stale-suppression"]);
}

#[test]
fn a_local_override_takes_a_free_file_name_is_opened_and_is_made_only_once() {
    let source = "p/agents/a.md";
    let project = Project::new(&[
        ("p/.claude-plugin/plugin.json", r#"{"name": "p"}"#),
        (source, &agent("auditor", "permissionMode: plan")),
        (A, &agent("other", "")),
    ]);
    let mut editor = Editor::start(&project);
    editor.open(source);
    let action = editor.action(source, "Copy to .claude/agents/a-2.md as a local override");
    editor.apply(&action["edit"]);
    assert_eq!(action["command"]["arguments"][0]["reveal"], true);
    let again = editor.action(source, "Open the local override .claude/agents/a-2.md");
    assert!(again["edit"].is_null());
    editor.save_all();
    assert!(!project.problems(&[]).concat().contains("duplicate-name"));
}

#[test]
fn after_a_rename_the_tree_is_consistent() {
    let (skill, caller) = ("p/skills/lint/SKILL.md", "p/agents/a.md");
    let texts = |name: &str| {
        [
            (caller, agent("a", &format!("skills: [demo:{name}]"))),
            (".claude/settings.json", format!(r#"{{"permissions": {{"deny": ["Skill(demo:{name} *)"]}}}}"#)),
            ("CLAUDE.md", format!("\u{feff}Use `/demo:{name}` to lint, as [this](p/skills/{name}/SKILL.md) says.\r\n")),
            ("README.md", format!("- [Linting](./p/skills/{name}/SKILL.md#use)\n")),
        ]
    };
    let project = Project::new(&[("p/.claude-plugin/plugin.json", r#"{"name": "demo"}"#), (skill, &agent("lint", ""))]);
    texts("lint").iter().for_each(|(path, text)| project.write(path, text));
    let mut editor = Editor::start(&project);
    editor.set_text(skill, &agent("lint", "").replace("---\nname", "---\n# Unsaved\nname"));
    let edit = editor.client.ask("rename", skill, 2, 7);
    editor.apply(&edit);
    editor.save_all();
    for (path, text) in texts("renamed") {
        assert_eq!(project.read(path), text);
    }
    assert!(project.read("p/skills/renamed/SKILL.md").starts_with("---\n# Unsaved\nname: renamed\n"));
    assert!(!project.root.join("p/skills/lint").exists());
    editor.client.await_problems(&NONE);
}

#[test]
fn the_configuration_follows_a_rename() {
    let config = |agents: &str, skill: &str| {
        format!(
            "suppressions:\n- {{rule: sudo, paths: ['.claude/skills/{skill}/*.md'], reason: r}}\npolicy:\n\
             - {{call: 'Skill({skill})', at_most: deny, agents: [{agents}]}}\n"
        )
    };
    let skill = ".claude/skills/lint/SKILL.md";
    for (path, expected) in
        [(A, config("renamed, b", "lint")), (B, config("a, b, renamed", "lint")), (skill, config("a, b", "renamed"))]
    {
        let project = Project::new(&[
            (A, &agent("a", "")),
            (B, &agent("b", "")),
            (".gemini/agents/b.md", &agent("b", "")),
            (skill, &agent("lint", "")),
            (".agentmd.yaml", &config("a, b", "lint")),
        ]);
        let mut editor = Editor::start(&project);
        editor.open(path);
        let edit = editor.client.ask("rename", path, 1, 6);
        editor.apply(&edit);
        editor.save_all();
        assert_eq!(project.read(".agentmd.yaml"), expected);
    }
}

#[test]
fn a_rejected_rename_gives_one_sentence() {
    let project = Project::new(&[(A, &agent("a", "")), (B, &agent("b", ""))]);
    let mut editor = Editor::start(&project);
    editor.open(A);
    for (name, sentence) in [
        ("b", "`b` is already the name of .claude/agents/b.md."),
        ("two words", "`two words` cannot be a name here: use lower-case letters, digits and hyphens."),
    ] {
        let position = json!({ "line": 1, "character": 6 });
        let params = json!({ "textDocument": { "uri": editor.client.uri(A) }, "position": position, "newName": name });
        assert_eq!(editor.client.call("textDocument/rename", params)["error"]["message"], sentence);
    }
}

/// `Editor::preview` checks each edit's version and positions. Here its result has to be the same as in a fresh editor
/// for which the same texts are saved, so no edit can have been made against an older text.
#[test]
fn every_action_is_made_against_the_text_that_it_is_applied_to() {
    const SOURCE: &str = "p/agents/a.md";
    const KEYS: [&str; 5] = ["tool: Read", "permissionMode: plan", "color: é😀", "Model: haiku", "maxTurns: many"];
    const CONFIGS: [&str; 5] = [
        "version: 1",
        "# é😀\r\n# Two\r\nversion: 1\r\nsuppressions: []\r\n",
        "suppressions:\n- rule: sudo\n  reason: r\nversion: 1\n",
        "{version: 1}\n",
        "version: [",
    ];
    let mut titles = String::new();
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut source = || {
            let mut keys = KEYS;
            random.shuffle(&mut keys);
            let newline = if random.bool() { "\r\n" } else { "\n" };
            (agent("a", &keys[..3].join("\n")) + "Run rm -rf ~\n").replace('\n', newline)
        };
        let (saved_source, source) = (source(), source());
        let (saved_config, config) = (CONFIGS[random.usize(..5)], CONFIGS[seed as usize % 5]);
        let mark = if random.bool() { "\u{feff}" } else { "" };
        let project_with = |source: &str, config: &str| {
            let (source, config) = (format!("{mark}{source}"), format!("{mark}{config}"));
            Project::new(&[("p/.claude-plugin/plugin.json", r#"{"name": "p"}"#), (SOURCE, &source), (CONFIG, &config)])
        };
        let (unsaved, saved) = (project_with(&saved_source, saved_config), project_with(&source, config));
        let (mut edited, mut fresh) = (Editor::start(&unsaved), Editor::start(&saved));
        edited.set_text(SOURCE, &source);
        edited.set_text(CONFIG, config);
        fresh.open(SOURCE);
        let results = |editor: &mut Editor| {
            let with_edits = editor.actions(SOURCE).into_iter().filter(|action| !action["edit"].is_null());
            with_edits.map(|action| (action["title"].to_string(), editor.preview(&action["edit"]))).collect::<Vec<_>>()
        };
        let offered = results(&mut edited);
        assert_eq!(offered, results(&mut fresh), "seed {seed}");
        for (title, texts) in offered {
            if let Some(config) = texts.get(CONFIG) {
                saved.write(CONFIG, config);
                assert_ne!(saved.json(&["check"])["suppressed"], json!([]), "seed {seed}: {config}");
            }
            titles += &title;
        }
    }
    for kind in ["Rename to", "Fix all", "Suppress", "Copy to", "Remove the unsupported"] {
        assert!(titles.contains(kind), "no action `{kind}` was tried");
    }
}

#[cfg(unix)]
#[test]
fn no_file_is_proposed_behind_a_link_that_leaves_the_root() {
    let (outside, path) = (Project::new(&[]), "plugin/agents/a.md");
    let offers_a_copy = |link: &str, target: &str| {
        let project =
            Project::new(&[("plugin/.claude-plugin/plugin.json", "{}"), (path, &agent("a", "permissionMode: plan"))]);
        project.link(link, target);
        let mut editor = Editor::start(&project);
        editor.open(path);
        editor.actions(path).iter().any(|action| action["title"].as_str().unwrap().starts_with("Copy to"))
    };
    assert!(offers_a_copy("unrelated", "plugin"));
    assert!(!offers_a_copy(".claude", outside.root.to_str().unwrap()));
    assert!(!offers_a_copy(".claude/agents", outside.root.to_str().unwrap()));
    assert!(!offers_a_copy(".claude", "../missing"));
}
