//! Which instruction text Claude Code loads.

use super::{OBSERVED, RULE, imports};
use crate::profile::GlobStyle;
use crate::profile::globs::glob_matches;
use crate::profile::loading::{DeadPattern, Listing, Loader, Loading, Occasion, Text, Via, When, Why, folders_down_to};
use crate::syntax::node::Node;
use crate::text::path::{below, join, parent};
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub const LOADING: Loading = Loading {
    load,
    scan: imports::scan,
    max_hops: 4,
    reports_failed_imports: false,
    framing: |sent, root| root + sent.path.len() + if sent.occasion.when == When::Start { 70 } else { 50 },
    // Of about 30,000 characters, the built-in skills take 6,000.
    listing: |_, _| Listing { max_description: 1_536, max_skills: 24_000, shows_agent_tools: true, ..Listing::WHOLE },
    observed: Some(OBSERVED),
};

const SHARED_NAMES: [&str; 2] = ["CLAUDE.md", ".claude/CLAUDE.md"];
const LOCAL_NAME: &str = "CLAUDE.local.md";
const FALLBACK_NAMES: [&str; 2] = ["AGENTS.md", ".claude/AGENTS.md"];
const USER_SETTINGS: &str = "~/.claude/settings.json";
const MAX_BYTES: usize = 4 << 20;

/// What is the same for a file and all that it imports.
#[derive(Clone, Copy)]
struct Origin<'a> {
    occasion: &'a Occasion,
    /// Only in a rule, and in what that imports, does `paths` mean anything.
    is_rule: bool,
}

struct Memory<'a, 'b> {
    loader: &'b mut Loader<'a>,
    excludes: Vec<&'a str>,
    /// The real paths that this round of loading has met.
    visited: FxHashSet<String>,
}

fn load(loader: &mut Loader) {
    loader.forget_reads_outside_start();
    // It does not stop at the top of a repository.
    let (above, read) = (folders_down_to(loader.start), loader.folders_read());
    let reads_both = reads_both_kinds(loader);
    let excludes = excludes(loader);
    let mut memory = Memory { loader, excludes, visited: FxHashSet::default() };

    let in_home = Occasion::new(When::Start, "~");
    memory.load_named(".claude/CLAUDE.md", &in_home);
    memory.load_rules(&in_home);

    let at_start = above.iter().find_map(|folder| memory.own_text_in(folder));
    for folder in above {
        let winner = if reads_both { None } else { at_start.clone() };
        memory.load_folder(&Occasion::new(When::Start, folder), winner);
    }
    for folder in read {
        memory.visited.clear();
        let winner = if reads_both { None } else { at_start.clone().or_else(|| memory.own_text_in(folder)) };
        memory.load_folder(&Occasion::new(When::OnRead, folder), winner);
    }
}

/// Only the user's own settings can ask for `AGENTS.md` beside `CLAUDE.md`.
fn reads_both_kinds(loader: &Loader) -> bool {
    let plugins = loader.texts.setting(USER_SETTINGS, "pluginConfigs");
    let choice = plugins.and_then(|plugins| plugins.get("agents-md@builtin")?.get("options")?.get("instructionFiles"));
    choice.and_then(Node::string) == Some("claude-md-and-agents-md")
}

fn excludes<'a>(loader: &mut Loader<'a>) -> Vec<&'a str> {
    let own = [".claude/settings.json", ".claude/settings.local.json"].map(|name| join(loader.start, name));
    let mut files: Vec<String> = own.into_iter().flatten().chain([USER_SETTINGS.to_owned()]).collect();
    if loader.start != loader.repository() {
        files.extend(join(loader.repository(), ".claude/settings.local.json"));
    }
    let mut patterns = Vec::new();
    for path in files {
        let listed = loader.texts.setting(&path, "claudeMdExcludes").map(Node::items).unwrap_or_default();
        for pattern in listed.iter().filter_map(Node::string) {
            patterns.push(pattern);
            if let Some(dead) = dead_exclude(loader, &path, pattern) {
                loader.report(dead);
            }
        }
    }
    patterns
}

fn dead_exclude(loader: &Loader, path: &str, pattern: &str) -> Option<DeadPattern> {
    let dead = |why: &str, meant: String| DeadPattern {
        path: path.to_owned(),
        pattern: pattern.to_owned(),
        problem: format!("excludes nothing: {why}"),
        meant: Some(meant),
        is_hopeless: true,
    };
    // A drive's letter, a home folder or alternatives may be absolute as well.
    let may_be_absolute = pattern.starts_with(['/', '~', '{', '!', '\\']) || pattern.get(1..2) == Some(":");
    if !may_be_absolute && !pattern.starts_with("**") && !pattern.starts_with("*/") {
        let meant = format!("**/{}", pattern.trim_start_matches("./"));
        return Some(dead("it is matched against the whole absolute path", meant));
    }
    let folder = pattern.trim_end_matches('/');
    if folder.ends_with('*') || folder.to_lowercase().ends_with(".md") {
        return None;
    }
    let inside = format!("{folder}/**");
    let files = loader.texts.claimed_below("");
    let covers = |glob: &str| files.iter().any(|file| is_match(loader, glob, file));
    if covers(pattern) || !covers(&inside) {
        return None;
    }
    Some(dead("a pattern for a folder does not cover the files in it", inside))
}

