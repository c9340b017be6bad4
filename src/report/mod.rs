//! Results as people and programs read them.

pub mod badge;
pub mod can;
pub mod catalogue;
mod changes;
pub mod check;
pub mod comparison;
pub mod context;
mod examples;
pub mod explain;
pub mod feedback;
pub mod github;
pub mod history;
pub mod html;
mod inventory;
pub mod json;
pub mod markdown;
mod places;
mod presentation;
mod repeats;
pub mod sarif;
pub mod score;
mod snippet;
pub mod text;

pub use inventory::Detail;
pub use places::{Places, Range};
pub use presentation::{Presentation, place};

use serde::Serialize;

/// Which build wrote a report.
#[derive(Serialize)]
pub struct Build {
    pub name: &'static str,
    pub version: &'static str,
    pub source_fingerprint: SourceFingerprint,
}

#[derive(Serialize)]
pub struct SourceFingerprint {
    pub format: &'static str,
    /// `None` if the build could not read all of its own source.
    pub sha256: Option<&'static str>,
}

pub const TOOL: Build = Build {
    name: "agentmd",
    version: env!("CARGO_PKG_VERSION"),
    source_fingerprint: SourceFingerprint { format: "agentmd-source-v1", sha256: option_env!("AGENTMD_SOURCE_SHA256") },
};

impl std::fmt::Display for Build {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let digest = self.source_fingerprint.sha256.map_or("unknown", |digest| &digest[..12]);
        write!(f, "{} {} (source {digest})", self.name, self.version)
    }
}

/// Goes with every score that people read.
pub const SCORE_NOTICE: &str = "The score counts rule matches: even A 100 means only that no rule matched.";
