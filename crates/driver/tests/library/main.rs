//! Uses the library as an engine would.

mod limits;
mod session;
