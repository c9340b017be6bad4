use super::prelude::*;
use crate::effective::Item;
use crate::profile::{Outcome, Patterns, Purpose, ToolList};
use crate::syntax::words::tool_and_pattern;

pub static RULE: Rule = Rule::frontmatter(
    "tool-pattern",
    Severity::Error,
    "A pattern on a tool does not do what it says.",
    "In an agent's `tools`, `Bash(git *)` grants all of Bash, and in `disallowedTools` it removes all of it. \
     Limit commands with a `PreToolUse` hook or the session's permission rules. In a skill patterns work, but \
     `Bash (git *)` with a space pre-approves every command.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    let mut previous: Option<&Item> = None;
    for (item, list) in cx.tools() {
        let found = match previous {
            Some(previous) if is_cut_off(item, previous) => is_tool(cx, previous).then(|| cut_off(cx, item, previous)),
            _ => misread(cx, item, list),
        };
        previous = Some(item);
        let Some(found) = found else { continue };
        // Several patterns on one tool are one misunderstanding.
        match findings.iter_mut().find(|earlier| earlier.subject == found.subject) {
            Some(earlier) => earlier.add_related(item.span, "and this one"),
            None => findings.push(found),
        }
    }
    findings
}

fn grave(cx: &Context) -> Severity {
    cx.profile().capped(Severity::Error, cx.profile().evidence)
}

/// Whether the entry is a pattern that a space parts from its tool.
fn is_cut_off(item: &Item, previous: &Item) -> bool {
    matches!(tool_and_pattern(&item.text), ("", Some(_))) && previous.key.name == item.key.name
}

/// After any other word, the brackets hold a remark.
fn is_tool(cx: &Context, item: &Item) -> bool {
    cx.profile().vocabulary.is_none_or(|known| known.knows(&item.text) || (known.is_external)(&item.text))
}

fn cut_off(cx: &Context, item: &Item, previous: &Item) -> Finding {
    let (pattern, tool) = (code(&item.text), code(&previous.text));
    let message = format!("The space cuts {pattern} off, so the entry stands for all of {tool}");
    let finding = Finding::new(&RULE, item.span, message).severity(grave(cx)).about(&item.text);
    if !item.is_exact || !previous.is_exact || previous.span.end > item.span.start {
        return finding;
    }
    let gap = Span::new(previous.span.end, item.span.start);
    if !gap.of(cx.text()).trim().is_empty() {
        return finding;
    }
    finding.fixes([Fix::certain("Remove the space", Edit::delete(gap))])
}

fn misread(cx: &Context, item: &Item, list: ToolList) -> Option<Finding> {
    let (name, Some(pattern)) = tool_and_pattern(&item.text) else { return None };
    let vocabulary = cx.profile().vocabulary;
    if vocabulary.is_some_and(|vocabulary| !vocabulary.knows(name)) {
        return None;
    }
    let (entry, tool, runtime) = (code(&item.text), code(name), cx.runtime());
    let is_listed_whole = || cx.effective().settings.value(item.key.name).texts().any(|other| other == name);
    let (message, severity) = match (list.patterns, list.purpose) {
        (Patterns::Honoured { except }, Purpose::PreApprove) if except.contains(&name) && pattern != "*" => (
            format!("{entry} pre-approves nothing: {runtime} takes a path only on `Edit`, which covers writing too"),
            Severity::Warning,
        ),
        (Patterns::Honoured { .. }, _) => return None,
        // As a regular expression, this group also matches nothing at all.
        (_, Purpose::Match) if pattern == ".*" => return None,
        (Patterns::WholeTool { .. }, _) if matches!(pattern, "*" | "domain:*") || is_listed_whole() => return None,
        (Patterns::WholeTool { .. }, Purpose::Deny) => {
            (format!("{entry} removes all of {tool}: {runtime} ignores the pattern here"), Severity::Warning)
        }
        (Patterns::WholeTool { except_as_main }, _) if except_as_main.contains(&name) => (
            format!("{entry} limits {tool} only when this is the main agent. As a subagent it can start any agent"),
            Severity::Info,
        ),
        (Patterns::WholeTool { .. }, _) => {
            (format!("{entry} grants all of {tool}: {runtime} ignores the pattern here"), grave(cx))
        }
        (Patterns::Unsupported, Purpose::Match) => (
            format!("A matcher sees only the tool's name, so {entry} matches no call and the hook never runs"),
            grave(cx),
        ),
        (Patterns::Unsupported, _) => {
            let outcome = vocabulary.map_or(Outcome::Unknown, |vocabulary| vocabulary.on_unknown.value);
            let consequence = cx.consequence(outcome, "the agent does not get it");
            (format!("{entry} is no tool, since patterns do not exist here. {consequence}"), grave(cx))
        }
    };
    // Each matcher belongs to a hook of its own.
    let subject = if list.purpose == Purpose::Match { item.text.clone() } else { format!("{} {name}", item.key.name) };
    Some(Finding::new(&RULE, item.span, message).severity(severity).about(subject))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{CLAUDE, SKILL};

    #[test]
    fn an_agent_gets_the_whole_tool() {
        CLAUDE.with("tools: Read, Bash(git *)").finds(&RULE).error("Bash(git *)", "all of `Bash`");
        CLAUDE.with("disallowedTools: Bash(rm *)").finds(&RULE).warning("Bash(rm *)", "removes all");
    }

    #[test]
    fn patterns_on_one_tool_are_one_finding() {
        CLAUDE.with("tools: Bash(git *), Bash(ls *)").finds(&RULE).error("Bash(git *)", "").points_to("Bash(ls *)");
    }

    #[test]
    fn a_space_cuts_the_pattern_off() {
        SKILL
            .with("allowed-tools: Bash (git *)")
            .finds(&RULE)
            .error("(git *)", "all of `Bash`")
            .fixed_safely("Bash(git *)");
    }

    #[test]
    fn a_skill_may_use_patterns() {
        SKILL.with("allowed-tools: Read, Bash(git *), Bash(npm test:*)").lacks(&RULE);
    }

    #[test]
    fn a_pattern_for_every_domain_asks_for_the_whole_tool() {
        CLAUDE.with("tools: Read, WebFetch(domain:*)").lacks(&RULE);
    }

    #[test]
    fn a_remark_on_what_is_no_tool_widens_nothing() {
        CLAUDE.with("tools:\n  - Read\n  - wiki (for the pages)").lacks(&RULE);
    }
}
