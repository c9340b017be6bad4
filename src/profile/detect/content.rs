//! Tells agents apart by what their frontmatter holds.

use super::Detection;
use crate::profile::matcher::meant_key;
use crate::profile::runtimes::{agent_md, antigravity, claude, copilot, gemini};
use crate::profile::{Fit, Kind, PROFILES, Profile, Support};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::node::Entry;
use crate::syntax::words::{Split, tool_and_pattern};
use crate::text::spelling::{fold, folds_to};

/// Detection looks at no more keys and tools than this.
const SAMPLE: usize = 100;
const POLICY: &str = "commandExecutionPolicy";
/// Only `agent-md` and `antigravity-agent` have these keys.
const SIX_KEY_MARKS: [&str; 4] = [POLICY, "mainAgent", "subagent", "inheritMcp"];
/// A key says as much as this many tool names.
const MARK_WEIGHT: usize = 3;

fn agent_profiles() -> impl Iterator<Item = &'static Profile> {
    PROFILES.iter().copied().filter(|profile| profile.kind == Kind::Agent && profile.format.is_frontmatter())
}

/// An entry that was meant to set a key.
struct MeantKey<'a> {
    entry: &'a Entry,
    /// The key itself or a typo of it, and not another word for it.
    is_by_name: bool,
}

/// The entry that sets one of `names`, near misses included, unless it is some other runtime's own key.
fn mention<'a>(profile: &Profile, names: &[&str], frontmatter: &'a Frontmatter) -> Option<MeantKey<'a>> {
    let entries = &frontmatter.entries;
    if let Some(entry) = entries.iter().find(|entry| names.contains(&entry.key.as_str())) {
        return Some(MeantKey { entry, is_by_name: true });
    }
    let wanted = || profile.keys.iter().filter(|key| names.contains(&key.name));
    for entry in entries.iter().take(SAMPLE).filter(|entry| profile.key(&entry.key).is_none()) {
        // Few entries resemble a wanted key at all, and only those are weighed against every other key.
        if !wanted().any(|key| meant_key(std::slice::from_ref(key), entry, entries).is_some()) {
            continue;
        }
        let Some(meant) = meant_key(profile.keys, entry, entries) else { continue };
        let written = fold(&entry.key);
        let owns_it =
            |other: &Profile| other.keys.iter().any(|key| !names.contains(&key.name) && folds_to(key.name, &written));
        if names.contains(&meant.key.name) && !agent_profiles().any(owns_it) {
            let is_synonym = meant.key.mistaken_as.iter().any(|synonym| folds_to(synonym, &written));
            let is_translated = meant.key.translate(&entry.key, entry.value.scalar().unwrap_or_default()).is_some();
            return Some(MeantKey { entry, is_by_name: meant.is_respelling || !(is_synonym || is_translated) });
        }
    }
    None
}

fn tool_names(frontmatter: &Frontmatter) -> Vec<&str> {
    let mut names = Vec::new();
    let is_tool_list = |entry: &&Entry| fold(&entry.key).ends_with("tools") && entry.value.map().is_none();
    for entry in frontmatter.entries.iter().filter(is_tool_list) {
        entry.value.walk(&mut |node| {
            let words = Split::CommasAndSpacesOutsideParentheses.words(node.string().unwrap_or_default());
            names.extend(words.map(|word| tool_and_pattern(word).0));
        });
    }
    names.truncate(SAMPLE);
    names
}

fn has_tool(profile: &Profile, name: &str) -> bool {
    profile.vocabulary.is_some_and(|vocabulary| vocabulary.names().any(|known| known == name))
}

/// `agent-md` or `antigravity-agent`, if the file has keys or tools that only those two have.
fn six_key_family(frontmatter: &Frontmatter) -> Option<&'static Profile> {
    let (own, vendor) = (&agent_md::AGENT, &antigravity::AGENT);
    if let Some(policy) = mention(own, &[POLICY], frontmatter) {
        let is_vendors = vendor.key(POLICY).is_some_and(|key| key.shape.read_whole(&policy.entry.value).is_some());
        return Some(if is_vendors { vendor } else { own });
    }
    let is_vendors_tool = |name: &&str| has_tool(vendor, name) && !has_tool(&gemini::AGENT, name);
    if mention(vendor, vendor.marks, frontmatter).is_some() || tool_names(frontmatter).iter().any(is_vendors_tool) {
        return Some(vendor);
    }
    mention(own, &SIX_KEY_MARKS, frontmatter)?;
    Some(if is_named_and_described(frontmatter) { vendor } else { own })
}

fn is_named_and_described(frontmatter: &Frontmatter) -> bool {
    ["name", "description"].iter().all(|key| mention(&claude::AGENT, &[key], frontmatter).is_some())
}

/// The profile's telling keys that the file sets to a value which they could take.
fn marks<'a>(profile: &'a Profile, frontmatter: &'a Frontmatter) -> impl Iterator<Item = MeantKey<'a>> {
    profile.marks.iter().filter_map(move |mark| {
        let found = mention(profile, &[mark], frontmatter)?;
        let fits = profile.key(mark).is_none_or(|key| key.shape.fit(&found.entry.value) > Fit::No);
        if fits { Some(found) } else { None }
    })
}

