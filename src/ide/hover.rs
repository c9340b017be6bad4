//! What applies, and why, as Markdown.

use super::View;
use super::completion::vocabulary_of;
use super::inventory::approval_place;
use crate::analysis::summary::{self, Summary};
use crate::effective::{Effective, Item};
use crate::model::{File, Session};
use crate::permission::Place;
use crate::profile::matcher::meant_key;
use crate::profile::{
    Key, Kind, Origin, PROFILES, Profile, Purpose, Refers, Role, Runtime, Setting, Shape, Standing, Support, Words,
};
use crate::rules::prose::redact;
use crate::syntax::node::{Entry, Node};
use crate::syntax::words::tool_and_pattern;
use crate::text::{Span, code, line_around};

pub struct Hover {
    pub span: Span,
    /// In Markdown.
    pub text: String,
    /// Lines to link to, each after the words that say what it decides.
    pub places: Vec<(String, Place)>,
}

impl Hover {
    pub fn new(span: Span, text: &str) -> Self {
        Self { span, text: redact(text).into_owned(), places: Vec::new() }
    }
}

/// What a permission rule matches comes before what is said about the key under the pointer.
pub fn hover(view: View, offset: usize) -> Option<Hover> {
    let file = view.file;
    let on_keys = on_keys_or_file(view, offset);
    let Some(rule) = (file.profile().rule_at)(&file.head.meant.entries, offset) else { return on_keys };
    let mut hover = Hover::new(line_around(&file.text, offset).trimmed(&file.text), &rule);
    if let Some(Hover { text, places, .. }) = on_keys {
        hover.text += &format!("\n\n---\n\n{text}");
        hover.places = places;
    }
    Some(hover)
}

fn on_keys_or_file(view: View, offset: usize) -> Option<Hover> {
    let (file, meant) = (view.file, &view.file.head.meant);
    let has_keys = meant.block.is_some() && !file.profile().keys.is_empty();
    let marks = match meant.fences {
        Some(fences) if has_keys => vec![fences.open, fences.close.unwrap_or(fences.open)],
        _ if has_keys => Vec::from_iter(meant.opener),
        _ => vec![file.first_line()],
    };
    if has_keys && let Some(mut hover) = on_entries(view, file.profile().keys, &meant.entries, None, offset) {
        let key = entry_at(&meant.entries, offset).and_then(|entry| file.profile().key(&entry.key));
        if key.is_some_and(|key| key.permission.is_some()) {
            let deciding = approval_line(file, &Summary::of(file, view.tree));
            hover.places.extend(deciding.filter(|(_, place)| *place.path != file.path));
        }
        return Some(hover);
    }
    let mark = marks.into_iter().find(|mark| mark.touches(offset))?;
    let summary = Summary::of(file, view.tree);
    let places = Vec::from_iter(approval_line(file, &summary));
    Some(Hover { places, ..Hover::new(mark, &whole_file(view, &summary)) })
}

fn approval_line(file: &File, summary: &Summary) -> Option<(String, Place)> {
    let words = format!("For this agent, {}: see", summary.abilities.approval?.describe());
    Some((words, approval_place(file, summary)?))
}

fn whole_file(view: View, summary: &Summary) -> String {
    let (effective, profile) = (view.file.effective(), view.file.profile());
    let mut parts = vec![format!("**{}** · {}", profile.id, summary.headline())];
    parts.extend(summary.abilities.tools.as_ref().map(|tools| format!("Tools: {}", code(&tools.describe()))));
    // A settings file has too many keys to list the absent ones.
    let is_listed = |setting: &&Setting| profile.kind != Kind::Settings || setting.origin != Origin::Absent;
    let mut settings: Vec<&Setting> = effective.settings.all().filter(is_listed).collect();
    settings.sort_by_key(|setting| setting.key.permission.is_none());
    if !settings.is_empty() {
        let rows: String = settings.into_iter().map(table_row).collect();
        parts.push(format!("| Key | Applied | Why |\n|---|---|---|{rows}"));
    }
    parts.extend(summary::notes(view.file, view.tree));
    let reason = &effective.settings.placement.reason;
    parts.push(format!("It has this profile because {reason}. Evidence: {}.", profile.evidence));
    parts.join("\n\n")
}

