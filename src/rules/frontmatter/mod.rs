//! Rules on the difference between the meant and the applied reading of a frontmatter.

mod context;

pub mod always_applies;
pub mod byte_order_mark;
pub mod duplicate_key;
pub mod ignored_restriction;
pub mod implied_tools;
pub mod ineffective_key;
pub mod invalid_value;
pub mod invalid_yaml;
pub mod limit_exceeded;
pub mod misplaced_fence;
pub mod missing_frontmatter;
pub mod missing_key;
pub mod misspelt_key;
mod never_applies;
pub mod portability;
mod repaired_value;
mod tool_pattern;
pub mod tool_wildcard;
mod truncated_value;
mod unapproved_mcp;
pub mod unknown_key;
mod unknown_model;
pub mod unknown_tool;
pub mod unsupported_key;

pub use context::{Context, Stake};

use crate::finding::{Finding, Rule};

type Check = fn(&Context) -> Vec<Finding>;

static CHECKS: &[(&Rule, Check)] = &[
    (&misspelt_key::RULE, misspelt_key::check),
    (&unknown_key::RULE, unknown_key::check),
    (&ignored_restriction::RULE, ignored_restriction::check),
    (&unsupported_key::RULE, unsupported_key::check),
    (&invalid_value::RULE, invalid_value::check),
    (&missing_key::RULE, missing_key::check),
    (&duplicate_key::RULE, duplicate_key::check),
    (&missing_frontmatter::RULE, missing_frontmatter::check),
    (&misplaced_fence::RULE, misplaced_fence::check),
    (&byte_order_mark::RULE, byte_order_mark::check),
    (&invalid_yaml::RULE, invalid_yaml::check),
    (&repaired_value::RULE, repaired_value::check),
    (&truncated_value::RULE, truncated_value::check),
    (&limit_exceeded::RULE, limit_exceeded::check),
    (&unknown_tool::RULE, unknown_tool::check),
    (&tool_pattern::RULE, tool_pattern::check),
    (&tool_wildcard::RULE, tool_wildcard::check),
    (&implied_tools::RULE, implied_tools::check),
    (&unknown_model::RULE, unknown_model::check),
    (&unapproved_mcp::RULE, unapproved_mcp::check),
    (&never_applies::RULE, never_applies::check),
    (&always_applies::RULE, always_applies::check),
    (&ineffective_key::RULE, ineffective_key::check),
    (&portability::RULE, portability::check),
];

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    CHECKS.iter().map(|(rule, _)| *rule)
}

pub fn findings(cx: &Context) -> Vec<Finding> {
    let placement = &cx.source.detection.placement;
    // Nothing in a file that is never read has any consequence, unless only its plugin's manifest keeps it out.
    if placement.unread.is_some() && !(placement.in_plugin && cx.profile().kind == crate::profile::Kind::Agent) {
        return Vec::new();
    }
    CHECKS.iter().flat_map(|(_, check)| check(cx)).collect()
}

/// What every rule here needs.
mod prelude {
    pub use super::{Context, Stake};
    pub use crate::effective::{KeyFault, KeyFaultKind, SyntaxFaultKind};
    pub use crate::finding::{Finding, Fix, Rule, Severity};
    pub use crate::syntax::amend;
    pub use crate::text::{Edit, Span, code, code_list};
}
