//! A tree of files, on disk or in a commit.

use super::error::{Error, Unsafe};
use crate::analysis::Refusal;
use crate::analysis::policy::Policy;
use crate::model::Unchecked;

pub trait Source: Sync {
    /// The root's own path with `/`. Its last folders can tell what the files are, as in `.claude/agents`.
    fn location(&self) -> String;

    /// Everything under the root that `walk` does not prune.
    fn list(&self, policy: &Policy) -> Listing;

    /// Follows a link only to a regular file inside the root.
    fn read(&self, path: &str) -> Result<Content, Unsafe>;

    /// For a path that no listing vouches for, so that a folder on the way may be a link to outside the root.
    fn read_unlisted(&self, path: &str) -> Result<Content, Unsafe> {
        self.read(path)
    }

    /// Changes whenever the file does, if that can be told without reading it.
    fn stamp(&self, _path: &str) -> Option<Stamp> {
        None
    }

    /// The manifests that lie in folders above the root, as paths that start with `../`. They are not opened.
    fn manifests_above(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Two reads of a path with equal stamps give the same content, even from two sources.
#[derive(Clone, PartialEq)]
pub enum Stamp {
    Modified {
        at: std::time::SystemTime,
        length: u64,
    },
    /// Git's name for the content.
    Blob(String),
    /// A number that stands for one text in an editor.
    Draft(u64),
}

#[derive(Default)]
pub struct Listing {
    pub entries: Vec<DirEntry>,
    /// Whether the project reaches beyond what is listed, so that nothing may be called missing.
    pub is_partial: bool,
    pub errors: Vec<Error>,
    pub unchecked: Vec<Unchecked>,
    /// The unusable files that Git ignores.
    pub ignored_unusable: Vec<String>,
}

pub struct DirEntry {
    pub path: String,
    pub kind: EntryKind,
    /// False for a folder, and in a build folder, whose names can be referred to but whose files are not checked.
    pub is_checked: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EntryKind {
    File,
    Folder,
    /// A folder whose content was not listed.
    ClosedFolder,
    /// A link to this file inside the root.
    FileLink(String),
    /// A link to this folder inside the root.
    FolderLink(String),
    /// A link that dangles, loops or leaves the root, or a device or pipe.
    Unusable,
}

pub struct Content {
    pub text: Result<String, Refusal>,
    /// For a symbolic link, the path of its target.
    pub link: Option<String>,
    /// What can be read of a text in another encoding.
    lossy: Option<String>,
}

impl Content {
    pub fn new(text: Result<String, Refusal>, link: Option<String>) -> Self {
        Self { text, link, lossy: None }
    }

    /// For scripts, Makefiles and the like, whose readers do not mind the encoding.
    pub fn into_any_text(self) -> Option<String> {
        self.text.ok().or(self.lossy)
    }

    pub fn decode(bytes: Vec<u8>, link: Option<String>) -> Self {
        // UTF-16 without a mark is valid UTF-8, but no text has a NUL in it.
        if bytes.contains(&0) {
            return Self::new(Err(Refusal::NotUtf8), link);
        }
        match String::from_utf8(bytes) {
            Ok(text) => Self::new(Ok(text), link),
            Err(error) => {
                let lossy = Some(String::from_utf8_lossy(error.as_bytes()).into_owned());
                Self { text: Err(Refusal::NotUtf8), link, lossy }
            }
        }
    }
}
