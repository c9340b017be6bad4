//! What a session's files say, compiled once and shared by all its actors.

mod callable;
pub mod definitions;
pub mod mode;
pub mod scopes;
pub mod servers;

use super::super::tools::VOCABULARY;
use super::location::DiskPath;
use super::rule::Rule;
use super::rule_set::RuleSet;
use crate::permission::{Answer, Call, Decision, Place};
use crate::profile::Scene;
use crate::profile::stoppage::stoppage;
use callable::Callable;
use definitions::{BUILT_IN_AGENTS, Definitions};
use mode::Modes;
use scopes::{Found, Rank, Scopes};
use servers::Servers;

/// Calls that the runtime's own steps tell apart, whatever the rules.
const BUILT_IN_DISTINCTIONS: &[&str] = &[
    "Bash(ls)",
    "Bash(mkdir *)",
    "Bash(echo * > *)",
    "Read(../*)",
    "Edit(../*)",
    "Write(../*)",
    "Edit(.claude/settings.json)",
    "WebFetch(https://*/)",
    "WebFetch(https://code.claude.com/)",
];

pub struct Setup {
    pub rules: RuleSet,
    pub modes: Modes,
    pub directories: Vec<Directory>,
    /// The project, then each additional directory.
    pub working_folders: Vec<DiskPath>,
    pub blocks_outside_reads: Option<Place>,
    pub blocks_outside_writes: Option<Place>,
    pub denies_instead_of_asking: Option<Place>,
    /// The answer to every call if a settings file may hold any rule.
    pub unread_settings: Option<Answer>,
    pub has_sandbox: bool,
    pub sees_home: bool,
    pub servers: Servers,
    pub callable: Callable,
}

/// One of `additionalDirectories`.
pub struct Directory {
    written: String,
    pub location: DiskPath,
    pub rank: Rank,
    pub place: Place,
}

impl Setup {
    pub fn new(scene: &Scene, scopes: &Scopes, definitions: &Definitions) -> Self {
        let mut rules = RuleSet::default();
        for decision in [Decision::Deny, Decision::Ask, Decision::Allow] {
            for item in scopes.items(&format!("permissions.{}", decision.name())) {
                rules.add(item.node.string().unwrap_or_default(), decision, item.place);
            }
        }
        let directories: Vec<_> = scopes.items("permissions.additionalDirectories").filter_map(directory).collect();
        let additional = directories.iter().map(|directory| directory.location.clone());
        let mut denials = scopes.each("permissions.denyInsteadOfPrompting");
        let users_denial = denials.find(|found| found.rank == Rank::User && found.node.boolean() == Some(true));
        Self {
            rules,
            modes: Modes::of(scopes),
            working_folders: std::iter::once(DiskPath::project()).chain(additional).collect(),
            directories,
            blocks_outside_reads: scopes.says("permissions.blockReadsOutsideWorkingDirectories", "true"),
            blocks_outside_writes: scopes.says("permissions.blockWritesOutsideWorkingDirectories", "true"),
            denies_instead_of_asking: users_denial.map(|found| found.place),
            unread_settings: stoppage(Scopes::unread(scene)),
            has_sandbox: sandbox_approves(scopes).is_some(),
            sees_home: scene.sees_home,
            servers: Servers::of(scene, scopes),
            callable: Callable::of(definitions),
        }
    }

    pub fn is_inside(&self, location: &DiskPath) -> bool {
        self.working_folders.iter().any(|folder| location.is_within(folder))
    }

    pub fn patterns(&self) -> Vec<Call> {
        let mut patterns: Vec<Call> = self.rules.patterns().collect();
        for pattern in self.rules.patterns() {
            if let Call::Skill(name) = pattern
                && let Some(start) = name.strip_suffix('*')
            {
                patterns.extend(self.callable.skills_starting_with(start));
            }
        }
        patterns.extend(BUILT_IN_DISTINCTIONS.iter().map(|call| Call::parse(call)));
        patterns.extend(VOCABULARY.tools.iter().filter(|tool| tool.can_be_held()).map(|tool| Call::parse(tool.name)));
        patterns.extend(BUILT_IN_AGENTS.iter().map(|agent| Call::Agent(agent.name.to_owned())));
        patterns.extend(Callable::sample_skills());
        for server in self.servers.started.keys().chain(self.servers.named()) {
            patterns.extend(Rule::patterns_of_tool(&format!("mcp__{server}__*")));
        }
        for directory in &self.directories {
            let path = format!("{}/*", directory.written.trim_end_matches('/'));
            patterns.extend([Call::Read(path.clone()), Call::Edit(path.clone()), Call::Write(path)]);
        }
        patterns
    }
}

/// The key that lets commands run unasked inside a sandbox.
pub fn sandbox_approves(scopes: &Scopes) -> Option<Place> {
    if scopes.says("sandbox.autoAllowBashIfSandboxed", "false").is_some() {
        return None;
    }
    scopes.says("sandbox.enabled", "true")
}

fn directory(item: Found) -> Option<Directory> {
    let written = item.node.string()?;
    if written.is_empty() || written.contains('*') {
        return None;
    }
    Some(Directory { written: written.to_owned(), location: DiskPath::of(written), rank: item.rank, place: item.place })
}
