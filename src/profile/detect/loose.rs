//! Agents that lie outside every known runtime's folder.

use super::{Detection, content, is_runtime_folder};
use crate::profile::Placement;
use crate::profile::runtimes::unknown;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::path::{ancestors, file_name, parent};
use crate::text::spelling::fold;

/// A collection keeps its agents at most this many folders below its root, or below its `agents/`.
const CATEGORY_DEPTH: usize = 2;

/// Why a path may be an agent's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loose {
    /// In `.VENDOR/agents/` or `.VENDOR/droids/`. It holds the length of the path below that folder.
    OtherVendor(usize),
    /// `agent.md`, `*.agent.md` or `agents/*.md`.
    Named,
    /// Where a collection would keep it, such as `engineering/reviewer.md`. Most such files are ordinary Markdown.
    Collected,
}

impl Loose {
    /// `full` is `path` with the root's own before it.
    pub fn of(path: &str, full: &str) -> Option<Self> {
        let name = file_name(path);
        if !name.ends_with(".md") {
            return None;
        }
        if let Some(folder) = ancestors(full).find(|folder| is_vendors_agent_folder(folder)) {
            return Some(Self::OtherVendor(full.len() - folder.len() - 1));
        }
        if file_name(parent(full)) == "agents" || name == "agent.md" || name.ends_with(".agent.md") {
            return Some(Self::Named);
        }
        let is_in_category = ancestors(path).take(CATEGORY_DEPTH + 1).any(is_collection);
        let is_slug =
            name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-_.".contains(&byte));
        if is_in_category && is_slug && !path.starts_with("docs/") && hidden_folders(path).next().is_none() {
            return Some(Self::Collected);
        }
        None
    }

    pub fn decide(self, path: &str, frontmatter: &Frontmatter) -> Option<Detection> {
        let name = file_name(path);
        match self {
            Self::OtherVendor(_) if frontmatter.fences.is_none() => None,
            Self::OtherVendor(below) => {
                let reason = "it lies in the folder of a runtime that agentmd does not know";
                Some(Detection {
                    profile: &unknown::AGENT,
                    placement: Placement { reason, below, ..Placement::default() },
                })
            }
            Self::Collected if !is_collected_agent(name, frontmatter) => None,
            Self::Named | Self::Collected => {
                let profile = content::agent_profile(name, frontmatter)?;
                let is_with_other_vendor = hidden_folders(path).any(|folder| !is_runtime_folder(folder));
                let is_guess = is_with_other_vendor || !content::confirms(profile, frontmatter);
                let reason = if is_guess {
                    "its name and content suggest it. That is a guess: `profiles` in `.agentmd.yaml` sets another"
                } else {
                    "it has keys that belong to this profile alone"
                };
                let placement = Placement { reason, below: name.len(), is_guess, ..Placement::default() };
                Some(Detection { profile, placement })
            }
        }
    }
}

pub fn hidden_folders(path: &str) -> impl Iterator<Item = &str> {
    parent(path).split('/').filter(|folder| folder.starts_with('.'))
}

fn is_vendors_agent_folder(folder: &str) -> bool {
    let Some(vendor) = file_name(parent(folder)).strip_prefix('.') else { return false };
    // A scratch folder such as `.tmpA1b2` can be the root.
    matches!(file_name(folder), "agents" | "droids") && !vendor.starts_with("tmp")
}

fn is_collection(folder: &str) -> bool {
    matches!(file_name(folder), "" | "agents" | "subagents")
}

/// A page of a website has a name and a description too, but no tools, model or colour.
fn is_collected_agent(file_name: &str, frontmatter: &Frontmatter) -> bool {
    let Some(name) = frontmatter.entry("name").and_then(|entry| entry.value.string()) else { return false };
    let has = |key: &str| frontmatter.entry(key).is_some();
    let is_named_after_file = fold(file_name.trim_end_matches(".md")).ends_with(&fold(name));
    is_named_after_file && has("description") && !has("title") && (has("tools") || has("model") || has("color"))
}
