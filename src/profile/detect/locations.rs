//! Where the profiles of Markdown files look, indexed by the names of the folders.

use crate::profile::{Location, PROFILES, Profile};
use crate::text::path::file_name;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::LazyLock;

type Claimant = (&'static Profile, &'static Location);

fn all() -> impl Iterator<Item = Claimant> {
    let profiles = PROFILES.iter().filter(|profile| profile.format.is_frontmatter());
    profiles.flat_map(|&profile| profile.locations.iter().map(move |location| (profile, location)))
}

/// Those with a folder whose last name is `name`, in the order of the profiles.
pub fn ending_in(name: &str) -> &'static [Claimant] {
    static BY_NAME: LazyLock<FxHashMap<&str, Vec<Claimant>>> = LazyLock::new(|| {
        let mut by_name: FxHashMap<&str, Vec<Claimant>> = FxHashMap::default();
        for (profile, location) in all() {
            let names: FxHashSet<&str> = location.folders.iter().map(|folder| file_name(folder)).collect();
            for name in names {
                by_name.entry(name).or_default().push((profile, location));
            }
        }
        by_name
    });
    BY_NAME.get(name).map_or(&[], Vec::as_slice)
}

/// Whether a folder of this name is some runtime's own, such as `.claude`.
pub fn is_runtime_folder(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let folders = all().filter(|(_, location)| !location.in_plugin).flat_map(|(_, location)| location.folders);
        folders.filter_map(|folder| folder.split('/').next()).collect()
    });
    name.starts_with(['.', '_']) && name != ".config" && NAMES.contains(name)
}
