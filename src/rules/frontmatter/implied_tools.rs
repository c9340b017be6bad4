use super::prelude::*;
use crate::profile::Class;

pub static RULE: Rule = Rule::frontmatter(
    "implied-tools",
    Severity::Error,
    "Another key adds tools to the tool list.",
    "In Claude Code `memory` adds Read, Write and Edit, and they work on any file. It is an error if the list gave no \
     way to change files, unless the prompt tells the agent to keep its memory, or the tree holds that. \
     List the tools, to say that this is meant, or take them away with `disallowedTools`.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let (grants, Some(vocabulary)) = (&cx.effective().grants, cx.profile().vocabulary) else { return Vec::new() };
    let is_of = |name: &str, class| vocabulary.resolve(name).any(|tool| tool.job.class() == Some(class));
    let added: Vec<&str> =
        grants.implied.iter().map(|&(tool, _)| tool).filter(|tool| is_of(tool, Class::Write)).collect();
    if added.is_empty() {
        return Vec::new();
    }
    let (_, key) = grants.implied[0];
    let mut listed = grants.tools.iter().flat_map(|tools| &tools.names).filter(|name| !added.contains(&name.as_str()));
    let could_write_anyway = listed.any(|name| is_of(name, Class::Write) || is_of(name, Class::Shell));
    let severity = if could_write_anyway { Severity::Info } else { Severity::Error };
    let mut message =
        format!("`{key}` adds {} to the tool list, for any file and not only the memory", code_list(&added, "and"));
    if cx.effective().settings.text("permissionMode") == "plan" {
        message += ". The mode `plan` blocks no edit: it asks, unless the parent accepts edits";
    }
    vec![Finding::new(&RULE, cx.key_span(key), message).severity(severity).about(key)]
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::CLAUDE;

    #[test]
    fn memory_makes_a_reader_a_writer() {
        CLAUDE.with("tools: Read\nmemory: project").finds(&RULE).error("memory", "`Write` and `Edit`");
        CLAUDE.with("tools: Read, Bash\nmemory: project").finds(&RULE).info("memory", "`Write` and `Edit`");
    }

    #[test]
    fn planning_does_not_hold_the_tools_back() {
        let planner = CLAUDE.with("tools: Read\nmemory: project\npermissionMode: plan");
        planner.finds(&RULE).error("memory", "blocks no edit");
    }

    #[test]
    fn denied_or_listed_tools_are_no_surprise() {
        CLAUDE.with("tools: Read\nmemory: project\ndisallowedTools: Write, Edit").lacks(&RULE);
        CLAUDE.with("memory: project").lacks(&RULE);
    }
}
