//! `agentmd context`: which text each runtime gives to the model.

use super::text::{BOLD, DIM, RESET, inert};
use crate::analysis::context::{ContextReport, LeftOut};
use crate::model::Listings;
use crate::profile::loading::{Sent, When};
use crate::text::count;
use serde::Serialize;
use std::io::{self, Write};

const BAR_WIDTH: usize = 20;
const MAX_LABEL_WIDTH: usize = 56;
/// More would bury the files that are loaded. JSON has them all.
const LEFT_OUT_SHOWN: usize = 20;

#[derive(Serialize)]
pub struct Json<'a> {
    schema_version: u32,
    contexts: Vec<ContextJson<'a>>,
}

#[derive(Serialize)]
struct ContextJson<'a> {
    runtime: &'static str,
    observed: bool,
    tokens: usize,
    files: Vec<FileJson<'a>>,
    listings: Listings,
    framing: usize,
    not_loaded: &'a [LeftOut],
}

#[derive(Serialize)]
struct FileJson<'a> {
    path: &'a str,
    when: When,
    via: Option<&'a str>,
    bytes: usize,
    tokens: usize,
    cut: bool,
}

impl<'a> Json<'a> {
    pub fn new(answers: &'a [ContextReport]) -> Self {
        let file = |sent: &'a Sent| FileJson {
            path: &sent.path,
            when: sent.occasion.when,
            via: sent.via.as_ref().map(|via| via.path.as_str()),
            bytes: sent.bytes,
            tokens: sent.tokens,
            cut: sent.cut.is_some(),
        };
        let contexts = answers.iter().map(|ContextReport { context, left_out }| ContextJson {
            runtime: context.loaded.runtime.id,
            observed: context.loaded.runtime.loading.observed.is_some(),
            tokens: context.tokens(),
            files: context.loaded.sent.iter().map(file).collect(),
            listings: context.listings,
            framing: context.framing,
            not_loaded: left_out,
        });
        Self { schema_version: super::json::SCHEMA_VERSION, contexts: contexts.collect() }
    }
}

/// Where the runtimes start, and what they then read.
pub struct Situation<'a> {
    pub start: &'a str,
    pub file: Option<&'a str>,
    pub has_home: bool,
}

pub fn write(out: &mut dyn Write, answers: &[ContextReport], situation: &Situation) -> io::Result<()> {
    if answers.is_empty() {
        return writeln!(
            out,
            "No runtime has a file of its own here. Name one, as in `agentmd context --runtime codex`."
        );
    }
    for answer in answers {
        write_loaded(out, answer, situation)?;
        write_left_out(out, &answer.left_out)?;
        writeln!(out)?;
    }
    let home = if situation.has_home { "" } else { " The user's own files are read only with --home." };
    writeln!(
        out,
        "{DIM}Tokens are estimates. This assumes a trusted folder, scripted use, and that the tree's plugins are installed.{home}{RESET}"
    )
}

struct Row {
    label: String,
    tokens: usize,
    remark: String,
}

