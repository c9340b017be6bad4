//! Renaming an agent or skill: its name, each use of it, the file or folder that it is called by, and the paths to that.

use super::names::{Symbol, calls_in, declaration};
use crate::analysis::policy::CONFIG_FILE;
use crate::model::{File, Paths, Tree};
use crate::profile::{Fallback, Kind};
use crate::syntax::node::{Data, Node, Style};
use crate::syntax::{amend, yaml};
use crate::text::path::{ancestors, file_name, is_at_or_below, join, parent};
use crate::text::{Edit, Span, code};
use std::collections::BTreeMap;

#[derive(Debug, PartialEq)]
pub struct Rename {
    /// By the path at which each text is stored, before anything moves.
    pub edits: BTreeMap<String, Vec<Edit>>,
    /// It comes after the edits.
    pub moves: Option<Move>,
}

#[derive(Debug, PartialEq)]
pub struct Move {
    pub from: String,
    pub to: String,
}

/// An error is one sentence for the user.
pub fn rename(tree: &Tree, symbol: &Symbol, new: &str) -> Result<Rename, String> {
    let file: &File = symbol.definition.file;
    if new == symbol.name {
        return Ok(Rename { edits: BTreeMap::new(), moves: None });
    }
    if !is_valid_name(file, new) {
        return Err(format!("{} cannot be a name here: use lower-case letters, digits and hyphens.", code(new)));
    }
    if let Some(other) = namesake(tree, symbol, new) {
        return Err(format!("{} is already the name of {}.", code(new), other.path));
    }
    let moves = needed_move(symbol, new);
    if let Some(Move { to, .. }) = &moves
        && tree.paths().is_some_and(|paths| paths.exists(to))
    {
        return Err(format!("{to} exists already."));
    }

    let mut rename = Rename { edits: BTreeMap::new(), moves };
    for (user, span) in symbol.references(tree) {
        rename.add(user.source(), Edit::replace(span, new));
    }
    if let Some(span) = declaration(file).filter(|span| span.of(&file.text) == symbol.name) {
        rename.add(file.source(), Edit::replace(span, new));
    }
    for other in tree.files() {
        rename.follow_paths_in(other.source(), &other.text, tree);
    }
    Ok(rename)
}

fn is_valid_name(file: &File, name: &str) -> bool {
    let node = Node { span: Span::default(), style: Style::Plain, data: Data::Scalar(name.to_owned()) };
    let is_plain = amend::flow_item(name) == name && !name.contains(['/', '.']) && node.string().is_some();
    let key = if file.kind() == Kind::Settings { None } else { file.effective().name() };
    is_plain && key.is_none_or(|setting| setting.key.shape.read_whole(&node).is_some())
}

/// Another definition that the new name would clash with, or hide.
fn namesake<'a>(tree: &'a Tree, symbol: &Symbol<'a>, new: &str) -> Option<&'a File> {
    let file: &File = symbol.definition.file;
    let is_rival = |other: &File| {
        let is_itself = other.source() == file.source() && file.kind() != Kind::Settings;
        let is_same_owner = other.claim.plugin == file.claim.plugin;
        let is_same_project = crate::model::project_of(other) == crate::model::project_of(file);
        !is_itself && is_same_owner && is_same_project && other.reading_by(file.profile().runtime).is_some()
    };
    let kinds: &[Kind] = if symbol.kind == Kind::Skill { &[Kind::Skill, Kind::Command] } else { &[Kind::Agent] };
    kinds.iter().flat_map(|kind| tree.named(*kind, new)).map(AsRef::as_ref).find(|other| is_rival(other))
}

/// A skill answers to its folder's name, and a file without a name to its own.
fn needed_move(symbol: &Symbol, new: &str) -> Option<Move> {
    let file = symbol.definition.file;
    let (path, folder) = (file.source(), parent(file.source()));
    if file.kind() == Kind::Skill && file_name(folder) == symbol.name {
        return Some(Move { from: folder.to_owned(), to: join(parent(folder), new)? });
    }
    let goes_by_file = file.effective().name().is_none_or(|name| name.key.default == Fallback::FileName);
    if file.kind() == Kind::Settings || declaration(file).is_some() || !goes_by_file {
        return None;
    }
    let ending = file_name(path).strip_prefix(symbol.name)?;
    Some(Move { from: path.to_owned(), to: join(folder, &format!("{new}{ending}"))? })
}

impl Rename {
    fn add(&mut self, path: &str, edit: Edit) {
        let edits = self.edits.entry(path.to_owned()).or_default();
        if !edits.iter().any(|other| other.span.meets(edit.span)) {
            edits.push(edit);
        }
    }

