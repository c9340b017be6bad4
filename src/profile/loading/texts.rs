//! What a runtime can find out about the tree while it loads.

use crate::profile::{Grants, Profile, Value};
use crate::syntax::node::Node;
use crate::text::{Span, tokens};
use std::sync::Arc;

/// Paths count from the root, or start with `~/`.
pub trait Texts {
    /// The root's own path, without a leading `/`.
    fn location(&self) -> &str;

    /// The top of the repository in which a session that starts in `start` finds itself.
    fn repository_of(&self, start: &str) -> &str;

    fn presence(&self, path: &str) -> Presence;

    /// `None` for anything but a file that could be read.
    fn text(&self, path: &str) -> Option<Text<'_>>;

    /// `Loading::scan` of a text, remembered.
    fn scan(&self, text: &Text) -> Arc<Scan>;

    /// A top-level key of a settings file that its runtime accepts.
    fn setting(&self, path: &str, key: &str) -> Option<&Node>;

    /// A key of a file's frontmatter, as `profile` would apply it.
    fn value(&self, text: &Text, profile: &'static Profile, key: &str) -> Value;

    /// The path without links.
    fn real_path(&self, path: &str) -> String;

    /// The files at any depth of a folder that some profile claims, in the order of their paths.
    fn claimed_below(&self, folder: &str) -> Vec<&str>;

    /// The claimed file in a folder whose name is `name` in some other case.
    fn in_any_case(&self, folder: &str, name: &str) -> Option<&str>;

    /// The files that a glob could match. It may not match all of them.
    fn candidates(&self, glob: &str) -> Vec<&str>;

    /// Each folder with rules or a plain instruction file, in the order of their paths.
    fn instructed_folders(&self) -> Vec<&str>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    File,
    Folder,
    Missing,
    /// A link that dangles or leads outside the root.
    Unusable,
    /// It would lie in a folder that was not listed.
    Unknown,
}

#[derive(Clone)]
pub struct Text<'a> {
    /// Where the runtime finds it.
    pub path: String,
    /// Where it is stored.
    pub real: String,
    pub whole: &'a str,
    /// For a file that some profile claims at `path`.
    pub claimed: Option<(&'static Profile, &'a Grants)>,
}

#[derive(Debug)]
pub struct Scan {
    pub bytes: usize,
    pub tokens: usize,
    pub is_blank: bool,
    pub imports: Vec<Import>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    /// From the `@` to the end of the target.
    pub span: Span,
    pub target: String,
}

impl Scan {
    /// For a text that is sent as it is.
    pub fn whole(text: &str) -> Self {
        let is_blank = text.trim_start_matches('\u{feff}').trim_start().is_empty();
        Self { bytes: text.len(), tokens: tokens(text), is_blank, imports: Vec::new() }
    }
}

impl Import {
    /// The import whose `@` is at `at`.
    pub fn new(at: usize, written: &str) -> Self {
        Self { span: Span::at(at, written.len() + 1), target: written.to_owned() }
    }
}
