//! Which agent or skill a name means, and who refers to one. Names are resolved nowhere else.

use super::Session;
use crate::model::{File, project_of};
use crate::profile::{Job, Kind, Refers};
use crate::syntax::words::{Split, tool_and_pattern};
use crate::text::Span;
use crate::text::path::{is_at_or_below, parent};
use std::cmp::Reverse;
use std::sync::Arc;

/// Where a name is defined: an agent's or skill's own file, or an entry of a settings file.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub file: &'a Arc<File>,
    pub span: Span,
}

/// One use of a name among a file's keys.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub kind: Kind,
    /// As written, such as `demo:lint`.
    pub name: &'a str,
    pub span: Span,
}

/// How a definition is related to a session, from the one that wins to the one that loses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// The length of the project's path, so that the nearest wins.
    Project(Reverse<usize>),
    User,
    OwnPlugin,
    OtherPlugin,
    /// Not seen by this session, yet it may be meant: it lies in a project further down, or is yet to be installed.
    Unseen,
}

impl<'a> Session<'a> {
    /// What the runtime starts under this name. `None` also for a built-in that no file replaces.
    pub fn resolve(&self, kind: Kind, name: &str) -> Option<Definition<'a>> {
        self.resolve_for(None, kind, name)
    }

    /// The same for a name that is written in `from`, whose own plugin goes before the others.
    pub fn resolve_for(&self, from: Option<&File>, kind: Kind, name: &str) -> Option<Definition<'a>> {
        let candidates = self.candidates(from, kind, name);
        let mut seen = candidates.into_iter().filter(|(reach, _)| *reach != Reach::Unseen);
        let (_, file) =
            seen.find(|(_, file)| file.reading_by(self.runtime).is_some_and(|it| it.loads != Some(false)))?;
        Some(Definition::new(file, kind, name))
    }

    /// What the author of `from` means by a name: what it resolves to, or else a definition that does not load here.
    pub fn meant_by(&self, from: &File, kind: Kind, name: &str) -> Option<Definition<'a>> {
        if let Some(resolved) = self.resolve_for(Some(from), kind, name) {
            return Some(resolved);
        }
        let (_, file) = *self.candidates(Some(from), kind, name).first()?;
        Some(Definition::new(file, kind, name))
    }

    /// Best first. Between equals a skill goes before a command, and then the paths decide.
    fn candidates(&self, from: Option<&File>, kind: Kind, name: &str) -> Vec<(Reach, &'a Arc<File>)> {
        let kinds: &[Kind] = if kind == Kind::Skill { &[Kind::Skill, Kind::Command] } else { &[kind] };
        let mut found = Vec::new();
        for tree in std::iter::once(self.tree).chain(self.tree.home.as_deref()) {
            for (qualifier, own_name) in splits(name) {
                let named = kinds.iter().flat_map(|&kind| tree.named(kind, own_name));
                for file in named.filter(|file| qualifies(qualifier, file)) {
                    found.extend(self.reach_of(file, from).map(|reach| (reach, file)));
                }
            }
        }
        found.sort_by_key(|(reach, _)| *reach);
        found
    }

    /// `None` for a definition that belongs to another runtime, or to a project beside this one.
    fn reach_of(&self, file: &File, from: Option<&File>) -> Option<Reach> {
        let is_from_loose = from.is_some_and(File::is_loose);
        if file.reading_by(self.runtime).is_none() {
            return if file.is_loose() || is_from_loose { Some(Reach::Unseen) } else { None };
        }
        if file.path.starts_with("~/") {
            return Some(Reach::User);
        }
        if let Some(plugin) = &file.claim.plugin {
            let is_own = from.is_some_and(|from| from.claim.plugin.as_ref() == Some(plugin));
            return Some(if is_own { Reach::OwnPlugin } else { Reach::OtherPlugin });
        }
        let project = project_of(file);
        if is_at_or_below(self.project, project) {
            return Some(Reach::Project(Reverse(project.len())));
        }
        if is_at_or_below(project, self.project) { Some(Reach::Unseen) } else { None }
    }
}

impl<'a> Definition<'a> {
    fn new(file: &'a Arc<File>, kind: Kind, name: &str) -> Self {
        let mut entries = file.defined_entries();
        let entry = entries.find(|(defined, entry)| *defined == kind && entry.key == name);
        Self { file, span: entry.map_or_else(|| file.name_span(), |(_, entry)| entry.key_span) }
    }
}

/// Each way to read a name as a qualifier and the definition's own name: `a:b` is also `b` in `a`.
fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let qualified = name.match_indices([':', '/']).map(|(at, _)| (&name[..at], &name[at + 1..]));
    std::iter::once(("", name)).chain(qualified)
}

