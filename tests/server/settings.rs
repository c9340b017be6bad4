//! Settings files, the policy, and what loads.

use crate::client::Client;
use crate::common::{Project, agent};
use serde_json::{Value, json};

const A: &str = ".claude/agents/a.md";
const SETTINGS: &str = ".claude/settings.json";
const ALLOWS_PUSH: &str = "{\"permissions\": {\"allow\": [\n\"Bash(git push *)\"\n]}}\n";

fn hover(client: &mut Client, path: &str, line: u32, character: u32) -> String {
    client.ask("hover", path, line, character)["contents"]["value"].as_str().unwrap_or_default().to_owned()
}

fn texts(list: &Value, pointer: &str) -> Vec<String> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item.pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned()).collect()
}

/// Opens a text with `$0` for the cursor, and gives what each completion there would insert.
fn completions(client: &mut Client, path: &str, text: &str) -> Vec<String> {
    let before = text.split("$0").next().unwrap();
    client.open(path, &text.replace("$0", ""));
    let (line, column) = (before.matches('\n').count(), before.rsplit('\n').next().unwrap().len());
    texts(&client.ask("completion", path, line as u32, column as u32)["items"], "/textEdit/newText")
}

#[test]
fn other_json_and_toml_files_get_nothing() {
    let project = Project::new(&[("package.json", "{}"), ("CLAUDE.md", "Run `npm run build`.")]);
    let mut client = Client::start(&project);
    client.await_index();
    for path in ["package.json", "app/settings.json", "Cargo.toml", "ci.yaml"] {
        client.open(path, "{\"permisions\": ");
        assert_eq!(client.published(path, |_| true)["diagnostics"], json!([]));
        for method in ["hover", "completion", "codeLens", "codeAction", "documentSymbol"] {
            assert_eq!(client.ask(method, path, 0, 3), json!(null), "{method} in {path}");
        }
    }
}

#[test]
fn json_and_toml_have_fixes_hover_and_completion() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project);
    client.open(SETTINGS, r#"{"permisions": {}}"#);
    assert_eq!(client.ask("codeAction", SETTINGS, 0, 3)[0]["title"], "Rename to `permissions`");
    let toml = ".codex/agents/a.toml";
    let offered = completions(&mut client, toml, "name = \"a\"\ndesc$0\n");
    assert!(offered.contains(&"description = ".into()) && !offered.contains(&"name = ".into()), "{offered:?}");
    assert!(hover(&mut client, toml, 0, 1).contains("**`name`**"));
    let offered = completions(&mut client, toml, "model_reasoning_effort = $0\n");
    assert!(offered.contains(&"\"high\"".into()), "{offered:?}");
}

#[test]
fn a_gemini_command_has_fixes_hover_and_completion() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project);
    let command = ".gemini/commands/review.toml";
    client.open(command, "promt = \"Review.\"\n");
    let title = client.ask("codeAction", command, 0, 2)[0]["title"].to_string();
    assert!(title.contains("Rename to `prompt`"), "{title}");
    assert_eq!(completions(&mut client, command, "prompt = \"Review.\"\ndes$0\n"), ["description = "]);
    assert!(hover(&mut client, command, 0, 1).contains("sent to the model"));
}

#[test]
fn a_rule_is_explained_in_plain_words() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project);
    client.open(SETTINGS, ALLOWS_PUSH);
    let text = hover(&mut client, SETTINGS, 1, 8);
    assert!(text.contains("`git push`") && text.contains("not"), "{text}");
}

