//! Which instruction text Gemini CLI loads.

use super::OBSERVED;
use crate::profile::ignores::Ignores;
use crate::profile::loading::{
    Import, Inlining, Listing, Loader, Loading, Occasion, Reads, Repeats, Scan, When, folders_down_to,
};
use crate::syntax::node::Node;
use crate::text::path::{below, is_at_or_below, join, parent};
use rustc_hash::FxHashSet;

pub const LOADING: Loading = Loading {
    load,
    scan,
    max_hops: 5,
    reports_failed_imports: true,
    framing: |sent, root| 2 * (30 + sent.path.len() + if sent.via.is_some() { 0 } else { root }),
    listing: |_, _| Listing { shows_skill_paths: true, ..Listing::WHOLE },
    observed: Some(OBSERVED),
};

const NAME: &str = "GEMINI.md";

/// A key under `context`, from the start folder's settings or else the user's.
fn setting<'a>(loader: &Loader<'a>, key: &str) -> Option<&'a Node> {
    let mut files = [loader.start, "~"].into_iter().filter_map(|folder| join(folder, ".gemini/settings.json"));
    files.find_map(|path| loader.texts.setting(&path, "context")?.get(key))
}

/// One string, or a list of them.
fn strings(node: Option<&Node>) -> Vec<&str> {
    let Some(node) = node else { return Vec::new() };
    node.list().unwrap_or(std::slice::from_ref(node)).iter().filter_map(Node::string).collect()
}

fn load(loader: &mut Loader) {
    let mut names = strings(setting(loader, "fileName"));
    names.push(NAME);
    let included = strings(setting(loader, "includeDirectories"));
    let included: Vec<String> = included.iter().filter_map(|folder| loader.locate(loader.start, folder)).collect();

    let at_start = ["~/.gemini"].into_iter().chain(loader.folders_above()).chain(included.iter().map(String::as_str));
    let mut occasions: Vec<Occasion> = at_start.map(|folder| Occasion::new(When::Start, folder)).collect();
    occasions.extend(folders_read(loader, &names, &included).iter().map(|folder| Occasion::new(When::OnRead, folder)));

    let mut sent = FxHashSet::default();
    for occasion in &occasions {
        for name in &names {
            let Some(text) = loader.open_in(&occasion.folder, name) else { continue };
            if sent.insert(text.real.clone()) {
                loader.send_inlined(&text, parent(&text.path), None, &mut Inlining::new(occasion, Repeats::Sent));
            }
        }
    }
}

/// A file counts by its real path, and only if Gemini CLI may read it.
fn folders_read(loader: &Loader, names: &[&str], included: &[String]) -> Vec<String> {
    let Reads::File(path) = loader.reads else {
        let added = names.iter().copied().filter(|name| *name != NAME);
        return loader.folders_read_with(added).into_iter().map(str::to_owned).collect();
    };
    let real = loader.texts.real_path(path);
    let mut workspace = included.iter().map(String::as_str).chain([loader.start]);
    if !workspace.any(|folder| below(&real, folder).is_some()) || is_hidden(loader, path) {
        return Vec::new();
    }
    let folders = folders_down_to(parent(&real)).into_iter();
    folders.filter(|folder| !is_at_or_below(loader.start, folder)).map(str::to_owned).collect()
}

fn is_hidden(loader: &Loader, path: &str) -> bool {
    let filtering = setting(loader, "fileFiltering");
    let is_ignored = |file: &'static str, switch: &str| {
        let is_obeyed = filtering.and_then(|filtering| filtering.get(switch)?.boolean()).unwrap_or(true);
        let read = |path: &str| loader.texts.text(path).map(|text| text.whole.to_owned());
        is_obeyed && Ignores::new(file, read).has_file(path)
    };
    path.split('/').any(|name| name == "node_modules")
        || is_ignored(".gitignore", "respectGitIgnore")
        || is_ignored(".geminiignore", "respectGeminiIgnore")
}

/// A path runs to the next white space, punctuation included. Only backticks hide one.
fn scan(text: &str) -> Scan {
    let mut imports = Vec::new();
    let mut code_end = 0;
    for at in memchr::memchr2_iter(b'@', b'`', text.as_bytes()) {
        let (before, rest) = (&text[..at], &text[at + 1..]);
        if at < code_end {
            continue;
        }
        if text[at..].starts_with('`') {
            code_end = at + length_of_code(&text[at..]);
            continue;
        }
        let starts_word = before.trim_start_matches('\u{feff}').is_empty() || before.ends_with(char::is_whitespace);
        if starts_word && rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '.' || c == '/') {
            imports.push(Import::new(at, rest.split(char::is_whitespace).next().unwrap_or(rest)));
        }
    }
    Scan { imports, ..Scan::whole(text) }
}

/// From the backticks that `text` starts with to the end of as many again, or just those if they are never matched.
fn length_of_code(text: &str) -> usize {
    let (run, rest) = text.split_at(text.len() - text.trim_start_matches('`').len());
    rest.find(run).map_or(run.len(), |inside| 2 * run.len() + inside)
}
