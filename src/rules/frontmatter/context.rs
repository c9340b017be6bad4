//! What frontmatter rules see, and the wording and severities that they share.

use crate::effective::{Alone, Effective, Item, KeyFault, Reading, ResolveInput, Resolved, SyntaxFault};
use crate::finding::{Finding, Rule, Severity};
use crate::profile::contrast::TOOL;
use crate::profile::detect::Detection;
use crate::profile::{
    Fact, Key, KeyMistakeKind, Kind, Outcome, Profile, Refers, Role, Runtime, Setting, Support, ToolList,
};
use crate::syntax::amend;
use crate::text::{Span, code_list, line_around};

pub struct Context<'a> {
    pub source: ResolveInput<'a>,
    pub reading: &'a Reading,
    pub resolved: &'a Resolved<'a>,
    /// The other runtimes that read the same folder.
    pub readers: &'a [Detection],
}

/// What a fault costs, where the file still loads.
#[derive(Clone, Copy, PartialEq)]
pub enum Stake {
    Permission,
    Appearance,
    Other,
}

impl Stake {
    pub fn of(key: &Key) -> Self {
        match key.role {
            _ if key.permission.is_some() => Self::Permission,
            Role::Appearance => Self::Appearance,
            _ => Self::Other,
        }
    }
}

