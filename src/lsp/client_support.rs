//! What the client can do, and what its user has chosen.

use serde_json::Value;
use tower_lsp::lsp_types::{InitializeParams, ResourceOperationKind};

#[derive(Clone, Copy, Default)]
pub struct ClientSupport {
    pub has_snippets: bool,
    pub has_versioned_edits: bool,
    pub creates_files: bool,
    pub renames_files: bool,
    pub shows_documents: bool,
    pub shows_progress: bool,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
    pub watches_files: bool,
    /// Helix offers to watch files but reports only its own saves, and leaves a buffer behind when its folder moves.
    pub is_helix: bool,
    pub wants_inventory_notifications: bool,
}

impl ClientSupport {
    pub fn of(params: &InitializeParams) -> Self {
        let announced = serde_json::to_value(&params.capabilities).unwrap_or_default();
        let has = |pointer: &str| announced.pointer(pointer) == Some(&Value::Bool(true));
        let edits = params.capabilities.workspace.as_ref().and_then(|workspace| workspace.workspace_edit.as_ref());
        let operations = edits.and_then(|edits| edits.resource_operations.as_deref()).unwrap_or_default();
        let options = params.initialization_options.as_ref().unwrap_or(&Value::Null);
        let is_helix = params.client_info.as_ref().is_some_and(|client| client.name == "helix");
        Self {
            has_snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            // Operations on files come in the same list as versioned edits, so Neovim takes both and announces one.
            has_versioned_edits: has("/workspace/workspaceEdit/documentChanges") || !operations.is_empty(),
            creates_files: operations.contains(&ResourceOperationKind::Create),
            renames_files: operations.contains(&ResourceOperationKind::Rename),
            // Helix does so without announcing it.
            shows_documents: has("/window/showDocument/support") || is_helix,
            shows_progress: has("/window/workDoneProgress"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            is_helix,
            wants_inventory_notifications: options["inventoryNotifications"] == true,
        }
    }
}

/// Which files get diagnostics: the setting `agentmd.problems`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Coverage {
    #[default]
    Workspace,
    OpenFiles,
}

impl Coverage {
    /// Some clients send their settings under the server's name, and some bare.
    pub fn chosen_in(settings: &Value) -> Option<Self> {
        let own = settings.get("agentmd").unwrap_or(settings);
        match own["problems"].as_str()? {
            "openFiles" => Some(Self::OpenFiles),
            "workspace" => Some(Self::Workspace),
            _ => None,
        }
    }
}
