//! The protocol's methods. Each changes state before its first `.await`, which keeps edits in order.

use super::capabilities::{capabilities, report_indexing, watch_files};
use super::client_support::{ClientSupport, Coverage};
use super::commands::{self, Show};
use super::documents::Documents;
use super::features::{Open, questions, workspace_symbols};
use super::guarded::guarded;
use super::inventory::FileRow;
use super::publish::{Event, Publisher};
use super::state::{State, lock};
use super::sweeper::Message;
use serde_json::Value;
use std::sync::{Arc, Mutex};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

pub struct Server {
    client: Client,
    documents: Arc<Documents>,
    state: Arc<Mutex<State>>,
    events: UnboundedSender<Event>,
}

impl Server {
    pub fn start(client: Client) -> Self {
        let documents = Arc::new(Documents::default());
        let (events, received_events) = unbounded_channel();
        let (sweeps, received_sweeps) = unbounded_channel();
        let state = Arc::new(Mutex::new(State::new(documents.clone(), sweeps)));
        tokio::spawn(Publisher::new(client.clone(), state.clone()).run(received_events, received_sweeps));
        Self { client, documents, state, events }
    }

    fn send(&self, event: Event) {
        // The publisher ends only with the server.
        let _ = self.events.send(event);
    }

    fn with_state<T>(&self, work: impl FnOnce(&mut State) -> T) -> Result<T> {
        guarded(|| work(&mut lock(&self.state))).ok_or_else(Error::internal_error)
    }

    /// Every answer comes from the newest texts, also while their diagnostics are still queued.
    fn with_settled_state<T>(&self, work: impl FnOnce(&State) -> T) -> Result<T> {
        self.with_state(|state| {
            for uri in self.documents.uris() {
                state.settle(&uri);
            }
            work(state)
        })
    }

    /// Anything but a file with a profile gets null.
    fn answer<T>(&self, uri: &Url, feature: impl FnOnce(&Open) -> Option<T>) -> Result<Option<T>> {
        self.answer_in_config_too(uri, |open| if open.is_config() { None } else { feature(open) })
    }

    fn answer_in_config_too<T>(&self, uri: &Url, feature: impl FnOnce(&Open) -> Option<T>) -> Result<Option<T>> {
        self.with_settled_state(|state| feature(&Open::of(state, uri)?))
    }

    pub async fn inventory(&self, mut params: Value) {
        self.send(Event::InventoryAsked(params["id"].take()));
    }

    pub async fn file(&self, params: TextDocumentIdentifier) -> Result<Option<FileRow>> {
        self.answer(&params.uri, |open| Some(open.entry()))
    }

    pub async fn can(&self, params: questions::CanParams) -> Result<questions::Can> {
        self.with_settled_state(|state| questions::can(state, &params))
    }

    pub async fn instructions(&self, params: TextDocumentIdentifier) -> Result<questions::Instructions> {
        self.with_settled_state(|state| questions::instructions(state, &params.uri))
    }

    pub async fn too_large(&self, params: VersionedTextDocumentIdentifier) {
        self.documents.open(params.uri.clone(), params.version, None);
        self.send(Event::Changed(params.uri));
    }
}

