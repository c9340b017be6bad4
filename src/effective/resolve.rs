//! Gives every key of a profile a value and an origin.

use super::validate::{Accepted, MAX_PERMISSION_ENTRIES, Validator};
use super::{Item, KeyFault, KeyFaultKind, Reading, SyntaxFault, SyntaxFaultKind};
use crate::profile::detect::Detection;
use crate::profile::{
    Fallback, Grants, Key, Origin, Outcome, Profile, Refers, Role, Setting, Settings, Shape, Standing, Star, Value,
};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::node::{Entry, Node, Style};
use crate::text::Span;

/// Everything that resolving needs.
#[derive(Clone, Copy)]
pub struct ResolveInput<'a> {
    pub path: &'a str,
    /// The file as far as the fences reach.
    pub text: &'a str,
    pub meant: &'a Frontmatter,
    pub detection: &'a Detection,
    pub accepted: &'a Accepted,
}

/// What a runtime applies. Hover, messages, the inventory and the gate all read this.
#[derive(Clone, Debug)]
pub struct Effective {
    pub profile: &'static Profile,
    /// `None` if that is unknown.
    pub loads: Option<bool>,
    pub settings: Settings,
    /// Empty unless the file loads.
    pub grants: Grants,
    pub items: Vec<Item>,
    /// The fault that loses or alters entries, if there is one.
    pub broken_at: Option<Span>,
}

/// The applied reading, and how it differs from the meant one.
pub struct Resolved<'a> {
    pub effective: Effective,
    pub faults: Vec<KeyFault<'a>>,
    /// Entries that the runtime reads differently or, with `None`, not at all.
    pub altered: Vec<Altered<'a>>,
    pub instructions: Vec<&'a Node>,
    pub has_too_many_permissions: bool,
}

impl Effective {
    pub fn of(source: ResolveInput) -> Self {
        Resolved::new(source, &Reading::of(source.detection.profile, source.text, source.meant)).effective
    }

    /// What would apply if the runtime parsed the entries as they were meant.
    pub fn as_meant(source: ResolveInput) -> Self {
        Resolved::new(source, &Reading::default()).effective
    }

    /// This reading as a project's own file in a scene.
    pub fn applied<'a>(&'a self, path: &str, text: &'a str, meant: &'a Frontmatter) -> crate::profile::Applied<'a> {
        crate::profile::Applied {
            path: path.into(),
            text,
            profile: self.profile,
            owner: crate::profile::Owner::Project,
            loads: self.loads,
            entries: &meant.entries,
            settings: &self.settings,
            grants: &self.grants,
        }
    }

    pub fn name(&self) -> Option<&Setting> {
        self.settings.get(self.profile.keys.iter().find(|key| key.role == Role::Name)?.name)
    }
}

type Altered<'a> = (&'a Entry, Option<&'a Entry>);

impl<'a> Resolved<'a> {
    pub fn new(source: ResolveInput<'a>, reading: &'a Reading) -> Self {
        let (profile, failure) = (source.detection.profile, reading.failure());
        let altered = altered(profile, source.meant, reading);
        let mut validator = Validator::new(profile, source.text, source.accepted);
        let mut written = settle_all(&mut validator, source, reading, &altered);
        let is_refused = validator.faults.iter().any(|fault| fault.outcome.value.stops_loading())
            || validator.items.iter().any(|item| refuses_tool(profile, item, source.accepted));
        mark_lost(&mut written, &mut validator, source, reading, &altered);
        mark_misspelt(&mut written, &validator.faults, source);

        let has_too_many_permissions = validator.permission_entries > MAX_PERMISSION_ENTRIES;
        let lacks_required_key =
            written.iter().any(|s| s.origin == Origin::Lost && s.key.default == Fallback::Required);
        let mut settings = Settings::new(profile, written, source.detection.placement.clone(), source.path);
        let mut grants =
            if has_too_many_permissions { Grants::default() } else { (profile.grants)(&mut settings, source.path) };
        let loads = match failure.map(|(_, outcome)| outcome.value) {
            _ if settings.placement.unread.is_some() || grants.disabled => Some(false),
            Some(Outcome::Unknown) => None,
            Some(outcome) => Some(!outcome.stops_loading()),
            None if is_refused || lacks_required_key => Some(false),
            None if has_too_many_permissions => None,
            None => Some(true),
        };
        if failure.is_some() {
            grants.mistakes.clear();
        }
        if loads != Some(true) {
            grants = Grants { disabled: grants.disabled, mistakes: grants.mistakes, ..Grants::default() };
        } else if validator.faults.iter().any(leaves_scope_unknown) {
            grants.activation = None;
        }

        // A value that a repair has mangled gets one finding, not one for each of its words.
        let is_mangled =
            |span: Span| altered.iter().any(|(_, read)| read.is_some_and(|read| read.value.span.meets(span)));
        let Validator { mut faults, mut items, instructions, .. } = validator;
        faults.retain(|fault| !is_mangled(fault.span));
        items.retain(|item| !is_mangled(item.span));
        items.shrink_to_fit();
        let broken_at = broken_at(reading, &altered);
        let effective = Effective { profile, loads, settings, grants, items, broken_at };
        Self { effective, faults, altered, instructions, has_too_many_permissions }
    }
}

fn broken_at(reading: &Reading, altered: &[Altered]) -> Option<Span> {
    if let Some((fault, _)) = reading.failure() {
        return Some(fault.span);
    }
    if altered.is_empty() {
        return None;
    }
    let alters = |fault: &&SyntaxFault| matches!(fault.kind, SyntaxFaultKind::EarlyCloser | SyntaxFaultKind::Yaml(_));
    reading.faults.iter().find(alters).map(|fault| fault.span)
}

