//! One open file, analysed.

use super::documents::OpenText;
use super::drafts::{Draft, Saved};
use super::positions::Positions;
use crate::finding::Finding;
use crate::ide::problems::{self, Sheet};
use crate::model::File;
use crate::profile::detect::Claim;
use std::sync::Arc;

#[derive(Default)]
pub struct Buffer {
    /// From the root.
    pub path: String,
    /// The text that `file` was made from.
    pub document: OpenText,
    pub role: Role,
    pub saved: Saved,
    /// Whether the file has been on disk since it was last edited.
    pub was_saved: bool,
    pub file: Option<Arc<File>>,
    /// What is shown: its own findings and those of `of_tree`, without the suppressed ones.
    pub findings: Vec<Finding>,
    /// What the last sweep found here beyond the file's own analysis, in the text as it was then.
    pub of_tree: Option<Sheet>,
}

#[derive(Clone, Default, PartialEq)]
pub enum Role {
    /// Most open files are none of agentmd's business, and their text is never even copied.
    #[default]
    Unrelated,
    /// It has no profile but sweeps read it: the configuration, or a file such as `package.json`.
    Companion,
    /// `path` is the buffer's own, or that of the link by which a runtime reads its text.
    Claimed { path: String, claim: Claim },
}

impl Buffer {
    /// Whether the file was deleted or moved while its tab stayed open.
    pub fn is_gone(&self) -> bool {
        self.was_saved && !self.saved.exists
    }

    pub fn stored_at(&self) -> &str {
        self.saved.link.as_deref().unwrap_or(&self.path)
    }

    /// The path under which the tree has its file.
    pub fn read_as(&self) -> &str {
        match &self.role {
            Role::Claimed { path, .. } => path,
            _ => &self.path,
        }
    }

    pub fn set_saved(&mut self, saved: Saved) {
        self.was_saved |= saved.exists;
        self.saved = saved;
    }

    pub fn draft(&self) -> Option<Draft> {
        if self.role == Role::Unrelated {
            return None;
        }
        Some(Draft { path: self.path.clone(), document: self.document.clone(), was_saved: self.was_saved })
    }

    pub fn positions(&self) -> Positions {
        Positions::of_buffer(&self.document.text, self.file.as_ref().map_or("", |file| &file.text))
    }

    /// Shows the file's own findings, with those that its analysis cannot know of.
    pub fn show(&mut self, own: Vec<Finding>) {
        self.findings = own;
        if let (Some(file), Some(sheet)) = (&self.file, &self.of_tree) {
            self.findings.extend(sheet.findings_in(&file.text));
            problems::sort(&mut self.findings);
        }
    }
}
