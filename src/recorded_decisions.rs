//! Replays what real runtimes decided about calls. `docs/recorder.md` says how the recordings are made.
//!
//! It runs in this process, since starting the binary for each call would take a minute.

use crate::model::{Session, Tree};
use crate::permission::{Call, Decision};
use crate::profile::{ActorKind, runtimes};
use crate::testing::Case;
use crate::workspace::{Disk, home};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

#[derive(Deserialize)]
struct Recorded {
    id: String,
    files: BTreeMap<String, String>,
    home: BTreeMap<String, String>,
    calls: Vec<Observed>,
}

#[derive(Deserialize)]
struct Observed {
    agent: Option<String>,
    call: String,
    decision: String,
}

#[test]
fn claude_code() {
    replay("claude-code", "claude");
}

#[test]
fn opencode() {
    replay("opencode", "opencode");
}

#[test]
fn codex() {
    replay("codex", "codex");
}

#[test]
fn gemini_cli() {
    replay("gemini-cli", "gemini");
}

fn replay(recording: &str, runtime: &str) {
    let runtime = runtimes().find(|known| known.id == runtime).unwrap();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/recordings/decisions/{recording}.jsonl"));
    let lines = fs::read_to_string(path).unwrap();
    assert!(!lines.is_empty(), "{recording} has no trees");

    let mut wrong = Vec::new();
    for line in lines.lines() {
        let recorded: Recorded = serde_json::from_str(line).unwrap();
        let tree = load(&recorded);
        let roster = Session { tree: &tree, runtime, project: "" }.roster();
        for Observed { agent, call, decision } in &recorded.calls {
            let actor = match agent {
                Some(name) => roster.callers().find(|actor| actor.kind == ActorKind::Agent && actor.name == *name),
                None => Some(roster.main()),
            };
            let answer = actor.map(|actor| actor.permissions.decide(&Call::parse(call)));
            let predicted = answer.map_or("no such agent", |answer| answer.decision.map_or("judged", Decision::name));
            if predicted != decision {
                let agent = agent.as_deref().unwrap_or("main");
                wrong.push(format!("{}: {agent}: {call:?}: runtime {decision}, agentmd {predicted}", recorded.id));
            }
        }
    }
    assert!(wrong.is_empty(), "decisions differ from {recording}:\n{}", wrong.join("\n"));
}

fn load(recorded: &Recorded) -> Tree {
    let inside = recorded.files.iter().filter(|(path, _)| !path.starts_with("../"));
    let case = inside.fold(Case::new("README.md", ""), |case, (path, text)| case.and(path, text));
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    for (name, text) in &recorded.home {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut tree = case.load().0.tree;
    tree.home = Some(Box::new(home::read(&Disk { root, max_entries: None })));
    tree
}
