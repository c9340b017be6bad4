//! Which text a session gives to the model, and how much. Imports are followed nowhere else.

use super::Session;
use super::texts::TreeTexts;
use crate::effective::Effective;
use crate::model::{File, Tree};
use crate::profile::loading::{Listing, Loaded, Loader, Reads, Texts};
use crate::profile::{Activation, Kind, runtimes};
use std::collections::BTreeSet;

/// A bullet, a colon and a line end.
const CHARACTERS_AROUND_AN_ENTRY: usize = 5;
const CHARACTERS_PER_TOKEN: usize = 4;

/// All that the model is given. Sizes are estimates, in tokens.
pub struct ContextWindow {
    pub loaded: Loaded,
    pub listings: Listings,
    /// The runtime's own headings around the texts. They depend on where the tree lies, so no total has them.
    pub framing: usize,
}

/// The names and descriptions that are always in the context, in tokens.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Listings {
    pub skills: usize,
    pub agents: usize,
}

impl ContextWindow {
    pub fn tokens(&self) -> usize {
        self.loaded.sent.iter().map(|sent| sent.tokens).sum::<usize>() + self.listings.skills + self.listings.agents
    }
}

impl Session<'_> {
    pub fn loaded(&self, reads: Reads) -> Loaded {
        Loader::run(self.runtime, &TreeTexts::new(self.tree, self.runtime), self.project, reads)
    }

    /// The paths whose texts `loaded` lacks. Whoever can read them adds them to `Tree::companions`.
    pub fn wanted(&self, reads: Reads) -> BTreeSet<String> {
        let texts = TreeTexts::new(self.tree, self.runtime);
        Loader::run(self.runtime, &texts, self.project, reads);
        texts.into_wanted()
    }

    pub fn context(&self, reads: Reads) -> ContextWindow {
        let (loading, texts) = (self.runtime.loading, TreeTexts::new(self.tree, self.runtime));
        let loaded = self.loaded(reads);
        let headings: usize = loaded.sent.iter().map(|sent| (loading.framing)(sent, texts.location().len())).sum();
        let framing = (headings + loaded.announcements).div_ceil(CHARACTERS_PER_TOKEN);
        ContextWindow { loaded, listings: self.listings(&(loading.listing)(&texts, self.project)), framing }
    }

    /// What every request costs before anything is read.
    pub fn always_loaded_tokens(&self) -> usize {
        self.context(Reads::Nothing).tokens()
    }

    fn listings(&self, listing: &Listing) -> Listings {
        let (mut skill_names, mut skill_descriptions, mut agents) = (0, 0, 0);
        for (file, reading) in self.listed_files() {
            let name = reading.name().and_then(|name| name.value.text()).unwrap_or_default();
            let name = name.chars().count() + CHARACTERS_AROUND_AN_ENTRY;
            let description = reading.settings.text("description").chars().count();
            if reading.profile.kind != Kind::Agent {
                if reading.grants.activation == Some(Activation::ByModel) {
                    skill_names += name + if listing.shows_skill_paths { file.path.len() } else { 0 };
                    skill_descriptions += description.min(listing.max_description);
                }
            } else if (listing.lists_agent)(&reading.settings) {
                agents += name + description;
                if listing.shows_agent_tools {
                    agents += reading.grants.tools.as_ref().map_or(0, |tools| tools.describe().len());
                }
            }
        }
        let skills = skill_names + skill_descriptions.min(listing.max_skills.saturating_sub(skill_names));
        Listings { skills: skills.div_ceil(CHARACTERS_PER_TOKEN), agents: agents.div_ceil(CHARACTERS_PER_TOKEN) }
    }

    /// The agents, skills and commands that load, in the start folder's project and those above it. Each text once.
    fn listed_files(&self) -> Vec<(&File, &Effective)> {
        let projects = crate::profile::loading::folders_down_to(self.project).into_iter();
        let groups = projects.flat_map(|project| Session { project, ..*self }.groups());
        let mut seen = rustc_hash::FxHashSet::default();
        let mut listed = Vec::new();
        for file in groups.flat_map(|group| &group.others).map(|member| member.0.as_ref()) {
            let Some(reading) = file.reading_by(self.runtime) else { continue };
            let is_listed = reading.loads == Some(true) && reading.profile.kind != Kind::Rule && !file.is_loose();
            if is_listed && seen.insert(file.source()) {
                listed.push((file, reading));
            }
        }
        listed
    }
}

impl Tree {
    /// The session at the root of each runtime in use.
    pub fn root_sessions(&self) -> impl Iterator<Item = Session<'_>> {
        let in_use = runtimes().filter(|runtime| self.is_in_use(runtime) && runtime.loads_text());
        in_use.map(|runtime| Session { tree: self, runtime, project: "" })
    }

    /// What each runtime has loaded once it has read a source file: the instructions that apply to that file.
    pub fn instructions_for(&self, path: &str) -> Vec<Loaded> {
        let mut all = Vec::new();
        for runtime in self.surveyed_runtimes().filter(|runtime| self.heeds(runtime)) {
            all.push(Session { tree: self, runtime, project: "" }.loaded(Reads::File(path)));
        }
        all.retain(|loaded| !loaded.sent.is_empty());
        all
    }
}