#[test]
fn completion_knows_tools_events_and_the_trees_own_names() {
    let project = Project::new(&[
        (A, &agent("auditor", "")),
        (".claude/skills/deploy/SKILL.md", &agent("deploy", "")),
        (".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server"}}}"#),
    ]);
    let mut client = Client::start(&project);
    client.await_index();
    for (text, expected) in [
        (r#"{"permissions": {"deny": ["$0"]}}"#, &["Bash", "mcp__db__*", "Agent(auditor)", "Skill(deploy)"][..]),
        (r#"{"permissions": {"deny": ["Skill($0)"]}}"#, &["deploy"]),
        (r#"{"enabledMcpjsonServers": [$0]}"#, &["\"db\""]),
        (r#"{"hooks": {"$0"}}"#, &["PreToolUse\": "]),
    ] {
        let offered = completions(&mut client, SETTINGS, text);
        assert!(expected.iter().all(|one| offered.contains(&(*one).into())), "{text}: {offered:?}");
    }
}

#[test]
fn an_unsaved_edit_to_settings_reaches_the_agents_lens_hover_and_row() {
    let project = Project::new(&[(A, &agent("a", "tools: Bash")), (SETTINGS, "{}")]);
    let mut client = Client::start(&project);
    client.await_index();
    client.open(A, &project.read(A));
    client.open(SETTINGS, ALLOWS_PUSH);
    let lenses = client.ask("codeLens", A, 0, 0);
    let expected =
        ["claude-agent · can mutate · shell · some commands run unasked", "decided in .claude/settings.json"];
    assert_eq!(texts(&lenses, "/command/title")[..2], expected);
    assert_eq!(lenses[1]["command"]["arguments"][0]["selection"]["start"]["line"], 1);
    let link = format!("[`{SETTINGS}:2`](<{}#L2>)", client.uri(SETTINGS));
    assert!(hover(&mut client, A, 0, 1).contains(&link) && hover(&mut client, A, 3, 1).contains(&link));
    let shell = client.inventory()["files"][0]["capabilities"][2].take();
    assert_eq!(shell, json!({ "name": "shell", "held": true, "uri": client.uri(SETTINGS), "line": 1 }));
}

#[test]
fn a_main_session_lists_what_runs_unasked_and_what_starts_by_itself() {
    let servers = r#"{"mcpServers": {"db": {"command": "db-server"}}}"#;
    let project = Project::new(&[(SETTINGS, ALLOWS_PUSH), (".mcp.json", servers)]);
    let session = Client::start(&project).inventory()["sessions"][0].take();
    assert_eq!((&session["runtime"], &session["approval"]), (&json!("Claude Code"), &json!("partial")));
    assert_eq!(texts(&session["unasked"], "/label"), ["Bash(git push *)"]);
    assert_eq!(session["unasked"][0]["location"]["range"]["start"]["line"], 1);
    assert_eq!(texts(&session["launches"], "/detail"), ["db-server"]);
}

#[test]
fn who_can_is_answered_with_the_deciding_line() {
    let project = Project::new(&[(SETTINGS, ALLOWS_PUSH), (A, &agent("a", "tools: Read"))]);
    let mut client = Client::start(&project);
    client.await_index();
    let can = client.request("agentmd/can", json!({ "call": "git push origin" }));
    let answer_of = |agent: Value| can["answers"].as_array().unwrap().iter().find(|it| it["agent"] == agent).unwrap();
    let (main, own) = (answer_of(json!(null)), answer_of(json!("a")));
    assert_eq!((&main["decision"], &main["place"]), (&json!("allow"), &json!(".claude/settings.json:2")));
    assert_eq!((&own["decision"], &own["place"]), (&json!("deny"), &json!(".claude/agents/a.md:4")));
}

#[test]
fn a_violation_of_the_policy_is_shown_on_the_deciding_line() {
    let policy = "policy:\n- call: Bash(git push *)\n  at_most: ask\n";
    let project = Project::new(&[(SETTINGS, "{}"), (".agentmd.yaml", policy)]);
    let mut client = Client::start(&project);
    client.open(SETTINGS, ALLOWS_PUSH);
    client.await_problems(&[".claude/settings.json:2 policy-violated"]);
    assert_eq!(client.ask("codeAction", SETTINGS, 1, 3), json!([]));
    client.edit(SETTINGS, 2, [(0, 0), (0, 0)], "\n");
    assert_eq!(
        client.published(SETTINGS, |params| params["version"] == 2)["diagnostics"][0]["range"]["start"]["line"],
        2
    );
    client.close(SETTINGS);
    client.await_problems::<&str>(&[]);
}

#[test]
fn a_lens_says_who_loads_a_text_and_any_file_has_its_instructions() {
    let rule = ".claude/rules/rust.md";
    let project = Project::new(&[
        ("CLAUDE.md", "See @docs/style.md\n"),
        ("AGENTS.md", "Other text.\n"),
        ("docs/style.md", "Indent with tabs.\n"),
        (rule, "---\npaths: [\"**/*.rs\"]\n---\nAvoid unwrap.\n"),
        ("src/a.rs", ""),
    ]);
    let mut client = Client::start(&project);
    client.await_index();
    for (path, start) in [
        ("docs/style.md", "Claude Code: loaded at the start, through CLAUDE.md · about "),
        ("AGENTS.md", "Claude Code: not loaded, as CLAUDE.md takes its place"),
        (rule, "Claude Code: loaded on reading a file that matches **/*.rs · about "),
    ] {
        client.open(path, &project.read(path));
        let titles = texts(&client.ask("codeLens", path, 0, 0), "/command/title");
        assert!(titles.iter().any(|title| title.starts_with(start)), "{titles:?}");
    }
    for (source, expected) in
        [("src/a.rs", &["CLAUDE.md", "docs/style.md", rule][..]), ("a.py", &["CLAUDE.md", "docs/style.md"])]
    {
        let answer = client.request("agentmd/instructions", json!({ "uri": client.uri(source) }));
        let of_claude = answer["files"].as_array().unwrap().iter().filter(|file| file["runtime"] == "Claude Code");
        assert_eq!(texts(&of_claude.cloned().collect(), "/path"), expected);
    }
}

#[test]
fn commands_and_paths_in_the_body_are_completed_and_lead_to_their_definition() {
    let manifest = "{\"scripts\": {\n\"build\": \"tsc\"\n}}";
    let project = Project::new(&[("CLAUDE.md", "Text"), ("package.json", manifest), ("src/a.ts", "")]);
    let mut client = Client::start(&project);
    client.open("CLAUDE.md", "Text");
    client.inventory();
    assert_eq!(completions(&mut client, "CLAUDE.md", "Run `npm run $0`"), ["build"]);
    assert_eq!(completions(&mut client, "CLAUDE.md", "See `src/$0`"), ["a.ts"]);
    client.open("CLAUDE.md", "Run `npm run build` on `src/a.ts`.");
    let task = client.ask("definition", "CLAUDE.md", 0, 15);
    assert_eq!((&task["uri"], &task["range"]["start"]["line"]), (&json!(client.uri("package.json")), &json!(1)));
    assert_eq!(client.ask("definition", "CLAUDE.md", 0, 27)["uri"], client.uri("src/a.ts"));
}
