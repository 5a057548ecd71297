//! Talks to the server as an editor does.

mod client;
mod completion;
mod diagnostics;
mod names;
mod robustness;
