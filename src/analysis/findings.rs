//! The findings of one file in its tree. The editor and the command line both come here.

use super::file::{Input, analyze};
use super::policy::Policy;
use super::{safety, stakes};
use crate::finding::{Finding, GradedFixes};
use crate::model::{File, Tree};
use crate::rules::prose::redact;
use crate::rules::{settings, workspace};
use crate::syntax::credentials;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::sync::Arc;

/// Those of the file's text, for each path that a runtime reads it by. In the text's order, suppressed ones included.
pub fn findings(file: &File, tree: &Tree, policy: &Policy) -> Vec<Finding> {
    let others: Vec<Arc<File>> = tree
        .aliases(file.source())
        .filter(|other| other.path != file.path)
        .filter_map(|other| with_text_of(other, file, policy))
        .collect();
    let mut readers: Vec<&File> = others.iter().map(Arc::as_ref).chain([file]).collect();
    // A link says what a text is for, which its own place only lets us guess.
    if readers.iter().any(|reader| !reader.is_loose()) {
        readers.retain(|reader| !reader.is_loose());
    }
    readers.sort_by_key(|reader| (reader.link.is_some(), &reader.path));

    let mut findings = merged(&readers, tree, policy);
    findings.sort_by_key(|finding| (finding.span.map(|span| span.start), finding.severity));
    for reader in &readers {
        grade_fixes(&mut findings, reader, policy);
    }
    if readers.iter().any(|reader| reader.has_secret()) {
        findings.iter_mut().for_each(hide_secrets);
    }
    findings
}

/// Both sides of a comparison ask this of the same file, and so does each sweep of an editor.
fn grade_fixes(findings: &mut [Finding], file: &File, policy: &Policy) {
    let fixes_of = |findings: &[Finding]| Vec::from_iter(findings.iter().flat_map(|finding| &finding.fixes).cloned());
    let proposed = fixes_of(findings);
    if proposed.is_empty() {
        return;
    }
    if let Some(known) = file.graded_fixes.get().filter(|known| known.proposed == proposed) {
        let fixes = findings.iter_mut().flat_map(|finding| &mut finding.fixes);
        fixes.zip(&known.graded).for_each(|(fix, graded)| fix.clone_from(graded));
        return;
    }
    safety::grade(findings, file, policy);
    file.graded_fixes.get_or_init(|| Box::new(GradedFixes { proposed, graded: fixes_of(findings) }));
}

/// Another path to a file's text, brought up to date if that text is being edited.
fn with_text_of(other: &Arc<File>, file: &File, policy: &Policy) -> Option<Arc<File>> {
    if other.text == file.text {
        return Some(other.clone());
    }
    let (path, link, claim) = (other.path.clone(), other.link.clone(), other.claim.clone());
    analyze(Input { path, text: Ok(file.text.clone()), link, claim }, policy, Some(other)).map(Arc::new)
}

/// What several readers find in one place is reported once, at its worst.
fn merged(readers: &[&File], tree: &Tree, policy: &Policy) -> Vec<Finding> {
    let mut all: Vec<Finding> = Vec::new();
    for reader in readers {
        let earlier: FxHashMap<_, usize> = all.iter().map(|finding| (finding.rule.id, finding.span)).zip(0..).collect();
        for finding in found_by(reader, tree, policy) {
            match earlier.get(&(finding.rule.id, finding.span)) {
                Some(&index) if finding.severity < all[index].severity => all[index] = finding,
                Some(_) => {}
                None => all.push(finding),
            }
        }
    }
    all
}

fn found_by(file: &File, tree: &Tree, policy: &Policy) -> Vec<Finding> {
    let in_body = file.body.findings.iter().map(|finding| finding.clone().shifted(file.body_start));
    let mut all: Vec<Finding> = file.head.findings.iter().cloned().chain(in_body).collect();
    if file.head.is_read {
        settings::review(file, tree, &mut all);
        all.extend(workspace::file_findings(file, tree));
    }
    let mut findings: Vec<Finding> = all.into_iter().filter_map(|finding| policy.adjust(finding)).collect();
    stakes::weigh(&mut findings, file, tree, policy);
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
