//! The paths that are more than a plain file or folder: links, and folders that were not listed.

use crate::text::path::{ancestors, is_at_or_below};
use std::collections::BTreeMap;

/// A link's target has no links in it, but the rest of a path that goes through one may.
const MAX_LINKS: usize = 8;

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Landmark {
    /// To this file or folder inside the root.
    Link(String),
    /// A link that dangles, loops or leaves the root, or a device or pipe.
    Unusable,
    /// A folder such as `node_modules`, whose content is not known.
    Closed,
}

#[derive(Debug, Default, PartialEq, Hash)]
pub struct Landmarks {
    by_path: BTreeMap<String, Landmark>,
    /// Most trees have none, and then no path has to be followed.
    has_links: bool,
}

impl FromIterator<(String, Landmark)> for Landmarks {
    fn from_iter<I: IntoIterator<Item = (String, Landmark)>>(landmarks: I) -> Self {
        let by_path = BTreeMap::from_iter(landmarks);
        Self { has_links: by_path.values().any(|landmark| matches!(landmark, Landmark::Link(_))), by_path }
    }
}

impl Landmarks {
    pub fn at(&self, path: &str) -> Option<&Landmark> {
        self.by_path.get(path)
    }

    /// Where a path leads, if it is a link or goes through one.
    pub fn follow(&self, path: &str) -> Option<String> {
        if !self.has_links {
            return None;
        }
        std::iter::successors(self.step(path), |path| self.step(path)).take(MAX_LINKS).last()
    }

    fn step(&self, path: &str) -> Option<String> {
        for link in std::iter::once(path).chain(ancestors(path)) {
            if let Some(Landmark::Link(target)) = self.at(link) {
                return Some([target, &path[link.len()..]].concat().trim_start_matches('/').to_owned());
            }
        }
        None
    }

    /// Whether a link leads to a path that was not listed itself.
    pub fn is_target(&self, path: &str) -> bool {
        self.hides(path)
            && self
                .by_path
                .values()
                .any(|landmark| matches!(landmark, Landmark::Link(target) if is_at_or_below(path, target)))
    }

    /// Whether a path lies where nothing was listed, so that it may exist.
    pub fn hides(&self, path: &str) -> bool {
        ancestors(path).any(|folder| matches!(self.at(folder), Some(Landmark::Closed | Landmark::Unusable)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_followed_one_after_another() {
        let links = [(".claude", "config"), ("config/skills", "skills"), ("again", "")];
        let landmarks: Landmarks =
            links.map(|(at, to)| (at.to_owned(), Landmark::Link(to.to_owned()))).into_iter().collect();
        assert_eq!(landmarks.follow(".claude/skills/a/SKILL.md").unwrap(), "skills/a/SKILL.md");
        assert_eq!(landmarks.follow("again/again/a.md").unwrap(), "a.md");
        assert_eq!(landmarks.follow(".claude-plugin/plugin.json"), None);
    }
}
