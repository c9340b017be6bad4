//! What a file amounts to, in the few words that the inventory, the code lens, hover and `explain` share.

use crate::effective::Effective;
use crate::model::{File, Session, Tree};
use crate::profile::{
    Abilities, Activation, Approval, Capabilities, Kind, Origin, Patterns, Purpose, Refers, Setting, Star,
};
use crate::syntax::words::tool_and_pattern;
use crate::text::{code_list, count};

/// One reading of a file, with what it may do.
pub struct Summary<'a> {
    pub effective: &'a Effective,
    pub abilities: Abilities,
}

impl<'a> Summary<'a> {
    /// With the settings merged, under the reader that permits most. It is quick enough for a keystroke.
    pub fn of(file: &'a File, tree: &'a Tree) -> Self {
        if file.kind() != Kind::Agent {
            return Self::as_written(file.effective());
        }
        Self::widest(file, Session::of(file, tree).abilities(file))
    }

    /// What the file's own keys say.
    pub fn as_written(effective: &'a Effective) -> Self {
        Self { effective, abilities: Abilities::as_written(&effective.grants) }
    }

    /// The file's own reading with these `abilities`, unless a runtime that shares its folder permits more.
    pub fn widest(file: &'a File, abilities: Abilities) -> Self {
        let mut widest = Self { effective: file.effective(), abilities };
        for reader in file.joint_readers() {
            let other = Self::as_written(reader);
            if other.reach() > widest.reach() {
                widest = other;
            }
        }
        widest
    }

    /// Of two readings with one exposure, the one that can do more kinds of thing is the wider.
    fn reach(&self) -> (Exposure, usize) {
        let kinds = self.abilities.capabilities.unwrap_or_default().named();
        (self.exposure(), kinds.iter().filter(|(_, held)| *held == Some(true)).count())
    }

    pub fn exposure(&self) -> Exposure {
        let Capabilities { shell, write, delegate, .. } = self.abilities.capabilities.unwrap_or_default();
        let holds = |held: Option<bool>| held == Some(true);
        Exposure {
            is_agent: self.effective.profile.kind == Kind::Agent,
            may_mutate: self.abilities.capabilities.is_some_and(|can| !is_read_only(can)),
            approval: self.abilities.approval,
            shell: holds(shell),
            write: holds(write),
            delegate: holds(delegate),
        }
    }

    /// "can mutate", "read-only", "does not load", or when it applies.
    pub fn verdict(&self) -> &'static str {
        match self.effective.loads {
            Some(false) if self.effective.grants.disabled => return "disabled",
            Some(false) => return "does not load",
            None => return "unknown whether it loads",
            Some(true) => {}
        }
        if let Some(can) = self.abilities.capabilities {
            return match can.mutates() {
                Some(true) => "can mutate",
                _ if is_read_only(can) => "read-only",
                _ => "unknown whether it can mutate",
            };
        }
        match self.effective.grants.activation {
            Some(Activation::Always) => "applies always",
            Some(Activation::OnMatch) => "applies when a matching file is used",
            Some(Activation::ByModel) => "applies when the model chooses it",
            Some(Activation::Manual) => "applies only when called for",
            None if matches!(self.effective.profile.kind, Kind::Agent | Kind::Settings) => "loads",
            None => "unknown when it applies",
        }
    }

    /// One line on what the file can do.
    pub fn headline(&self) -> String {
        let mut parts = vec![self.verdict().to_owned()];
        if let Some(can) = self.abilities.capabilities {
            let held: Vec<&str> =
                can.named().into_iter().filter(|(_, held)| *held == Some(true)).map(|(name, _)| name).collect();
            if !held.is_empty() {
                parts.push(held.join(", "));
            }
            parts.extend(self.abilities.approval.map(|approval| approval.describe().to_owned()));
            return parts.join(" · ");
        }
        for (purpose, verb) in [(Purpose::PreApprove, "pre-approves"), (Purpose::Deny, "denies")] {
            let entries = listed_calls(self.effective, purpose);
            if !entries.is_empty() {
                parts.push(format!("{verb} {}", code_list(entries, "and")));
            }
        }
        parts.join(" · ")
    }

    /// The headline with the tools, as plain text.
    pub fn one_line(&self) -> String {
        let tools = self.abilities.tools.as_ref().map_or(String::new(), |tools| format!(" · {}", tools.describe()));
        (self.headline() + &tools).replace('`', "")
    }
}

