//! The answers to `agentmd/inventory` and `agentmd/file`, which the editors' views are built on. Lines count from 0.

use super::locator::Locator;
use super::{transport, uri};
use crate::analysis::inventory::{Inventory, Overview};
use crate::analysis::summary::{self, Summary};
use crate::ide::TreeView;
use crate::ide::inventory::{Group, capabilities, session_headline};
use crate::ide::problems::{Counts, Problems};
use crate::model::File;
use crate::permission::Place;
use crate::profile::{Approval, Kind, Origin};
use crate::rules::prose::redact;
use crate::text::{LineIndex, Span, shorten};
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use serde_json::Value;
use std::cmp::Reverse;
use std::hash::BuildHasher;
use tower_lsp::lsp_types::{Location, Url};

const DETAIL_CHARACTERS: usize = 120;

/// The inventory of one root. It is kept as text, which is a tenth of the size of a tree of values.
pub struct Listed {
    sessions: Vec<String>,
    agents: Vec<ListedAgent>,
    digest: u64,
}

struct ListedAgent {
    group: Group,
    counts: Counts,
    json: Box<str>,
}

#[derive(Serialize)]
pub struct FileRow {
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
    /// Set if the deciding line is in another file.
    #[serde(skip_serializing_if = "Option::is_none")]
    uri: Option<Url>,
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

#[derive(Serialize)]
struct MainSession {
    runtime: &'static str,
    project: String,
    headline: String,
    approval: Option<Approval>,
    location: Option<Location>,
    unasked: Vec<Fact>,
    launches: Vec<Fact>,
}

#[derive(Serialize)]
struct Fact {
    label: String,
    detail: String,
    location: Option<Location>,
}

/// Describes the agents and sessions of one root.
pub struct Describer<'a> {
    root: &'a Url,
    view: TreeView<'a>,
    locator: Locator<'a>,
}

impl Listed {
    /// `is_own` tells the root's files from those of a workspace folder inside it.
    pub fn of(
        mut describer: Describer,
        inventory: &Inventory,
        problems: &Problems,
        is_own: impl Fn(&str) -> bool,
    ) -> Self {
        let mut agents = Vec::new();
        for file in describer.view.tree.files().filter(|file| file.kind() == Kind::Agent && is_own(&file.path)) {
            let (summary, counts) = (inventory.summary(file), problems.counts(file.source()));
            let json = serde_json::to_string(&describer.entry(file, &summary, counts)).unwrap_or_default().into();
            agents.push(ListedAgent { group: Group::of(&summary), counts, json });
        }
        let own = inventory.sessions.iter().filter(|overview| is_own(&overview.project));
        let sessions: Vec<String> = own.filter_map(|it| serde_json::to_string(&describer.session(it)).ok()).collect();
        let texts: Vec<&str> = agents.iter().map(|agent| &*agent.json).collect();
        Self { digest: FxBuildHasher.hash_one((&sessions, texts)), sessions, agents }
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
    let roots: Vec<&Listed> = roots.collect();
    let mut agents: Vec<&ListedAgent> = roots.iter().flat_map(|root| &root.agents).collect();
    agents.sort_by_key(|agent| Reverse((agent.group, agent.counts)));
    let mut pieces = vec![r#"{"indexing":false,"sessions":["#];
    push_separated(&mut pieces, roots.iter().flat_map(|root| &root.sessions).map(String::as_str));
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

impl<'a> Describer<'a> {
    pub fn new(root: &'a Url, view: TreeView<'a>) -> Self {
        Self { root, view, locator: Locator::new(root, view) }
    }

    pub fn entry(&mut self, file: &File, summary: &Summary, counts: Counts) -> FileRow {
        let lines = LineIndex::new(&file.text[..file.head.reach]);
        let line = |span: Span| lines.position(span.start.min(file.head.reach)).line - 1;
        let settings = summary::permission_settings(summary.effective).map(|setting| Setting {
            key: setting.key.name,
            value: plain(&setting.applied()),
            origin: setting.origin,
            why: setting.origin.describe(),
            line: setting.span.map_or(0, line),
        });
        let mut held = Vec::new();
        for can in capabilities(self.view.at(file), summary) {
            let elsewhere = if *can.cause.path == file.path { None } else { self.locate(&can.cause) };
            let line = elsewhere.as_ref().map_or_else(|| line(can.cause.span), |at| at.range.start.line as usize);
            held.push(Capability { name: can.name, held: can.held, uri: elsewhere.map(|at| at.uri), line });
        }
        FileRow {
            uri: uri::below(self.root, &file.path),
            path: file.path.clone(),
            name: file.name().map(plain),
            profile: file.profile().id,
            kind: file.kind(),
            loads: summary.effective.loads,
            verdict: summary.verdict(),
            headline: plain(&summary.headline()),
            group: Group::of(summary).heading(),
            approval: summary.abilities.approval,
            mutates: summary.abilities.capabilities.and_then(|can| can.mutates()),
            counts,
            line: line(file.name_span()),
            capabilities: held,
            settings: settings.collect(),
        }
    }

    fn session(&mut self, overview: &Overview) -> MainSession {
        let mut unasked = Vec::new();
        for (pattern, rule) in &overview.unasked {
            unasked.push(self.fact(&pattern.to_string(), &rule.path, rule));
        }
        let mut launches = Vec::new();
        for launch in &overview.launches {
            launches.push(self.fact(&format!("{} {}", launch.kind.noun(), launch.name), &launch.runs, &launch.place));
        }
        let approval = overview.abilities.approval;
        MainSession {
            runtime: overview.runtime.name,
            project: overview.project.clone(),
            headline: session_headline(overview),
            approval,
            location: overview.abilities.approval_place.as_ref().and_then(|place| self.locate(place)),
            unasked,
            launches,
        }
    }

    fn fact(&mut self, label: &str, detail: &str, place: &Place) -> Fact {
        let brief = |text: &str| shorten(&redact(text), DETAIL_CHARACTERS).into_owned();
        Fact { label: brief(label), detail: brief(detail), location: self.locate(place) }
    }

    fn locate(&mut self, place: &Place) -> Option<Location> {
        self.locator.locate(&place.path, place.span)
    }
}
