//! Files that say which folders a runtime reads.

use super::{Kind, Supplied};
use crate::permission::wildcard_matches;

#[derive(Debug)]
pub struct Manifest {
    /// Its path below the folder that it describes.
    pub path: &'static str,
    /// What it declares, given that folder and its content (null if it could not be read).
    pub declares: fn(folder: &str, &serde_json::Value) -> Vec<Declared>,
}

/// Paths are relative to the manifest's folder.
pub enum Declared {
    Plugin(String),
    /// A file or folder of one kind that a plugin lists.
    Listed {
        plugin: String,
        kind: Kind,
        path: String,
    },
    /// A JSON file that a plugin lists, with the id of its profile.
    Settings {
        plugin: String,
        profile: &'static str,
        path: String,
    },
    /// The plugin's default folder for this kind is not read.
    Replaced(Kind),
    /// The runtime refuses the whole plugin, for this reason.
    Refused(&'static str),
    /// A folder of the project that is read like the runtime's own.
    Further(String, FurtherFolder),
    /// The file of an agent, which may then leave out some keys.
    Agent(String, Supplied),
    /// A manifest that cannot be seen may list further folders of this kind.
    MoreElsewhere(Kind),
}

#[derive(Clone, Debug, PartialEq)]
pub struct FurtherFolder {
    pub kind: Kind,
    /// Names of its files or subfolders. None at all means every one.
    pub only: Vec<String>,
    pub except: Vec<String>,
}

impl FurtherFolder {
    pub fn includes(&self, name: &str) -> bool {
        let names_it = |pattern: &String| {
            let pattern = pattern.replace(".*", "*");
            wildcard_matches(&pattern, name) || wildcard_matches(&pattern, name.trim_end_matches(".md"))
        };
        (self.only.is_empty() || self.only.iter().any(names_it)) && !self.except.iter().any(names_it)
    }
}