fn table_row(setting: &Setting) -> String {
    let emphasis = if setting.key.permission.is_some() { "**" } else { "" };
    let applied = setting.applied().replace('|', "\\|");
    format!("\n| {emphasis}`{}`{emphasis} | {applied} | {} |", setting.key.name, setting.origin.describe())
}

/// The hover of the innermost entry at `offset` that the profile has something to say about.
fn on_entries(
    view: View,
    keys: &'static [Key],
    entries: &[Entry],
    parent: Option<&Key>,
    offset: usize,
) -> Option<Hover> {
    let entry = entry_at(entries, offset)?;
    let is_on_key = entry.key_span.touches(offset);
    let Some(key) = Key::named(keys, &entry.key).or_else(|| Some(meant_key(keys, entry, entries)?.key)) else {
        if !is_on_key || parent.is_some() {
            return None;
        }
        let (id, outcome) = (view.file.profile().id, &view.file.profile().on_unknown_key);
        let (written, effect) = (code(&entry.key), outcome.value.label());
        let text = format!("{written} is no key of `{id}`: {effect}. Evidence: {}.", outcome.evidence);
        return Some(Hover::new(entry.key_span, &text));
    };
    if is_on_key {
        return Some(Hover::new(entry.key_span, &on_key(view, key, entry, parent)));
    }
    if let Some(inner) = in_value(view, key, &key.shape, &entry.value, offset) {
        return Some(inner);
    }
    let item = view.file.effective().items.iter().find(|item| item.span.touches(offset) && is_own_span(item));
    if let Some(item) = item
        && let Some(text) = on_item(view, item)
    {
        let is_rule = matches!(item.words.refers, Refers::Rules(_));
        let about_key = if is_rule { key.doc.to_owned() } else { on_key(view, key, entry, parent) };
        return Some(Hover::new(item.span, &format!("{text}\n\n---\n\n{about_key}")));
    }
    // Between the entries of a large map, the pointer is on nothing.
    if view.file.is_data() && scalar_at(&entry.value, offset).is_none() {
        return None;
    }
    let span = scalar_at(&entry.value, offset).map_or(entry.value_or_key_span(), |node| node.span);
    Some(Hover::new(span, &on_key(view, key, entry, parent)))
}

/// An item with escapes has its whole string's span, which is its own only if that string is never split.
fn is_own_span(item: &Item) -> bool {
    item.is_exact || matches!(item.words.refers, Refers::Rules(_))
}

/// The spans of tables can overlap, so an entry with a key or a value at `offset` goes before one that only spans it.
fn entry_at(entries: &[Entry], offset: usize) -> Option<&Entry> {
    let mut spanning = entries.iter().filter(|entry| entry.span().touches(offset));
    let is_at = |entry: &&Entry| {
        let mut has_key = entry.key_span.touches(offset);
        entry.value.walk(&mut |node| has_key |= node.entries().iter().any(|inner| inner.key_span.touches(offset)));
        has_key || scalar_at(&entry.value, offset).is_some()
    };
    spanning.clone().find(is_at).or_else(|| spanning.next())
}

fn scalar_at(node: &Node, offset: usize) -> Option<&Node> {
    let mut found = None;
    node.walk(&mut |part| {
        if part.scalar().is_some() && part.span.touches(offset) {
            found = Some(part);
        }
    });
    found
}

fn in_value(view: View, key: &Key, shape: &'static Shape, node: &Node, offset: usize) -> Option<Hover> {
    match shape.for_node(node) {
        Shape::Record(record) => on_entries(view, record.keys, node.map()?, Some(key), offset)
            .or_else(|| in_value(view, key, record.others.as_ref()?, &entry_at(node.map()?, offset)?.value, offset)),
        Shape::ListOf(shape) => node.list()?.iter().find_map(|item| in_value(view, key, shape, item, offset)),
        Shape::MapOf(shape) => in_value(view, key, shape, &entry_at(node.map()?, offset)?.value, offset),
        _ => None,
    }
}

