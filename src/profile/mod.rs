//! What each runtime does with each kind of file, as static data with its evidence.

mod abilities;
mod call_path;
pub mod contrast;
pub mod detect;
mod dialect;
mod documented;
mod evidence;
mod globs;
mod grants;
mod hook_code;
mod hook_groups;
pub mod ignores;
mod key;
mod key_mistake;
mod layers;
mod levels;
mod load_time;
pub mod loading;
mod location;
mod manifest;
mod masked;
pub mod matcher;
pub mod memo;
mod mistake;
pub mod plain;
mod registry;
mod runtimes;
mod scene;
pub mod scripts;
pub mod servers;
mod settings;
mod shape;
mod size_limit;
mod staging;
mod stoppage;
mod synonyms;
mod tools;
mod value;

pub use abilities::{Abilities, telling_commands};
pub use dialect::{Bom, Closer, Dialect, Repair};
pub use evidence::{Basis, Evidence, Fact, Outcome};
pub use globs::{GlobStyle, configured_glob_matches, without_braces};
pub use grants::{Activation, Approval, Capabilities, Grants, Holdings, ToolSet};
pub use key::{Breadth, Fallback, Key, Role, Support, Translation};
pub use key_mistake::{KeyMistake, KeyMistakeKind, Remedy};
pub use location::{Files, Location, Placement, Sample, Supplied, Unread};
pub use manifest::{Declared, FurtherFolder, Manifest};
pub use mistake::{Mistake, MistakeKind, Review};
pub use registry::{PROFILES, by_id, is_key_somewhere, runtimes, vocabularies};
pub use scene::{Actor, ActorKind, Actors, Applied, Owner, Scene};
pub use settings::{Origin, Setting, Settings};
pub use shape::{Booleans, Choice, Choices, Fit, Record, Refers, Shape, Words};
pub use size_limit::SizeLimit;
pub use synonyms::{ALLOWED_TOOLS, DENIED_TOOLS, is_annotation, limits_scope, restricts};
pub use tools::{Class, Job, Patterns, Purpose, Standing, Star, Tool, ToolList, Vocabulary};
pub use value::{Field, Value};

use crate::finding::Severity;
use crate::syntax::format::Format;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::node::Entry;

#[derive(Debug)]
pub struct Runtime {
    /// Its name under `runtimes:` in the configuration.
    pub id: &'static str,
    pub name: &'static str,
    /// False for a specification or a guess, which has no main session.
    pub is_product: bool,
    pub manifests: &'static [Manifest],
    /// Settings files that also say something about other files. Unlike a manifest, one marks no plugin.
    pub declaring_settings: &'static [Manifest],
    pub plain_files: &'static [plain::PlainFile],
    /// Which text it gives to the model.
    pub loading: &'static loading::Loading,
    /// Who may do what. `None` for a runtime whose steps are not known, so that its agents' own keys decide.
    pub actors: Option<Actors>,
    /// Files in a project folder that bear on decisions and have no profile, such as `.gitignore`.
    pub companions: &'static [&'static str],
    /// The source files of a project that it runs when it starts, with no setting to name them.
    pub plugin_files: Option<PluginFiles>,
    /// The user's own files and folders that it reads, from the home folder.
    pub in_home: &'static [&'static str],
    /// A sentence on how an interactive start differs from scripted use. Empty if it is not known to.
    pub interactive: &'static str,
}

#[derive(Debug)]
pub struct PluginFiles {
    /// From the project. Subfolders are not searched.
    pub folders: &'static [&'static str],
    pub endings: &'static [&'static str],
    /// The names of the events on which a plugin can stop a call.
    pub guard_events: &'static [&'static str],
}

impl Runtime {
    /// What stands in for a runtime where files follow a specification, or belong to nobody known.
    pub const fn generic(id: &'static str, name: &'static str) -> Self {
        Self { is_product: false, ..Self::new(id, name) }
    }

