//! The *applied* reading: what a runtime makes of a frontmatter, key by key, and what that permits.

mod alone;
mod reading;
mod resolve;
mod validate;

pub use alone::Alone;
pub use reading::{Reading, SyntaxFault, SyntaxFaultKind};
pub use resolve::{Effective, ResolveInput, Resolved};
pub use validate::{Accepted, Item, KeyFault, KeyFaultKind, MAX_PERMISSION_ENTRIES};
