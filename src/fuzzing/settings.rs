//! Permission rules and command lines, through the findings on them and each runtime's decisions.

use super::assert_in;
use crate::analysis::findings;
use crate::permission::Call;
use crate::syntax::json;
use crate::testing::Case;
use crate::text::apply_edits;

/// The first line is a rule, and the rest a call.
pub fn rule(input: &str) {
    let (rule, call) = input.split_once('\n').unwrap_or((input, input));
    exercise(&tree(rule), &Call::parse(call));
}

pub fn command_line(line: &str) {
    exercise(&tree("Bash(git *)"), &Call::Shell(line.to_owned()));
}

/// The text stands wherever a runtime expects a rule, a pattern or a matcher.
fn tree(rule: &str) -> Case {
    let rule = json::quote(rule);
    let hook = format!(r#"{{"matcher": {rule}, "hooks": [{{"type": "command", "command": {rule}, "if": {rule}}}]}}"#);
    let lists = format!(r#"{{"allow": [{rule}], "ask": [{rule}], "deny": [{rule}]}}"#);
    Case::new(".claude/settings.json", &format!(r#"{{"permissions": {lists}, "hooks": {{"PreToolUse": [{hook}]}}}}"#))
        .and(
            "opencode.json",
            &format!(r#"{{"permission": {{"bash": {{{rule}: "ask"}}, "read": {{{rule}: "deny"}}}}}}"#),
        )
        .and(".gemini/settings.json", &format!(r#"{{"tools": {{"allowed": [{rule}]}}}}"#))
        .and(".codex/rules/a.rules", &format!("prefix_rule(pattern = [{rule}])\n"))
}

fn exercise(case: &Case, call: &Call) {
    let (project, policy) = case.load();
    for file in project.tree.files() {
        for finding in findings(file, &project.tree, &policy) {
            finding.span.into_iter().for_each(|span| assert_in(&file.text, span));
            finding.fixes.iter().for_each(|fix| drop(apply_edits(&file.text, &fix.edits)));
        }
    }
    for session in project.tree.sessions() {
        session.roster().main().permissions.decide(call);
    }
}
