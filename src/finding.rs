//! What rules produce.

use crate::text::{Edit, Span};
use serde::{Deserialize, Serialize};

/// Ordered most severe first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

/// The group whose cap limits a rule's cost in the score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Secret,
    Danger,
    Frontmatter,
    Quality,
    Coverage,
    Dead,
    Size,
    Other,
}

/// A rule's entry in the catalogue. The reference in docs/ is generated from these.
#[derive(Debug, Serialize)]
pub struct Rule {
    pub id: &'static str,
    /// The usual severity. Frontmatter rules lower it when less is at stake.
    pub severity: Severity,
    pub category: Category,
    pub penalty: u32,
    pub summary: &'static str,
    /// Why it matters and what to do, in Markdown.
    pub description: &'static str,
}

impl Rule {
    /// A rule on frontmatter. Its errors cost 10 points, and its warnings nothing.
    pub const fn frontmatter(
        id: &'static str,
        severity: Severity,
        summary: &'static str,
        description: &'static str,
    ) -> Self {
        Self { id, severity, category: Category::Frontmatter, penalty: 10, summary, description }
    }

    /// A rule that takes no points off the score.
    pub const fn unscored(
        id: &'static str,
        severity: Severity,
        summary: &'static str,
        description: &'static str,
    ) -> Self {
        Self { id, severity, category: Category::Other, penalty: 0, summary, description }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// `None` for a finding about a whole file or tree.
    pub span: Option<Span>,
    pub message: String,
    /// Tells this finding from the rule's others in the file, whatever its line: the key, path or whole command.
    /// It is only ever hashed or compared, never shown.
    pub subject: String,
    pub related: Vec<Related>,
    /// The first is the preferred one.
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug)]
pub struct Related {
    /// `None` for the finding's own file.
    pub path: Option<String>,
    pub span: Span,
    pub message: String,
}

/// A file's fixes as its rules proposed them, and after the slow check of whether they are safe.
#[derive(Debug)]
pub struct GradedFixes {
    pub proposed: Vec<Fix>,
    pub graded: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
    /// Whether `--fix` may apply it. Analysis withdraws this from a fix that turns out to widen permissions.
    pub safe: bool,
    /// One of several possibilities, so only a person may pick it.
    pub is_option: bool,
}

impl Fix {
    /// A fix that says what the author evidently meant.
    pub fn certain(title: impl Into<String>, edit: Edit) -> Self {
        Self { title: title.into(), edits: vec![edit], safe: true, is_option: false }
    }

    /// The likeliest fix, which still has to be asked for.
    pub fn guess(title: impl Into<String>, edit: Edit) -> Self {
        Self { safe: false, ..Self::certain(title, edit) }
    }

    pub fn option(title: impl Into<String>, edit: Edit) -> Self {
        Self { is_option: true, ..Self::guess(title, edit) }
    }

    pub fn and(mut self, edits: impl IntoIterator<Item = Edit>) -> Self {
        self.edits.extend(edits);
        self
    }
}

impl Finding {
    pub fn new(rule: &'static Rule, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        let (span, message) = (span.into(), message.into());
        Self { rule, severity: rule.severity, span, message, subject: String::new(), related: vec![], fixes: vec![] }
    }

    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn about(self, subject: impl Into<String>) -> Self {
        Self { subject: subject.into(), ..self }
    }

    pub fn related(mut self, path: Option<&str>, span: Span, message: impl Into<String>) -> Self {
        self.related.push(Related { path: path.map(str::to_owned), span, message: message.into() });
        self
    }

    pub fn fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }

    /// Points to a further place in the finding's own file.
    pub fn add_related(&mut self, span: Span, message: &str) {
        self.related.push(Related { path: None, span, message: message.to_owned() });
    }

    pub fn add_sentence(&mut self, sentence: &str) {
        let stop = if self.message.ends_with(['.', '?']) { "" } else { "." };
        self.message = format!("{}{stop} {sentence}", self.message);
    }

    /// `why` is the end of a sentence.
    pub fn make_note(&mut self, why: &str) {
        self.severity = Severity::Info;
        self.add_sentence(&format!("This is only a note, since {why}"));
    }

    pub fn withdraw_safe_fixes(&mut self) {
        self.fixes.iter_mut().for_each(|fix| fix.safe = false);
    }

    /// Moves a finding about a part of a file to where that part starts.
    pub fn shifted(mut self, by: usize) -> Self {
        let own_related = self.related.iter_mut().filter(|related| related.path.is_none()).map(|r| &mut r.span);
        let edits = self.fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.span);
        self.span.iter_mut().chain(own_related).chain(edits).for_each(|span| *span = span.shifted(by));
        self
    }
}
