//! The result for a whole tree: inventory, findings, suppressions and score.

use super::policy::{Policy, Suppression};
use super::score::Score;
use super::{findings, parallel, unchecked};
use crate::finding::{Finding, Severity};
use crate::model::{File, Tree};
use crate::profile::{Capabilities, Kind};
use crate::rules::input::stale_suppression;
use crate::rules::workspace;
use crate::text::path::is_within;
use std::cmp::Reverse;
use std::sync::Arc;

/// A finding with its file. `None` for one about the whole tree.
#[derive(Clone)]
pub struct Located {
    pub file: Option<Arc<File>>,
    pub finding: Finding,
}

impl Located {
    pub fn path(&self) -> Option<&str> {
        self.file.as_ref().map(|file| file.path.as_str())
    }
}

pub struct Report<'a> {
    pub tree: &'a Tree,
    /// Riskiest first.
    pub files: Vec<&'a File>,
    /// By severity, path and place.
    pub findings: Vec<Located>,
    pub suppressed: Vec<(Located, &'a Suppression)>,
    pub score: Score,
}

impl<'a> Report<'a> {
    /// Covers the files at or below the paths of `only`, or the whole tree if there are none.
    pub fn new(tree: &'a Tree, policy: &'a Policy, only: &[String]) -> Self {
        let selected: Vec<&Arc<File>> = tree.files().filter(|file| is_within(&file.path, only)).collect();
        let per_file = parallel::map(&selected, |file| findings(file, tree, policy));
        let in_files = selected
            .iter()
            .zip(per_file)
            .flat_map(|(&file, found)| found.into_iter().map(|finding| Located { file: Some(file.clone()), finding }));
        let in_tree = if only.is_empty() { workspace::tree_findings(tree) } else { Vec::new() };
        let in_tree =
            in_tree.into_iter().filter_map(|finding| Some(Located { file: None, finding: policy.adjust(finding)? }));

        let (mut active, mut suppressed) = (Vec::new(), Vec::new());
        let mut is_used = vec![false; policy.suppressions.len()];
        for located in in_tree.chain(in_files) {
            match policy.suppression_of(located.finding.rule, located.path()) {
                Some(index) => {
                    is_used[index] = true;
                    suppressed.push((located, &policy.suppressions[index]));
                }
                None => active.push(located),
            }
        }
        if only.is_empty() {
            active.extend(stale_suppressions(policy, &is_used));
        }
        active.sort_by(|a, b| (a.finding.severity, a.path()).cmp(&(b.finding.severity, b.path())));
        let score = Score::of(active.iter().map(|located| (located.finding.rule, located.finding.severity)));
        let mut files: Vec<&File> = selected.into_iter().map(|file| &**file).collect();
        files.sort_by_key(|file| Reverse(risk(file)));
        Self { tree, files, findings: active, suppressed, score }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|located| located.finding.severity == severity).count()
    }
}

/// The inventory's order: higher comes first.
pub fn risk(file: &File) -> impl Ord + use<> {
    let grants = &file.effective().grants;
    let Capabilities { shell, write, delegate, .. } = grants.capabilities.unwrap_or_default();
    (file.kind() == Kind::Agent, grants.approval, [shell, write, delegate].map(|can| can == Some(true)))
}

fn stale_suppressions(policy: &Policy, is_used: &[bool]) -> Vec<Located> {
    let mut stale = Vec::new();
    for (path, text) in &policy.sources {
        let file = Arc::new(unchecked((*path).to_owned(), text.clone(), false));
        for (suppression, _) in
            policy.suppressions.iter().zip(is_used).filter(|(s, is_used)| s.source.0 == *path && !**is_used)
        {
            // Only a comparison can use these.
            if !suppression.is_expired && crate::rules::change::RULES.iter().any(|rule| rule.id == suppression.rule) {
                continue;
            }
            let expired_on = suppression.expires.as_deref().filter(|_| suppression.is_expired);
            let finding = policy.adjust(stale_suppression::finding(suppression.source.1, suppression.rule, expired_on));
            stale.extend(finding.map(|finding| Located { file: Some(file.clone()), finding }));
        }
    }
    stale
}
