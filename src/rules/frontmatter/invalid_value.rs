use super::prelude::*;
use crate::profile::{Booleans, Class, Key, Outcome, Shape, Words};
use crate::syntax::node::{Data, Node, Style};
use crate::syntax::words::Split;
use crate::text::spelling::near_miss;

pub static RULE: Rule = Rule::frontmatter(
    "invalid-value",
    Severity::Error,
    "A value is of the wrong type, or is none of the allowed ones.",
    "Depending on the runtime the default applies, the file is dropped, or the whole configuration fails. The \
     message says which, and lists what is allowed. It is an error if the key governs permissions or the file \
     does not load, else a warning.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    cx.key_faults().filter_map(|fault| finding(cx, fault)).collect()
}

fn finding(cx: &Context, fault: &KeyFault) -> Option<Finding> {
    let KeyFaultKind::Invalid { key, owner, node, shape, is_part } = fault.kind else { return None };
    let written = match node.scalar() {
        Some(text) if node.style == Style::Quoted => format!("the string {}", code(text)),
        Some(text) if !node.is_null() => code(text),
        _ if node.is_null() => "an empty value".to_owned(),
        _ => match unfit_item(shape, node) {
            Some(item) => format!("a list with {}", code(item)),
            None => node.type_name().to_owned(),
        },
    };
    let subject = format!("{}`{}`", if is_part { "An entry of " } else { "" }, fault.name(key.name));
    let consequence = match fault.outcome.value {
        Outcome::Ignored | Outcome::ReadAsNothing if is_part && matches!(shape, Shape::Text) => {
            cx.consequence(Outcome::Ignored, "")
        }
        outcome => cx.consequence(outcome, &cx.statement(owner)),
    };
    let message = format!("{subject} has to be {}, not {written}. {consequence}", shape.expects());
    let means_the_default = node.scalar().is_some_and(|text| key.off.contains(&text));
    if means_the_default && let Some(entry) = cx.source.meant.entry(key.name) {
        let fix =
            amend::remove_entry(cx.text(), entry).map(|edit| Fix::certain(format!("Remove `{}`", key.name), edit));
        return Some(Finding::new(&RULE, fault.span, message).severity(Severity::Info).about(key.name).fixes(fix));
    }
    // A list of files where one of a few words belongs is the author's own key of that name, and asks for none of them.
    let is_own_key = matches!(shape, Shape::Choice(_))
        && node.items().iter().any(|item| item.string().is_some_and(|text| text.contains(['/', '.'])));
    let is_harmless = is_own_key && owner.permission.is_none() && fault.outcome.value == Outcome::Ignored;
    let severity = if is_harmless { Severity::Info } else { cx.severity(fault.outcome, Stake::of(owner)) };
    let finding = Finding::new(&RULE, fault.span, message).severity(severity).about(fault.name(key.name));
    Some(finding.fixes(fixes(cx, key, shape.for_node(node), node)))
}

/// What spoils a list where one value or a list of them may stand.
fn unfit_item<'a>(shape: &Shape, node: &'a Node) -> Option<&'a str> {
    let takes_lists = shape.read_whole(&Node { data: Data::List(Vec::new()), ..*node }).is_some();
    if !matches!(shape, Shape::Custom(..)) || !takes_lists {
        return None;
    }
    node.items().iter().find(|item| shape.read_whole(item).is_none())?.scalar()
}

fn fixes(cx: &Context, key: &Key, shape: &Shape, node: &Node) -> Vec<Fix> {
    let is_editable = !node.span.is_empty() && (node.style != Style::Block || node.list().is_some());
    let change = |value: &str| {
        let value = amend::literal(cx.profile().format, value);
        (format!("Change to {}", code(&value)), Edit::replace(node.span, value))
    };
    let certain = |value: &str| {
        let (title, edit) = change(value);
        vec![Fix::certain(title, edit)]
    };
    let text = node.scalar().unwrap_or_default();
    let is_data = !cx.profile().format.is_frontmatter();
    match shape {
        _ if !is_editable => Vec::new(),
        Shape::Words(Words { string: None, .. }) if is_data && node.string().is_some() => {
            let list = format!("[{}]", node.span.of(cx.text()));
            vec![Fix::certain("Make it a list", Edit::replace(node.span, list))]
        }
        Shape::Text | Shape::Scalar | Shape::Custom(..) if is_data && node.scalar().is_none() => Vec::new(),
        Shape::Choice(choices) if node.scalar().is_some() => {
            match key.translate(key.name, text).or_else(|| near_miss(text, choices.names())) {
                Some(meant) => certain(meant).into_iter().map(|fix| fix.and(shell_removal(cx, key, text))).collect(),
                None => choices.names().map(change).map(|(title, edit)| Fix::option(title, edit)).collect(),
            }
        }
        Shape::Bool(_) => Booleans::Loose.read(node).map_or(Vec::new(), |flag| certain(&flag.to_string())),
        Shape::Count | Shape::Number if shape.read_whole(&Node { style: Style::Plain, ..node.clone() }).is_some() => {
            certain(text)
        }
        Shape::Words(Words { string: None, .. }) if node.string().is_some() => {
            let items: Vec<String> = Split::CommasOutsideBraces.words(text).map(amend::flow_item).collect();
            certain(&format!("[{}]", items.join(", ")))
        }
        Shape::Words(Words { list: None, string: Some(split), .. })
            if *split != Split::Never && node.style == Style::Flow =>
        {
            let items: Option<Vec<&str>> = node.list().and_then(|items| items.iter().map(Node::string).collect());
            items.map_or(Vec::new(), |items| certain(&crate::syntax::yaml::quote(&items.join(","))))
        }
        Shape::Text | Shape::Scalar | Shape::Custom(..)
            if node.string().is_none() && node.style != Style::Block && !node.is_null() =>
        {
            let source = node.span.of(cx.text());
            let quoted = Node { style: Style::Quoted, data: Data::Scalar(source.to_owned()), ..*node };
            let fix = Fix::certain("Quote the value", amend::quote_span(cx.text(), node.span));
            Vec::from_iter(shape.read_whole(&quoted).map(|_| fix))
        }
        _ => Vec::new(),
    }
}