    /// Whether it loads any text by itself, unlike a schema that several runtimes share.
    pub fn loads_text(&self) -> bool {
        let has_rules = |profile: &&Profile| profile.runtime.id == self.id && profile.kind == Kind::Rule;
        !self.plain_files.is_empty() || PROFILES.iter().any(has_rules)
    }

    pub const fn new(id: &'static str, name: &'static str) -> Self {
        Self {
            id,
            name,
            is_product: true,
            manifests: &[],
            declaring_settings: &[],
            plain_files: &[],
            loading: &loading::Loading::FROM_PROFILES,
            actors: None,
            companions: &[],
            plugin_files: None,
            in_home: &[],
            interactive: "",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Agent,
    Skill,
    Command,
    Rule,
    Instructions,
    /// Settings, hooks, servers, policies and manifests. They are no instruction text.
    Settings,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Agent => "agent",
            Self::Skill => "skill",
            Self::Command => "command",
            Self::Rule => "rule",
            Self::Instructions => "file",
            Self::Settings => "settings file",
        }
    }
}

/// A combination of applied values under which MCP tools run without approval.
#[derive(Debug)]
pub struct UnapprovedMcp {
    pub holds: fn(&Settings, &Grants) -> bool,
    /// The key that waives approval.
    pub waiver: &'static str,
    /// The key that lets MCP tools in.
    pub opening: &'static str,
    pub severity: Severity,
    pub consequence: &'static str,
}

#[derive(Debug)]
pub struct Profile {
    pub id: &'static str,
    pub runtime: &'static Runtime,
    pub kind: Kind,
    /// Backs every fact of the profile that names no evidence of its own.
    pub evidence: &'static Evidence,
    /// The weakest evidence on which a finding may be an error.
    pub errors_need: Basis,
    pub locations: &'static [Location],
    pub format: Format,
    /// Whether the content concerns this runtime at all, for a file that other tools use too.
    pub claims: fn(&Frontmatter) -> bool,
    pub dialect: Dialect,
    pub keys: &'static [Key],
    /// Whether the file is expected to hold top-level keys that the profile does not list.
    pub has_other_keys: bool,
    pub on_unknown_key: Fact<Outcome>,
    /// How much an ignored key that resembles no real one matters.
    pub unknown_key_severity: Severity,
    /// Whether this unknown key stops the file from loading, although others do not.
    pub is_fatal_key: fn(&Entry) -> bool,
    /// Why a top-level entry may be right for a later version than the one described, as the end of a sentence.
    pub why_for_later_version: fn(&Entry) -> Option<&'static str>,
    /// The keys of such entries that may permit more after a change than before it.
    pub widened_for_later_version: fn(before: &[Entry], after: &[Entry]) -> Vec<String>,
    pub on_invalid: Fact<Outcome>,
    pub on_broken: Fact<Outcome>,
    /// What is lost when this settings file is skipped, where that is more than its own keys.
    pub lost_with_it: Option<&'static str>,
    pub needs_frontmatter: bool,
    pub needs_h1: bool,
    pub follows_links: bool,
    pub on_same_name: Fact<Outcome>,
    /// Whether two agents in different subfolders may share a name.
    pub subfolders_qualify_names: bool,
    /// The runtime's own agents, which a file of the same name only amends.
    pub amends: &'static [&'static str],
    /// Where a copy gets the keys that this scope ignores.
    pub override_folder: Option<&'static str>,
    pub vocabulary: Option<&'static Vocabulary>,
    /// Keys that tell this runtime's agents from others' outside any runtime's folder.
    pub marks: &'static [&'static str],
    /// The keys of a settings file under which each entry defines an agent or a command of that name.
    pub defines: &'static [(Kind, &'static str)],
    pub unapproved_mcp: &'static [UnapprovedMcp],
    pub size_limit: Option<SizeLimit>,
    /// The `${slots}` that the body may hold, if the runtime fills it in as a template.
    pub template_slots: Option<Fact<&'static [&'static str]>>,
    /// Whether `$1` in the body stands for an argument, and `!` before a code span runs it as a command.
    pub expands_text: bool,
    /// Whether an agent's `skills` skips those that the model is not offered from the start.
    pub preloads_only_offered_skills: bool,
    /// Another set of keys under the same id, chosen by the file's content or place.
    pub variant: fn(&Frontmatter, &Placement) -> Option<&'static Profile>,
    /// What data cannot say. It may also settle a default that depends on another key.
    pub grants: fn(&mut Settings, path: &str) -> Grants,
    /// Adds a loading file's launches, guards and levels to its actor, or for settings to the main session.
    pub standing: fn(&Applied, &mut crate::permission::Permissions),
    pub review: Option<Review>,
    /// What the permission rule at an offset matches, in Markdown, where rules are no items of a list.
    pub rule_at: fn(&[Entry], usize) -> Option<String>,
}

