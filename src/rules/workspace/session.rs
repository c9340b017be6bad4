//! Which files one runtime loads together in every session.

use crate::model::project_of;
use crate::model::{File, Tree};
use crate::profile::{Kind, Runtime, plain};
use crate::text::path::{join, parent};

/// One runtime, started in one project folder.
#[derive(Clone, Copy)]
pub struct Session<'a> {
    pub runtime: &'static Runtime,
    pub project: &'a str,
}

impl Session<'_> {
    pub fn key(&self) -> (&'static str, &str) {
        (self.runtime.id, self.project)
    }
}

/// The sessions that a file was written for: its runtime's, and those of the files that import it.
pub fn own<'a>(file: &'a File, tree: &Tree) -> Vec<Session<'a>> {
    if !file.is_always_loaded() || file.effective().loads == Some(false) {
        return Vec::new();
    }
    if file.kind() != Kind::Instructions {
        return vec![Session { runtime: file.profile().runtime, project: project_of(file) }];
    }
    let named = plain::readers(&file.path).filter(|(_, plain)| plain.is_own && !yields(file, plain, tree));
    let importing = plain::all_files().filter(|(_, plain)| {
        plain.is_own && plain.imports.is_some() && tree.get(plain.name).is_some_and(|other| includes(other, file))
    });
    let mut sessions: Vec<Session> =
        named.chain(importing).map(|(runtime, _)| Session { runtime, project: "" }).collect();
    sessions.dedup_by_key(|session| session.runtime.id);
    sessions
}

/// A runtime that is in use here and always loads both files.
pub fn shared(a: &File, b: &File, tree: &Tree) -> Option<&'static Runtime> {
    let loads = |file: &File, session: &Session| {
        let borrows = |(runtime, plain): (&Runtime, _)| runtime.id == session.runtime.id && !yields(file, plain, tree);
        own(file, tree).iter().any(|own| own.key() == session.key())
            || (file.is_always_loaded() && session.project.is_empty() && plain::readers(&file.path).any(borrows))
    };
    // Some runtimes also read the files of all the others. That counts only where one has a file of its own.
    let listed = plain::readers(&a.path).filter(|(runtime, _)| tree.lists(runtime));
    let listed = listed.map(|(runtime, _)| Session { runtime, project: "" });
    let mut in_use = own(a, tree).into_iter().chain(own(b, tree)).chain(listed);
    in_use.find(|session| loads(a, session) && loads(b, session)).map(|session| session.runtime)
}

fn yields(file: &File, plain: &plain::PlainFile, tree: &Tree) -> bool {
    plain.yields_to.iter().filter_map(|other| join(parent(&file.path), other)).any(|other| tree.get(&other).is_some())
}

/// Whether `file` imports `other`, or is a link to it.
fn includes(file: &File, other: &File) -> bool {
    let mut targets = file.body.imports.iter().filter_map(|import| join(parent(&file.path), &import.target));
    file.link.as_ref() == Some(&other.path) || targets.any(|target| target == other.path)
}
