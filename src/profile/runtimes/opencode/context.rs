//! Which instruction text OpenCode loads. There are no imports.

use super::OBSERVED;
use crate::profile::globs::glob_matches;
use crate::profile::loading::{DeadPattern, Listing, Loader, Loading, Occasion, Presence, Via, When, Why};
use crate::syntax::node::Node;
use crate::text::path::{below, join};
use std::sync::Arc;

pub const LOADING: Loading = Loading {
    load,
    framing: |sent, root| 20 + root + sent.path.len(),
    listing: |_, _| Listing {
        shows_skill_paths: true,
        lists_agent: |settings| settings.text("mode") != "primary",
        ..Listing::WHOLE
    },
    observed: Some(OBSERVED),
    ..Loading::FROM_PROFILES
};

const NAMES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "CONTEXT.md"];
const CONFIGS: [&str; 4] = ["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"];
const USER_FOLDER: &str = "~/.config/opencode";
const USER_CONFIGS: [&str; 3] = ["config.json", "opencode.json", "opencode.jsonc"];

fn load(loader: &mut Loader) {
    let mut above = loader.folders_above();
    let configs = above.iter().flat_map(|folder| CONFIGS.iter().filter_map(|name| join(folder, name)));
    let users = USER_CONFIGS.iter().filter_map(|name| join(USER_FOLDER, name));
    let configs: Vec<String> = users.chain(configs).collect();
    above.reverse();
    load_users_own(loader);
    load_first_name(loader, &above, When::Start);
    for config in configs {
        let entries = loader.texts.setting(&config, "instructions").map(Node::items).unwrap_or_default();
        for via in entries.iter().filter_map(|entry| Via::of_setting(&config, entry)) {
            load_entry(loader, &above, &via);
        }
    }
    loader.forget_reads_outside_start();
    for folder in loader.folders_read().into_iter().rev() {
        load_first_name(loader, &[folder], When::OnRead);
    }
}

/// Claude Code's file is the fallback for its own.
fn load_users_own(loader: &mut Loader) {
    let (own, fallback) = (loader.find(USER_FOLDER, "AGENTS.md"), loader.find("~/.claude", "CLAUDE.md"));
    if let (Some(own), Some(fallback)) = (&own, &fallback) {
        loader.skip(fallback, Why::Replaced(own.clone()));
    }
    if let Some(path) = own.or(fallback) {
        send_once(loader, &path, &Occasion::new(When::Start, USER_FOLDER), None);
    }
}

/// The first name that exists in any of the folders is loaded from all of them.
fn load_first_name(loader: &mut Loader, folders: &[&str], when: When) {
    let mut winner: Option<(&str, String)> = None;
    for name in NAMES {
        for folder in folders {
            let Some(path) = loader.find(folder, name) else { continue };
            let (first_name, first_path) = winner.get_or_insert_with(|| (name, path.clone()));
            if *first_name == name {
                send_once(loader, &path, &Occasion::new(when, folder), None);
            } else {
                loader.skip(&path, Why::Replaced(first_path.clone()));
            }
        }
    }
}

/// An entry is tried from every folder above, wherever its configuration lies.
fn load_entry(loader: &mut Loader, folders: &[&str], via: &Arc<Via>) {
    let entry = via.written.as_str();
    if entry.contains("://") || entry.contains("{env:") || entry.contains("{file:") {
        let why = Why::Because("its text is not in the tree, so it is not counted".to_owned());
        return loader.skip_named(entry, via, why);
    }
    let mut may_match = false;
    for folder in folders {
        let Some(glob) = loader.locate(folder, entry) else {
            may_match = true;
            loader.skip_named(entry, via, Why::OutsideRoot);
            continue;
        };
        may_match |= !matches!(loader.texts.presence(&glob), Presence::Missing | Presence::Folder);
        for path in matching(loader, folder, &glob) {
            may_match = true;
            send_once(loader, &path, &Occasion::new(When::Start, loader.start), Some(via));
        }
    }
    if !may_match {
        report_dead(loader, via);
    }
}

fn matching(loader: &Loader, folder: &str, glob: &str) -> Vec<String> {
    if loader.texts.presence(glob) == Presence::File {
        return vec![glob.to_owned()];
    }
    // The folder's own name is no pattern, whatever it holds.
    let (base, pattern) = below(glob, folder).map_or(("", glob), |pattern| (folder, pattern));
    let is_match = |path: &&str| below(path, base).is_some_and(|path| glob_matches(pattern, path));
    loader.texts.candidates(pattern).into_iter().filter(is_match).map(str::to_owned).collect()
}

fn report_dead(loader: &mut Loader, via: &Via) {
    // A session that starts further down would find it there.
    let deeper = format!("**/{}", via.written.trim_start_matches("./"));
    let is_beside_config = |path: &String| below(path, crate::text::path::parent(&via.path)).is_some();
    let found = matching(loader, "", &deeper);
    let meant = match &found[..] {
        [only] if via.path.starts_with(".opencode/") && is_beside_config(only) => Some(only.clone()),
        _ => None,
    };
    let hint = if meant.is_some() { ": entries count from the project, not from this file" } else { "" };
    loader.report(DeadPattern {
        path: via.path.clone(),
        pattern: via.written.clone(),
        problem: format!("matches no file, so nothing is loaded for it{hint}"),
        is_hopeless: meant.is_some(),
        meant,
    });
}

/// Repeats are told by their path, so a link sends its text again.
fn send_once(loader: &mut Loader, path: &str, occasion: &Occasion, via: Option<&Arc<Via>>) {
    if loader.has_sent(path) {
        return;
    }
    if let Some(text) = loader.open(path) {
        loader.send(&text, occasion, via);
    }
}
