//! The steps that runtimes share: finding a text, sending it, and following its imports.

use super::loaded::{Cut, DeadPattern, Loaded, Occasion, Sent, Skipped, Via, Why};
use super::texts::{Import, Presence, Text, Texts};
use crate::profile::Runtime;
use crate::text::path::{ancestors, below, is_at_or_below, join, parent};
use crate::text::tokens;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Texts that import each other many times over would otherwise multiply without end.
const MAX_INLINED: usize = 2_000;

/// What the session has read since it started.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reads<'a> {
    Nothing,
    File(&'a str),
    /// Whichever files make it load something more.
    Everything,
}

pub struct Loader<'a> {
    pub texts: &'a dyn Texts,
    /// The folder in which the runtime starts.
    pub start: &'a str,
    pub reads: Reads<'a>,
    loaded: Loaded,
    sent_paths: FxHashSet<String>,
}

/// What becomes of a text that a file imports for the second time.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeats {
    Sent,
    Dropped,
}

/// One file whose imports are being put in the place of their `@` words.
pub struct Inlining<'a> {
    occasion: &'a Occasion,
    repeats: Repeats,
    /// The real paths that may not be inlined again.
    closed: Vec<String>,
    inlined: usize,
}

impl<'a> Inlining<'a> {
    pub fn new(occasion: &'a Occasion, repeats: Repeats) -> Self {
        Self { occasion, repeats, closed: Vec::new(), inlined: 0 }
    }
}

impl<'a> Loader<'a> {
    pub fn run(runtime: &'static Runtime, texts: &'a dyn Texts, start: &'a str, reads: Reads<'a>) -> Loaded {
        let loaded =
            Loaded { runtime, sent: Vec::new(), skipped: Vec::new(), dead_patterns: Vec::new(), announcements: 0 };
        let mut loader = Self { texts, start, reads, loaded, sent_paths: FxHashSet::default() };
        (runtime.loading.load)(&mut loader);

        let mut loaded = loader.loaded;
        loaded.sent.sort_by_key(|sent| sent.occasion.when);
        // A text that arrives by another way is not lost.
        let arrived: FxHashSet<&str> = loaded.sent.iter().map(|sent| sent.real.as_str()).collect();
        loaded.skipped.retain(|skipped| !arrived.contains(skipped.real.as_str()));
        loaded
    }

