//! Where Codex's sandbox lets an edit through.

use crate::permission::{Answer, Because, Call, Decision, Place, wildcard_matches};
use crate::profile::call_path::{normal, within};
use crate::profile::layers::{Layered, Layers};
use crate::text::path::parent;

const PROTECTED: [&str; 3] = [".git", ".codex", ".agents"];
const MAX_PROFILES: usize = 16;

/// Narrow to wide.
#[derive(Clone, Copy, PartialEq)]
pub enum Base {
    ReadOnly,
    Workspace,
    FullAccess,
    /// A permission profile that no file defines.
    Unknown,
}

/// A folder or pattern that has an access of its own.
struct Area {
    path: String,
    decision: Decision,
    place: Place,
}

pub struct Sandbox {
    pub base: Base,
    pub place: Option<Place>,
    writable_roots: Vec<Area>,
    /// From a permission profile. Those of the profiles that it extends come first.
    areas: Vec<Area>,
}

impl Sandbox {
    /// `default_permissions` wins over `sandbox_mode`.
    pub fn of(config: &Layers) -> Self {
        let mut sandbox = Self { base: Base::Workspace, place: None, writable_roots: Vec::new(), areas: Vec::new() };
        if let Some(chosen) = config.get("default_permissions") {
            sandbox.place = Some(chosen.place.clone());
            sandbox.follow_profile(config, chosen.node.string().unwrap_or_default());
            return sandbox;
        }
        if let Some(mode) = config.get("sandbox_mode") {
            sandbox.place = Some(mode.place.clone());
            sandbox.base = Base::of_mode(mode.node.string().unwrap_or_default());
        }
        for root in config.listed("sandbox_workspace_write.writable_roots") {
            let folder = if root.place.path.starts_with("~/") { parent(&root.place.path) } else { ".codex" };
            let is_relative = !root.text.starts_with(['/', '~']);
            let path = if is_relative { normal(&format!("{folder}/{}", root.text)) } else { normal(root.text) };
            sandbox.writable_roots.push(Area { path, decision: Decision::Allow, place: root.place });
        }
        sandbox
    }

    fn follow_profile<'a>(&mut self, config: &Layers<'a>, mut name: &'a str) {
        self.base = Base::Unknown;
        for _ in 0..MAX_PROFILES {
            if let Some(built_in) = name.strip_prefix(':') {
                self.base = Base::of_mode(built_in);
                return;
            }
            let Some(profile) = config.get("permissions").and_then(|all| all.inner.named(name)) else { return };
            self.areas.splice(0..0, areas_of(profile));
            name = profile.inner.text("extends").unwrap_or(":read-only");
        }
    }

    /// The answer if someone can be asked.
    pub fn edit(&self, path: &str) -> Answer {
        let path = normal(path);
        let holding = self.areas.iter().filter(|area| area.holds(&path));
        // The most specific area decides, but nothing opens what a pattern denies.
        if let Some(area) = holding.max_by_key(|area| (area.path.contains('*'), area.path.len())) {
            let is_protected = within(&path, &area.path).is_some_and(is_protected);
            if area.decision == Decision::Allow && is_protected {
                return protected();
            }
            return area.decision.at(&area.place, "the permission profile sets this path's access");
        }
        match self.base {
            Base::FullAccess => self.says(Some(Decision::Allow), "there is no sandbox"),
            Base::ReadOnly => self.says(Some(Decision::Ask), "the sandbox is read-only"),
            Base::Workspace => self.edit_in_workspace(&path),
            Base::Unknown => self.says(None, "no file defines this permission profile"),
        }
    }

    fn edit_in_workspace(&self, path: &str) -> Answer {
        let root = self.writable_roots.iter().filter(|root| root.holds(path)).max_by_key(|root| root.path.len());
        let below_root = root.and_then(|root| within(path, &root.path));
        let in_project = within(path, "");
        match root {
            _ if in_project.is_some_and(is_protected) && below_root.is_none_or(|rest| rest.len() >= path.len()) => {
                protected()
            }
            _ if below_root.is_some_and(is_protected) => protected(),
            Some(root) => Decision::Allow.at(&root.place, "the folder is listed as writable"),
            None if in_project.is_some() => {
                self.says(Some(Decision::Allow), "the sandbox lets it write in the project")
            }
            None if within(path, "/tmp").is_some() => {
                Answer::unknown("edits in the temporary folder were not observed")
            }
            None => self.says(Some(Decision::Ask), "the path is outside the sandbox"),
        }
    }

    fn says(&self, decision: Option<Decision>, why: &'static str) -> Answer {
        Answer { decision, because: Because { place: self.place.clone(), why } }
    }

    pub fn patterns(&self) -> impl Iterator<Item = Call> {
        let areas = self.writable_roots.iter().chain(&self.areas).map(|area| match area.path.as_str() {
            "" => "*".to_owned(),
            pattern if pattern.contains('*') => pattern.replace("**", "*"),
            folder => format!("{}/*", folder.trim_end_matches('/')),
        });
        areas.map(Call::Edit)
    }
}

impl Base {
    pub fn of_mode(mode: &str) -> Self {
        match mode {
            "read-only" => Self::ReadOnly,
            "workspace" | "workspace-write" => Self::Workspace,
            "danger-full-access" => Self::FullAccess,
            _ => Self::Unknown,
        }
    }

    /// Against the default.
    pub fn rank(self) -> i8 {
        match self {
            Self::ReadOnly => -1,
            Self::Workspace => 0,
            Self::FullAccess | Self::Unknown => 1,
        }
    }
}

impl Area {
    fn holds(&self, path: &str) -> bool {
        if !self.path.contains('*') {
            return within(path, &self.path).is_some();
        }
        wildcard_matches(&self.path, path) || wildcard_matches(&self.path.replace("**/", ""), path)
    }
}

fn is_protected(below_root: &str) -> bool {
    below_root.split('/').next().is_some_and(|first| PROTECTED.contains(&first))
}

fn protected() -> Answer {
    Decision::Ask.by_default("the sandbox keeps `.git`, `.codex` and `.agents` read-only")
}

fn areas_of(profile: &Layered) -> Vec<Area> {
    let mut areas = Vec::new();
    for root in profile.inner.under("filesystem") {
        let folder = match root.key {
            ":workspace_roots" | ":project_roots" => ".",
            ":root" => "/",
            special if special.starts_with(':') => continue,
            path => path,
        };
        areas.extend(area(folder, root));
        areas.extend(root.inner.entries().iter().filter_map(|entry| area(&format!("{folder}/{}", entry.key), entry)));
    }
    // What is said of the whole disk is only the ground on which the base's own folders lie.
    areas.retain(|area| area.path != "/" || area.decision == Decision::Allow);
    areas
}

fn area(path: &str, access: &Layered) -> Option<Area> {
    let decision = match access.node.string()? {
        "write" => Decision::Allow,
        "read" => Decision::Ask,
        _ => Decision::Deny,
    };
    Some(Area { path: normal(path), decision, place: access.place.clone() })
}
