//! What the configuration decides, as plain data.

use crate::effective::Accepted;
use crate::finding::{Finding, Rule, Severity};
use crate::profile::{Profile, configured_glob_matches};
pub use crate::rules::policy_violated::Limit;
use crate::text::Span;
use crate::text::path::ancestors;
use std::sync::Arc;

pub const CONFIG_FILE: &str = ".agentmd.yaml";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Policy {
    pub exclude: Vec<PathPattern>,
    /// The first match wins.
    pub profiles: Vec<(PathPattern, &'static Profile)>,
    /// `None` switches a rule off.
    pub severities: Vec<(&'static str, Option<Severity>)>,
    pub accepted: Arc<Accepted>,
    pub runtimes: Vec<&'static str>,
    pub suppressions: Vec<Suppression>,
    /// The entries of `policy`.
    pub limits: Vec<Limit>,
    pub fail_under: Option<u32>,
    pub max_drop: Option<u32>,
    pub fail_on: Option<Vec<FailOn>>,
    pub fail_on_new_errors: Option<bool>,
    /// The path and text of each configuration file.
    pub sources: Vec<(&'static str, String)>,
}

/// A kind of regression that can fail the gate.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum FailOn {
    /// Permissions became wider
    Widening,
    /// Any other new error
    Error,
    /// An instruction file was deleted or excluded
    Removal,
    /// The score fell by more than is allowed
    Score,
}

impl FailOn {
    pub fn name(self) -> &'static str {
        match self {
            Self::Widening => "widening",
            Self::Error => "error",
            Self::Removal => "removal",
            Self::Score => "score",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum PathPattern {
    /// `*` stays within a folder, `**` crosses folders, and a folder covers its files.
    Glob(String),
    /// AgentConfigScore's: `*` crosses folders, and a bare folder covers nothing.
    Wildcard(glob::Pattern),
}

impl PathPattern {
    pub fn matches(&self, path: &str) -> bool {
        match self {
            Self::Glob(glob) => {
                let mut itself_and_above = std::iter::once(path).chain(ancestors(path));
                itself_and_above.any(|path| !path.is_empty() && configured_glob_matches(glob, path))
            }
            Self::Wildcard(pattern) => pattern.matches(path) || pattern.matches(&format!("{path}/")),
        }
    }

    /// Whether it matches everything below a folder.
    pub fn covers_folder(&self, folder: &str) -> bool {
        match self {
            Self::Glob(glob) => {
                self.matches(folder)
                    || glob.strip_suffix("/**").is_some_and(|above| configured_glob_matches(above, folder))
            }
            Self::Wildcard(pattern) => pattern.as_str().ends_with("/*") && self.matches(folder),
        }
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::Glob(glob) => glob,
            Self::Wildcard(pattern) => pattern.as_str(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Suppression {
    pub rule: &'static str,
    pub reason: String,
    /// `YYYY-MM-DD`. It holds through that day in UTC.
    pub expires: Option<String>,
    pub is_expired: bool,
    /// Empty for the whole tree, findings without a path included.
    pub paths: Vec<PathPattern>,
    /// The configuration file, and the place in it.
    pub source: (&'static str, Span),
}

impl Policy {
    /// Whether a file that was analysed under `other` would come out the same under this one.
    pub fn reads_files_like(&self, other: &Self) -> bool {
        self.exclude == other.exclude
            && self.profiles == other.profiles
            && self.accepted == other.accepted
            && self.runtimes == other.runtimes
    }

    pub fn excludes(&self, path: &str) -> bool {
        self.exclude.iter().any(|pattern| pattern.matches(path))
    }

    pub fn profile_for(&self, path: &str) -> Option<&'static Profile> {
        self.profiles.iter().find(|(pattern, _)| pattern.matches(path)).map(|(_, profile)| *profile)
    }

    /// The finding at its configured severity. `None` if its rule is off.
    pub fn adjust(&self, finding: Finding) -> Option<Finding> {
        match self.severities.iter().find(|(rule, _)| *rule == finding.rule.id) {
            Some((_, severity)) => Some(finding.severity((*severity)?)),
            None => Some(finding),
        }
    }

    /// The index of the first suppression that covers a finding.
    pub fn suppression_of(&self, rule: &Rule, path: Option<&str>) -> Option<usize> {
        self.suppressions.iter().position(|suppression| {
            let covers_path = suppression.paths.is_empty()
                || path.is_some_and(|path| suppression.paths.iter().any(|p| p.matches(path)));
            suppression.rule == rule.id && !suppression.is_expired && covers_path
        })
    }
}

#[cfg(test)]
mod tests {
    use super::PathPattern;

    #[test]
    fn an_exclamation_mark_negates_nothing() {
        let pattern = PathPattern::Glob("./!old".to_owned());
        assert!(pattern.matches("!old/AGENTS.md") && !pattern.matches("AGENTS.md"));
    }

    #[test]
    fn a_pattern_may_have_any_number_of_choices() {
        let pattern = PathPattern::Glob("{a,b,c,d,e,f,g,h,i,j,k}".repeat(4));
        assert!(pattern.matches("face/AGENTS.md") && !pattern.matches("fact/AGENTS.md"));
    }
}
