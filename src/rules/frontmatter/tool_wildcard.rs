use super::prelude::*;
use crate::effective::Item;
use crate::profile::{Outcome, Purpose, Star, ToolList};
use crate::syntax::words::tool_and_pattern;

pub static RULE: Rule = Rule::frontmatter(
    "tool-wildcard",
    Severity::Error,
    "A `*` in a tool list does not do what it says.",
    "In Claude Code a `*` in `disallowedTools` voids the whole list, a `*` among other `tools` grants everything, \
     and `Web*` matches nothing. Name the tools.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    cx.tools().filter_map(|(item, list)| finding(cx, item, list)).collect()
}

fn finding(cx: &Context, item: &Item, list: ToolList) -> Option<Finding> {
    let on_unknown = cx.profile().vocabulary?.on_unknown;
    let (name, _) = tool_and_pattern(&item.text);
    if !name.contains('*') || name.contains('(') || (name != "*" && (list.allows_wildcard)(name)) {
        return None;
    }
    let matches_nothing =
        |instead| format!("{} matches no tool. {}", code(name), cx.consequence(on_unknown.value, instead));
    let works_unquoted_elsewhere = (list.allows_wildcard)(name.trim_matches(['\'', '"']))
        && cx.readers.iter().any(|reader| reader.placement.is_joint);
    let (message, severity) = match (name, list.star, list.purpose) {
        ("*", Star::VoidsTheList, _) => (
            format!("`*` voids the whole of `{}`, so nothing is denied", item.key.name),
            cx.severity(on_unknown, Stake::Permission),
        ),
        ("*", Star::Everything, purpose) => {
            let is_alone = cx.tools().filter(|(other, _)| other.key.name == item.key.name).nth(1).is_none();
            if purpose != Purpose::Allow || is_alone {
                return None;
            }
            let severity = cx.severity(cx.profile().evidence.shows(Outcome::Ignored), Stake::Permission);
            ("This `*` grants every tool, whatever else is listed".to_owned(), severity)
        }
        (.., Purpose::Deny) => (matches_nothing("it denies nothing"), cx.severity(on_unknown, Stake::Permission)),
        _ if works_unquoted_elsewhere => {
            (matches_nothing("it grants nothing") + ". VS Code drops the quotes and accepts it", Severity::Info)
        }
        // At worst the user is asked once more.
        (.., Purpose::PreApprove) => (matches_nothing("it pre-approves nothing"), Severity::Info),
        _ => (matches_nothing("it grants nothing"), cx.severity(on_unknown, Stake::Other)),
    };
    Some(Finding::new(&RULE, item.span, message).severity(severity).about(format!("{} {name}", item.key.name)))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{CLAUDE, COPILOT};

    #[test]
    fn stars_that_mislead() {
        CLAUDE.with("disallowedTools: Write, *").finds(&RULE).error("*", "nothing is denied");
        CLAUDE.with("tools: Read, mcp__srv__ *").finds(&RULE).error("*", "every tool");
        CLAUDE.with("disallowedTools: Web*").finds(&RULE).error("Web*", "denies nothing");
        CLAUDE.with("tools: Read, mcp__*").finds(&RULE).warning("mcp__*", "grants nothing");
    }

    #[test]
    fn stars_that_work() {
        CLAUDE.with("tools: \"*\"\ndisallowedTools: mcp__*, mcp__srv__*").lacks(&RULE);
    }

    #[test]
    fn quotes_inside_a_string_suit_vs_code() {
        COPILOT.with("tools: read, 'github/*'").finds(&RULE).info("'github/*'", "VS Code drops the quotes");
    }
}
