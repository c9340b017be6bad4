//! The format of `.agentmd.yaml`. To add a key, give it a row in keys.rs and a line in read.rs: its checks, typo fixes,
//! completion, hover and JSON Schema follow from the row.

mod check;
mod keys;
mod names;
mod read;
mod schema;

pub use check::{ConfigFault, check_scalar};
pub use keys::{Key, SETTINGS, Shape};
pub use names::Names;
pub use read::parse;
pub use schema::schema;