/// Reads the entries that the runtime parsed. If it parsed none, the meant ones are checked, so that one fault hides no other.
fn settle_all<'a>(
    validator: &mut Validator<'a>,
    source: ResolveInput<'a>,
    reading: &'a Reading,
    altered: &[Altered],
) -> Vec<Setting> {
    let ResolveInput { meant, path, .. } = source;
    let keys = source.detection.profile.keys;
    let entries = if reading.failure().is_some() { &meant.entries } else { reading.entries(meant) };
    let is_whole = |fault: &SyntaxFault| {
        !matches!(fault.kind, SyntaxFaultKind::NotAMap | SyntaxFaultKind::Limit(_) | SyntaxFaultKind::Syntax(_))
    };
    let missing_at = if reading.faults.iter().all(is_whole) { meant.opener } else { None };
    // A key that the runtime did not get to is lost, and not missing.
    let is_cut = !altered.is_empty() && !reading.is_repaired;
    if !keys.is_empty() {
        validator.check_names(if is_cut { &meant.entries } else { entries }, missing_at);
    }
    for entries in &reading.more {
        validator.check_names(entries, entries.first().map(|first| first.key_span));
        for key in keys {
            settle(validator, key, entries, path);
        }
    }
    keys.iter().filter_map(|key| settle(validator, key, entries, path)).collect()
}

fn mark_lost<'a>(
    settings: &mut Vec<Setting>,
    validator: &mut Validator<'a>,
    source: ResolveInput<'a>,
    reading: &Reading,
    altered: &[Altered<'a>],
) {
    let has_failed = reading.failure().is_some();
    if !has_failed && altered.is_empty() {
        return;
    }
    for key in source.detection.profile.keys {
        let Some(entry) = Validator::entry_of(key, &source.meant.entries) else { continue };
        let is_cut_off = altered.iter().any(|(meant, read)| read.is_none() && meant.key_span == entry.key_span);
        if is_cut_off {
            settle(validator, key, &source.meant.entries, source.path);
        }
        if has_failed || is_cut_off {
            settings.retain(|setting| setting.key.name != key.name);
            settings.push(Setting {
                origin: Origin::Lost,
                span: Some(entry.span()),
                ..Setting::absent(key, source.path)
            });
        }
    }
}

fn leaves_scope_unknown(fault: &KeyFault) -> bool {
    fault.outcome.value == Outcome::Unknown
        && matches!(fault.kind, KeyFaultKind::Invalid { key, .. } if key.role == Role::Scope)
}

/// `None` for a key that is not written.
fn settle<'a>(validator: &mut Validator<'a>, key: &'static Key, entries: &'a [Entry], path: &str) -> Option<Setting> {
    let entry = validator.written(key, entries)?;
    let (origin, value) = if key.is_supported() {
        match validator.read_key(key, entry) {
            Ok(value) => (Origin::Written, Some(value)),
            Err(Outcome::ReadAsNothing) if matches!(key.shape, Shape::Bool(_)) => {
                (Origin::Invalid, Some(Value::Bool(false)))
            }
            Err(Outcome::ReadAsNothing) => (Origin::Invalid, Some(Value::List(Vec::new()))),
            Err(Outcome::Unknown) => (Origin::Invalid, Some(Value::Unset)),
            Err(_) => (Origin::Invalid, None),
        }
    } else {
        validator.unsupported(key, entry);
        (Origin::Ignored, None)
    };
    Some(Setting { key, value: value.unwrap_or_else(|| key.default.value(path)), origin, span: Some(entry.span()) })
}

fn mark_misspelt(settings: &mut Vec<Setting>, faults: &[KeyFault], source: ResolveInput) {
    for fault in faults.iter().filter(|fault| fault.parent.is_none()) {
        let KeyFaultKind::UnknownKey { entry, meant: Some(meant), .. } = fault.kind else { continue };
        let Some(key) = source.detection.profile.keys.iter().find(|key| key.name == meant.key.name) else { continue };
        if !settings.iter().any(|setting| setting.key.name == key.name) {
            let span = Some(entry.span());
            settings.push(Setting { origin: Origin::Misspelt, span, ..Setting::absent(key, source.path) });
        }
    }
}

/// Whether a listed tool stops the file from loading.
fn refuses_tool(profile: &Profile, item: &Item, accepted: &Accepted) -> bool {
    let (Some(vocabulary), Refers::Tools(list)) = (profile.vocabulary, &item.words.refers) else { return false };
    let is_valid = || match vocabulary.resolve(&item.text).next() {
        Some(tool) => tool.standing != Standing::Fatal,
        None => vocabulary.knows(&item.text) || (item.text == "*" && list.star == Star::Everything),
    };
    vocabulary.on_unknown.value.stops_loading() && !is_valid() && !accepted.tools.contains(&item.text)
}

/// The profile's keys whose meant entry the runtime does not read as it stands.
fn altered<'a>(profile: &Profile, meant: &'a Frontmatter, reading: &'a Reading) -> Vec<Altered<'a>> {
    if reading.failure().is_some() {
        return Vec::new();
    }
    let Some(applied) = &reading.entries else { return Vec::new() };
    let pair = |key| Some((Validator::entry_of(key, &meant.entries)?, Validator::entry_of(key, applied)));
    let differs = |(written, read): &Altered| {
        read.is_none_or(|read| {
            written.value.style != Style::Broken && Value::of(&written.value) != Value::of(&read.value)
        })
    };
    profile.keys.iter().filter_map(pair).filter(differs).collect()
}
