//! What the server announces, and the two things that it starts once the client is ready.

use super::commands;
use super::features::FIX_ALL;
use super::sweeper::Progress;
use tokio::sync::watch;
use tower_lsp::Client;
use tower_lsp::lsp_types::*;

pub fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let kinds = vec![CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE, FIX_ALL];
    let folders =
        WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
    ServerCapabilities {
        position_encoding: Some(PositionEncodingKind::UTF16),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some([" ", "[", ",", "-", "\"", "(", "/", "@"].map(String::from).into()),
            ..Default::default()
        }),
        code_action_provider: Some(CodeActionOptions { code_action_kinds: Some(kinds), ..Default::default() }.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
        inlay_hint_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        definition_provider: Some(OneOf::Left(true)),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: Some(false),
            work_done_progress_options: Default::default(),
        }),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: vec![commands::EXPLAIN.into(), commands::SHOW.into()],
            ..Default::default()
        }),
        workspace: Some(WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
        ..ServerCapabilities::default()
    }
}

pub async fn report_indexing(client: Client, roots: Vec<watch::Receiver<Progress>>) {
    let token = NumberOrString::String("agentmd/index".into());
    let creation = WorkDoneProgressCreateParams { token: token.clone() };
    if client.send_request::<request::WorkDoneProgressCreate>(creation).await.is_err() {
        return;
    }
    let send = |value| {
        let params = ProgressParams { token: token.clone(), value: ProgressParamsValue::WorkDone(value) };
        client.send_notification::<notification::Progress>(params)
    };
    let begin =
        WorkDoneProgressBegin { title: "Indexing agent files".into(), percentage: Some(0), ..Default::default() };
    send(WorkDoneProgress::Begin(begin)).await;
    for mut progress in roots {
        while progress.changed().await.is_ok() {
            let Progress { done, total } = *progress.borrow_and_update();
            let message = Some(format!("{done} of {total}"));
            let percentage = (100 * done).checked_div(total).map(|share| share as u32);
            send(WorkDoneProgress::Report(WorkDoneProgressReport { message, percentage, cancellable: None })).await;
        }
    }
    send(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
}

/// Whether the client agrees. Every path is watched: any file can be referred to, and a deleted folder is reported
/// without its files.
pub async fn watch_files(client: &Client) -> bool {
    let watchers = vec![FileSystemWatcher { glob_pattern: GlobPattern::String("**/*".into()), kind: None }];
    let register_options = serde_json::to_value(DidChangeWatchedFilesRegistrationOptions { watchers }).ok();
    let registration =
        Registration { id: "agentmd/files".into(), method: "workspace/didChangeWatchedFiles".into(), register_options };
    client.register_capability(vec![registration]).await.is_ok()
}
