//! What an agent can do, with the place that is responsible for each capability.

use crate::effective::Item;
use crate::model::File;
use crate::profile::{Approval, Breadth, Class, Key, Origin, Purpose, Refers, Setting};
use crate::syntax::words::tool_and_pattern;
use crate::text::Span;

pub struct Capability {
    pub name: &'static str,
    pub held: Option<bool>,
    pub cause: Span,
}

/// Agents of equal risk form a group, and a higher one comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Risk {
    may_load: bool,
    approval: Option<Approval>,
    shell: bool,
    write: bool,
    delegate: bool,
    is_known: bool,
}

impl Risk {
    pub fn of(file: &File) -> Self {
        let grants = &file.effective().grants;
        let can = grants.capabilities.unwrap_or_default();
        Self {
            may_load: file.effective().loads != Some(false),
            approval: grants.approval,
            shell: can.shell == Some(true),
            write: can.write == Some(true),
            delegate: can.delegate == Some(true),
            is_known: can.mutates().is_some(),
        }
    }

    /// The heading of its group.
    pub fn describe(self) -> String {
        if !self.may_load {
            return "not loaded".into();
        }
        let mut parts = vec![self.approval.map_or("commands unknown", Approval::describe)];
        for (is_held, words) in [(self.write, "edits"), (self.delegate, "delegates")] {
            if is_held {
                parts.push(words);
            }
        }
        parts.join(" · ")
    }
}

pub fn capabilities(file: &File) -> Vec<Capability> {
    let named = file.effective().grants.capabilities.into_iter().flat_map(|can| can.named());
    named.map(|(name, held)| Capability { name, held, cause: cause(file, name).unwrap_or(file.first_line()) }).collect()
}

fn class_named(name: &str) -> Option<Class> {
    let classes = [
        ("read", Class::Read),
        ("write", Class::Write),
        ("shell", Class::Shell),
        ("network", Class::Network),
        ("delegate", Class::Delegate),
    ];
    classes.into_iter().find(|(known, _)| *known == name).map(|(_, class)| class)
}

/// The entry that names such a tool, or else the key that decides.
fn cause(file: &File, capability: &str) -> Option<Span> {
    let (effective, profile, class) = (file.effective(), file.profile(), class_named(capability));
    let is_such = |name: &str| match (profile.vocabulary, class) {
        (Some(vocabulary), Some(_)) => vocabulary.resolve(name).any(|tool| tool.job.class() == class),
        (vocabulary, _) => {
            vocabulary.is_some_and(|vocabulary| vocabulary.resolve(name).next().is_none() && vocabulary.knows(name))
        }
    };
    let is_listed = |item: &&Item| {
        matches!(item.words.refers, Refers::Tools(list) if list.purpose != Purpose::Match)
            && is_such(tool_and_pattern(&item.text).0)
    };
    let span_of = |key| effective.settings.get(key)?.span;
    // A hazard names the keys that stand for commands and for MCP.
    let by_hazard = profile.hazards.first().and_then(|hazard| match class {
        None => Some(hazard.causes[1]),
        Some(Class::Shell) if profile.vocabulary.is_none() => Some(hazard.causes[0]),
        Some(_) => None,
    });
    let decides = |key: &Key| {
        key.permission.is_some() && (profile.vocabulary.is_none() || key.permission == Some(Breadth::Granted))
    };
    let written = || effective.settings.all.iter().filter(|setting| decides(setting.key) && by_hazard.is_none());
    let went_wrong = |setting: &&Setting| !matches!(setting.origin, Origin::Written | Origin::Absent | Origin::Ignored);
    (effective.items.iter().find(is_listed).map(|item| item.span))
        .or_else(|| span_of(effective.grants.implied.iter().find(|(tool, _)| is_such(tool))?.1))
        .or_else(|| effective.grants.rules.iter().rfind(|rule| rule.tool == "*" || is_such(&rule.tool))?.span)
        .or_else(|| span_of(by_hazard?))
        .or_else(|| written().find(went_wrong).or_else(|| written().next())?.span)
}

#[cfg(test)]
mod tests {
    use crate::ide::at_cursor;
    use crate::testing::{AGENT_MD, CLAUDE, Case};

    fn cause(case: Case, name: &str) -> String {
        at_cursor(case, |view, _| {
            super::capabilities(view.file)
                .iter()
                .find(|can| can.name == name)
                .unwrap()
                .cause
                .of(&view.file.text)
                .to_owned()
        })
    }

    #[test]
    fn each_capability_points_at_its_cause() {
        assert_eq!(cause(AGENT_MD.with("inherit_mcp: false"), "mcp"), "inherit_mcp: false");
        assert_eq!(cause(CLAUDE.with("tools: Read, Bash\nmemory: user"), "shell"), "Bash");
        assert_eq!(cause(CLAUDE.with("tools: Read, Bash\nmemory: user"), "write"), "memory: user");
        assert_eq!(cause(CLAUDE.with("allowedTools: Read"), "shell"), "allowedTools: Read");
    }
}
