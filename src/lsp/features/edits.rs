//! Edits of the workspace. Each is made against a `Target`, the very text that the client will apply it to.

use crate::lsp::client_support::ClientSupport;
use crate::lsp::positions::Positions;
use crate::lsp::root::Root;
use crate::lsp::uri;
use crate::text::Edit;
use crate::workspace::{Source, Unsafe};
use tower_lsp::lsp_types::*;

/// A file as the editor has it, or would load it now.
pub struct Target {
    pub uri: Url,
    /// `None` for a file that is not open, where the disk holds the truth.
    pub version: Option<i32>,
    pub text: String,
    pub positions: Positions,
}

impl Target {
    pub fn of(root: &Root, path: &str) -> Result<Self, Unsafe> {
        let Some((uri, buffer)) = root.buffer_at(path) else {
            let text = root.disk.read(path)?.text.map_err(|_| Unsafe::Unreadable)?;
            let positions = Positions::of_saved(&text);
            return Ok(Self { uri: uri::below(&root.uri, path), version: None, text, positions });
        };
        let text = buffer.document.as_saved(buffer.saved.mark).map_err(|_| Unsafe::Unreadable)?;
        let positions = Positions::of_buffer(&buffer.document.text, &text);
        Ok(Self { uri: uri.clone(), version: Some(buffer.document.version), text, positions })
    }

    pub fn edit(&self, edits: &[Edit]) -> DocumentChangeOperation {
        text_edits(self.uri.clone(), self.version, self.positions.edits(edits))
    }
}

pub fn text_edits(uri: Url, version: Option<i32>, edits: Vec<TextEdit>) -> DocumentChangeOperation {
    DocumentChangeOperation::Edit(TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
        edits: edits.into_iter().map(OneOf::Left).collect(),
    })
}

/// A client without versioned edits takes no operations on files either, so none may be among `steps`.
pub fn workspace_edit(steps: Vec<DocumentChangeOperation>, support: ClientSupport) -> WorkspaceEdit {
    if support.has_versioned_edits {
        return WorkspaceEdit { document_changes: Some(DocumentChanges::Operations(steps)), ..Default::default() };
    }
    let mut changes = std::collections::HashMap::new();
    for step in steps {
        if let DocumentChangeOperation::Edit(TextDocumentEdit { text_document, edits }) = step {
            let plain = edits.into_iter().map(|edit| match edit {
                OneOf::Left(edit) => edit,
                OneOf::Right(annotated) => annotated.text_edit,
            });
            changes.insert(text_document.uri, plain.collect());
        }
    }
    WorkspaceEdit::new(changes)
}
