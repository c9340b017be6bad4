//! Which folders are plugins, and what their manifests list.

use super::Detection;
use crate::profile::{
    Declared, FurtherFolder, Kind, Manifest, PROFILES, Placement, Profile, Runtime, Supplied, Unread, Value, runtimes,
};
use crate::syntax::frontmatter::MAX_FRONTMATTER_BYTES;
use crate::syntax::toml;
use crate::text::path::{ancestors, file_name, join, parent};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

#[derive(Debug, PartialEq)]
pub struct Plugin {
    /// What its agents and skills are qualified by, as in `name:agent`.
    pub name: String,
    /// From the root. Empty if the plugin is the root, or lies above it.
    pub folder: String,
}

/// Paths in here are full ones, since the folders above the root may be what makes it `.claude/agents`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    root: String,
    plugins: FxHashMap<String, Vec<&'static str>>,
    identities: FxHashMap<String, Arc<Plugin>>,
    listed: FxHashMap<String, Vec<(&'static str, Kind)>>,
    /// The JSON files that plugins list, each with the id of its profile.
    settings: FxHashMap<String, &'static str>,
    replaced: FxHashSet<KindInFolder>,
    further: FxHashMap<String, Vec<(&'static str, FurtherFolder)>>,
    /// The projects in which further folders of a kind may be listed out of sight.
    open_ended: FxHashSet<KindInFolder>,
    refused: FxHashMap<String, (&'static str, &'static str)>,
    declared_agents: FxHashMap<String, Supplied>,
}

/// One runtime's files of one kind in a plugin or project.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct KindInFolder {
    folder: String,
    runtime: &'static str,
    kind: Kind,
}

impl KindInFolder {
    fn of(profile: &Profile, folder: &str) -> Self {
        Self { folder: folder.to_owned(), runtime: profile.runtime.id, kind: profile.kind }
    }
}

/// The manifest that a file at `path` would be, and the folder that it describes.
pub fn manifest_at(path: &str) -> Option<(&'static Runtime, &'static Manifest, &str)> {
    if !path.ends_with(".json") && !path.ends_with(".toml") {
        return None;
    }
    let manifests = runtimes().flat_map(|runtime| {
        runtime.manifests.iter().chain(runtime.declaring_settings).map(move |manifest| (runtime, manifest))
    });
    let matching = manifests.filter(|(_, manifest)| super::ends_with_folder(path, manifest.path));
    let (runtime, manifest) = matching.max_by_key(|(_, manifest)| manifest.path.len())?;
    Some((runtime, manifest, path[..path.len() - manifest.path.len()].trim_end_matches('/')))
}

impl Layout {
    /// `root` is the root's own path, with `/`.
    pub fn new(root: &str) -> Self {
        Self { root: root.trim_matches('/').to_owned(), ..Self::default() }
    }

    pub fn full_path(&self, path: &str) -> String {
        if self.root.is_empty() { path.to_owned() } else { [&self.root, "/", path].concat() }
    }

    /// `path` is relative to the root, and may lead above it. A manifest that is no JSON still marks a plugin.
    pub fn add_manifest(&mut self, path: &str, text: &str) {
        let Some(full) = join(&self.root, path) else { return };
        let Some((runtime, manifest, folder)) = manifest_at(&full) else { return };
        let json = content_of(path, text).unwrap_or_default();
        for declared in (manifest.declares)(folder, &json) {
            match declared {
                Declared::Plugin(root) => {
                    if let Some(root) = join(folder, &root) {
                        let is_own_manifest = root == folder && !manifest.path.ends_with("marketplace.json");
                        self.identify(&root, if is_own_manifest { json["name"].as_str() } else { None });
                        add_once(self.plugins.entry(root).or_default(), runtime.id);
                    }
                }
                Declared::Listed { plugin, kind, path } => {
                    if let Some(path) = join(folder, &format!("{plugin}/{path}")) {
                        add_once(self.listed.entry(path).or_default(), (runtime.id, kind));
                    }
                }
                Declared::Settings { plugin, profile, path } => {
                    self.settings.extend(join(folder, &format!("{plugin}/{path}")).map(|path| (path, profile)));
                }
                Declared::Further(path, further) => {
                    if let Some(path) = join(folder, &path) {
                        add_once(self.further.entry(path).or_default(), (runtime.id, further));
                    }
                }
                Declared::Agent(path, supplied) => {
                    self.declared_agents.extend(join(folder, &path).map(|path| (path, supplied)));
                }
                Declared::MoreElsewhere(kind) => {
                    self.open_ended.insert(KindInFolder { folder: folder.to_owned(), runtime: runtime.id, kind });
                }
                Declared::Refused(why) => {
                    self.refused.insert(folder.to_owned(), (runtime.id, why));
                }
                Declared::Replaced(kind) => {
                    self.replaced.insert(KindInFolder { folder: folder.to_owned(), runtime: runtime.id, kind });
                }
            }
        }
    }

