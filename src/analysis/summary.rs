//! What a file amounts to, in the few words that the inventory, the code lens, hover and `explain` share.

use crate::effective::Effective;
use crate::model::{File, Tree};
use crate::profile::{Action, Activation, Kind, Origin, Setting};
use crate::text::{code_list, count};

/// "can mutate", "read-only", "does not load", or when it applies.
pub fn verdict(effective: &Effective) -> &'static str {
    let grants = &effective.grants;
    match (effective.loads, grants.capabilities, grants.activation) {
        (Some(false), ..) if grants.disabled => "disabled",
        (Some(false), ..) => "does not load",
        (None, ..) => "unknown whether it loads",
        (_, Some(can), _) => {
            can.mutates().map_or("unknown whether it can mutate", |can| if can { "can mutate" } else { "read-only" })
        }
        (_, _, Some(Activation::Always)) => "applies always",
        (_, _, Some(Activation::OnMatch)) => "applies when a matching file is used",
        (_, _, Some(Activation::ByModel)) => "applies when the model chooses it",
        (_, _, Some(Activation::Manual)) => "applies only when called for",
        _ if effective.profile.kind == Kind::Agent => "loads",
        _ => "unknown when it applies",
    }
}

/// One line on what the file can do.
pub fn headline(effective: &Effective) -> String {
    let grants = &effective.grants;
    let mut parts = vec![verdict(effective).to_owned()];
    if let Some(can) = grants.capabilities {
        let held: Vec<&str> =
            can.named().into_iter().filter(|(_, held)| *held == Some(true)).map(|(name, _)| name).collect();
        parts.extend((!held.is_empty()).then(|| held.join(", ")));
        parts.extend(grants.approval.map(|approval| approval.describe().to_owned()));
    } else {
        for (action, verb) in [(Action::Allow, "pre-approves"), (Action::Deny, "denies")] {
            let subjects = subjects(effective, action);
            parts.extend((!subjects.is_empty()).then(|| format!("{verb} {}", code_list(subjects, "and"))));
        }
    }
    parts.join(" · ")
}

/// The calls that a skill or command pre-approves, or denies.
pub fn subjects(effective: &Effective, action: Action) -> Vec<String> {
    let rules = effective.grants.rules.iter().filter(|_| effective.profile.kind != Kind::Agent);
    rules.filter(|rule| rule.action == action).map(|rule| rule.subject()).collect()
}

/// The permission keys that are worth a look: each with a value, or with something gone wrong.
pub fn permission_settings(effective: &Effective) -> impl Iterator<Item = &Setting> {
    let is_telling = |setting: &&Setting| {
        setting.origin != Origin::Absent || (setting.value.is_set() && setting.value.to_string() != "[]")
    };
    effective.settings.all.iter().filter(|setting| setting.key.permission.is_some()).filter(is_telling)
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
    notes.extend(file.head.readers.iter().map(|reader| {
        let tools = reader
            .grants
            .tools
            .as_ref()
            .map_or(String::new(), |tools| format!(" · {}", crate::text::code(&tools.describe())));
        format!("Also read by {} (`{}`): {}{tools}.", reader.profile.runtime.name, reader.profile.id, headline(reader))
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
