//! What a profile reports about values that are valid, and still do not do what they say.

use super::{Applied, Profile, Scene};
use crate::finding::{Fix, Related, Severity};
use crate::permission::Place;
use crate::syntax::node::Entry;
use crate::text::{Span, code};

/// Looks at one file that the runtime reads. The scene holds the runtime's other settings too.
pub type Review = fn(file: &Applied, scene: &Scene) -> Vec<Mistake>;

/// Each kind is one rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MistakeKind {
    /// A real key in a map, file or scope where it does nothing.
    MisplacedKey,
    /// A permission rule that matches no call, or not the calls that it names.
    DeadRule,
    /// A permission rule whose calls another rule always decides.
    OverriddenRule,
    /// The same where the last match wins, so that the order of the two is the mistake.
    CancelledRule,
    HookNeverFires,
    HookNeverBlocks,
    MissingScript,
    ServerNeverStarts,
    /// A value of the right type that the runtime passes over, or reads in another unit.
    IneffectiveValue,
}

#[derive(Clone, Debug)]
pub struct Mistake {
    pub kind: MistakeKind,
    pub severity: Severity,
    pub span: Span,
    /// Whole sentences without the last full stop: what is wrong, and what is lost by it.
    pub message: String,
    /// Findings on keys and values that start in here say the same less well, and are dropped.
    pub replaces: Span,
    pub related: Vec<Related>,
    pub fixes: Vec<Fix>,
}

impl MistakeKind {
    /// A warning.
    pub fn at(self, span: Span, message: impl Into<String>) -> Mistake {
        let (severity, message) = (Severity::Warning, message.into());
        Mistake { kind: self, severity, span, message, replaces: span, related: Vec::new(), fixes: Vec::new() }
    }
}

impl Mistake {
    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn replacing(self, replaces: Span) -> Self {
        Self { replaces, ..self }
    }

    pub fn related(mut self, place: &Place, message: impl Into<String>) -> Self {
        self.related.push(Related { path: Some(place.path.to_string()), span: place.span, message: message.into() });
        self
    }

    pub fn fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }
}

impl Profile {
    /// The sentence for a settings file that is skipped whole. It names what the `entries` would have governed.
    pub fn skipping(&self, entries: &[Entry]) -> String {
        let governs = |entry: &&Entry| self.key(&entry.key).is_some_and(|key| key.permission.is_some());
        let governing: Vec<String> = entries.iter().filter(governs).take(3).map(describe).collect();
        let runtime = self.runtime.name;
        match self.lost_with_it {
            Some(lost) => format!("{runtime} skips the file, and with it {lost}"),
            None if governing.is_empty() => format!("{runtime} skips the whole file"),
            None => format!("{runtime} skips the whole file, and with it {}", governing.join(" and ")),
        }
    }
}

/// Such as "`permissions` (3 in `deny`, 9 in `allow`)".
fn describe(entry: &Entry) -> String {
    let part = |inner: &Entry| match inner.value.items().len() {
        0 => code(&inner.key),
        count => format!("{count} in {}", code(&inner.key)),
    };
    let parts: Vec<String> = entry.value.entries().iter().take(4).map(part).collect();
    if parts.is_empty() { code(&entry.key) } else { format!("{} ({})", code(&entry.key), parts.join(", ")) }
}
