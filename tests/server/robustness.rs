use crate::client::Client;
use crate::common::{Project, agent};
use serde_json::{Value, json};

const A: &str = ".claude/agents/a.md";

#[test]
fn bad_frames_neither_stop_the_server_nor_touch_a_document() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project);
    client.open(A, &agent("a", "tool: Read"));
    for (body, code) in
        [("{not json", -32700), (&"[".repeat(50_000), -32700), ("[1]", -32600), (r#"{"id":"x","method":3}"#, -32600)]
    {
        client.send_body(body);
        client.wait(|message| message["error"]["code"] == code);
    }
    client.notify("textDocument/didChange", json!({ "textDocument": { "uri": client.uri(A) }, "contentChanges": 3 }));
    client.send_body(r#"{"jsonrpc":"2.0","id":99,"result":null}"#);
    assert_eq!(client.call("no/such", json!({}))["error"]["code"], -32601);

    let change = json!({ "textDocument": { "uri": client.uri(A), "version": 2 }, "contentChanges": [{ "text": agent("a", "color: LONE\ntool: Read") }] });
    let body = json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": change })
        .to_string()
        .replace("LONE", r"\ud83d");
    client.send_raw(format!("content-type: x\r\ncontent-length:{}\r\n\r\n{body}", body.len()).as_bytes());
    assert_eq!(client.published(A, |params| params["version"] == 2)["diagnostics"][0]["range"]["start"]["line"], 4);
}

#[test]
fn the_exit_status_tells_how_it_ended() {
    let project = Project::new(&[]);
    let status = |end: fn(&mut Client)| {
        let mut client = Client::start(&project);
        end(&mut client);
        client.status()
    };
    let shut_down_then_exit = |client: &mut Client| {
        client.request("shutdown", Value::Null);
        client.notify("exit", Value::Null);
    };
    let shut_down_then_hang_up = |client: &mut Client| {
        client.request("shutdown", json!({}));
        client.hang_up();
    };
    assert_eq!([status(shut_down_then_exit), status(shut_down_then_hang_up)], [0, 0]);
    assert_eq!(status(|client| client.notify("exit", Value::Null)), 1);
    assert_eq!(status(|client| client.send_raw(b"Content-Length: many\r\n\r\n")), 1);
}

#[test]
fn an_oversized_document_is_refused_and_recovers() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project);
    client.open("AGENTS.md", &"x".repeat(8 * 1024 * 1024 + 1));
    client.shows("AGENTS.md", &["limit-exceeded"]);
    client.edit("AGENTS.md", 2, [(0, 4), (9, 0)], "\n");
    client.shows("AGENTS.md", &[]);
}

#[test]
fn an_oversized_configuration_answers_nothing() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project);
    client.open(".agentmd.yaml", &format!("version: 1\n\n#{}", "x".repeat(8 * 1024 * 1024)));
    for method in ["completion", "hover"] {
        assert_eq!(client.ask(method, ".agentmd.yaml", 1, 0), Value::Null);
    }
}

/// The line and UTF-16 column of a character index, or `None` between a CR and its LF.
fn position(text: &[char], index: usize) -> Option<(usize, usize)> {
    let before: String = text[..index].iter().collect();
    let unified = before.replace("\r\n", "\n").replace('\r', "\n");
    let column = unified.rsplit('\n').next().unwrap().encode_utf16().count();
    (!before.ends_with('\r') || text.get(index) != Some(&'\n')).then(|| (unified.matches('\n').count(), column))
}

#[test]
fn random_edits_equal_a_fresh_analysis() {
    const PIECES: [&str; 16] = [
        "---",
        "---\n",
        "\n",
        "\r\n",
        "\r",
        "é",
        "😀",
        "\u{2028}",
        ": ",
        "tools: bash",
        "\nallowedTools: Read\n",
        "rm -rf /",
        "```",
        " # x",
        "\"",
        "",
    ];
    let project = Project::new(&[]);
    let (mut edited, mut fresh) = (Client::start(&project), Client::start(&project));
    edited.await_index();
    fresh.await_index();
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let start = agent("a", "tools: Read, Bash(git *)\nmemory: user")
            + "\n# Title\n\nNever run rm -rf build.\nRun sudo make.\n";
        let (mut text, mut version) = (start.chars().collect::<Vec<_>>(), 1);
        edited.open(A, &start);
        for _ in 0..25 {
            let from = random.usize(..=text.len());
            let to = (from + random.usize(..6)).min(text.len());
            let (Some(start), Some(end)) = (position(&text, from), position(&text, to)) else { continue };
            let piece = PIECES[random.usize(..PIECES.len())];
            text.splice(from..to, piece.chars());
            version += 1;
            edited.edit(A, version, [start, end], piece);
            // Half of the edits come in bursts, and the others are each analysed against the cache.
            if seed % 2 == 0 {
                edited.published(A, |params| params["version"] == version);
            }
        }
        edited.edit(A, 1000, [(0, 0), (0, 0)], "");
        fresh.open(A, &text.iter().collect::<String>());
        let got = edited.published(A, |params| params["version"] == 1000)["diagnostics"].take();
        assert_eq!(got, fresh.published(A, |params| params["version"] == 1)["diagnostics"], "seed {seed}");
        for client in [&mut edited, &mut fresh] {
            client.close(A);
            client.published(A, |params| params["version"].is_null());
        }
    }
}

#[test]
fn a_burst_is_published_in_order() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project);
    client.open(A, &agent("a", "tool: Read"));
    (2..=500).for_each(|version| client.edit(A, version, [(5, 0), (5, 0)], "x"));
    client.wait(|message| message["params"]["version"] == 500);
    let versions: Vec<u64> =
        client.take_passed().iter().filter_map(|message| message["params"]["version"].as_u64()).collect();
    assert!(versions.is_sorted(), "{versions:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_session_does_not_grow() {
    let project = Project::new(&[]);
    let mut client = Client::start(&project);
    let mut work = |rounds: std::ops::Range<usize>| {
        for round in rounds {
            let path = format!(".claude/agents/a{round}.md");
            client.open(&path, &agent(&format!("a{round}"), "tool: Read"));
            (2..20).for_each(|version| client.edit(&path, version, [(1, 6), (1, 6)], "x"));
            client.published(&path, |params| params["version"] == 19);
            client.close(&path);
            client.published(&path, |params| params["version"].is_null());
        }
        let status = std::fs::read_to_string(format!("/proc/{}/status", client.child.id())).unwrap();
        status
            .lines()
            .find_map(|line| line.strip_prefix("RssAnon:")?.split_whitespace().next()?.parse::<u64>().ok())
            .unwrap()
    };
    // 5,000 rounds make 100,000 edits, opens and closes.
    let (warm, after) = (work(0..500), work(500..5500));
    assert!(after < warm + 512, "{warm} kB, then {after} kB");
}
