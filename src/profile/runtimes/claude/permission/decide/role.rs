//! One actor's view of the session: its tools, its mode and its rules.

use super::super::location::DiskPath;
use super::super::rule_set::{Placed, RuleList, RuleSet};
use super::super::setup::Setup;
use super::super::setup::mode::{Mode, ModeInForce};
use crate::permission::{Answer, Because, Decision, Place};
use crate::profile::ToolSet;
use std::sync::Arc;

pub struct Role {
    pub setup: Arc<Setup>,
    pub is_subagent: bool,
    pub mode: ModeInForce,
    pub offer: Offer,
    /// A skill's `allowed-tools` and `disallowed-tools`.
    pub own_rules: RuleSet,
}

/// What an agent's file gives it.
#[derive(Default)]
pub struct Offer {
    pub tools: ToolSet,
    /// The key `tools`.
    pub listed_at: Option<Place>,
    /// The entries of `disallowedTools`.
    pub removed: Vec<(String, Place)>,
    /// The only agents that it may start.
    pub delegates: Option<Vec<String>>,
    pub own_servers: Vec<String>,
}

impl Role {
    pub fn lists(&self, decision: Decision) -> impl Iterator<Item = &RuleList> {
        [self.setup.rules.list(decision), self.own_rules.list(decision)].into_iter()
    }

    pub fn whole_rule(&self, decision: Decision, tool: &str) -> Option<&Placed> {
        self.lists(decision).find_map(|list| list.on_whole(tool))
    }

    pub fn path_rule(&self, decision: Decision, tool: &str, location: &DiskPath) -> Option<&Placed> {
        let folders = &self.setup.working_folders[..];
        let folders = if decision == Decision::Allow { &folders[..1] } else { folders };
        self.lists(decision).find_map(|list| list.on_path(tool, location, folders))
    }

    pub fn is_in(&self, mode: Mode) -> bool {
        self.mode.mode == mode
    }

    pub fn by_mode(&self, decision: Decision, why: &'static str) -> Answer {
        Answer { decision: Some(decision), because: Because { place: self.mode.place.clone(), why } }
    }

    /// The steps that every tool shares once no deny rule has matched: an ask rule, then `bypassPermissions`.
    pub fn asked_or_bypassed(&self, tool: &str) -> Option<Answer> {
        self.whole_rule(Decision::Ask, tool).map(Placed::answer).or_else(|| self.bypassed())
    }

    pub fn bypassed(&self) -> Option<Answer> {
        if self.is_in(Mode::Bypass) {
            return Some(self.by_mode(Decision::Allow, "the mode is `bypassPermissions`"));
        }
        None
    }

    /// Whether a model stands in for the user on commands, fetches, agents and protected paths.
    pub fn is_judged(&self) -> bool {
        let modes = &self.setup.modes;
        self.is_in(Mode::Auto) || (self.is_in(Mode::Plan) && modes.session.mode == Mode::Plan && modes.has_auto)
    }

    pub fn judged(&self) -> Answer {
        let why = "in this mode a model judges what no rule decides";
        Answer { decision: None, because: Because { place: self.mode.place.clone(), why } }
    }

    /// For a call that nothing allows, and that a model would judge in the `plan` mode too.
    pub fn asked_or_judged(&self, why: &'static str) -> Answer {
        if self.is_judged() { self.judged() } else { self.asked(why) }
    }

    /// For a call that nothing allows.
    pub fn asked(&self, why: &'static str) -> Answer {
        if self.is_in(Mode::Auto) {
            return self.judged();
        }
        let lifts_refusal = self.setup.modes.session.mode == Mode::DontAsk;
        if lifts_refusal { self.by_mode(Decision::Ask, why) } else { Decision::Ask.by_default(why) }
    }
}

impl Placed {
    pub fn answer(&self) -> Answer {
        let why = match self.rule.decision {
            Decision::Deny => "a deny rule matches",
            Decision::Ask => "an ask rule matches",
            Decision::Allow => "an allow rule matches",
        };
        self.rule.decision.at(&self.place, why)
    }
}
