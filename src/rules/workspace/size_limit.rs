use super::prelude::*;
use super::unvisited;
use crate::profile::loading::{Skipped, Why};
use crate::profile::{Evidence, Runtime};
use crate::text::line_around;

pub static RULE: Rule = Rule::unscored(
    "size-limit",
    Severity::Warning,
    "A runtime's size limit cuts the text.",
    "Codex stops at 32,768 bytes across all `AGENTS.md` files from the root down, in mid-word. Antigravity, \
     Windsurf and Copilot have limits of their own. The finding marks where the text is cut. Shorten it, or move \
     parts into files that load on demand. Of the files that those above them leave little or no room for, three \
     get a warning and the rest a note. It is also a note where nobody starts a session: in a skill, a preset or a hidden \
     folder, and in the copy of another project, which has its own licence and `CODE_OF_CONDUCT.md` or `SECURITY.md`.",
);

/// One file that fills the limit starves all below it. This many show what is at stake.
const STARVED_WARNINGS: usize = 3;
const FILES_TRIED: usize = 500;

pub fn check(file: &File, tree: &Tree) -> Vec<Finding> {
    if file.effective().loads != Some(true) {
        return Vec::new();
    }
    // A skill or a rule has a limit of its own, whenever it is loaded.
    if let Some(limit) = &file.profile().size_limit {
        let Some(at) = limit.cuts_at(&file.text) else { return Vec::new() };
        let because = with_evidence(&limit.describe(), Some(limit.evidence));
        // Agents and skills are shared between runtimes, and no limit on them was seen to be enforced.
        let severity = if file.kind() == Kind::Rule { Severity::Warning } else { Severity::Info };
        return Vec::from_iter(cut(file, file.profile().runtime, at, &because).map(|cut| cut.severity(severity)));
    }
    let mut findings = Vec::new();
    for fate in tree.fates(file).filter(|fate| tree.heeds(fate.runtime())) {
        let runtime = fate.runtime();
        let partly = fate.sent().find_map(|sent| sent.cut.as_ref()).map(|cut| (cut.at, &cut.because));
        let wholly = fate.skipped().find_map(past_limit).map(|because| (0, because));
        let Some((at, because)) = partly.or(wholly) else { continue };
        let Some(mut finding) = cut(file, runtime, at, &with_evidence(because, runtime.loading.observed)) else {
            continue;
        };
        if unvisited::is_out_of_the_way(file, tree) || unvisited::is_kept_apart(file, tree) {
            finding.make_note(unvisited::WHY);
        } else if follows_other_starved_files(file, runtime, tree) {
            finding.make_note("the file to shorten is one above it");
        } else if tree.has_only_links_for(runtime) {
            finding.make_note(&format!("only links show that {} is in use here", runtime.name));
        }
        findings.push(finding);
    }
    findings
}

fn past_limit(skipped: &Skipped) -> Option<&String> {
    match &skipped.why {
        Why::PastLimit(because) => Some(because),
        _ => None,
    }
}

fn follows_other_starved_files(file: &File, runtime: &Runtime, tree: &Tree) -> bool {
    let earlier = tree.guidance().take(FILES_TRIED).take_while(|other| other.path.as_str() < file.source());
    let mut starved = earlier.filter(|other| other.link.is_none() && is_starved(other, runtime, tree));
    is_starved(file, runtime, tree) && starved.nth(STARVED_WARNINGS - 1).is_some()
}

/// Whether the files above it use up most of the limit, or all of it.
fn is_starved(file: &File, runtime: &Runtime, tree: &Tree) -> bool {
    const LITTLE_ROOM: usize = 8192;
    tree.fates(file).filter(|fate| fate.runtime().id == runtime.id).any(|fate| {
        let is_cut_early = fate.sent().any(|sent| sent.cut.as_ref().is_some_and(|cut| cut.at < LITTLE_ROOM));
        is_cut_early || fate.skipped().any(|skipped| past_limit(skipped).is_some())
    })
}

fn with_evidence(because: &str, evidence: Option<&Evidence>) -> String {
    match evidence {
        Some(evidence) => format!("{because}. Evidence: {evidence}"),
        None => format!("{because}. This is documented, not observed"),
    }
}

/// `None` if only white space is lost.
fn cut(file: &File, runtime: &Runtime, at: usize, because: &str) -> Option<Finding> {
    let at = at + file.text[at..].find(|c: char| !c.is_whitespace())?;
    let message = format!("{} stops reading here: {because}", runtime.name);
    Some(Finding::new(&RULE, Span::at(at, line_around(&file.text[at..], 0).end), message).about(runtime.id))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::Case;

    #[test]
    fn marks_the_cut() {
        let long = format!("{}\nlost\n", "x".repeat(32_767));
        Case::new("AGENTS.md", &long).finds(&RULE).warning("lost", "32768 bytes");
        Case::new("a/AGENTS.md", "kept lost")
            .and("AGENTS.md", &"x".repeat(32_763))
            .finds(&RULE)
            .warning("lost", "above it");
    }

    #[test]
    fn inside_a_skill_it_is_a_note() {
        let file = Case::new("skills/s/AGENTS.md", &format!("{}\nlost\n", "x".repeat(32_767)));
        file.and("skills/s/SKILL.md", "Text").finds(&RULE).info("lost", "32768 bytes");
    }

    #[test]
    fn the_limit_comes_from_the_settings() {
        let file = Case::new("AGENTS.md", &format!("{}\nlost\n", "x".repeat(32_767)));
        file.and(".codex/config.toml", "project_doc_max_bytes = 65536\n").lacks(&RULE);
    }

    #[test]
    fn another_runtimes_limit_counts_once_it_is_listed() {
        let file = Case::new("AGENTS.md", &format!("{}\nlost\n", "x".repeat(23_999)));
        file.lacks(&RULE);
        file.configured("runtimes: [antigravity]").finds(&RULE).warning("lost", "Antigravity");
    }

    #[test]
    fn of_many_starved_files_the_first_three_get_warnings() {
        let starved = |path, used| {
            let others = ["a", "b", "c", "d"].map(|folder| format!("{folder}/AGENTS.md"));
            let case = Case::new(path, "lost").and("AGENTS.md", &"x".repeat(used));
            others.iter().filter(|other| *other != path).fold(case, |case, other| case.and(other, "text")).finds(&RULE)
        };
        starved("c/AGENTS.md", 32_768).warning("lost", "above it");
        starved("d/AGENTS.md", 32_768).info("lost", "the file to shorten");
        starved("d/AGENTS.md", 32_766).info("st", "the file to shorten");
    }

    #[test]
    fn in_the_copy_of_another_project_it_is_a_note() {
        let licensed = Case::new("kit/AGENTS.md", &format!("{}\nlost\n", "x".repeat(32_767))).and("kit/LICENSE", "");
        licensed.finds(&RULE).warning("lost", "stops reading");
        licensed.and("kit/SECURITY.md", "").finds(&RULE).info("lost", "stops reading");
    }

    #[test]
    fn a_preset_is_not_loaded_below_this_root() {
        let preset = Case::new("presets/web/AGENTS.md", "kept lost").and("AGENTS.md", &"x".repeat(32_763));
        preset.finds(&RULE).info("lost", "no session works");
        preset.and("presets/web/package.json", "{}").finds(&RULE).warning("lost", "above it");
    }
}
