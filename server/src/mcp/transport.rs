//! Runs the server on standard input and output.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;

use super::limits::MAX_MESSAGE_BYTES;
use super::runner::ToolRunner;
use super::server::McpServer;
use crate::history::Options;

/// Tools run on the runtime's threads and walk deep syntax trees, so they get a worker's stack.
const STACK_BYTES: usize = 8 << 20;

/// Serves the repository that holds `folder` until the client closes the connection.
pub fn serve(folder: PathBuf, options: Options) -> Result<()> {
    let server = McpServer::new(ToolRunner::new(folder, options));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_stack_size(STACK_BYTES)
        .build()
        .context("cannot start the server's threads")?;
    let ended = runtime.block_on(serve_until_closed(server));
    // A call that is still reading history has nobody left to answer.
    runtime.shutdown_background();
    ended
}

async fn serve_until_closed(server: McpServer) -> Result<()> {
    let (input, output) = rmcp::transport::stdio();
    let transport =
        AsyncRwTransport::new_server(input, output).with_max_line_length(MAX_MESSAGE_BYTES);
    match server.serve(transport).await {
        Ok(running) => {
            let reason = running.waiting().await?;
            tracing::debug!("the connection has ended: {reason:?}");
            Ok(())
        }
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => bail!("{error}; `fixlens mcp` is to be started by an MCP client"),
    }
}
