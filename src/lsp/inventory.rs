//! The answers to `agentmd/inventory` and `agentmd/file`, which the editors' views are built on. Lines count from 0.

use super::{transport, uri};
use crate::analysis::summary;
use crate::ide::inventory::{Risk, capabilities};
use crate::ide::problems::{Counts, Problems};
use crate::ide::{TreeView, View};
use crate::profile::{Approval, Kind, Origin};
use crate::rules::prose::redact;
use crate::text::{LineIndex, Span};
use serde::Serialize;
use serde_json::Value;
use std::cmp::Reverse;
use std::hash::BuildHasher;
use tower_lsp::lsp_types::Url;

/// The inventory of one root. It is kept as text, which is a tenth of the size of a tree of values.
pub struct Listed {
    agents: Vec<ListedAgent>,
    digest: u64,
}

struct ListedAgent {
    risk: Risk,
    counts: Counts,
    json: Box<str>,
}

#[derive(Serialize)]
pub struct Entry {
    uri: Url,
    path: String,
    name: Option<String>,
    profile: &'static str,
    kind: Kind,
    loads: Option<bool>,
    verdict: &'static str,
    headline: String,
    /// The same for agents of equal risk, which stand together.
    group: String,
    approval: Option<Approval>,
    mutates: Option<bool>,
    #[serde(flatten)]
    counts: Counts,
    line: usize,
    capabilities: Vec<Capability>,
    settings: Vec<Setting>,
}

#[derive(Serialize)]
struct Capability {
    name: &'static str,
    held: Option<bool>,
    line: usize,
}

#[derive(Serialize)]
struct Setting {
    key: &'static str,
    value: String,
    origin: Origin,
    why: &'static str,
    line: usize,
}

impl Listed {
    /// `is_own` tells the root's files from those of a workspace folder inside it.
    pub fn of(root: &Url, view: TreeView, problems: &Problems, is_own: &dyn Fn(&str) -> bool) -> Self {
        let mut agents = Vec::new();
        for file in view.tree.files().filter(|file| file.kind() == Kind::Agent && is_own(&file.path)) {
            let counts = problems.counts(&file.path);
            let entry = Entry::of(uri::below(root, &file.path), view.at(file), counts);
            let json = serde_json::to_string(&entry).unwrap_or_default().into();
            agents.push(ListedAgent { risk: Risk::of(file), counts, json });
        }
        let texts: Vec<&str> = agents.iter().map(|agent| &*agent.json).collect();
        Self { digest: rustc_hash::FxBuildHasher.hash_one(texts), agents }
    }

    pub fn digest(&self) -> u64 {
        self.digest
    }
}

pub fn respond_while_indexing(id: &Value) {
    send(id, &[r#"{"indexing":true,"sessions":[],"files":[]}"#]);
}

/// Agents come riskiest first, and among equals those with the most findings.
pub fn respond<'a>(id: &Value, roots: impl Iterator<Item = &'a Listed>) {
    let mut agents: Vec<&ListedAgent> = roots.flat_map(|root| &root.agents).collect();
    agents.sort_by_key(|agent| Reverse((agent.risk, agent.counts)));
    let mut pieces = vec![r#"{"indexing":false,"sessions":["#];
    pieces.push(r#"],"files":["#);
    push_separated(&mut pieces, agents.iter().map(|agent| &*agent.json));
    pieces.push("]}");
    send(id, &pieces);
}

fn push_separated<'a>(pieces: &mut Vec<&'a str>, items: impl Iterator<Item = &'a str>) {
    for (index, item) in items.enumerate() {
        pieces.extend([if index == 0 { "" } else { "," }, item]);
    }
}

fn send(id: &Value, result: &[&str]) {
    if !id.is_null() {
        // If the client has hung up, the end of its input ends the server.
        let _ = transport::respond(id, result);
    }
}

fn plain(text: &str) -> String {
    redact(text).replace('`', "")
}

impl Entry {
    pub fn of(uri: Url, View { file, .. }: View, counts: Counts) -> Self {
        let (effective, lines) = (file.effective(), LineIndex::new(&file.text[..file.head.reach]));
        let line = |span: Span| lines.position(span.start).line - 1;
        let settings = summary::permission_settings(effective).map(|setting| Setting {
            key: setting.key.name,
            value: plain(&setting.applied()),
            origin: setting.origin,
            why: setting.origin.describe(),
            line: setting.span.map_or(0, line),
        });
        let capabilities = capabilities(file).into_iter().map(|can| Capability {
            name: can.name,
            held: can.held,
            line: line(can.cause),
        });
        Self {
            uri,
            path: file.path.clone(),
            name: file.name().map(plain),
            profile: file.profile().id,
            kind: file.kind(),
            loads: effective.loads,
            verdict: summary::verdict(effective),
            headline: plain(&summary::headline(effective)),
            group: Risk::of(file).describe(),
            approval: effective.grants.approval,
            mutates: effective.grants.capabilities.and_then(|can| can.mutates()),
            counts,
            line: line(file.name_span()),
            capabilities: capabilities.collect(),
            settings: settings.collect(),
        }
    }
}
