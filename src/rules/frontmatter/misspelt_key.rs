use super::prelude::*;
use crate::profile::matcher::Match;
use crate::profile::{
    Activation, Fit, Key, Kind, Purpose, Refers, Role, Shape, Support, Value, Vocabulary, Words, vocabularies,
};
use crate::syntax::node::{Entry, Node};
use crate::text::spelling::near_miss;
use std::collections::BTreeSet;

pub static RULE: Rule = Rule::frontmatter(
    "misspelt-key",
    Severity::Error,
    "A key is a misspelling of a real one, so the default applies.",
    "Runtimes match keys exactly. Another case or separator, a slip, a plural, a shortened name or another runtime's \
     name for the same thing is ignored, and the default applies: `inherit_mcp: false` leaves `inheritMcp` true. It is \
     an error if the key restricts permissions or the file does not load, else a warning, and a note where the default \
     is what was asked for, only a colour is lost, an empty list disables nothing, a skill has a rule's `globs`, \
     a list stands under the plural of a key for one name, or \
     `applies_to` lists words and no files. Rename the key.",
);

pub fn check(cx: &Context) -> Vec<Finding> {
    let misspellings = cx.key_faults().filter_map(|fault| match fault.kind {
        KeyFaultKind::UnknownKey { entry, meant: Some(meant), twin } => Some(finding(cx, fault, entry, meant, twin)),
        _ => None,
    });
    misspellings.collect()
}

fn finding(cx: &Context, fault: &KeyFault, entry: &Entry, meant: Match, twin: Option<&Entry>) -> Finding {
    let key = meant.key;
    let instead = match (twin, key.support) {
        (Some(_), _) => format!("only `{}` counts", key.name),
        (_, Support::Unsupported(_)) => format!("nothing changes; `{}` is unsupported here too", key.name),
        _ => cx.statement(key),
    };
    let relation = if meant.is_respelling { "is a typo for" } else { "is no key here; it stands for" };
    let mut message =
        format!("{} {relation} `{}`. {}", code(&entry.key), key.name, cx.consequence(fault.outcome.value, &instead));
    let is_unfit = !meant.is_respelling && key.shape.fit(&entry.value) == Fit::No;
    if is_unfit && key.permission.is_some() && twin.is_none() {
        message += &format!(". `{}` takes {}", key.name, key.shape.expects());
    }
    if !meant.is_respelling && key.pre_approves() && key.is_supported() {
        message += &format!(". Note that `{}` only pre-approves tools, and never restricts", key.name);
    }
    let is_a_subject = names_a_program(entry, key);
    if is_a_subject {
        message += ". Its value is no runtime's tool, so it may only say what the file is about";
    }
    let is_harmless = is_a_subject || is_the_authors_own(cx, entry, key, twin) || loses_nothing(cx, entry, meant, twin);
    let severity = if fault.outcome.value.stops_loading() {
        cx.severity(fault.outcome, Stake::Permission)
    } else if is_harmless || (key.pre_approves() && !(key.is_supported() && meant.is_respelling)) {
        // A list under another name was not written to waive approval, and at worst the user is asked.
        Severity::Info
    } else {
        // Beside the real key, `allow` or a value that could not be one of its takes no permission away.
        let is_beside_the_point = twin.is_some() && (is_unfit || entry.value.string() == Some("allow"));
        cx.severity(
            fault.outcome,
            if is_beside_the_point || !key.is_supported() || key.pre_approves() {
                Stake::Other
            } else {
                Stake::of(key)
            },
        )
    };
    let finding = Finding::new(&RULE, fault.span, message).severity(severity).about(fault.name(&entry.key));
    match twin {
        Some(twin) => {
            let removal = if has_same_value(entry, twin) { amend::remove_entry(cx.text(), entry) } else { None };
            let fix = removal.map(|edit| Fix::certain(format!("Remove {}", code(&entry.key)), edit));
            finding.related(None, twin.span(), "this is the one that counts").fixes(fix)
        }
        None if key.is_supported() => finding.fixes([rename(cx, entry, meant)]),
        None => finding,
    }
}

