//! SARIF 2.1.0.

use super::text::inert;
use super::{Places, Presentation, Range, TOOL};
use crate::analysis::Located;
use crate::finding::{Finding, Fix, Rule, Severity};
use crate::model::File;
use crate::text::count;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::io::{self, Write};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
/// GitHub's code scanning rejects a run with more.
const MAX_RESULTS: usize = 25_000;

pub fn write(out: &mut dyn Write, presentation: Presentation) -> io::Result<()> {
    let (findings, left_out) = presentation.findings().split_at(presentation.findings().len().min(MAX_RESULTS));
    let rules: BTreeMap<&str, &Rule> =
        findings.iter().map(|located| (located.finding.rule.id, located.finding.rule)).collect();
    let ids: Vec<&str> = rules.keys().copied().collect();
    // Code scanning also rejects the whole upload for one result without a location, so a finding about the whole
    // tree is put on the file nearest to the root.
    let anchor = presentation.report.tree.files().min_by_key(|file| (file.path.matches('/').count(), &file.path));
    let mut writer =
        Results { presentation, places: Places::new(presentation.report.tree), twins: FxHashMap::default() };
    let mut results = Vec::new();
    let mut notifications = Vec::new();
    for located in findings {
        let Some(file) = located.file.as_ref().or(anchor) else {
            notifications.push(notification(&located.finding));
            continue;
        };
        let mut result = writer.result(located, file);
        result["ruleIndex"] = ids.partition_point(|id| *id < located.finding.rule.id).into();
        results.push(result);
    }
    if !left_out.is_empty() {
        let text = format!("Left out, as the least severe: {}", count(left_out.len(), "finding"));
        notifications.push(json!({ "level": "warning", "message": message(&text) }));
    }
    let score = &presentation.report.score;
    let mut run = json!({
        "tool": { "driver": {
            "name": TOOL.name,
            "version": TOOL.version,
            "rules": Vec::from_iter(rules.values().copied().map(descriptor)),
            "properties": { "toolIdentity": TOOL },
        } },
        "columnKind": "unicodeCodePoints",
        "properties": { "score": score.points, "grade": score.grade, "passed": presentation.passed() },
    });
    run["results"] = results.into();
    if !notifications.is_empty() {
        run["invocations"] = json!([{ "executionSuccessful": true, "toolExecutionNotifications": notifications }]);
    }
    if let Some((comparison, _)) = presentation.comparison {
        run["properties"]["delta"] = comparison.delta().into();
    }
    let mut log = json!({ "$schema": SCHEMA, "version": "2.1.0" });
    log["runs"] = vec![run].into();
    super::json::write(out, &log)
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": { "text": rule.summary },
        "fullDescription": { "text": rule.description },
        "help": { "text": rule.description, "markdown": rule.description },
        "defaultConfiguration": { "level": level(rule.severity) },
        "properties": { "category": rule.category, "penalty": rule.penalty },
    })
}

/// For a finding in a tree that has no file to put it on.
fn notification(finding: &Finding) -> Value {
    json!({
        "associatedRule": { "id": finding.rule.id },
        "level": level(finding.severity),
        "message": message(&finding.message),
    })
}

fn level(severity: Severity) -> &'static str {
    super::presentation::noun(severity)
}

/// In SARIF's plain text, brackets make links and braces make placeholders.
fn message(text: &str) -> Value {
    let escapes = [('\\', "\\\\"), ('[', "\\["), (']', "\\]"), ('{', "{{"), ('}', "}}")];
    json!({ "text": escapes.iter().fold(inert(text), |text, (active, escaped)| text.replace(*active, escaped)) })
}

fn region(Range { start, end }: Range) -> Value {
    json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
}

struct Results<'a> {
    presentation: Presentation<'a>,
    places: Places<'a>,
    /// How many results had each digest.
    twins: FxHashMap<String, usize>,
}

impl<'a> Results<'a> {
    fn result(&mut self, located: &'a Located, file: &'a File) -> Value {
        let finding = &located.finding;
        let mut result = json!({
            "ruleId": finding.rule.id,
            "level": level(finding.severity),
            "message": message(&finding.message),
            "partialFingerprints": { "agentmd/v1": self.fingerprint(located) },
        });
        if self.presentation.comparison.is_some() {
            result["baselineState"] = "new".into();
        }
        let related = finding.related.iter().enumerate().filter_map(|(id, related)| {
            let (file, range) = self.places.related(located, related)?;
            let place = self.physical(file, Some(range));
            Some(json!({ "id": id, "physicalLocation": place, "message": message(&related.message) }))
        });
        let related: Vec<Value> = related.collect();
        if !related.is_empty() {
            result["relatedLocations"] = related.into();
        }
        let range = self.places.of(located);
        result["locations"] = json!([{ "physicalLocation": self.physical(file, range) }]);
        if !finding.fixes.is_empty() {
            result["fixes"] = finding.fixes.iter().map(|fix| self.fix(file, fix)).collect();
        }
        result
    }

    /// It does not depend on the line, so an alert survives edits above it.
    fn fingerprint(&mut self, located: &Located) -> String {
        let identity = [located.finding.rule.id, located.path().unwrap_or_default(), &located.finding.subject];
        let digest = format!("{:.32x}", Sha256::digest(identity.join("\0")));
        let twins = self.twins.entry(digest.clone()).or_default();
        *twins += 1;
        format!("{digest}:{twins}")
    }

    fn artifact(&self, file: &File) -> Value {
        json!({ "uri": utf8_percent_encode(&format!("{}{}", self.presentation.folder, file.path), ESCAPED).to_string() })
    }

    fn physical(&self, file: &File, range: Option<Range>) -> Value {
        let region = range.map_or_else(|| json!({ "startLine": 1 }), region);
        json!({ "artifactLocation": self.artifact(file), "region": region })
    }

    fn fix(&mut self, file: &'a File, fix: &Fix) -> Value {
        let replacements = fix.edits.iter().map(|edit| {
            json!({ "deletedRegion": region(self.places.range(file, edit.span)), "insertedContent": { "text": edit.text } })
        });
        let replacements: Value = replacements.collect();
        json!({
            "description": message(&fix.title),
            "artifactChanges": [{ "artifactLocation": self.artifact(file), "replacements": replacements }],
            "properties": { "safe": fix.safe },
        })
    }
}
