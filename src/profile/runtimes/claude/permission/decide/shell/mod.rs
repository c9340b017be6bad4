//! Bash.

mod allow;
mod operands;
mod read_only;
mod variables;
mod wrappers;

use super::super::rule::Scope;
use super::super::rule_set::Placed;
use super::role::Role;
use crate::permission::Answer;
use crate::permission::Decision::{self, Allow, Ask, Deny};
use crate::syntax::command_line::{self, CommandLine, Construct, SimpleCommand, Word};
use operands::{Access, Operand, Paths};
use wrappers::{SAFE_WRAPPERS, inner_script, spellings_to_restrict, without};

/// What a line with one of these runs is not known before it runs.
const OPAQUE: &[Construct] = &[
    Construct::Background,
    Construct::Subshell,
    Construct::Group,
    Construct::Function,
    Construct::Case,
    Construct::Braces,
    Construct::Substitution,
    Construct::Arithmetic,
    Construct::Variable,
];

pub fn decide(role: &Role, text: &str) -> Answer {
    let text = text.trim();
    let Some(line) = command_line::parse(text) else { return decide_unparsed(role, text) };
    let spellings = spellings_to_restrict(&line);
    let paths = operands::paths(&line);

    if let Some(rule) = restriction(role, Deny, &spellings).or_else(|| exact_restriction(role, Deny, text)) {
        return rule.answer();
    }
    if let Some(rule) = paths.operands.iter().find_map(|operand| path_rule(role, Deny, operand)) {
        return Deny.at(&rule.place, "a deny rule matches a path in the command");
    }
    let on_text = || restriction(role, Ask, &spellings).or_else(|| exact_restriction(role, Ask, text));
    if let Some(rule) = role.whole_rule(Ask, "Bash").or_else(on_text) {
        return rule.answer();
    }
    if let Some(rule) = line.commands.iter().find_map(|command| denied_in_script(role, command)) {
        return Ask.at(&rule.place, "the script of the inner shell holds a denied command");
    }
    if paths.removes_everything {
        let why = "it removes the project or the home folder, which only a person may approve";
        return if role.is_judged() { role.by_mode(Deny, why) } else { Ask.by_default(why) };
    }
    if let Some(answer) = role.bypassed() {
        return answer;
    }
    if paths.operands.iter().any(|operand| operand.access.writes() && operand.location.is_protected()) {
        return role.asked_or_judged("it writes to a protected path");
    }
    if let Some(answer) = allow::whole_line(role, text) {
        return answer;
    }
    if let Some(why) = doubt(role, &line, &paths) {
        return role.asked_or_judged(why);
    }
    match each_command_allowed(role, &line, text) {
        Some(answer) => with_path_rule(role, &paths, answer),
        None if role.setup.has_sandbox => role.asked_or_judged("no rule allows this command, unless the sandbox works"),
        None => role.asked_or_judged("no rule allows this command"),
    }
}

fn each_command_allowed(role: &Role, line: &CommandLine, text: &str) -> Option<Answer> {
    let has_comment = text.matches('#').count() > line.spaced.matches('#').count();
    if has_comment && line.commands.is_empty() {
        return Some(Allow.by_default("it is only a comment"));
    }
    let counts_read_only = allow::counts_read_only(line) && !has_comment;
    let mut answers = Vec::new();
    for command in &line.commands {
        let mut answer = allow::by_rule(role, command);
        if answer.is_none() && counts_read_only {
            answer = allow::as_read_only(command);
        }
        answers.push(answer.or_else(|| allow::by_mode(role, command))?);
    }
    // A rule explains more than a default does.
    answers.into_iter().min_by_key(|answer| answer.because.place.is_none())
}

/// Only the steps that need no parts.
fn decide_unparsed(role: &Role, text: &str) -> Answer {
    let spellings = [text.to_owned()];
    if let Some(rule) = restriction(role, Deny, &spellings).or_else(|| restriction(role, Ask, &spellings)) {
        return rule.answer();
    }
    let answer = role.asked_or_bypassed("Bash").or_else(|| allow::whole_line(role, text));
    answer.unwrap_or_else(|| role.asked_or_judged("the line is not valid shell, or too complex to follow"))
}

