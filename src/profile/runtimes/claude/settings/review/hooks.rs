//! Hooks that never run, or that do not run as they are written.

use super::blocking;
use super::scripts::{self, Start};
use crate::finding::{Fix, Severity};
use crate::permission::Decision;
use crate::profile::MistakeKind::{HookNeverFires, IneffectiveValue};
use crate::profile::matcher::meant_key;
use crate::profile::runtimes::claude::hooks::{self, EVENT_KEYS, GUARD_EVENTS, TOOL_EVENTS};
use crate::profile::runtimes::claude::permission::{Rule, VoidKind, is_list_of_names, matcher_tools};
use crate::profile::runtimes::claude::tools::{MCP, VOCABULARY};
use crate::profile::{Applied, Mistake, Scene};
use crate::syntax::amend;
use crate::syntax::node::{Entry, Node};
use crate::syntax::words::tool_and_pattern;
use crate::text::{Edit, Span, code, code_list};

/// Events whose matcher is compared with one of a few words.
const OCCASIONS: [(&str, &[&str]); 4] = [
    ("SessionStart", &["startup", "resume", "clear", "compact", "fork"]),
    ("Setup", &["init", "maintenance"]),
    ("PreCompact", &["manual", "auto"]),
    ("PostCompact", &["manual", "auto"]),
];

fn events<'a>(file: &Applied<'a>) -> &'a [Entry] {
    file.get("hooks").map(Node::entries).unwrap_or_default()
}

fn handlers(group: &Node) -> &[Node] {
    group.get("hooks").map(Node::items).unwrap_or_default()
}

fn is_guard(event: &Entry) -> bool {
    GUARD_EVENTS.contains(&event.key.as_str())
}

pub fn check(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    let mut timeouts = Vec::new();
    for event in events(file) {
        if hooks::event_named(&event.key) != Some(&event.key) {
            mistakes.extend(unknown_event(event, file));
            continue;
        }
        let mut own = Vec::new();
        for group in event.value.items() {
            own.extend(flat_group(event, group, file));
            own.extend(group.get("matcher").and_then(|matcher| dead_matcher(event, matcher)));
            for handler in handlers(group) {
                own.extend(handler.entry("if").and_then(|condition| dead_condition(event, condition)));
                own.extend(missing_script(event, handler, file, scene));
                mistakes.extend(blocking::check(&event.key, handler, file, scene));
                timeouts.extend(handler.get("timeout").filter(|it| is_in_milliseconds(it) && !only_prints(handler)));
            }
        }
        let severity = if is_guard(event) { Severity::Error } else { Severity::Warning };
        for mistake in own.iter_mut().filter(|mistake| mistake.severity == Severity::Warning) {
            mistake.severity = severity;
        }
        mistakes.extend(own);
    }
    mistakes.extend(long_timeouts(&timeouts, file));
    mistakes
}

/// A near miss is a misspelt key, and a name such as `_old` is switched off on purpose.
fn unknown_event(event: &Entry, file: &Applied) -> Option<Mistake> {
    let is_near_miss = meant_key(&EVENT_KEYS, event, events(file)).is_some();
    let holds_hooks = !event.value.items().is_empty() || !event.value.entries().is_empty();
    if is_near_miss || !holds_hooks || !event.key.starts_with(char::is_alphabetic) || hooks::holds_guards(event) {
        return None;
    }
    // A manifest may wrap its events as `hooks/hooks.json` does; whether that works was not observed.
    if event.key == "hooks" && file.profile.key("name").is_some() {
        return None;
    }
    Some(
        HookNeverFires
            .at(event.key_span, format!("Claude Code has no event {}, so these hooks never run", code(&event.key))),
    )
}

/// A handler's keys directly beside the matcher.
fn flat_group(event: &Entry, group: &Node, file: &Applied) -> Option<Mistake> {
    if group.get("hooks").is_some() || group.get("command").or_else(|| group.get("prompt")).is_none() {
        return None;
    }
    let voids_the_file = is_guard(event) && file.loads == Some(false);
    let consequence = if voids_the_file { file.profile.skipping(file.entries) } else { "It never runs".to_owned() };
    let message = format!("This hook must stand in a `hooks` list beside the matcher. {consequence}");
    let mistake = HookNeverFires.at(group.entries().first()?.key_span, message).severity(Severity::Error);
    Some(mistake.replacing(group.span).fixes(nesting(group, file.text)))
}

fn nesting(group: &Node, text: &str) -> Option<Fix> {
    let source = |entry| amend::source_of(text, entry);
    let own: Vec<&Entry> = group.entries().iter().skip_while(|entry| entry.key == "matcher").collect();
    if own.iter().any(|entry| entry.key == "matcher") {
        return None;
    }
    let kind = if group.get("command").is_some() { "command" } else { "prompt" };
    let typed = if group.get("type").is_some() { String::new() } else { format!(" \"type\": \"{kind}\",") };
    let all = Span::new(source(own.first()?).start, source(own.last()?).end);
    let edits = amend::wrap(text, all, &format!("\"hooks\": [{{{typed}"), "}]");
    Some(Fix { title: "Put it in a `hooks` list".to_owned(), edits, safe: false, is_option: false })
}

