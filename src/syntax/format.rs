//! The formats in which a file holds its keys. Each is read into the same nodes.

use super::json::{self, Leniency};
use super::node::Parsed;
use super::toml;

#[derive(Clone, Copy, Debug, Default)]
pub enum Format {
    /// YAML between fences, and then Markdown. In every other format the keys fill the whole file.
    #[default]
    Frontmatter,
    Json(Leniency),
    Toml,
    /// A language that one profile reads by itself.
    Custom {
        name: &'static str,
        read: fn(text: &str) -> Parsed,
    },
}

impl Format {
    pub const JSON: Self = Self::Json(Leniency::Strict);
    /// A trailing comma is still an error.
    pub const JSON_WITH_COMMENTS: Self = Self::Json(Leniency::Comments);
    /// Comments and trailing commas are allowed.
    pub const JSONC: Self = Self::Json(Leniency::CommentsAndTrailingCommas);

    pub fn is_frontmatter(self) -> bool {
        matches!(self, Self::Frontmatter)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Frontmatter => "YAML",
            Self::Json(_) => "JSON",
            Self::Toml => "TOML",
            Self::Custom { name, .. } => name,
        }
    }

    /// The whole text as one document. `None` for frontmatter, which is only a part of its file.
    pub fn document(self, text: &str) -> Option<Parsed> {
        match self {
            Self::Frontmatter => None,
            Self::Json(leniency) => Some(json::parse(text, leniency)),
            Self::Toml => Some(toml::parse(text)),
            Self::Custom { read, .. } => Some(read(text)),
        }
    }
}
