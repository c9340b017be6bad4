//! The language server. Protocol types stay in here.
//!
//! Two threads work on a root. The main one answers each keystroke from the edited file and the latest tree. The
//! root's sweeper does what `check` does whenever typing pauses or the disk changes, and hands over a new tree.

mod buffer;
mod capabilities;
mod client_support;
mod commands;
mod diagnostics;
mod documents;
mod drafts;
mod features;
mod guarded;
mod inventory;
mod known;
mod locator;
mod positions;
mod publish;
mod root;
mod server;
mod state;
mod sweep;
mod sweeper;
pub mod transport;
mod uri;

use server::Server;
use std::io;
use tower_lsp::LspService;

/// Serves on standard input and output. Whether the client shut the server down in good order.
pub fn serve() -> io::Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let (input, guard) = transport::guard_stdin(runtime.handle().clone());
    runtime.block_on(async {
        let (service, socket) = LspService::build(Server::start)
            .custom_method(transport::INVENTORY, Server::inventory)
            .custom_method(transport::TOO_LARGE, Server::too_large)
            .custom_method("agentmd/file", Server::file)
            .custom_method("agentmd/can", Server::can)
            .custom_method("agentmd/instructions", Server::instructions)
            .finish();
        tower_lsp::Server::new(input, transport::Output, socket).serve(service).await;
    });
    Ok(guard.is_finished_cleanly())
}
