//! The lines above a file: what it can do, and where that is decided.

use super::View;
use crate::analysis::summary;
use crate::permission::Place;
use crate::rules::prose::redact;
use crate::text::Span;

pub struct Lens {
    pub span: Span,
    pub title: String,
    /// What a click opens. Without one, it explains the file.
    pub target: Option<Place>,
}

pub fn lenses(view: View) -> Vec<Lens> {
    let file = view.file;
    let Some(opener) = file.head.meant.opener else { return Vec::new() };
    if file.profile().keys.is_empty() {
        return Vec::new();
    }
    vec![Lens { span: opener, title: headline(view), target: None }]
}

/// The profile and what the file amounts to, as plain text.
pub fn headline(View { file, .. }: View) -> String {
    format!("{} · {}", file.profile().id, redact(&summary::headline(file.effective()).replace('`', "")))
}
