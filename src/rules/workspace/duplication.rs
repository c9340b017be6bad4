use super::prelude::*;
use crate::finding::Category;
use crate::profile::loading::{Loaded, When};
use crate::text::{code_list, lines};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub static SOME: Rule = Rule {
    id: "duplication",
    severity: Severity::Info,
    category: Category::Quality,
    penalty: 7,
    summary: "15% or more of the lines that are loaded together are repeated",
    description: "The same lines are sent twice in every session, and the copies drift apart when one is edited. Keep \
        each instruction in one file. A link, or a copy for another runtime, is not counted.",
};

pub static HIGH: Rule = Rule {
    id: "high-duplication",
    severity: Severity::Warning,
    category: Category::Quality,
    penalty: 12,
    summary: "35% or more of the lines that are loaded together are repeated",
    description: "The same lines are sent twice in every session, and the copies drift apart when one is edited. Keep \
        each instruction in one file. A link, or a copy for another runtime, is not counted.",
};

/// Shorter lines repeat by chance.
const MEANINGFUL_CHARACTERS: usize = 24;
const PLACES_SHOWN: usize = 6;

pub fn check(tree: &Tree) -> Vec<Finding> {
    let groups = tree.surveys().iter().flat_map(|survey| {
        let runtime = survey.loaded.runtime;
        loaded_together(&survey.loaded, tree).into_iter().map(move |files| (runtime, Repeats::of(files.into_values())))
    });
    let Some((runtime, repeats)) = groups.max_by(|(_, a), (_, b)| a.share.total_cmp(&b.share)) else {
        return Vec::new();
    };
    let rule = match repeats.share {
        0.35.. => &HIGH,
        0.15.. => &SOME,
        _ => return Vec::new(),
    };
    let (percent, files) = (100.0 * repeats.share, code_list(repeats.places.keys(), "and"));
    let message = format!("{percent:.0}% of the lines that {} always loads are repeated, in {files}", runtime.name);
    let mut finding = Finding::new(rule, None, message);
    for (path, span) in repeats.places.into_iter().take(PLACES_SHOWN) {
        finding = finding.related(Some(path), span, "a repeated line");
    }
    vec![finding]
}

/// For the root and each project below it, the runtime's own texts that always load there, if there are several.
fn loaded_together<'a>(loaded: &'a Loaded, tree: &'a Tree) -> Vec<BTreeMap<&'a str, &'a File>> {
    let mut by_folder: BTreeMap<&str, BTreeMap<&str, &File>> = BTreeMap::new();
    for sent in loaded.sent.iter().filter(|sent| sent.occasion.globs.is_empty()) {
        let Some(file) = tree.get(&sent.real).or_else(|| tree.get(&sent.path)) else { continue };
        let is_always = sent.occasion.when == When::Start || file.is_always_loaded();
        if is_always && tree.is_own_text(loaded.runtime, sent) {
            by_folder.entry(&sent.occasion.folder).or_default().insert(&sent.real, file);
        }
    }
    by_folder.into_values().filter(|files| files.len() > 1).collect()
}

struct Repeats<'a> {
    /// Of all meaningful lines, those that are in more than one file.
    share: f64,
    /// The first repeated line of each file.
    places: BTreeMap<&'a str, Span>,
}

impl<'a> Repeats<'a> {
    fn of(files: impl Iterator<Item = &'a File>) -> Self {
        let mut occurrences: FxHashMap<String, Vec<(&str, Span)>> = FxHashMap::default();
        for file in files {
            for (start, line) in lines(file.body_text()) {
                let Some(key) = meaningful(line) else { continue };
                occurrences.entry(key).or_default().push((&file.path, Span::at(file.body_start + start, line.len())));
            }
        }
        let (mut repeated, mut places) = (0, BTreeMap::new());
        for &(path, span) in occurrences.values().filter(|all| all[0].0 != all[all.len() - 1].0).flatten() {
            repeated += 1;
            places.entry(path).and_modify(|first: &mut Span| *first = span.min(*first)).or_insert(span);
        }
        let total: usize = occurrences.values().map(Vec::len).sum();
        Self { share: f64::from(repeated) / total.max(1) as f64, places }
    }
}

/// The line without case, markup and extra spaces, if enough is left.
fn meaningful(line: &str) -> Option<String> {
    if line.len() < MEANINGFUL_CHARACTERS {
        return None;
    }
    let plain = line.to_lowercase().replace(['`', '*', '_', '>', '#', '-', '\u{feff}'], "");
    let plain = plain.split_whitespace().collect::<Vec<_>>().join(" ");
    if plain.chars().count() >= MEANINGFUL_CHARACTERS { Some(plain) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Case;

    fn beside_ten_lines(path: &str, numbers: std::ops::Range<usize>) -> Case {
        let line = |number| format!("- This is the meaningful line number {number}\nshort\n");
        let copy = numbers.map(line).collect::<String>().replace("- This", "**this**");
        Case::new("CLAUDE.md", &(0..10).map(line).collect::<String>()).and(path, &copy)
    }

    #[test]
    fn is_graded_by_the_share_of_repeated_lines() {
        beside_ten_lines(".claude/rules/a.md", 6..16)
            .finds(&HIGH)
            .says("40% of the lines that Claude Code always loads");
        beside_ten_lines(".claude/rules/a.md", 8..18).finds(&SOME).says("20%");
        beside_ten_lines(".claude/rules/a.md", 9..19).lacks(&SOME);
    }

    #[test]
    fn a_copy_for_another_runtime_or_folder_is_no_duplicate() {
        for copy in ["AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md", "pkg/CLAUDE.md"] {
            beside_ten_lines(copy, 0..10).lacks(&HIGH);
        }
    }
}
