use super::prelude::*;
use crate::profile::Value;
use crate::syntax::node::{Entry, duplicates};
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule::frontmatter(
    "duplicate-key",
    Severity::Error,
    "A key is written twice.",
    "Claude Code silently takes the last one. Most other runtimes drop the file, and OpenCode loads the agent \
     with no restrictions. Keep one.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let Some(fault) = cx.syntax_faults().find(|fault| matches!(fault.kind, SyntaxFaultKind::Duplicate)) else {
        return Vec::new();
    };
    let failure = fault.outcome.map(|outcome| cx.failure(outcome));
    let top_level: FxHashSet<Span> = cx.source.meant.entries.iter().map(|entry| entry.key_span).collect();
    let mut findings = Vec::new();
    for (earlier, later) in duplicates(&cx.source.meant.entries) {
        let (consequence, severity) = failure.clone().unwrap_or_else(|| last_one_wins(cx, earlier, later, &top_level));
        let message = format!("{} is written twice. {consequence}", code(&later.key));
        let finding = Finding::new(&RULE, later.key_span, message).severity(severity).about(&later.key);
        findings.push(finding.related(None, earlier.span(), "first written here").fixes(removals(cx, earlier, later)));
    }
    findings
}

fn last_one_wins(cx: &Context, earlier: &Entry, later: &Entry, top_level: &FxHashSet<Span>) -> (String, Severity) {
    let is_top_level = top_level.contains(&later.key_span);
    let severity = match cx.profile().key(&later.key) {
        _ if Value::of(&earlier.value) == Value::of(&later.value) => Severity::Info,
        Some(key) if key.permission.is_some() => Severity::Error,
        // The runtime reads neither.
        None if is_top_level && cx.profile().format.is_frontmatter() => Severity::Info,
        _ => Severity::Warning,
    };
    (format!("{} takes the last one, {}", cx.runtime(), code(&Value::of(&later.value).to_string())), severity)
}

fn removals(cx: &Context, earlier: &Entry, later: &Entry) -> Vec<Fix> {
    let title = |which: &str| format!("Remove the {which} {}", code(&later.key));
    let (first, second) = (amend::remove_entry(cx.text(), earlier), amend::remove_entry(cx.text(), later));
    if Value::of(&earlier.value) == Value::of(&later.value) {
        return Vec::from_iter(second.map(|edit| Fix::certain(title("second"), edit)));
    }
    let first = first.map(|edit| Fix::option(title("first"), edit));
    first.into_iter().chain(second.map(|edit| Fix::option(title("second"), edit))).collect()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{CLAUDE, OPENCODE};

    #[test]
    fn each_runtime_has_its_outcome() {
        CLAUDE.with("tools: Read\ntools: Bash").finds(&RULE).error("tools", "last one, `Bash`").has_no_automatic_fix();
        OPENCODE
            .with("mode: all\nmode: all")
            .finds(&RULE)
            .error("mode", "every field lost")
            .fixed_safely("d\nmode: all\n---");
    }

    #[test]
    fn the_same_key_in_two_maps_is_silent() {
        OPENCODE.with("tools:\n  bash: true\npermission:\n  bash: ask").lacks(&RULE);
    }
}
