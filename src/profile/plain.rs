//! Instruction files without frontmatter, such as `AGENTS.md`. Each runtime lists the ones that it reads.

use super::{Basis, Evidence, Grants, Kind, Profile, Runtime, SizeLimit, runtimes};
use crate::text::path::file_name;

static ANY_RUNTIME: Runtime = Runtime::generic("any", "Any runtime");
const EVIDENCE: &Evidence = &Evidence::new(Basis::Observed, "Claude Code 2.1.358, Codex 0.177.3, Copilot CLI 1.0.102");

pub static INSTRUCTIONS: Profile = Profile {
    grants: |settings, _| Grants { activation: settings.placement.activation, ..Grants::default() },
    ..Profile::new("instructions", &ANY_RUNTIME, Kind::Instructions, EVIDENCE)
};

/// A name that a runtime looks for. When it loads such a file is up to its `Loading`.
#[derive(Debug)]
pub struct PlainFile {
    pub name: &'static str,
    /// The name is this runtime's own, so its limits matter even if the configuration does not list it.
    pub is_own: bool,
    pub size_limit: Option<SizeLimit>,
}

impl PlainFile {
    pub const fn own(name: &'static str) -> Self {
        Self { name, is_own: true, size_limit: None }
    }

    pub const fn borrowed(name: &'static str) -> Self {
        Self { is_own: false, ..Self::own(name) }
    }
}

pub fn all_files() -> impl Iterator<Item = (&'static Runtime, &'static PlainFile)> {
    runtimes().flat_map(|runtime| runtime.plain_files.iter().map(move |file| (runtime, file)))
}

/// The runtimes that read files with the name of the one at `path`.
pub fn readers(path: &str) -> impl Iterator<Item = &'static Runtime> {
    let name = file_name(path);
    all_files().filter(move |(_, file)| file.name == name).map(|(runtime, _)| runtime)
}

/// The runtime whose own name a file has, in any case.
pub fn owner(path: &str) -> Option<&'static Runtime> {
    let name = file_name(path);
    all_files().find(|(_, file)| file.is_own && file.name.eq_ignore_ascii_case(name)).map(|(runtime, _)| runtime)
}
