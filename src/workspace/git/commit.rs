//! The snapshot of a commit.

use super::index::Mode;
use super::repository::Repository;
use super::snapshot::{Object, Snapshot};
use crate::workspace::Error;

impl<'a> Snapshot<'a> {
    pub fn of_commit(repository: &'a Repository, id: &str) -> Result<Self, Error> {
        let listing = repository.run(&["ls-tree", "-r", "-t", "-z", "--full-tree", id])?;
        let objects = listing.split_terminator('\0').filter_map(|record| {
            let (details, path) = record.split_once('\t')?;
            let (mode, id) = (details.split(' ').next()?, details.rsplit(' ').next()?);
            let object = match Mode::parse(mode) {
                Mode::Folder => Object::Folder,
                Mode::File => Object::Blob(id.to_owned()),
                Mode::Link => Object::link_to(repository.blob(id).unwrap_or_default()),
            };
            Some((path.to_owned(), object))
        });
        Ok(Self::new(repository, objects.collect()))
    }
}
