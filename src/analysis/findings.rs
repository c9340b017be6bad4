//! The findings of one file in its tree. The editor and the command line both come here.

use super::policy::Policy;
use super::{fix, stakes};
use crate::finding::Finding;
use crate::model::{File, Tree};
use crate::rules::prose::redact;
use crate::rules::{settings, workspace};
use crate::syntax::credentials;
use std::borrow::Cow;

/// In the order of the text, suppressed ones included.
pub fn findings(file: &File, tree: &Tree, policy: &Policy) -> Vec<Finding> {
    let in_body = file.body.findings.iter().map(|finding| finding.clone().shifted(file.body_start));
    let mut all: Vec<Finding> = file.head.findings.iter().cloned().chain(in_body).collect();
    if file.head.is_read {
        settings::review(file, tree, &mut all);
        all.extend(workspace::file_findings(file, tree));
    }
    let mut findings: Vec<Finding> = all.into_iter().filter_map(|finding| policy.adjust(finding)).collect();
    stakes::weigh(&mut findings, file, policy);
    findings.sort_by_key(|finding| (finding.span.map(|span| span.start), finding.severity));
    fix::grade(&mut findings, file, policy);
    if file.has_secret() {
        findings.iter_mut().for_each(hide_secrets);
    }
    findings
}

fn hide_secrets(finding: &mut Finding) {
    let has_secret = |text: &str| {
        matches!(redact(text), Cow::Owned(_))
            || text.contains(credentials::MASK)
            || !credentials::spans(text).is_empty()
    };
    finding.fixes.retain(|fix| !fix.edits.iter().any(|edit| has_secret(&edit.text)));
    let titles = finding.fixes.iter_mut().map(|fix| &mut fix.title);
    for text in
        finding.related.iter_mut().map(|related| &mut related.message).chain(titles).chain([&mut finding.message])
    {
        *text = redact(text).into_owned();
    }
}
