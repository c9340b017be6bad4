//! What one session sends to the model, and what it leaves out.

use crate::profile::Runtime;
use crate::syntax::node::Node;
use crate::text::{Span, code, code_list};
use std::sync::Arc;

#[derive(Debug)]
pub struct Loaded {
    pub runtime: &'static Runtime,
    /// In the runtime's order. A text that is sent twice is here twice.
    pub sent: Vec<Sent>,
    pub skipped: Vec<Skipped>,
    pub dead_patterns: Vec<DeadPattern>,
    /// The characters that announce texts which are sent later.
    pub announcements: usize,
}

#[derive(Clone, Debug)]
pub struct Sent {
    /// Where the runtime finds it.
    pub path: String,
    /// Where it is stored.
    pub real: String,
    pub occasion: Occasion,
    pub via: Option<Arc<Via>>,
    pub bytes: usize,
    /// An estimate.
    pub tokens: usize,
    pub cut: Option<Cut>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Occasion {
    pub when: When,
    /// The folder on whose account the text is loaded.
    pub folder: String,
    /// The patterns of which a file has to match one. Empty if any file in the folder will do.
    pub globs: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum When {
    Start,
    OnRead,
    /// Only in a session that starts in the text's folder or below it.
    StartedThere,
}

/// The import, or the entry of a settings file, that names a text.
#[derive(Debug)]
pub struct Via {
    pub path: String,
    pub real: String,
    pub span: Span,
    pub written: String,
    pub is_import: bool,
    /// What names the file at `path` in turn.
    pub previous: Option<Arc<Via>>,
}

#[derive(Clone, Debug)]
pub struct Cut {
    /// The offset of the first byte that is not sent.
    pub at: usize,
    /// Such as "its limit is 32768 bytes".
    pub because: String,
}

#[derive(Clone, Debug)]
pub struct Skipped {
    pub path: String,
    pub real: String,
    pub via: Option<Arc<Via>>,
    pub why: Why,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Why {
    /// The file at this path is read in its place.
    Replaced(String),
    /// The file at this path has the same text.
    SameText(String),
    /// By this pattern.
    Excluded(String),
    /// No file that was read matches one of these patterns.
    Unmatched(Vec<String>),
    /// Nothing is left of a size limit, which these words state.
    PastLimit(String),
    /// It lies beyond this many imports.
    TooDeep(usize),
    Missing,
    Folder,
    Ending,
    Blank,
    Unusable,
    /// agentmd does not have its text.
    NotRead,
    OutsideRoot,
    OutsideStart,
    Because(String),
}

/// A pattern in a file's keys that can match nothing.
#[derive(Debug)]
pub struct DeadPattern {
    pub path: String,
    pub pattern: String,
    /// What follows, and why.
    pub problem: String,
    pub meant: Option<String>,
    /// False if it would match a file that is only missing so far.
    pub is_hopeless: bool,
}

impl Sent {
    /// The file that the runtime looked for by itself: this one, or the first in its chain of imports.
    pub fn top(&self) -> &str {
        match self.via.as_deref().map(Via::first) {
            Some(first) if first.is_import => &first.path,
            _ => &self.path,
        }
    }
}

impl Occasion {
    pub fn new(when: When, folder: &str) -> Self {
        Self { when, folder: folder.to_owned(), globs: Vec::new() }
    }

    pub fn on_match(folder: &str, globs: Vec<String>) -> Self {
        Self { globs, ..Self::new(When::OnRead, folder) }
    }

    /// Such as "at the start".
    pub fn describe(&self) -> String {
        let folder = code(&format!("{}/", self.folder));
        match self.when {
            When::Start => "at the start".to_owned(),
            When::StartedThere => format!("when started in {folder}"),
            When::OnRead if self.globs.is_empty() => format!("on reading a file in {folder}"),
            When::OnRead => format!("on reading a file that matches {}", code_list(&self.globs, "or")),
        }
    }
}

impl Via {
    /// The entry of a settings file, if it is a string.
    pub fn of_setting(path: &str, node: &Node) -> Option<Arc<Self>> {
        let (path, written) = (path.to_owned(), node.string()?.to_owned());
        Some(Arc::new(Self { real: path.clone(), path, span: node.span, written, is_import: false, previous: None }))
    }

    /// This link of the chain, and then those that led to it.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |via| via.previous.as_deref())
    }

    pub fn first(&self) -> &Self {
        self.chain().last().unwrap_or(self)
    }
}

impl Why {
    pub fn describe(&self) -> String {
        match self {
            Self::Replaced(other) => format!("{} takes its place", code(other)),
            Self::SameText(other) => format!("{} has the same text", code(other)),
            Self::Excluded(pattern) => format!("the settings exclude {}", code(pattern)),
            Self::Unmatched(globs) => format!("it loads on reading a file that matches {}", code_list(globs, "or")),
            Self::PastLimit(limit) => format!("nothing of it fits: {limit}"),
            Self::TooDeep(hops) => format!("imports are followed for {hops} hops only"),
            Self::Missing => "it does not exist".to_owned(),
            Self::Folder => "it is a folder".to_owned(),
            Self::Ending => "files of this type are not imported".to_owned(),
            Self::Blank => "it holds no text for the model".to_owned(),
            Self::Unusable => "it is a link that leads to no file inside the root".to_owned(),
            Self::NotRead => "agentmd could not read it, so it is not counted".to_owned(),
            Self::OutsideRoot => "it lies outside the root, so it was not opened or counted".to_owned(),
            Self::OutsideStart => "it lies outside the start folder, which needs approval".to_owned(),
            Self::Because(reason) => reason.clone(),
        }
    }
}
