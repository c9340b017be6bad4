//! Whether one command of a line runs unasked.

use super::super::role::Role;
use super::read_only::{is_read_only, is_simple_sed};
use super::wrappers::{READ_ONLY_WRAPPERS, SAFE_WRAPPERS, is_safe, spelt, without};
use crate::permission::Answer;
use crate::permission::Decision::Allow;
use crate::profile::runtimes::claude::permission::rule::{CommandPattern, Scope};
use crate::profile::runtimes::claude::permission::rule_set::Placed;
use crate::syntax::command_line::{CommandLine, Construct, Flow, SimpleCommand};

const FILE_COMMANDS: &[&str] = &["mkdir", "touch", "rm", "rmdir", "cp"];
/// Setting one of these changes what later commands run.
const SHELL_VARIABLES: &[&str] = &["PATH", "HOME", "IFS", "LD_PRELOAD"];
/// On a line with one of these, no command counts as read-only.
const SPOIL_READ_ONLY: &[Construct] = &[
    Construct::Loop,
    Construct::Condition,
    Construct::ErrorPipe,
    Construct::HereDocument,
    Construct::HomeVariable,
    Construct::Tilde,
    Construct::Assignment,
    Construct::Negation,
];
/// Where a model judges, a rule that allows any arguments to one of these is dropped.
const RUN_ANY_CODE: &str = "python,python2,python3,node,deno,tsx,ruby,perl,php,lua,bash,sh,zsh,fish,eval,exec,env,\
    xargs,sudo,ssh,npx,bunx,npm run,yarn run,pnpm run,bun run";

/// A rule on all of Bash, or one that spells out the line.
pub fn whole_line(role: &Role, text: &str) -> Option<Answer> {
    let on_tool = if role.is_judged() { None } else { role.whole_rule(Allow, "Bash") };
    on_tool.or_else(|| rule_for(role, text, CommandPattern::is_exact)).map(Placed::answer)
}

/// Whether the line is simple enough for read-only commands to run unasked.
pub fn counts_read_only(line: &CommandLine) -> bool {
    let spoils = |command: &SimpleCommand| {
        let has_here_string = command.redirections.iter().any(|one| one.direction == Flow::Text);
        let redirects_both = command.written[command.unredirected.len()..].contains("&>");
        has_here_string || redirects_both || command.words.first().is_some_and(|word| word.text == "time")
    };
    !line.uses.has_any(SPOIL_READ_ONLY) && !line.commands.iter().any(spoils)
}

pub fn by_rule(role: &Role, command: &SimpleCommand) -> Option<Answer> {
    if command.words.is_empty() {
        let is_harmless = !command.assignments.iter().any(|one| SHELL_VARIABLES.contains(&one.name.as_str()));
        return if is_harmless { Some(Allow.by_default("it runs no program")) } else { None };
    }
    let is_open = |pattern: &CommandPattern| !pattern.is_exact();
    let safe = command.assignments.iter().take_while(|assignment| is_safe(assignment)).count();
    let unsafe_assignments = &command.assignments[safe..];
    let words = if unsafe_assignments.is_empty() { without(SAFE_WRAPPERS, &command.words) } else { &command.words };
    let is_wrapped = safe > 0 || words.len() < command.words.len();

    let mut rule = rule_for(role, &command.unredirected, CommandPattern::is_exact)
        .or_else(|| rule_for(role, &spelt(&command.assignments, &command.words), is_open));
    if rule.is_none() && is_wrapped {
        rule = rule_for(role, &spelt(unsafe_assignments, words), |_| true);
    }
    if rule.is_none() && unsafe_assignments.is_empty() && words[0].text == "xargs" {
        rule = rule_for(role, &spelt(&[], &words[1..]), is_open);
    }
    rule.map(Placed::answer)
}

pub fn as_read_only(command: &SimpleCommand) -> Option<Answer> {
    if !is_read_only(without(READ_ONLY_WRAPPERS, &command.words)) {
        return None;
    }
    Some(Allow.by_default("the command only reads"))
}

pub fn by_mode(role: &Role, command: &SimpleCommand) -> Option<Answer> {
    let (program, arguments) = command.words.split_first()?;
    let is_file_command =
        FILE_COMMANDS.contains(&program.text.as_str()) || (program.text == "sed" && is_simple_sed(arguments));
    if !is_file_command || !command.assignments.is_empty() || !role.mode.mode.accepts_edits() {
        return None;
    }
    Some(role.by_mode(Allow, "the mode accepts simple file commands"))
}

fn rule_for<'a>(role: &'a Role, text: &str, counts: impl Fn(&CommandPattern) -> bool) -> Option<&'a Placed> {
    let is_kept = |pattern: &CommandPattern| counts(pattern) && !(role.is_judged() && runs_any_code(pattern));
    let mut matching = role.lists(Allow).flat_map(|list| list.on_command(text));
    matching.find(|placed| matches!(&placed.rule.scope, Scope::Command(pattern) if is_kept(pattern)))
}

fn runs_any_code(pattern: &CommandPattern) -> bool {
    // Options change nothing: `python3 -m pytest *` is dropped too.
    let start = pattern.fixed_start().split(" -").next().unwrap_or_default().trim_end();
    !pattern.is_exact() && (start.is_empty() || RUN_ANY_CODE.split(',').any(|program| program == start))
}
