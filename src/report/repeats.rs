//! Groups the findings that one cause leaves in many files, as a generator or a copied file does.

use crate::analysis::Located;
use rustc_hash::FxHashMap;

/// In fewer files than this, each finding is shown.
const MANY_FILES: usize = 4;

pub struct Repeated<'a> {
    pub first: &'a Located,
    /// The same finding in other places. Empty if it is rare.
    pub others: Vec<&'a Located>,
}

/// Keeps the order, which has to list each file's findings together.
pub fn grouped<'a>(findings: &[&'a Located]) -> Vec<Repeated<'a>> {
    let cause = |located: &'a Located| (located.finding.rule.id, located.finding.message.as_str());
    let mut by_cause: FxHashMap<_, Vec<&Located>> = FxHashMap::default();
    for &located in findings {
        by_cause.entry(cause(located)).or_default().push(located);
    }
    by_cause.retain(|_, all| all.chunk_by(|a, b| a.path() == b.path()).count() >= MANY_FILES);
    let mut groups = Vec::new();
    for &first in findings {
        match by_cause.get(&cause(first)) {
            None => groups.push(Repeated { first, others: Vec::new() }),
            Some(all) if std::ptr::eq(all[0], first) => groups.push(Repeated { first, others: all[1..].to_vec() }),
            Some(_) => {}
        }
    }
    groups
}
