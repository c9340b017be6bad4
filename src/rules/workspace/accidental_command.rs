use super::prelude::*;
use crate::syntax::markdown::Document;

pub static RULE: Rule = Rule::frontmatter(
    "accidental-command",
    Severity::Warning,
    "A code span starts a command that runs when the skill loads.",
    "Claude Code runs what follows `!` and a backtick, or a fence and `!`, before the model sees a skill or command. \
     It does so inside a code span too, and the skill is not loaded if the command fails. Version 2.1.358 spares a \
     span in single backticks while that stays on one line. Reword the span so that no `!` stands next to a backtick.",
);

const INLINE: &str = "!`";
const FENCED: &str = "```!";

pub fn check(file: &File, _: &Tree) -> Vec<Finding> {
    if !file.profile().expands_text || file.effective().loads != Some(true) {
        return Vec::new();
    }
    let body = file.body_text();
    if !body.contains(INLINE) && !body.contains(FENCED) {
        return Vec::new();
    }
    let document = Document::parse(body);
    let (runtime, kind) = (file.profile().runtime.name, file.kind().noun());
    let mut findings = Vec::new();
    for (at, mark) in body.match_indices(INLINE).chain(body.match_indices(FENCED)) {
        let Some(command) = accidental_command(&document, at, mark) else { continue };
        let command = code(command.trim());
        let message = if is_spared_for_now(&document, at) {
            format!(
                "This `!` and backtick can start the command {command} when the {kind} loads. Older versions of \
                 {runtime} run it, and so does the current one once the span is wrapped over two lines"
            )
        } else {
            format!("{runtime} runs {command} as a command here, and does not load the {kind} if that fails")
        };
        findings.push(Finding::new(&RULE, Span::at(file.body_start + at, mark.len()), message).about(command));
    }
    findings
}

/// The command that the mark at `at` starts, if its author meant to show it and not to run it.
fn accidental_command<'a>(document: &Document<'a>, at: usize, mark: &str) -> Option<&'a str> {
    let (before, after) = (&document.text[..at], &document.text[at + mark.len()..]);
    let is_in_span = document.code_span_at(at).is_some();
    if mark == FENCED {
        return if is_in_span { Some(after.split_once("```")?.0) } else { None };
    }
    if !before.ends_with(char::is_whitespace) || document.block_at(at).is_code() {
        return None;
    }
    let (command, _) = after.split_once('`')?;
    // After a stray backtick the mark seems to open a span, but no command that is meant starts with a space.
    if !command.is_empty() && (is_in_span || command.starts_with(' ')) { Some(command) } else { None }
}

/// Whether the mark closes a span in single backticks that lies on one line.
fn is_spared_for_now(document: &Document, at: usize) -> bool {
    document.code_span_at(at).is_some_and(|span| span.end == at + 1 && !span.of(document.text).contains('\n'))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    fn skill(body: &str) -> Case {
        Case::new(".claude/skills/a/SKILL.md", &format!("---\ndescription: d\n---\n{body}\n"))
    }

    #[test]
    fn a_span_that_shows_the_syntax_runs_it() {
        skill("Write `` !`command` `` to run one.").finds(&RULE).warning("!`", "runs `command`");
        skill("Prefer `while !` over `until`.").finds(&RULE).warning("!`", "Older versions");
    }

    #[test]
    fn a_command_that_is_meant_is_silent() {
        for body in ["Branch: !`git branch` and !`pwd`", "```!\npwd\n```", "Call `save!` or `!` or `save`."] {
            skill(body).lacks(&RULE);
        }
    }
}
