//! The `permissions` map of a settings file.

use super::super::permission::Rule;
use super::super::{OBSERVED, hooks};
use crate::permission::Decision;
use crate::profile::runtimes::prelude::*;

fn describe(rule: &str, decision: Decision) -> Option<String> {
    Rule::parse(rule, decision).ok().map(|rule| rule.describe())
}

const ALLOW: Words = Words::list(Refers::Rules(|rule| describe(rule, Decision::Allow)));
const ASK: Words = Words::list(Refers::Rules(|rule| describe(rule, Decision::Ask)));
const DENY: Words = Words::list(Refers::Rules(|rule| describe(rule, Decision::Deny)));

const fn rules(name: &'static str, words: &'static Words, doc: &'static str) -> Key {
    Key::new(name, Shape::Words(words), doc)
        .default(Fallback::EmptyList)
        .permission(Breadth::Granted)
        .skips_bad_entries(OBSERVED)
}

const MODES: Choices = Choices::exact(&[
    Choice::new("default", "Edits and commands need approval."),
    Choice::new("manual", "The same as `default`."),
    Choice::new("plan", "Edits need approval even if a rule allows them."),
    Choice::new("dontAsk", "Whatever would need approval is refused."),
    Choice::new("acceptEdits", "Edits and simple file commands run without approval."),
    Choice::new("auto", "A model judges calls. It works only in the user's file."),
    Choice::new("bypassPermissions", "Only deny and ask rules hold. It works only in the user's file."),
]);

pub const DISABLE: Shape = Shape::Choice(&Choices::exact(&[Choice::new("disable", "Switches it off.")]));

pub const DISABLE_AUTO_MODE: Key = Key::new("disableAutoMode", DISABLE, "Keeps sessions out of `auto` mode.")
    .permission(Breadth::Granted)
    .translations(&[Translation::new("disableAutoMode", "true", "disable")]);

pub const KEYS: &[Key] = &[
    rules("allow", &ALLOW, "Calls that run unasked, unless an ask or deny rule matches.").mistaken_as(&[
        "allowed",
        "allowed-tools",
        "allowlist",
        "auto-approve",
    ]),
    rules("ask", &ASK, "Calls that need approval in every mode, unless a deny rule matches.")
        .mistaken_as(&["confirm", "require-approval"]),
    rules("deny", &DENY, "Calls that are refused in every mode, whatever any file allows.").mistaken_as(&[
        "denied",
        "denied-tools",
        "disallowed-tools",
        "disallow",
        "denylist",
        "block",
        "blocked",
    ]),
    Key::new("additionalDirectories", STRINGS, "Folders that count as part of the project. Globs do not work.")
        .default(Fallback::EmptyList)
        .permission(Breadth::Granted),
    Key::new("defaultMode", Shape::Choice(&MODES), "What needs approval where no rule decides.")
        .default(Fallback::Unset("`default`, or `auto` in an interactive start"))
        .permission(Breadth::Granted)
        .mistaken_as(&["mode", "permission-mode"]),
    Key::new("disableBypassPermissionsMode", DISABLE, "Keeps sessions out of `bypassPermissions` mode.")
        .permission(Breadth::Granted)
        .translations(&[Translation::new("disableBypassPermissionsMode", "true", "disable")]),
    DISABLE_AUTO_MODE,
    flag("denyInsteadOfPrompting", "Refuses whatever would need approval. It works only in the user's file.")
        .permission(Breadth::Granted),
    flag("blockReadsOutsideWorkingDirectories", "Refuses Read outside the project, whatever is allowed.")
        .permission(Breadth::Granted),
    flag("blockWritesOutsideWorkingDirectories", "Refuses Edit and Write outside the project, whatever is allowed.")
        .permission(Breadth::Granted),
];

const RECORD: Record =
    Record { is_fatal_key: hooks::is_stray_guard, ..Record::closed(KEYS, OBSERVED.shows(Outcome::Ignored)) };

pub const PERMISSIONS: Key =
    Key::new("permissions", Shape::Record(&RECORD), "What runs unasked, what needs approval and what is refused.")
        .default(Fallback::Unset("no rule applies"))
        .permission(Breadth::Granted);