impl<'a> Context<'a> {
    pub fn profile(&self) -> &'static Profile {
        self.source.detection.profile
    }

    pub fn runtime(&self) -> &'static str {
        self.profile().runtime.name
    }

    pub fn text(&self) -> &'a str {
        self.source.text
    }

    pub fn effective(&self) -> &'a Effective {
        &self.resolved.effective
    }

    pub fn key_faults(&self) -> impl Iterator<Item = &'a KeyFault<'a>> + use<'a> {
        self.resolved.faults.iter()
    }

    pub fn syntax_faults(&self) -> impl Iterator<Item = &'a SyntaxFault> + use<'a> {
        self.reading.faults.iter()
    }

    /// Every entry of every list of tools.
    pub fn tools(&self) -> impl Iterator<Item = (&'a Item, ToolList)> + use<'a> {
        let items = if self.resolved.has_too_many_permissions { &[] } else { self.effective().items.as_slice() };
        items
            .iter()
            .filter_map(|item| if let Refers::Tools(list) = item.words.refers { Some((item, list)) } else { None })
    }

    /// The opening fence, or the first line.
    pub fn top(&self) -> Span {
        self.source.meant.opener.unwrap_or_else(|| line_around(self.text(), 0))
    }

    /// Where a key is written, or else the top.
    pub fn key_span(&self, key: &str) -> Span {
        self.source.meant.entry(key).map_or_else(|| self.top(), |entry| entry.key_span)
    }

    /// An error if the file does not load or a permission is at stake, else a warning.
    pub fn severity(&self, outcome: Fact<Outcome>, stake: Stake) -> Severity {
        if outcome.value == Outcome::Dropped
            && let Some(reader) = self.reader_that_still_loads()
        {
            let target = self.source.meant.entry("target").and_then(|entry| entry.value.string());
            return if target == Some(reader.id) { Severity::Info } else { Severity::Warning };
        }
        if stake == Stake::Appearance && outcome.value == Outcome::Ignored {
            return Severity::Info;
        }
        let is_grave =
            stake == Stake::Permission || outcome.value.stops_loading() || outcome.value == Outcome::FailsAtStart;
        self.profile().capped(if is_grave { Severity::Error } else { Severity::Warning }, outcome.evidence)
    }

    /// Another client whose own folder this is too, if it loads a file that this one drops.
    pub fn reader_that_still_loads(&self) -> Option<&'static Runtime> {
        if self.effective().loads != Some(false) {
            return None;
        }
        let mut joint = self.readers.iter().filter(|reader| reader.placement.is_joint);
        let loads =
            |detection: &&Detection| Effective::of(ResolveInput { detection, ..self.source }).loads == Some(true);
        joint.find(loads).map(|reader| reader.profile.runtime)
    }

    /// The applied value of a top-level key, or the default of a nested one.
    pub fn statement(&self, key: &'static Key) -> String {
        let is_nested = !self.profile().keys.iter().any(|top_level| std::ptr::eq(top_level, key));
        let absent = || Setting::absent(key, self.source.path).statement();
        if is_nested {
            return self.decided_by_another_rule(key).unwrap_or_else(absent);
        }
        self.effective().settings.get(key.name).map_or_else(absent, Setting::statement)
    }

    /// Where nested keys are ordered rules on tools, another of them may decide this one's calls.
    fn decided_by_another_rule(&self, key: &Key) -> Option<String> {
        let call = self.profile().vocabulary?.resolve(key.name).next()?.job.sample_call()?;
        let ResolveInput { path, text, meant, .. } = self.source;
        let alone = Alone::new(self.effective(), path, text, meant);
        let answer = alone.actors.iter().find(|actor| actor.place.is_some())?.permissions.decide(&call);
        answer.because.place?;
        Some(format!("`{}` is `{}`", key.name, answer.decision?.name()))
    }

    /// A sentence on what the runtime does. `instead` says what then applies, where the file still loads.
    pub fn consequence(&self, outcome: Outcome, instead: &str) -> String {
        self.consequence_for(1, outcome, instead)
    }

    /// The same, for a finding that names `count` things.
    pub fn consequence_for(&self, count: usize, outcome: Outcome, instead: &str) -> String {
        let (runtime, kind) = (self.runtime(), self.profile().kind.noun());
        let it = if count == 1 { "it" } else { "each" };
        let so = if instead.is_empty() { String::new() } else { format!(", so {instead}") };
        match outcome {
            Outcome::Ignored => format!("{runtime} ignores {it}{so}"),
            Outcome::ReadAsNothing => format!("{runtime} reads {it} as nothing{so}"),
            Outcome::Forwarded => format!("{runtime} only passes {it} on to the model's API{so}"),
            Outcome::FieldsLost => format!("{runtime} loads the {kind} with every field lost{so}"),
            Outcome::FailsAtStart => format!("{runtime} loads the {kind}, which then fails to start"),
            Outcome::EntryLost => format!("{runtime} skips this entry, and keeps the others"),
            Outcome::Dropped if self.profile().kind == Kind::Settings => {
                self.profile().skipping(&self.source.meant.entries)
            }
            Outcome::Dropped => match self.reader_that_still_loads() {
                Some(reader) => format!("{runtime} CLI drops this {kind}, though {} loads it", reader.name),
                None => format!("{runtime} does not load this {kind}"),
            },
            Outcome::ConfigRejected => format!("{runtime} refuses its whole configuration, so no agent runs"),
            Outcome::Unknown => format!("What {runtime} does with {it} is unknown"),
        }
    }

    /// What applies in place of the keys that were meant, for at most three of them, permissions first.
    pub fn losses(&self, keys: impl Iterator<Item = &'static Key>) -> (String, Option<Severity>) {
        let mut lost: Vec<&Key> = keys.filter(|key| key.support == Support::Enforced).collect();
        lost.sort_by_key(|key| (key.permission.is_none(), key.role == crate::profile::Role::Name));
        let statements: Vec<String> = lost.iter().take(3).map(|key| self.statement(key)).collect();
        let severity =
            lost.first().map(|key| if key.permission.is_some() { Severity::Error } else { Severity::Warning });
        (statements.join(" and "), severity)
    }

    /// The tools that the applied reading holds beyond the meant one, as a clause.
    pub fn gains(&self) -> String {
        let ResolveInput { path, text, meant, .. } = self.source;
        let as_meant = Alone::new(&Effective::as_meant(self.source), path, text, meant);
        let gained = as_meant.widenings(&Alone::new(self.effective(), path, text, meant));
        let mut tools: Vec<&str> = gained.iter().filter_map(|change| change.subject.strip_prefix(TOOL)).collect();
        tools.sort_unstable();
        if tools.is_empty() { String::new() } else { format!(", which grants {}", code_list(tools, "and")) }
    }

    /// The sentence and severity for a fault that costs the whole block.
    pub fn failure(&self, outcome: Fact<Outcome>) -> (String, Severity) {
        let profile = self.profile();
        let written = profile.keys.iter().filter(|key| self.source.meant.entry(key.name).is_some());
        let (mut instead, severity) = self.losses(written);
        if instead.is_empty() && profile.kind == Kind::Agent {
            instead = self.losses(profile.keys.iter().filter(|key| key.permission.is_some()).take(3)).0;
        }
        let is_permission = profile.kind == Kind::Agent || severity == Some(Severity::Error);
        let stake = if is_permission { Stake::Permission } else { Stake::Other };
        (self.consequence(outcome.value, &instead), self.severity(outcome, stake))
    }

    /// Findings for the profile's mistakes of one kind. `describe` is given the key and the reason.
    pub fn mistakes(
        &self,
        rule: &'static Rule,
        kind: KeyMistakeKind,
        describe: impl Fn(&str, &str) -> String,
    ) -> Vec<Finding> {
        use crate::profile::Remedy;
        let (text, meant) = (self.text(), self.source.meant);
        let mistakes = self.effective().grants.mistakes.iter().filter(|mistake| mistake.kind == kind);
        mistakes
            .map(|mistake| {
                let fix = mistake.remedy.and_then(|remedy| {
                    let (title, edit) = match remedy {
                        Remedy::Set(key, value) => {
                            (format!("Set `{key}: {value}`"), amend::set_value(text, meant, key, value))
                        }
                        Remedy::Add(key, word) => {
                            (format!("Add `{word}` to `{key}`"), amend::add_item(text, &meant.entry(key)?.value, word))
                        }
                    };
                    Some(crate::finding::Fix::guess(title, edit?))
                });
                let finding = Finding::new(rule, self.key_span(mistake.key), describe(mistake.key, mistake.why));
                finding.severity(mistake.severity).about(mistake.key).fixes(fix)
            })
            .collect()
    }
}

impl KeyFault<'_> {
    /// "`key`", or "`parent.key`".
    pub fn name(&self, key: &str) -> String {
        self.parent.map_or_else(|| key.to_owned(), |parent| format!("{}.{key}", parent.name))
    }
}
