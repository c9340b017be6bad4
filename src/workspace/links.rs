//! Which links to folders lie where a runtime looks. Discovery follows those, and no others.

use crate::profile::{Location, PROFILES, runtimes};
use crate::text::path::{ancestors, file_name, parent};

/// What is known of the folder that a link lies in, and of those above it.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    is_in_plugin: bool,
    /// A skill's further folders hold its material, in which no runtime searches.
    pub is_in_skill: bool,
}

impl Surroundings {
    /// The same inside a folder that has these names.
    pub fn within<'a>(mut self, names: impl Iterator<Item = &'a str>) -> Self {
        for name in names {
            self.is_in_skill |= name == "SKILL.md";
            self.is_in_plugin = self.is_in_plugin || marks_a_plugin(name);
        }
        self
    }

    /// `full` is the link's path with the root's own before it.
    pub fn is_searched(self, full: &str) -> bool {
        let is_searched_at = |location: &Location, known: &str| {
            if location.in_plugin {
                return self.is_in_plugin && [full, parent(full)].iter().any(|path| file_name(path) == known);
            }
            // A settings file's folder, such as `.claude`, is not searched in depth.
            let is_inside = known.contains('/') && ancestors(full).any(|folder| ends_with_folder(folder, known));
            let mut on_the_way = std::iter::once(known).chain(ancestors(known)).filter(|start| *start != ".config");
            is_inside || on_the_way.any(|start| !start.is_empty() && ends_with_folder(full, start))
        };
        let mut locations = PROFILES.iter().flat_map(|profile| profile.locations);
        !self.is_in_skill
            && locations.any(|location| location.folders.iter().any(|known| is_searched_at(location, known)))
    }
}

fn marks_a_plugin(name: &str) -> bool {
    if !name.starts_with('.') && !name.ends_with(".json") {
        return false;
    }
    let mut manifests = runtimes().flat_map(|runtime| runtime.manifests);
    manifests.any(|manifest| manifest.path.split('/').next() == Some(name))
}

fn ends_with_folder(path: &str, folder: &str) -> bool {
    path.strip_suffix(folder).is_some_and(|above| above.is_empty() || above.ends_with('/'))
}