    /// Keeps the configuration's globs and policy on what is renamed.
    pub(crate) fn follow_in_config(&mut self, text: &str, symbol: &Symbol, new: &str, tree: &Tree) {
        self.follow_paths_in(CONFIG_FILE, text, tree);
        let Ok(root) = yaml::parse(text, &|at| at) else { return };
        // The policy holds for every runtime and project, so it has to keep a name that something else still has.
        let is_shared = symbol.has_twin(tree);
        for limit in root.get("policy").map(Node::items).unwrap_or_default() {
            let call = limit.get("call").map(|call| call.span).unwrap_or_default();
            for mention in calls_in(call.of(text)) {
                if !is_shared && mention.kind == symbol.kind && symbol.is_known_as(mention.name) {
                    let own = mention.own_name().span;
                    self.add(CONFIG_FILE, Edit::replace(Span::at(call.start + own.start, own.len()), new));
                }
            }
            if symbol.kind != Kind::Agent {
                continue;
            }
            for list in ["agents", "except"].into_iter().filter_map(|key| limit.get(key)) {
                let mut spans = list.items().iter().map(|item| item.inner_span(text));
                let Some(span) = spans.find(|span| symbol.is_known_as(span.of(text))) else { continue };
                let renamed = format!("{}{new}", &text[span.start..span.end - symbol.name.len()]);
                if !is_shared {
                    self.add(CONFIG_FILE, Edit::replace(span, renamed));
                } else if let Some(addition) = amend::add_item(text, list, &renamed) {
                    self.add(CONFIG_FILE, addition);
                }
            }
        }
    }

    /// Edits each path in a text that leads to or through what moves: links, imports, commands and manifests' lists.
    pub fn follow_paths_in(&mut self, path: &str, text: &str, tree: &Tree) {
        let (Some(Move { from, to }), Some(paths)) = (&self.moves, tree.paths()) else { return };
        let (old, new) = (file_name(from), file_name(to).to_owned());
        let mut spans = Vec::new();
        for (start, _) in text.match_indices(old) {
            let segment = Span::at(start, old.len());
            if leads_to(text, segment, path, paths).is_some_and(|target| is_same_place(&target, from, tree)) {
                spans.push(segment);
            }
        }
        for span in spans {
            self.add(path, Edit::replace(span, &new));
        }
    }
}

/// Whether `path` is `moved`, or that same thing seen through a link further up.
fn is_same_place(path: &str, moved: &str, tree: &Tree) -> bool {
    let definition = tree.get(path).or_else(|| tree.get(&format!("{path}/SKILL.md")));
    path == moved || definition.is_some_and(|file| is_at_or_below(file.source(), moved))
}

