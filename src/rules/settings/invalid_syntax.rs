use super::prelude::*;
use crate::effective::SyntaxFaultKind;
use crate::finding::Fix;
use crate::rules::frontmatter::{Context, Stake};

pub static RULE: Rule = Rule::frontmatter(
    "invalid-syntax",
    Severity::Error,
    "A JSON or TOML file does not parse.",
    "The runtime skips the whole file, with every rule and hook in it, or refuses to start. The usual causes are a \
     comment and a comma after the last entry, which some runtimes allow and others do not.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for fault in cx.syntax_faults() {
        let (SyntaxFaultKind::Syntax(error), Some(outcome)) = (&fault.kind, fault.outcome) else { continue };
        let (format, consequence) = (cx.profile().format.name(), cx.consequence(outcome.value, ""));
        let message = format!("This is not valid {format}: {}. {consequence}", error.message);
        let fix = error.mend.clone().map(|(title, edit)| Fix::certain(title, edit));
        let finding = Finding::new(&RULE, fault.span, message).severity(cx.severity(outcome, Stake::Other));
        findings.push(finding.about(&error.message).fixes(fix));
    }
    findings
}