/// A single wrong name in a list of tools is left to the rule on unknown tools.
fn dead_matcher(event: &Entry, node: &Node) -> Option<Mistake> {
    let matcher = node.string().filter(|matcher| !matcher.is_empty())?;
    let is_list = is_list_of_names(matcher);
    let mut names = matcher.split([',', '|']).map(str::trim);
    let never = |why: &str| HookNeverFires.at(node.span, format!("{why}, so the hook never runs for it"));
    if let Some((_, words)) = OCCASIONS.iter().find(|(name, _)| *name == event.key) {
        let is_dead = is_list && !names.any(|name| words.contains(&name));
        let why = format!("{} is none of {}", code(matcher), code_list(*words, "and"));
        return if is_dead { Some(never(&why)) } else { None };
    }
    if !TOOL_EVENTS.contains(&event.key.as_str()) {
        return None;
    }
    if is_list {
        let server = names.find(|name| name.strip_prefix(MCP).is_some_and(|rest| !rest.contains("__")))?;
        let mistake =
            never(&format!("{} is a server, and a plain matcher has to equal a tool's whole name", code(server)));
        let fixed = format!("{server}__.*");
        let edit = Edit::replace(node.span, format!("\"{fixed}\""));
        return Some(if server == matcher {
            mistake.fixes([Fix::guess(format!("Change to `{fixed}`"), edit)])
        } else {
            mistake
        });
    }
    if !matcher_tools(matcher).is_empty() {
        return None;
    }
    let (tool, pattern) = tool_and_pattern(matcher);
    let mistake = never(&format!("A matcher sees only the tool's name, which {} never matches", code(matcher)));
    if pattern.is_none() || !VOCABULARY.knows(tool) {
        return Some(mistake);
    }
    let message = format!("{}. Match `{tool}`, and give the hook this rule as its `if`", mistake.message);
    Some(Mistake { message, ..mistake })
}

fn dead_condition(event: &Entry, condition: &Entry) -> Option<Mistake> {
    let rule = condition.value.string().filter(|rule| !rule.is_empty())?;
    let why = if !TOOL_EVENTS.contains(&event.key.as_str()) {
        format!("`if` tests a tool call, and {} has none", code(&event.key))
    } else if let Err(void) = Rule::parse(rule, Decision::Deny)
        && void.kind == VoidKind::Malformed
    {
        format!("{} is no permission rule: {}", code(rule), void.why)
    } else {
        return None;
    };
    Some(HookNeverFires.at(condition.value.span, format!("{why}. The hook never runs")))
}

fn missing_script(event: &Entry, handler: &Node, file: &Applied, scene: &Scene) -> Option<Mistake> {
    let command = handler.get("command")?.string()?;
    let consequence = match event.key.as_str() {
        // Python exits with 2 when it cannot open its script, and that status blocks.
        "PreToolUse" if command.starts_with("python") => "the hook stops every call that it sees",
        "PreToolUse" => "the hook fails and guards nothing",
        _ => "the hook fails each time",
    };
    scripts::check(handler, Start::Hook, file, scene, consequence)
}

/// A round number of thousands that is no whole number of hours.
fn is_in_milliseconds(timeout: &Node) -> bool {
    timeout.number().is_some_and(|seconds| seconds >= 1000.0 && seconds % 1000.0 == 0.0 && seconds % 3600.0 != 0.0)
}

/// Such a hook cannot hang.
fn only_prints(handler: &Node) -> bool {
    let command = handler.get("command").and_then(Node::string).unwrap_or_default();
    command.starts_with("echo ") && !command.contains(['|', '&', ';', '(', '`', '\n'])
}

/// One mistake for the file, since its author counted the same way throughout.
fn long_timeouts(timeouts: &[&Node], file: &Applied) -> Option<Mistake> {
    let (first, others) = timeouts.split_first()?;
    let written = first.number()?;
    let minutes = (written / 60.0).round();
    let message = format!("`timeout` counts seconds, so a hook that hangs holds the session up for {minutes} minutes");
    let in_seconds = |node: &&Node| Some(Edit::replace(node.span, (node.number()? / 1000.0).to_string()));
    let fix = Fix::guess(format!("Change to {}", written / 1000.0), in_seconds(first)?);
    let mistake = IneffectiveValue.at(first.span, message).fixes([fix.and(others.iter().filter_map(in_seconds))]);
    Some(others.iter().take(8).fold(mistake, |mistake, other| mistake.related(&file.place(other.span), "and this one")))
}
