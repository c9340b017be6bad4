//! The six-key ask/allow/deny schema that a practitioner published for Antigravity.

use super::prelude::*;

static RUNTIME: Runtime = Runtime::generic("agent-md", "The runtime");
const REPORTED: &Evidence = &Evidence::new(Basis::Reported, "a practitioner's schema for one Antigravity version");

const POLICIES: Choices = Choices::exact(&[
    Choice::ranked(0, "deny", "Commands are refused."),
    Choice::ranked(1, "ask", "Each command needs approval."),
    Choice::ranked(2, "allow", "Commands run without approval."),
]);

pub static AGENT: Profile = Profile {
    // The schema is its own authority.
    errors_need: Basis::Reported,
    keys: &[
        Key::new("mainAgent", BOOL, "Whether it can be chosen as the main agent.")
            .default(Fallback::Bool(false))
            .mistaken_as(synonyms::MAIN_AGENT),
        Key::new("subagent", BOOL, "Whether other agents can start it.")
            .default(Fallback::Bool(false))
            .mistaken_as(synonyms::SUBAGENT)
            .translations(&[Translation::new("mode", "subagent", "true")]),
        Key::new("hidden", BOOL, "Keeps it out of sight.")
            .default(Fallback::Bool(false))
            .permission(Breadth::When(false))
            .mistaken_as(synonyms::HIDDEN),
        Key::new("inheritMcp", BOOL, "Whether it gets the MCP tools of its parent.")
            .default(Fallback::Bool(true))
            .permission(Breadth::When(true))
            .mistaken_as(synonyms::INHERIT_MCP),
        Key::new("commandExecutionPolicy", Shape::Choice(&POLICIES), "Whether commands need approval.")
            .default(Fallback::Text("ask"))
            .permission(Breadth::Ranked)
            .mistaken_as(synonyms::APPROVAL)
            .caveat("Antigravity's own loader takes `off`, `sandbox`, `auto` or `eager` and discards an agent with this value"),
        model(&["inherit", "flash", "pro"]),
    ],
    unknown_key_severity: Severity::Warning,
    on_broken: REPORTED.shows(Outcome::FieldsLost),
    needs_frontmatter: true,
    needs_h1: true,
    unapproved_mcp: &[UnapprovedMcp {
        holds: |_, grants| grants.approval == Some(Approval::None) && grants.can(|can| can.mcp),
        waiver: "commandExecutionPolicy",
        opening: "inheritMcp",
        severity: Severity::Error,
        consequence: "commands and inherited MCP tools run without approval",
    }],
    grants,
    ..Profile::new("agent-md", &RUNTIME, Kind::Agent, REPORTED)
};

fn grants(settings: &mut Settings, _path: &str) -> Grants {
    let approval = match settings.text("commandExecutionPolicy") {
        "deny" => Approval::Refused,
        "allow" => Approval::None,
        _ => Approval::Required,
    };
    let (shell, mcp) = (Some(approval != Approval::Refused), Some(settings.value("inheritMcp").is_true()));
    let capabilities = Capabilities { shell, mcp, ..Capabilities::default() };
    Grants { capabilities: Some(capabilities), approval: Some(approval), ..Grants::default() }
}
