//! The formats that `check`, `diff` and `compare` share.

use super::output::{Failure, print, print_json, print_styled};
use crate::report::comparison::ComparisonJson;
use crate::report::json::ReportJson;
use crate::report::{Presentation, github, html, markdown, sarif};
use crate::workspace::Disk;
use std::io::{self, Write};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum ReviewFormat {
    #[default]
    Text,
    Json,
    Sarif,
    Github,
    Markdown,
    Html,
}

impl ReviewFormat {
    pub fn print(
        self,
        presentation: Presentation,
        text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        match (self, presentation.comparison) {
            (Self::Text, _) => print_styled(text),
            (Self::Json, Some((comparison, base_name))) => print_json(&ComparisonJson::new(comparison, base_name)),
            (Self::Json, None) => print_json(&ReportJson::new(presentation.report)),
            (Self::Sarif, _) => print(|out| sarif::write(out, presentation)),
            (Self::Github, _) => print(|out| github::write(out, presentation)),
            (Self::Markdown, _) => print(|out| markdown::write(out, presentation)),
            (Self::Html, _) => print(|out| html::write(out, presentation)),
        }
    }
}

/// The value of `Presentation::folder`.
pub fn folder_in_repository(disk: &Disk) -> String {
    let repository = Disk::around(&disk.root);
    if !repository.root.join(".git").exists() {
        return String::new();
    }
    match repository.relative(&disk.root) {
        Some(folder) if !folder.is_empty() => folder + "/",
        _ => String::new(),
    }
}
