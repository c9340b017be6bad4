//! Files that were copied to where they lie, and are edited elsewhere.

use super::workspace::dead_path::{self, Standpoint};
use super::workspace::out_of_place::{live_paths, live_tasks};
use crate::model::{File, Paths, Tree, project_of};
use crate::profile::Kind;
use crate::profile::detect::{is_archive, is_runtime_folder};
use crate::syntax::fence::BOM;
use crate::text::path::{ancestors, below, file_name, parent};

/// Where a program that writes every runtime's agents, skills and rules keeps their sources.
const GENERATORS_SOURCES: &str = ".rulesync";
/// Few projects write this many agents, skills or commands by themselves.
const PACK_SIZE: usize = 20;
/// Nobody keeps up this many by hand.
const COLLECTION_SIZE: usize = 80;
const FILES_TRIED: usize = 200;

pub fn companions(_: &Tree, paths: &Paths) -> Vec<String> {
    let folders = paths.children("").filter(|folder| is_runtime_folder(folder));
    folders.flat_map(|folder| lists_in(folder, paths)).map(str::to_owned).collect()
}

/// Why nobody would edit the file here, as the end of a sentence.
pub fn why_not_edited(file: &File, tree: &Tree) -> Option<&'static str> {
    if is_from_a_pack(file, tree) {
        return Some("an installer lists the file as its own");
    }
    if is_copy_of_the_roots(file, tree) {
        return Some("the file is a copy of the one at the same place in the root");
    }
    if dead_path::is_third_party(&file.path) {
        return Some("the file lies in a copy of another project's code");
    }
    if file.kind() == Kind::Skill && ancestors(parent(&file.path)).any(|group| file_name(group) == "generated") {
        return Some("a program writes the folder");
    }
    None
}

/// Why the file is likely out of use, although a runtime can still load it, as the end of a sentence.
pub fn why_set_aside(file: &File, tree: &Tree) -> Option<&'static str> {
    // A repository that was merged into this one has its `AGENTS.md` loaded with the root's.
    if file.kind() != Kind::Instructions && dead_path::is_in_another_repository(file, tree.listed()) {
        return Some("the file lies in a copy of another repository");
    }
    if is_a_kits_source(file, tree) {
        return Some("the tree is a kit of rules, whose installer may rename the file");
    }
    if file.kind() != Kind::Command {
        return None;
    }
    let groups = parent(file.effective().settings.placement.part_of(&file.path));
    groups.split('/').any(is_archive).then_some("the command is archived")
}

/// Rules do not count: a large project writes that many for itself.
pub fn why_collected(file: &File, tree: &Tree) -> Option<&'static str> {
    if file.describes_project() {
        return None;
    }
    is_one_of(COLLECTION_SIZE, file, tree).then_some("the file is one of eighty or more, as in an installed collection")
}

/// Why the file is likely a copy, whose small faults nobody would mend here, as the end of a sentence.
pub fn why_likely_kept_elsewhere(file: &File, tree: &Tree) -> Option<&'static str> {
    let paths = tree.paths()?;
    let top = file.path.split('/').next().unwrap_or_default();
    if is_runtime_folder(top) && !file.is_data() && paths.exists(GENERATORS_SOURCES) {
        return Some("a generator writes the runtimes' folders of this project");
    }
    if is_runtime_folder(top) && file.kind() != Kind::Instructions && is_marked_as_managed(file) {
        return Some("a comment marks the file as managed by a program");
    }
    if Standpoint::of(file, paths) != Standpoint::Installed || file.is_data() {
        return None;
    }
    let skill = dead_path::skill_folder(file.source(), paths);
    if skill.is_some_and(|skill| dead_path::is_vendored(skill, tree, paths)) {
        return Some("the skill was installed from elsewhere");
    }
    // A shorter text may name nothing of the project and yet be its own.
    if file.fills_a_page() && is_one_of(PACK_SIZE, file, tree) && !names_the_project(file, tree, paths) {
        return Some("the file is one of many and names nothing of this project, as in an installed pack");
    }
    None
}

/// A plugin that publishes `rules/` keeps each runtime's edition of them in that runtime's folder.
fn is_a_kits_source(file: &File, tree: &Tree) -> bool {
    let is_unread_rule = file.kind() == Kind::Rule && file.effective().settings.placement.unread.is_some();
    let publishes_rules = || tree.listed().children("rules").any(|path| path.ends_with(".md"));
    is_unread_rule && tree.listed().exists(".claude-plugin") && publishes_rules()
}

/// An installer stamps its files with `kit:managed` in the first line of their frontmatter or of their body.
fn is_marked_as_managed(file: &File) -> bool {
    let in_head = file.text[..file.body_start].lines().nth(1).filter(|line| line.starts_with('#'));
    let in_body = file.body_text().trim_start_matches(BOM).trim_start().lines().next();
    let mut comments = in_head.into_iter().chain(in_body.filter(|line| line.starts_with("<!--")));
    comments.any(|comment| comment.contains(":managed"))
}

/// Such as `.claude/skills`.
fn holder_of(file: &File) -> Option<&str> {
    ancestors(&file.path).find(|folder| is_runtime_folder(file_name(parent(folder))))
}

fn is_one_of(count: usize, file: &File, tree: &Tree) -> bool {
    let Some(holder) = holder_of(file) else { return false };
    let mut in_groups = tree.files_below(holder).take(FILES_TRIED).filter(|other| !other.claim.is_material);
    tree.listed().children(holder).nth(count - 1).is_some() || in_groups.nth(count - 1).is_some()
}

fn names_the_project(file: &File, tree: &Tree, paths: &Paths) -> bool {
    live_paths(file, paths).any(|reference| !dead_path::is_in_own_skill(reference, file.source(), paths))
        || live_tasks(file, tree, paths).next().is_some()
}

/// As in a snapshot of the whole project. Once the original is mended, the two differ and the copy is judged in full.
fn is_copy_of_the_roots(file: &File, tree: &Tree) -> bool {
    let project = project_of(file);
    if project.is_empty() || file.link.is_some() {
        return false;
    }
    let original = below(&file.path, project).and_then(|inside| tree.get(inside));
    original.is_some_and(|original| original.link.is_none() && original.text == file.text)
}

/// Whether the next update of the pack that brought the file would undo an edit.
fn is_from_a_pack(file: &File, tree: &Tree) -> bool {
    let Some((folder, inside)) = file.path.split_once('/') else { return false };
    if !is_runtime_folder(folder) || !inside.contains('/') {
        return false;
    }
    let spellings = [format!("{inside}\""), format!("{}\"", inside.replace('/', "\\\\"))];
    let mut lists = lists_in(folder, tree.listed()).filter_map(|path| tree.companions.get(path));
    lists.any(|list| spellings.iter().any(|spelling| list.contains(spelling)))
}

/// Such as `kit-file-manifest.json` and `kit-install-state.json`.
fn lists_in<'a>(folder: &'a str, paths: &'a Paths) -> impl Iterator<Item = &'a str> {
    paths.children(folder).filter(|path| {
        let name = file_name(path);
        name.ends_with(".json") && (name.contains("manifest") || name.contains("install"))
    })
}
