//! The names of agents and skills: where a file uses one, what it means there, and who else uses it.

use super::View;
use crate::model::{Definition, File, Mention, Session, Tree};
use crate::profile::{Kind, Runtime};
use crate::syntax::node::{Entry, Node};
use crate::text::Span;

/// The tools that take a name, as in `Skill(deploy)`.
const CALLERS: [(&str, Kind); 3] = [("Agent", Kind::Agent), ("Task", Kind::Agent), ("Skill", Kind::Skill)];

/// Settings that go by names, each with the keys that lead to it. Lists on the way are entered.
const NAMING_SETTINGS: [(&[&str], Kind); 5] = [
    (&["skillOverrides"], Kind::Skill),
    (&["hooks", "SubagentStart", "matcher"], Kind::Agent),
    (&["hooks", "SubagentStop", "matcher"], Kind::Agent),
    (&["agents", "overrides"], Kind::Agent),
    (&["rule", "subagent"], Kind::Agent),
];

pub fn kind_called_by(tool: &str) -> Option<Kind> {
    CALLERS.iter().find(|(name, _)| *name == tool).map(|(_, kind)| *kind)
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "-_:".contains(c)
}

/// Every use of a name in a file, in the order of the text: among its keys, and as a call in a rule or in prose.
pub fn mentions(file: &File) -> Vec<Mention<'_>> {
    let mut found = file.mentions();
    found.extend(calls_in(&file.text));
    add_keys_of_call_maps(&file.head.meant.entries, &mut found);
    for (keys, kind) in NAMING_SETTINGS {
        let spans = names_at(keys, &file.head.meant.entries, &file.text).into_iter();
        found.extend(spans.map(|span| Mention { kind, name: span.of(&file.text), span }));
    }
    found.sort_by_key(|mention| mention.span);
    found.dedup_by_key(|mention| mention.span.start);
    found
}

pub(super) fn calls_in(text: &str) -> Vec<Mention<'_>> {
    let mut found = Vec::new();
    for open in memchr::memchr_iter(b'(', text.as_bytes()) {
        let Some((tool, kind)) = CALLERS.into_iter().find(|(tool, _)| text[..open].ends_with(tool)) else { continue };
        if text[..open - tool.len()].ends_with(char::is_alphanumeric) {
            continue;
        }
        let mut start = open + 1;
        loop {
            start += text[start..].len() - text[start..].trim_start_matches([' ', '"', '\'']).len();
            // A rule may go on with arguments: `Skill(deploy *)`, `Skill(deploy:*)`.
            let word = text[start..].split(|c| !is_in_name(c)).next().unwrap_or_default();
            let name = word.trim_end_matches(':');
            if name.is_empty() || text[start + name.len()..].starts_with('*') {
                break;
            }
            found.push(Mention { kind, name, span: Span::at(start, name.len()) });
            start += word.len() + 1;
            if kind != Kind::Agent || text.get(start - 1..start) != Some(",") {
                break;
            }
        }
    }
    found
}

/// The names in the setting that `keys` lead to: a map's keys, or the alternatives of a text such as `^(a|b)$`.
fn names_at(keys: &[&str], entries: &[Entry], text: &str) -> Vec<Span> {
    let Some((key, further)) = keys.split_first() else { return Vec::new() };
    let Some(Entry { value, .. }) = entries.iter().find(|entry| entry.key == *key) else { return Vec::new() };
    if !further.is_empty() {
        let maps: &[Node] = value.list().unwrap_or(std::slice::from_ref(value));
        return maps.iter().flat_map(|map| names_at(further, map.entries(), text)).collect();
    }
    let mut spans: Vec<Span> = value.entries().iter().map(|entry| entry.key_span).collect();
    if value.string().is_some() {
        let inner = value.inner_span(text);
        let mut start = inner.start;
        for alternative in inner.of(text).split('|') {
            let name = alternative.trim_start_matches(['^', '(']);
            spans.push(Span::at(start + alternative.len() - name.len(), name.trim_end_matches([')', '$']).len()));
            start += alternative.len() + 1;
        }
    }
    spans.retain(|span| !span.is_empty() && span.of(text).chars().all(is_in_name));
    spans
}

/// Some runtimes write such rules as a map: `task: {reviewer: allow}`.
fn add_keys_of_call_maps<'a>(entries: &'a [Entry], found: &mut Vec<Mention<'a>>) {
    for entry in entries {
        match CALLERS.into_iter().find(|(tool, _)| tool.to_lowercase() == entry.key) {
            Some((_, kind)) if entry.value.entries().iter().all(|rule| rule.value.scalar().is_some()) => {
                let exact = entry.value.entries().iter().filter(|rule| rule.key_span.len() == rule.key.len());
                found.extend(exact.map(|rule| Mention { kind, name: &rule.key, span: rule.key_span }));
            }
            _ => add_keys_of_call_maps(entry.value.entries(), found),
        }
    }
}