    pub fn runtime(&self) -> &'static Runtime {
        self.loaded.runtime
    }

    pub fn repository(&self) -> &'a str {
        self.texts.repository_of(self.start)
    }

    /// The folders from the top of its repository down to the one in which the runtime starts.
    pub fn folders_above(&self) -> Vec<&'a str> {
        let mut folders = folders_down_to(self.start);
        folders.retain(|folder| is_at_or_below(folder, self.repository()));
        folders
    }

    /// The other folders on the way to what was read, outermost first.
    pub fn folders_read(&self) -> Vec<&'a str> {
        let mut folders = match self.reads {
            Reads::Nothing => Vec::new(),
            Reads::File(path) => folders_down_to(parent(path)),
            Reads::Everything => self.texts.instructed_folders(),
        };
        folders.retain(|folder| !is_at_or_below(self.start, folder));
        folders
    }

    /// The same for a runtime that was told to look for further names, which mark further folders.
    pub fn folders_read_with<'n>(&self, names: impl Iterator<Item = &'n str>) -> Vec<&'a str> {
        let mut folders = self.folders_read();
        if self.reads == Reads::Everything {
            for name in names {
                let ending = format!("/{name}");
                folders.extend(self.texts.candidates(name).iter().filter_map(|path| path.strip_suffix(&ending)));
            }
            folders.sort_unstable();
            folders.dedup();
        }
        folders
    }

    /// For a runtime that takes no notice of a file outside the folder in which it starts.
    pub fn forget_reads_outside_start(&mut self) {
        if matches!(self.reads, Reads::File(path) if below(path, self.start).is_none()) {
            self.reads = Reads::Nothing;
        }
    }

    pub fn has_read(&self, is_match: impl FnOnce(&str) -> bool) -> bool {
        match self.reads {
            Reads::Nothing => false,
            Reads::File(path) => is_match(path),
            Reads::Everything => true,
        }
    }

    /// The path of the file of this name in a folder, if there is one.
    pub fn find(&mut self, folder: &str, name: &str) -> Option<String> {
        let path = join(folder, name)?;
        match self.texts.presence(&path) {
            Presence::File => return Some(path),
            Presence::Unusable => self.skip(&path, Why::Unusable),
            Presence::Folder | Presence::Missing | Presence::Unknown => {}
        }
        None
    }

    /// The text of a file that was found.
    pub fn open(&mut self, path: &str) -> Option<Text<'a>> {
        let text = self.texts.text(path);
        if text.is_none() {
            self.skip(path, Why::NotRead);
        }
        text
    }

    pub fn open_in(&mut self, folder: &str, name: &str) -> Option<Text<'a>> {
        let path = self.find(folder, name)?;
        self.open(&path)
    }

    /// Where a path that is written in `folder` leads. `None` outside the root and the home folder.
    pub fn locate(&self, folder: &str, written: &str) -> Option<String> {
        if let Some(absolute) = written.strip_prefix('/') {
            return join("", below(absolute, self.texts.location())?);
        }
        let is_in_home = written.starts_with("~/") || is_at_or_below(folder, "~");
        let path = join(if written.starts_with("~/") { "" } else { folder }, written)?;
        if is_in_home && !path.starts_with("~/") { None } else { Some(path) }
    }

    /// The path of the file that `via` names from `folder`. If there is none, that is recorded.
    pub fn follow(&mut self, folder: &str, via: &Arc<Via>) -> Option<String> {
        let Some(path) = self.locate(folder, &via.written) else {
            self.skip_named(&via.written, via, Why::OutsideRoot);
            return None;
        };
        let why = match self.texts.presence(&path) {
            Presence::File => return Some(path),
            Presence::Folder => Why::Folder,
            Presence::Missing => Why::Missing,
            Presence::Unusable => Why::Unusable,
            Presence::Unknown if path.starts_with("~/") => Why::OutsideRoot,
            Presence::Unknown => Why::NotRead,
        };
        self.skip_named(&path, via, why);
        None
    }

    /// The text that an import names, unless the chain is too long.
    pub fn import(&mut self, path: &str, via: &Arc<Via>) -> Option<Text<'a>> {
        let max_hops = self.runtime().loading.max_hops;
        if via.chain().count() > max_hops {
            self.skip_named(path, via, Why::TooDeep(max_hops));
            return None;
        }
        let text = self.texts.text(path);
        if text.is_none() {
            self.skip_named(path, via, Why::NotRead);
        }
        text
    }

    /// Each import of a text, as the next link of the chain that led to it.
    pub fn imports_of(&self, text: &Text, previous: Option<&Arc<Via>>) -> Vec<Arc<Via>> {
        let link = |import: &Import| Via {
            path: text.path.clone(),
            real: text.real.clone(),
            span: import.span,
            written: import.target.clone(),
            is_import: true,
            previous: previous.cloned(),
        };
        self.texts.scan(text).imports.iter().map(link).map(Arc::new).collect()
    }

    /// Sends a text and, depth first, what it imports from `folder`.
    pub fn send_inlined(&mut self, text: &Text, folder: &str, via: Option<&Arc<Via>>, inlining: &mut Inlining) {
        self.send(text, inlining.occasion, via);
        inlining.closed.push(text.real.clone());
        inlining.inlined += 1;
        for import in self.imports_of(text, via) {
            let Some(path) = self.follow(folder, &import) else { continue };
            if inlining.inlined >= MAX_INLINED || inlining.closed.contains(&self.texts.real_path(&path)) {
                continue;
            }
            if let Some(imported) = self.import(&path, &import) {
                self.send_inlined(&imported, parent(&path), Some(&import), inlining);
            }
        }
        if inlining.repeats == Repeats::Sent {
            inlining.closed.pop();
        }
    }

    pub fn send(&mut self, text: &Text, occasion: &Occasion, via: Option<&Arc<Via>>) {
        let scan = self.texts.scan(text);
        if scan.is_blank {
            return self.skip(&text.path, Why::Blank);
        }
        self.sent_paths.insert(text.path.clone());
        self.loaded.sent.push(Sent {
            path: text.path.clone(),
            real: text.real.clone(),
            occasion: occasion.clone(),
            via: via.cloned(),
            bytes: scan.bytes,
            tokens: scan.tokens,
            cut: None,
        });
    }

    /// Sends what lies before the cut.
    pub fn send_cut(&mut self, text: &Text, occasion: &Occasion, cut: Cut) {
        let kept = &text.whole[..cut.at];
        if kept.is_empty() {
            return self.skip(&text.path, Why::PastLimit(cut.because));
        }
        self.sent_paths.insert(text.path.clone());
        self.loaded.sent.push(Sent {
            path: text.path.clone(),
            real: text.real.clone(),
            occasion: occasion.clone(),
            via: None,
            bytes: kept.len(),
            tokens: tokens(kept),
            cut: Some(cut),
        });
    }

    pub fn has_sent(&self, path: &str) -> bool {
        self.sent_paths.contains(path)
    }

    pub fn skip(&mut self, path: &str, why: Why) {
        self.loaded.skipped.push(Skipped { path: path.to_owned(), real: self.texts.real_path(path), via: None, why });
    }

    pub fn skip_named(&mut self, path: &str, via: &Arc<Via>, why: Why) {
        let real = self.texts.real_path(path);
        self.loaded.skipped.push(Skipped { path: path.to_owned(), real, via: Some(via.clone()), why });
    }

    pub fn report(&mut self, dead: DeadPattern) {
        self.loaded.dead_patterns.push(dead);
    }

    pub fn announce(&mut self, characters: usize) {
        self.loaded.announcements += characters;
    }
}

/// From the root down to `folder` itself.
pub fn folders_down_to(folder: &str) -> Vec<&str> {
    let mut folders = vec![folder];
    if !folder.is_empty() {
        folders.extend(ancestors(folder));
    }
    folders.reverse();
    folders
}
