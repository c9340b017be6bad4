//! The permission changes of one commit that a selection asks for.

use super::Selection;
use crate::analysis::compare::Comparison;
use crate::permission::Direction;
use crate::report::changes::{ChangeJson, Row};
use crate::rules::change::{PlanEntry, Risk};
use crate::text::path::is_within;
use serde_json::Value;

/// What `--agent` calls the main session.
pub const MAIN_SESSION: &str = "main";

pub struct Effects {
    /// As the gate prints them.
    pub json: Vec<Value>,
    /// For people: one for each cause, riskiest first.
    pub effects: Vec<Effect>,
}

/// In `who` and `what`, text from the tree stands in backticks.
pub struct Effect {
    pub direction: Direction,
    pub risk: Risk,
    pub label: &'static str,
    pub place: String,
    pub who: String,
    pub what: Vec<String>,
}

impl Effect {
    fn new(entry: &PlanEntry) -> Self {
        let row = Row::new(entry);
        let label = row.label();
        Self { direction: entry.direction, risk: entry.risk, label, place: row.place, who: row.who, what: row.effects }
    }

    /// One that would fail the gate.
    pub fn is_widening(&self) -> bool {
        self.risk == Risk::High
    }

    pub fn is_narrowing(&self) -> bool {
        self.direction == Direction::Narrower
    }
}

impl Effects {
    pub fn of(comparison: &Comparison, selection: &Selection) -> Self {
        let mut json = Vec::new();
        let mut effects = Vec::new();
        for entry in comparison.plan.iter().filter(|entry| is_selected(entry, selection)) {
            let changes = entry.changes.iter().map(|change| ChangeJson::new(entry, change));
            json.extend(changes.filter_map(|change| serde_json::to_value(change).ok()));
            effects.push(Effect::new(entry));
        }
        Self { json, effects }
    }
}

fn is_selected(entry: &PlanEntry, selection: &Selection) -> bool {
    let mut names = entry.affected.iter().map(|affected| affected.agent().unwrap_or(MAIN_SESSION));
    // A plugin's agent is called `plugin:name`, and answers to its own name too.
    let affects = |agent: &str| names.any(|name| name == agent || name.rsplit(':').next() == Some(agent));
    is_within(&entry.cause.file.path, selection.only) && selection.agent.is_none_or(affects)
}
