use super::prelude::*;
use crate::profile::{Class, Job, Role};
use crate::rules::frontmatter::{ignored_restriction, misspelt_key};
use crate::syntax::english::words::WordList;

pub static RULE: Rule = Rule::frontmatter(
    "read-only-claim",
    Severity::Warning,
    "An agent calls itself read-only, but can write, run commands or delegate.",
    "A sentence in a prompt restricts nothing. A shell can write files, and an agent that it starts has its own \
     tools. Take those tools away, or drop the claim. It is a note if the agent has no tool for editing files, \
     if its rules deny every edit that they do not name, or if the cause is a key that has its own finding.",
);

/// An agent says what it is at the start of its prompt.
const OPENING_BYTES: usize = 1500;
const ROLES: [&str; 18] = [
    "agent",
    "subagent",
    "assistant",
    "reviewer",
    "auditor",
    "analyst",
    "analyzer",
    "analyser",
    "researcher",
    "explorer",
    "inspector",
    "investigator",
    "advisor",
    "planner",
    "scout",
    "specialist",
    "critic",
    "role",
];
const FILLERS: [&str; 12] =
    ["a", "an", "the", "strictly", "completely", "entirely", "fully", "always", "in", "be", "must", "fast"];

pub fn check(file: &File, _: &Tree) -> Vec<Finding> {
    let grants = &file.effective().grants;
    let Some(can) = grants.capabilities else { return Vec::new() };
    if can.mutates() != Some(true) {
        return Vec::new();
    }
    let Some(claim) = claim(file) else { return Vec::new() };
    let mut ways = Vec::new();
    if can.write == Some(true) {
        ways.push(way(file, "write files", Class::Write));
    }
    if can.shell == Some(true) {
        ways.push(way(file, "run commands", Class::Shell));
    }
    if can.delegate == Some(true) {
        ways.push(way(file, "start agents that write", Class::Delegate));
    }
    let message = format!("This agent calls itself read-only, but it can {}", ways.join(" and "));
    // A reviewer is given a shell on purpose, to read diffs and run tests.
    let is_meant = admits_writing(file, claim) || grants.edits_are_confined;
    let is_overlooked = can.write == Some(true) && holds_editor(file) && !has_lost_restriction(file) && !is_meant;
    let severity = if is_overlooked { Severity::Warning } else { Severity::Info };
    let mut finding = Finding::new(&RULE, claim, message).severity(severity);
    let mut permissions = file.effective().settings.all().filter(|setting| setting.key.permission.is_some());
    if let Some((span, cause)) = permissions.find_map(|setting| Some((setting.span?, setting))) {
        finding = finding.related(None, span, cause.statement());
    }
    vec![finding]
}

/// "Read-only on code; writes only to the report."
fn admits_writing(file: &File, claim: Span) -> bool {
    static EXCEPTIONS: WordList = WordList::new("writes except besides");
    let after = &file.text[claim.end..];
    after.starts_with(" by default") || EXCEPTIONS.occurs_in(crate::text::line_around(after, 0).of(after))
}

/// Whether the cause is a key that the runtime passes over, which has its own finding.
fn has_lost_restriction(file: &File) -> bool {
    let causes = [ignored_restriction::RULE.id, misspelt_key::RULE.id];
    file.head.findings.iter().any(|finding| finding.severity != Severity::Info && causes.contains(&finding.rule.id))
}

/// Whether it has the runtime's usual tool for changing files. One that only creates them is there for a report.
fn holds_editor(file: &File) -> bool {
    let (Some(tools), Some(vocabulary)) = (&file.effective().grants.tools, file.profile().vocabulary) else {
        return false;
    };
    let usual = |job| vocabulary.tools.iter().find(|tool| tool.job == job);
    // One that another key adds has its own finding.
    let is_implied = |name: &str| file.effective().grants.implied.iter().any(|&(tool, _)| tool == name);
    usual(Job::Edit).or_else(|| usual(Job::Write)).is_some_and(|tool| tools.holds(tool.name) && !is_implied(tool.name))
}

/// What the agent can do, with a tool that lets it.
fn way(file: &File, action: &str, class: Class) -> String {
    let (Some(tools), Some(vocabulary)) = (&file.effective().grants.tools, file.profile().vocabulary) else {
        return action.to_owned();
    };
    let held = vocabulary.tools.iter().find(|tool| tool.job.class() == Some(class) && tools.holds(tool.name));
    held.map_or(action.to_owned(), |tool| format!("{action} (`{}`)", tool.name))
}

fn claim(file: &File) -> Option<Span> {
    let value_of = |role| {
        let key = file.profile().keys.iter().find(|key| key.role == role)?;
        Some(file.head.meant.entry(key.name)?.value.span)
    };
    let end = file.body_start + crate::text::prefix(file.body_text(), OPENING_BYTES).len();
    let find = |span: Span, is_claim: fn(&[&str], &[&str]) -> bool| {
        mention(span.of(&file.text), is_claim).map(|found| found.shifted(span.start))
    };
    let described = value_of(Role::Description).and_then(|span| find(span, describes_itself));
    described
        .or_else(|| find(value_of(Role::Name)?, |_, _| true))
        .or_else(|| find(Span::new(file.body_start, end), addresses_the_agent))
}

