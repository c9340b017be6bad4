//! Findings on a key that works otherwise than it reads, where its author gets what they want all the same.

use crate::finding::Finding;
use crate::model::{File, Tree, project_of};
use crate::profile::{Kind, Value};
use crate::rules::frontmatter::{ineffective_key, unsupported_key};
use crate::syntax::english::words::WordList;
use crate::syntax::node::Entry;
use crate::text::path::{join, parent};

/// Codex's key, in its agents and its settings.
const SERVERS: &str = "mcp_servers";
static DENYING: WordList = WordList::new("not never don't");

/// An agent's own table of servers is ignored, and it inherits those of the project's settings.
pub fn why_inherited_anyway(file: &File, tree: &Tree) -> Option<&'static str> {
    let own = file.head.meant.entry(SERVERS)?.value.entries();
    let settings = tree.get(&join(parent(parent(&file.path)), "config.toml")?)?;
    let shared = &settings.head.meant.entry(SERVERS)?.value;
    let is_shared = |server: &Entry| {
        let Some(theirs) = shared.get(&server.key) else { return false };
        server.value.entries().iter().all(|it| theirs.get(&it.key).map(Value::of) == Some(Value::of(&it.value)))
    };
    (!own.is_empty() && own.iter().all(is_shared)).then_some("the project's settings have the same servers")
}

pub fn is_about_own_servers(finding: &Finding) -> bool {
    finding.rule.id == unsupported_key::RULE.id && finding.subject == SERVERS
}

pub fn is_about_a_skills_agent(finding: &Finding, file: &File) -> bool {
    finding.rule.id == ineffective_key::RULE.id && file.kind() == Kind::Skill && finding.subject == "agent"
}

/// Such a skill is meant to run inline, and its `agent` is only a label.
pub fn why_started_by_hand(file: &File) -> Option<&'static str> {
    static STARTING: WordList = WordList::new("spawn spawns launch delegate");
    let agent = format!("`{}`", file.head.meant.entry("agent")?.value.string()?);
    let mut leads = file.body_text().lines().filter_map(|line| Some(line.split_once(&agent)?.0));
    let starts_it = leads.any(|lead| STARTING.occurs_in(lead) && !DENYING.occurs_in(lead));
    starts_it.then_some("the skill's text starts that agent")
}

/// An agent that is told to keep a memory is meant to have the tools for it.
pub fn why_meant_to_write(file: &File, tree: &Tree) -> Option<&'static str> {
    let folder = file.effective().grants.memory_folder.as_ref().and_then(|folder| join(project_of(file), folder));
    if folder.is_some_and(|folder| tree.listed().children(&folder).any(|page| page.ends_with(".md"))) {
        return Some("the tree holds the memory that the agent writes");
    }
    // The word alone is as often about a program's memory.
    const NAMES: [&str; 5] = ["memory.md", "your memory", "agent memory", "persistent memory", "project memory"];
    static WRITING: WordList = WordList::new("update save write keep record store");
    let prompt = file.body_text().to_ascii_lowercase();
    let mut about_memory = prompt.lines().filter(|line| NAMES.iter().any(|name| line.contains(name)));
    let is_told = about_memory.any(|line| WRITING.occurs_in(line) && !DENYING.occurs_in(line));
    let names_its_files = ["agent-memory", "memory.md"].iter().all(|name| prompt.contains(name));
    (is_told || names_its_files).then_some("the prompt tells the agent to write its memory")
}