/// The inventory's order: higher comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exposure {
    is_agent: bool,
    may_mutate: bool,
    approval: Option<Approval>,
    shell: bool,
    write: bool,
    delegate: bool,
}

/// Nothing says what an MCP tool does, or one that is not classified.
fn is_read_only(can: Capabilities) -> bool {
    can.mutates() == Some(false) && can.mcp == Some(false)
}

/// `git *` for `git:*`, and `src/**` for `./src/**`.
fn respelt(tool: &str, pattern: &str) -> String {
    if let Some(command) = pattern.strip_suffix(":*") {
        return format!("{command} *");
    }
    match pattern.strip_prefix("./") {
        Some(path) if matches!(tool, "Read" | "Edit" | "Write") && path != "*" => path.to_owned(),
        _ => pattern.to_owned(),
    }
}

/// `Agent` for `Task`.
fn current_name<'a>(tool: &'a str, effective: &Effective) -> &'a str {
    let Some(vocabulary) = effective.profile.vocabulary else { return tool };
    match vocabulary.resolve(tool).collect::<Vec<_>>()[..] {
        [only] => only.name,
        _ => tool,
    }
}

/// The entries by which a skill or command pre-approves or denies calls, without those that do nothing.
pub fn listed_calls(effective: &Effective, purpose: Purpose) -> Vec<String> {
    if effective.profile.kind == Kind::Agent || effective.loads != Some(true) {
        return Vec::new();
    }
    let mut entries = Vec::new();
    for item in effective.items.iter().filter(|item| effective.settings.value(item.key.name).is_set()) {
        let Refers::Tools(list) = item.words.refers else { continue };
        let (tool, pattern) = tool_and_pattern(&item.text);
        let pattern = pattern.filter(|pattern| *pattern != "*");
        let is_known = match effective.profile.vocabulary {
            _ if tool == "*" => list.star == Star::Everything,
            Some(vocabulary) => vocabulary.knows(tool),
            None => true,
        };
        let is_void =
            pattern.is_some() && matches!(list.patterns, Patterns::Honoured { except } if except.contains(&tool));
        if list.purpose == purpose && is_known && !is_void {
            let name = current_name(tool, effective);
            entries.push(match pattern {
                Some(pattern) => format!("{name}({})", respelt(name, pattern)),
                None => name.to_owned(),
            });
        }
    }
    entries
}

/// The permission keys that are worth a look: each with a value, or with something gone wrong.
pub fn permission_settings(effective: &Effective) -> impl Iterator<Item = &Setting> {
    let is_telling = |setting: &&Setting| {
        setting.origin != Origin::Absent || (setting.value.is_set() && setting.value.to_string() != "[]")
    };
    effective.settings.all().filter(|setting| setting.key.permission.is_some()).filter(is_telling)
}

/// Further sentences on a file: what it reaches by delegating, how many files it matches, and who else reads it.
pub fn notes(file: &File, tree: &Tree) -> Vec<String> {
    let effective = file.effective();
    let mut notes = Vec::new();
    if let Some(unread) = effective.settings.placement.unread {
        notes.push(format!("It is never read: {}.", unread.why));
    }
    if effective.grants.can(|can| can.delegate) {
        notes.push("An agent that it starts has its own tools, whatever is listed here.".to_owned());
    }
    notes.extend(matching(file, tree));
    notes.extend(file.readers().iter().map(|reader| {
        let tools = reader
            .grants
            .tools
            .as_ref()
            .map_or(String::new(), |tools| format!(" · {}", crate::text::code(&tools.describe())));
        format!(
            "Also read by {} (`{}`): {}{tools}.",
            reader.profile.runtime.name,
            reader.profile.id,
            Summary::as_written(reader).headline()
        )
    }));
    for (runtime, sent) in tree.loadings(file) {
        let via = sent.via.as_ref().map_or(String::new(), |via| format!(" through {}", crate::text::code(&via.path)));
        let evidence = runtime.loading.observed.map_or("not observed".to_owned(), ToString::to_string);
        let (when, tokens) = (sent.occasion.describe(), count(sent.tokens, "token"));
        notes.push(format!("{} loads it {when}{via}, about {tokens}: {evidence}.", runtime.name));
    }
    notes
}

pub fn matching(file: &File, tree: &Tree) -> Option<String> {
    let matches = tree.matching(file)?.count();
    Some(format!("Its globs match {} under {}'s matching.", count(matches, "file"), file.profile().runtime.name))
}
