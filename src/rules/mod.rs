//! One file per rule, with its description and its tests.

pub mod change;
pub mod companions;
pub mod frontmatter;
pub mod input;
pub mod installed;
pub mod policy_violated;
pub mod prose;
pub mod settings;
pub mod workspace;

use crate::finding::Rule;

pub fn all() -> impl Iterator<Item = &'static Rule> {
    let on_keys = frontmatter::rules().chain(settings::rules());
    on_keys
        .chain(prose::rules())
        .chain(workspace::rules())
        .chain([&policy_violated::RULE])
        .chain(change::RULES)
        .chain(input::RULES)
}
