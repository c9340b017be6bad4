//! Quick fixes, and the actions that work on a whole file.

use super::View;
use super::problems::{difference, is_about_whole_tree};
use super::suppress::{self, Wanted};
use crate::analysis::fix::{Fixes, fixed_text, keeps_within};
use crate::analysis::policy::CONFIG_FILE;
use crate::finding::Finding;
use crate::model::Session;
use crate::profile::{Fallback, Origin, Purpose, Refers, Role, Setting, Shape, Star};
use crate::rules::input::{stale_suppression, unsafe_source};
use crate::rules::policy_violated;
use crate::syntax::{amend, yaml};
use crate::text::path::{below, file_name, join, name_by_place};
use crate::text::{Edit, LineIndex, Span, apply_edits, code, code_list, line_around, prefix};
use std::collections::BTreeSet;

pub use suppress::PLACEHOLDER_REASON;

/// More findings than this under one selection get no quick fixes, since nobody could choose among them.
const MAX_FINDINGS: usize = 50;

#[derive(Debug)]
pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    pub change: ActionResult,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ActionKind {
    /// For the finding with this index.
    QuickFix {
        finding: usize,
        is_preferred: bool,
    },
    FixAll,
    Rewrite,
}

#[derive(Debug)]
pub enum ActionResult {
    Here(Vec<Edit>),
    /// An edit of the text that `actions` was given as the configuration's.
    Config(Edit),
    Create {
        path: String,
        text: String,
    },
    /// Nothing can be changed until the user has looked at this place.
    Show {
        path: String,
        span: Span,
    },
}

/// The configuration file as the editor has it, or would load it.
pub enum ConfigText {
    Absent,
    Present(String),
    Unreadable,
}

/// `config` is called only if there is something to suppress.
pub fn actions<'a>(view: View, findings: &[Finding], range: Span, config: impl Fn() -> &'a ConfigText) -> Vec<Action> {
    let is_touched = |(_, finding): &(usize, &Finding)| finding.span.unwrap_or(view.file.first_line()).meets(range);
    let touched: Vec<(usize, &Finding)> = findings.iter().enumerate().filter(is_touched).take(MAX_FINDINGS).collect();
    let mut actions = Vec::new();
    for &(index, finding) in &touched {
        for (rank, fix) in finding.fixes.iter().enumerate() {
            let kind = ActionKind::QuickFix { finding: index, is_preferred: rank == 0 && !fix.is_option };
            actions.push(Action { title: fix.title.clone(), kind, change: ActionResult::Here(fix.edits.clone()) });
        }
    }
    if view.file.path == CONFIG_FILE {
        actions.extend(touched.iter().filter_map(|&(index, finding)| remove_suppression(view, index, finding)));
        return actions;
    }
    actions.extend(fix_all(view, findings));
    if range.start < view.file.body_start {
        actions.extend(write_defaults(view));
        actions.extend(remove_unsupported(view));
        actions.extend(copy_as_override(view));
    }
    let mut rules = BTreeSet::new();
    for &(index, finding) in &touched {
        if can_be_suppressed(finding) && rules.insert(finding.rule.id) {
            actions.extend(suppress(view, index, finding, config()));
        }
    }
    actions
}

fn fix_all(view: View, findings: &[Finding]) -> Option<Action> {
    if !findings.iter().any(|finding| finding.fixes.first().is_some_and(|fix| fix.safe)) {
        return None;
    }
    let (fixed, _) = fixed_text(view.file, view.tree, view.policy, Fixes::Safe)?;
    let change = ActionResult::Here(vec![changed_lines(&view.file.text, &fixed)]);
    Some(Action { title: "Fix all safe agentmd findings".into(), kind: ActionKind::FixAll, change })
}

/// Replaces only the lines that differ, so that cursors and folds elsewhere stay put.
fn changed_lines(old: &str, new: &str) -> Edit {
    let (changed, _) = difference(old, new);
    let start = line_around(old, prefix(old, changed.start).trim_end_matches('\r').len()).start;
    let same_end = &old.as_bytes()[changed.end..];
    let kept = same_end.iter().position(|&byte| byte == b'\n').map_or(0, |newline| same_end.len() - newline - 1);
    Edit::replace(Span::new(start, old.len() - kept), &new[start..new.len() - kept])
}

