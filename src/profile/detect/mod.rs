//! Which profile a file gets: by its place, by the manifests around it, and last by its content.

mod content;
mod data;
mod layout;
mod locations;
mod loose;
mod sample;

pub use layout::{Layout, Plugin, manifest_at};
pub use locations::is_runtime_folder;
pub use sample::{is_archive, is_beside_the_sources, lies_among_fixtures};

use super::runtimes::agent_skill;
use super::{Activation, Kind, Placement, Profile, Unread, plain};
use crate::syntax::format::Format;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::path::{ancestors, below, file_name, parent};
use loose::Loose;

/// Commands and prompts of runtimes that give them no keys.
const PROMPT_FOLDERS: [&str; 5] =
    [".cursor/commands", ".windsurf/workflows", ".clinerules/workflows", ".codex/prompts", ".github/chatmodes"];
/// All Markdown in these folders of the root counts as instructions.
const ROOT_FOLDERS: [&str; 3] = [".claude", ".cursor/rules", ".github/instructions"];
const IMPORTED: &str = "an import or a setting makes a runtime load it";
const EXTENSIONS: [&str; 7] = ["md", "mdc", "markdown", "txt", "cursorrules", "clinerules", "windsurfrules"];

#[derive(Clone, Debug, PartialEq)]
pub struct Detection {
    pub profile: &'static Profile,
    pub placement: Placement,
}

/// What a path alone says about a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    /// Several only for a plugin with several manifests.
    homes: Vec<Detection>,
    is_forced: bool,
    needs_frontmatter: bool,
    loose: Option<Loose>,
    plain: Option<Placement>,
    /// Other runtimes that read the same folder.
    pub readers: Vec<Detection>,
    /// The plugin that it is a part of.
    pub plugin: Option<std::sync::Arc<Plugin>>,
    /// Whether a link to a folder leads to it. It is then no link itself.
    pub is_in_linked_folder: bool,
    /// Whether it is a text that merely lies in a runtime's folder, such as a plan, a record or a guide.
    pub is_material: bool,
}

impl Claim {
    /// `None` if the file is no instruction file, whatever it holds.
    pub fn of(layout: &Layout, path: &str, forced: Option<&'static Profile>) -> Option<Self> {
        let name = file_name(path);
        if forced.is_none() && !may_be_claimed(name) {
            return None;
        }
        let full = layout.full_path(path);
        let is_data = data::may_hold_data(name);
        let (mut homes, readers) =
            if is_data { (data::placements(layout, &full), Vec::new()) } else { placements(layout, &full) };
        if let Some(profile) = forced {
            let own = homes.into_iter().chain(readers).find(|found| found.profile == profile);
            let activation = if profile.kind == Kind::Instructions { Some(Activation::Always) } else { None };
            let placement = own.map_or(Placement { activation, ..Placement::default() }, |found| found.placement);
            let placement = Placement { reason: "it was named by `--profile` or the configuration", ..placement };
            return Some(Self { homes: vec![Detection { profile, placement }], is_forced: true, ..Self::default() });
        }
        if is_data {
            let mut home = homes.into_iter().next()?;
            home.placement.supplied = layout.supplied_for(&full);
            let plugin = if home.placement.in_plugin { layout.plugin_around(&full) } else { None };
            return Some(Self { homes: vec![home], plugin, ..Self::default() });
        }
        keep_nearest(&mut homes);
        apply_manifests(layout, &full, &mut homes);
        // A plugin for two runtimes lists its own agents, and has Copilot's beside them.
        homes.retain(|home| !(name.ends_with(".agent.md") && home.placement.is_left_out_of_plugin()));
        if homes.is_empty() && name == "SKILL.md" {
            homes.push(stray_skill(path));
        }
        let loose = if homes.is_empty() { Loose::of(path, &full) } else { None };
        let plain = plain_placement(path, &full);
        let is_in_plugin = homes.iter().any(|home| home.placement.in_plugin);
        let plugin = if is_in_plugin { layout.plugin_around(&full) } else { None };
        if homes.is_empty() && loose.is_none() && plain.is_none() {
            return None;
        }
        homes.shrink_to_fit();
        let is_on_demand = plain.as_ref().is_some_and(|placement| placement.activation == Some(Activation::Manual));
        let is_read = homes.iter().any(|home| home.placement.unread.is_none());
        let is_material = is_on_demand && !is_read && !is_prompt(&full);
        Some(Self { homes, loose, plain, readers, plugin, is_material, ..Self::default() })
    }