fn on_key(view: View, key: &'static Key, entry: &Entry, parent: Option<&Key>) -> String {
    let (file, profile) = (view.file, view.file.profile());
    let setting = match parent {
        None => file.effective().settings.get(key.name).cloned(),
        Some(_) => None,
    };
    let setting = setting.unwrap_or_else(|| nested_setting(view, key, entry));
    let typo = if is_misspelt(entry, key) {
        format!("{} is not read. It stands for ", code(&entry.key))
    } else {
        String::new()
    };
    let why =
        if setting.origin == Origin::Absent { "the default, as the value is empty" } else { setting.origin.describe() };
    let mut parts = vec![format!("{typo}**`{}`**\n\nApplied: {} ({why})", key.name, setting.applied())];
    if file.effective().loads == Some(false) {
        parts.push(format!(
            "**{} does not load this {}**, so nothing in it applies.",
            profile.runtime.name,
            profile.kind.noun()
        ));
    }
    parts.push(key.doc.to_owned());
    parts.extend(key.caveat.map(|caveat| format!("Note: {caveat}.")));
    if key.pre_approves() || key.role == Role::Scope {
        parts.push(format!("This {}: {}.", profile.kind.noun(), Summary::of(file, view.tree).headline()));
    }
    if key.role == Role::Scope {
        parts.extend(summary::matching(file, view.tree));
    }
    let mut facts = facts_of(key, profile);
    if parent.is_none() {
        facts.extend(file.readers().iter().map(|reader| treatment_by(reader, &entry.key)));
    }
    parts.push(facts);
    parts.join("\n\n")
}

fn is_misspelt(entry: &Entry, key: &Key) -> bool {
    entry.key != key.name && Some(entry.key.as_str()) != key.also
}

fn facts_of(key: &Key, profile: &Profile) -> String {
    let takes = match key.shape {
        Shape::Choice(choices) => {
            choices.values.iter().map(|choice| format!("\n  - `{}`: {}", choice.name, choice.doc)).collect()
        }
        shape => format!(" {}", shape.expects()),
    };
    let support = match key.support {
        Support::Enforced if key.permission.is_some() => "enforced, and governs permissions".to_owned(),
        Support::Enforced => "enforced".to_owned(),
        Support::Advisory => "advisory: a hint to the model or the display".to_owned(),
        Support::Unsupported(boundary) => format!("unsupported in `{}`: {boundary}", profile.id),
    };
    let (default, evidence) = (key.default.describe(), profile.evidence_for(key));
    format!("- Default: {default}\n- Allowed:{takes}\n- Support: {support}\n- Evidence: {evidence}")
}

/// A further item of that list, on what another runtime makes of a key.
fn treatment_by(reader: &Effective, key: &str) -> String {
    let treatment = match reader.settings.get(key) {
        _ if reader.loads == Some(false) => "does not load the file".to_owned(),
        Some(theirs) => format!("applies {} ({})", theirs.applied(), theirs.origin.describe()),
        None => "has no such key".to_owned(),
    };
    format!("\n- {} reads this file too, and {treatment}", reader.profile.runtime.name)
}

/// A nested key applies if a field of some applied value comes from its entry.
fn nested_setting(view: View, key: &'static Key, entry: &Entry) -> Setting {
    let settings = &view.file.effective().settings;
    let absent = Setting::absent(key, &view.file.path);
    let outer = settings.all().find(|setting| setting.span.is_some_and(|span| span.meets(entry.key_span)));
    match (outer.and_then(|outer| outer.value.written_at(entry.span())), outer.map(|outer| outer.origin)) {
        (Some(value), _) => Setting { value: value.clone(), origin: Origin::Written, ..absent },
        _ if is_misspelt(entry, key) => Setting { origin: Origin::Misspelt, ..absent },
        (_, Some(Origin::Written) | None) => Setting { origin: Origin::Invalid, ..absent },
        (_, Some(origin)) => Setting { origin, ..absent },
    }
}

type Describer = fn(rule: &str) -> Option<String>;

/// What a skill pre-approves is written like the rules in its runtime's settings.
fn rule_describer(runtime: &Runtime) -> Option<Describer> {
    fn among(keys: &[Key]) -> Option<Describer> {
        keys.iter().find_map(|key| match key.shape {
            Shape::Words(Words { refers: Refers::Rules(describe), .. }) => Some(*describe),
            Shape::Record(record) => among(record.keys),
            _ => None,
        })
    }
    PROFILES.iter().filter(|profile| profile.runtime.id == runtime.id).find_map(|profile| among(profile.keys))
}