    /// A plugin that its own manifest does not name is called after its folder.
    fn identify(&mut self, full: &str, name: Option<&str>) {
        if name.is_none() && self.identities.contains_key(full) {
            return;
        }
        let folder = crate::text::path::below(full, &self.root).unwrap_or_default().to_owned();
        let name = name.unwrap_or_else(|| file_name(full)).to_owned();
        self.identities.insert(full.to_owned(), Arc::new(Plugin { name, folder }));
    }

    pub(super) fn plugin_around(&self, full: &str) -> Option<Arc<Plugin>> {
        ancestors(full).find_map(|folder| self.identities.get(folder)).cloned()
    }

    pub(super) fn supplied_for(&self, full: &str) -> Option<Supplied> {
        self.declared_agents.get(full).copied()
    }

    pub(super) fn plugin_runtimes(&self, folder: &str) -> &[&'static str] {
        self.plugins.get(folder).map_or(&[], Vec::as_slice)
    }

    /// The plugin profile of a file that a manifest lists, itself or by a folder above it.
    pub(super) fn listing(&self, full: &str) -> Option<Detection> {
        if self.listed.is_empty() {
            return None;
        }
        let places = std::iter::once(full).chain(ancestors(full));
        let mut entries = places.filter_map(|path| self.listed.get(path)).flatten();
        let is_skill = file_name(full) == "SKILL.md";
        let &(runtime, kind) = entries.find(|(_, kind)| full.ends_with(".md") && is_skill == (*kind == Kind::Skill))?;
        let has_plugins = |profile: &Profile| profile.locations.iter().any(|location| location.in_plugin);
        let profile = PROFILES.iter().find(|p| p.runtime.id == runtime && p.kind == kind && has_plugins(p))?;
        let below = file_name(full).len();
        let placement =
            Placement { reason: "a plugin's manifest lists it", in_plugin: true, below, ..Placement::default() };
        Some(Detection { profile, placement: Placement { unread: self.refusal(profile, full), ..placement } })
    }

    pub(super) fn settings_listing(&self, full: &str) -> Option<Detection> {
        let profile = crate::profile::by_id(self.settings.get(full)?)?;
        let (reason, below) = ("a plugin's manifest lists it", file_name(full).len());
        Some(Detection { profile, placement: Placement { reason, in_plugin: true, below, ..Placement::default() } })
    }

    /// The profile of a file that lies directly in a further folder which a project's manifest lists.
    pub(super) fn in_further_folder(&self, full: &str) -> Option<Detection> {
        if self.further.is_empty() || !full.ends_with(".md") {
            return None;
        }
        let has_own_folder = matches!(file_name(full), "SKILL.md" | "agent.md");
        let item = if has_own_folder { parent(full) } else { full };
        let is_skill = file_name(full) == "SKILL.md";
        let lists_it =
            |further: &FurtherFolder| is_skill == (further.kind == Kind::Skill) && further.includes(file_name(item));
        let (runtime, further) = self.further.get(parent(item))?.iter().find(|(_, further)| lists_it(further))?;
        let profile = PROFILES.iter().find(|profile| profile.runtime.id == *runtime && profile.kind == further.kind)?;
        let below = crate::text::path::below(full, parent(item))?.len();
        Some(Detection {
            profile,
            placement: Placement { reason: "a manifest lists its folder", below, ..Placement::default() },
        })
    }

    /// Whether a manifest that cannot be seen may list the folder of a file that is otherwise not read.
    pub(super) fn may_list(&self, profile: &Profile, full: &str) -> bool {
        let is_open = |folder: &str| self.open_ended.contains(&KindInFolder::of(profile, folder));
        !self.open_ended.is_empty() && ancestors(full).any(is_open)
    }

    fn refusal(&self, profile: &Profile, full: &str) -> Option<Unread> {
        if self.refused.is_empty() {
            return None;
        }
        let &(runtime, why) = ancestors(full).find_map(|folder| self.refused.get(folder))?;
        if runtime == profile.runtime.id { Some(Unread::because(why)) } else { None }
    }

    /// Why a file in a plugin's default folder is not read, if its manifest is the cause.
    pub(super) fn unlisted(&self, plugin: &str, profile: &Profile, full: &str) -> Option<Unread> {
        if let Some(refusal) = self.refusal(profile, full) {
            return Some(refusal);
        }
        let is_replaced = !self.replaced.is_empty() && self.replaced.contains(&KindInFolder::of(profile, plugin));
        if !is_replaced || self.listing(full).is_some() {
            return None;
        }
        Some(Unread::NOT_LISTED)
    }
}

fn content_of(path: &str, text: &str) -> serde_json::Result<serde_json::Value> {
    if path.ends_with(".toml") && text.len() <= MAX_FRONTMATTER_BYTES {
        return serde_json::to_value(Value::of(&toml::parse(text).root));
    }
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
}

/// An editor reads the same manifests again for each file that it opens.
fn add_once<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}