fn write_loaded(out: &mut dyn Write, answer: &ContextReport, situation: &Situation) -> io::Result<()> {
    let (context, runtime) = (&answer.context, answer.context.loaded.runtime);
    let evidence =
        runtime.loading.observed.map_or("unobserved: from its documentation".to_owned(), ToString::to_string);
    let start = if situation.start.is_empty() { "the root".to_owned() } else { inert(situation.start) };
    writeln!(out, "{BOLD}{}{RESET}, started in {start}  {DIM}{evidence}{RESET}", runtime.name)?;

    let sent = &context.loaded.sent;
    let (at_start, on_read) = sent.split_at(sent.partition_point(|sent| sent.occasion.when == When::Start));
    let mut first = rows_of(at_start, &[]);
    for (label, tokens) in [("list of skills", context.listings.skills), ("list of agents", context.listings.agents)] {
        if tokens > 0 {
            first.push(Row { label: format!("({label})"), tokens, remark: String::new() });
        }
    }
    let mut sections = vec![("At the start".to_owned(), first)];
    if let Some(file) = situation.file {
        sections.push((format!("On reading {}", inert(file)), rows_of(on_read, at_start)));
    }

    let all = || sections.iter().flat_map(|(_, rows)| rows);
    let width = all().map(|row| row.label.chars().count()).max().unwrap_or(0).clamp("Total".len(), MAX_LABEL_WIDTH);
    let largest = all().map(|row| row.tokens).max().unwrap_or(0).max(1);
    for (title, rows) in &sections {
        writeln!(out, "  {title}{}", if rows.is_empty() { ": nothing" } else { "" })?;
        for Row { label, tokens, remark } in rows {
            let bar = "█".repeat((tokens * BAR_WIDTH).div_ceil(largest));
            writeln!(out, "{}", format!("    {label:width$}  {tokens:>6}  {bar:BAR_WIDTH$}  {remark}").trim_end())?;
        }
    }
    let framing = match context.framing {
        0 => String::new(),
        tokens => format!("{DIM}, and about {tokens} for the runtime's own headings{RESET}"),
    };
    writeln!(out, "  {BOLD}Total{:pad$}  {:>6}{RESET}  tokens{framing}", "", context.tokens(), pad = width - 3)
}

/// An imported text is indented under the one that names it.
fn rows_of(texts: &[Sent], earlier: &[Sent]) -> Vec<Row> {
    let mut seen: rustc_hash::FxHashSet<&str> = earlier.iter().map(|sent| sent.real.as_str()).collect();
    let mut open: Vec<&str> = Vec::new();
    let mut rows = Vec::new();
    for sent in texts {
        let importer = sent.via.as_ref().map(|via| via.path.as_str());
        let depth = open.iter().rposition(|path| Some(*path) == importer).map_or(0, |at| at + 1);
        open.truncate(depth);
        open.push(&sent.path);

        let mut remarks = Vec::new();
        if let (Some(importer), 0) = (importer, depth) {
            remarks.push(format!("through {importer}"));
        }
        if sent.real != sent.path {
            remarks.push(format!("a link to {}", sent.real));
        }
        if !seen.insert(&sent.real) {
            remarks.push("sent again".to_owned());
        }
        if let Some(cut) = &sent.cut {
            remarks.push(format!("cut: {}", cut.because));
        }
        let branch = if depth == 0 { String::new() } else { format!("{}└ ", "  ".repeat(depth - 1)) };
        rows.push(Row { label: branch + &inert(&sent.path), tokens: sent.tokens, remark: inert(&remarks.join("; ")) });
    }
    rows
}

fn write_left_out(out: &mut dyn Write, left_out: &[LeftOut]) -> io::Result<()> {
    if left_out.is_empty() {
        return Ok(());
    }
    writeln!(out, "  Not loaded")?;
    let (shown, rest) = left_out.split_at(left_out.len().min(LEFT_OUT_SHOWN));
    let width = shown.iter().map(|one| one.path.chars().count()).max().unwrap_or(0).min(MAX_LABEL_WIDTH);
    for LeftOut { path, reason } in shown {
        writeln!(out, "    {:width$}  {DIM}{}{RESET}", inert(path), inert(&reason.replace('`', "")))?;
    }
    if !rest.is_empty() {
        writeln!(out, "    {DIM}and {}, listed with --format json{RESET}", count(rest.len(), "more file"))?;
    }
    Ok(())
}

/// The line of `check` with what each runtime in use loads in every session.
pub fn write_totals(out: &mut dyn Write, tree: &crate::model::Tree) -> io::Result<()> {
    let totals = tree.root_sessions().map(|session| (session.runtime.name, session.always_loaded_tokens()));
    let totals: Vec<String> =
        totals.filter(|(_, tokens)| *tokens > 0).map(|(name, tokens)| format!("{name} {tokens}")).collect();
    if totals.is_empty() {
        return Ok(());
    }
    writeln!(out, "Tokens always loaded: {} {DIM}(see `agentmd context`){RESET}", totals.join(", "))
}