fn is_match(loader: &Loader, exclude: &str, path: &str) -> bool {
    glob_matches(exclude, &format!("/{}/{path}", loader.texts.location()))
}

impl<'a> Memory<'a, '_> {
    /// `winner` is the file that switches `AGENTS.md` off.
    fn load_folder(&mut self, occasion: &Occasion, winner: Option<String>) {
        for name in SHARED_NAMES {
            self.load_named(name, occasion);
        }
        self.load_rules(occasion);
        self.load_named(LOCAL_NAME, occasion);
        for name in FALLBACK_NAMES {
            let Some(winner) = &winner else {
                self.load_named(name, occasion);
                continue;
            };
            if let Some(path) = self.loader.find(&occasion.folder, name) {
                self.loader.skip(&path, Why::Replaced(winner.clone()));
            }
        }
    }

    /// The first of a folder's `CLAUDE` files that has something to send.
    fn own_text_in(&self, folder: &str) -> Option<String> {
        let texts = self.loader.texts;
        let mut paths = SHARED_NAMES.into_iter().chain([LOCAL_NAME]).filter_map(|name| join(folder, name));
        paths.find(|path| {
            texts.text(path).is_some_and(|text| self.refusal(&text).is_none() && !texts.scan(&text).is_blank)
        })
    }

    fn load_named(&mut self, name: &str, occasion: &Occasion) {
        if let Some(text) = self.loader.open_in(&occasion.folder, name) {
            self.walk(&text, None, Origin { occasion, is_rule: false });
        }
    }

    fn load_rules(&mut self, occasion: &Occasion) {
        let Some(rules) = join(&occasion.folder, ".claude/rules") else { return };
        for path in self.loader.texts.claimed_below(&rules).into_iter().filter(|path| path.ends_with(".md")) {
            let Some(text) = self.loader.open(path) else { continue };
            if text.real != text.path && below(&text.real, self.loader.start).is_none() {
                self.loader.skip(path, Why::OutsideStart);
            } else {
                self.walk(&text, None, Origin { occasion, is_rule: true });
            }
        }
    }

    /// Depth first, and each text once. The imports of a rule are followed whether or not the rule applies.
    fn walk(&mut self, text: &Text<'a>, via: Option<&Arc<Via>>, origin: Origin) {
        if let Some(why) = self.refusal(text) {
            return self.loader.skip(&text.path, why);
        }
        if !self.visited.insert(text.real.clone()) {
            return;
        }
        if !self.loader.has_sent(&text.path) {
            self.send_if_in_scope(text, via, origin);
        }
        for import in self.loader.imports_of(text, via) {
            let Some(path) = self.loader.follow(parent(&text.real), &import) else { continue };
            let real = self.loader.texts.real_path(&path);
            let is_inside = below(&real, self.loader.start).is_some() && !real.starts_with("~/");
            if !imports::has_imported_ending(&path) {
                self.loader.skip_named(&path, &import, Why::Ending);
            } else if !is_inside && origin.occasion.folder != "~" {
                self.loader.skip_named(&path, &import, Why::OutsideStart);
            } else if let Some(imported) = self.loader.import(&path, &import) {
                self.walk(&imported, Some(&import), origin);
            }
        }
    }

    fn send_if_in_scope(&mut self, text: &Text, via: Option<&Arc<Via>>, origin: Origin) {
        let globs = if origin.is_rule { self.scope_of(text) } else { Vec::new() };
        if globs.is_empty() {
            return self.loader.send(text, origin.occasion, via);
        }
        let folder = &origin.occasion.folder;
        let base = if folder == "~" { self.loader.start } else { folder };
        let is_match = |path: &str| below(path, base).is_some_and(|path| GlobStyle::Gitignore.matches(&globs, path));
        if self.loader.has_read(is_match) {
            self.loader.send(text, &Occasion::on_match(folder, globs), via);
        } else {
            self.loader.skip(&text.path, Why::Unmatched(globs));
        }
    }

    /// Empty for a text that applies to every file.
    fn scope_of(&self, text: &Text) -> Vec<String> {
        let globs: Vec<String> = self.loader.texts.value(text, &RULE, "paths").texts().map(str::to_owned).collect();
        let leaves_nothing_out = GlobStyle::gitignore_lines(&globs).iter().all(|line| line == "**");
        if leaves_nothing_out { Vec::new() } else { globs }
    }

    fn refusal(&self, text: &Text) -> Option<Why> {
        if text.whole.len() > MAX_BYTES {
            return Some(Why::Because("it is over 4 MiB".to_owned()));
        }
        let pattern = self.excludes.iter().find(|pattern| is_match(self.loader, pattern, &text.path))?;
        Some(Why::Excluded((*pattern).to_owned()))
    }
}
