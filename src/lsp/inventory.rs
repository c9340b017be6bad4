//! The answers to `agentmd/inventory` and `agentmd/file`, which the editors' views are built on. Lines count from 0.

use super::roots::Root;
use super::session::Session;
use super::uri;
use crate::analysis::{findings, summary};
use crate::finding::Severity;
use crate::ide::inventory::capabilities;
use crate::model::File;
use crate::profile::{Approval, Kind, Origin};
use crate::rules::prose::redact;
use crate::text::{LineIndex, Span};
use serde::Serialize;
use tower_lsp::lsp_types::Url;

#[derive(Default, Serialize)]
pub struct Inventory {
    indexing: bool,
    /// Agents only, riskiest first.
    files: Vec<Entry>,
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
    approval: Option<Approval>,
    mutates: Option<bool>,
    errors: usize,
    warnings: usize,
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

impl Inventory {
    pub fn of(session: &Session) -> Self {
        let all = session.roots.iter().flat_map(|root| root.project.tree.files().map(move |file| (root, file)));
        let mut agents: Vec<_> = all.filter(|(_, file)| file.kind() == Kind::Agent).collect();
        agents.sort_by_key(|(_, file)| std::cmp::Reverse(summary::Summary::as_written(file.effective()).risk()));
        // One workspace folder may lie inside another.
        let mut seen = rustc_hash::FxHashSet::default();
        let files = agents
            .into_iter()
            .map(|(root, file)| Entry::of(session, root, file))
            .filter(|entry| seen.insert(entry.uri.clone()));
        Self { indexing: session.roots.iter().any(|root| !root.is_indexed), files: files.collect() }
    }
}

impl Entry {
    pub fn of(session: &Session, root: &Root, file: &File) -> Self {
        let (effective, lines) = (file.effective(), LineIndex::new(&file.text[..file.head.reach]));
        let line = |span: Span| lines.position(span.start).line - 1;
        let plain = |text: &str| redact(text).replace('`', "");
        let mut found = findings(file, &root.project.tree, &root.policy);
        found.retain(|finding| root.policy.suppression_of(finding.rule, Some(&file.path)).is_none());
        let count = |severity| found.iter().filter(|finding| finding.severity == severity).count();
        let settings = summary::permission_settings(effective).map(|setting| Setting {
            key: setting.key.name,
            value: plain(&setting.applied()),
            origin: setting.origin,
            why: setting.origin.describe(),
            line: setting.span.map_or(0, line),
        });
        Self {
            uri: session
                .buffer_at(root, &file.path)
                .map_or_else(|| uri::below(&root.uri, &file.path), |(uri, _)| uri.clone()),
            path: file.path.clone(),
            name: file.name().map(plain),
            profile: file.profile().id,
            kind: file.kind(),
            loads: effective.loads,
            verdict: summary::verdict(effective),
            headline: plain(&summary::headline(effective)),
            approval: effective.grants.approval,
            mutates: effective.grants.capabilities.and_then(|can| can.mutates()),
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            line: line(file.name_span()),
            capabilities: capabilities(file)
                .into_iter()
                .map(|can| Capability { name: can.name, held: can.held, line: line(can.cause) })
                .collect(),
            settings: settings.collect(),
        }
    }
}