/// The first "read-only" that passes the test, which gets the other words of its clause, nearest first.
fn mention(text: &str, is_claim: fn(&[&str], &[&str]) -> bool) -> Option<Span> {
    let lower = crate::text::prefix(text, 4 * OPENING_BYTES).to_ascii_lowercase();
    if !lower.contains("only") {
        return None;
    }
    let ends_clause = |c: char| ".;:!?()[]\n—".contains(c);
    let separates = |c: char| !(c.is_alphanumeric() || c == '\'');
    lower.match_indices("only").find_map(|(at, _)| {
        let start = ["read-", "read ", "read"].iter().find_map(|read| lower[..at].strip_suffix(read))?.len();
        let before = lower[..start].rsplit(ends_clause).next()?.rsplit(separates).filter(|word| !word.is_empty());
        let after = lower[at + 4..].split(ends_clause).next()?.split(separates).filter(|word| !word.is_empty());
        let before: Vec<&str> = before.skip_while(|word| FILLERS.contains(word)).collect();
        // "Read only the changed files" is an instruction to read.
        let is_verb = lower[start..].starts_with("read ")
            && matches!(before[..], [] | ["you", ..])
            && lower[at + 4..].starts_with(' ');
        let after: Vec<&str> = after.take(4).collect();
        if !is_verb && is_claim(&before, &after) { Some(Span::new(start, at + 4)) } else { None }
    })
}

fn describes_itself(before: &[&str], after: &[&str]) -> bool {
    let names_a_role = after
        .iter()
        .take_while(|word| !matches!(**word, "and" | "or" | "for" | "to" | "of"))
        .any(|word| ROLES.contains(word));
    let is_own = matches!(
        before,
        [] | ["operates" | "runs" | "works" | "stays" | "remains", ..] | ["is", "it" | "agent" | "this", ..] | ["is"]
    );
    is_own
        || addresses_the_agent(before, after)
        || (names_a_role && !before.iter().any(|word| matches!(*word, "not" | "to" | "spawns" | "launches" | "unlike")))
}

fn addresses_the_agent(before: &[&str], _after: &[&str]) -> bool {
    matches!(
        before,
        ["are" | "operate" | "stay" | "remain" | "work", "you", ..]
            | ["you're" | "you", ..]
            | ["is", "agent" | "role", "this" | "your", ..]
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    #[test]
    fn a_shell_or_delegation_breaks_the_claim() {
        let agent = |description: &str, tools: &str, body: &str| {
            Case::new(
                ".claude/agents/a.md",
                &format!("---\nname: a\ndescription: {description}\ntools: {tools}\n---\n{body}\n"),
            )
        };
        agent("Read-only code review.", "Read, Write", "Text").finds(&RULE).info("Read-only", "write files (`Write`)");
        let misspelt = "---\nname: a\ndescription: Read-only review.\nallowedTools: Read\n---\nText\n";
        Case::new(".claude/agents/a.md", misspelt).finds(&RULE).info("Read-only", "write files");
        let with_shell = agent("Read-only code review.", "Read, Bash", "Text").finds(&RULE);
        assert_eq!(with_shell.finding.severity, crate::finding::Severity::Info);
        agent("d", "Edit, Agent", "You are a strictly read-only scout.")
            .finds(&RULE)
            .warning("read-only", "start agents");
        agent("Read-only by default.", "Edit", "Text").finds(&RULE).info("Read-only", "write files");
        agent("Read-only on code; writes the report.", "Edit", "Text").finds(&RULE).info("Read-only", "write files");
        agent("d", "Edit", "You read only the file that you need.").lacks(&RULE);
        agent("A read-only reviewer.", "Read, Grep", "Text").lacks(&RULE);
        agent("Creates read-only replicas.", "Bash", "Read only the files that changed.").lacks(&RULE);
    }

    #[test]
    fn tools_that_another_key_adds_are_reported_there() {
        let text = "---\nname: a\ndescription: A read-only planner.\ntools: Read, Bash\nmemory: project\n---\nText\n";
        Case::new(".claude/agents/a.md", text).finds(&RULE).info("read-only", "write files");
        let editor = text.replace("Bash", "Edit");
        Case::new(".claude/agents/a.md", &editor).finds(&RULE).warning("read-only", "write files");
    }

    #[test]
    fn edits_that_are_confined_to_a_report_are_meant() {
        let agent = |otherwise: &str| {
            let rules = format!("permission:\n  edit:\n    \"*\": {otherwise}\n    \"*/report.md\": allow");
            let text = format!("---\ndescription: A read-only scout.\n{rules}\n---\nText\n");
            Case::new(".opencode/agent/a.md", &text).finds(&RULE)
        };
        agent("deny").info("read-only", "write files");
        agent("allow").warning("read-only", "write files");
    }
}
