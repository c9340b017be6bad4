//! An actor's permissions at a glance: the `tools`, `capabilities` and `approval` of the inventory.

use super::{Actor, Approval, Capabilities, Grants, ToolSet, Vocabulary};
use crate::permission::{Answer, Call, Decision, Place, instances};

#[derive(Clone, Debug, Default)]
pub struct Abilities {
    pub tools: Option<ToolSet>,
    pub capabilities: Option<Capabilities>,
    pub approval: Option<Approval>,
    /// The line that decides `approval`. `None` for a default.
    pub approval_place: Option<Place>,
}

const ANY_COMMAND: &str = "./xyz";
const FILE_COMMAND: &str = "mkdir xyz";

impl Abilities {
    /// What a file's own keys say, with no session around it.
    pub fn as_written(grants: &Grants) -> Self {
        Self {
            tools: grants.tools.clone(),
            capabilities: grants.capabilities,
            approval: grants.approval,
            approval_place: None,
        }
    }

    /// `commands` stand for those that the session's settings tell apart.
    pub fn of(actor: &Actor, grants: &Grants, vocabulary: Option<&Vocabulary>, commands: &[Call]) -> Self {
        let capabilities = match (&actor.tools, vocabulary, grants.capabilities) {
            (tools, _, Some(written)) if *tools == grants.tools || tools.is_none() => written,
            (Some(tools), Some(vocabulary), Some(written)) => {
                Capabilities { mcp: written.mcp, ..Capabilities::of(tools, vocabulary) }
            }
            _ => capabilities_by_trying(actor),
        };
        let tools = actor.tools.clone().or_else(|| grants.tools.clone());
        let answers = command_answers(actor, commands);
        let own_path = actor.place.as_ref().map(|place| &place.path);
        let is_in_settings =
            |answer: &Answer| answer.because.place.as_ref().is_some_and(|place| Some(&place.path) != own_path);
        let (mut approval, approval_place) = approval_of(&answers);
        // Where the tree's settings say nothing, the user's own and the parent's mode may say anything.
        if grants.approval.is_some() && (approval.is_none() || !answers.iter().any(is_in_settings)) {
            approval = grants.approval;
        }
        Self { tools, capabilities: Some(capabilities), approval, approval_place }
    }
}

/// A command for each answer that a main session's settings give.
pub fn telling_commands(main: &Actor) -> Vec<Call> {
    let patterns = main.permissions.steps.shared_patterns();
    let commands = instances(patterns.iter().filter(|pattern| matches!(pattern, Call::Shell(_))));
    let mut seen = rustc_hash::FxHashSet::default();
    let is_new = |call: &Call| {
        let answer = main.permissions.decide(call);
        seen.insert((answer.decision, answer.because.why))
    };
    commands.into_iter().map(|candidate| candidate.call).filter(is_new).collect()
}

/// The first is the answer to a command that no rule names.
fn command_answers(actor: &Actor, commands: &[Call]) -> Vec<Answer> {
    let patterns = actor.permissions.steps.own_patterns();
    let own = instances(patterns.iter().filter(|pattern| matches!(pattern, Call::Shell(_))));
    let everyday = [ANY_COMMAND, FILE_COMMAND].map(|command| Call::Shell(command.into()));
    let calls = everyday.iter().chain(commands).chain(own.iter().map(|candidate| &candidate.call));
    calls.map(|call| actor.permissions.decide(call)).collect()
}

fn approval_of(answers: &[Answer]) -> (Option<Approval>, Option<Place>) {
    let usual = &answers[0];
    // What a runtime allows by itself, such as `ls`, says nothing about this tree.
    let written = || answers.iter().filter(|answer| answer.because.place.is_some());
    let first = |decision: Decision| written().find(|answer| answer.decision == Some(decision));
    let (approval, deciding) = match usual.decision {
        Some(Decision::Allow) if first(Decision::Ask).or(first(Decision::Deny)).is_none() => (Approval::None, usual),
        Some(Decision::Allow) => (Approval::Partial, usual),
        decision => match (first(Decision::Allow), first(Decision::Ask)) {
            (Some(allowed), _) => (Approval::Partial, allowed),
            _ if decision.is_none() => return (None, usual.because.place.clone()),
            _ if decision == Some(Decision::Ask) => (Approval::Required, usual),
            (None, Some(asked)) => (Approval::Required, asked),
            (None, None) => (Approval::Refused, usual),
        },
    };
    (Some(approval), deciding.because.place.clone())
}

/// For an actor whose tools are not known by name.
fn capabilities_by_trying(actor: &Actor) -> Capabilities {
    let is_open = |call: &str| Some(actor.permissions.decide(&Call::parse(call)).decision? != Decision::Deny);
    Capabilities {
        read: is_open("Read(xyz.txt)"),
        write: is_open("Edit(xyz.txt)"),
        shell: is_open("Bash(ls)"),
        network: is_open("WebFetch(https://example.com/)"),
        mcp: None,
        delegate: None,
    }
}
