//! The commands that lenses, actions and completions carry.

use super::client_support::ClientSupport;
use serde::{Deserialize, Serialize};
use tower_lsp::Client;
use tower_lsp::lsp_types::{Command, Location, MessageType, Range, ShowDocumentParams, Url};

/// Says what a file amounts to. It takes the file's URI.
pub const EXPLAIN: &str = "agentmd.explain";
/// It takes a `Show`. The VS Code and Neovim integrations run it themselves, because only a client can save.
pub const SHOW: &str = "agentmd.show";
/// VS Code's own command, which other clients have taken over.
pub const SUGGEST: &str = "editor.action.triggerSuggest";

#[derive(Deserialize, Serialize)]
pub struct Show {
    pub uri: Url,
    pub selection: Range,
    /// Whether an action has just edited the file, and it holds no unsaved edit of the user's own.
    pub save: bool,
    /// Whether it has to be shown even if it could be saved.
    pub reveal: bool,
}

impl Show {
    pub fn place(location: Location) -> Self {
        Self { uri: location.uri, selection: location.range, save: false, reveal: true }
    }

    pub fn command(self, title: String) -> Command {
        Command::new(title, SHOW.into(), serde_json::to_value(self).ok().map(|argument| vec![argument]))
    }

    /// The server cannot save a buffer, so it shows the file in either case, and no edit stays hidden.
    pub async fn run(self, client: Client, support: ClientSupport) {
        if support.shows_documents {
            let params = ShowDocumentParams {
                uri: self.uri.clone(),
                external: None,
                take_focus: Some(true),
                selection: Some(self.selection),
            };
            if client.show_document(params).await == Ok(true) {
                return;
            }
        }
        let path = super::uri::path_of(&self.uri).unwrap_or_default();
        let message = if self.save {
            format!("Save {path} to keep the change.")
        } else {
            format!("See {path}, line {}.", self.selection.start.line.saturating_add(1))
        };
        client.show_message(MessageType::INFO, message).await;
    }
}
