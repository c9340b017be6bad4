//! Code actions.

use super::edits::{Target, text_edits, workspace_edit};
use super::open::{Open, locate};
use crate::analysis::policy::CONFIG_FILE;
use crate::ide::actions::{Action, ActionKind, ActionResult, ConfigText, PLACEHOLDER_REASON, actions};
use crate::lsp::commands::Show;
use crate::lsp::diagnostics::Converter;
use crate::lsp::drafts::real_path;
use crate::lsp::positions::Positions;
use crate::lsp::uri;
use crate::text::path::ancestors;
use crate::text::{Edit, Span, apply_edits};
use crate::workspace::{Disk, Source, Unsafe};
use std::cell::LazyCell;
use tower_lsp::lsp_types::*;

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.agentmd");

/// What choosing an action does.
#[derive(Default)]
struct Effect {
    steps: Vec<DocumentChangeOperation>,
    then: Option<Show>,
}

impl Open<'_> {
    pub fn code_actions(&self, params: &CodeActionParams) -> CodeActionResponse {
        // An editor asks on every move of the cursor, and most places have nothing to suppress.
        let config = LazyCell::new(|| Target::of(self.root, CONFIG_FILE));
        let config_text = LazyCell::new(|| match &*config {
            Ok(target) => ConfigText::Present(target.text.clone()),
            Err(Unsafe::Missing) => ConfigText::Absent,
            Err(_) => ConfigText::Unreadable,
        });
        let mut offered = Vec::new();
        for action in actions(self.view, &self.buffer.findings, self.positions.span(params.range), || &config_text) {
            if !is_wanted(&kind_of(action.kind), params.context.only.as_deref()) {
                continue;
            }
            let effect = match &action.change {
                ActionResult::Here(edits) => self.edit_here(edits),
                ActionResult::Config(edit) => config.as_ref().ok().map(|target| self.edit_config(target, edit)),
                ActionResult::Create { path, text } => self.create(path, text),
                ActionResult::Show { path, span } => Some(self.show(path, *span)),
            };
            offered.extend(effect.map(|effect| self.code_action(action, effect).into()));
        }
        offered
    }

    fn edit_here(&self, edits: &[Edit]) -> Option<Effect> {
        let edits = self.positions.edits(edits);
        if edits.is_empty() {
            return None;
        }
        Some(Effect {
            steps: vec![text_edits(self.uri.clone(), Some(self.buffer.document.version), edits)],
            then: None,
        })
    }

    /// The user's own unsaved edits are never saved along: the file is shown instead.
    fn edit_config(&self, target: &Target, edit: &Edit) -> Effect {
        let on_disk = self.root.disk.read(CONFIG_FILE).ok().and_then(|content| content.text.ok());
        let is_saved = on_disk.as_ref() == Some(&target.text);
        let selection = placeholder_in(&apply_edits(&target.text, [edit]), edit.span.start);
        let then = Show { uri: target.uri.clone(), selection, save: is_saved, reveal: !is_saved };
        Effect { steps: vec![target.edit(std::slice::from_ref(edit))], then: Some(then) }
    }

    /// Creating fails if the file has appeared meanwhile, so nothing is overwritten.
    fn create(&self, path: &str, text: &str) -> Option<Effect> {
        let is_free = has_room_for(&self.root.disk, path) && self.root.buffer_at(path).is_none();
        if !self.support.creates_files || !is_free {
            return None;
        }
        let uri = uri::below(&self.root.uri, path);
        let creation = ResourceOp::Create(CreateFile { uri: uri.clone(), options: None, annotation_id: None });
        let content = Positions::of_saved(text).edits(&[Edit::insert(0, text)]);
        Some(Effect {
            steps: vec![DocumentChangeOperation::Op(creation), text_edits(uri.clone(), None, content)],
            then: Some(Show { uri, selection: placeholder_in(text, 0), save: true, reveal: path != CONFIG_FILE }),
        })
    }

    fn show(&self, path: &str, span: Span) -> Effect {
        let location = match Target::of(self.root, path) {
            Ok(target) => Location::new(target.uri, target.positions.range(span)),
            Err(_) => locate(self.root, path, span),
        };
        Effect { then: Some(Show::place(location)), ..Effect::default() }
    }

    fn code_action(&self, Action { title, kind, .. }: Action, Effect { steps, then }: Effect) -> CodeAction {
        let command = then.map(|show| show.command(title.clone()));
        let mut action = CodeAction { title, kind: Some(kind_of(kind)), command, ..CodeAction::default() };
        if !steps.is_empty() {
            action.edit = Some(workspace_edit(steps, self.support));
        }
        if let ActionKind::QuickFix { finding, is_preferred } = kind {
            let mut converter = Converter::new(&self.root.uri, self.root.view());
            action.diagnostics = Some(vec![converter.one(&self.buffer.findings[finding], self.uri, &self.positions)]);
            action.is_preferred = Some(is_preferred);
        }
        action
    }
}

/// Whether nothing is at a path, and a file made there would lie inside the root whatever links are on the way.
fn has_room_for(disk: &Disk, path: &str) -> bool {
    let nearest_existing = ancestors(path).find(|folder| disk.root.join(folder).symlink_metadata().is_ok());
    let stays_inside = nearest_existing.is_some_and(|folder| real_path(disk, folder).is_some());
    stays_inside && disk.locate(path) == Err(Unsafe::Missing)
}

/// The reason that the user is to write, at or after `from`. Otherwise the start of the text.
fn placeholder_in(text: &str, from: usize) -> Range {
    let Some(at) = text[from..].find(PLACEHOLDER_REASON) else { return Range::default() };
    Positions::of_saved(text).range(Span::at(from + at, PLACEHOLDER_REASON.len()))
}

fn kind_of(kind: ActionKind) -> CodeActionKind {
    match kind {
        ActionKind::QuickFix { .. } => CodeActionKind::QUICKFIX,
        ActionKind::FixAll => FIX_ALL,
        ActionKind::Rewrite => CodeActionKind::REFACTOR_REWRITE,
    }
}

fn is_wanted(kind: &CodeActionKind, only: Option<&[CodeActionKind]>) -> bool {
    let covers = |wanted: &CodeActionKind| {
        kind.as_str().strip_prefix(wanted.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    only.is_none_or(|only| only.iter().any(covers))
}
