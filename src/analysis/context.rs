//! What one session loads, and why it leaves each other instruction file out.

use crate::model::{ContextWindow, File, Session};
use crate::profile::Kind;
use crate::profile::loading::{Loaded, Reads, Skipped, Why};
use crate::text::code;
use crate::text::path::{file_name, parent};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct ContextReport {
    pub context: ContextWindow,
    /// First what the runtime passed over, then what it did not come to, and last what it never reads.
    pub left_out: Vec<LeftOut>,
}

#[derive(serde::Serialize)]
pub struct LeftOut {
    pub path: String,
    pub reason: String,
}

impl ContextReport {
    pub fn new(session: Session, reads: Reads) -> Self {
        let context = session.context(reads);
        let mut told: FxHashSet<&str> = context.loaded.sent.iter().map(|sent| sent.real.as_str()).collect();
        let mut left_out = Vec::new();
        for skipped in context.loaded.skipped.iter().filter(|skipped| is_worth_telling(skipped)) {
            if told.insert(&skipped.real) {
                left_out.push(LeftOut { path: skipped.path.clone(), reason: reason_of(skipped) });
            }
        }

        // A session at the root that reads everything shows what else the runtime would do.
        let everything = Session { project: "", ..session }.loaded(Reads::Everything);
        let otherwise = otherwise(&everything, session.project);
        let untold = session.tree.guidance().filter(|file| !told.contains(file.source()));
        let (later, never): (Vec<&File>, Vec<&File>) = untold.partition(|file| otherwise.contains_key(file.source()));
        for file in later {
            left_out.push(LeftOut { path: file.path.clone(), reason: otherwise[file.source()].clone() });
        }
        for file in never {
            left_out.push(LeftOut { path: file.path.clone(), reason: why_never(file, session) });
        }
        Self { context, left_out }
    }
}

/// A word such as `@deprecated`, or a package's name, was never meant as a file.
fn is_worth_telling(skipped: &Skipped) -> bool {
    let is_word = skipped.via.as_ref().is_some_and(|via| via.is_import) && !file_name(&skipped.path).contains('.');
    !(is_word && skipped.why == Why::Missing)
}

fn reason_of(skipped: &Skipped) -> String {
    match &skipped.via {
        Some(via) => format!("{} names it, but {}", code(&via.path), skipped.why.describe()),
        None => skipped.why.describe(),
    }
}

/// For each text that `everything` knows, why a session that starts in `start` is without it.
fn otherwise<'a>(everything: &'a Loaded, start: &str) -> FxHashMap<&'a str, String> {
    let mut reasons = FxHashMap::default();
    for sent in &everything.sent {
        let condition = if start.is_empty() { "" } else { "in a session that starts in the root, " };
        reasons
            .entry(sent.real.as_str())
            .or_insert_with(|| format!("{condition}it loads {}", sent.occasion.describe()));
    }
    for skipped in &everything.skipped {
        reasons.entry(skipped.real.as_str()).or_insert_with(|| reason_of(skipped));
    }
    reasons
}

fn why_never(file: &File, session: Session) -> String {
    let (runtime, name) = (session.runtime, file_name(&file.path));
    if let Some(unread) = file.effective().settings.placement.unread {
        return unread.why.to_owned();
    }
    if file.claim.is_imported() {
        return format!("nothing that {} loads imports it", runtime.name);
    }
    if file.kind() == Kind::Rule {
        return format!("{} does not read this rule of {}", runtime.name, file.profile().runtime.name);
    }
    if runtime.plain_files.iter().any(|plain| plain.name == name) {
        return format!("{} does not look for it in {}", runtime.name, code(&format!("./{}", parent(&file.path))));
    }
    format!("{} does not read files of this name", runtime.name)
}
