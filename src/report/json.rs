//! The JSON contract. Fields may be added, and never change or go.

use super::{Build, Places, Range, TOOL};
use crate::analysis::inventory::Overview;
use crate::analysis::score::Deduction;
use crate::analysis::summary::Summary;
use crate::analysis::{Located, Report, summary};
use crate::effective::Effective;
use crate::finding::{Fix, Severity};
use crate::model::File;
use crate::profile::{Activation, Approval, Capabilities, Evidence, Kind, Origin, Purpose, ToolSet, Value};
use crate::rules::prose::redact;
use crate::text::LineIndex;
use serde::ser::{Serialize, Serializer};
use std::borrow::Cow;
use std::io::{self, Write};

pub const SCHEMA_VERSION: u32 = 1;

pub fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    // A concrete buffer in front keeps the many small writes from each being a virtual call.
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer(&mut out, value)?;
    out.write_all(b"\n")?;
    out.flush()
}

/// The root is written as `.`.
pub(super) fn project_path(project: &str) -> &str {
    if project.is_empty() { "." } else { project }
}

#[derive(serde::Serialize)]
pub struct ReportJson<'a> {
    schema_version: u32,
    tool: Build,
    #[serde(serialize_with = "files")]
    files: &'a Report<'a>,
    sessions: Vec<SessionJson<'a>>,
    findings: Vec<FindingJson<'a>>,
    suppressed: Vec<SuppressedJson<'a>>,
    score: u32,
    grade: char,
    deductions: &'a [Deduction],
}

impl<'a> ReportJson<'a> {
    pub fn new(report: &'a Report<'a>) -> Self {
        let mut places = Places::new(report.tree);
        let findings = report.findings.iter().map(|located| FindingJson::new(located, &mut places)).collect();
        let suppressed = report.suppressed.iter().map(|(located, suppression)| SuppressedJson {
            finding: FindingJson::new(located, &mut places),
            reason: redact(&suppression.reason),
            expires: suppression.expires.as_deref(),
        });
        let suppressed = suppressed.collect();
        let sessions =
            report.inventory.sessions.iter().map(|overview| SessionJson::new(overview, &mut places)).collect();
        Self {
            schema_version: SCHEMA_VERSION,
            tool: TOOL,
            files: report,
            sessions,
            findings,
            suppressed,
            score: report.score.points,
            grade: report.score.grade,
            deductions: &report.score.deductions,
        }
    }
}

/// One at a time, so that a large inventory is never in memory twice.
fn files<S: Serializer>(report: &&Report, serializer: S) -> Result<S::Ok, S::Error> {
    let summary = |file| Summary { effective: File::effective(file), abilities: report.inventory.abilities(file) };
    serializer.collect_seq(report.files.iter().map(|file| FileJson::new(file, summary(file))))
}

#[derive(serde::Serialize)]
struct SuppressedJson<'a> {
    #[serde(flatten)]
    finding: FindingJson<'a>,
    reason: Cow<'a, str>,
    expires: Option<&'a str>,
}

#[derive(serde::Serialize)]
pub struct FindingJson<'a> {
    rule: &'static str,
    severity: Severity,
    path: Option<&'a str>,
    message: &'a str,
    range: Option<Range>,
    related: Vec<RelatedJson<'a>>,
    fixes: Vec<FixJson<'a>>,
}

#[derive(serde::Serialize)]
struct RelatedJson<'a> {
    path: &'a str,
    range: Range,
    message: &'a str,
}

#[derive(serde::Serialize)]
struct FixJson<'a> {
    title: &'a str,
    safe: bool,
    edits: Vec<EditJson<'a>>,
}

#[derive(serde::Serialize)]
struct EditJson<'a> {
    range: Range,
    text: &'a str,
}

impl<'a> FindingJson<'a> {
    pub fn new(located: &'a Located, places: &mut Places<'a>) -> Self {
        let finding = &located.finding;
        let related = finding.related.iter().filter_map(|related| {
            let (file, range) = places.related(located, related)?;
            Some(RelatedJson { path: &file.path, range, message: &related.message })
        });
        let related = related.collect();
        let mut fix_json = |fix: &'a Fix| {
            let file = located.file.as_ref()?;
            let edits =
                fix.edits.iter().map(|edit| EditJson { range: places.range(file, edit.span), text: &edit.text });
            Some(FixJson { title: &fix.title, safe: fix.safe, edits: edits.collect() })
        };
        let fixes = finding.fixes.iter().filter_map(&mut fix_json).collect();
        Self {
            rule: finding.rule.id,
            severity: finding.severity,
            path: located.path(),
            message: &finding.message,
            range: places.of(located),
            related,
            fixes,
        }
    }
}