fn restriction<'a>(role: &'a Role, decision: Decision, spellings: &[String]) -> Option<&'a Placed> {
    spellings.iter().find_map(|text| role.lists(decision).find_map(|list| list.on_command(text).next()))
}

/// Only a rule without `*` sees the line's redirections.
fn exact_restriction<'a>(role: &'a Role, decision: Decision, text: &str) -> Option<&'a Placed> {
    let mut matching = role.lists(decision).flat_map(|list| list.on_command(text));
    matching.find(|placed| matches!(&placed.rule.scope, Scope::Command(pattern) if pattern.is_exact()))
}

fn path_rule<'a>(role: &'a Role, decision: Decision, operand: &Operand) -> Option<&'a Placed> {
    let tool = if operand.access.writes() { "Edit" } else { "Read" };
    role.path_rule(decision, tool, &operand.location)
}

fn denied_in_script<'a>(role: &'a Role, command: &SimpleCommand) -> Option<&'a Placed> {
    let script = command_line::parse(inner_script(command)?)?;
    restriction(role, Deny, &spellings_to_restrict(&script))
}

/// Why the line needs approval even if each of its commands is allowed.
fn doubt(role: &Role, line: &CommandLine, paths: &Paths) -> Option<&'static str> {
    let any_operand = |is_doubtful: &dyn Fn(&Operand) -> bool| paths.operands.iter().any(is_doubtful);
    if line.uses.has_any(OPAQUE) {
        return Some("the line has a variable, a substitution, a group or a background job");
    }
    if line.uses.has(Construct::EarlyRedirection) {
        return Some("a redirection stands elsewhere than at the end of a command");
    }
    if line.commands.iter().flat_map(|command| &command.words).any(has_odd_quoting) {
        return Some("a word has an escaped space or a bare `$`");
    }
    if line.uses.has(Construct::Pipe) && line.commands.iter().any(|command| command.written.starts_with("time ")) {
        return Some("it times a pipeline");
    }
    if any_operand(&|operand| operands::starts_at_home(operand.word)) {
        return Some("a path starts with `~` or `$HOME`");
    }
    if any_operand(&|operand| operand.access.writes() && operand.word.uses.has(Construct::Glob)) {
        return Some("it writes to a glob");
    }
    if paths.acts_elsewhere {
        return Some("it changes the folder first");
    }
    if any_operand(&|operand| needs_path_rule(role, operand) && path_rule(role, Allow, operand).is_none()) {
        return Some("no rule allows a path that it reads or writes");
    }
    if line.commands.iter().any(has_unchecked_options) {
        return Some("its options may reach other files");
    }
    None
}

fn has_odd_quoting(word: &Word) -> bool {
    let unquoted_start = word.written.split(['"', '\'']).next().unwrap_or_default();
    unquoted_start.contains("\\ ") || (unquoted_start.ends_with('$') && !unquoted_start.ends_with("\\$"))
}

fn needs_path_rule(role: &Role, operand: &Operand) -> bool {
    !role.setup.is_inside(&operand.location) || (operand.access == Access::Redirect && !role.mode.mode.accepts_edits())
}

fn has_unchecked_options(command: &SimpleCommand) -> bool {
    let Some((program, arguments)) = without(SAFE_WRAPPERS, &command.words).split_first() else { return false };
    match program.text.as_str() {
        "find" => read_only::find_acts(arguments),
        "awk" => arguments.iter().any(|word| word.text.contains("system(")),
        "cp" | "mv" => arguments.iter().any(|word| word.text.starts_with('-')),
        _ => false,
    }
}

/// Where only defaults allowed the commands, the rule or mode that let their paths through is the cause.
fn with_path_rule(role: &Role, paths: &Paths, answer: Answer) -> Answer {
    if answer.because.place.is_some() {
        return answer;
    }
    let mut in_need = paths.operands.iter().filter(|operand| needs_path_rule(role, operand));
    if let Some(rule) = in_need.find_map(|operand| path_rule(role, Allow, operand)) {
        return Allow.at(&rule.place, "an allow rule matches a path in the command");
    }
    if paths.operands.iter().any(|operand| operand.access == Access::Redirect) {
        return role.by_mode(Allow, "the mode accepts changes to files");
    }
    answer
}