/// Whether `tools` is a map of switches, and the profile takes one.
fn has_tool_switches(profile: &Profile, frontmatter: &Frontmatter) -> bool {
    let (Some(entry), Some(key)) = (frontmatter.entry("tools"), profile.key("tools")) else { return false };
    entry.value.map().is_some() && key.shape.fit(&entry.value) == Fit::Strong
}

/// How strongly keys and tool names point at a profile.
fn weight(profile: &Profile, frontmatter: &Frontmatter, tools: &[&str]) -> usize {
    // A typo of a key that only labels the agent is as likely the author's own key.
    let is_telling = |mark: &MeantKey| {
        if profile.key(&mark.entry.key).is_some() {
            return true;
        }
        let meant = meant_key(profile.keys, mark.entry, &frontmatter.entries);
        meant.is_some_and(|meant| meant.key.support != Support::Advisory)
    };
    let keys = marks(profile, frontmatter).filter(is_telling).count();
    let switches = usize::from(has_tool_switches(profile, frontmatter));
    MARK_WEIGHT * (keys + switches) + tools.iter().filter(|name| has_tool(profile, name)).count()
}

/// The first of the candidates to which most points.
fn likeliest(
    candidates: impl Iterator<Item = &'static Profile>,
    frontmatter: &Frontmatter,
) -> Option<&'static Profile> {
    let tools = tool_names(frontmatter);
    let (mut best, mut best_weight) = (None, 0);
    for profile in candidates.filter(|profile| **profile != antigravity::AGENT) {
        let weight = weight(profile, frontmatter, &tools);
        if weight > best_weight {
            (best, best_weight) = (Some(profile), weight);
        }
    }
    best
}

/// The profile of an agent outside every runtime's folder. `None` for ordinary Markdown.
pub fn agent_profile(name: &str, frontmatter: &Frontmatter) -> Option<&'static Profile> {
    if let Some(profile) = six_key_family(frontmatter) {
        return Some(profile);
    }
    if name.ends_with(".agent.md") {
        return Some(&copilot::AGENT);
    }
    let with_marks = agent_profiles().filter(|profile| !profile.marks.is_empty());
    if let Some(profile) = likeliest(with_marks, frontmatter) {
        return Some(profile);
    }
    if name == "agent.md" || mention(&agent_md::AGENT, &["hidden"], frontmatter).is_some() {
        return Some(&agent_md::AGENT);
    }
    if is_named_and_described(frontmatter) {
        return Some(&claude::AGENT);
    }
    None
}

/// Whether a key, or a typo of one, belongs to this profile alone, and none to another alone.
pub fn confirms(profile: &Profile, frontmatter: &Frontmatter) -> bool {
    if *profile == agent_md::AGENT || *profile == antigravity::AGENT {
        let shared = SIX_KEY_MARKS.iter().filter_map(|key| mention(&agent_md::AGENT, &[key], frontmatter));
        return shared.chain(marks(&antigravity::AGENT, frontmatter)).any(|mark| mark.is_by_name);
    }
    let is_marked = marks(profile, frontmatter).any(|mark| mark.is_by_name);
    let has_exact_mark = |other: &Profile| marks(other, frontmatter).any(|mark| other.key(&mark.entry.key).is_some());
    is_marked && !agent_profiles().any(|other| other != profile && has_exact_mark(other))
}

/// Picks one of several runtimes that all have a claim on a file.
pub fn choose<'a>(homes: &[&'a Detection], frontmatter: &Frontmatter) -> &'a Detection {
    let home_of = |profile: &Profile| homes.iter().copied().find(|home| home.profile.runtime.id == profile.runtime.id);
    if six_key_family(frontmatter).is_some()
        && let Some(home) = home_of(&antigravity::AGENT)
    {
        return home;
    }
    let by_content = likeliest(homes.iter().map(|home| home.profile), frontmatter).and_then(home_of);
    by_content.or_else(|| home_of(&claude::AGENT)).unwrap_or(homes[0])
}

/// Other tools keep agents in these folders too.
pub fn shares_its_folder(home: &Detection) -> bool {
    matches!(home.placement.folder, ".agents/agents" | ".agent/agents")
}

/// Whether the file has a key or tool of the profile's own, or else takes its forms of `tools` and `model`.
pub fn suits(profile: &Profile, frontmatter: &Frontmatter) -> bool {
    if six_key_family(frontmatter).is_some() {
        return true;
    }
    let tools_fit = frontmatter.entry("tools").map(|entry| entry.value.list().is_some());
    let model = frontmatter.entry("model").zip(profile.key("model"));
    let model_fits = model.map(|(entry, key)| key.shape.fit(&entry.value) == Fit::Strong);
    let fits = [tools_fit, model_fits];
    fits.contains(&Some(true)) && !fits.contains(&Some(false))
}
