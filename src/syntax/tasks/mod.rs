//! The names of the tasks that a `package.json`, a Makefile or a justfile defines.

mod justfile;
mod makefile;
mod manifest;
mod package;

pub use justfile::read as read_justfile;
pub use makefile::read as read_makefile;
pub use manifest::Manifest;
pub use package::read as read_package;
