//! Which instruction text Copilot CLI loads.

use super::{INSTRUCTIONS, OBSERVED};
use crate::profile::globs::glob_matches;
use crate::profile::loading::{
    DeadPattern, Import, Inlining, Listing, Loader, Loading, Occasion, Presence, Repeats, Scan, Text, When, Why,
};
use crate::profile::runtimes::claude;
use crate::profile::{Profile, Value};
use crate::text::path::{below, file_name, join, parent};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use rustc_hash::FxHashMap;

pub const LOADING: Loading = Loading {
    load,
    scan,
    max_hops: 8,
    reports_failed_imports: false,
    framing: |sent, root| match sent.occasion.when {
        _ if sent.via.is_some() => 50 + root + sent.path.len(),
        When::Start => 45,
        _ => 110 + sent.path.len(),
    },
    listing: |_, _| Listing { max_skills: 15_000, ..Listing::WHOLE },
    observed: Some(OBSERVED),
};

const OWN_NAME: &str = ".github/copilot-instructions.md";
/// These match in any case.
const BORROWED_NAMES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];

/// One kind of rule.
struct Rules {
    folder: &'static str,
    is_read: fn(loader: &Loader, folder: &str, path: &str) -> bool,
    profile: &'static Profile,
    scope_key: &'static str,
}

static RULES: [Rules; 2] = [
    Rules {
        folder: ".github/instructions",
        is_read: |_, _, path| path.ends_with(".instructions.md"),
        profile: &INSTRUCTIONS,
        scope_key: "applyTo",
    },
    Rules { folder: ".claude/rules", is_read: reads_claude_rule, profile: &claude::RULE, scope_key: "paths" },
];

/// Dot files are not read, and links to folders are not followed.
fn reads_claude_rule(loader: &Loader, folder: &str, path: &str) -> bool {
    let inside = below(path, folder).unwrap_or(path);
    let unlinked = join(&loader.texts.real_path(folder), parent(inside));
    path.to_lowercase().ends_with(".md")
        && !inside.split('/').any(|name| name.starts_with('.'))
        && unlinked == Some(loader.texts.real_path(parent(path)))
}

fn load(loader: &mut Loader) {
    let mut first_with_text: FxHashMap<&str, String> = FxHashMap::default();
    for folder in loader.folders_above() {
        for text in named_texts(loader, folder) {
            let first = first_with_text.entry(text.whole).or_insert_with(|| text.path.clone());
            if *first == text.path {
                send(loader, &text, parent(&text.path), &Occasion::new(When::Start, folder));
            } else {
                loader.skip(&text.path, Why::SameText(first.clone()));
            }
        }
    }
    for folder in loader.folders_above() {
        if folder == loader.repository() || folder == loader.start {
            load_rules(loader, &Occasion::new(When::Start, folder));
        }
    }
    for folder in loader.folders_read() {
        let occasion = Occasion::new(When::OnRead, folder);
        let mut texts = named_texts(loader, folder);
        texts.extend(loader.open_in(folder, ".claude/CLAUDE.md"));
        for text in texts {
            send(loader, &text, parent(&text.real), &occasion);
        }
        load_rules(loader, &occasion);
    }
}

fn named_texts<'a>(loader: &mut Loader<'a>, folder: &str) -> Vec<Text<'a>> {
    let mut texts = Vec::from_iter(loader.open_in(folder, OWN_NAME));
    for name in BORROWED_NAMES {
        let path = loader.find(folder, name).or_else(|| loader.texts.in_any_case(folder, name).map(str::to_owned));
        texts.extend(path.and_then(|path| loader.open(&path)));
    }
    texts
}

/// `folder` is where its imports count from.
fn send(loader: &mut Loader, text: &Text, folder: &str, occasion: &Occasion) {
    if file_name(&text.path).eq_ignore_ascii_case("GEMINI.md") {
        loader.send(text, occasion, None);
    } else {
        loader.send_inlined(text, folder, None, &mut Inlining::new(occasion, Repeats::Dropped));
    }
}