fn write_defaults(view: View) -> Option<Action> {
    let (file, effective) = (view.file, view.file.effective());
    if effective.loads != Some(true) || effective.broken_at.is_some() || file.is_data() {
        return None;
    }
    let is_unwritten = |setting: &&Setting| {
        let key = setting.key;
        let is_absent = setting.origin == Origin::Absent && file.head.meant.entry(key.name).is_none();
        is_absent && key.permission.is_some() && key.is_supported()
    };
    let lines: Vec<String> = effective.settings.all().filter(is_unwritten).filter_map(default_as_line).collect();
    if lines.is_empty() {
        return None;
    }
    let edit = amend::add_entries(&file.text, &file.head.meant, &lines)?;
    if !keeps_within(file, &apply_edits(&file.text[..file.head.reach], [&edit]), view.policy) {
        return None;
    }
    let title = "Write the applied permission defaults out explicitly".into();
    Some(Action { title, kind: ActionKind::Rewrite, change: ActionResult::Here(vec![edit]) })
}

/// `None` for a default that no value can say.
fn default_as_line(setting: &Setting) -> Option<String> {
    let name = setting.key.name;
    match (setting.key.default, setting.key.shape) {
        (Fallback::Bool(_) | Fallback::Text(_), _) => Some(format!("{name}: {}", setting.value)),
        (Fallback::Unset(_), Shape::Words(words)) => match words.refers {
            Refers::Tools(list) if list.purpose == Purpose::Allow && list.star == Star::Everything => {
                Some(format!("{name}: [\"*\"]"))
            }
            _ => None,
        },
        _ => None,
    }
}

fn unsupported_keys(view: View) -> Vec<&'static str> {
    let settings = view.file.effective().settings.all();
    settings.filter(|setting| setting.origin == Origin::Ignored).map(|setting| setting.key.name).collect()
}

fn remove_unsupported(view: View) -> Option<Action> {
    let (file, keys) = (view.file, unsupported_keys(view));
    if keys.is_empty() || file.is_data() {
        return None;
    }
    let edits = keys.iter().map(|key| amend::remove_entry(&file.text, file.head.meant.entry(key)?));
    let change = ActionResult::Here(edits.collect::<Option<_>>()?);
    let title = format!("Remove the unsupported fields: {}", code_list(&keys, "and"));
    Some(Action { title, kind: ActionKind::Rewrite, change })
}

fn copy_as_override(view: View) -> Option<Action> {
    let (file, keys) = (view.file, unsupported_keys(view));
    if keys.is_empty() {
        return None;
    }
    let folder = join(Session::of(file, view.tree).project, file.profile().override_folder?)?;
    let name = file.name().unwrap_or(name_by_place(&file.path));
    if let Some(namesake) = view.tree.named(file.kind(), name).find(|other| below(&other.path, &folder).is_some()) {
        let title = format!("Open the local override {}, which already has the name {}", namesake.path, code(name));
        let change = ActionResult::Show { path: namesake.path.clone(), span: namesake.name_span() };
        return Some(Action { title, kind: ActionKind::Rewrite, change });
    }
    let path = free_path(view, &folder)?;
    let title = format!("Copy to {path} as a local override, where {} will take effect", code_list(&keys, "and"));
    let text = apply_edits(&file.text, &amend::add_entries(&file.text, &file.head.meant, &lines_to_stand_alone(view)));
    Some(Action { title, kind: ActionKind::Rewrite, change: ActionResult::Create { path, text } })
}

/// The file's own name in `folder`, with a number if another agent has taken that.
fn free_path(view: View, folder: &str) -> Option<String> {
    let paths = view.tree.paths()?;
    let (stem, extension) = file_name(&view.file.path).rsplit_once('.')?;
    let numbered = (2..).map(|number| format!("{folder}/{stem}-{number}.{extension}"));
    let mut candidates = std::iter::once(format!("{folder}/{stem}.{extension}")).chain(numbered);
    candidates.find(|path| !paths.exists(path) && view.tree.get(path).is_none())
}

/// A plugin's agent may leave out what a project's needs.
fn lines_to_stand_alone(View { file, .. }: View) -> Vec<String> {
    let mut lines = Vec::new();
    for setting in file.effective().settings.all().filter(|it| file.head.meant.entry(it.key.name).is_none()) {
        let value = match setting.key.role {
            Role::Name => amend::flow_item(name_by_place(&file.path)),
            Role::Description => yaml::quote(setting.value.text().unwrap_or("A local override")),
            _ => continue,
        };
        lines.push(format!("{}: {value}", setting.key.name));
    }
    lines
}

