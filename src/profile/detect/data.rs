//! Which profile a JSON or TOML file gets. Its place alone decides.

use super::{Detection, Layout};
use crate::profile::{Location, PROFILES, Placement, Profile};
use crate::text::path::ancestors;

const ENDINGS: [&str; 4] = [".json", ".jsonc", ".toml", ".rules"];

pub fn may_hold_data(name: &str) -> bool {
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Every location that covers the file: first the one that names most of its path, and then a plugin's.
pub fn placements(layout: &Layout, full: &str) -> Vec<Detection> {
    if let Some(listed) = layout.settings_listing(full) {
        return vec![listed];
    }
    let folders: Vec<&str> = ancestors(full).collect();
    let mut found = Vec::new();
    for &profile in PROFILES.iter().filter(|profile| !profile.format.is_frontmatter()) {
        for location in profile.locations {
            let placements =
                location.folders.iter().filter_map(|name| place(layout, full, &folders, profile, location, name));
            found.extend(placements.map(|placement| Detection { profile, placement }));
        }
    }
    // A runtime's folder may itself be a plugin, and then holds what would otherwise be stray.
    if found.iter().any(|home| home.placement.in_plugin && home.placement.unread.is_none()) {
        found.retain(|home| home.placement.in_plugin || home.placement.unread.is_none());
    }
    found.sort_by_key(|home| std::cmp::Reverse((home.placement.folder.len(), home.placement.in_plugin)));
    found
}

/// `folders` are those above the file, nearest first.
fn place(
    layout: &Layout,
    full: &str,
    folders: &[&str],
    profile: &Profile,
    location: &Location,
    name: &'static str,
) -> Option<Placement> {
    let (folder, owner) = if name == Location::HERE {
        (folders[0], folders[0])
    } else {
        let folder = *folders.iter().find(|folder| super::ends_with_folder(folder, name))?;
        (folder, folder[..folder.len() - name.len()].trim_end_matches('/'))
    };
    let below = full[folder.len()..].trim_start_matches('/');
    let unread = location.files.read(below)?.err();
    if location.in_plugin && !layout.plugin_runtimes(owner).contains(&profile.runtime.id) {
        return None;
    }
    let reason = if location.in_plugin {
        "it lies in a plugin with this runtime's manifest"
    } else {
        "it lies where this runtime looks for it"
    };
    let (in_plugin, is_common) = (location.in_plugin, location.is_common);
    Some(Placement { reason, folder: name, below: below.len(), in_plugin, is_common, unread, ..Placement::default() })
}