fn on_item(view: View, item: &Item) -> Option<String> {
    match item.words.refers {
        Refers::Tools(list) if list.purpose == Purpose::PreApprove && item.text.contains('(') => {
            rule_describer(view.file.profile().runtime)?(&item.text)
        }
        Refers::Tools(list) => {
            let name = tool_and_pattern(&item.text).0;
            let tool = vocabulary_of(view)?.resolve(name).next()?;
            let state = match (tool.standing, Summary::of(view.file, view.tree).abilities.tools) {
                (Standing::Retired, _) => "It is retired, and has no effect.",
                (Standing::Fatal, _) => "Listing it breaks the agent.",
                (_, Some(tools)) if list.purpose != Purpose::Match && tools.holds(tool.name) => "The agent holds it.",
                (_, Some(_)) if list.purpose != Purpose::Match => "The agent does not hold it.",
                _ => "",
            };
            Some(format!("**{}**: {}. {state}", code(name), tool.job.describe()))
        }
        Refers::Rules(describe) => describe(&item.text),
        Refers::Named { kind, .. } => {
            let target = Session::of(view.file, view.tree).meant_by(view.file, kind, &item.text)?.file;
            Some(format!(
                "**{}** in {}: {}",
                code(&item.text),
                code(&target.path),
                Summary::of(target, view.tree).headline()
            ))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::ide::at_cursor;
    use crate::testing::{AGENT_MD, CLAUDE, Case, GEMINI, PLUGIN, SKILL};

    #[track_caller]
    fn says(case: Case, expected: &[&str]) {
        let text = at_cursor(case, super::hover).unwrap().text;
        assert!(expected.iter().all(|words| text.contains(words)), "{text}");
    }

    #[test]
    fn a_misspelt_key_shows_what_applies() {
        let expected = [
            "**`inheritMcp`**",
            "Applied: `true` (the key is misspelt)",
            "Default: `true`",
            "`true` or `false`",
            "enforced",
            "not observed",
        ];
        says(AGENT_MD.with("inher$0it_mcp: false"), &expected);
        says(
            GEMINI.with("mcp_servers:\n  s:\n    inc$0ludeTools: [a]"),
            &["`include_tools`", "every tool of the server"],
        );
    }

    #[test]
    fn a_fence_shows_absent_keys_too() {
        says(Case::new("agent.md", "-$0--\nhidden: true\n---\n"), &["| **`inheritMcp`** | `true` | the default |"]);
    }

    #[test]
    fn half_typed_yaml_still_has_hovers() {
        says(PLUGIN.with("to$0ols: Read\nmodel: \"open"), &["every tool", "lost to a parse fault"]);
        says(PLUGIN.with("ho$0oks: {}"), &["unsupported", "hooks/hooks.json"]);
    }

    #[test]
    fn a_rule_says_what_it_matches_in_every_format() {
        says(SKILL.with("allowed-tools: Bash(npm$0 test *)"), &["`npm test`"]);
        says(Case::new("opencode.json", r#"{"permission": {"bash": {"git$0 *": "allow"}}}"#), &["`git"]);
        says(Case::new(".codex/rules/a.rules", "prefix_rule(pattern = [\"gi$0t\", \"push\"])"), &["`git push`"]);
    }

    #[test]
    fn a_rule_is_explained_once() {
        let case = Case::new("opencode.json", r#"{"permission": {"bash": {"git$0 *": "allow"}}}"#);
        let text = at_cursor(case, super::hover).unwrap().text;
        let about_rule = text.split("\n\n---\n\n").next().unwrap();
        assert_eq!(text.matches(about_rule).count(), 1, "{text}");
    }

    #[test]
    fn skills_rules_and_shared_files_are_explained() {
        says(SKILL.with("allowed-$0tools: Bash(git *)"), &["never restricts", "pre-approves `Bash(git *)`"]);
        says(
            Case::new(".claude/rules/a.md", "---\npa$0ths: \"*.ts\"\n---\n").and("a/b.ts", ""),
            &["a matching file", "match 1 file"],
        );
        says(CLAUDE.with("disallowed$0Tools: Bash"), &["Copilot reads this file too, and has no such key"]);
    }
}