/// The others fail `check` whatever the configuration says, or are the configuration's own word.
fn can_be_suppressed(finding: &Finding) -> bool {
    ![unsafe_source::RULE.id, policy_violated::RULE.id].contains(&finding.rule.id)
}

fn suppress(view: View, index: usize, finding: &Finding, config: &ConfigText) -> Option<Action> {
    let rule = finding.rule.id;
    let (path, extent) =
        if is_about_whole_tree(finding) { (None, "everywhere") } else { (Some(view.file.source()), "for this file") };
    let wanted = Wanted { rule, path };
    let mut title = format!("Suppress `{rule}` {extent} in {CONFIG_FILE}");
    let change = match config {
        ConfigText::Unreadable => return None,
        ConfigText::Absent => ActionResult::Create { path: CONFIG_FILE.into(), text: wanted.as_new_file() },
        ConfigText::Present(text) => match wanted.added_to(text) {
            Ok(edit) => ActionResult::Config(edit?),
            Err(mistake) => {
                let line = LineIndex::new(text).position(mistake.span.start).line;
                title = format!("To suppress `{rule}`, first mend line {line} of {CONFIG_FILE}: {}", mistake.message);
                ActionResult::Show { path: CONFIG_FILE.into(), span: mistake.span }
            }
        },
    };
    Some(Action { title, kind: ActionKind::QuickFix { finding: index, is_preferred: false }, change })
}

fn remove_suppression(view: View, index: usize, finding: &Finding) -> Option<Action> {
    if finding.rule.id != stale_suppression::RULE.id {
        return None;
    }
    let change = ActionResult::Here(vec![suppress::removal(&view.file.text, finding.span?)?]);
    let kind = ActionKind::QuickFix { finding: index, is_preferred: true };
    Some(Action { title: "Remove the suppression".into(), kind, change })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::at_cursor;
    use crate::testing::{AGENT_MD, Case, PLUGIN};

    /// The path and text that the action with these words in its title leaves behind.
    #[track_caller]
    fn apply(case: Case, words: &str) -> (String, String) {
        at_cursor(case, |view, offset| {
            let findings = crate::analysis::findings(view.file, view.tree, view.policy);
            let offered = actions(view, &findings, Span::at(offset, 0), || &ConfigText::Absent);
            match offered.into_iter().find(|action| action.title.contains(words)).expect("no such action").change {
                ActionResult::Here(edits) => (view.file.path.clone(), apply_edits(&view.file.text, &edits)),
                ActionResult::Create { path, text } => (path, text),
                ActionResult::Show { path, span } => {
                    (path.clone(), span.of(&view.tree.get(&path).unwrap().text).into())
                }
                ActionResult::Config(_) => panic!("there is no configuration"),
            }
        })
    }

    #[test]
    fn fix_all_leaves_out_what_widens() {
        let agent = AGENT_MD.with("model: é\ninherit_mcp: false\nHidden: true\ncommandPolicy: allow");
        let (_, text) = apply(agent.configured("profiles: {agents/*.md: agent-md}"), "Fix all");
        assert!(
            text.ends_with("model: é\ninheritMcp: false\nhidden: true\ncommandPolicy: allow\n---\n# Title\n"),
            "{text}"
        );
    }

    #[test]
    fn defaults_are_written_out() {
        let (_, text) = apply(AGENT_MD.with("hidden: true"), "defaults");
        assert!(text.contains("hidden: true\ninheritMcp: true\ncommandExecutionPolicy: ask\n---"), "{text}");
    }

    #[test]
    fn a_plugin_agent_is_trimmed_or_copied() {
        let agent = PLUGIN.with("permissionMode: plan\nhooks:\n  Stop: []\ntools: Read");
        assert!(apply(agent.clone(), "Remove the unsupported").1.contains("description: d\ntools: Read\n---"));
        assert_eq!(apply(agent.clone(), "local override"), (".claude/agents/a.md".into(), agent.text().into()));
    }

    #[test]
    fn an_override_goes_by_the_agents_name_and_not_the_files() {
        let agent = PLUGIN.with("permissionMode: plan");
        let file_taken = agent.clone().and(".claude/agents/a.md", "---\nname: other\ndescription: d\n---\n");
        assert_eq!(apply(file_taken, "Copy to").0, ".claude/agents/a-2.md");
        let name_taken = agent.and(".claude/agents/team/b.md", "---\nname: a\ndescription: d\n---\n");
        assert_eq!(apply(name_taken, "already has the name `a`"), (".claude/agents/team/b.md".into(), "a".into()));
    }
}
