//! The names of agents and skills: what a name refers to, where it is used, and renaming it.

use super::View;
use crate::model::{File, Tree};
use crate::profile::{Fallback, Job, Kind, Refers};
use crate::syntax::amend;
use crate::syntax::node::{Data, Node, Style};
use crate::syntax::words::{Split, tool_and_pattern};
use crate::text::path::{file_name, join, parent};
use crate::text::{Edit, Span, code};

/// One use of a name in a frontmatter.
pub struct Mention<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub span: Span,
}

/// The names in lists of skills and agents, and in patterns such as `Agent(reviewer)`.
pub fn mentions(file: &File) -> Vec<Mention<'_>> {
    let mut mentions = Vec::new();
    for item in file.effective().items.iter().filter(|item| item.is_exact) {
        match (&item.words.refers, tool_and_pattern(&item.text)) {
            (&Refers::Named { kind, .. }, _) => mentions.push(Mention { kind, name: &item.text, span: item.span }),
            (Refers::Tools(_), (tool, Some(pattern)))
                if file.profile().vocabulary.is_some_and(|v| v.resolve(tool).any(|t| t.job == Job::Delegate)) =>
            {
                let mut from = tool.len();
                for name in Split::Commas.words(pattern) {
                    let at = from + item.text[from..].find(name).unwrap_or(0);
                    mentions.push(Mention {
                        kind: Kind::Agent,
                        name,
                        span: Span::at(item.span.start + at, name.len()),
                    });
                    from = at + name.len();
                }
            }
            _ => {}
        }
    }
    mentions
}

/// The definition that `from` means by a name: one that its runtime loads, and of those the nearest.
pub fn resolve<'a>(tree: &'a Tree, from: &File, kind: Kind, name: &str) -> Option<&'a File> {
    let nearness = |file: &File| file.path.split('/').zip(from.path.split('/')).take_while(|(a, b)| a == b).count();
    let candidates = tree.named(kind, name).chain(tree.named(Kind::Command, name).filter(|_| kind == Kind::Skill));
    candidates
        .map(|file| &**file)
        .min_by_key(|file| (!file.is_loaded_by(from.profile().runtime), std::cmp::Reverse(nearness(file))))
}

/// The name at the cursor, and the file that defines it.
pub struct Symbol<'a> {
    pub definition: &'a File,
    pub name: &'a str,
    pub span: Span,
}

/// Where a file writes the name that it has.
pub fn declaration(file: &File) -> Option<Span> {
    let entry = file.head.meant.entry(file.effective().name()?.key.name)?;
    Some(entry.value.inner_span(&file.text)).filter(|span| Some(span.of(&file.text)) == file.name())
}

impl<'a> Symbol<'a> {
    pub fn at(view: View<'a>, offset: usize) -> Option<Self> {
        if let Some(span) = declaration(view.file).filter(|span| span.touches(offset) && view.file.kind() != Kind::Rule)
        {
            return Some(Self { definition: view.file, name: view.file.name()?, span });
        }
        let Mention { kind, name, span } =
            mentions(view.file).into_iter().find(|mention| mention.span.touches(offset))?;
        Some(Self { definition: resolve(view.tree, view.file, kind, name)?, name, span })
    }

