//! Which files without a profile have to be read, since rules do no I/O.

use super::installed;
use super::workspace::{broken_import, dead_command, dead_path};
use crate::model::{Paths, Tree, project_of};
use crate::text::path::join;
use std::collections::BTreeSet;

type Wanted = fn(&Tree, &Paths) -> Vec<String>;

static WANTED: &[Wanted] = &[
    broken_import::companions,
    dead_command::companions,
    dead_path::companions,
    installed::companions,
    of_runtimes,
    of_hooks,
    of_plugins,
];

/// The paths for `Tree::companions`.
pub fn wanted(tree: &Tree, paths: &Paths) -> BTreeSet<String> {
    WANTED.iter().flat_map(|wanted| wanted(tree, paths)).filter(|path| paths.is_file(path)).collect()
}

/// A script's text tells whether its hook can stop a call, and the gate compares it.
fn of_hooks(tree: &Tree, paths: &Paths) -> Vec<String> {
    tree.files().flat_map(|file| file.hook_scripts(paths).into_iter().chain(file.helper_scripts(paths))).collect()
}

fn of_plugins(tree: &Tree, _: &Paths) -> Vec<String> {
    tree.plugin_files().iter().map(|plugin| plugin.path.to_owned()).collect()
}

fn of_runtimes(tree: &Tree, _: &Paths) -> Vec<String> {
    let mut wanted = Vec::new();
    for name in crate::profile::runtimes().flat_map(|runtime| runtime.companions) {
        wanted.push((*name).to_owned());
    }
    for file in tree.files() {
        wanted.extend(file.profile().runtime.companions.iter().filter_map(|name| join(project_of(file), name)));
    }
    wanted
}
