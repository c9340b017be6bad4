//! Pages that lie among agents or skills, and are not meant to load as one.

use crate::model::{File, Tree};
use crate::profile::Kind;
use crate::syntax::fence::BOM;
use crate::text::path::{file_name, parent};

pub fn why_not_meant_to_load(file: &File, tree: &Tree) -> Option<&'static str> {
    why_an_agents_page(file, tree).or_else(|| why_shared_by_agents(file, tree)).or_else(|| why_not_looked_for(file))
}

/// In a project, other programs keep pages there that they hand to Copilot by themselves.
fn why_not_looked_for(file: &File) -> Option<&'static str> {
    file.path.starts_with(".copilot/skills/").then_some("Copilot looks in `.copilot` only in the home folder")
}

/// A `testing-guide.md` that has no keys, or a nameless page in `_shared/` or in a subfolder that holds no agent.
fn why_shared_by_agents(file: &File, tree: &Tree) -> Option<&'static str> {
    const FILES_TRIED: usize = 200;
    const OPENING_LINES: usize = 10;
    let has_agents_key = ["name", "tools", "model"].iter().any(|key| file.head.meant.entry(key).is_some());
    let prompt = file.body_text().trim_start_matches(BOM);
    let gives_a_role = || prompt.lines().take(OPENING_LINES).any(|line| line.starts_with("You are"));
    if file.kind() != Kind::Agent || file.effective().loads != Some(false) || has_agents_key || gives_a_role() {
        return None;
    }
    let holds_agents = |folder: &str| {
        let mut files = tree.files_below(folder).take(FILES_TRIED);
        files.any(|other| other.kind() == Kind::Agent && other.effective().loads == Some(true))
    };
    let folder = parent(&file.path);
    let is_for_pages = file_name(folder).starts_with('_') || !holds_agents(folder);
    let is_set_apart = file.is_in_a_group() && is_for_pages && holds_agents(parent(folder));
    let is_manual = ["-guide.md", "-protocol.md", "-reference.md"].iter().any(|ending| file.path.ends_with(ending));
    let is_page =
        (is_set_apart && file_name(&file.path) != "agent.md") || (is_manual && file.head.meant.fences.is_none());
    is_page.then_some("it is a page that the agents share")
}

/// `reviewer.persona.md` or `reviewer/forms.md` beside `reviewer.md`.
fn why_an_agents_page(file: &File, tree: &Tree) -> Option<&'static str> {
    let stem = file.path.strip_suffix(".md")?.rsplit_once('.').map(|(stem, _)| stem);
    let is_agent = |stem: &str| tree.get(&format!("{stem}.md")).is_some_and(|other| other.kind() == Kind::Agent);
    let says_what_it_is = ["name", "description"].iter().any(|key| file.head.meant.entry(key).is_some());
    let is_beside_its_agent = !says_what_it_is && (stem.is_some_and(is_agent) || is_agent(parent(&file.path)));
    (is_beside_its_agent && file.effective().loads == Some(false)).then_some("it is a page of the agent beside it")
}
