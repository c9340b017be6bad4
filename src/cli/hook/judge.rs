//! Holds the tree with a write against the tree without it, as the gate does.

use super::event::{Edit, Event, Moment, Verdict, Write, other_side};
use crate::analysis::compare::{Comparison, Gate, Sides};
use crate::analysis::policy::Policy;
use crate::analysis::{Input, Located, analyze};
use crate::finding::Severity;
use crate::profile::detect::{Layout, is_runtime_folder, may_be_claimed};
use crate::report::Places;
use crate::report::text::inert;
use crate::rules::change::{self, permission_widened};
use crate::rules::policy_violated;
use crate::text::path::{file_name, join};
use crate::workspace::edited::Edited;
use crate::workspace::{Cache, Disk, Error, Options, Project, Source, config};
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::path::{Component, Path, PathBuf};

/// A runtime moves a long answer to a file, where the model does not read it.
const LISTED_FINDINGS: usize = 8;
const MESSAGE_CHARACTERS: usize = 600;

/// `None` if there is nothing to say.
pub fn verdict(event: &Event) -> Result<Option<Verdict>, Error> {
    let Some(first) = event.writes.iter().find(|write| may_matter(&write.path)) else { return Ok(None) };
    let disk = root_around(&stored_at(&event.folder.join(&first.path)), &event.folder);
    let (mut texts, mut is_linked) = (BTreeMap::new(), false);
    for write in &event.writes {
        let Some((stored, text)) = text_beyond(write, event, &disk) else { continue };
        if let Some(linked) = as_written(&event.folder.join(&write.path), &disk).filter(|path| *path != stored) {
            is_linked = true;
            // Following the links on disk does not lead to a file that is yet to be made.
            if event.moment == Moment::Before && !disk.root.join(&stored).exists() {
                texts.insert(linked, text.clone());
            }
        }
        texts.insert(stored, text);
    }
    let edited = Edited { disk: &disk, texts };
    let sources: Sides<&dyn Source> = match event.moment {
        Moment::Before => Sides { before: &disk, after: &edited },
        Moment::After => Sides { before: &edited, after: &disk },
    };

    let today = config::today();
    let edits_config = edited.texts.keys().any(|path| config::FILES.contains(&path.as_str()));
    let policy = match config::load_even_if_expired(sources.before, &today) {
        Err(error) if edits_config && event.moment == Moment::Before => {
            return Ok(Some(Verdict::Ask(format!(
                "agentmd: this edit may change the policy. The present one cannot be read for comparison: {error}"
            ))));
        }
        loaded => loaded.unwrap_or_default(),
    };
    // Where a linked text is stored says nothing about who reads it.
    if !is_linked && !edited.texts.keys().any(|path| is_checked(path, sources, &policy)) {
        return Ok(None);
    }
    let proposed = match (config::load_even_if_expired(sources.after, &today), event.moment) {
        (Ok(proposed), _) => proposed,
        (Err(_), _) if !edits_config => Policy::default(),
        (Err(error), Moment::Before) => {
            return Ok(Some(Verdict::Ask(format!(
                "agentmd: this edit breaks the configuration, and the policy with it: {error}"
            ))));
        }
        (Err(error), Moment::After) => {
            return Ok(Some(Verdict::Tell(format!("agentmd cannot read its configuration: {error}"))));
        }
    };
    let mut cache = Cache::default();
    let mut scan = |source| ManuallyDrop::new(Project::scan(source, &policy, &Options::default(), Some(&mut cache)));
    let (base, head) = (scan(sources.before), scan(sources.after));
    let trees = Sides { before: &base.tree, after: &head.tree };
    let comparison = Comparison::new(trees, &policy, &proposed, &Gate::default());
    Ok(if event.moment == Moment::Before { before_write(&comparison) } else { after_write(&comparison) })
}

/// By its path alone, so that most writes cost no look at the disk. A hook's script may have any name.
fn may_matter(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    may_be_claimed(name) || config::FILES.contains(&name) || is_among_hooks(&path.to_string_lossy())
}

fn is_among_hooks(path: &str) -> bool {
    let mut folders = path.rsplit(['/', '\\']).skip(1).take(3);
    let is_script = crate::model::may_be_a_script(path.trim_start_matches('/'));
    is_script && (folders.any(is_runtime_folder) || is_in_a_plugin(Path::new(path)))
}

fn is_in_a_plugin(path: &Path) -> bool {
    let folder = path.parent().filter(|folder| folder.ends_with("hooks") || folder.ends_with("scripts"));
    folder.and_then(Path::parent).is_some_and(|plugin| plugin.join("hooks/hooks.json").is_file())
}

/// Whether some profile claims the file on either side, which takes no scan of the tree.
fn is_checked(path: &str, sources: Sides<&dyn Source>, policy: &Policy) -> bool {
    if config::FILES.contains(&path) || !may_be_claimed(file_name(path)) {
        return true;
    }
    [sources.before, sources.after].into_iter().any(|source| {
        let mut project = Project { layout: Layout::new(&source.location()), ..Project::default() };
        project.read_manifests_around(source, path);
        let (Some(claim), Ok(content)) = (project.claim(path, policy), source.read_unlisted(path)) else {
            return false;
        };
        analyze(Input { path: path.to_owned(), text: content.text, link: None, claim }, policy, None).is_some()
    })
}

