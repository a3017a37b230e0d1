//! The language server. Only this module knows the protocol's types.
//!
//! Handlers run on one thread and answer from the [`session::Session`]'s documents. History is read
//! elsewhere: each repository has an indexer thread, and one more thread watches the disk.

mod actions;
mod commands;
mod diagnostics;
mod document;
mod editor;
mod indexer;
mod marks;
mod mend;
mod not_a_fix;
mod page;
mod pages;
mod parent;
mod position;
mod repository;
mod server;
mod session;
mod settings;
mod surfaces;
mod transport;
mod uri;
mod views;
mod watch;
mod workspace;

use anyhow::Result;

use crate::threads;
use crate::view::Options;

/// Serves one editor on standard input and output. True if it asked to shut down before it left.
pub fn serve(options: Options) -> Result<bool> {
    threads::start(true);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?;
    let was_shut_down = runtime.block_on(async {
        let (service, socket) = server::service(options);
        let session = service.inner().session.clone();
        let was_shut_down = transport::run(service, socket).await;
        session.pages.remove_temporary();
        was_shut_down
    });
    runtime.shutdown_background();
    Ok(was_shut_down)
}