/// Whether its value shows that it was never meant as the key that it resembles.
fn is_the_authors_own(cx: &Context, entry: &Entry, key: &Key, twin: Option<&Entry>) -> bool {
    let takes_names = matches!(key.shape, Shape::Words(Words { refers: Refers::Named { .. }, .. }));
    let is_unforked_skill = cx.profile().kind == Kind::Skill && cx.source.meant.entry("context").is_none();
    let fewest_names = if is_unforked_skill { 1 } else { 2 };
    // A list under the plural of a key that takes one name is the author's own record.
    let lists_names = takes_names && entry.value.items().len() >= fewest_names;
    let is_own_list = is_plural_list(entry, key) && (lists_names || (twin.is_some() && key.permission.is_none()));
    // No slip turns one value into a map: that is another key, such as state that the runtime keeps there.
    let is_free_table = key.permission.is_none() && !entry.value.entries().is_empty();
    let is_one_setting = cx.profile().kind == Kind::Settings && is_table_of_one(entry, key);
    let is_own_table = is_free_table && (key.shape.fit(&entry.value) == Fit::No || is_one_setting);
    // A prompt's `agent`, beside an agent's own `agents`.
    let is_extra = twin.is_some() && takes_names && is_plural_of(key.name, &entry.key);
    let is_an_audience = key.role == Role::Scope && entry.key.starts_with("applies") && holds_only_words(entry);
    let is_commented_out = entry.key.starts_with("<!--") || entry.key.starts_with("// ");
    is_own_list || is_own_table || is_extra || is_an_audience || is_commented_out
}

/// Whether all is as its author wanted, although the key is ignored.
fn loses_nothing(cx: &Context, entry: &Entry, meant: Match, twin: Option<&Entry>) -> bool {
    let key = meant.key;
    let denies_nothing = key.name.starts_with("disabled") && entry.value.list().is_some_and(<[Node]>::is_empty);
    // A skill is chosen by its description, with or without a scope.
    let only_offers_more = cx.profile().kind == Kind::Skill && key.role == Role::Scope && !meant.is_respelling;
    // `mode: subagent` for `subagent: true`.
    let switches_it_on = entry.value.string() == Some(key.name) && cx.effective().settings.value(key.name).is_true();
    let is_lax = twin.is_none() && !meant.is_respelling && key.is_lax(&entry.value);
    if denies_nothing || only_offers_more || switches_it_on || is_lax {
        return true;
    }
    match twin {
        Some(twin) => has_same_value(entry, twin) || lists_the_same_words(entry, twin),
        None => asks_for_the_default(cx, entry, meant),
    }
}

fn has_same_value(one: &Entry, other: &Entry) -> bool {
    Value::of(&one.value) == Value::of(&other.value)
}

/// `applies_to: [reviewers, testers]` names no files.
fn holds_only_words(entry: &Entry) -> bool {
    let is_words = |item: &Node| item.string().is_some_and(|text| !text.contains(['*', '/', '.']));
    let items = entry.value.items();
    is_words(&entry.value) || (!items.is_empty() && items.iter().all(is_words))
}

/// In any order, as a list or as one string.
fn lists_the_same_words(one: &Entry, other: &Entry) -> bool {
    let words = |entry: &Entry| -> BTreeSet<String> {
        let texts = entry.value.items().iter().chain([&entry.value]).filter_map(Node::string);
        texts.flat_map(|text| text.split([',', ' '])).filter(|word| !word.is_empty()).map(str::to_owned).collect()
    };
    let ours = words(one);
    !ours.is_empty() && ours == words(other)
}

fn is_plural_list(entry: &Entry, singular: &Key) -> bool {
    is_plural_of(&entry.key, singular.name) && entry.value.list().is_some()
}

fn is_plural_of(plural: &str, singular: &str) -> bool {
    plural.strip_suffix('s') == Some(singular)
}

