//! AgentConfigScore's policy and ignore files, read as that tool reads them.

use super::Error;
use crate::analysis::config::{Names, Shape, check_scalar};
use crate::analysis::policy::{PathPattern, Policy, Suppression};
use crate::text::{Span, code};
use serde::Deserialize;

pub const POLICY_FILE: &str = ".agentconfigscore.json";
pub const IGNORE_FILE: &str = ".agentconfigscoreignore";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "$schema")]
    schema: Option<String>,
    version: Option<u32>,
    #[serde(default)]
    policy: Thresholds,
    #[serde(default)]
    suppressions: Vec<WrittenSuppression>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Thresholds {
    max_drop: Option<u32>,
    fail_on_new_errors: Option<bool>,
    fail_under: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenSuppression {
    rule: String,
    reason: String,
    paths: Option<Vec<String>>,
    expires: Option<String>,
}

pub fn add_policy(policy: &mut Policy, text: &str, today: &str) -> Result<(), String> {
    let written: Written =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| error.to_string())?;
    if written.version.is_some_and(|version| version != 1) || written.schema.is_some_and(|schema| schema.is_empty()) {
        return Err("`version` has to be 1, and `$schema` cannot be empty".into());
    }
    if written.policy.fail_under > Some(100) {
        return Err("`fail_under` has to be from 0 to 100".into());
    }
    policy.fail_under = policy.fail_under.or(written.policy.fail_under);
    policy.max_drop = policy.max_drop.or(written.policy.max_drop);
    policy.fail_on_new_errors = policy.fail_on_new_errors.or(written.policy.fail_on_new_errors);

    let mut seen = std::collections::BTreeSet::new();
    let mut places = text.match_indices("\"rule\"").map(|(at, key)| Span::at(at, key.len()));
    for mut written in written.suppressions {
        let paths = written.paths.as_deref().unwrap_or_default();
        let has_repeats = paths.iter().collect::<std::collections::BTreeSet<_>>().len() < paths.len();
        if written.expires.is_none() || has_repeats || !seen.insert((written.rule.clone(), written.paths.clone())) {
            return Err(format!(
                "the suppression of {} needs `expires`, distinct `paths`, and no twin",
                code(&written.rule)
            ));
        }
        // That tool keeps this id so that old suppressions stay valid.
        if written.rule == "read-error" {
            written.rule = crate::rules::input::unsafe_source::RULE.id.into();
        }
        policy.suppressions.push(suppression(written, places.next().unwrap_or_default(), today)?);
    }
    Ok(())
}

fn suppression(written: WrittenSuppression, span: Span, today: &str) -> Result<Suppression, String> {
    let WrittenSuppression { rule, reason, paths, expires } = written;
    check_scalar("`reason`", &Shape::Reason, &reason)?;
    if let Some(date) = &expires {
        check_scalar("`expires`", &Shape::Date, date)?;
    }
    if paths.as_ref().is_some_and(Vec::is_empty) {
        return Err("a suppression's `paths` cannot be empty; leave it out to cover every file".into());
    }
    Ok(Suppression {
        rule: Names::Rule.look_up(&rule)?,
        reason: reason.trim().to_owned(),
        is_expired: expires.as_deref().is_some_and(|date| date < today),
        expires,
        paths: paths.unwrap_or_default().iter().map(|path| wildcard(path)).collect::<Result<_, _>>()?,
        source: (POLICY_FILE, span),
    })
}

/// An expired entry makes that tool's whole file invalid.
pub fn refuse_expired(policy: &Policy) -> Result<(), Error> {
    let Some(expired) = policy.suppressions.iter().find(|entry| entry.is_expired && entry.source.0 == POLICY_FILE)
    else {
        return Ok(());
    };
    let message =
        format!("the suppression of `{}` expired on {}", expired.rule, expired.expires.as_deref().unwrap_or_default());
    Err(Error::Config { path: POLICY_FILE, line: None, message })
}

pub fn add_ignores(policy: &mut Policy, text: &str) -> Result<(), String> {
    let patterns = text
        .trim_start_matches('\u{feff}')
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    for pattern in patterns {
        policy.exclude.push(wildcard(pattern)?);
    }
    Ok(())
}

fn wildcard(pattern: &str) -> Result<PathPattern, String> {
    // One `*` already crosses folders, and an unclosed `[` is a plain character.
    let mut single = pattern.to_owned();
    while single.contains("**") {
        single = single.replace("**", "*");
    }
    let compiled = glob::Pattern::new(&single).or_else(|_| glob::Pattern::new(&single.replace('[', "[[]")));
    match compiled {
        Ok(compiled) if !pattern.is_empty() => Ok(PathPattern::Wildcard(compiled)),
        _ => Err(format!("{} is no usable pattern", code(pattern))),
    }
}
