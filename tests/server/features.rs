use crate::client::{Client, uri_of};
use crate::common::{Project, agent};
use serde_json::json;

#[test]
fn a_typo_is_shown_explained_and_fixed() {
    let project = Project::seven_agents();
    let (mut client, path) = (Client::start(&project), "agents/triage.md");
    client.open(path, &project.read(path));
    let published = client.shows(path, &["misspelt-key", "misspelt-key"]);
    let range = json!({ "start": { "line": 2, "character": 0 }, "end": { "line": 2, "character": 11 } });
    assert_eq!((&published["version"], &published["diagnostics"][0]["range"]), (&json!(1), &range));
    assert!(client.ask("hover", path, 2, 3)["contents"]["value"].as_str().unwrap().contains("Applied: `true`"));

    let action = client.ask("codeAction", path, 2, 3)[0].take();
    assert_eq!(action["isPreferred"], true);
    assert_eq!(action["edit"]["changes"][client.uri(path)], json!([{ "range": range, "newText": "inheritMcp" }]));
    client.edit(path, 2, [(2, 0), (2, 11)], "inheritMcp");
    assert_eq!(client.shows(path, &["misspelt-key"])["version"], 2);

    client.close(path);
    assert_eq!(client.shows(path, &["misspelt-key", "misspelt-key"])["version"], json!(null));
}

#[test]
fn columns_are_utf16() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project);
    client.open("agent.md", "---\r\n{model: é😀, inherit_mcp: false}\r\n---\r\n# T\r\n");
    let published = client.shows("agent.md", &["misspelt-key"]);
    assert_eq!(published["diagnostics"][0]["range"]["start"], json!({ "line": 1, "character": 13 }));
}

#[test]
fn every_version_is_answered_even_for_ordinary_markdown() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project);
    for path in ["README.md", "node_modules/x/AGENTS.md", "untitled:Untitled-1"] {
        client.open(path, "---\ninherit_mcp: false\n---\nRun rm -rf /\n");
        for version in 1..=2 {
            assert_eq!(client.published(path, |params| params["version"] == version)["diagnostics"], json!([]));
            client.edit(path, version + 1, [(3, 0), (3, 0)], " ");
        }
        assert!(client.ask("hover", path, 1, 2).is_null() && client.ask("completion", path, 1, 0).is_null());
    }
}

#[test]
fn completion_hints_lens_and_symbols() {
    let project = Project::new(&[]);
    let (mut client, path) = (Client::start(&project), ".claude/agents/a.md");
    client.open(path, &agent("a", "tools: Read, Ba"));
    let items = client.ask("completion", path, 3, 15)["items"].take();
    let bash = items.as_array().unwrap().iter().find(|item| item["label"] == "Bash").unwrap();
    assert_eq!(bash["textEdit"]["range"]["start"]["character"], 13);

    let whole = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 9, "character": 0 } });
    let hints = client
        .request("textDocument/inlayHint", json!({ "textDocument": { "uri": client.uri(path) }, "range": whole }));
    assert!(hints.to_string().contains("permissionMode: the parent's mode"), "{hints}");
    assert_eq!(
        client.ask("codeLens", path, 0, 0)[0]["command"]["title"],
        "claude-agent · read-only · read · no commands"
    );
    assert_eq!(client.ask("documentSymbol", path, 0, 0)[0]["children"][2]["name"], "tools");

    client.open(".claude/agents/new.md", "");
    assert!(
        client.ask("completion", ".claude/agents/new.md", 0, 0)[0]["textEdit"]["newText"]
            .as_str()
            .unwrap()
            .starts_with("---\nname: new\n")
    );
}

#[test]
fn accepting_a_key_opens_its_values() {
    let project = Project::new(&[]);
    let (mut client, path) = (Client::start(&project), ".claude/agents/a.md");
    client.open(path, "---\n\n---\n");
    let items = client.ask("completion", path, 1, 0)["items"].take();
    let command_of = |label: &str| {
        items.as_array().unwrap().iter().find(|item| item["label"] == label).unwrap()["command"]["command"].clone()
    };
    assert_eq!(command_of("permissionMode"), "editor.action.triggerSuggest");
    assert_eq!(command_of("description"), json!(null));
}

#[test]
fn the_configuration_has_findings_fixes_completion_and_hover() {
    let project = Project::new(&[]);
    let (mut client, path) = (Client::start(&project), ".agentmd.yaml");
    client.open(path, "version: 1\nrules:\n  sudo: loud\n  rm-fr: off\nfail_under: 101\n");
    let lines = [3, 4, 5].map(|line| format!("{path}:{line} invalid-configuration"));
    client.await_problems(&lines);
    let message = "Unknown severity `loud`; expected one of `error`, `warning`, `info` or `off`";
    assert_eq!(client.shown[&client.uri(path)][0]["message"], message);
    assert_eq!(client.ask("codeAction", path, 3, 3)[0]["edit"]["changes"][client.uri(path)][0]["newText"], "rm-rf");
    assert!(client.ask("completion", path, 3, 3)["items"].to_string().contains(r#""label":"dead-path""#));
    assert!(client.ask("hover", path, 4, 3)["contents"]["value"].as_str().unwrap().contains("lowest score"));
}

#[test]
fn names_and_imports_lead_somewhere() {
    let skill = ".claude/skills/deploy/SKILL.md";
    let project = Project::new(&[(skill, &agent("deploy", "")), ("docs/a.md", "Text")]);
    let capabilities = json!({ "workspace": { "workspaceEdit": { "resourceOperations": ["create", "rename"] } } });
    let (mut client, path) = (
        Client::with(&project, json!({ "rootUri": uri_of(&project), "capabilities": capabilities })),
        ".claude/agents/a.md",
    );
    client.await_index();
    client.open(path, &agent("a", "skills: [deploy]"));
    assert_eq!(client.ask("definition", path, 3, 10)["uri"], client.uri(skill));
    assert_eq!(client.ask("references", path, 3, 10).as_array().unwrap().len(), 2);
    let changes = client.ask("rename", path, 3, 10)["documentChanges"].take();
    assert_eq!(
        (changes.as_array().unwrap().len(), &changes[2]["newUri"]),
        (3, &json!(client.uri(".claude/skills/renamed")))
    );
    assert_eq!(client.request("workspace/symbol", json!({ "query": "depl" }))[0]["name"], "deploy");

    client.open("CLAUDE.md", "See @docs/a.md\n");
    assert_eq!(client.ask("documentLink", "CLAUDE.md", 0, 0)[0]["target"], client.uri("docs/a.md"));
}