/// `tool: jest` says what an agent is about. No runtime has a tool of that name.
fn names_a_program(entry: &Entry, plural: &Key) -> bool {
    let Shape::Words(Words { refers: Refers::Tools(list), .. }) = plural.shape else { return false };
    if list.purpose != Purpose::Allow || !is_plural_of(plural.name, &entry.key) {
        return false;
    }
    let is_one_word = |value: &&str| !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || c == '-');
    let Some(value) = entry.value.string().filter(is_one_word) else { return false };
    let tools = vocabularies().flat_map(Vocabulary::names);
    tools.chain(["none", "read-only"]).all(|tool| near_miss(value, [tool]).is_none())
}

/// `[project]` with plain values describes one thing, where `[projects]` holds a table for each of many.
fn is_table_of_one(entry: &Entry, plural: &Key) -> bool {
    let known: &[Key] = if let Shape::Record(record) = plural.shape { record.keys } else { &[] };
    let is_own = |member: &Entry| member.value.map().is_none() && known.iter().all(|key| key.name != member.key);
    is_plural_of(plural.name, &entry.key) && entry.value.entries().iter().all(is_own)
}

fn asks_for_the_default(cx: &Context, entry: &Entry, Match { key, is_respelling }: Match) -> bool {
    // A name that is not even near the real one, set to allow, gives up nothing that its author counts on.
    let has_all_tools = cx.effective().grants.tools.as_ref().is_none_or(|tools| tools.all);
    let switches_on = entry.value.boolean() == Some(true) && has_all_tools;
    if !is_respelling && (entry.value.string() == Some("allow") || switches_on) {
        return Value::of(&entry.value) == key.default.value(cx.source.path);
    }
    // Whoever next edits an agent's misspelt permission key believes that it works.
    if key.permission.is_some() && matches!(cx.profile().kind, Kind::Agent | Kind::Settings) {
        return false;
    }
    let is_always_on = cx.effective().grants.activation == Some(Activation::Always);
    // Whatever keeps the rule from loading has a finding of its own.
    let is_dropped_rule = cx.profile().kind == Kind::Rule && cx.effective().loads == Some(false);
    if key.role == Role::Scope && (is_always_on || is_dropped_rule) {
        let is_meant_to_be = cx.source.meant.entry("alwaysApply").and_then(|always| always.value.boolean());
        let matches_all = |glob: &Node| matches!(glob.string(), Some("**" | "**/*" | ""));
        let is_everything = entry.value.list().map_or(matches_all(&entry.value), |globs| globs.iter().all(matches_all));
        return is_meant_to_be == Some(true) || is_everything || entry.value.is_null();
    }
    Value::of(&entry.value) == key.default.value(cx.source.path)
}