/// Where the written path leads up to and including `segment`, if the segment is part of a path in the tree.
fn leads_to(text: &str, segment: Span, from: &str, paths: &Paths) -> Option<String> {
    let is_outside = |c: char| !c.is_alphanumeric() && !"-_./~$".contains(c);
    let before = text[..segment.start].rsplit(is_outside).next()?;
    let after = text[segment.end..].split(is_outside).next()?.trim_end_matches('.');
    let is_whole_segment = (before.is_empty() || before.ends_with('/')) && (after.is_empty() || after.starts_with('/'));
    let is_mere_word = before.is_empty() && after.is_empty() && !segment.of(text).contains('.');
    let is_in_home = before.starts_with("$HOME") || text[..segment.start - before.len()].ends_with("HOME}");
    let is_address = before.starts_with("//");
    if !is_whole_segment || is_mere_word || is_in_home || is_address {
        return None;
    }
    // A variable at the start stands for the project's or the plugin's folder.
    let before = if before.starts_with('$') { before.split_once('/')?.1 } else { before };
    let written = format!("{before}{}", segment.of(text));
    // `/deploy` is a command, unless more of a path follows.
    if before == "/" && after.is_empty() {
        return None;
    }
    let exists = |target: &String| join(target, after).is_some_and(|whole| paths.exists(&whole));
    let targets = || ancestors(from).filter_map(|base| join(base, &written));
    // The rest may be a pattern, or a file that is made later. Then the folders before the segment have to vouch for it.
    let has_folder_before = before.split('/').any(|name| !matches!(name, "" | "."));
    targets().find(exists).or_else(|| targets().find(|target| has_folder_before && paths.exists(target)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::at_cursor;
    use crate::testing::{CLAUDE, Case, PLUGIN, SKILL};
    use crate::text::apply_edits;

    const HELPER: &str = "---\nname: helper\ndescription: d\n---\nText\n";

    /// The texts that change, by path, and the move as `from > to`.
    fn renamed(case: Case, new: &str) -> Result<(BTreeMap<String, String>, String), String> {
        at_cursor(case, |view, offset| {
            let Rename { edits, moves } = rename(view.tree, &Symbol::at(view, offset).unwrap(), new)?;
            let apply = |(path, edits): (String, Vec<Edit>)| {
                let text = apply_edits(&view.tree.get(&path).unwrap().text, &edits);
                (path, text)
            };
            let moves = moves.map(|Move { from, to }| format!("{from} > {to}")).unwrap_or_default();
            Ok((edits.into_iter().map(apply).collect(), moves))
        })
    }

    #[test]
    fn an_agent_is_renamed_wherever_its_runtime_means_it() {
        let case = SKILL
            .with("context: fork\nagent: hel$0per")
            .and(".claude/agents/h.md", HELPER)
            .and(".gemini/agents/h.md", HELPER)
            .and(".claude/settings.json", r#"{"permissions": {"deny": ["Agent(helper)", "Skill(helper)"]}}"#)
            .and(".claude/agents/boss.md", "---\nname: boss\ndescription: d\ntools: Agent(x, helper)\n---\n");
        let (texts, moves) = renamed(case.clone(), "aide").unwrap();
        assert_eq!((texts.len(), moves.as_str()), (4, ""));
        assert!(texts[".claude/agents/boss.md"].contains("Agent(x, aide)"));
        assert!(texts[".claude/agents/h.md"].contains("name: aide"));
        assert!(texts[".claude/settings.json"].contains(r#"["Agent(aide)", "Skill(helper)"]"#));
        assert_eq!(renamed(case.clone(), "boss").unwrap_err(), "`boss` is already the name of .claude/agents/boss.md.");
        assert!(renamed(case, "a: b").unwrap_err().contains("cannot be a name"));
    }

    #[test]
    fn a_skills_folder_moves_and_the_paths_to_it_follow() {
        let memory = |name: &str| {
            format!(
                "[a](.claude/skills/{name}/SKILL.md#top) @./.claude/skills/{name}/run.sh. Skill({name}) \
                 `$CLAUDE_PROJECT_DIR/.claude/skills/{name}/` A helper, src/helper/a.rs, ~/.claude/skills/helper, \
                 https://example.com/.claude/skills/helper/SKILL.md"
            )
        };
        let case = CLAUDE
            .with("skills: [$0helper]")
            .and(".claude/skills/helper/SKILL.md", HELPER)
            .and(".claude/skills/helper/run.sh", "")
            .and("src/helper/a.rs", "")
            .and("CLAUDE.md", &memory("helper"));
        let (texts, moves) = renamed(case, "aide").unwrap();
        assert_eq!(moves, ".claude/skills/helper > .claude/skills/aide");
        assert_eq!(texts["CLAUDE.md"], memory("aide"));
    }

    #[test]
    fn a_path_follows_although_its_end_does_not_exist() {
        let settings = |name: &str| {
            format!(r#"{{"permissions": {{"deny": ["Read(./.claude/skills/{name}/.env)", "Read(helper/.env)"]}}}}"#)
        };
        let case = CLAUDE.with("skills: [$0helper]").and(".claude/skills/helper/SKILL.md", HELPER);
        let (texts, _) = renamed(case.and(".claude/settings.json", &settings("helper")), "aide").unwrap();
        assert_eq!(texts[".claude/settings.json"], settings("aide"));
    }

    #[test]
    fn settings_that_go_by_a_name_follow_it() {
        let hooks =
            r#"{"hooks": {"SubagentStop": [{"matcher": "^(NAME|helpers)$"}], "PreToolUse": [{"matcher": "helper"}]}}"#;
        let rule = "[[rule]]\nsubagent = 'NAME'\ntoolName = 'glob'\ndecision = 'deny'\npriority = 1\n";
        for (definition, path, text) in [
            (".claude/skills/helper/SKILL.md", ".claude/settings.json", r#"{"skillOverrides": {"NAME": "off"}}"#),
            (".claude/agents/h.md", ".claude/settings.json", hooks),
            (".gemini/agents/h.md", ".gemini/settings.json", r#"{"agents": {"overrides": {"NAME": {}}}}"#),
            (".gemini/agents/h.md", ".gemini/policies/a.toml", rule),
        ] {
            let case = Case::new(definition, &HELPER.replace("helper", "hel$0per"));
            let (texts, _) = renamed(case.and(path, &text.replace("NAME", "helper")), "aide").unwrap();
            assert_eq!(texts.get(path), Some(&text.replace("NAME", "aide")));
        }
    }

    #[test]
    fn a_plugins_name_stays_before_the_new_one() {
        let case = PLUGIN
            .with("skills: [plugin:hel$0per]")
            .and("plugin/skills/helper/SKILL.md", HELPER)
            .and("CLAUDE.md", "Run `/plugin:helper`, not other:helper or plugin:helpers.");
        let (texts, _) = renamed(case, "aide").unwrap();
        assert!(texts["plugin/agents/a.md"].contains("[plugin:aide]"));
        assert_eq!(texts["CLAUDE.md"], "Run `/plugin:aide`, not other:helper or plugin:helpers.");
    }
}
