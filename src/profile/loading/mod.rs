//! Which instruction text a runtime gives to the model. Each runtime's own steps are in its `context.rs`.

mod documented;
mod loaded;
mod loader;
mod texts;

pub use loaded::{Cut, DeadPattern, Loaded, Occasion, Sent, Skipped, Via, When, Why};
pub use loader::{Inlining, Loader, Reads, Repeats, folders_down_to};
pub use texts::{Import, Presence, Scan, Text, Texts};

use super::{Evidence, Settings};

#[derive(Debug)]
pub struct Loading {
    pub load: fn(&mut Loader),
    /// How much of a text is sent, and what it imports.
    pub scan: fn(&str) -> Scan,
    /// How many imports lead from a file to the last one that is loaded. 0 if there are no imports.
    pub max_hops: usize,
    /// Whether a word such as `@deprecated` counts as an import that failed.
    pub reports_failed_imports: bool,
    /// How many characters of headings go around a text, given the length of the root's own path.
    pub framing: fn(&Sent, root: usize) -> usize,
    /// For a session that starts in this folder.
    pub listing: fn(&dyn Texts, start: &str) -> Listing,
    /// `None` if the runtime was never watched, so that only its profiles say what it loads.
    pub observed: Option<&'static Evidence>,
}

impl Loading {
    pub const FROM_PROFILES: Self = Self {
        load: documented::load,
        scan: Scan::whole,
        max_hops: 0,
        reports_failed_imports: false,
        framing: |_, _| 0,
        listing: |_, _| Listing::WHOLE,
        observed: None,
    };
}

/// How skills and agents are listed to the model. Limits are in characters.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    /// Where a skill's description is cut.
    pub max_description: usize,
    /// Past it, descriptions are shortened or left out. Names stay.
    pub max_skills: usize,
    pub shows_skill_paths: bool,
    pub shows_agent_tools: bool,
    pub lists_agent: fn(&Settings) -> bool,
}

impl Listing {
    /// Each name with its whole description.
    pub const WHOLE: Self = Self {
        max_description: usize::MAX,
        max_skills: usize::MAX,
        shows_skill_paths: false,
        shows_agent_tools: false,
        lists_agent: |_| true,
    };
}
