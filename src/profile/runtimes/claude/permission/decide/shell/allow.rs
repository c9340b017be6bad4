//! Whether one command of a line runs unasked.

use super::super::super::rule::{CommandPattern, Scope};
use super::super::super::rule_set::Placed;
use super::super::role::Role;
use super::read_only::is_read_only;
use super::wrappers::{is_safe, spelt, without_safe_wrappers};
use crate::permission::Answer;
use crate::permission::Decision::Allow;
use crate::syntax::command_line::{CommandLine, Construct, SimpleCommand};

const FILE_COMMANDS: &[&str] = &["mkdir", "touch", "rm", "rmdir", "cp", "sed"];
/// On a line with one of these, no command counts as read-only.
const SPOIL_READ_ONLY: &[Construct] =
    &[Construct::Loop, Construct::Condition, Construct::ErrorPipe, Construct::HereDocument, Construct::HomeVariable];
/// Where a model judges, a rule that allows any arguments to one of these is dropped.
const RUN_ANY_CODE: &str = "python,python2,python3,node,deno,tsx,ruby,perl,php,lua,bash,sh,zsh,fish,eval,exec,env,\
    xargs,sudo,ssh,npx,bunx,npm run,yarn run,pnpm run,bun run";

/// A rule on all of Bash, or one that spells out the line.
pub fn whole_line(role: &Role, text: &str) -> Option<Answer> {
    let on_tool = if role.is_judged() { None } else { role.whole_rule(Allow, "Bash") };
    on_tool.or_else(|| rule_for(role, text, CommandPattern::is_exact)).map(Placed::answer)
}

pub fn command(role: &Role, line: &CommandLine, command: &SimpleCommand) -> Option<Answer> {
    let Some(program) = command.words.first() else {
        return Some(Allow.by_default("it runs no program"));
    };
    let is_open = |pattern: &CommandPattern| !pattern.is_exact();
    let safe = command.assignments.iter().take_while(|assignment| is_safe(assignment)).count();
    let unsafe_assignments = &command.assignments[safe..];
    let words = if unsafe_assignments.is_empty() { without_safe_wrappers(&command.words) } else { &command.words };
    let is_wrapped = safe > 0 || words.len() < command.words.len();

    let mut rule = rule_for(role, &command.unredirected, CommandPattern::is_exact)
        .or_else(|| rule_for(role, &spelt(&command.assignments, &command.words), is_open));
    if rule.is_none() && is_wrapped {
        rule = rule_for(role, &spelt(unsafe_assignments, words), |_| true);
    }
    if rule.is_none() && unsafe_assignments.is_empty() && words[0].text == "xargs" {
        rule = rule_for(role, &spelt(&[], &words[1..]), is_open);
    }
    if let Some(rule) = rule {
        return Some(rule.answer());
    }
    if unsafe_assignments.is_empty() && is_read_only(words) && !line.uses.has_any(SPOIL_READ_ONLY) {
        return Some(Allow.by_default("the command only reads"));
    }
    let is_file_command = command.assignments.is_empty() && FILE_COMMANDS.contains(&program.text.as_str());
    if is_file_command && role.mode.mode.accepts_edits() {
        return Some(role.by_mode(Allow, "the mode accepts simple file commands"));
    }
    None
}

fn rule_for<'a>(role: &'a Role, text: &str, counts: impl Fn(&CommandPattern) -> bool) -> Option<&'a Placed> {
    let is_kept = |pattern: &CommandPattern| counts(pattern) && !(role.is_judged() && runs_any_code(pattern));
    let mut matching = role.lists(Allow).flat_map(|list| list.on_command(text));
    matching.find(|placed| matches!(&placed.rule.scope, Scope::Command(pattern) if is_kept(pattern)))
}

fn runs_any_code(pattern: &CommandPattern) -> bool {
    let start = pattern.fixed_start().trim_end();
    !pattern.is_exact() && (start.is_empty() || RUN_ANY_CODE.split(',').any(|program| program == start))
}
