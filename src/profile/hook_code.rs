//! What the text of a hook's command and scripts shows about how it answers.

use super::Scene;
use super::scripts::Script;
use crate::finding::Fix;
use crate::text::{Edit, Span, prefix};

/// People expect the call in variables whose names start like this, and none is ever set.
const UNSET_VARIABLES: [&str; 3] = ["CLAUDE_TOOL_INPUT", "TOOL_INPUT", "CLAUDE_FILE_PATH"];
const REFUSALS: [&str; 7] = ["block", "denied", "forbid", "not allowed", "refus", "prohibit", "reject"];
/// How far before `exit 1` the words are looked for that announce a refusal.
const ANNOUNCEMENT_BYTES: usize = 300;

/// The command with the text of each script. `None` if one of them was not read.
pub fn with_scripts(command: &str, scripts: &[Script], scene: &Scene) -> Option<String> {
    let mut code = command.to_owned();
    for script in scripts {
        code.push('\n');
        code.push_str((scene.text_of)(&script.path)?);
    }
    Some(code)
}

/// Whether the code, without its spaces and in lower case, has one of these.
pub fn has_any(code: &str, pieces: &[&str]) -> bool {
    let code = code.replace(' ', "").to_ascii_lowercase();
    pieces.iter().any(|piece| code.contains(piece))
}

/// For the command that is written at `span`, if the status is given there.
pub fn exit_with_two(span: Span, text: &str) -> Option<Fix> {
    let source = span.of(text);
    if !source.contains("exit 1") {
        return None;
    }
    Some(Fix::guess("Exit with 2", Edit::replace(span, source.replace("exit 1", "exit 2"))))
}

/// One that an inline command reads without setting it, and with no other source for the call.
pub fn unset_variable(command: &str) -> Option<&str> {
    if ["$(cat", "stdin", ".tool_input", "read -r "].iter().any(|other_source| command.contains(other_source)) {
        return None;
    }
    let read = command.split('$').skip(1).map(variable_at_start);
    let mut expected = read.filter(|name| UNSET_VARIABLES.iter().any(|start| name.starts_with(start)));
    expected.find(|name| !command.contains(&format!("{name}=")))
}

fn variable_at_start(text: &str) -> &str {
    let text = text.strip_prefix('{').unwrap_or(text);
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or(text)
}

/// Whether status 1 follows words of refusal, and so is no report of the hook's own failure.
pub fn refuses_with_one(code: &str) -> bool {
    let code = code.to_ascii_lowercase().replace("never block", "");
    let is_whole_status =
        |&(at, exit): &(usize, &str)| !code[at + exit.len()..].starts_with(|c: char| c.is_ascii_digit());
    let exits = code.match_indices("exit 1").filter(is_whole_status).chain(code.match_indices("exit(1)"));
    exits.take(64).any(|(at, _)| {
        let before = &code[prefix(&code, at.saturating_sub(ANNOUNCEMENT_BYTES)).len()..at];
        if before.rsplit('\n').next().is_some_and(looks_for_a_program) {
            return false;
        }
        // After an answer that lets the call pass, only what follows that can announce a refusal.
        let passes = ["continue: true", "\"continue\": true", "\"continue\":true"];
        let before = passes.iter().fold(before, |text, answer| text.rsplit(answer).next().unwrap_or(text));
        let before = before.replace("non-block", "").replace("not block", "").replace("n't block", "");
        REFUSALS.iter().any(|word| before.contains(word))
    })
}

/// `command -v jq || exit 1` is the hook's own failure.
fn looks_for_a_program(line: &str) -> bool {
    line.trim_start().starts_with("command -v ") && line.trim_end().ends_with("||")
}

#[cfg(test)]
mod tests {
    use super::{refuses_with_one, unset_variable};

    #[test]
    fn a_longer_status_is_not_status_one() {
        assert!(refuses_with_one("echo Blocked; exit 1"));
        assert!(!refuses_with_one("echo 'Permission denied'; exit 126"));
    }

    #[test]
    fn an_unset_variable_is_named_whole() {
        assert_eq!(unset_variable("lint $HOME ${TOOL_INPUT_FILE_PATH%.ts}"), Some("TOOL_INPUT_FILE_PATH"));
        assert_eq!(unset_variable("TOOL_INPUT_PATH=a; lint $TOOL_INPUT_PATH"), None);
        assert_eq!(unset_variable("TOOL_INPUT_A=a; lint $TOOL_INPUT_A $CLAUDE_FILE_PATH"), Some("CLAUDE_FILE_PATH"));
    }

    #[test]
    fn a_missing_program_or_a_mere_warning_is_no_refusal() {
        assert!(!refuses_with_one("# Block edits\ncommand -v jq >/dev/null || exit 1"));
        assert!(!refuses_with_one("echo 'This never blocks'; exit 1"));
        assert!(refuses_with_one("echo '{\"continue\":true}'; exit 0\necho Blocked; exit 1"));
        assert!(!refuses_with_one("// Blocks writes\nanswer({ continue: true });\nprocess.exit(1);"));
        assert_eq!(unset_variable("read -r TOOL_INPUT; lint $TOOL_INPUT"), None);
    }
}
