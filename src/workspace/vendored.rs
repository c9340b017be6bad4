//! A copy of agentmd's source in a repository that uses it as an Action. Its examples are faulty on purpose,
//! and its plugin is not installed by lying there.

use super::source::Source;
use crate::profile::detect::is_runtime_folder;
use crate::text::path::{file_name, parent};

const SAMPLE_FOLDERS: [&str; 3] = ["editors", "examples", "tests"];
/// A plugin's folders, which a runtime may search to any depth.
const PLUGIN_FOLDERS: [&str; 4] = ["agents", "commands", "rules", "skills"];

/// Whether a folder holds the samples of such a copy. One where a runtime looks never does, so nothing can hide in it.
pub fn is_sample_folder(source: &dyn Source, path: &str) -> bool {
    let copy = parent(path);
    if copy.is_empty() || !SAMPLE_FOLDERS.contains(&file_name(path)) {
        return false;
    }
    let mut folders = copy.strip_prefix(".github/actions/").unwrap_or(copy).split('/');
    if folders.any(|name| is_runtime_folder(name) || PLUGIN_FOLDERS.contains(&name)) {
        return false;
    }
    let text_of = |name: &str| source.read_unlisted(&format!("{copy}/{name}")).ok()?.text.ok();
    text_of("action.yml").is_some_and(|action| action.lines().any(|line| line == "name: agentmd"))
}
