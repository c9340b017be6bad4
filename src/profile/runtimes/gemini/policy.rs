//! Policy files: their profile, and the rules in them that do not do what they say.

use super::super::prelude::*;
use super::ranking::{ALLOWED, bracketed, decision_of, is_read, one_or_more, tables_in};
use super::review::{literal_star, misnamed};
use super::rule::SHELL;
use super::{OBSERVED, RUNTIME, SOURCE, describe};
use crate::finding::Fix;
use crate::permission::Decision;
use crate::profile::layers::Layers;
use crate::text::{Edit, Span};

const ONE_OR_MORE: Shape = Shape::Words(&Words::list_or(Split::Never, Refers::Nothing));

const DECISIONS: Choices = Choices::exact(&[
    Choice::ranked(0, "deny", "The call is refused."),
    Choice::ranked(1, "ask_user", "The call needs approval."),
    Choice::ranked(2, "allow", "The call runs unasked."),
]);

const MODES: Choices = Choices::exact(&[
    Choice::new("default", "Edits and commands need approval."),
    Choice::new("autoEdit", "Edits run unasked."),
    Choice::new("plan", "Nothing is changed."),
    Choice::new("yolo", "Everything runs unasked."),
]);

const PRIORITY: Shape = Shape::Custom("a whole number from 0 to 999", |node| {
    node.number().filter(|number| (0.0..=999.0).contains(number) && number.fract() == 0.0).map(Value::Number)
});

/// Without it the rule matches more calls.
const fn condition(name: &'static str, shape: Shape, doc: &'static str) -> Key {
    Key::new(name, shape, doc)
        .default(Fallback::Unset("the rule matches every call of its tool"))
        .permission(Breadth::Granted)
}

const RULE: Record = Record::closed(
    &[
        Key::new("toolName", ONE_OR_MORE, "A tool, an agent's name, or `*`.").required().mistaken_as(&["tool"]),
        Key::new("decision", Shape::Choice(&DECISIONS), "What happens to a call that matches.")
            .required()
            .translations(&[
                Translation::new("decision", "ask", "ask_user"),
                Translation::new("decision", "prompt", "ask_user"),
                Translation::new("decision", "block", "deny"),
            ]),
        Key::new("priority", PRIORITY, "The highest matching rule wins. `tools.allowed` ranks at 300.").required(),
        condition("commandPrefix", ONE_OR_MORE, "Literal text that a command starts with."),
        condition("commandRegex", Shape::Text, "A regular expression for the start of a command, without `^`."),
        condition("argsPattern", Shape::Text, "A regular expression that is searched for in the arguments' JSON."),
        condition("mcpName", Shape::Text, "The MCP server, or `*` for any."),
        condition("subagent", Shape::Text, "The only agent that it applies to."),
        Key::new("modes", Shape::ListOf(&Shape::Choice(&MODES)), "The only modes in which it applies.")
            .default(Fallback::Unset("every mode")),
        flag("interactive", "Makes it apply only with a user present, or only without.").evidence(SOURCE),
        Key::new("toolAnnotations", ANY_MAP, "What the tool's server has to say about it.").evidence(SOURCE),
        flag("allowRedirection", "Lets an allowed command redirect unasked.").also("allow_redirection"),
        text("denyMessage", "What the model is told when it is refused.").also("deny_message").advisory(),
        note("name", "A name for people."),
        note("description", "What the rule is for."),
    ],
    OBSERVED.shows(Outcome::Ignored),
);

const FILES: Files = Files::Flat(&[".toml"]);

pub static POLICY: Profile = Profile {
    locations: &[Location::home(&[".gemini/policies"], FILES), Location::plugin(&["policies"], FILES)],
    keys: &[
        Key::new("rule", Shape::ListOf(&Shape::Record(&RULE)), "The rules, each under `[[rule]]`.")
            .permission(Breadth::Granted),
        Key::new("safety_checker", Shape::Any, "Further checks on calls that the rules let through.").evidence(SOURCE),
    ],
    on_invalid: OBSERVED.shows(Outcome::Dropped),
    lost_with_it: Some("every rule in it"),
    review: Some(review),
    rule_at: describe::rule_at,
    ..Profile::data("gemini-policy", &RUNTIME, Format::Toml, OBSERVED)
};

fn review(file: &Applied, scene: &Scene) -> Vec<Mistake> {
    let settings = Layers::of(scene.read_by("gemini-settings"));
    let mut mistakes = Vec::new();
    if !is_read(file, scene, &settings) && !scene.mirrors_a_home() {
        mistakes.extend(never_read(file));
    }
    for table in tables_in(file) {
        let is_allow = decision_of(table) == Some(Decision::Allow);
        let severity = if is_allow { Severity::Warning } else { Severity::Error };
        let mut dead = Vec::from_iter(anchored(file, table));
        for prefix in one_or_more(table, "commandPrefix") {
            dead.extend(literal_star(file, prefix, prefix.scalar().unwrap_or_default()));
        }
        if table.get("mcpName").is_none() {
            let tools = one_or_more(table, "toolName").into_iter();
            dead.extend(tools.filter_map(|tool| misnamed(file, tool, tool.scalar()?)));
        }
        mistakes.extend(dead.into_iter().map(|mistake| mistake.severity(severity)));
        mistakes.extend(outranked_by_settings(table, &settings));
    }
    mistakes
}

fn never_read(file: &Applied) -> Option<Mistake> {
    let first = file.entries.iter().find(|entry| entry.key == "rule")?;
    let message = match file.owner {
        Owner::User => "Gemini CLI does not read this file here, since `policyPaths` replaces the user's own policies",
        _ => {
            "Gemini CLI does not read a project's policies, so none of these rules applies. Listing the folder under \
             `policyPaths` in `.gemini/settings.json` loads it, in place of the user's own policies"
        }
    };
    Some(MistakeKind::MisplacedKey.at(first.key_span, message))
}

fn anchored(file: &Applied, table: &Node) -> Option<Mistake> {
    let expression = table.get("commandRegex").filter(|it| it.string().is_some_and(|text| text.starts_with('^')))?;
    let message = "`commandRegex` is put behind other text, so with `^` this rule never matches. It is matched from \
                   the command's start anyway";
    let anchor = Span::at(expression.span.start + expression.span.of(file.text).find('^')?, 1);
    Some(MistakeKind::DeadRule.at(expression.span, message).fixes([Fix::certain("Remove `^`", Edit::delete(anchor))]))
}

/// A restriction whose whole tool `tools.allowed` lets through first.
fn outranked_by_settings(table: &Node, settings: &Layers) -> Option<Mistake> {
    let priority = table.get("priority")?;
    if decision_of(table)? == Decision::Allow || priority.number()? >= f64::from(ALLOWED) {
        return None;
    }
    let tool = table.get("toolName")?.string()?;
    let prefix = table.get("commandPrefix").and_then(Node::string).unwrap_or_default();
    let covers = |entry: &str| match bracketed(entry) {
        Some((SHELL, allowed)) => tool == SHELL && (prefix == allowed || prefix.starts_with(&format!("{allowed} "))),
        _ => entry == tool,
    };
    let winner = settings.listed("tools.allowed").into_iter().find(|entry| covers(entry.text))?;
    let message = "This rule never decides: `tools.allowed` matches the same calls, and has the priority 300";
    let fix = Fix::guess("Raise the priority above 300", Edit::replace(priority.span, "310"));
    let mistake = MistakeKind::OverriddenRule.at(priority.span, message).severity(Severity::Error);
    Some(mistake.related(&winner.place, "this wins").fixes([fix]))
}