    /// For a text that a runtime loads because an import or a setting names it.
    pub fn imported(activation: Activation) -> Self {
        let placement = Placement { reason: IMPORTED, activation: Some(activation), ..Placement::default() };
        Self { plain: Some(placement), ..Self::default() }
    }

    pub fn is_imported(&self) -> bool {
        self.plain.as_ref().is_some_and(|placement| placement.reason == IMPORTED)
    }

    /// Whether it is most likely ordinary Markdown, so that it is no fault if it cannot be read.
    pub fn is_tentative(&self) -> bool {
        self.loose == Some(Loose::Collected) && self.plain.is_none()
    }

    /// A profile named for a whole folder goes to the files that could be of its kind, and leaves the others alone.
    pub fn in_folder_of(layout: &Layout, path: &str, profile: &'static Profile) -> Option<Self> {
        let natural = Self::of(layout, path, None);
        let (is_wanted, needs_frontmatter) = match &natural {
            _ if data::may_hold_data(path) || !profile.format.is_frontmatter() => (false, false),
            Some(claim) if !claim.homes.is_empty() => (claim.homes[0].profile.kind == profile.kind, false),
            Some(claim) if claim.loose.is_none() => (false, false),
            Some(claim) if !claim.is_tentative() => (true, file_name(path) == "README.md"),
            _ => (path.ends_with(".md") || path.ends_with(".mdc"), true),
        };
        if is_wanted {
            Self::of(layout, path, Some(profile)).map(|claim| Self { needs_frontmatter, ..claim })
        } else {
            natural
        }
    }

    pub fn format(&self) -> Format {
        self.homes.first().map(|home| home.profile.format).unwrap_or_default()
    }

    pub fn decide(&self, path: &str, frontmatter: &Frontmatter) -> Option<Detection> {
        if self.needs_frontmatter && frontmatter.fences.is_none() {
            return None;
        }
        let name = file_name(path);
        // Without frontmatter, a file that is not read is a note that happens to lie there.
        let is_meant = |home: &&Detection| {
            home.placement.unread.is_none()
                || home.profile.kind == Kind::Rule
                || self.is_forced
                || !home.profile.format.is_frontmatter()
                || frontmatter.fences.is_some()
                || name.eq_ignore_ascii_case("skill.md")
        };
        let homes: Vec<&Detection> = self.homes.iter().filter(is_meant).collect();
        let plain = || self.plain.clone().map(|placement| Detection { profile: &plain::INSTRUCTIONS, placement });
        let mut found = match homes[..] {
            [] => self.loose.and_then(|loose| loose.decide(path, frontmatter)).or_else(plain)?,
            [only] => only.clone(),
            _ => content::choose(&homes, frontmatter).clone(),
        };
        if !self.is_forced {
            let is_unseen = frontmatter.errors.iter().any(|error| error.is_limit);
            if !is_unseen && !(found.profile.claims)(frontmatter) {
                return None;
            }
            if content::shares_its_folder(&found) && !content::suits(found.profile, frontmatter) {
                found.placement.is_guess = true;
                found.placement.reason =
                    "it lies in a folder that this runtime reads. Others use it too, so that is a guess";
            }
            found.placement.sample = sample::of(path, &found, frontmatter);
        }
        found.profile = (found.profile.variant)(frontmatter, &found.placement).unwrap_or(found.profile);
        Some(found)
    }
}

/// Another vendor may read more into a skill in its folder than the specification does, and a program may have a
/// loader of its own for those among its sources.
fn stray_skill(path: &str) -> Detection {
    let is_published = path.starts_with("skills/") || !parent(path).contains('/');
    let is_guess = !is_published || loose::hidden_folders(path).next().is_some();
    let reason = "it is a `SKILL.md` outside any one known runtime's folder";
    Detection { profile: &agent_skill::SKILL, placement: Placement { reason, is_guess, ..Placement::default() } }
}

/// Whether some profile could claim a file of this name.
pub fn may_be_claimed(name: &str) -> bool {
    may_hold_instructions(name) || data::may_hold_data(name)
}

pub fn may_hold_instructions(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension)))
}

