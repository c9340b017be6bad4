//! Any runtime that has no profile here, such as Qwen Code, Augment or Factory.

use super::prelude::*;

static RUNTIME: Runtime = Runtime::new("unknown", "An unknown runtime");
const BY_PLACE: &Evidence = &Evidence::new(Basis::Inferred, "the name of its folder");

/// With no keys, nothing in the frontmatter is judged, and whatever changes there may widen it.
pub static AGENT: Profile = Profile {
    grants: |_, _| Grants { capabilities: Some(Capabilities::default()), ..Grants::default() },
    ..Profile::new("unknown-agent", &RUNTIME, Kind::Agent, BY_PLACE).unobserved()
};
