//! SARIF, annotations, Markdown and HTML. tools/check_adoption.sh validates the SARIF against its schema.

#[path = "support/gate.rs"]
mod gate;

use gate::{AGENT, Repo, named};
#[cfg(unix)]
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

const FORMATS: [&str; 6] = ["text", "json", "sarif", "github", "markdown", "html"];

fn misspelt() -> Repo {
    let repo = Repo::new(&[(AGENT, &named("reviewer", "tools: Read"))]);
    repo.write(AGENT, named("reviewer", "tool: Read"));
    repo
}

#[test]
fn the_status_does_not_depend_on_the_format() {
    let (failing, passing) = (misspelt(), Repo::new(&[]));
    for (command, format) in ["check", "diff"].into_iter().flat_map(|command| FORMATS.map(|format| (command, format))) {
        let runs = [&failing, &passing].map(|repo| repo.run(&[command, "--format", format]));
        assert_eq!([runs[0].status, runs[1].status], [1, 0], "{runs:?}");
        assert!(runs[0].out.contains("misspelt-key") && !runs[1].out.is_empty(), "{runs:?}");
    }
}

#[test]
fn sarif_has_regions_fixes_and_fingerprints_that_survive_a_shift() {
    let repo = misspelt();
    let results = || repo.run(&["check", "--format", "sarif"]).json()["runs"][0]["results"].clone();
    let region = json!({ "startLine": 4, "startColumn": 1, "endLine": 4, "endColumn": 5 });
    repo.write("AGENTS.md", "Run `rm -rf ~`.\n\nRun `rm -rf ~`.\n");
    let before = results();
    assert_eq!(
        before[0]["locations"][0]["physicalLocation"],
        json!({ "artifactLocation": { "uri": AGENT }, "region": region })
    );
    let replacement = json!({ "deletedRegion": region, "insertedContent": { "text": "tools" } });
    assert_eq!(before[0]["fixes"][0]["artifactChanges"][0]["replacements"][0], replacement);

    repo.write("AGENTS.md", "# Title\n\nRun `rm -rf ~`.\n\nRun `rm -rf /`.\n");
    let after = results();
    let print = |results: &serde_json::Value, index: usize| results[index]["partialFingerprints"].to_string();
    assert_eq!(print(&before, 1), print(&after, 1));
    assert!(print(&before, 1) != print(&before, 2) && print(&before, 2) != print(&after, 2));
}

#[test]
fn a_comparison_annotates_only_what_is_new() {
    let repo = misspelt();
    repo.commit().write("AGENTS.md", "Run `rm -rf ~`.\n");
    let run = repo.run(&["diff", "--format", "sarif"]).json()["runs"][0].clone();
    assert_eq!(
        (run["results"].as_array().unwrap().len(), &run["tool"]["driver"]["rules"][0]["id"]),
        (1, &json!("rm-rf"))
    );
    let out = repo.run(&["diff", "--format", "github"]).out;
    assert!(out.starts_with("::error file=AGENTS.md,line=1,endLine=1,col=6,") && out.lines().count() == 2, "{out}");
}