/// What the author of `from` means by a mention. A plain instruction file is read by any runtime in use.
pub fn meaning<'a>(tree: &'a Tree, from: &'a File, mention: &Mention) -> Option<Definition<'a>> {
    let in_session =
        |runtime: &'static Runtime| Session::reading(from, runtime, tree).meant_by(from, mention.kind, mention.name);
    if from.kind() != Kind::Instructions {
        return in_session(from.profile().runtime);
    }
    crate::profile::runtimes().find_map(in_session)
}

/// The name at the cursor, and its definition.
pub struct Symbol<'a> {
    pub definition: Definition<'a>,
    pub kind: Kind,
    /// Without a plugin's name before it.
    pub name: &'a str,
    pub span: Span,
}

/// Where a file writes the name that it has.
pub fn declaration(file: &File) -> Option<Span> {
    let entry = file.head.meant.entry(file.effective().name()?.key.name)?;
    let span = entry.value.inner_span(&file.text);
    if file.name() == Some(span.of(&file.text)) { Some(span) } else { None }
}

impl<'a> Symbol<'a> {
    pub fn at(View { file, tree, .. }: View<'a>, offset: usize) -> Option<Self> {
        let own = tree.get(&file.path)?;
        if let Some(span) = declaration(file).filter(|span| span.touches(offset)) {
            let kind = match file.kind() {
                Kind::Agent => Kind::Agent,
                Kind::Skill | Kind::Command => Kind::Skill,
                _ => return None,
            };
            return Some(Self { definition: Definition { file: own, span }, kind, name: file.name()?, span });
        }
        let defined = defined_in(file).into_iter();
        let mention = mentions(file).into_iter().chain(defined).find(|mention| mention.span.touches(offset))?;
        let Mention { kind, name, span } = mention.own_name();
        Some(Self { definition: meaning(tree, file, &mention)?, kind, name, span })
    }

    /// Each use of the name, once even if links lead to its text. The definition's own `name` is not among them.
    pub fn references(&self, tree: &'a Tree) -> Vec<(&'a File, Span)> {
        let mut found: Vec<(&File, Span)> = Vec::new();
        for file in tree.files().filter(|file| file.text.contains(self.name)) {
            let uses = mentions(file).into_iter().chain(defined_in(file)).chain(self.qualified_in(&file.text));
            for mention in uses.filter(|it| it.kind == self.kind && it.own_name().name == self.name) {
                if meaning(tree, file, &mention).is_some_and(|meant| self.is_defined_by(meant.file)) {
                    found.push((file, mention.own_name().span));
                }
            }
        }
        found.sort_by_key(|(file, span)| (file.source(), *span, file.link.is_some()));
        found.dedup_by_key(|(file, span)| (file.source(), *span));
        found
    }

    /// Whether a session has it under this name, which starts with its plugin's if it has one.
    pub(super) fn is_known_as(&self, written: &str) -> bool {
        let Some(plugin) = &self.definition.file.claim.plugin else { return written == self.name };
        written.starts_with(&format!("{}:", plugin.name)) && written.ends_with(&format!(":{}", self.name))
    }

    /// Whether another runtime or project has something of its own under the same name.
    pub(super) fn has_twin(&self, tree: &Tree) -> bool {
        let plugin = &self.definition.file.claim.plugin;
        tree.named(self.kind, self.name).any(|other| !self.is_defined_by(other) && other.claim.plugin == *plugin)
    }

    fn is_defined_by(&self, file: &File) -> bool {
        file.source() == self.definition.file.source()
    }

    /// `plugin:name` is unmistakable even in prose, as in "run `/demo:lint`".
    fn qualified_in<'t>(&self, text: &'t str) -> Vec<Mention<'t>> {
        let Some(plugin) = &self.definition.file.claim.plugin else { return Vec::new() };
        let mut found = Vec::new();
        for (start, _) in text.match_indices(&format!("{}:", plugin.name)) {
            if !text[..start].ends_with(is_in_name) {
                let name = text[start..].split(|c| !is_in_name(c)).next().unwrap_or_default().trim_end_matches(':');
                found.push(Mention { kind: self.kind, name, span: Span::at(start, name.len()) });
            }
        }
        found
    }
}

/// The agents and commands that a settings file defines, or adds to.
fn defined_in(file: &File) -> Vec<Mention<'_>> {
    let exact = file.defined_entries().filter(|(_, entry)| entry.key_span.len() == entry.key.len());
    let kind_of_name = |kind| if kind == Kind::Command { Kind::Skill } else { kind };
    exact.map(|(kind, entry)| Mention { kind: kind_of_name(kind), name: &entry.key, span: entry.key_span }).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn calls_are_found_in_rules_and_prose() {
        let text = "Agent(a, b) Skill(demo:c *) Skill(d:*) Skill(\"e\") Skill(f*) MyAgent(g) Task() Skill(";
        let names: Vec<&str> = super::calls_in(text).iter().map(|mention| mention.span.of(text)).collect();
        assert_eq!(names, ["a", "b", "demo:c", "d", "e"]);
    }
}