/// A policy of "deny" is kept only by taking the shell away too.
fn shell_removal(cx: &Context, key: &Key, value: &str) -> Option<Edit> {
    if key.no_shell != Some(value) {
        return None;
    }
    let vocabulary = cx.profile().vocabulary?;
    let is_shell = |name: &str| vocabulary.resolve(name).any(|tool| tool.job.class() == Some(Class::Shell));
    let (shell, _) = cx.tools().find(|(item, _)| is_shell(&item.text))?;
    let list = &cx.source.meant.entry(shell.key.name)?.value;
    let position = list.list()?.iter().position(|item| item.string().is_some_and(is_shell))?;
    amend::remove_item(cx.text(), list, position)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{AGENT_MD, ANTIGRAVITY, CLAUDE, GEMINI, OPENCODE};

    #[test]
    fn lists_the_values_and_guesses_none() {
        let found = AGENT_MD.with("commandExecutionPolicy: allways").finds(&RULE);
        found.error("allways", "`deny`, `ask` or `allow`").error("allways", "is `ask`").has_no_automatic_fix();
    }

    #[test]
    fn each_runtime_has_its_outcome() {
        CLAUDE.with("background: yes").finds(&RULE).warning("yes", "ignores it").fixed_safely("background: true");
        CLAUDE.with("tools:\n  read: true").finds(&RULE).error("read: true", "`tools` is `[]`");
        GEMINI
            .with("tools: glob, read_file")
            .finds(&RULE)
            .error("glob, read_file", "does not load")
            .fixed_safely("[glob, read_file]");
        OPENCODE.with("color: orange").finds(&RULE).error("orange", "whole configuration");
    }

    #[test]
    fn deny_takes_the_shell_away() {
        let agent =
            ANTIGRAVITY.with("inheritMcp: false\ntools: [view_file, run_command]\ncommandExecutionPolicy: deny");
        agent.finds(&RULE).error("deny", "does not load").fixed_safely("[view_file]\ncommandExecutionPolicy: off");
    }

    #[test]
    fn a_wrong_word_for_the_default_loses_nothing() {
        CLAUDE.with("memory: false").finds(&RULE).info("false", "off").fixed_safely("description: d\n---");
    }

    #[test]
    fn a_bare_off_is_a_policy() {
        ANTIGRAVITY.with("commandExecutionPolicy: off\nhidden: yes").lacks(&RULE);
    }

    #[test]
    fn a_list_of_files_under_a_choice_is_the_authors_own_key() {
        crate::testing::SKILL.with("context: [docs/a.md]").finds(&RULE).info("[docs/a.md]", "`fork` or `inline`");
    }

    #[test]
    fn a_word_for_no_fork_asks_for_the_default() {
        let skill = |value| crate::testing::SKILL.with(&format!("context: {value}")).finds(&RULE);
        skill("none").info("none", "`inline`");
        skill("forked").warning("forked", "`inline`");
    }

    #[test]
    fn a_mode_that_asks_for_the_parents_is_a_note() {
        CLAUDE.with("permissionMode: inherit").finds(&RULE).info("inherit", "the parent's mode");
    }

    #[test]
    fn the_entry_that_spoils_a_list_is_named() {
        let manifest = r#"{"name": "a", "skills": ["./one", "two"]}"#;
        let plugin = crate::testing::Case::new(".claude-plugin/plugin.json", manifest);
        plugin.finds(&RULE).error(r#"["./one", "two"]"#, "not a list with `two`");
    }

    #[test]
    fn an_inherited_effort_is_what_applies() {
        CLAUDE.with("effort: inherit").finds(&RULE).info("inherit", "the parent's");
        CLAUDE.with("effort: huge").finds(&RULE).warning("huge", "the parent's");
    }
}