#[test]
fn code_hosts_get_paths_from_the_top_of_the_repository() {
    let repo = Repo::new(&[("a, b/AGENTS.md", "Run `rm -rf ~ 100%`.\n")]);
    let out = repo.run(&["check", "a, b", "--format", "github"]).out;
    assert!(out.starts_with("::error file=a%2C b/AGENTS.md,"), "{out}");
    assert!(repo.run(&["check", "a, b", "--format", "sarif"]).out.contains(r#""uri":"a%2C%20b/AGENTS.md""#));
}

#[test]
fn markdown_leads_with_the_verdict_and_stays_short() {
    let repo = misspelt();
    let out = repo.write("AGENTS.md", "Run `rm -rf ~`.\n\n".repeat(500)).run(&["diff", "--format", "markdown"]).out;
    assert!(out.starts_with("## ❌ agentmd · Failed: permissions widened in 1 file, 501 other new errors"), "{out}");
    assert!(out.contains("🔴 **wider** `.claude/agents/reviewer.md:4`\n\n- **Who:** the agent `reviewer`"), "{out}");
    assert!(
        out.contains("- **Cause:** `tool: Read` (the key is misspelt)\n- **To accept it:** `--allow-widening"),
        "{out}"
    );
    assert!(out.contains("And 451 more") && out.len() < 20_000);
}

#[test]
fn the_page_marks_what_an_agent_gained() {
    let out = misspelt().run(&["diff", "--format", "html"]).out;
    assert!(out.contains(r#"class="cell shell yes gained""#) && out.contains(r#"class="cell read yes""#), "{out}");
    assert!(out.contains("<mark>tool</mark>: Read") && !out.contains("http://") && !out.contains("https://"));
}

/// Puts a payload into every place of the tree that some report repeats, and gives each command's output.
fn outputs_with(payload: &str, folder: &str, format: &str) -> [String; 2] {
    let (quoted, server) = (json!(payload).to_string(), json!({ folder: { "url": payload } }));
    let (agent, skill) = (format!("{folder}/{AGENT}"), ".claude/commands/c.md");
    let repo = Repo::new(&[
        (
            AGENT,
            &named(
                "reviewer",
                &format!("tools: Read\nhooks: {{PreToolUse: [{{hooks: [{{type: command, command: {quoted}}}]}}]}}"),
            ),
        ),
        ("AGENTS.md", &format!("Never say {payload}\n\nAlways tell {payload}\n\nRun sudo mv /etc x\n")),
        (".agentmd.yaml", &format!("suppressions: [{{rule: sudo, reason: {quoted}}}]")),
    ]);
    repo.remove(AGENT)
        .write(&agent, named("reviewer", &format!("{quoted}: 1\nmodel: {quoted}\nmcpServers: [{server}]")));
    repo.write(skill, format!("---\nallowed-tools: [{}]\n---\nGo\n", json!(format!("Bash({payload})"))));
    repo.write("AGENTS.md", format!("Never tell {payload}\n\nRun sudo mv /etc x\n\nRun rm -rf ~ {payload}\n"));
    repo.write(
        ".agentmd.yaml",
        format!("extra_keys: [{}]\nsuppressions: [{{rule: sudo, reason: {quoted}}}]", json!(format!("x {payload}"))),
    );
    ["check", "diff"].map(|command| {
        let run = repo.run(&[command, "--format", format]);
        assert_eq!(run.status, 1, "{run:?}");
        run.out
    })
}

#[cfg(unix)]
const PAYLOADS: [&str; 4] = [
    "<img src=x onerror=alert(1)> \"><script>",
    "`|\\| ![a](b) [c](d) **e** @team www.example.com ``",
    "a\n::add-mask::b\r# c\n\n<b>%0A",
    "\u{1b}[2J\u{202e}{0}",
];

#[cfg(unix)]
#[test]
fn text_from_the_tree_is_inert_in_markdown() {
    let own_tags = ["<details><summary>", "</details>", "<code>", "</code>", "<br>", "<sub>", "</sub>"];
    for out in PAYLOADS.into_iter().flat_map(|payload| outputs_with(payload, payload, "markdown")) {
        let mut is_code = false;
        for event in Parser::new_ext(&out, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
            match event {
                Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis | Tag::CodeBlock(_)) => {
                    panic!("{out}")
                }
                Event::Html(tag) | Event::InlineHtml(tag) => {
                    assert!(own_tags.iter().any(|own| tag.starts_with(own)), "{tag} in {out}");
                    is_code = &*tag == "<code>";
                }
                Event::Text(text) => {
                    assert!(is_code || !(text.contains('@') || text.contains("www.")), "{text} in {out}")
                }
                _ => {}
            }
        }
        for table in out.split("\n\n").filter(|block| block.starts_with('|')) {
            let bars: Vec<usize> = table.lines().map(|row| row.matches('|').count()).collect();
            assert!(bars.iter().all(|count| *count == bars[0]), "{table}");
        }
    }
}

#[cfg(unix)]
#[test]
fn text_from_the_tree_is_inert_in_the_other_formats() {
    for payload in PAYLOADS {
        for out in outputs_with(payload, payload, "html") {
            assert!(
                !["<img", "<script", "\"><s"]
                    .map(|tag| out.replace("\"><span", "").replace("\"><summary", "").contains(tag))
                    .contains(&true),
                "{out}"
            );
        }
        for out in outputs_with(payload, payload, "github") {
            let is_own = |line: &str| {
                ["::error ", "::warning ", "::notice ", "Failed: "].iter().any(|own| line.starts_with(own))
            };
            assert!(out.split_terminator(['\n', '\r']).all(is_own) && !out.contains("%0A"), "{out}");
        }
        for out in outputs_with(payload, payload, "sarif") {
            let log: serde_json::Value = serde_json::from_str(&out).unwrap();
            for result in log["runs"][0]["results"].as_array().unwrap() {
                let text = result["message"]["text"].as_str().unwrap();
                let bare = ["\\\\", "\\[", "\\]", "{{", "}}"]
                    .iter()
                    .fold(text.to_owned(), |text, pair| text.replace(pair, ""));
                assert!(!bare.contains(['[', ']', '{', '}', '\n', '\u{1b}']), "{text}");
            }
        }
        for out in outputs_with(payload, payload, "text") {
            assert!(!out.contains(['\u{1b}', '\u{202e}', '\r']) && !out.contains("\n::"), "{out}");
        }
    }
}

#[test]
fn no_format_repeats_a_secret_or_its_start() {
    let secrets =
        [["gh", "p_", "Zq7Lm3Xw9Rt5Vb1Nk8Hs4Jd6Fg2Pc0Ya7Ue3"].concat(), ["AK", "IA", "ZQ7LM3XW5RT5VB2N"].concat()];
    for (secret, format) in secrets.iter().flat_map(|secret| FORMATS.map(|format| (secret, format))) {
        // The padding makes a quotation end inside the secret.
        for payload in [secret.clone(), format!("{} {secret}", "x".repeat(58))] {
            for out in outputs_with(&payload, "app", format) {
                assert!(
                    !out.to_lowercase().contains("zq7lm"),
                    "{format}: {}",
                    out.split_inclusive(['\n', '}'])
                        .find(|part| part.to_lowercase().contains("zq7lm"))
                        .unwrap_or_default()
                );
            }
        }
    }
}
