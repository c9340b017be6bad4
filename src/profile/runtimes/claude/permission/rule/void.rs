//! Why a rule does nothing.

#[derive(Clone, Debug, PartialEq)]
pub struct Void {
    pub kind: VoidKind,
    /// A clause in lower case.
    pub why: &'static str,
    /// The rule as it was meant, where that is clear.
    pub instead: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VoidKind {
    /// Claude Code skips it, and says so in an interactive start.
    Malformed,
    UnknownTool,
    /// It loads, and no call can match it.
    Inert,
}

impl Void {
    pub(super) fn malformed(why: &'static str) -> Self {
        Self { kind: VoidKind::Malformed, why, instead: None }
    }

    pub(super) fn unknown_tool(why: &'static str) -> Self {
        Self { kind: VoidKind::UnknownTool, why, instead: None }
    }

    pub(super) fn inert(why: &'static str) -> Self {
        Self { kind: VoidKind::Inert, why, instead: None }
    }

    pub(super) fn instead(self, meant: String) -> Self {
        Self { instead: Some(meant), ..self }
    }

    /// Turns the correction of one part into a whole rule.
    pub(super) fn respelt(self, whole: impl FnOnce(String) -> String) -> Self {
        Self { instead: self.instead.map(whole), ..self }
    }
}
