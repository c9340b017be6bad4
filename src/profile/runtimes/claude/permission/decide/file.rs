//! Read, Edit and Write.

use super::super::location::DiskPath;
use super::super::rule::Scope;
use super::super::rule_set::Placed;
use super::super::setup::mode::Mode;
use super::super::setup::scopes::Rank;
use super::role::Role;
use crate::permission::Decision::{Allow, Ask, Deny};
use crate::permission::{Answer, Place};

const MEMORY_IS_OPEN: &str = "notes in an agent's memory need no approval";

pub fn read(role: &Role, path: &str) -> Answer {
    let location = DiskPath::of(path);
    if let Some(rule) = role.path_rule(Deny, "Read", &location) {
        return rule.answer();
    }
    if let Some(refusal) = blocked_outside(role, role.setup.blocks_outside_reads.as_ref(), &location) {
        return refusal;
    }
    if let Some(rule) = role.path_rule(Ask, "Read", &location) {
        return rule.answer();
    }
    if let Some(answer) = role.asked_or_bypassed("Read") {
        return answer;
    }
    if location.is_within(&DiskPath::project()) {
        return Allow.by_default("reading in the project needs no approval");
    }
    if let Some(directory) = role.setup.directories.iter().find(|directory| location.is_within(&directory.location)) {
        return Allow.at(&directory.place, "reading in an additional directory needs no approval");
    }
    let by_path = || ["Read", "Edit"].iter().find_map(|tool| role.path_rule(Allow, tool, &location));
    if let Some(rule) = role.whole_rule(Allow, "Read").or_else(by_path) {
        return rule.answer();
    }
    if role.is_judged() {
        return role.by_mode(Allow, "in this mode reading needs no approval");
    }
    if location.is_memory_note() {
        return Allow.by_default(MEMORY_IS_OPEN);
    }
    role.asked("the path is outside the project")
}

/// `tool` is Edit or Write.
pub fn change(role: &Role, tool: &str, path: &str) -> Answer {
    let location = DiskPath::of(path);
    if let Some(rule) = ["Read", "Edit"].iter().find_map(|tool| role.path_rule(Deny, tool, &location)) {
        return rule.answer();
    }
    if let Some(refusal) = blocked_outside(role, role.setup.blocks_outside_writes.as_ref(), &location) {
        return refusal;
    }
    if let Some(rule) = role.path_rule(Ask, "Edit", &location) {
        return rule.answer();
    }
    if let Some(answer) = role.asked_or_bypassed(tool) {
        return answer;
    }
    if location.is_memory_note() {
        return Allow.by_default(MEMORY_IS_OPEN);
    }
    if location.is_protected() {
        return role.asked_or_judged("the path is protected, whatever the allow rules say");
    }
    if role.is_in(Mode::Plan) {
        return role.by_mode(Ask, "in the mode `plan` every change needs approval");
    }
    if let Some(rule) = role.whole_rule(Allow, tool).or_else(|| role.path_rule(Allow, "Edit", &location)) {
        return rule.answer();
    }
    if role.setup.is_inside(&location) {
        if let Some(rule) = inside_rule(role, tool) {
            return rule.answer();
        }
        if role.mode.mode.accepts_edits() {
            return role.by_mode(Allow, "the mode accepts changes to files");
        }
    }
    role.asked("no rule allows this change")
}

fn blocked_outside(role: &Role, block: Option<&Place>, location: &DiskPath) -> Option<Answer> {
    let block = block?;
    let mut counted = role.setup.directories.iter().filter(|directory| directory.rank != Rank::Project);
    if location.is_within(&DiskPath::project()) || counted.any(|directory| location.is_within(&directory.location)) {
        return None;
    }
    Some(Deny.at(block, "paths outside the working directories are blocked"))
}

fn inside_rule<'a>(role: &'a Role, tool: &str) -> Option<&'a Placed> {
    role.lists(Allow).flat_map(|list| list.on_part_of(tool)).find(|placed| matches!(placed.rule.scope, Scope::Inside))
}
