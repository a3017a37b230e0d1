//! The language server. Only this module knows the protocol's types.
//!
//! One main loop owns all state, and never parses or reads git. It starts jobs on worker threads,
//! and their results come back to it as events, like the editor's notifications. A request asks
//! the loop for a snapshot and is answered from that.
//!
//! | Part | Job |
//! |---|---|
//! | `protocol` | Messages, URIs, positions and settings, as they cross the wire |
//! | `jobs` | What workers do: find repositories, index, locate functions, watch the disk |
//! | `state` | What the loop knows, and which job is due next |
//! | `answers` | Lenses, hovers, Hints and commands, as functions of a snapshot |
//! | `event` | All that the loop can be told |
//! | `document_events`, `scheduler`, `main_loop` | The loop: apply an event, start what is due |
//! | `handlers` | The protocol's methods: each sends an event or asks for a snapshot |
//!
//! Each part uses only those above it in the table.

mod answers;
mod document_events;
mod event;
mod handlers;
mod jobs;
mod main_loop;
mod protocol;
mod scheduler;
mod state;

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::history::Options;
use crate::threads;
use event::EventSender;
use jobs::page_store::PageStore;
use main_loop::MainLoop;
use protocol::editor::Editor;
pub use protocol::extensions::schema as extensions_schema;
use protocol::transport;
pub use protocol::transport::SessionEnd;

/// Parsing recurses, so workers need more stack than the runtime would give them.
const WORKER_STACK_BYTES: usize = 8 << 20;

/// Serves one editor on standard input and output, until it leaves.
pub fn serve(flags: Options) -> Result<SessionEnd> {
    tracing::info!("fixlens {} is serving", env!("CARGO_PKG_VERSION"));
    threads::start_workers(threads::Priority::Background);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .thread_stack_size(WORKER_STACK_BYTES)
        .build()
        .context("cannot start the language server")?;

    let pages = Arc::new(PageStore::default());
    let end = runtime.block_on(async {
        let (events, inbox) = EventSender::channel();
        let (service, socket) = handlers::service(|client| {
            let editor = Editor::new(client);
            let main_loop = MainLoop::new(editor, flags, events.clone());
            tokio::spawn(main_loop.run(inbox));
            handlers::Handlers::new(events, pages.clone())
        });
        transport::run(service, socket).await
    });

    let was_shut_down = end == SessionEnd::AfterShutdown;
    tracing::info!(was_shut_down, "the editor has left");
    pages.remove_temporary_folder();
    runtime.shutdown_background();
    Ok(end)
}