#[derive(serde::Serialize)]
pub struct FileJson<'a> {
    path: &'a str,
    profile: Option<&'static str>,
    kind: Option<Kind>,
    loads: Option<bool>,
    settings: SettingsJson<'a>,
    tools: Option<ToolSet>,
    capabilities: Option<Capabilities>,
    approval: Option<Approval>,
    activation: Option<Activation>,
    pre_approved: Vec<String>,
}

impl<'a> FileJson<'a> {
    pub fn new(file: &'a File, Summary { effective, abilities }: Summary<'a>) -> Self {
        let profile = if file.head.is_claimed { Some(effective.profile) } else { None };
        Self {
            path: &file.path,
            profile: profile.map(|profile| profile.id),
            kind: profile.map(|profile| profile.kind),
            loads: effective.loads,
            settings: SettingsJson { file, effective, has_evidence: false },
            tools: abilities.tools,
            capabilities: abilities.capabilities,
            approval: abilities.approval,
            activation: effective.grants.activation,
            pre_approved: summary::listed_calls(effective, Purpose::PreApprove)
                .iter()
                .map(|subject| redact(subject).into_owned())
                .collect(),
        }
    }

    fn with_evidence(mut self) -> Self {
        self.settings.has_evidence = true;
        self
    }
}

/// A runtime's main session.
#[derive(serde::Serialize)]
struct SessionJson<'a> {
    runtime: &'static str,
    project: &'a str,
    approval: Option<Approval>,
    unasked: Vec<String>,
    launches: Vec<LaunchJson<'a>>,
}

#[derive(serde::Serialize)]
struct LaunchJson<'a> {
    kind: &'static str,
    name: Cow<'a, str>,
    runs: Cow<'a, str>,
    path: &'a str,
    line: Option<usize>,
}

impl<'a> SessionJson<'a> {
    fn new(overview: &'a Overview, places: &mut Places) -> Self {
        let launches = overview.launches.iter().map(|launch| LaunchJson {
            kind: launch.kind.noun(),
            name: redact(&launch.name),
            runs: redact(&launch.runs),
            path: &launch.place.path,
            line: places.line(&launch.place),
        });
        Self {
            runtime: overview.runtime.id,
            project: project_path(&overview.project),
            approval: overview.abilities.approval,
            unasked: overview.unasked.iter().map(|(pattern, _)| redact(&pattern.to_string()).into_owned()).collect(),
            launches: launches.collect(),
        }
    }
}

struct SettingsJson<'a> {
    file: &'a File,
    effective: &'a Effective,
    has_evidence: bool,
}

#[derive(serde::Serialize)]
struct SettingJson<'a> {
    value: Cow<'a, Value>,
    origin: Origin,
    line: Option<usize>,
    support: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<&'static Evidence>,
}

impl Serialize for SettingsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (lines, has_secret) = (LineIndex::new(&self.file.text[..self.file.head.reach]), self.file.has_secret());
        serializer.collect_map(self.effective.settings.all().map(|setting| {
            let json = SettingJson {
                value: if has_secret {
                    Cow::Owned(setting.value.map_text(&|text| redact(text).into_owned()))
                } else {
                    Cow::Borrowed(&setting.value)
                },
                origin: setting.origin,
                line: setting.span.map(|span| lines.position(span.start).line),
                support: setting.key.support.name(),
                evidence: if self.has_evidence { Some(self.effective.profile.evidence_for(setting.key)) } else { None },
            };
            (setting.key.name, json)
        }))
    }
}

/// A file object, with the evidence for each key and how other runtimes read the file.
#[derive(serde::Serialize)]
pub struct ExplanationJson<'a> {
    #[serde(flatten)]
    file: FileJson<'a>,
    reason: &'static str,
    matching_files: Option<usize>,
    readers: Vec<FileJson<'a>>,
    findings: Vec<FindingJson<'a>>,
}

impl<'a> ExplanationJson<'a> {
    pub fn new(file: &'a File, report: &'a Report<'a>) -> Self {
        let (tree, findings) = (report.tree, &report.findings);
        let own = Summary { effective: file.effective(), abilities: report.inventory.abilities(file) };
        let mut places = Places::new(tree);
        Self {
            file: FileJson::new(file, own).with_evidence(),
            reason: file.effective().settings.placement.reason,
            matching_files: tree.matching(file).map(Iterator::count),
            readers: file
                .readers()
                .iter()
                .map(|reader| FileJson::new(file, Summary::as_written(reader)).with_evidence())
                .collect(),
            findings: findings.iter().map(|located| FindingJson::new(located, &mut places)).collect(),
        }
    }
}
