//! The permission changes of one commit that a selection asks for.

use super::Selection;
use crate::analysis::compare::Comparison;
use crate::report::changes;
use crate::text::code;
use crate::text::path::{is_within, name_by_place};
use serde_json::Value;

pub struct Effects {
    /// As the gate prints them.
    pub json: Vec<Value>,
    /// For people, widenings first.
    pub effects: Vec<Effect>,
}

/// In `what`, text from the tree stands in backticks.
pub struct Effect {
    /// `wider`, `narrower`, `added` or `removed`.
    pub direction: String,
    pub place: String,
    pub what: String,
}

impl Effect {
    pub fn is_wider(&self) -> bool {
        self.direction == "wider"
    }

    pub fn is_narrower(&self) -> bool {
        self.direction == "narrower"
    }
}

impl Effects {
    pub fn of(comparison: &Comparison, selection: &Selection) -> Self {
        let field = |change: &Value, name: &str| change[name].as_str().unwrap_or_default().to_owned();
        let is_wanted = |change: &Value| {
            let path = field(change, "path");
            let is_about = |agent: &str| change["agent"] == agent || name_by_place(&path) == agent;
            is_within(&path, selection.only) && selection.agent.is_none_or(is_about)
        };
        let all = changes::json(comparison).into_iter().filter_map(|change| serde_json::to_value(change).ok());
        let json: Vec<Value> = all.filter(is_wanted).collect();
        let effects = json.iter().map(|change| {
            let [subject, before, after] = ["subject", "before", "after"].map(|name| code(&field(change, name)));
            let what = format!("{subject}: {before} → {after}");
            Effect { direction: field(change, "direction"), place: field(change, "path"), what }
        });
        Self { effects: effects.collect(), json }
    }
}
