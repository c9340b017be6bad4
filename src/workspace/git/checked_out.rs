//! A file of the work tree, and whether it still is what Git stored.

use super::index::Tracked;
use crate::analysis::MAX_FILE_BYTES;
use crate::workspace::Unsafe;
use crate::workspace::source::Stamp;
use std::fs;
use std::io::Read;
use std::path::PathBuf;

pub struct CheckedOut {
    pub place: PathBuf,
    pub tracked: Option<Tracked>,
    pub is_filtered: bool,
    /// Whether the index was written so soon after the file that an edit in between could have left no trace.
    pub is_racy: bool,
}

impl CheckedOut {
    /// The index's blob, if the file has not been touched since.
    pub fn untouched_blob(&self) -> Option<&str> {
        let tracked = self.tracked.as_ref()?;
        let metadata = fs::symlink_metadata(&self.place).ok()?;
        if tracked.stat?.describes(&metadata) { Some(&tracked.id) } else { None }
    }

    pub fn stamp(&self) -> Option<Stamp> {
        if !self.is_racy
            && let Some(id) = self.untouched_blob()
        {
            return Some(Stamp::Blob(id.to_owned()));
        }
        let metadata = fs::symlink_metadata(&self.place).ok()?;
        Some(Stamp::Modified { at: metadata.modified().ok()?, length: metadata.len() })
    }

    /// `None` if it is too large.
    pub fn read(&self) -> Result<Option<Vec<u8>>, Unsafe> {
        let file = fs::File::open(&self.place).map_err(|_| Unsafe::Unreadable)?;
        let length = file.metadata().map_err(|_| Unsafe::Unreadable)?.len();
        if length > MAX_FILE_BYTES as u64 {
            return Ok(None);
        }
        let mut bytes = Vec::with_capacity(length as usize + 1);
        file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|_| Unsafe::Unreadable)?;
        Ok(Some(bytes))
    }
}

/// Whether a checkout may have made these bytes from others: by `eol`, `ident` or `working-tree-encoding`.
pub fn may_be_converted(bytes: &[u8]) -> bool {
    memchr::memchr2(b'\r', b'\0', bytes).is_some()
        || memchr::memmem::find(bytes, b"$Id:").is_some()
        || str::from_utf8(bytes).is_err()
}
