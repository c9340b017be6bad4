use super::prelude::*;
use crate::profile::Origin;

pub static RULE: Rule = Rule::frontmatter(
    "unapproved-mcp",
    Severity::Error,
    "Commands run without approval in an agent that inherits MCP tools.",
    "Either setting alone can be reasonable. Together, whatever an MCP server returns can steer commands that \
     nobody approves. It is judged on applied values, so a typo can be one of the causes. Require approval, or \
     stop inheriting MCP tools.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let effective = cx.effective();
    let unapproved_mcp = cx
        .profile()
        .unapproved_mcp
        .iter()
        .filter(|combination| (combination.holds)(&effective.settings, &effective.grants));
    let findings = unapproved_mcp.filter_map(|combination| {
        let waiver = effective.settings.get(combination.waiver)?;
        let opening = effective.settings.get(combination.opening)?;
        let cause = match (opening.origin, opening.span) {
            (Origin::Misspelt, Some(span)) => {
                format!(
                    "{}, because {} is a typo",
                    opening.statement(),
                    code(span.of(cx.text()).split(':').next().unwrap_or_default())
                )
            }
            (Origin::Absent, _) => format!("{} by default", opening.statement()),
            (Origin::Written, _) => opening.statement(),
            (origin, _) => format!("{}, because {}", opening.statement(), origin.describe()),
        };
        let message = format!("{} and {cause}: {}", waiver.statement(), combination.consequence);
        let finding = Finding::new(&RULE, waiver.span.unwrap_or(cx.top()), message).severity(combination.severity);
        Some(finding.related(None, opening.span.unwrap_or(cx.top()), cause))
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{AGENT_MD, ANTIGRAVITY, CLAUDE};

    #[test]
    fn a_typo_can_be_a_cause() {
        let found = AGENT_MD.with("inheritMCP: false\ncommandExecutionPolicy: allow").finds(&RULE);
        found.error("commandExecutionPolicy: allow", "`inheritMCP` is a typo").points_to("inheritMCP: false");
    }

    #[test]
    fn each_runtime_has_its_own_form() {
        ANTIGRAVITY
            .with("tools: [run_command]\ncommandExecutionPolicy: eager")
            .finds(&RULE)
            .error("commandExecutionPolicy: eager", "run_command");
        CLAUDE
            .with("permissionMode: bypassPermissions")
            .finds(&RULE)
            .warning("permissionMode: bypassPermissions", "if the parent");
    }

    #[test]
    fn either_alone_is_silent() {
        AGENT_MD.with("inheritMcp: false\ncommandExecutionPolicy: allow").lacks(&RULE);
        ANTIGRAVITY.with("commandExecutionPolicy: eager").lacks(&RULE);
        ANTIGRAVITY.with("tools: [run_command]\ncommandExecutionPolicy: eager\nmcpServers: [{name: a}]").lacks(&RULE);
    }
}
