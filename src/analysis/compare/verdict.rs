//! Whether a comparison passes.

use crate::analysis::Located;
use crate::analysis::policy::{FailOn, PathPattern, Policy};
use crate::finding::Severity;
use crate::rules::change::{instruction_file_removed, permission_widened};
use crate::text::count;
use rustc_hash::FxHashSet;

/// What `fail_on_new_errors` switches: each of these is a new finding that is an error.
const NEW_ERRORS: [FailOn; 3] = [FailOn::Widening, FailOn::Error, FailOn::Removal];

/// What the pipeline decides, over the base's policy.
#[derive(Default)]
pub struct Gate {
    pub fail_on: Option<Vec<FailOn>>,
    pub max_drop: Option<u32>,
    pub fail_on_new_errors: Option<bool>,
    pub allow_widening: Vec<PathPattern>,
    pub allow_removal: Vec<PathPattern>,
}

impl Gate {
    pub fn allows_widening(&self, path: &str) -> bool {
        self.allow_widening.iter().any(|glob| glob.matches(path))
    }

    /// Whether an `--allow` flag accepts a finding.
    pub fn allows(&self, located: &Located) -> bool {
        let path = located.path().unwrap_or_default();
        match kind_of(located) {
            Some(FailOn::Widening) => self.allows_widening(path),
            Some(FailOn::Removal) => self.allow_removal.iter().any(|glob| glob.matches(path)),
            _ => false,
        }
    }

    /// Whether this new finding is a reason for the gate to fail.
    pub fn fails_on(&self, policy: &Policy, located: &Located) -> bool {
        located.finding.severity == Severity::Error && kind_of(located).is_none_or(|kind| self.enforces(policy, kind))
    }

    /// Why the gate fails, most serious first. Empty if it passes.
    pub fn failures(&self, policy: &Policy, new_findings: &[Located], drop: u32) -> Vec<String> {
        let mut violations = 0;
        let mut widened_files = FxHashSet::default();
        let mut errors = 0;
        for located in new_findings.iter().filter(|located| self.fails_on(policy, located)) {
            match kind_of(located) {
                None => violations += 1,
                Some(FailOn::Widening) => {
                    widened_files.insert(located.path());
                }
                Some(_) => errors += 1,
            }
        }

        let mut failures = Vec::new();
        if violations > 0 {
            failures.push(count(violations, "policy violation"));
        }
        if !widened_files.is_empty() {
            failures.push(format!("permissions widened in {}", count(widened_files.len(), "file")));
        }
        if errors > 0 {
            let noun = if failures.is_empty() { "new error" } else { "other new error" };
            failures.push(count(errors, noun));
        }
        let max_drop = self.max_drop.or(policy.max_drop).unwrap_or(0);
        if drop > max_drop && self.enforces(policy, FailOn::Score) {
            let allowance = if max_drop == 0 { String::new() } else { format!(", where {max_drop} is allowed") };
            failures.push(format!("the score fell by {drop}{allowance}"));
        }
        failures
    }

    /// Flags go before the configuration, and at each level a switch for new errors goes before the list.
    fn enforces(&self, policy: &Policy, kind: FailOn) -> bool {
        let is_new_error = NEW_ERRORS.contains(&kind);
        if is_new_error && let Some(switch) = self.fail_on_new_errors {
            return switch;
        }
        if let Some(list) = &self.fail_on {
            return list.contains(&kind);
        }
        if kind == FailOn::Score && self.max_drop.is_some() {
            return true;
        }
        // `true` only repeats the default, so it does not lengthen a list beside it.
        if is_new_error && policy.fail_on_new_errors == Some(false) {
            return false;
        }
        policy.fail_on.as_ref().is_none_or(|list| list.contains(&kind))
    }
}

/// `None` for a violation of the policy, which no flag or list can let through.
fn kind_of(located: &Located) -> Option<FailOn> {
    let rule = located.finding.rule.id;
    if rule == crate::rules::policy_violated::RULE.id {
        None
    } else if rule == permission_widened::RULE.id {
        Some(FailOn::Widening)
    } else if rule == instruction_file_removed::RULE.id {
        Some(FailOn::Removal)
    } else {
        Some(FailOn::Error)
    }
}