fn rename(cx: &Context, entry: &Entry, Match { key, is_respelling }: Match) -> Fix {
    let (title, edit) = (format!("Rename to `{}`", key.name), Edit::replace(entry.key_span, key.name));
    // No slip turns one value into a list or a map, so the real key would only reject it.
    let is_slip = is_respelling && entry.value.entries().is_empty();
    match entry.value.scalar().and_then(|value| key.translate(&entry.key, value)) {
        Some(value) => {
            let new_value = Edit::replace(entry.value.span, amend::literal(cx.profile().format, value));
            Fix::certain(format!("Write `{}: {value}`", key.name), edit).and([new_value])
        }
        None if is_plural_list(entry, key) && key.shape.read_whole(&entry.value).is_none() => Fix::option(title, edit),
        None if is_slip || key.shape.fit(&entry.value) > Fit::No => Fix::certain(title, edit),
        None => Fix::option(title, edit),
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::finding::Severity;
    use crate::testing::{AGENT_MD, ANTIGRAVITY, CLAUDE, Case, GEMINI, OPENCODE, SKILL};

    #[test]
    fn says_what_applies_and_renames_the_key() {
        AGENT_MD
            .with("inherit_mcp: false")
            .finds(&RULE)
            .error("inherit_mcp", "`inheritMcp` is `true`")
            .fixed_safely("inheritMcp: false");
        CLAUDE.with("max_turns: 3").finds(&RULE).warning("max_turns", "no limit").fixed_safely("maxTurns: 3");
    }

    #[test]
    fn a_borrowed_name_keeps_its_meaning() {
        CLAUDE
            .with("allowedTools: Read")
            .finds(&RULE)
            .error("allowedTools", "every tool")
            .fixed_safely("\ntools: Read");
        ANTIGRAVITY.with("mode: subagent").finds(&RULE).info("mode", "`subagent`").fixed_safely("subagent: true");
    }

    #[test]
    fn a_rename_that_widens_is_unsafe() {
        AGENT_MD.with("commandPolicy: allow").finds(&RULE).fixed_unsafely("commandExecutionPolicy: allow");
        SKILL.with("allowed_tools: Bash").finds(&RULE).fixed_unsafely("allowed-tools: Bash");
    }

    #[test]
    fn severity_follows_what_is_lost() {
        SKILL.with("user_invocable: true").finds(&RULE).info("user_invocable", "`true`");
        SKILL.with("user_invocable: false").finds(&RULE).warning("user_invocable", "`true`");
        SKILL.with("allowed_tools: Read").finds(&RULE).warning("allowed_tools", "nothing is pre-approved");
        SKILL.with("tools: Read").finds(&RULE).info("tools", "never restricts");
    }

    #[test]
    fn nested_keys_count() {
        GEMINI
            .with("mcp_servers:\n  s:\n    includeTools: [a]")
            .finds(&RULE)
            .error("includeTools", "every tool of the server");
        OPENCODE.with("permission:\n  Bash: deny").finds(&RULE).error("Bash", "`allow`").fixed_safely("  bash: deny");
        CLAUDE.with("hooks:\n  preToolUse: []").finds(&RULE).error("preToolUse", "no hook runs");
    }

    #[test]
    fn notes_are_never_typos() {
        CLAUDE
            .with("memo: project\nowner: x\nversion: 1\nmode: fast\ndescription-en: d\ntools_required: [Read]")
            .lacks(&RULE);
    }

    #[test]
    fn a_list_under_the_plural_of_a_key_for_one_name_is_a_note() {
        SKILL.with("agents: [planner, tester]").finds(&RULE).info("agents", "`agent`");
        assert!(SKILL.with("agents: [planner, tester]").findings(&RULE)[0].fixes[0].is_option);
        crate::testing::COPILOT.with("model: a\nmodels: [a, b]").finds(&RULE).info("models", "only `model` counts");
    }

    #[test]
    fn a_key_whose_value_the_real_one_could_not_take_is_another_key() {
        crate::testing::COPILOT.with("agent: agent\nagents: [Plan]").finds(&RULE).info("agent", "only `agents` counts");
        let state = crate::testing::Case::new(".claude/settings.json", r#"{"feedbackSurveyState": {"last": 1}}"#);
        assert_eq!(state.findings(&RULE)[0].severity, crate::finding::Severity::Info);
    }

    #[test]
    fn a_table_of_one_thing_is_no_typo_for_a_table_of_many() {
        let config = |text| crate::testing::Case::new(".codex/config.toml", text).finds(&RULE);
        config("[project]\nname = \"shop\"\n").info("project", "`projects`");
        config("[agent]\nenabled = false\n").warning("agent", "`agents`");
    }

    #[test]
    fn a_programs_name_is_no_list_of_tools() {
        CLAUDE.with("tool: jest").finds(&RULE).info("tool", "`tools`");
        CLAUDE.with("disallowedTool: git").finds(&RULE).error("disallowedTool", "`disallowedTools`");
        for value in ["Read", "read", "Raed", "none", "read_file", "jest, Read"] {
            CLAUDE.with(&format!("tool: {value}")).finds(&RULE).error("tool", "`tools`");
        }
    }

    #[test]
    fn another_name_that_allows_what_is_allowed_anyway_loses_nothing() {
        OPENCODE.with("permission:\n  agent: allow").finds(&RULE).info("agent", "`task`");
        OPENCODE.with("tools:\n  todo: true").finds(&RULE).info("todo", "`todowrite`");
        OPENCODE.with("tools:\n  '*': false\n  todo: true").finds(&RULE).error("todo", "`todowrite`");
        OPENCODE.with("permission:\n  agent: deny").finds(&RULE).error("agent", "`task`");
    }

    #[test]
    fn a_list_of_words_is_no_scope() {
        let rule = |list| {
            crate::testing::Case::new(".claude/rules/a.md", &format!("---\napplies_to: [{list}]\n---\nText\n"))
                .finds(&RULE)
        };
        rule("reviewers, testers").info("applies_to", "`paths`");
        rule("src/**").warning("applies_to", "`paths`");
    }

    #[test]
    fn a_lost_colour_is_a_note() {
        CLAUDE.with("colour: red").finds(&RULE).info("colour", "is a typo for `color`");
    }

    #[test]
    fn a_map_in_place_of_one_value_is_for_another_key() {
        CLAUDE.with("max_turns: {review: 2, fix: 5}").finds(&RULE).info("max_turns", "`maxTurns`");
    }

    #[test]
    fn a_list_of_patterns_for_every_file_asks_for_the_default() {
        let rule = |globs| {
            crate::testing::Case::new(".claude/rules/a.md", &format!("---\nglobs: [{globs}]\n---\nText\n")).finds(&RULE)
        };
        rule("'**/*'").info("globs", "`paths`");
        rule("'src/**'").warning("globs", "`paths`");
    }

    #[test]
    fn an_empty_list_disables_nothing() {
        let settings = |list| Case::new(".claude/settings.json", &format!(r#"{{"disabledMcpServers": {list}}}"#));
        assert_eq!(settings("[]").severities(&RULE), [Severity::Info]);
        assert_eq!(settings(r#"["db"]"#).severities(&RULE), [Severity::Error]);
    }

    #[test]
    fn a_skill_loses_nothing_by_a_list_of_agents_or_by_globs() {
        let skill = |keys| Case::new(".claude/skills/s/SKILL.md", &format!("---\ndescription: d\n{keys}\n---\nText\n"));
        assert_eq!(skill("agents: [otto]").severities(&RULE), [Severity::Info]);
        assert_eq!(skill("context: fork\nagents: [Explore]").severities(&RULE), [Severity::Error]);
        assert_eq!(skill("globs: src/**").severities(&RULE), [Severity::Info]);
    }

    #[test]
    fn a_second_list_of_the_same_tools_loses_nothing() {
        CLAUDE
            .with("tools: Read, Grep\nallowed-tools: [Grep, Read]")
            .finds(&RULE)
            .info("allowed-tools", "only `tools`");
        CLAUDE.with("tools: Read, Bash\nallowed-tools: [Read]").finds(&RULE).error("allowed-tools", "only `tools`");
    }

    #[test]
    fn a_scope_of_everything_is_no_loss_in_a_broken_rule_either() {
        let rule = crate::testing::Case::new(".clinerules/a.md", "---\nglobs: **/*\nalwaysApply: true\n---\nText\n");
        rule.finds(&RULE).info("globs", "`paths`");
    }

    #[test]
    fn a_key_that_asks_for_what_applies_or_is_commented_out_is_a_note() {
        use crate::testing::SKILL;
        SKILL.with("subagent_type: general-purpose").finds(&RULE).info("subagent_type", "`agent`");
        SKILL.with("subagent_type: Explore").finds(&RULE).error("subagent_type", "`agent`");
        let switched_off = SKILL.with("<!-- disable-model-invocation: true -->");
        switched_off.finds(&RULE).info("<!-- disable-model-invocation", "ignores it");
    }
}
