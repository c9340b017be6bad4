//! The sets of names that the configuration chooses from.

use crate::analysis::policy::FailOn;
use crate::profile::{PROFILES, runtimes};
use crate::text::spelling::{fold, near_miss};
use crate::text::{code, code_list};
use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Names {
    Rule,
    Profile,
    Runtime,
    Severity,
    Decision,
    FailOn,
}

pub struct Choice {
    pub name: &'static str,
    pub doc: String,
}

impl Names {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Rule => "rule",
            Self::Profile => "profile",
            Self::Runtime => "runtime",
            Self::Severity => "severity",
            Self::Decision => "limit",
            Self::FailOn => "reason to fail",
        }
    }

    pub fn choices(self) -> Vec<Choice> {
        let choice = |name, doc: &str| Choice { name, doc: doc.to_owned() };
        match self {
            Self::Rule => crate::rules::all().map(|rule| choice(rule.id, rule.summary)).collect(),
            Self::Profile => PROFILES
                .iter()
                .map(|profile| choice(profile.id, &format!("{}: {}", profile.runtime.name, profile.kind.noun())))
                .collect(),
            Self::Runtime => runtimes().map(|runtime| choice(runtime.id, runtime.name)).collect(),
            Self::Severity => vec![
                choice("error", "The finding fails the check."),
                choice("warning", "The finding is shown, and the check passes."),
                choice("info", "The finding is a note."),
                choice("off", "The rule does not run."),
            ],
            Self::Decision => {
                vec![choice("ask", "A person has to approve the call."), choice("deny", "The call has to be refused.")]
            }
            Self::FailOn => {
                FailOn::value_variants().iter().map(|reason| choice(reason.name(), &help_of(*reason))).collect()
            }
        }
    }

    /// The name that `written` stands for. A runtime may go by its product's name: `claude-code`, `gemini-cli`.
    pub fn find(self, written: &str) -> Option<&'static str> {
        if self != Self::Runtime {
            return self.all().into_iter().find(|name| *name == written);
        }
        let folded = fold(written);
        let bare = folded.trim_start_matches("github").trim_end_matches("cli");
        runtimes().find(|runtime| fold(runtime.id) == bare || fold(runtime.name) == folded).map(|runtime| runtime.id)
    }

    /// As `find`, with a sentence for a name that is not known.
    pub fn look_up(self, written: &str) -> Result<&'static str, String> {
        self.find(written).ok_or_else(|| unknown(self.noun(), written, &self.all()))
    }

    pub fn all(self) -> Vec<&'static str> {
        self.choices().into_iter().map(|choice| choice.name).collect()
    }
}

fn help_of(reason: FailOn) -> String {
    let value = reason.to_possible_value();
    value.as_ref().and_then(|value| value.get_help()).map(ToString::to_string).unwrap_or_default()
}

/// The name that `written` is a typo, a beginning or an extension of.
pub fn meant(written: &str, known: &[&'static str]) -> Option<&'static str> {
    if let Some(name) = near_miss(written, known.iter().copied()) {
        return Some(name);
    }
    let written = fold(written);
    if written.len() <= 3 {
        return None;
    }
    known.iter().copied().find(|name| fold(name).starts_with(&written) || written.starts_with(&fold(name)))
}

/// "unknown key `x`", with the nearest name or else all of them.
pub fn unknown(noun: &str, written: &str, known: &[&'static str]) -> String {
    match meant(written, known) {
        Some(meant) => format!("unknown {noun} {}; did you mean `{meant}`?", code(written)),
        None => format!("unknown {noun} {}; expected one of {}", code(written), code_list(known, "or")),
    }
}
