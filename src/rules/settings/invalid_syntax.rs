use super::prelude::*;
use crate::effective::FlawKind;
use crate::finding::Fix;
use crate::rules::frontmatter::Context;

pub static RULE: Rule = Rule::frontmatter(
    "invalid-syntax",
    Severity::Error,
    "A JSON or TOML file does not parse.",
    "The runtime skips the whole file, with every rule and hook in it, or refuses to start. The usual causes are a \
     comment and a comma after the last entry, which some runtimes allow and others do not.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for flaw in cx.flaws() {
        let (FlawKind::Syntax(error), Some(outcome)) = (&flaw.kind, flaw.outcome) else { continue };
        let (format, consequence) = (cx.profile().format.name(), cx.consequence(outcome.value, ""));
        let message = format!("This is not valid {format}: {}. {consequence}", error.message);
        let fix = error.mend.clone().map(|(title, edit)| Fix::certain(title, edit));
        let finding = Finding::new(&RULE, flaw.span, message).severity(cx.severity(outcome, false));
        findings.push(finding.about(&error.message).fixes(fix));
    }
    findings
}