fn keep_nearest(homes: &mut Vec<Detection>) {
    let distance = |home: &Detection| (home.placement.below, home.placement.in_plugin);
    let nearest = homes.iter().map(distance).min();
    homes.retain(|home| Some(distance(home)) == nearest);
}

fn apply_manifests(layout: &Layout, full: &str, homes: &mut Vec<Detection>) {
    if let Some(listed) = layout.listing(full)
        && homes.iter().all(|home| yields_to_listing(home, &listed))
    {
        homes.push(listed);
    }
    let further = layout.in_further_folder(full);
    for home in homes.iter_mut().filter(|home| home.placement.unread.is_some()) {
        if further.as_ref().is_some_and(|further| further.profile == home.profile) {
            home.placement.unread = None;
        } else if layout.may_list(home.profile, full) {
            let why = "files in subfolders are not read, unless a manifest that this project inherits lists them";
            home.placement.unread = Some(Unread { why, deliberate: true });
        }
    }
    if homes.is_empty() {
        homes.extend(further);
    }
}

/// A manifest's listing competes with a plugin's default folder and with a folder that other tools use too.
fn yields_to_listing(home: &Detection, listed: &Detection) -> bool {
    content::shares_its_folder(home) || (home.placement.in_plugin && home.profile != listed.profile)
}

/// Every location that covers the file: homes, and then shared ones.
fn placements(layout: &Layout, full: &str) -> (Vec<Detection>, Vec<Detection>) {
    let (mut homes, mut readers) = (Vec::new(), Vec::new());
    for folder in ancestors(full).filter(|folder| !folder.is_empty()) {
        let rest = &full[folder.len() + 1..];
        for &(profile, location) in locations::ending_in(file_name(folder)) {
            if location.in_plugin && !layout.plugin_runtimes(parent(folder)).contains(&profile.runtime.id) {
                continue;
            }
            let Some(&matched) = location.folders.iter().find(|known| ends_with_folder(folder, known)) else {
                continue;
            };
            let Some(read) = location.files.read(rest) else { continue };
            let (reason, unlisted) = if location.in_plugin {
                ("it lies in a plugin with this runtime's manifest", layout.unlisted(parent(folder), profile, full))
            } else {
                ("it lies in a folder that this runtime reads", None)
            };
            let (in_plugin, unread) = (location.in_plugin, read.err().or(unlisted));
            let (below, is_joint, is_common) = (rest.len(), location.is_joint, location.is_common);
            let placement = Placement {
                reason,
                folder: matched,
                below,
                in_plugin,
                is_joint,
                is_common,
                unread,
                ..Placement::default()
            };
            if location.shared { &mut readers } else { &mut homes }.push(Detection { profile, placement });
        }
    }
    readers.shrink_to_fit();
    (homes, readers)
}

fn ends_with_folder(path: &str, folder: &str) -> bool {
    path.strip_suffix(folder).is_some_and(|above| above.is_empty() || above.ends_with('/'))
}

fn is_prompt(full: &str) -> bool {
    ancestors(full).any(|folder| PROMPT_FOLDERS.iter().any(|known| ends_with_folder(folder, known)))
}

fn plain_placement(path: &str, full: &str) -> Option<Placement> {
    let name = file_name(path);
    let placed = |reason, activation| Placement { reason, activation: Some(activation), ..Placement::default() };
    if let Some((_, file)) = plain::all_files().find(|(_, file)| file.name.eq_ignore_ascii_case(name)) {
        let folder = parent(path);
        let is_top = folder.is_empty() || is_runtime_folder(folder);
        // `.claude/agents.md` is a page about the agents beside it.
        let is_page = !folder.is_empty() && name.eq_ignore_ascii_case("agents.md");
        let unread = Unread {
            deliberate: !is_top || is_page,
            ..Unread::because("on a case-sensitive disk the name's case has to be exact")
        };
        let placement =
            placed("runtimes read files of this name", if is_top { Activation::Always } else { Activation::OnMatch });
        let unread = if file.name == name { None } else { Some(unread) };
        return Some(Placement { unread, ..placement });
    }
    let extension = name.rsplit_once('.')?.1.to_ascii_lowercase();
    let is_support = ROOT_FOLDERS.iter().any(|folder| below(path, folder).is_some());
    if matches!(extension.as_str(), "md" | "mdc") && (is_prompt(full) || is_support) {
        return Some(placed("it is text in a runtime's folder", Activation::Manual));
    }
    None
}