/// The path from the root, with the links below the root left in it.
fn as_written(path: &Path, disk: &Disk) -> Option<String> {
    let root = path.ancestors().filter(|folder| folder.canonicalize().is_ok_and(|real| real == disk.root)).last()?;
    join("", &path.strip_prefix(root).ok()?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// The path without links or `..`, although its end may not exist yet.
fn stored_at(path: &Path) -> PathBuf {
    let mut stored = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            stored.pop();
        } else {
            stored.push(component);
        }
        stored = stored.canonicalize().unwrap_or(stored);
    }
    stored
}

/// The file's repository or, outside any, the agent's folder if the file lies in it.
fn root_around(file: &Path, working_folder: &Path) -> Disk {
    let around = Disk::around(file.parent().unwrap_or(file));
    let working_folder = stored_at(working_folder);
    if around.max_entries.is_some() && file.starts_with(&working_folder) {
        Disk { root: working_folder, ..around }
    } else {
        around
    }
}

/// A written file's path from the root, and its text on the side of the write that the disk does not show.
fn text_beyond(write: &Write, event: &Event, disk: &Disk) -> Option<(String, Option<String>)> {
    let relative = |path: &Path| disk.relative(&stored_at(&event.folder.join(path)));
    let on_disk = |path: &str| disk.read_unlisted(path).ok().and_then(|content| content.text.ok()).unwrap_or_default();
    let path = relative(&write.path)?;
    let text = match (&write.edit, event.moment) {
        (Edit::Whole { new, .. }, Moment::Before) => new.clone(),
        (Edit::Whole { old, .. }, Moment::After) => old.clone(),
        // An edit that does not fit fails in the runtime too.
        (Edit::Parts(parts), Moment::Before) => Some(other_side(&on_disk(&path), parts, Moment::Before)?),
        (Edit::Parts(parts), Moment::After) => other_side(&on_disk(&path), parts, Moment::After),
        (Edit::Moved { from, parts }, Moment::Before) => {
            Some(other_side(&on_disk(&relative(from)?), parts, Moment::Before)?)
        }
        (Edit::Moved { .. }, Moment::After) => None,
    };
    Some((path, text))
}

fn before_write(comparison: &Comparison) -> Option<Verdict> {
    let errors_of = |rule: &crate::finding::Rule| -> Vec<&Located> {
        let errors = comparison.new_findings.iter().filter(|new| new.finding.severity == Severity::Error);
        errors.filter(|new| new.finding.rule.id == rule.id).collect()
    };
    let violations = errors_of(&policy_violated::RULE);
    if !violations.is_empty() {
        return Some(Verdict::Deny(listed("agentmd: this edit breaks the project's policy.", &violations, comparison)));
    }
    let widenings = errors_of(&permission_widened::RULE);
    if !widenings.is_empty() {
        let mut reason = listed("agentmd: this edit widens permissions.", &widenings, comparison);
        let entries = comparison.plan.iter().filter(|entry| entry.risk == change::Risk::High);
        if let Some(witness) = entries.flat_map(|entry| &entry.changes).find_map(|change| change.witness()) {
            reason += &format!("\nWitness: {}", inert(&witness.to_string()));
        }
        return Some(Verdict::Ask(reason));
    }
    let mut settings: Vec<&str> = comparison.settings.iter().map(|change| change.setting).collect();
    settings.dedup();
    if settings.is_empty() {
        return None;
    }
    let settings = crate::text::code_list(settings, "and");
    Some(Verdict::Ask(format!(
        "agentmd: this edit changes the policy or how it is checked: {settings} in {}.",
        config::FILE
    )))
}

fn after_write(comparison: &Comparison) -> Option<Verdict> {
    let is_about_the_change = |new: &Located| change::RULES.iter().any(|rule| rule.id == new.finding.rule.id);
    let problems = comparison.new_findings.iter().filter(|new| new.finding.severity != Severity::Info);
    let problems: Vec<&Located> = problems.filter(|new| !is_about_the_change(new)).collect();
    if problems.is_empty() {
        return None;
    }
    Some(Verdict::Tell(listed("agentmd found new problems after this edit:", &problems, comparison)))
}

fn listed(lead: &str, findings: &[&Located], comparison: &Comparison) -> String {
    let mut places = Places::new(comparison.head.tree);
    let mut lines = vec![lead.to_owned()];
    for located in findings.iter().take(LISTED_FINDINGS) {
        let finding = &located.finding;
        let message = crate::text::shorten(&finding.message, MESSAGE_CHARACTERS);
        let place = crate::report::place(located, &mut places);
        let mut line = format!("- {place}: {} {}: {message}.", finding.severity.name(), finding.rule.id);
        if let Some(fix) = finding.fixes.first().filter(|fix| !fix.is_option) {
            line += &format!(" Fix: {}.", fix.title);
        }
        lines.push(inert(&line));
    }
    if findings.len() > LISTED_FINDINGS {
        lines.push(format!("There are {} more. `agentmd check` lists them.", findings.len() - LISTED_FINDINGS));
    }
    lines.join("\n")
}

/// The reason for refusing a write that would be asked about, if only the runtime could ask.
pub fn with_nobody_to_ask(reason: &str) -> String {
    format!("{reason}\nNobody can be asked here, so the edit is refused. If it is meant, the user has to make it.")
}
