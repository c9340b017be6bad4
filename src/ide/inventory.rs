//! What an agent can do, with the line that decides each capability.

use super::View;
use crate::analysis::inventory::Overview;
use crate::analysis::summary::Summary;
use crate::model::{File, Session};
use crate::permission::{Call, LaunchKind, Place};
use crate::profile::{Approval, Breadth, Class, Origin, Purpose, Refers, Setting, Shape};
use crate::syntax::words::tool_and_pattern;
use crate::text::{Span, count};
use std::collections::BTreeMap;

pub struct Capability {
    pub name: &'static str,
    pub held: Option<bool>,
    /// For a shell that is held, the line that decides whether its commands need approval.
    pub cause: Place,
}

/// Agents of equal risk form a group, and a higher one comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group {
    may_load: bool,
    approval: Option<Approval>,
    write: bool,
    delegate: bool,
}

impl Group {
    pub fn of(summary: &Summary) -> Self {
        if summary.effective.loads == Some(false) {
            return Self { may_load: false, approval: None, write: false, delegate: false };
        }
        let can = summary.abilities.capabilities.unwrap_or_default();
        let approval = summary.abilities.approval;
        Self { may_load: true, approval, write: can.write == Some(true), delegate: can.delegate == Some(true) }
    }

    pub fn heading(self) -> String {
        if !self.may_load {
            return "not loaded".into();
        }
        let mut parts = vec![self.approval.map_or("approval unknown", Approval::describe)];
        for (is_held, words) in [(self.write, "edits"), (self.delegate, "delegates")] {
            if is_held {
                parts.push(words);
            }
        }
        parts.join(" · ")
    }
}

/// "commands need approval · 2 hooks · 1 server".
pub fn session_headline(overview: &Overview) -> String {
    let mut launches: BTreeMap<LaunchKind, usize> = BTreeMap::new();
    for launch in &overview.launches {
        *launches.entry(launch.kind).or_default() += 1;
    }
    let mut parts = vec![overview.abilities.approval.map_or("approval unknown", Approval::describe).to_owned()];
    parts.extend(launches.into_iter().map(|(kind, number)| count(number, kind.noun())));
    parts.join(" · ")
}

/// How to tell the tools of one capability.
struct Probe {
    capability: &'static str,
    /// `None` for the tools of MCP servers.
    class: Option<Class>,
    call: &'static str,
}

const PROBES: [Probe; 6] = [
    Probe { capability: "read", class: Some(Class::Read), call: "Read(xyz.txt)" },
    Probe { capability: "write", class: Some(Class::Write), call: "Edit(xyz.txt)" },
    Probe { capability: "shell", class: Some(Class::Shell), call: "Bash(./xyz)" },
    Probe { capability: "network", class: Some(Class::Network), call: "WebFetch(https://example.com/)" },
    Probe { capability: "mcp", class: None, call: "mcp__xyz__xyz" },
    Probe { capability: "delegate", class: Some(Class::Delegate), call: "Agent(*)" },
];

pub fn capabilities(view: View, summary: &Summary) -> Vec<Capability> {
    let Some(merged) = summary.abilities.capabilities else { return Vec::new() };
    let written = summary.effective.grants.capabilities.unwrap_or_default().named();
    let mut capabilities = Vec::new();
    for (name, held) in merged.named() {
        let Some(probe) = PROBES.iter().find(|probe| probe.capability == name) else { continue };
        let deciding = if probe.class == Some(Class::Shell) && held == Some(true) {
            approval_place(view.file, summary)
        } else if !written.contains(&(name, held)) || has_rules(view.file) {
            decided_at(view, probe)
        } else {
            None
        };
        let in_file = || own_place(view.file, cause(view.file, probe).unwrap_or(view.file.first_line()));
        capabilities.push(Capability { name, held, cause: deciding.unwrap_or_else(in_file) });
    }
    capabilities
}

fn own_place(file: &File, span: Span) -> Place {
    Place { path: file.path.as_str().into(), span }
}

/// The line that decides whether commands need approval. `None` for a default.
pub fn approval_place(file: &File, summary: &Summary) -> Option<Place> {
    if summary.abilities.approval_place.is_some() {
        return summary.abilities.approval_place.clone();
    }
    if matches!(summary.abilities.approval?, Approval::Inherited | Approval::Refused) {
        return None;
    }
    let settings = &file.effective().settings;
    let mode = match file.profile().unapproved_mcp.first() {
        Some(combination) => settings.get(combination.waiver),
        None => settings.all().find(|setting| setting.key.permission == Some(Breadth::Ranked)),
    };
    Some(own_place(file, mode?.span?))
}

/// Whether its permissions are a map of rules, in which only the runtime's own steps can find the deciding one.
fn has_rules(file: &File) -> bool {
    let is_map = |setting: &Setting| matches!(setting.key.shape, Shape::Either(Shape::Choice(_), _) | Shape::MapOf(_));
    let mut written = file.effective().settings.all().filter(|setting| setting.origin == Origin::Written);
    written.any(|setting| setting.key.permission == Some(Breadth::Granted) && is_map(setting))
}