fn uris_of(folders: Vec<WorkspaceFolder>) -> Vec<Url> {
    folders.into_iter().map(|folder| folder.uri).collect()
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        self.with_state(|state| {
            state.support = ClientSupport::of(&params);
            state
                .set_coverage(params.initialization_options.as_ref().and_then(Coverage::chosen_in).unwrap_or_default());
            let folders = uris_of(params.workspace_folders.unwrap_or_default());
            state.set_folders(if folders.is_empty() { Vec::from_iter(params.root_uri) } else { folders }, &[]);
            state.order_sweeps();
        })?;
        let server_info = Some(ServerInfo { name: "agentmd".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
        Ok(InitializeResult { capabilities: capabilities(), server_info })
    }

    async fn initialized(&self, _: InitializedParams) {
        let state = lock(&self.state);
        let sweepers = state.roots.iter().filter_map(|root| root.sweeper.as_ref());
        let progress: Vec<_> = sweepers.map(|sweeper| sweeper.progress.clone()).collect();
        if state.support.shows_progress && !progress.is_empty() {
            tokio::spawn(report_indexing(self.client.clone(), progress));
        }
        if state.support.watches_files && !state.support.is_helix {
            let (client, state) = (self.client.clone(), self.state.clone());
            tokio::spawn(async move {
                if watch_files(&client).await {
                    lock(&state).set_watched();
                }
            });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, DidOpenTextDocumentParams { text_document: opened }: DidOpenTextDocumentParams) {
        self.documents.open(opened.uri.clone(), opened.version, Some(&opened.text));
        self.send(Event::Changed(opened.uri));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        if guarded(|| self.documents.change(&uri, version, &params.content_changes)) == Some(true) {
            self.send(Event::Changed(uri));
        }
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        lock(&self.state).report(&params.text_document.uri, Message::Written);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.documents.close(&params.text_document.uri);
        self.send(Event::Changed(params.text_document.uri));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        let state = lock(&self.state);
        for FileEvent { uri, typ } in params.changes {
            state.report(&uri, if typ == FileChangeType::CHANGED { Message::Written } else { Message::Moved });
        }
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if let Some(coverage) = Coverage::chosen_in(&params.settings) {
            lock(&self.state).set_coverage(coverage);
            self.send(Event::Rearranged);
        }
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let WorkspaceFoldersChangeEvent { added, removed } = params.event;
        let _ = self.with_state(|state| state.set_folders(uris_of(added), &uris_of(removed)));
        self.send(Event::Rearranged);
    }

    async fn hover(&self, HoverParams { text_document_position_params: at, .. }: HoverParams) -> Result<Option<Hover>> {
        self.answer_in_config_too(&at.text_document.uri, |open| open.hover(at.position))
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let at = params.text_document_position;
        self.answer_in_config_too(&at.text_document.uri, |open| Some(open.completion(at.position)))
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.answer(&params.text_document.uri, |open| Some(open.inlay_hints(params.range)))
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.answer(&params.text_document.uri, |open| Some(open.code_lenses()))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.answer_in_config_too(&params.text_document.uri, |open| Some(open.code_actions(&params)))
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.answer(&params.text_document.uri, |open| open.document_symbols())
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        self.with_settled_state(|state| Some(workspace_symbols(state, &params.query)))
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let at = params.text_document_position_params;
        self.answer(&at.text_document.uri, |open| open.definition(at.position))
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.answer(&params.text_document.uri, |open| Some(open.document_links()))
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let at = params.text_document_position;
        self.answer(&at.text_document.uri, |open| open.references(at.position, params.context))
    }

    async fn prepare_rename(&self, at: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.answer(&at.text_document.uri, |open| open.prepare_rename(at.position))
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let at = params.text_document_position;
        let renamed = self.answer(&at.text_document.uri, |open| open.rename(at.position, &params.new_name))?;
        renamed.transpose().map_err(Error::invalid_params)
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let argument = params.arguments.into_iter().next().unwrap_or_default();
        let unusable = |error: serde_json::Error| Error::invalid_params(error.to_string());
        match params.command.as_str() {
            commands::EXPLAIN => {
                let uri: Url = serde_json::from_value(argument).map_err(unusable)?;
                if let Some(explanation) = self.answer(&uri, |open| Some(open.explanation()))? {
                    self.client.show_message(MessageType::INFO, explanation).await;
                }
            }
            commands::SHOW => {
                let show: Show = serde_json::from_value(argument).map_err(unusable)?;
                tokio::spawn(show.run(self.client.clone(), lock(&self.state).support));
            }
            // A client that does not know it hands it back.
            commands::SUGGEST => {}
            other => return Err(Error::invalid_params(format!("agentmd has no command {other}"))),
        }
        Ok(None)
    }
}