/// Whether a qualifier names the file's plugin and then the subfolders that it lies in.
fn qualifies(qualifier: &str, file: &File) -> bool {
    if qualifier.is_empty() {
        return true;
    }
    let below = file.effective().settings.placement.below;
    let in_folder = &file.path[file.path.len().saturating_sub(below)..];
    let subfolders = if file.kind() == Kind::Skill { "" } else { parent(in_folder) };
    let plugin = file.claim.plugin.iter().map(|plugin| plugin.name.as_str());
    qualifier.split([':', '/']).eq(plugin.chain(subfolders.split_terminator('/')))
}

impl<'a> Mention<'a> {
    /// The part that the definition itself is called by: `lint` in `demo:lint`.
    pub fn own_name(&self) -> Self {
        let start = self.name.rfind([':', '/']).map_or(0, |at| at + 1);
        Self { name: &self.name[start..], span: Span::new(self.span.start + start, self.span.end), ..*self }
    }
}

impl File {
    /// The names in lists of skills and agents, and in patterns such as `Agent(reviewer)`.
    pub fn mentions(&self) -> Vec<Mention<'_>> {
        let mut mentions = Vec::new();
        for item in self.effective().items.iter().filter(|item| item.is_exact) {
            match item.words.refers {
                Refers::Named { kind, .. } => mentions.push(Mention { kind, name: &item.text, span: item.span }),
                Refers::Tools(_) => mentions.extend(self.agents_in_pattern(&item.text, item.span)),
                _ => {}
            }
        }
        mentions
    }

    fn agents_in_pattern<'a>(&self, entry: &'a str, span: Span) -> Vec<Mention<'a>> {
        let ((tool, Some(pattern)), Some(vocabulary)) = (tool_and_pattern(entry), self.profile().vocabulary) else {
            return Vec::new();
        };
        if !vocabulary.resolve(tool).any(|tool| tool.job == Job::Delegate) {
            return Vec::new();
        }
        let mut mentions = Vec::new();
        let mut from = tool.len();
        for name in Split::Commas.words(pattern) {
            let at = from + entry[from..].find(name).unwrap_or(0);
            mentions.push(Mention { kind: Kind::Agent, name, span: Span::at(span.start + at, name.len()) });
            from = at + name.len();
        }
        mentions
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{CLAUDE, Case, PLUGIN};

    const LINT: &str = "---\nname: lint\ndescription: d\n---\nText\n";

    fn resolved(case: &Case, kind: Kind, name: &str) -> Option<String> {
        let tree = case.load().0.tree;
        let from = tree.get(&case.path).unwrap();
        Session::of(from, &tree).resolve_for(Some(from), kind, name).map(|found| found.file.path.clone())
    }

    #[test]
    fn the_nearest_project_wins_and_a_neighbour_is_not_seen() {
        let web = Case::new("web/.claude/skills/s/SKILL.md", LINT).and("admin/.claude/agents/x.md", LINT);
        assert_eq!(resolved(&web, Kind::Agent, "lint"), None);
        let web = web.and(".claude/agents/x.md", LINT);
        assert_eq!(resolved(&web, Kind::Agent, "lint").unwrap(), ".claude/agents/x.md");
        let web = web.and("web/.claude/agents/x.md", LINT);
        assert_eq!(resolved(&web, Kind::Agent, "lint").unwrap(), "web/.claude/agents/x.md");
    }

    #[test]
    fn a_plugin_and_its_subfolders_qualify_a_name() {
        let case = CLAUDE.with("").and("plugin/skills/lint/SKILL.md", LINT).and("plugin/agents/team/x.md", LINT);
        let case = case.and("plugin/.claude-plugin/plugin.json", r#"{"name": "demo"}"#);
        assert_eq!(resolved(&case, Kind::Skill, "demo:lint").unwrap(), "plugin/skills/lint/SKILL.md");
        assert_eq!(resolved(&case, Kind::Agent, "demo:team:lint").unwrap(), "plugin/agents/team/x.md");
        assert_eq!(resolved(&case, Kind::Skill, "other:lint"), None);
    }

    #[test]
    fn a_qualified_mention_refers_to_its_skill() {
        let case = PLUGIN.with("skills: [plugin:lint, other:lint]").and("plugin/skills/lint/SKILL.md", LINT);
        let tree = case.load().0.tree;
        let file = tree.get(&case.path).unwrap();
        let mentions = Vec::from_iter(file.mentions());
        let meant = |mention: &Mention| Session::of(file, &tree).meant_by(file, mention.kind, mention.name);
        let mention = &mentions[0];
        assert_eq!(meant(mention).unwrap().file.path, "plugin/skills/lint/SKILL.md");
        assert!(meant(&mentions[1]).is_none());
        assert_eq!((mention.name, mention.own_name().span.of(&file.text)), ("plugin:lint", "lint"));
    }
}