fn decided_at(View { file, tree, .. }: View, probe: &Probe) -> Option<Place> {
    let session = Session::of(file, tree);
    let roster = session.roster_with(file);
    session.actor_of(file, &roster)?.permissions.decide(&Call::parse(probe.call)).because.place
}

/// The entry of the file that names such a tool, or else the key that decides.
fn cause(file: &File, probe: &Probe) -> Option<Span> {
    let effective = file.effective();
    for item in &effective.items {
        let lists_tools = matches!(item.words.refers, Refers::Tools(list) if list.purpose != Purpose::Match);
        if lists_tools && is_such(file, tool_and_pattern(&item.text).0, probe) {
            return Some(item.span);
        }
    }
    if let Some((_, key)) = effective.grants.implied.iter().find(|(tool, _)| is_such(file, tool, probe)) {
        return effective.settings.get(key)?.span;
    }
    deciding_key(file, probe)?.span
}

fn is_such(file: &File, tool: &str, probe: &Probe) -> bool {
    let Some(vocabulary) = file.profile().vocabulary else { return false };
    match probe.class {
        Some(class) => vocabulary.resolve(tool).any(|tool| tool.job.class() == Some(class)),
        None => vocabulary.resolve(tool).next().is_none() && vocabulary.knows(tool),
    }
}

fn deciding_key<'a>(file: &'a File, probe: &Probe) -> Option<&'a Setting> {
    let (settings, profile) = (&file.effective().settings, file.profile());
    // A combination names the keys that stand for commands and for MCP.
    match (profile.unapproved_mcp.first(), probe.class) {
        (Some(combination), None) => return settings.get(combination.opening),
        (Some(combination), Some(Class::Shell)) if profile.vocabulary.is_none() => {
            return settings.get(combination.waiver);
        }
        _ => {}
    }
    let decides = |setting: &&Setting| match setting.key.permission {
        Some(Breadth::Granted) => true,
        Some(_) => profile.vocabulary.is_none(),
        None => false,
    };
    let mut candidates = settings.all().filter(decides).filter(|setting| setting.span.is_some());
    let went_wrong = |setting: &&Setting| !matches!(setting.origin, Origin::Written | Origin::Absent | Origin::Ignored);
    candidates.clone().find(went_wrong).or_else(|| candidates.next())
}

#[cfg(test)]
mod tests {
    use crate::analysis::summary::Summary;
    use crate::ide::at_cursor;
    use crate::testing::{AGENT_MD, CLAUDE, Case, OPENCODE};
    use crate::text::line_around;

    /// The line that the capability's row opens.
    fn cause(case: Case, name: &str) -> String {
        at_cursor(case, |view, _| {
            let all = super::capabilities(view, &Summary::of(view.file, view.tree));
            let place = &all.iter().find(|can| can.name == name).unwrap().cause;
            let text = &view.tree.get(&place.path).unwrap().text;
            line_around(text, place.span.start).of(text).trim().to_owned()
        })
    }

    #[test]
    fn each_capability_points_at_its_cause() {
        assert_eq!(cause(AGENT_MD.with("inherit_mcp: false"), "mcp"), "inherit_mcp: false");
        assert_eq!(cause(CLAUDE.with("tools:\n- Read\n- Bash\nmemory: user"), "shell"), "- Bash");
        assert_eq!(cause(CLAUDE.with("tools: Read, Bash\nmemory: user"), "write"), "memory: user");
        assert_eq!(cause(CLAUDE.with("allowedTools: Read"), "shell"), "allowedTools: Read");
        assert_eq!(cause(OPENCODE.with("permission:\n  bash: ask\n  edit: deny"), "write"), "edit: deny");
    }

    #[test]
    fn commands_that_run_unasked_point_at_the_line_that_lets_them() {
        let mode = "permissionMode: bypassPermissions";
        assert_eq!(cause(CLAUDE.with(&format!("tools: Bash\n{mode}")), "shell"), mode);
        let settings = "{\"permissions\": {\"allow\": [\n\"Bash(npm *)\"\n], \"deny\": [\n\"WebFetch\"\n]}}";
        let agent = CLAUDE.with("tools: Bash, WebFetch").and(".claude/settings.json", settings);
        assert_eq!(cause(agent.clone(), "shell"), "\"Bash(npm *)\"");
        assert_eq!(cause(agent, "network"), "\"WebFetch\"");
    }

    #[test]
    fn the_headline_allows_for_what_only_vs_code_grants() {
        let headline = |tool: &str| {
            let agent = crate::testing::COPILOT.with(&format!("tools: [read, {tool}]$0"));
            at_cursor(agent, |view, _| Summary::of(view.file, view.tree).headline())
        };
        assert_eq!(headline("search"), "read-only · read · no commands");
        assert_eq!(headline("fetch"), "read-only · read, network · no commands");
        assert!(headline("installPythonPackage").starts_with("unknown whether it can mutate"));
    }
}
