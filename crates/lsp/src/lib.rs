//! The language server behind `hlslc lsp`.
//!
//! Every answer comes from the compiler's own analysis in a [`hlslc::Session`]. This crate knows the protocol and the
//! project's layout. It never knows the rules of the language.
//!
//! ```
//! use lsp_server::{Connection, Message, Notification, Request};
//! use serde_json::json;
//!
//! let (server, client) = Connection::memory();
//! client.sender.send(Request::new(1.into(), "initialize".into(), json!({ "capabilities": {} })).into())?;
//! client.sender.send(Notification::new("initialized".into(), json!({})).into())?;
//! drop(client.sender);
//! hlslc_lsp::serve(&server)?;
//! let Message::Response(response) = client.receiver.recv()? else { panic!() };
//! assert_eq!(response.response_result.unwrap()["capabilities"]["hoverProvider"], true);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod completion;
mod describe;
mod diagnostics;
mod highlight;
mod hover;
mod lines;
mod meaning;
mod navigation;
mod outline;
mod project;
mod server;
mod signature;
mod unchecked;
mod uri;
mod view;

use std::error::Error;

use lsp_server::Connection;

pub use crate::server::serve;

/// Serves one client on standard input and output, until it leaves.
pub fn serve_stdio() -> Result<(), Box<dyn Error>> {
    let (connection, threads) = Connection::stdio();
    serve(&connection)?;
    drop(connection);
    Ok(threads.join()?)
}
