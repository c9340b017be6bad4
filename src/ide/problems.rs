//! The findings of `check`, sorted into the files where an editor shows them.

use super::View;
use crate::analysis::{Located, findings};
use crate::finding::{Finding, Severity};
use crate::model::{File, Tree};
use crate::text::Span;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The subject of a finding that is about the whole tree, and is only shown in one of its files.
const WHOLE_TREE: &str = "the whole tree";

/// A file with findings that point into its text.
pub struct Sheet {
    pub file: Arc<File>,
    pub findings: Vec<Finding>,
}

/// By path.
pub struct Problems(BTreeMap<String, Sheet>);

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Counts {
    pub errors: usize,
    pub warnings: usize,
}

/// What one file's own analysis finds, without what is suppressed.
pub fn of_file(View { file, tree, policy }: View) -> Vec<Finding> {
    let mut found = findings(file, tree, policy);
    // A suppression may name any path to the text.
    let paths = || tree.aliases(file.source()).map(|alias| alias.path.as_str()).chain([file.source()]);
    found.retain(|finding| paths().all(|path| policy.suppression_of(finding.rule, Some(path)).is_none()));
    found
}

pub fn is_about_whole_tree(finding: &Finding) -> bool {
    finding.subject == WHOLE_TREE
}

impl Problems {
    pub fn of(tree: &Tree, reported: Vec<Located>) -> Self {
        let mut problems = Self(BTreeMap::new());
        for Located { file, finding } in reported {
            match file {
                Some(file) => problems.add(&file, finding),
                None => problems.add_at_first_place(tree, finding),
            }
        }
        for sheet in problems.0.values_mut() {
            sort(&mut sheet.findings);
        }
        problems
    }

    /// One that names no place, such as a missing `AGENTS.md`, cannot be shown.
    fn add_at_first_place(&mut self, tree: &Tree, mut finding: Finding) {
        let Some(file) = finding.related.first().and_then(|first| tree.aliases(first.path.as_ref()?).next()) else {
            return;
        };
        finding.span = Some(finding.related.remove(0).span);
        self.add(file, finding.about(WHOLE_TREE));
    }

    pub fn add(&mut self, file: &Arc<File>, finding: Finding) {
        let empty = || Sheet { file: file.clone(), findings: Vec::new() };
        self.0.entry(file.path.clone()).or_insert_with(empty).findings.push(finding);
    }

    pub fn replace(&mut self, sheet: Sheet) {
        self.0.insert(sheet.file.path.clone(), sheet);
    }

    pub fn take(&mut self, path: &str) -> Option<Sheet> {
        self.0.remove(path)
    }

    pub fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        self.0.retain(|path, _| keeps(path));
    }

    pub fn sheets(&self) -> impl Iterator<Item = &Sheet> {
        self.0.values()
    }

    pub fn counts(&self, path: &str) -> Counts {
        self.0.get(path).map(|sheet| Counts::of(&sheet.findings)).unwrap_or_default()
    }
}

/// Into the order of the text.
pub fn sort(findings: &mut [Finding]) {
    findings.sort_by_key(|finding| (finding.span.map(|span| span.start), finding.severity));
}

impl Counts {
    pub fn of(findings: &[Finding]) -> Self {
        let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        Self { errors: count(Severity::Error), warnings: count(Severity::Warning) }
    }
}

impl Sheet {
    pub fn without(mut self, known: &[Finding]) -> Self {
        let known: rustc_hash::FxHashSet<_> = known.iter().map(|finding| (finding.rule.id, finding.span)).collect();
        self.findings.retain(|finding| !known.contains(&(finding.rule.id, finding.span)));
        self
    }

    /// The findings at their places in a later version of the text. One that an edit has touched is left out, and so
    /// is every fix, which was made for the earlier text.
    pub fn findings_in(&self, text: &str) -> Vec<Finding> {
        if self.findings.is_empty() || self.file.text == text {
            return self.findings.clone();
        }
        let (changed, new_end) = difference(&self.file.text, text);
        let follow = |span: Span| {
            if span.end <= changed.start {
                Some(span)
            } else if span.start >= changed.end {
                Some(Span::at(span.start - changed.end + new_end, span.len()))
            } else {
                None
            }
        };
        let mut moved = Vec::new();
        for finding in &self.findings {
            let span = finding.span.and_then(follow);
            if span.is_some() == finding.span.is_some() {
                let mut finding = Finding { span, fixes: Vec::new(), ..finding.clone() };
                finding.related.retain(|related| related.path.is_some());
                moved.push(finding);
            }
        }
        moved
    }
}

/// The bytes of `old` that have changed, and where their replacement ends in `new`.
pub fn difference(old: &str, new: &str) -> (Span, usize) {
    let start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let rest = old.as_bytes()[start..].iter().rev().zip(new.as_bytes()[start..].iter().rev());
    let same_end = rest.take_while(|(a, b)| a == b).count();
    (Span::new(start, old.len() - same_end), new.len() - same_end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::unchecked;
    use crate::rules::input::stale_suppression;

    #[test]
    fn findings_follow_an_edit_unless_it_touches_them() {
        let at = |start| stale_suppression::finding(Span::at(start, 3), "sudo", None);
        let file = Arc::new(unchecked("a".into(), "one two six".into()));
        let sheet = Sheet { file, findings: vec![at(0), at(4), at(8)] };
        let text = "one téwo six";
        let marked: Vec<&str> = sheet.findings_in(text).iter().map(|finding| finding.span.unwrap().of(text)).collect();
        assert_eq!(marked, ["one", "six"]);
    }
}