    pub fn references(&self, tree: &'a Tree) -> Vec<(&'a File, Span)> {
        let in_file = |file: &'a File| {
            let named = mentions(file).into_iter().filter(|mention| mention.name == self.name);
            let own = named.filter(|m| {
                resolve(tree, file, m.kind, m.name).is_some_and(|target| target.path == self.definition.path)
            });
            own.map(|mention| (file, mention.span)).collect::<Vec<_>>()
        };
        // A link is another path to a text that is listed already.
        tree.files()
            .filter(|file| file.link.as_ref().is_none_or(|target| tree.get(target).is_none()))
            .flat_map(|file| in_file(file))
            .collect()
    }

    pub fn rename(&self, tree: &'a Tree, new: &str) -> Result<Rename<'a>, String> {
        let (file, key) = (self.definition, self.definition.effective().name().ok_or("This file has no name")?.key);
        let node = Node { span: Span::default(), style: Style::Plain, data: Data::Scalar(new.to_owned()) };
        if amend::flow_item(new) != new
            || new.contains('/')
            || node.string().is_none()
            || key.shape.read_whole(&node).is_none()
        {
            return Err(format!(
                "{} cannot be a name here. Use letters, digits and hyphens; the key takes {}",
                code(new),
                key.shape.expects()
            ));
        }
        let is_taken = |other: &File| {
            other.path != file.path && other.profile() == file.profile() && other.scope() == file.scope()
        };
        if let Some(other) = tree.named(file.kind(), new).find(|other| is_taken(other)) {
            return Err(format!("{} is already the name of {}", code(new), code(&other.path)));
        }
        let mut edits: Vec<_> =
            self.references(tree).into_iter().map(|(file, span)| (file, Edit::replace(span, new))).collect();
        // A skill answers to its folder's name, and a file without a name to its own.
        let folder = parent(&file.path);
        let moves = match (file.kind(), declaration(file)) {
            (Kind::Skill, _) if file_name(folder) == self.name => {
                join(parent(folder), new).map(|to| (folder.to_owned(), to))
            }
            (_, None) if key.default == Fallback::FileName => {
                join(folder, &file_name(&file.path).replacen(self.name, new, 1)).map(|to| (file.path.clone(), to))
            }
            _ => None,
        };
        if let Some((_, to)) = moves.as_ref().filter(|(_, to)| tree.paths().is_some_and(|paths| paths.exists(to))) {
            return Err(format!("{} exists already", code(to)));
        }
        edits.extend(
            declaration(file).filter(|_| file.name() == Some(self.name)).map(|span| (file, Edit::replace(span, new))),
        );
        Ok(Rename { edits, moves })
    }
}

pub struct Rename<'a> {
    pub edits: Vec<(&'a File, Edit)>,
    /// A file or folder that has to move too, after the edits.
    pub moves: Option<(String, String)>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::at_cursor;
    use crate::testing::{CLAUDE, Case, SKILL};

    const HELPER: &str = "---\nname: helper\ndescription: d\n---\nText\n";

    type Renamed = (Vec<String>, Option<(String, String)>);

    fn renamed(case: Case, new: &str) -> Result<Renamed, String> {
        at_cursor(case, |view, offset| {
            let rename = Symbol::at(view, offset).unwrap().rename(view.tree, new)?;
            Ok((
                rename.edits.iter().map(|(file, edit)| format!("{} {}", file.path, edit.span.of(&file.text))).collect(),
                rename.moves,
            ))
        })
    }

    #[test]
    fn an_agent_is_renamed_wherever_its_runtime_means_it() {
        let case = SKILL
            .with("context: fork\nagent: hel$0per")
            .and(".claude/agents/h.md", HELPER)
            .and(".gemini/agents/h.md", HELPER);
        let case =
            case.and(".claude/agents/boss.md", "---\nname: boss\ndescription: d\ntools: Agent(x, helper)\n---\n");
        let expected =
            [".claude/agents/boss.md helper", ".claude/skills/a/SKILL.md helper", ".claude/agents/h.md helper"];
        assert_eq!(renamed(case.clone(), "aide").unwrap(), (expected.map(String::from).into(), None));
        assert!(renamed(case.clone(), "boss").unwrap_err().contains("already"));
        assert!(renamed(case, "a: b").unwrap_err().contains("cannot be a name"));
    }

    #[test]
    fn a_skills_folder_moves_with_its_name() {
        let (edits, moves) =
            renamed(CLAUDE.with("skills: [$0helper]").and(".claude/skills/helper/SKILL.md", HELPER), "aide").unwrap();
        assert_eq!((edits.len(), moves), (2, Some((".claude/skills/helper".into(), ".claude/skills/aide".into()))));
    }
}
