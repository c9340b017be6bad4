//! The score: 100, less what findings cost.

use crate::finding::{Category, Rule, Severity};
use serde::Serialize;
use std::collections::BTreeMap;

/// An active error keeps the grade below A.
const BEST_WITH_AN_ERROR: u32 = 89;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Score {
    pub points: u32,
    pub grade: char,
    /// One for each category that costs something.
    pub deductions: Vec<Deduction>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Deduction {
    pub category: Category,
    pub findings: usize,
    /// The sum of the penalties, before the cap.
    pub nominal: u32,
    pub cap: u32,
    pub applied: u32,
}

impl Score {
    /// Scores the active findings of a tree.
    pub fn of(findings: impl Iterator<Item = (&'static Rule, Severity)>) -> Score {
        let mut best = 100;
        let mut costs: BTreeMap<Category, (usize, u32)> = BTreeMap::new();
        for (rule, severity) in findings {
            if severity == Severity::Error {
                best = BEST_WITH_AN_ERROR;
            }
            if cost(rule, severity) > 0 {
                let (findings, nominal) = costs.entry(rule.category).or_default();
                *findings += 1;
                *nominal = nominal.saturating_add(rule.penalty);
            }
        }
        let deductions: Vec<Deduction> = costs
            .into_iter()
            .map(|(category, (findings, nominal))| {
                let cap = cap(category);
                Deduction { category, findings, nominal, cap, applied: nominal.min(cap) }
            })
            .collect();
        let points = 100u32.saturating_sub(deductions.iter().map(|deduction| deduction.applied).sum()).min(best);
        Score { points, grade: grade(points), deductions }
    }
}

/// What one finding costs before its category's cap.
pub fn cost(rule: &Rule, severity: Severity) -> u32 {
    match severity {
        Severity::Info => 0,
        Severity::Warning if rule.category == Category::Frontmatter => 0,
        Severity::Warning | Severity::Error => rule.penalty,
    }
}

fn cap(category: Category) -> u32 {
    match category {
        Category::Secret | Category::Danger | Category::Frontmatter => 35,
        Category::Quality | Category::Coverage => 30,
        Category::Dead | Category::Size => 18,
        Category::Other => 15,
    }
}

fn grade(points: u32) -> char {
    match points {
        90.. => 'A',
        80.. => 'B',
        70.. => 'C',
        60.. => 'D',
        _ => 'F',
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Category::*;
    use Severity::*;

    fn score(findings: &[(Category, u32, Severity)]) -> Score {
        Score::of(findings.iter().map(|&(category, penalty, severity)| {
            let rule = Rule { id: "test", severity: Error, category, penalty, summary: "", description: "" };
            (&*Box::leak(Box::new(rule)), severity)
        }))
    }

    fn result(findings: &[(Category, u32, Severity)]) -> (u32, char) {
        let score = score(findings);
        (score.points, score.grade)
    }

    #[test]
    fn penalties_add_up_within_their_caps() {
        assert_eq!(result(&[]), (100, 'A'));
        assert_eq!(result(&[(Danger, 6, Warning)]), (94, 'A'));
        assert_eq!(result(&[(Dead, 4, Warning); 5]), (82, 'B'));
        assert_eq!(result(&[(Coverage, 30, Error)]), (70, 'C'));
        assert_eq!(result(&[(Danger, 18, Error), (Danger, 18, Error), (Secret, 30, Error)]), (35, 'F'));
        assert_eq!(result(&[(Danger, 99, Error), (Secret, 99, Error), (Frontmatter, 99, Error)]), (0, 'F'));
    }

    #[test]
    fn an_error_keeps_the_grade_below_a() {
        assert_eq!(result(&[(Danger, 10, Error)]), (89, 'B'));
        assert_eq!(result(&[(Quality, 0, Error)]), (89, 'B'));
    }

    #[test]
    fn a_note_costs_nothing() {
        assert_eq!(result(&[(Quality, 3, Info), (Danger, 18, Info), (Secret, 30, Info)]), (100, 'A'));
    }

    #[test]
    fn only_errors_cost_in_frontmatter() {
        assert_eq!(result(&[(Frontmatter, 10, Warning), (Frontmatter, 10, Info)]), (100, 'A'));
        let expected = Deduction { category: Frontmatter, findings: 4, nominal: 40, cap: 35, applied: 35 };
        assert_eq!(score(&[(Frontmatter, 10, Error); 4]).deductions, [expected]);
    }
}
