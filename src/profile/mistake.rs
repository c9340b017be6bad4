//! What a profile reports about values that are valid, and still do not do what they say.

use super::{Applied, Scene};
use crate::finding::{Fix, Related, Severity};
use crate::permission::Place;
use crate::text::Span;

/// Looks at one file that the runtime reads. The scene holds the runtime's other settings too.
pub type Review = fn(file: &Applied, scene: &Scene) -> Vec<Mistake>;

/// Each kind is one rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MistakeKind {
    /// A real key in a map, file or scope where it does nothing. It replaces other findings on that key.
    MisplacedKey,
    /// A permission rule that matches no call, or not the calls that it names.
    DeadRule,
    /// A permission rule whose calls another rule always decides.
    OverriddenRule,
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
    pub related: Vec<Related>,
    pub fixes: Vec<Fix>,
}

impl MistakeKind {
    /// A warning.
    pub fn at(self, span: Span, message: impl Into<String>) -> Mistake {
        let (severity, message) = (Severity::Warning, message.into());
        Mistake { kind: self, severity, span, message, related: Vec::new(), fixes: Vec::new() }
    }
}

impl Mistake {
    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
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
