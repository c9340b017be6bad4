//! The editor features of `ide`, in the protocol's terms.

mod actions;
mod edits;
mod navigation;
mod open;
pub mod questions;
mod reading;
mod rename;

pub use actions::FIX_ALL;
pub use navigation::workspace_symbols;
pub use open::Open;
