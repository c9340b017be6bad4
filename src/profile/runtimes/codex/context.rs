//! Which instruction text Codex loads. Nothing loads on reading a file, and there are no imports.

use super::OBSERVED;
use crate::profile::loading::{
    Cut, DeadPattern, Listing, Loader, Loading, Occasion, Reads, Text, Texts, Via, When, Why, folders_down_to,
};
use crate::syntax::node::Node;
use crate::text::path::{is_at_or_below, join, parent};
use crate::text::prefix;

pub const LOADING: Loading =
    Loading { load, framing: |_, _| 2, listing, observed: Some(OBSERVED), ..Loading::FROM_PROFILES };

const NAMES: [&str; 2] = ["AGENTS.override.md", "AGENTS.md"];
const FALLBACK_NAMES: &str = "project_doc_fallback_filenames";
const DEFAULT_MAX_BYTES: usize = 32_768;
const USER_FOLDER: &str = "~/.codex";
const USER_CONFIG: &str = "~/.codex/config.toml";

/// The deepest configuration that sets a key decides for the whole chain. Gives that file's path too.
fn setting<'a>(texts: &'a dyn Texts, start: &str, key: &str) -> Option<(String, &'a Node)> {
    let folders =
        folders_down_to(start).into_iter().filter(|folder| is_at_or_below(folder, texts.repository_of(start)));
    let own = folders.rev().filter_map(|folder| join(folder, ".codex/config.toml"));
    own.chain([USER_CONFIG.to_owned()]).find_map(|path| texts.setting(&path, key).map(|node| (path, node)))
}

fn listing(texts: &dyn Texts, start: &str) -> Listing {
    let feature = setting(texts, start, "features").and_then(|(_, features)| features.get("omit_skill_descriptions"));
    let max_description = if feature.and_then(Node::boolean) == Some(false) { 1_024 } else { 0 };
    Listing { max_description, max_skills: 21_500, shows_skill_paths: true, ..Listing::WHOLE }
}

fn load(loader: &mut Loader) {
    if is_untrusted(loader.texts) {
        load_users_own(loader);
        for folder in loader.folders_above() {
            for path in NAMES.map(|name| loader.find(folder, name)).into_iter().flatten() {
                loader.skip(&path, Why::Because("the user's configuration marks the project as untrusted".into()));
            }
        }
        return;
    }
    load_instructions_file(loader);
    load_users_own(loader);
    report_names_with_folders(loader);
    let mut chain = Chain::new(loader.texts, loader.start);
    for folder in loader.folders_above() {
        chain.load(loader, &Occasion::new(When::Start, folder));
    }
    if loader.reads == Reads::Everything {
        for folder in loader.folders_read_with(chain.names[NAMES.len()..].iter().copied()) {
            let mut chain = Chain::new(loader.texts, folder);
            chain.pass_over(loader.texts, &folders_down_to(parent(folder)));
            chain.load(loader, &Occasion::new(When::StartedThere, folder));
        }
    }
}

/// The first that is not blank. It does not count towards the project's limit.
fn load_users_own(loader: &mut Loader) {
    let mut winner: Option<String> = None;
    for name in NAMES {
        let Some(text) = loader.open_in(USER_FOLDER, name) else { continue };
        if let Some(winner) = &winner {
            loader.skip(&text.path, Why::Replaced(winner.clone()));
            continue;
        }
        loader.send(&text, &Occasion::new(When::Start, USER_FOLDER), None);
        if loader.has_sent(&text.path) {
            winner = Some(text.path);
        }
    }
}

fn is_untrusted(texts: &dyn Texts) -> bool {
    let projects = texts.setting(USER_CONFIG, "projects");
    let level = projects.and_then(|projects| projects.get(&format!("/{}", texts.location()))?.get("trust_level"));
    level.and_then(Node::string) == Some("untrusted")
}

fn load_instructions_file(loader: &mut Loader) {
    let Some((config, node)) = setting(loader.texts, loader.start, "model_instructions_file") else { return };
    let Some(via) = Via::of_setting(&config, node) else { return };
    let Some(path) = loader.follow(parent(&config), &via) else { return };
    if let Some(text) = loader.open(&path) {
        loader.send(&text, &Occasion::new(When::Start, loader.start), Some(&via));
    }
}

fn report_names_with_folders(loader: &mut Loader) {
    let Some((config, names)) = setting(loader.texts, loader.start, FALLBACK_NAMES) else { return };
    for name in names.items().iter().filter_map(Node::string).filter(|name| name.contains('/')) {
        loader.report(DeadPattern {
            path: config.clone(),
            pattern: name.to_owned(),
            problem: "is never found: a fallback has to be a file's name, without a folder".to_owned(),
            meant: None,
            is_hopeless: true,
        });
    }
}

/// The files of one session, one to a folder, which share a limit.
struct Chain<'a> {
    names: Vec<&'a str>,
    max_bytes: usize,
    used_bytes: usize,
}

impl<'a> Chain<'a> {
    fn new(texts: &'a dyn Texts, start: &str) -> Self {
        let fallbacks = setting(texts, start, FALLBACK_NAMES).map(|(_, names)| names.items()).unwrap_or_default();
        let fallbacks = fallbacks.iter().filter_map(Node::string).filter(|name| !name.contains('/'));
        let limit = setting(texts, start, "project_doc_max_bytes").and_then(|(_, limit)| limit.number());
        let max_bytes = limit.map_or(DEFAULT_MAX_BYTES, |limit| limit as usize);
        Self { names: NAMES.into_iter().chain(fallbacks).collect(), max_bytes, used_bytes: 0 }
    }

    /// Counts the files of some folders without sending them.
    fn pass_over(&mut self, texts: &dyn Texts, folders: &[&str]) {
        for folder in folders {
            if let Some(text) = self.names.iter().find_map(|name| texts.text(&join(folder, name)?)) {
                self.used_bytes += size_of_text(&text);
            }
        }
    }

    fn load(&mut self, loader: &mut Loader, occasion: &Occasion) {
        let found: Vec<String> = self.names.iter().filter_map(|name| loader.find(&occasion.folder, name)).collect();
        let Some((winner, hidden)) = found.split_first() else { return };
        for path in hidden {
            loader.skip(path, Why::Replaced(winner.clone()));
        }
        let Some(text) = loader.open(winner) else { return };
        let room = self.max_bytes.saturating_sub(self.used_bytes);
        if size_of_text(&text) <= room {
            loader.send(&text, occasion, None);
        } else {
            loader.send_cut(
                &text,
                occasion,
                Cut { at: prefix(text.whole, room).len(), because: self.describe_limit() },
            );
        }
        self.used_bytes += size_of_text(&text);
    }

    fn describe_limit(&self) -> String {
        match self.used_bytes.min(self.max_bytes) {
            0 => format!("its limit is {} bytes", self.max_bytes),
            used => format!("its limit is {} bytes, of which the files above it use {used}", self.max_bytes),
        }
    }
}

/// A blank file adds nothing.
fn size_of_text(text: &Text) -> usize {
    if text.whole.trim_start().is_empty() { 0 } else { text.whole.len() }
}
