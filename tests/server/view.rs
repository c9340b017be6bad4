//! `agentmd/inventory`, which the editors' views show.

use crate::client::{Client, uri_of};
use crate::common::{Project, agent};
use serde_json::{Value, json};

const A: &str = ".claude/agents/a.md";

fn column(inventory: &Value, field: &str) -> Vec<Value> {
    inventory["files"].as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

#[test]
fn equal_risks_share_a_group_and_findings_break_the_tie() {
    let project = Project::new(&[
        (A, &agent("a", "tools: Read")),
        (".claude/agents/b.md", &agent("b", "tools: Read\npermisionMode: plan")),
        (".claude/agents/c.md", &agent("c", "tools: Read, Edit")),
    ]);
    let inventory = Client::start(&project).inventory();
    assert_eq!(column(&inventory, "name"), ["c", "b", "a"]);
    assert_eq!(column(&inventory, "group"), ["no commands · edits", "no commands", "no commands"]);
}

#[test]
fn a_file_in_nested_folders_belongs_to_the_inner_one() {
    let inner = "web/.claude/agents/a.md";
    let project = Project::new(&[(inner, &agent("a", "tools: Bash\ntool: Read"))]);
    let folders = [uri_of(&project), format!("{}/web", uri_of(&project))].map(|uri| json!({ "uri": uri, "name": "n" }));
    let mut client = Client::with(&project, json!({ "workspaceFolders": folders, "capabilities": {} }));
    client.open(inner, &agent("a", "tools: Read"));
    let inventory = client.inventory();
    assert_eq!((column(&inventory, "path"), column(&inventory, "approval")), (vec![json!(A)], vec![json!("refused")]));
    assert!(client.problems().is_empty());
}

#[test]
fn only_the_workspaces_folders_are_listed() {
    let (one, two) = (Project::new(&[(A, &agent("one", ""))]), Project::new(&[(A, &agent("two", "tool: Read"))]));
    two.write(".claude/agents/b.md", agent("closed", "tool: Read"));
    let mut client = Client::start(&one);
    let outside = format!("{}/{A}", uri_of(&two));
    client.open(&outside, &two.read(A));
    client.open(&format!("{}/README.md", uri_of(&two)), "Text");
    assert_eq!(column(&client.inventory(), "name"), ["one"]);

    let folder = json!([{ "uri": uri_of(&two), "name": "two" }]);
    client.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": folder, "removed": [] } }));
    assert_eq!(column(&client.inventory(), "name"), ["two", "closed", "one"]);
    client.shows(&outside.replace("a.md", "b.md"), &["misspelt-key"]);
    client.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [], "removed": folder } }));
    assert_eq!(column(&client.inventory(), "name"), ["one"]);
    client.await_problems(&[format!("{outside}:4 misspelt-key")]);
}

#[test]
fn the_client_is_told_only_when_the_inventory_changes() {
    let project = Project::new(&[(A, &agent("a", "tools: Read"))]);
    let options = json!({ "inventoryNotifications": true });
    let mut client = Client::with(
        &project,
        json!({ "rootUri": uri_of(&project), "capabilities": {}, "initializationOptions": options }),
    );
    client.open(A, &project.read(A));
    let mut is_told_after = |version, place, text| {
        client.take_passed();
        client.edit(A, version, [place, place], text);
        client.inventory();
        client.inventory();
        client.take_passed().iter().any(|message| message["method"] == "agentmd/inventoryChanged")
    };
    assert!(is_told_after(2, (3, 11), ", Bash"));
    assert!(!is_told_after(3, (5, 0), "More. "));
}

#[test]
fn any_instruction_file_can_be_explained() {
    let project = Project::new(&[("CLAUDE.md", "Text")]);
    let mut client = Client::start(&project);
    client.open("CLAUDE.md", "Text");
    client.request(
        "workspace/executeCommand",
        json!({ "command": "agentmd.explain", "arguments": [client.uri("CLAUDE.md")] }),
    );
    let message = client.wait(|message| message["method"] == "window/showMessage")["params"]["message"].take();
    assert!(message.as_str().unwrap().starts_with("instructions · "), "{message}");
}