fn load_rules(loader: &mut Loader, occasion: &Occasion) {
    for rules in &RULES {
        let Some(folder) = join(&occasion.folder, rules.folder) else { continue };
        for path in loader.texts.claimed_below(&folder) {
            if (rules.is_read)(loader, &folder, path)
                && let Some(text) = loader.open(path)
            {
                load_rule(loader, &text, rules, occasion);
            }
        }
    }
}

fn load_rule(loader: &mut Loader, text: &Text, rules: &Rules, occasion: &Occasion) {
    let excluded = loader.texts.value(text, &INSTRUCTIONS, "excludeAgent");
    if excluded.texts().chain(excluded.text()).any(|agent| agent == "coding-agent") {
        return loader.skip(&text.path, Why::Because("its `excludeAgent` names `coding-agent`".to_owned()));
    }
    let globs = globs_of(&loader.texts.value(text, rules.profile, rules.scope_key));
    if globs.is_empty() {
        return loader.send(text, occasion, None);
    }
    if rules.profile == &INSTRUCTIONS {
        report_dead_globs(loader, text, &globs);
    }
    if occasion.when == When::Start {
        let description = loader.texts.value(text, &INSTRUCTIONS, "description");
        loader.announce(text.path.len() + globs.join(",").len() + description.text().map_or(0, str::len));
    }
    let is_in_scope = |path: &str| globs.iter().any(|glob| is_match(glob, path));
    if loader.has_read(|path| below(path, loader.repository()).is_some_and(is_in_scope)) {
        loader.send(text, &Occasion::on_match(&occasion.folder, globs), None);
    } else {
        loader.skip(&text.path, Why::Unmatched(globs));
    }
}

/// Empty for a rule that is loaded as soon as it is found.
fn globs_of(value: &Value) -> Vec<String> {
    match value.texts().collect::<Vec<_>>()[..] {
        ["**" | "**/*" | "*"] => Vec::new(),
        ref globs => globs.iter().map(|glob| (*glob).to_owned()).collect(),
    }
}

/// `path` counts from the root, wherever the rule lies.
fn is_match(glob: &str, path: &str) -> bool {
    if let Some(negated) = glob.strip_prefix('!') {
        return !is_match(negated.trim_start_matches('!'), path);
    }
    let glob = glob.trim_start_matches("./");
    glob_matches(glob, if glob.contains('/') { path } else { file_name(path) })
}

fn report_dead_globs(loader: &mut Loader, text: &Text, globs: &[String]) {
    for glob in globs {
        let bare = glob.trim_start_matches("./").trim_matches('/');
        let (why, meant) = if glob.ends_with('/') || loader.texts.presence(bare) == Presence::Folder {
            ("a folder does not cover the files in it", format!("{bare}/**"))
        } else if glob.starts_with('/') {
            ("paths have no leading `/`", bare.to_owned())
        } else {
            continue;
        };
        loader.report(DeadPattern {
            path: text.path.clone(),
            pattern: glob.clone(),
            problem: format!("matches no file: {why}"),
            meant: Some(meant.trim_start_matches('/').to_owned()),
            is_hopeless: true,
        });
    }
}

/// Only code spans and fences hide an import.
fn scan(text: &str) -> Scan {
    let mut imports: Vec<Import> = text.match_indices('@').filter_map(|(at, _)| import_at(text, at)).collect();
    if !imports.is_empty() {
        let is_code =
            |event: &Event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))));
        let events = Parser::new(text).into_offset_iter();
        let code: Vec<_> = events.filter(|(event, _)| is_code(event)).map(|(_, range)| range).collect();
        imports.retain(|import| {
            let next = code.get(code.partition_point(|range| range.end <= import.span.start));
            next.is_none_or(|range| import.span.start < range.start)
        });
    }
    Scan { imports, ..Scan::whole(text) }
}

fn import_at(text: &str, at: usize) -> Option<Import> {
    /// No path is longer.
    const REACH: usize = 512;
    if text[..at].ends_with(char::is_alphabetic) {
        return None;
    }
    let rest = crate::text::prefix(&text[at + 1..], REACH);
    let word = rest.split(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '`')).next()?;
    let written = word.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '}', '>']);
    if written.contains(['.', '/']) && !written.ends_with('/') { Some(Import::new(at, written)) } else { None }
}