impl Profile {
    /// A profile that ignores what it cannot read, for a runtime's file to fill in.
    pub const fn new(id: &'static str, runtime: &'static Runtime, kind: Kind, evidence: &'static Evidence) -> Self {
        Self {
            id,
            runtime,
            kind,
            evidence,
            errors_need: Basis::Documented,
            locations: &[],
            format: Format::Frontmatter,
            claims: |_| true,
            dialect: Dialect::STRICT,
            keys: &[],
            has_other_keys: false,
            on_unknown_key: evidence.shows(Outcome::Ignored),
            unknown_key_severity: Severity::Info,
            is_fatal_key: |_| false,
            why_for_later_version: |_| None,
            widened_for_later_version: |_, _| Vec::new(),
            on_invalid: evidence.shows(Outcome::Ignored),
            on_broken: evidence.shows(Outcome::Dropped),
            lost_with_it: None,
            needs_frontmatter: false,
            needs_h1: false,
            follows_links: true,
            on_same_name: Fact::UNKNOWN,
            subfolders_qualify_names: false,
            amends: &[],
            override_folder: None,
            vocabulary: None,
            marks: &[],
            defines: &[],
            unapproved_mcp: &[],
            size_limit: None,
            template_slots: None,
            expands_text: false,
            preloads_only_offered_skills: false,
            variant: |_, _| None,
            grants: |_, _| Grants::default(),
            standing: |_, _| {},
            review: None,
            rule_at: |_, _| None,
        }
    }

    /// The same for a settings file, whose keys fill it.
    pub const fn data(
        id: &'static str,
        runtime: &'static Runtime,
        format: Format,
        evidence: &'static Evidence,
    ) -> Self {
        let dialect = Dialect { allows_duplicate_keys: true, ..Dialect::STRICT };
        Self { format, dialect, ..Self::new(id, runtime, Kind::Settings, evidence) }
    }

    /// For a runtime that was never run and whose vendor does not say how it treats mistakes.
    pub const fn unobserved(self) -> Self {
        let unknown = Fact::UNKNOWN;
        Self { on_unknown_key: unknown, on_invalid: unknown, on_broken: unknown, dialect: Dialect::UNKNOWN, ..self }
    }

    pub fn key(&self, name: &str) -> Option<&'static Key> {
        Key::named(self.keys, name)
    }

    /// Whether it is an agent of a runtime that is not known, so that any of its keys may govern permissions.
    pub fn has_unknown_keys(&self) -> bool {
        self.kind == Kind::Agent && self.keys.is_empty()
    }

    pub fn evidence_for(&self, key: &Key) -> &'static Evidence {
        key.evidence.unwrap_or(self.evidence)
    }

    /// `severity`, or a warning where the evidence is too weak for an error.
    pub fn capped(&self, severity: Severity, evidence: &Evidence) -> Severity {
        if evidence.basis >= self.errors_need { severity } else { severity.max(Severity::Warning) }
    }
}

impl PartialEq for Profile {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
