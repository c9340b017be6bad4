//! The result for a whole tree: inventory, findings, suppressions and score.

use super::inventory::Inventory;
use super::policy::{CONFIG_FILE, Policy, Suppression};
use super::score::Score;
use super::{findings, parallel, unchecked};
use crate::finding::{Finding, Severity};
use crate::model::{File, Tree};
use crate::rules::input::{stale_suppression, unchecked_source};
use crate::rules::{policy_violated, workspace};
use crate::text::path::is_within;
use rustc_hash::FxHashSet;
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
    pub inventory: Inventory<'a>,
    /// By severity, path and place.
    pub findings: Vec<Located>,
    pub suppressed: Vec<(Located, &'a Suppression)>,
    pub score: Score,
}

impl<'a> Report<'a> {
    /// Covers the files at or below the paths of `only`, or the whole tree if there are none.
    pub fn new(tree: &'a Tree, policy: &'a Policy, only: &[String]) -> Self {
        let is_selected = |file: &&Arc<File>| is_within(&file.path, only) || is_within(file.source(), only);
        let selected: Vec<&Arc<File>> = tree.files().filter(is_selected).collect();
        let mut sources = FxHashSet::default();
        let texts: Vec<_> = selected.iter().copied().filter(|file| sources.insert(file.source())).collect();
        let in_files = parallel::map(&texts, |file| located_findings(file, tree, policy)).into_iter().flatten();
        let in_files = in_files.chain(unchecked_sources(tree, policy, only));
        let in_tree = if only.is_empty() { workspace::tree_findings(tree) } else { Vec::new() };
        let in_tree =
            in_tree.into_iter().filter_map(|finding| Some(Located { file: None, finding: policy.adjust(finding)? }));

        let (mut active, mut suppressed) = (Vec::new(), Vec::new());
        let mut is_used = vec![false; policy.suppressions.len()];
        for located in in_tree.chain(in_files).chain(violations(tree, policy, only)) {
            match suppression_of(&located, tree, policy) {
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
        let inventory = Inventory::new(tree, &files);
        files.sort_by_cached_key(|file| Reverse(inventory.summary(file).exposure()));
        Self { tree, files, inventory, findings: active, suppressed, score }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|located| located.finding.severity == severity).count()
    }
}

/// The findings of a text, where it is stored. If that place is excluded, at the link.
fn located_findings(file: &Arc<File>, tree: &Tree, policy: &Policy) -> Vec<Located> {
    let found = findings(file, tree, policy);
    if found.is_empty() {
        return Vec::new();
    }
    let stored = match tree.get(file.source()) {
        Some(stored) => stored.clone(),
        None if policy.excludes(file.source()) => file.clone(),
        None => Arc::new(file.as_stored()),
    };
    found.into_iter().map(|finding| Located { file: Some(stored.clone()), finding }).collect()
}

/// A suppression may name any path to a text.
fn suppression_of(located: &Located, tree: &Tree, policy: &Policy) -> Option<usize> {
    let rule = located.finding.rule;
    policy.suppression_of(rule, located.path()).or_else(|| {
        let mut links = tree.aliases(located.path()?);
        links.find_map(|link| policy.suppression_of(rule, Some(&link.path)))
    })
}

fn unchecked_sources(tree: &Tree, policy: &Policy, only: &[String]) -> Vec<Located> {
    let mut found = Vec::new();
    for source in tree.unchecked.iter().filter(|source| is_within(&source.path, only)) {
        let Some(finding) = policy.adjust(unchecked_source::finding(source)) else { continue };
        found.push(Located { file: Some(Arc::new(unchecked(source.path.clone(), String::new()))), finding });
    }
    found
}

/// The violations of the policy in the files at or below the paths of `only`.
fn violations(tree: &Tree, policy: &Policy, only: &[String]) -> Vec<Located> {
    let found = policy_violated::check(&policy.limits, tree);
    if found.is_empty() {
        return Vec::new();
    }
    let source = policy.sources.iter().find(|(path, _)| *path == CONFIG_FILE);
    let config = source.map(|(path, text)| Arc::new(unchecked((*path).to_owned(), text.clone())));
    let located = found.into_iter().filter_map(|violation| {
        let file = violation.path.map_or(config.as_ref(), |path| tree.get(&path))?;
        Some(Located { file: Some(file.clone()), finding: policy.adjust(violation.finding)? })
    });
    located.filter(|located| is_within(located.path().unwrap_or_default(), only)).collect()
}

fn stale_suppressions(policy: &Policy, is_used: &[bool]) -> Vec<Located> {
    let mut stale = Vec::new();
    for (path, text) in &policy.sources {
        let file = Arc::new(unchecked((*path).to_owned(), text.clone()));
        for (suppression, _) in
            policy.suppressions.iter().zip(is_used).filter(|(s, is_used)| s.source.0 == *path && !**is_used)
        {
            // Only a comparison can use these.
            if !suppression.is_expired && crate::rules::change::RULES.iter().any(|rule| rule.id == suppression.rule) {
                continue;
            }
            let expired_on = if suppression.is_expired { suppression.expires.as_deref() } else { None };
            let finding = policy.adjust(stale_suppression::finding(suppression.source.1, suppression.rule, expired_on));
            stale.extend(finding.map(|finding| Located { file: Some(file.clone()), finding }));
        }
    }
    stale
}
