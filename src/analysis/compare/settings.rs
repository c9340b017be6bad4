//! How the configuration changed. None of it applies until the change is merged.

use crate::analysis::policy::{Limit, PathPattern, Policy};
use crate::finding::Severity;
use std::collections::BTreeSet;

pub struct SettingChange {
    pub setting: &'static str,
    pub value: String,
    pub is_added: bool,
}

pub fn compare(base: &Policy, head: &Policy) -> Vec<SettingChange> {
    let (old, new) = (entries(base), entries(head));
    let change = |entry: &(&'static str, String)| SettingChange {
        setting: entry.0,
        value: entry.1.clone(),
        is_added: new.contains(entry),
    };
    let mut changes: Vec<SettingChange> = old.symmetric_difference(&new).map(change).collect();
    changes.sort_by_key(|change| (change.setting, change.is_added));
    changes
}

fn entries(policy: &Policy) -> BTreeSet<(&'static str, String)> {
    let Policy {
        exclude,
        profiles,
        severities,
        accepted,
        runtimes,
        suppressions,
        limits,
        fail_under,
        max_drop,
        fail_on,
        fail_on_new_errors,
        sources: _,
    } = policy;
    // The first match wins, so their order is part of the value.
    let profiles: Vec<_> =
        profiles.iter().map(|(glob, profile)| format!("{}: {}", glob.as_str(), profile.id)).collect();
    let severities = severities.iter().map(|(rule, level)| format!("{rule}: {}", level.map_or("off", Severity::name)));
    let suppressions = suppressions.iter().map(|suppression| {
        let paths: Vec<&str> = suppression.paths.iter().map(PathPattern::as_str).collect();
        let place = if paths.is_empty() { "everywhere".to_owned() } else { format!("in {}", paths.join(", ")) };
        let until = suppression.expires.as_ref().map_or(String::new(), |date| format!(" until {date}"));
        format!("{} {place}{until}: {}", suppression.rule, suppression.reason)
    });
    let reasons_to_fail = match fail_on.as_deref() {
        None => Vec::new(),
        // It switches the gate off, where no list at all means every reason.
        Some([]) => vec!["[]".to_owned()],
        Some(reasons) => reasons.iter().map(|reason| reason.name().to_owned()).collect(),
    };
    let settings: [(&str, Vec<String>); 12] = [
        ("exclude", exclude.iter().map(|pattern| pattern.as_str().to_owned()).collect()),
        ("profiles", if profiles.is_empty() { Vec::new() } else { vec![profiles.join(", ")] }),
        ("rules", severities.collect()),
        ("extra_keys", accepted.keys.clone()),
        ("extra_tools", accepted.tools.clone()),
        ("runtimes", runtimes.iter().map(ToString::to_string).collect()),
        ("suppressions", suppressions.collect()),
        ("policy", limits.iter().map(describe_limit).collect()),
        ("fail_under", fail_under.iter().map(u32::to_string).collect()),
        ("max_drop", max_drop.iter().map(u32::to_string).collect()),
        ("fail_on", reasons_to_fail),
        ("fail_on_new_errors", fail_on_new_errors.iter().map(bool::to_string).collect()),
    ];
    settings.into_iter().flat_map(|(setting, values)| values.into_iter().map(move |value| (setting, value))).collect()
}

fn describe_limit(limit: &Limit) -> String {
    let mut text = format!("{} at most {}", limit.call, limit.at_most.name());
    if !limit.agents.is_empty() {
        text += &format!(" for {}", limit.agents.join(", "));
    }
    if !limit.except.is_empty() {
        text += &format!(" except for {}", limit.except.join(", "));
    }
    text
}
