//! A report that is safe to share. Its only strings are the tool's own, so none can come from the repository.

use super::{Build, TOOL};
use crate::analysis::Report;
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::{self, Write};

const QUESTIONS: &str = "\
## What happened

## What you expected

## A small example that shows it, written for this report

## Before you share this

- [ ] What I added names no private repository, path or person.
- [ ] What I added holds no secret and no private instruction text.";

#[derive(Serialize)]
pub struct Feedback {
    tool: Build,
    system: &'static str,
    score: u32,
    grade: char,
    files_by_profile: BTreeMap<&'static str, usize>,
    findings_by_rule: BTreeMap<&'static str, Counts>,
}

#[derive(Default, Serialize)]
struct Counts {
    active: usize,
    suppressed: usize,
}

impl Feedback {
    pub fn new(report: &Report) -> Self {
        let mut files_by_profile = BTreeMap::new();
        for file in &report.files {
            *files_by_profile.entry(file.profile().id).or_default() += 1;
        }
        let mut findings_by_rule: BTreeMap<&'static str, Counts> = BTreeMap::new();
        for located in &report.findings {
            findings_by_rule.entry(located.finding.rule.id).or_default().active += 1;
        }
        for (_, suppression) in &report.suppressed {
            findings_by_rule.entry(suppression.rule).or_default().suppressed += 1;
        }
        Self {
            tool: TOOL,
            system: std::env::consts::OS,
            score: report.score.points,
            grade: report.score.grade,
            files_by_profile,
            findings_by_rule,
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "# agentmd feedback\n\n{} on {}. Grade {} {}.", self.tool, self.system, self.grade, self.score)?;
        writeln!(
            out,
            "\nThis holds counts only: no path, name or text from the repository. Nothing was sent anywhere."
        )?;
        writeln!(out, "\n| Profile | Files |\n|---|---:|")?;
        self.files_by_profile.iter().try_for_each(|(profile, files)| writeln!(out, "| {profile} | {files} |"))?;
        writeln!(out, "\n| Rule | Active | Suppressed |\n|---|---:|---:|")?;
        for (rule, Counts { active, suppressed }) in &self.findings_by_rule {
            writeln!(out, "| {rule} | {active} | {suppressed} |")?;
        }
        writeln!(out, "\n{QUESTIONS}")
    }
}
