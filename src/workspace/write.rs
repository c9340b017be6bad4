//! Replaces a file's text so that a failure at any point leaves the old text whole.

use super::{Disk, Error};
use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Writes through a link, keeps the mode, and refuses a read-only file or one that no longer holds `old`.
pub fn replace(disk: &Disk, path: &str, old: &str, new: &str) -> Result<(), Error> {
    let (link, _) = disk.locate(path).map_err(|why| why.at(path))?;
    let target = disk.place(link.as_deref().unwrap_or(path));
    swap(&target, old, new).map_err(|error| Error::Other(format!("{path} was left as it is: {error}")))
}

fn swap(target: &Path, old: &str, new: &str) -> io::Result<()> {
    let metadata = fs::metadata(target)?;
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut temporary = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(Path::new(".")))?;
    temporary.as_file_mut().write_all(new.as_bytes())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and only root would otherwise take one over.
        let _ = fchown(temporary.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    temporary.as_file().set_permissions(metadata.permissions())?;
    temporary.as_file().sync_all()?;
    if fs::read(target)? != old.as_bytes() {
        return Err(io::Error::other("it changed while it was being fixed"));
    }
    temporary.persist(target).map(drop).map_err(|failed| failed.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_meanwhile_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let disk = Disk { root: folder.path().canonicalize().unwrap(), max_entries: None };
        fs::write(disk.root.join("a.md"), "newer").unwrap();
        assert!(replace(&disk, "a.md", "older", "fixed").unwrap_err().to_string().contains("changed"));
        assert_eq!(fs::read_to_string(disk.root.join("a.md")).unwrap(), "newer");
        assert_eq!(fs::read_dir(&disk.root).unwrap().count(), 1);
    }
}
