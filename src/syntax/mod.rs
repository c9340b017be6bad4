//! Parsers. Each gives byte spans and accepts any text.

pub mod amend;
pub mod command_line;
pub mod credentials;
pub mod english;
pub mod fence;
mod flat_yaml;
pub mod format;
pub mod frontmatter;
pub mod json;
pub mod markdown;
pub mod node;
pub mod rewrite;
pub mod shell;
pub mod starlark;
pub mod tasks;
pub mod toml;
pub mod trail;
pub mod words;
pub mod yaml;
