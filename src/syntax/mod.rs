//! Parsers. Each gives byte spans and accepts any text.

pub mod amend;
pub mod command_line;
pub mod english;
pub mod fence;
pub mod frontmatter;
pub mod markdown;
pub mod node;
pub mod rewrite;
pub mod shell;
pub mod words;
pub mod yaml;
